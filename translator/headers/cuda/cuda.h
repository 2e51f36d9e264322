/* Many programs include this header and use only the runtime API. The driver API is not supported. */
#pragma once

#define CUDA_VERSION 13000

#include <stdint.h>
#include <stdlib.h>

/* What such programs do borrow from it. */
typedef enum cudaError_enum { CUDA_SUCCESS } CUresult;
RUST("@allocates cuda_mem_get_info($out0, $out1)") CUresult cuMemGetInfo(size_t *, size_t *);
typedef unsigned long long CUdeviceptr;
