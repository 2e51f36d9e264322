/* What device code may use without an include: indices, barriers, memory and time. */
#pragma once

#include <vector_types.h>

#ifdef __CUDACC__

#include <device_atomic_functions.h>
#include <device_dpx_functions.h>
#include <device_integer_functions.h>
#include <device_math_functions.h>
#include <device_ordered_atomics.h>
#include <device_warp_functions.h>
#include <texture_fetch_functions.h>

extern RUST("thread_idx()") const __device__ uint3 threadIdx;
extern RUST("block_idx()") const __device__ uint3 blockIdx;
extern RUST("block_dim()") const __device__ dim3 blockDim;
extern RUST("grid_dim()") const __device__ dim3 gridDim;
extern RUST("WARP_SIZE as i32") const __device__ int warpSize;

RUST("@collective sync_threads()") __device__ void __syncthreads();
RUST("@collective sync_threads_count($0 != 0) as i32") __device__ int __syncthreads_count(int);
RUST("@collective sync_threads_and($0 != 0) as i32") __device__ int __syncthreads_and(int);
RUST("@collective sync_threads_or($0 != 0) as i32") __device__ int __syncthreads_or(int);

RUST("thread_fence()") __device__ void __threadfence();
RUST("thread_fence_block()") __device__ void __threadfence_block();
RUST("thread_fence_system()") __device__ void __threadfence_system();

RUST("@stateful clock64()") __device__ long clock();
RUST("@stateful clock64()") __device__ long long clock64();
RUST("nanosleep_for($0)") __device__ void __nanosleep(unsigned int);
RUST("trap()") __device__ void __trap();

RUST("trap()") __device__ void __brkpt();
/* Only as an operand of inline PTX, where it stays the pointer. */
__device__ unsigned long __cvta_generic_to_shared(const void *);
__device__ inline unsigned long __cvta_generic_to_global(const void *pointer) { return (unsigned long)pointer; }
RUST("$0.tanh()") __device__ float __tanhf(float);
RUST("$0.swap_bytes()") __host__ __device__ unsigned short __nv_bswap16(unsigned short);
RUST("$0.swap_bytes()") __host__ __device__ unsigned __nv_bswap32(unsigned);
RUST("$0.swap_bytes()") __host__ __device__ unsigned long long __nv_bswap64(unsigned long long);

/* Loads and stores with a cache hint. For structs the hint is dropped. */
template <bool, class T> struct __cuport_if {};
template <class T> struct __cuport_if<true, T> { typedef T type; };
#define __HINTED_LOAD(name)                                                                  \
    template <class T> RUST(#name "($0)")                                                    \
    __device__ typename __cuport_if<!__is_class(T), T>::type __##name(const T *);            \
    template <class T> RUST("$0.read()")                                                     \
    __device__ typename __cuport_if<__is_class(T), T>::type __##name(const T *);
#define __HINTED_STORE(name)                                                                 \
    template <class T> RUST(#name "($0, $1)")                                                \
    __device__ void __##name(T *, typename __cuport_if<!__is_class(T), T>::type);            \
    template <class T> RUST("$0.write($1)")                                                  \
    __device__ void __##name(T *, typename __cuport_if<__is_class(T), T>::type);
__HINTED_LOAD(ldg)
__HINTED_LOAD(ldca)
__HINTED_LOAD(ldcg)
__HINTED_LOAD(ldcs)
__HINTED_LOAD(ldcv)
__HINTED_LOAD(ldlu)
__HINTED_STORE(stcg)
__HINTED_STORE(stcs)
__HINTED_STORE(stwb)
__HINTED_STORE(stwt)

#include <device_ptx_functions.h>

#endif
