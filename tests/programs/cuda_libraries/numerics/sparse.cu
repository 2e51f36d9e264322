#include <cusparse.h>

#include "support.h"

static int *uploaded(std::vector<int> values) {
    int *on_device;
    cudaMalloc(&on_device, values.size() * sizeof(int));
    cudaMemcpy(on_device, values.data(), values.size() * sizeof(int), cudaMemcpyHostToDevice);
    return on_device;
}

void use_cusparse() {
    float *values = whole_numbers<float>(6, 1), *source = whole_numbers<float>(20, 2), *target = whole_numbers<float>(20, 3);
    float two = 2, minus_one = -1;
    cusparseHandle_t handle;
    cusparseSpMatDescr_t csr, coo;
    cusparseDnVecDescr_t x, y;
    cusparseDnMatDescr_t b, c;
    size_t bytes;
    void *space;
    OK(cusparseCreate(&handle));
    OK(cusparseCreateCsr(&csr, 4, 5, 6, uploaded({0, 2, 2, 5, 6}), uploaded({0, 4, 1, 2, 3, 0}), values, CUSPARSE_INDEX_32I,
                         CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ZERO, CUDA_R_32F));
    OK(cusparseCreateCoo(&coo, 4, 5, 6, uploaded({1, 1, 3, 3, 3, 4}), uploaded({1, 5, 2, 3, 4, 1}), values, CUSPARSE_INDEX_32I,
                         CUSPARSE_INDEX_BASE_ONE, CUDA_R_32F));
    OK(cusparseCreateDnVec(&x, 4, source, CUDA_R_32F));
    OK(cusparseCreateDnVec(&y, 5, target, CUDA_R_32F));
    OK(cusparseCreateDnMat(&b, 5, 3, 4, source, CUDA_R_32F, CUSPARSE_ORDER_ROW));
    OK(cusparseCreateDnMat(&c, 4, 3, 3, target, CUDA_R_32F, CUSPARSE_ORDER_ROW));
    const cusparseOperation_t plain = CUSPARSE_OPERATION_NON_TRANSPOSE, transposed = CUSPARSE_OPERATION_TRANSPOSE;
    for (cusparseSpMatDescr_t a : {csr, coo}) {
        OK(cusparseSpMV_bufferSize(handle, transposed, &two, a, x, &minus_one, y, CUDA_R_32F, CUSPARSE_SPMV_ALG_DEFAULT, &bytes));
        cudaMalloc(&space, bytes);
        OK(cusparseSpMV(handle, transposed, &two, a, x, &minus_one, y, CUDA_R_32F, CUSPARSE_SPMV_ALG_DEFAULT, space));
        show("by a vector", target, 6);
        OK(cusparseSpMM_bufferSize(handle, plain, plain, &two, a, b, &minus_one, c, CUDA_R_32F, CUSPARSE_SPMM_ALG_DEFAULT, &bytes));
        cudaMalloc(&space, bytes);
        OK(cusparseSpMM(handle, plain, plain, &two, a, b, &minus_one, c, CUDA_R_32F, CUSPARSE_SPMM_ALG_DEFAULT, space));
        show("by a matrix", target, 13);
        OK(cusparseDestroySpMat(a));
    }
    OK(cusparseDestroy(handle));
}
