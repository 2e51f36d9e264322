/* cuBLAS's common calls. */
#pragma once

#define CUBLAS_API_H_
#define CUBLAS_V2_H_
#define CUBLAS_VER_MAJOR 13
#define CUBLAS_VERSION 130000

#include <cuComplex.h>
#include <cuda_runtime.h>
#include <library_types.h>
#include <stdint.h>
#ifdef __cplusplus
#include <cuda_bf16.h>
#endif

typedef enum {
    CUBLAS_STATUS_SUCCESS = 0, CUBLAS_STATUS_NOT_INITIALIZED = 1, CUBLAS_STATUS_ALLOC_FAILED = 3,
    CUBLAS_STATUS_INVALID_VALUE = 7, CUBLAS_STATUS_ARCH_MISMATCH = 8, CUBLAS_STATUS_MAPPING_ERROR = 11,
    CUBLAS_STATUS_EXECUTION_FAILED = 13, CUBLAS_STATUS_INTERNAL_ERROR, CUBLAS_STATUS_NOT_SUPPORTED, CUBLAS_STATUS_LICENSE_ERROR
} cublasStatus_t;
typedef enum { CUBLAS_OP_N, CUBLAS_OP_T, CUBLAS_OP_C } cublasOperation_t;
typedef enum { CUBLAS_FILL_MODE_LOWER, CUBLAS_FILL_MODE_UPPER } cublasFillMode_t;
typedef enum { CUBLAS_DIAG_NON_UNIT, CUBLAS_DIAG_UNIT } cublasDiagType_t;
typedef enum { CUBLAS_SIDE_LEFT, CUBLAS_SIDE_RIGHT } cublasSideMode_t;
typedef enum { CUBLAS_POINTER_MODE_HOST, CUBLAS_POINTER_MODE_DEVICE } cublasPointerMode_t;
typedef enum { CUBLAS_DEFAULT_MATH, CUBLAS_TENSOR_OP_MATH, CUBLAS_PEDANTIC_MATH, CUBLAS_TF32_TENSOR_OP_MATH } cublasMath_t;
typedef enum { CUBLAS_GEMM_DFALT = -1, CUBLAS_GEMM_DEFAULT = -1, CUBLAS_GEMM_DFALT_TENSOR_OP = 99, CUBLAS_GEMM_DEFAULT_TENSOR_OP = 99 } cublasGemmAlgo_t;
typedef enum {
    CUBLAS_COMPUTE_16F = 64, CUBLAS_COMPUTE_16F_PEDANTIC, CUBLAS_COMPUTE_32F = 68, CUBLAS_COMPUTE_32F_PEDANTIC,
    CUBLAS_COMPUTE_64F, CUBLAS_COMPUTE_64F_PEDANTIC, CUBLAS_COMPUTE_32I, CUBLAS_COMPUTE_32I_PEDANTIC,
    CUBLAS_COMPUTE_32F_FAST_16F, CUBLAS_COMPUTE_32F_FAST_16BF, CUBLAS_COMPUTE_32F_FAST_TF32 = 77
} cublasComputeType_t;
typedef cudaDataType cublasDataType_t;

struct RUST("cuport_blas::CublasContext") cublasContext;
typedef struct cublasContext *cublasHandle_t;

RUST("cuport_blas::cublas_create($out0)") cublasStatus_t cublasCreate(cublasHandle_t *);
RUST("cuport_blas::cublas_destroy($0)") cublasStatus_t cublasDestroy(cublasHandle_t);
RUST("cuport_blas::cublas_set_stream($0, $1)") cublasStatus_t cublasSetStream(cublasHandle_t, cudaStream_t);
RUST("cuport_blas::cublas_get_stream($0, $out1)") cublasStatus_t cublasGetStream(cublasHandle_t, cudaStream_t *);
RUST("cuport_blas::cublas_set_pointer_mode($0, $1)") cublasStatus_t cublasSetPointerMode(cublasHandle_t, cublasPointerMode_t);
RUST("cuport_blas::cublas_get_pointer_mode($0, $out1)") cublasStatus_t cublasGetPointerMode(cublasHandle_t, cublasPointerMode_t *);
RUST("cuport_blas::cublas_set_math_mode($0, $1)") cublasStatus_t cublasSetMathMode(cublasHandle_t, cublasMath_t);
RUST("cuport_blas::cublas_get_status_name($0)") const char *cublasGetStatusName(cublasStatus_t);
RUST("cuport_blas::cublas_get_status_string($0)") const char *cublasGetStatusString(cublasStatus_t);

