/* The C functions of the CUDA runtime API. Their Rust side is `cuport_clib::cuda`. */
#pragma once

#include <driver_types.h>
#include <texture_types.h>
#include <vector_types.h>

#define CUDART_VERSION 13000

#ifdef __cplusplus
#define CUPORT_DEFAULT(value) = value
extern "C" {
#else
#define CUPORT_DEFAULT(value)
#endif

/* Errors */
RUST("cuda_get_last_error()") cudaError_t cudaGetLastError(void);
RUST("cuda_peek_at_last_error()") cudaError_t cudaPeekAtLastError(void);
RUST("cuda_get_error_name($0)") const char *cudaGetErrorName(cudaError_t);
RUST("cuda_get_error_string($0)") const char *cudaGetErrorString(cudaError_t);

/* Devices */
RUST("cuda_get_device_count($out0)") cudaError_t cudaGetDeviceCount(int *);
RUST("cuda_get_device($out0)") cudaError_t cudaGetDevice(int *);
RUST("cuda_set_device($0)") cudaError_t cudaSetDevice(int);
RUST("cuda_set_device_flags($0)") cudaError_t cudaSetDeviceFlags(unsigned);
RUST("cuda_get_device_properties($out0, $1)") cudaError_t cudaGetDeviceProperties(struct cudaDeviceProp *, int);
RUST("cuda_device_get_attribute($out0, $1, $2)") cudaError_t cudaDeviceGetAttribute(int *, enum cudaDeviceAttr, int);
RUST("cuda_device_synchronize()") cudaError_t cudaDeviceSynchronize(void);
RUST("cuda_device_reset()") cudaError_t cudaDeviceReset(void);
RUST("cuda_device_get_limit($out0, $1)") cudaError_t cudaDeviceGetLimit(size_t *, enum cudaLimit);
RUST("cuda_device_set_limit($0, $1)") cudaError_t cudaDeviceSetLimit(enum cudaLimit, size_t);
RUST("cuda_set_cache_config($0)") cudaError_t cudaDeviceSetCacheConfig(enum cudaFuncCache);
RUST("cuda_set_shared_mem_config($0)") cudaError_t cudaDeviceSetSharedMemConfig(enum cudaSharedMemConfig);
RUST("cuda_device_get_stream_priority_range($out0, $out1)") cudaError_t cudaDeviceGetStreamPriorityRange(int *, int *);
RUST("cuda_device_can_access_peer($out0, $1, $2)") cudaError_t cudaDeviceCanAccessPeer(int *, int, int);
RUST("cuda_device_enable_peer_access($0, $1)") cudaError_t cudaDeviceEnablePeerAccess(int, unsigned);
RUST("cuda_device_disable_peer_access($0)") cudaError_t cudaDeviceDisablePeerAccess(int);
RUST("cuda_runtime_get_version($out0)") cudaError_t cudaRuntimeGetVersion(int *);
RUST("cuda_driver_get_version($out0)") cudaError_t cudaDriverGetVersion(int *);

/* Spellings that CUDA has removed */
RUST("cuda_device_synchronize()") cudaError_t cudaThreadSynchronize(void);
RUST("cuda_device_reset()") cudaError_t cudaThreadExit(void);
RUST("cuda_device_set_limit($0, $1)") cudaError_t cudaThreadSetLimit(enum cudaLimit, size_t);
RUST("cuda_set_cache_config($0)") cudaError_t cudaThreadSetCacheConfig(enum cudaFuncCache);

/* Allocation */
RUST("@allocates cuda_malloc($out0, $1)") cudaError_t cudaMalloc(void **, size_t);
RUST("@allocates cuda_malloc_async($out0, $1, $2)") cudaError_t cudaMallocAsync(void **, size_t, cudaStream_t);
RUST("@allocates cuda_malloc_pitch($out0, $out1, $2, $3)") cudaError_t cudaMallocPitch(void **, size_t *, size_t, size_t);
RUST("@allocates cuda_malloc_3d($out0, $1)") cudaError_t cudaMalloc3D(struct cudaPitchedPtr *, struct cudaExtent);
RUST("@allocates cuda_malloc_managed($out0, $1, $2)") cudaError_t cudaMallocManaged(void **, size_t, unsigned CUPORT_DEFAULT(1u));
RUST("@allocates cuda_malloc_host($out0, $1)") cudaError_t cudaMallocHost(void **, size_t);
RUST("@allocates cuda_host_alloc($out0, $1, $2)") cudaError_t cudaHostAlloc(void **, size_t, unsigned);
RUST("cuda_host_register($0, $1, $2)") cudaError_t cudaHostRegister(void *, size_t, unsigned);
RUST("cuda_host_unregister($0)") cudaError_t cudaHostUnregister(void *);
RUST("cuda_host_get_device_pointer($out0, $1, $2)") cudaError_t cudaHostGetDevicePointer(void **, void *, unsigned);
RUST("cuda_free($0)") cudaError_t cudaFree(void *);
RUST("cuda_free_async($0, $1)") cudaError_t cudaFreeAsync(void *, cudaStream_t);
RUST("cuda_free_host($0)") cudaError_t cudaFreeHost(void *);
RUST("@allocates cuda_mem_get_info($out0, $out1)") cudaError_t cudaMemGetInfo(size_t *, size_t *);
RUST("cuda_pointer_get_attributes($out0, $1)") cudaError_t cudaPointerGetAttributes(struct cudaPointerAttributes *, const void *);
RUST("cuda_mem_prefetch_async($0, $1, $2, $3)") cudaError_t cudaMemPrefetchAsync(const void *, size_t, int, cudaStream_t CUPORT_DEFAULT(0));
RUST("cuda_mem_advise($0, $1, $2, $3)") cudaError_t cudaMemAdvise(const void *, size_t, enum cudaMemoryAdvise, int);

/* Copies and fills */
RUST("cuda_memcpy($to0, $from1, $2, $3)") cudaError_t cudaMemcpy(void *, const void *, size_t, enum cudaMemcpyKind);
RUST("cuda_memcpy_async($0, $1, $2, $3, $4)")
cudaError_t cudaMemcpyAsync(void *, const void *, size_t, enum cudaMemcpyKind, cudaStream_t CUPORT_DEFAULT(0));
RUST("cuda_memcpy_peer($0, $1, $2, $3, $4)") cudaError_t cudaMemcpyPeer(void *, int, const void *, int, size_t);
RUST("cuda_memcpy_peer_async($0, $1, $2, $3, $4, $5)")
cudaError_t cudaMemcpyPeerAsync(void *, int, const void *, int, size_t, cudaStream_t CUPORT_DEFAULT(0));
RUST("cuda_memcpy_2d($0, $1, $2, $3, $4, $5, $6)")
cudaError_t cudaMemcpy2D(void *, size_t, const void *, size_t, size_t, size_t, enum cudaMemcpyKind);
RUST("cuda_memcpy_2d_async($0, $1, $2, $3, $4, $5, $6, $7)")
cudaError_t cudaMemcpy2DAsync(void *, size_t, const void *, size_t, size_t, size_t, enum cudaMemcpyKind,
                              cudaStream_t CUPORT_DEFAULT(0));
RUST("cuda_memcpy_3d($0)") cudaError_t cudaMemcpy3D(const struct cudaMemcpy3DParms *);
RUST("cuda_memcpy_3d_async($0, $1)") cudaError_t cudaMemcpy3DAsync(const struct cudaMemcpy3DParms *, cudaStream_t CUPORT_DEFAULT(0));
RUST("cuda_memset($0, $1, $2)") cudaError_t cudaMemset(void *, int, size_t);
RUST("cuda_memset_async($0, $1, $2, $3)") cudaError_t cudaMemsetAsync(void *, int, size_t, cudaStream_t CUPORT_DEFAULT(0));
RUST("cuda_memset_2d($0, $1, $2, $3, $4)") cudaError_t cudaMemset2D(void *, size_t, int, size_t, size_t);
RUST("cuda_memset_2d_async($0, $1, $2, $3, $4, $5)")
cudaError_t cudaMemset2DAsync(void *, size_t, int, size_t, size_t, cudaStream_t CUPORT_DEFAULT(0));
RUST("cuda_memset_3d($0, $1, $2)") cudaError_t cudaMemset3D(struct cudaPitchedPtr, int, struct cudaExtent);
RUST("make_cuda_extent($0, $1, $2)") struct cudaExtent make_cudaExtent(size_t, size_t, size_t);
RUST("make_cuda_pos($0, $1, $2)") struct cudaPos make_cudaPos(size_t, size_t, size_t);
RUST("make_cuda_pitched_ptr($p0, $1, $2, $3)") struct cudaPitchedPtr make_cudaPitchedPtr(void *, size_t, size_t, size_t);

/* Symbols */
RUST("cuda_memcpy_to_symbol($symbol0, $from1, $2, $3, $4)")
cudaError_t cudaMemcpyToSymbol(const void *, const void *, size_t, size_t CUPORT_DEFAULT(0),
                               enum cudaMemcpyKind CUPORT_DEFAULT(cudaMemcpyHostToDevice));
RUST("cuda_memcpy_from_symbol($to0, $symbol1, $2, $3, $4)")
cudaError_t cudaMemcpyFromSymbol(void *, const void *, size_t, size_t CUPORT_DEFAULT(0),
                                 enum cudaMemcpyKind CUPORT_DEFAULT(cudaMemcpyDeviceToHost));
RUST("cuda_memcpy_to_symbol_async($symbol0, $1, $2, $3, $4, $5)")
cudaError_t cudaMemcpyToSymbolAsync(const void *, const void *, size_t, size_t, enum cudaMemcpyKind, cudaStream_t CUPORT_DEFAULT(0));
RUST("cuda_memcpy_from_symbol_async($0, $symbol1, $2, $3, $4, $5)")
cudaError_t cudaMemcpyFromSymbolAsync(void *, const void *, size_t, size_t, enum cudaMemcpyKind, cudaStream_t CUPORT_DEFAULT(0));
RUST("cuda_get_symbol_address($out0, $symbol1)") cudaError_t cudaGetSymbolAddress(void **, const void *);
RUST("cuda_get_symbol_size($out0, $symbol1)") cudaError_t cudaGetSymbolSize(size_t *, const void *);

/* Streams */
RUST("cuda_stream_create($out0)") cudaError_t cudaStreamCreate(cudaStream_t *);
RUST("cuda_stream_create_with_flags($out0, $1)") cudaError_t cudaStreamCreateWithFlags(cudaStream_t *, unsigned);
RUST("cuda_stream_create_with_priority($out0, $1, $2)") cudaError_t cudaStreamCreateWithPriority(cudaStream_t *, unsigned, int);
RUST("cuda_stream_get_flags($0, $out1)") cudaError_t cudaStreamGetFlags(cudaStream_t, unsigned *);
RUST("cuda_stream_get_priority($0, $out1)") cudaError_t cudaStreamGetPriority(cudaStream_t, int *);
RUST("cuda_stream_destroy($0)") cudaError_t cudaStreamDestroy(cudaStream_t);
RUST("cuda_stream_query($0)") cudaError_t cudaStreamQuery(cudaStream_t);
RUST("cuda_stream_synchronize($0)") cudaError_t cudaStreamSynchronize(cudaStream_t);
RUST("cuda_stream_wait_event($0, $1, $2)") cudaError_t cudaStreamWaitEvent(cudaStream_t, cudaEvent_t, unsigned CUPORT_DEFAULT(0));
RUST("cuda_stream_add_callback($0, $1, $p2, $3)") cudaError_t cudaStreamAddCallback(cudaStream_t, cudaStreamCallback_t, void *, unsigned);
RUST("cuda_launch_host_func($0, $1, $p2)") cudaError_t cudaLaunchHostFunc(cudaStream_t, cudaHostFn_t, void *);

/* Events */
RUST("cuda_event_create($out0)") cudaError_t cudaEventCreate(cudaEvent_t *);
RUST("cuda_event_create_with_flags($out0, $1)") cudaError_t cudaEventCreateWithFlags(cudaEvent_t *, unsigned);
RUST("cuda_event_destroy($0)") cudaError_t cudaEventDestroy(cudaEvent_t);
RUST("cuda_event_record($0, $1)") cudaError_t cudaEventRecord(cudaEvent_t, cudaStream_t CUPORT_DEFAULT(0));
RUST("cuda_event_query($0)") cudaError_t cudaEventQuery(cudaEvent_t);
RUST("cuda_event_synchronize($0)") cudaError_t cudaEventSynchronize(cudaEvent_t);
RUST("cuda_event_elapsed_time($out0, $1, $2)") cudaError_t cudaEventElapsedTime(float *, cudaEvent_t, cudaEvent_t);

/* Capture and graphs */
RUST("cuda_stream_begin_capture($0, $1)") cudaError_t cudaStreamBeginCapture(cudaStream_t, enum cudaStreamCaptureMode);
RUST("cuda_stream_end_capture($0, $out1)") cudaError_t cudaStreamEndCapture(cudaStream_t, cudaGraph_t *);
RUST("cuda_stream_is_capturing($0, $out1)") cudaError_t cudaStreamIsCapturing(cudaStream_t, enum cudaStreamCaptureStatus *);
RUST("cuda_graph_instantiate($out0, $1, $2)")
cudaError_t cudaGraphInstantiate(cudaGraphExec_t *, cudaGraph_t, unsigned long long CUPORT_DEFAULT(0));
RUST("cuda_graph_instantiate($out0, $1, $2)")
cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t *, cudaGraph_t, unsigned long long CUPORT_DEFAULT(0));
RUST("cuda_graph_launch($0, $1)") cudaError_t cudaGraphLaunch(cudaGraphExec_t, cudaStream_t);
RUST("cuda_graph_destroy($0)") cudaError_t cudaGraphDestroy(cudaGraph_t);
RUST("cuda_graph_exec_destroy($0)") cudaError_t cudaGraphExecDestroy(cudaGraphExec_t);

