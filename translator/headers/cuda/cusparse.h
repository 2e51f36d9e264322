/* cuSPARSE's products, triangular systems and conversions. */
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
typedef enum { CUSPARSE_ACTION_SYMBOLIC, CUSPARSE_ACTION_NUMERIC } cusparseAction_t;
typedef enum { CUSPARSE_FILL_MODE_LOWER, CUSPARSE_FILL_MODE_UPPER } cusparseFillMode_t;
typedef enum { CUSPARSE_DIAG_TYPE_NON_UNIT, CUSPARSE_DIAG_TYPE_UNIT } cusparseDiagType_t;
typedef enum { CUSPARSE_SPMAT_FILL_MODE, CUSPARSE_SPMAT_DIAG_TYPE } cusparseSpMatAttribute_t;
typedef enum {
    CUSPARSE_MATRIX_TYPE_GENERAL, CUSPARSE_MATRIX_TYPE_SYMMETRIC, CUSPARSE_MATRIX_TYPE_HERMITIAN, CUSPARSE_MATRIX_TYPE_TRIANGULAR
} cusparseMatrixType_t;
typedef enum { CUSPARSE_CSR2CSC_ALG_DEFAULT = 1, CUSPARSE_CSR2CSC_ALG1 = 1 } cusparseCsr2CscAlg_t;
typedef enum { CUSPARSE_SPARSETODENSE_ALG_DEFAULT } cusparseSparseToDenseAlg_t;
typedef enum { CUSPARSE_DENSETOSPARSE_ALG_DEFAULT } cusparseDenseToSparseAlg_t;
typedef enum { CUSPARSE_SDDMM_ALG_DEFAULT } cusparseSDDMMAlg_t;
typedef enum { CUSPARSE_SPSV_ALG_DEFAULT } cusparseSpSVAlg_t;
typedef enum { CUSPARSE_SPSM_ALG_DEFAULT } cusparseSpSMAlg_t;
typedef enum { CUSPARSE_SPGEMM_DEFAULT, CUSPARSE_SPGEMM_ALG1 = 3 } cusparseSpGEMMAlg_t;

struct RUST("cuport_sparse::Plan") cusparsePlan;
struct RUST("cuport_sparse::Properties") cusparseMatDescr;
typedef struct cusparsePlan *cusparseSpSVDescr_t, *cusparseSpSMDescr_t, *cusparseSpGEMMDescr_t;
typedef struct cusparseMatDescr *cusparseMatDescr_t;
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

#define __SPARSE(name, rust, ...) RUST("cuport_sparse::cusparse_" rust) cusparseStatus_t cusparse##name(__VA_ARGS__);
__SPARSE(SpMV_preprocess, "prepare($0)", __SPMV, void *)
__SPARSE(SpMM_preprocess, "prepare($0)", __SPMM, void *)

__SPARSE(SpMatGetSize, "get_size($0, $out1, $out2, $out3)", cusparseSpMatDescr_t, int64_t *, int64_t *, int64_t *)
__SPARSE(SpMatSetAttribute, "set_attribute($0, $1, $2, $3)", cusparseSpMatDescr_t, cusparseSpMatAttribute_t, void *, size_t)
__SPARSE(CsrSetPointers, "set_pointers($0, $1, $2, $3)", cusparseSpMatDescr_t, void *, void *, void *)
__SPARSE(CscSetPointers, "set_pointers($0, $1, $2, $3)", cusparseSpMatDescr_t, void *, void *, void *)
__SPARSE(CooSetPointers, "set_pointers($0, $1, $2, $3)", cusparseSpMatDescr_t, void *, void *, void *)

__SPARSE(CreateMatDescr, "create_plan($out0)", cusparseMatDescr_t *)
__SPARSE(DestroyMatDescr, "destroy_plan($0)", cusparseMatDescr_t)
__SPARSE(SetMatType, "set_property($0)", cusparseMatDescr_t, cusparseMatrixType_t)
__SPARSE(SetMatIndexBase, "set_property($0)", cusparseMatDescr_t, cusparseIndexBase_t)
__SPARSE(SetMatFillMode, "set_property($0)", cusparseMatDescr_t, cusparseFillMode_t)
__SPARSE(SetMatDiagType, "set_property($0)", cusparseMatDescr_t, cusparseDiagType_t)