#define __BLAS_COPIES(way)                                                                                         \
    RUST("cuport_blas::cublas_copy_vector($0, $1, $2, $3, $4, $5, None)")                                          \
    cublasStatus_t cublas##way##Vector(int, int, const void *, int, void *, int);                                  \
    RUST("cuport_blas::cublas_copy_vector($0, $1, $2, $3, $4, $5, Some($6))")                                      \
    cublasStatus_t cublas##way##VectorAsync(int, int, const void *, int, void *, int, cudaStream_t);               \
    RUST("cuport_blas::cublas_copy_matrix($0, $1, $2, $3, $4, $5, $6, None)")                                      \
    cublasStatus_t cublas##way##Matrix(int, int, int, const void *, int, void *, int);                             \
    RUST("cuport_blas::cublas_copy_matrix($0, $1, $2, $3, $4, $5, $6, Some($7))")                                  \
    cublasStatus_t cublas##way##MatrixAsync(int, int, int, const void *, int, void *, int, cudaStream_t);
__BLAS_COPIES(Set)
__BLAS_COPIES(Get)

#define __BLAS(name, rust, ...) RUST("cuport_blas::cublas_" rust) cublasStatus_t cublas##name(cublasHandle_t, __VA_ARGS__);
#define __OPERATIONS cublasOperation_t, cublasOperation_t