#include <cuda_graph_nodes.h>
#include <cuda_memory_policies.h>

/* Kernels. A mapping with no placeholder for the kernel does not depend on which kernel it is. */
RUST("cuda_launch_kernel($launch, $1, $2, $4, $5)")
cudaError_t cudaLaunchKernel(const void *, dim3, dim3, void **, size_t CUPORT_DEFAULT(0), cudaStream_t CUPORT_DEFAULT(0));
RUST("cuda_launch_cooperative_kernel($launch, $1, $2, $4, $5)")
cudaError_t cudaLaunchCooperativeKernel(const void *, dim3, dim3, void **, size_t CUPORT_DEFAULT(0), cudaStream_t CUPORT_DEFAULT(0));
RUST("cuda_func_set_attribute($1, $2)") cudaError_t cudaFuncSetAttribute(const void *, enum cudaFuncAttribute, int);
RUST("cuda_set_cache_config($1)") cudaError_t cudaFuncSetCacheConfig(const void *, enum cudaFuncCache);
RUST("cuda_set_shared_mem_config($1)") cudaError_t cudaFuncSetSharedMemConfig(const void *, enum cudaSharedMemConfig);
RUST("cuda_occupancy_max_active_blocks($out0, $kernel1, $2, $3)")
cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int *, const void *, int, size_t);
RUST("cuda_func_get_attributes($out0, $kernel1)") cudaError_t cudaFuncGetAttributes(struct cudaFuncAttributes *, const void *);

#ifdef __CUDACC__
/* clang turns `<<<...>>>` into a call of one of these, depending on its version. */
cudaError_t cudaConfigureCall(dim3 grid, dim3 block, size_t sharedBytes = 0, cudaStream_t stream = 0);
unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t sharedBytes = 0, cudaStream_t stream = 0);
#endif

#ifdef __cplusplus
}
#endif

#undef CUPORT_DEFAULT
