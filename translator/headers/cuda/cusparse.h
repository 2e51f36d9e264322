/* cuSPARSE's products of a sparse matrix with a dense vector or matrix. */
#pragma once

#define CUSPARSE_H_
#define CUSPARSEAPI

#include <cuComplex.h>
#include <cuda_runtime.h>
#include <library_types.h>
#include <stdint.h>

typedef enum {
    CUSPARSE_STATUS_SUCCESS, CUSPARSE_STATUS_NOT_INITIALIZED, CUSPARSE_STATUS_ALLOC_FAILED, CUSPARSE_STATUS_INVALID_VALUE,
    CUSPARSE_STATUS_ARCH_MISMATCH, CUSPARSE_STATUS_MAPPING_ERROR, CUSPARSE_STATUS_EXECUTION_FAILED, CUSPARSE_STATUS_INTERNAL_ERROR,
    CUSPARSE_STATUS_MATRIX_TYPE_NOT_SUPPORTED, CUSPARSE_STATUS_ZERO_PIVOT, CUSPARSE_STATUS_NOT_SUPPORTED,
    CUSPARSE_STATUS_INSUFFICIENT_RESOURCES
} cusparseStatus_t;
typedef enum { CUSPARSE_POINTER_MODE_HOST, CUSPARSE_POINTER_MODE_DEVICE } cusparsePointerMode_t;
typedef enum { CUSPARSE_INDEX_BASE_ZERO, CUSPARSE_INDEX_BASE_ONE } cusparseIndexBase_t;
typedef enum { CUSPARSE_OPERATION_NON_TRANSPOSE, CUSPARSE_OPERATION_TRANSPOSE, CUSPARSE_OPERATION_CONJUGATE_TRANSPOSE } cusparseOperation_t;
typedef enum { CUSPARSE_ORDER_COL = 1, CUSPARSE_ORDER_ROW } cusparseOrder_t;
typedef enum { CUSPARSE_INDEX_32I = 2, CUSPARSE_INDEX_64I } cusparseIndexType_t;
typedef enum {
    CUSPARSE_SPMV_ALG_DEFAULT, CUSPARSE_SPMV_COO_ALG1, CUSPARSE_SPMV_CSR_ALG1, CUSPARSE_SPMV_CSR_ALG2, CUSPARSE_SPMV_COO_ALG2
} cusparseSpMVAlg_t;
typedef enum {
    CUSPARSE_SPMM_ALG_DEFAULT, CUSPARSE_SPMM_COO_ALG1, CUSPARSE_SPMM_COO_ALG2, CUSPARSE_SPMM_COO_ALG3, CUSPARSE_SPMM_CSR_ALG1,
    CUSPARSE_SPMM_COO_ALG4, CUSPARSE_SPMM_CSR_ALG2, CUSPARSE_SPMM_CSR_ALG3 = 12
} cusparseSpMMAlg_t;

struct RUST("cuport_sparse::CusparseContext") cusparseContext;
struct RUST("cuport_sparse::SparseMatrix") cusparseSpMatDescr;
struct RUST("cuport_sparse::DenseVector") cusparseDnVecDescr;
struct RUST("cuport_sparse::DenseMatrix") cusparseDnMatDescr;
typedef struct cusparseContext *cusparseHandle_t;
typedef struct cusparseSpMatDescr *cusparseSpMatDescr_t, *cusparseConstSpMatDescr_t;
typedef struct cusparseDnVecDescr *cusparseDnVecDescr_t, *cusparseConstDnVecDescr_t;
typedef struct cusparseDnMatDescr *cusparseDnMatDescr_t, *cusparseConstDnMatDescr_t;

RUST("cuport_sparse::cusparse_create($out0)") cusparseStatus_t cusparseCreate(cusparseHandle_t *);
RUST("cuport_sparse::cusparse_destroy($0)") cusparseStatus_t cusparseDestroy(cusparseHandle_t);
RUST("cuport_sparse::cusparse_set_stream($0, $1)") cusparseStatus_t cusparseSetStream(cusparseHandle_t, cudaStream_t);
RUST("cuport_sparse::cusparse_set_pointer_mode($0, $1)") cusparseStatus_t cusparseSetPointerMode(cusparseHandle_t, cusparsePointerMode_t);
RUST("cuport_sparse::cusparse_get_error_string($0)") const char *cusparseGetErrorString(cusparseStatus_t);

