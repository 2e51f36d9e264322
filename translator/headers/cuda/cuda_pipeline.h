/* The C form of asynchronous copies. */
#pragma once

#include <cuda/copies.h>

__device__ inline void __pipeline_memcpy_async(void *target, const void *source, size_t bytes, size_t zeros = 0) {
    cuda::__copy_share(target, source, bytes - zeros, 0, 1);
    for (size_t i = bytes - zeros; i < bytes; i++) ((char *)target)[i] = 0;
}
__device__ inline void __pipeline_commit() {}
__device__ inline void __pipeline_wait_prior(size_t) {}
