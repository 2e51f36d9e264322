/* cuSOLVER's dense LU and Cholesky calls. */
#pragma once

#define CUSOLVER_COMMON_H_
#define CUSOLVERDN_H_

#include <cublas_v2.h>
#include <stdio.h>

typedef enum {
    CUSOLVER_STATUS_SUCCESS, CUSOLVER_STATUS_NOT_INITIALIZED, CUSOLVER_STATUS_ALLOC_FAILED, CUSOLVER_STATUS_INVALID_VALUE,
    CUSOLVER_STATUS_ARCH_MISMATCH, CUSOLVER_STATUS_MAPPING_ERROR, CUSOLVER_STATUS_EXECUTION_FAILED,
    CUSOLVER_STATUS_INTERNAL_ERROR, CUSOLVER_STATUS_MATRIX_TYPE_NOT_SUPPORTED, CUSOLVER_STATUS_NOT_SUPPORTED,
    CUSOLVER_STATUS_ZERO_PIVOT, CUSOLVER_STATUS_INVALID_LICENSE
} cusolverStatus_t;

struct RUST("cuport_blas::SolverContext") cusolverDnContext;
typedef struct cusolverDnContext *cusolverDnHandle_t;

RUST("cuport_blas::cusolver_create($out0)") cusolverStatus_t cusolverDnCreate(cusolverDnHandle_t *);
RUST("cuport_blas::cusolver_destroy($0)") cusolverStatus_t cusolverDnDestroy(cusolverDnHandle_t);
RUST("cuport_blas::cusolver_set_stream($0, $1)") cusolverStatus_t cusolverDnSetStream(cusolverDnHandle_t, cudaStream_t);

#define __SOLVER(name, rust, ...) RUST("cuport_blas::cusolver_" rust) cusolverStatus_t cusolverDn##name(cusolverDnHandle_t, __VA_ARGS__);

/* `type` is the number of the `cudaDataType`. */
#define __SOLVER_CALLS(L, type, T) \
    __SOLVER(L##potrf_bufferSize, "potrf_size($0, " #type ", ($1, $2, $3, $4), $out5)", cublasFillMode_t, int, T *, int, int *) \
    __SOLVER(L##potrf, "potrf($0, " #type ", ($1, $2, $3, $4), ($5, $6), $7)", cublasFillMode_t, int, T *, int, T *, int, int *) \
    __SOLVER(L##potrs, "potrs($0, " #type ", ($1, $2, $3), ($4, $5), ($6, $7), $8)", cublasFillMode_t, int, int, const T *, int, T *, int, int *) \
    __SOLVER(L##getrf_bufferSize, "getrf_size($0, " #type ", ($1, $2, $3, $4), $out5)", int, int, T *, int, int *) \
    __SOLVER(L##getrf, "getrf($0, " #type ", ($1, $2, $3, $4), $5, $6, $7)", int, int, T *, int, T *, int *, int *) \
    __SOLVER(L##getrs, "getrs($0, " #type ", ($1, $2, $3), ($4, $5, $6), ($7, $8), $9)", cublasOperation_t, int, int, const T *, int, const int *, T *, int, int *)

__SOLVER_CALLS(S, 0, float)
__SOLVER_CALLS(D, 1, double)
__SOLVER_CALLS(C, 4, cuComplex)
__SOLVER_CALLS(Z, 5, cuDoubleComplex)