#define __BLAS_PRODUCTS(L, l, T) \
    __BLAS(L##gemm, #l "gemm($0, $1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13)", __OPERATIONS, int, int, int, const T *, const T *, int, const T *, int, const T *, T *, int) \
    __BLAS(L##gemmBatched, #l "gemm_batched($0, $1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14)", __OPERATIONS, int, int, int, const T *, const T *const *, int, const T *const *, int, const T *, T *const *, int, int) \
    __BLAS(L##gemmStridedBatched, #l "gemm_strided_batched($0, $1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15, $16, $17)", __OPERATIONS, int, int, int, const T *, const T *, int, long long, const T *, int, long long, const T *, T *, int, long long, int)

#define __BLAS_COMMON(L, l, T) \
    __BLAS_PRODUCTS(L, l, T) \
    __BLAS(L##axpy, #l "axpy($0, $1, $2, $3, $4, $5, $6)", int, const T *, const T *, int, T *, int) \
    __BLAS(L##scal, #l "scal($0, $1, $2, $3, $4)", int, const T *, T *, int) \
    __BLAS(L##copy, #l "copy($0, $1, $2, $3, $4, $5)", int, const T *, int, T *, int) \
    __BLAS(L##swap, #l "swap($0, $1, $2, $3, $4, $5)", int, T *, int, T *, int) \
    __BLAS(I##l##amax, "i" #l "amax($0, $1, $2, $3, $4)", int, const T *, int, int *) \
    __BLAS(I##l##amin, "i" #l "amin($0, $1, $2, $3, $4)", int, const T *, int, int *) \
    __BLAS(L##gemv, #l "gemv($0, $1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11)", cublasOperation_t, int, int, const T *, const T *, int, const T *, int, const T *, T *, int) \
    __BLAS(L##geam, #l "geam($0, $1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12)", __OPERATIONS, int, int, const T *, const T *, int, const T *, const T *, int, T *, int) \
    __BLAS(L##getrfBatched, #l "getrf_batched($0, $1, $2, $3, $4, $5, $6)", int, T *const *, int, int *, int *, int) \
    __BLAS(L##getrsBatched, #l "getrs_batched($0, $1, $2, $3, $4, $5, $6, $7, $8, $out9, $10)", cublasOperation_t, int, int, const T *const *, int, const int *, T *const *, int, int *, int) \
    __BLAS(L##getriBatched, #l "getri_batched($0, $1, $2, $3, $4, $5, $6, $7, $8)", int, const T *const *, int, const int *, T *const *, int, int *, int) \
    __BLAS(L##trsm, #l "trsm($0, $1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11)", cublasSideMode_t, cublasFillMode_t, cublasOperation_t, cublasDiagType_t, int, int, const T *, const T *, int, T *, int)

#define __BLAS_REAL(L, l, T) \
    __BLAS_COMMON(L, l, T) \
    __BLAS(L##dot, #l "dot($0, $1, $2, $3, $4, $5, $6)", int, const T *, int, const T *, int, T *) \
    __BLAS(L##nrm2, #l "nrm2($0, $1, $2, $3, $4)", int, const T *, int, T *) \
    __BLAS(L##asum, #l "asum($0, $1, $2, $3, $4)", int, const T *, int, T *) \
    __BLAS(L##ger, #l "ger($0, $1, $2, $3, $4, $5, $6, $7, $8, $9)", int, int, const T *, const T *, int, const T *, int, T *, int) \
    __BLAS(L##syrk, #l "syrk($0, $1, $2, $3, $4, $5, $6, $7, $8, $9, $10)", cublasFillMode_t, cublasOperation_t, int, int, const T *, const T *, int, const T *, T *, int)

#define __BLAS_COMPLEX(L, l, T, R, r, Real) \
    __BLAS_COMMON(L, l, T) \
    __BLAS(L##dotu, #l "dotu($0, $1, $2, $3, $4, $5, $6)", int, const T *, int, const T *, int, T *) \
    __BLAS(L##dotc, #l "dotc($0, $1, $2, $3, $4, $5, $6)", int, const T *, int, const T *, int, T *) \
    __BLAS(L##r##scal, #l #r "scal($0, $1, $2, $3, $4)", int, const Real *, T *, int) \
    __BLAS(R##l##nrm2, #r #l "nrm2($0, $1, $2, $3, $4)", int, const T *, int, Real *) \
    __BLAS(R##l##asum, #r #l "asum($0, $1, $2, $3, $4)", int, const T *, int, Real *)

#define __BLAS_MIXED(Compute) \
    __BLAS(GemmEx, "gemm_ex($0, $1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15, $16, $17, $18)", __OPERATIONS, int, int, int, const void *, const void *, cudaDataType, int, const void *, cudaDataType, int, const void *, void *, cudaDataType, int, Compute, cublasGemmAlgo_t) \
    __BLAS(GemmBatchedEx, "gemm_batched_ex($0, $1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15, $16, $17, $18, $19)", __OPERATIONS, int, int, int, const void *, const void *const *, cudaDataType, int, const void *const *, cudaDataType, int, const void *, void *const *, cudaDataType, int, int, Compute, cublasGemmAlgo_t) \
    __BLAS(GemmStridedBatchedEx, "gemm_strided_batched_ex($0, $1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15, $16, $17, $18, $19, $20, $21, $22)", __OPERATIONS, int, int, int, const void *, const void *, cudaDataType, int, long long, const void *, cudaDataType, int, long long, const void *, void *, cudaDataType, int, long long, int, Compute, cublasGemmAlgo_t)

__BLAS_REAL(S, s, float)
__BLAS_REAL(D, d, double)
__BLAS_COMPLEX(C, c, cuComplex, S, s, float)
__BLAS_COMPLEX(Z, z, cuDoubleComplex, D, d, double)
__BLAS_MIXED(cublasComputeType_t)
__BLAS(DotEx, "dot_ex($0, $1, $2, $3, $4, $5, $6, $7, $8, $9, $10)", int, const void *, cudaDataType, int, const void *, cudaDataType, int, void *, cudaDataType, cudaDataType)
#ifdef __cplusplus
__BLAS_PRODUCTS(H, h, __half)
__BLAS_MIXED(cudaDataType)
#endif
