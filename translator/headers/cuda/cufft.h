/* cuFFT's plans and transforms. */
#pragma once

#define _CUFFT_H_

#include <cuComplex.h>
#include <cuda_runtime.h>
#include <library_types.h>

#define CUFFT_FORWARD -1
#define CUFFT_INVERSE 1

typedef enum cufftResult_t {
    CUFFT_SUCCESS, CUFFT_INVALID_PLAN, CUFFT_ALLOC_FAILED, CUFFT_INVALID_TYPE, CUFFT_INVALID_VALUE, CUFFT_INTERNAL_ERROR,
    CUFFT_EXEC_FAILED, CUFFT_SETUP_FAILED, CUFFT_INVALID_SIZE, CUFFT_UNALIGNED_DATA, CUFFT_INCOMPLETE_PARAMETER_LIST,
    CUFFT_INVALID_DEVICE, CUFFT_PARSE_ERROR, CUFFT_NO_WORKSPACE, CUFFT_NOT_IMPLEMENTED, CUFFT_LICENSE_ERROR,
    CUFFT_NOT_SUPPORTED, CUFFT_MISSING_DEPENDENCY, CUFFT_NVRTC_FAILURE, CUFFT_NVJITLINK_FAILURE, CUFFT_NVSHMEM_FAILURE
} cufftResult;
typedef enum cufftType_t { CUFFT_C2C = 0x29, CUFFT_R2C = 0x2a, CUFFT_C2R = 0x2c, CUFFT_Z2Z = 0x69, CUFFT_D2Z = 0x6a, CUFFT_Z2D = 0x6c } cufftType;

typedef int cufftHandle;
typedef float cufftReal;
typedef double cufftDoubleReal;
typedef cuComplex cufftComplex;
typedef cuDoubleComplex cufftDoubleComplex;

RUST("cuport_fft::cufft_plan($out0, [$1], $2, $3)") cufftResult cufftPlan1d(cufftHandle *, int, cufftType, int);
RUST("cuport_fft::cufft_plan($out0, [$1, $2], $3, 1)") cufftResult cufftPlan2d(cufftHandle *, int, int, cufftType);
RUST("cuport_fft::cufft_plan($out0, [$1, $2, $3], $4, 1)") cufftResult cufftPlan3d(cufftHandle *, int, int, int, cufftType);
RUST("cuport_fft::cufft_plan_many($out0, $1, $2, ($3, $4, $5), ($6, $7, $8), $9, $10)")
cufftResult cufftPlanMany(cufftHandle *, int, int *, int *, int, int, int *, int, int, cufftType, int);
RUST("cuport_fft::cufft_set_stream($0, $1)") cufftResult cufftSetStream(cufftHandle, cudaStream_t);
RUST("cuport_fft::cufft_destroy($0)") cufftResult cufftDestroy(cufftHandle);

RUST("cuport_fft::cufft_exec_c2c($0, $1, $2, $3)") cufftResult cufftExecC2C(cufftHandle, cufftComplex *, cufftComplex *, int);
RUST("cuport_fft::cufft_exec_z2z($0, $1, $2, $3)") cufftResult cufftExecZ2Z(cufftHandle, cufftDoubleComplex *, cufftDoubleComplex *, int);
RUST("cuport_fft::cufft_exec_r2c($0, $1, $2)") cufftResult cufftExecR2C(cufftHandle, cufftReal *, cufftComplex *);
RUST("cuport_fft::cufft_exec_c2r($0, $1, $2)") cufftResult cufftExecC2R(cufftHandle, cufftComplex *, cufftReal *);
RUST("cuport_fft::cufft_exec_d2z($0, $1, $2)") cufftResult cufftExecD2Z(cufftHandle, cufftDoubleReal *, cufftDoubleComplex *);
RUST("cuport_fft::cufft_exec_z2d($0, $1, $2)") cufftResult cufftExecZ2D(cufftHandle, cufftDoubleComplex *, cufftDoubleReal *);