#define __SPARSE_PLAN(name) \
    __SPARSE(name##_createDescr, "create_plan($out0)", struct cusparsePlan **) \
    __SPARSE(name##_destroyDescr, "destroy_plan($0)", struct cusparsePlan *)
__SPARSE_PLAN(SpSV) __SPARSE_PLAN(SpSM) __SPARSE_PLAN(SpGEMM)

#define __SDDMM cusparseHandle_t, cusparseOperation_t, cusparseOperation_t, const void *, cusparseDnMatDescr_t, \
    cusparseDnMatDescr_t, const void *, cusparseSpMatDescr_t, cudaDataType, cusparseSDDMMAlg_t
__SPARSE(SDDMM_bufferSize, "buffer_size($0, $out10)", __SDDMM, size_t *)
__SPARSE(SDDMM_preprocess, "prepare($0)", __SDDMM, void *)
__SPARSE(SDDMM, "sddmm($0, ($1, $2), $3, ($4, $5), $6, $7, ($8, $9))", __SDDMM, void *)

#define __SPSV cusparseHandle_t, cusparseOperation_t, const void *, cusparseSpMatDescr_t, cusparseDnVecDescr_t, \
    cusparseDnVecDescr_t, cudaDataType, cusparseSpSVAlg_t, cusparseSpSVDescr_t
__SPARSE(SpSV_bufferSize, "buffer_size($0, $out9)", __SPSV, size_t *)
__SPARSE(SpSV_analysis, "prepare($0)", __SPSV, void *)
__SPARSE(SpSV_solve, "solve($0, ($1, None), $2, $3, $4, $5, $6)", __SPSV)

#define __SPSM cusparseHandle_t, cusparseOperation_t, cusparseOperation_t, const void *, cusparseSpMatDescr_t, \
    cusparseDnMatDescr_t, cusparseDnMatDescr_t, cudaDataType, cusparseSpSMAlg_t, cusparseSpSMDescr_t
__SPARSE(SpSM_bufferSize, "buffer_size($0, $out10)", __SPSM, size_t *)
__SPARSE(SpSM_analysis, "prepare($0)", __SPSM, void *)
__SPARSE(SpSM_solve, "solve($0, ($1, Some($2)), $3, $4, $5, $6, $7)", __SPSM)

#define __SPGEMM cusparseHandle_t, cusparseOperation_t, cusparseOperation_t, const void *, cusparseSpMatDescr_t, \
    cusparseSpMatDescr_t, const void *, cusparseSpMatDescr_t, cudaDataType, cusparseSpGEMMAlg_t, cusparseSpGEMMDescr_t
__SPARSE(SpGEMM_workEstimation, "buffer_size($0, $out11)", __SPGEMM, size_t *, void *)
__SPARSE(SpGEMM_compute, "spgemm_compute($0, ($1, $2), ($3, $6), [$4, $5, $7], ($8, $10), $out11, $12)", __SPGEMM, size_t *, void *)
__SPARSE(SpGEMM_copy, "spgemm_copy($0, $7, $10)", __SPGEMM)

#define __TO_DENSE cusparseHandle_t, cusparseSpMatDescr_t, cusparseDnMatDescr_t, cusparseSparseToDenseAlg_t
#define __TO_SPARSE cusparseHandle_t, cusparseDnMatDescr_t, cusparseSpMatDescr_t, cusparseDenseToSparseAlg_t
#define __TO_CSC cusparseHandle_t, int, int, int, const void *, const int *, const int *, void *, int *, int *, cudaDataType, \
    cusparseAction_t, cusparseIndexBase_t, cusparseCsr2CscAlg_t
__SPARSE(SparseToDense_bufferSize, "buffer_size($0, $out4)", __TO_DENSE, size_t *)
__SPARSE(SparseToDense, "sparse_to_dense($0, $1, $2)", __TO_DENSE, void *)
__SPARSE(DenseToSparse_bufferSize, "buffer_size($0, $out4)", __TO_SPARSE, size_t *)
__SPARSE(DenseToSparse_analysis, "count_values($0, $1, $2)", __TO_SPARSE, void *)
__SPARSE(DenseToSparse_convert, "dense_to_sparse($0, $1, $2)", __TO_SPARSE, void *)
__SPARSE(Csr2cscEx2_bufferSize, "buffer_size($0, $out14)", __TO_CSC, size_t *)
__SPARSE(Csr2cscEx2, "csr_to_csc($0, ($1, $2, $3), ($4, $5, $6), ($7, $8, $9), ($10, $11, $12, $13))", __TO_CSC, void *)
__SPARSE(Xcoo2csr, "coo_to_csr($0, $1, $2, $3, $4, $5)", cusparseHandle_t, const int *, int, int, int *, cusparseIndexBase_t)
__SPARSE(Xcsr2coo, "csr_to_coo($0, $1, $2, $3, $4, $5)", cusparseHandle_t, const int *, int, int, int *, cusparseIndexBase_t)