#define __SPARSE_CREATE(format, types, rest) \
    RUST("cuport_sparse::cusparse_create_sparse($out0, cuport_sparse::Format::" #format ", ($1, $2, $3), ($4, $5, $6), &[" types "], " rest ")")
#define __SPARSE_COMPRESSED(Create, Data, format)                                                             \
    __SPARSE_CREATE(format, "$7, $8", "$9, $10")                                                              \
    cusparseStatus_t Create##format(cusparseSpMatDescr_t *, int64_t, int64_t, int64_t, Data, Data, Data,      \
                                    cusparseIndexType_t, cusparseIndexType_t, cusparseIndexBase_t, cudaDataType);
#define __SPARSE_DESCRIPTORS(Create, Data)                                                                    \
    __SPARSE_COMPRESSED(Create, Data, Csr) __SPARSE_COMPRESSED(Create, Data, Csc)                             \
    __SPARSE_CREATE(Coo, "$7", "$8, $9")                                                                      \
    cusparseStatus_t Create##Coo(cusparseSpMatDescr_t *, int64_t, int64_t, int64_t, Data, Data, Data,         \
                                 cusparseIndexType_t, cusparseIndexBase_t, cudaDataType);                     \
    RUST("cuport_sparse::cusparse_create_dn_vec($out0, $1, $2, $3)")                                          \
    cusparseStatus_t Create##DnVec(cusparseDnVecDescr_t *, int64_t, Data, cudaDataType);                      \
    RUST("cuport_sparse::cusparse_create_dn_mat($out0, $1, $2, $3, $4, $5, $6)")                              \
    cusparseStatus_t Create##DnMat(cusparseDnMatDescr_t *, int64_t, int64_t, int64_t, Data, cudaDataType, cusparseOrder_t);
__SPARSE_DESCRIPTORS(cusparseCreate, void *)
__SPARSE_DESCRIPTORS(cusparseCreateConst, const void *)

RUST("cuport_sparse::cusparse_set_sparse_values($0, $1)") cusparseStatus_t cusparseSpMatSetValues(cusparseSpMatDescr_t, void *);
RUST("cuport_sparse::cusparse_set_dense_values($0, $1)") cusparseStatus_t cusparseDnVecSetValues(cusparseDnVecDescr_t, void *);
RUST("cuport_sparse::cusparse_set_dense_values($0, $1)") cusparseStatus_t cusparseDnMatSetValues(cusparseDnMatDescr_t, void *);
RUST("cuport_sparse::cusparse_destroy_sparse($0)") cusparseStatus_t cusparseDestroySpMat(cusparseSpMatDescr_t);
RUST("cuport_sparse::cusparse_destroy_dense($0)") cusparseStatus_t cusparseDestroyDnVec(cusparseDnVecDescr_t);
RUST("cuport_sparse::cusparse_destroy_dense($0)") cusparseStatus_t cusparseDestroyDnMat(cusparseDnMatDescr_t);

#define __SPMV cusparseHandle_t, cusparseOperation_t, const void *, cusparseSpMatDescr_t, cusparseDnVecDescr_t, \
    const void *, cusparseDnVecDescr_t, cudaDataType, cusparseSpMVAlg_t
#define __SPMM cusparseHandle_t, cusparseOperation_t, cusparseOperation_t, const void *, cusparseSpMatDescr_t, \
    cusparseDnMatDescr_t, const void *, cusparseDnMatDescr_t, cudaDataType, cusparseSpMMAlg_t
RUST("cuport_sparse::cusparse_buffer_size($0, $out9)") cusparseStatus_t cusparseSpMV_bufferSize(__SPMV, size_t *);
RUST("cuport_sparse::cusparse_buffer_size($0, $out10)") cusparseStatus_t cusparseSpMM_bufferSize(__SPMM, size_t *);
RUST("cuport_sparse::cusparse_spmv($0, $1, $2, $3, $4, $5, $6, $7, $8)") cusparseStatus_t cusparseSpMV(__SPMV, void *);
RUST("cuport_sparse::cusparse_spmm($0, $1, $2, $3, $4, $5, $6, $7, $8, $9)") cusparseStatus_t cusparseSpMM(__SPMM, void *);
