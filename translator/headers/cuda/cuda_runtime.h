/* The CUDA runtime API, with the overloads and templates that C++ adds to it. */
#pragma once

#define __CUDA_RUNTIME_H__
#define __DRIVER_TYPES_H__

#include <cuda_runtime_api.h>

#ifdef __cplusplus
extern "C++" {

template <class T> RUST("@allocates cuda_malloc($out0, $1)") cudaError_t cudaMalloc(T **, size_t);
template <class T> RUST("@allocates cuda_malloc_async($out0, $1, $2)") cudaError_t cudaMallocAsync(T **, size_t, cudaStream_t);
template <class T> RUST("@allocates cuda_malloc_pitch($out0, $out1, $2, $3)") cudaError_t cudaMallocPitch(T **, size_t *, size_t, size_t);
template <class T> RUST("@allocates cuda_malloc_managed($out0, $1, $2)") cudaError_t cudaMallocManaged(T **, size_t, unsigned = 1u);
template <class T> RUST("@allocates cuda_malloc_host($out0, $1)") cudaError_t cudaMallocHost(T **, size_t);
template <class T> RUST("@allocates cuda_host_alloc($out0, $1, $2)") cudaError_t cudaMallocHost(T **, size_t, unsigned);
template <class T> RUST("@allocates cuda_host_alloc($out0, $1, $2)") cudaError_t cudaHostAlloc(T **, size_t, unsigned);
template <class T> RUST("cuda_host_get_device_pointer($out0, $1, $2)") cudaError_t cudaHostGetDevicePointer(T **, void *, unsigned);

template <class T> RUST("cuda_memcpy_to_symbol($symbol0, $from1, $2, $3, $4)")
cudaError_t cudaMemcpyToSymbol(const T &, const void *, size_t, size_t = 0, cudaMemcpyKind = cudaMemcpyHostToDevice);
template <class T> RUST("cuda_memcpy_from_symbol($to0, $symbol1, $2, $3, $4)")
cudaError_t cudaMemcpyFromSymbol(void *, const T &, size_t, size_t = 0, cudaMemcpyKind = cudaMemcpyDeviceToHost);
template <class T> RUST("cuda_memcpy_to_symbol_async($symbol0, $1, $2, $3, $4, $5)")
cudaError_t cudaMemcpyToSymbolAsync(const T &, const void *, size_t, size_t = 0, cudaMemcpyKind = cudaMemcpyHostToDevice, cudaStream_t = 0);
template <class T> RUST("cuda_memcpy_from_symbol_async($0, $symbol1, $2, $3, $4, $5)")
cudaError_t cudaMemcpyFromSymbolAsync(void *, const T &, size_t, size_t = 0, cudaMemcpyKind = cudaMemcpyDeviceToHost, cudaStream_t = 0);
template <class T> RUST("cuda_get_symbol_address($out0, $symbol1)") cudaError_t cudaGetSymbolAddress(void **, const T &);
template <class T> RUST("cuda_get_symbol_size($out0, $symbol1)") cudaError_t cudaGetSymbolSize(size_t *, const T &);

RUST("cuda_event_create_with_flags($out0, $1)") cudaError_t cudaEventCreate(cudaEvent_t *, unsigned);
RUST("cuda_graph_instantiate_with_log($out0, $1, $out2, $3, $4)")
cudaError_t cudaGraphInstantiate(cudaGraphExec_t *, cudaGraph_t, cudaGraphNode_t *, char *, size_t);
RUST("cuda_graph_exec_update($0, $1, $out2, $out3)")
cudaError_t cudaGraphExecUpdate(cudaGraphExec_t, cudaGraph_t, cudaGraphNode_t *, cudaGraphExecUpdateResult *);

inline int __cuport_place(cudaMemLocation location) { return location.type == cudaMemLocationTypeDevice ? location.id : cudaCpuDeviceId; }
inline cudaError_t cudaMemPrefetchAsync(const void *memory, size_t bytes, cudaMemLocation location, unsigned, cudaStream_t stream = 0) {
    return cudaMemPrefetchAsync(memory, bytes, __cuport_place(location), stream);
}
inline cudaError_t cudaMemAdvise(const void *memory, size_t bytes, cudaMemoryAdvise advice, cudaMemLocation location) {
    return cudaMemAdvise(memory, bytes, advice, __cuport_place(location));
}

template <class T> RUST("cuda_launch_kernel($launch, $1, $2, $4, $5)")
cudaError_t cudaLaunchKernel(T *, dim3, dim3, void **, size_t = 0, cudaStream_t = 0);
template <class T> RUST("cuda_launch_cooperative_kernel($launch, $1, $2, $4, $5)")
cudaError_t cudaLaunchCooperativeKernel(T *, dim3, dim3, void **, size_t = 0, cudaStream_t = 0);
template <class T> RUST("cuda_func_set_attribute($1, $2)") cudaError_t cudaFuncSetAttribute(T *, cudaFuncAttribute, int);
template <class T> RUST("cuda_set_cache_config($1)") cudaError_t cudaFuncSetCacheConfig(T *, cudaFuncCache);
template <class T> RUST("cuda_set_shared_mem_config($1)") cudaError_t cudaFuncSetSharedMemConfig(T *, cudaSharedMemConfig);
template <class T> RUST("cuda_occupancy_max_active_blocks($out0, $kernel1, $2, $3)")
cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int *, T, int, size_t);
template <class T> RUST("cuda_occupancy_max_potential_block_size($out0, $out1, $kernel2, $3, $4)")
cudaError_t cudaOccupancyMaxPotentialBlockSize(int *, int *, T, size_t = 0, int = 0);
template <class T> RUST("cuda_occupancy_max_active_blocks($out0, $kernel1, $2, $3)")
cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int *, T, int, size_t, unsigned);
RUST("snprintf!($0, $1, $s2, $rest)") int __format_into(char *, size_t, const char *, ...);
inline cudaError_t cudaDeviceGetPCIBusId(char *text, int size, int device) {
    cudaDeviceProp place;
    cudaError_t error = cudaGetDeviceProperties(&place, device);
    if (error == cudaSuccess) __format_into(text, size, "%04x:%02x:%02x.0", place.pciDomainID, place.pciBusID, place.pciDeviceID);
    return error;
}
template <class T> RUST("cuda_func_get_attributes($out0, $kernel1)") cudaError_t cudaFuncGetAttributes(cudaFuncAttributes *, T *);
template <class T> RUST("cuda_occupancy_max_potential_block_size($out0, $out1, $kernel2, $3, $4)")
cudaError_t cudaOccupancyMaxPotentialBlockSizeWithFlags(int *, int *, T, size_t = 0, int = 0, unsigned = 0);

inline cudaError_t cudaChooseDevice(int *device, const cudaDeviceProp *) { return *device = 0, cudaSuccess; }

#include <cuda_launch_config.h>

}
#endif
