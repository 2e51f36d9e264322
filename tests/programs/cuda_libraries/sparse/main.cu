// cuSPARSE's triangular systems, sparse products and conversions. All results are whole numbers.
#include <cstdint>
#include <cstdio>
#include <cusparse.h>
#include <vector>

#define OK(call) expect_zero((int)(call), __LINE__)

static void expect_zero(int status, int line) {
    if (status != 0) printf("status %d in line %d\n", status, line);
}

template <class T> T *uploaded(std::vector<T> values) {
    T *on_device;
    cudaMalloc(&on_device, values.size() * sizeof(T));
    cudaMemcpy(on_device, values.data(), values.size() * sizeof(T), cudaMemcpyHostToDevice);
    return on_device;
}

template <class T> T *nines(size_t count) { return uploaded(std::vector<T>(count, 9)); }

template <class T> void show(const char *name, const T *on_device, int count) {
    std::vector<T> values(count);
    cudaMemcpy(values.data(), on_device, count * sizeof(T), cudaMemcpyDeviceToHost);
    printf("%-14s", name);
    for (T value : values) printf(" %g", value + 0.0);
    printf("\n");
}

const cusparseOperation_t PLAIN = CUSPARSE_OPERATION_NON_TRANSPOSE, TRANSPOSED = CUSPARSE_OPERATION_TRANSPOSE;
const cusparseIndexType_t INT = CUSPARSE_INDEX_32I;
const cusparseIndexBase_t ZERO = CUSPARSE_INDEX_BASE_ZERO;

// The rows 2 0 1, 3 1 0 and 0 5 4.
static cusparseSpMatDescr_t example(float *values = uploaded<float>({2, 1, 3, 1, 5, 4})) {
    cusparseSpMatDescr_t a;
    OK(cusparseCreateCsr(&a, 3, 3, 6, uploaded<int>({0, 2, 4, 6}), uploaded<int>({0, 2, 0, 1, 1, 2}), values, INT, INT, ZERO, CUDA_R_32F));
    return a;
}

static cusparseDnMatDescr_t by_rows(int rows, int columns, float *values) {
    cusparseDnMatDescr_t matrix;
    OK(cusparseCreateDnMat(&matrix, rows, columns, columns, values, CUDA_R_32F, CUSPARSE_ORDER_ROW));
    return matrix;
}

static void systems(cusparseHandle_t handle) {
    cusparseSpMatDescr_t a = example();
    cusparseDnVecDescr_t b, x;
    float two = 2, *solution = nines<float>(6);
    size_t bytes;
    OK(cusparseCreateDnVec(&b, 3, uploaded<float>({4, 8, 12}), CUDA_R_32F));
    OK(cusparseCreateDnVec(&x, 3, solution, CUDA_R_32F));
    cusparseFillMode_t half = CUSPARSE_FILL_MODE_LOWER;
    OK(cusparseSpMatSetAttribute(a, CUSPARSE_SPMAT_FILL_MODE, &half, sizeof half));
    for (cusparseOperation_t operation : {PLAIN, TRANSPOSED}) {
        cusparseSpSVDescr_t plan;
        OK(cusparseSpSV_createDescr(&plan));
        OK(cusparseSpSV_bufferSize(handle, operation, &two, a, b, x, CUDA_R_32F, CUSPARSE_SPSV_ALG_DEFAULT, plan, &bytes));
        OK(cusparseSpSV_analysis(handle, operation, &two, a, b, x, CUDA_R_32F, CUSPARSE_SPSV_ALG_DEFAULT, plan, nines<char>(bytes + 1)));
        OK(cusparseSpSV_solve(handle, operation, &two, a, b, x, CUDA_R_32F, CUSPARSE_SPSV_ALG_DEFAULT, plan));
        OK(cusparseSpSV_destroyDescr(plan));
        show("lower", solution, 3);
    }

    half = CUSPARSE_FILL_MODE_UPPER;
    cusparseDiagType_t diagonal = CUSPARSE_DIAG_TYPE_UNIT;
    OK(cusparseSpMatSetAttribute(a, CUSPARSE_SPMAT_FILL_MODE, &half, sizeof half));
    OK(cusparseSpMatSetAttribute(a, CUSPARSE_SPMAT_DIAG_TYPE, &diagonal, sizeof diagonal));
    cusparseDnMatDescr_t sides = by_rows(3, 2, uploaded<float>({1, 2, 3, 4, 5, 7})), solutions = by_rows(3, 2, solution);
    cusparseSpSMDescr_t plan;
    OK(cusparseSpSM_createDescr(&plan));
#define SYSTEMS handle, PLAIN, PLAIN, &two, a, sides, solutions, CUDA_R_32F, CUSPARSE_SPSM_ALG_DEFAULT, plan
    OK(cusparseSpSM_bufferSize(SYSTEMS, &bytes));
    OK(cusparseSpSM_analysis(SYSTEMS, nines<char>(bytes + 1)));
    OK(cusparseSpSM_solve(SYSTEMS));
    show("unit upper", solution, 6);
}

static void products(cusparseHandle_t handle) {
    float two = 2, zero = 0, minus_one = -1, *values = uploaded<float>({2, 1, 3, 1, 5, 4});
    size_t bytes, more_bytes;
    cusparseSpMatDescr_t a = example(values), b = example(), c;
    cusparseDnMatDescr_t tall = by_rows(3, 2, uploaded<float>({1, 2, 3, 4, 5, 7}));
#define SAMPLED handle, PLAIN, TRANSPOSED, &two, tall, tall, &minus_one, a, CUDA_R_32F, CUSPARSE_SDDMM_ALG_DEFAULT
    OK(cusparseSDDMM_bufferSize(SAMPLED, &bytes));
    OK(cusparseSDDMM(SAMPLED, nines<char>(bytes + 1)));
    show("sampled", values, 6);

    // The rows 0 1 0, 0 0 0 and 1 0 -2.
    OK(cusparseCreateCsr(&a, 3, 3, 3, uploaded<int>({0, 1, 1, 3}), uploaded<int>({1, 0, 2}), uploaded<float>({1, 1, -2}), INT, INT, ZERO, CUDA_R_32F));
    int *offsets = nines<int>(4);
    OK(cusparseCreateCsr(&c, 3, 3, 0, offsets, nullptr, nullptr, INT, INT, ZERO, CUDA_R_32F));
    cusparseSpGEMMDescr_t plan;
    OK(cusparseSpGEMM_createDescr(&plan));
#define PRODUCT handle, PLAIN, PLAIN, &two, a, b, &zero, c, CUDA_R_32F, CUSPARSE_SPGEMM_DEFAULT, plan
    OK(cusparseSpGEMM_workEstimation(PRODUCT, &bytes, nullptr));
    OK(cusparseSpGEMM_workEstimation(PRODUCT, &bytes, nines<char>(bytes + 1)));
    OK(cusparseSpGEMM_compute(PRODUCT, &more_bytes, nullptr));
    OK(cusparseSpGEMM_compute(PRODUCT, &more_bytes, nines<char>(more_bytes + 1)));
    int64_t rows, columns, count;
    OK(cusparseSpMatGetSize(c, &rows, &columns, &count));
    int *indexes = nines<int>(count);
    values = nines<float>(count);
    OK(cusparseCsrSetPointers(c, offsets, indexes, values));
    OK(cusparseSpGEMM_copy(PRODUCT));
    OK(cusparseSpGEMM_destroyDescr(plan));
    show("product", values, count), show("its columns", indexes, count), show("its offsets", offsets, 4);
}

static void conversions(cusparseHandle_t handle) {
    cusparseDnMatDescr_t dense = by_rows(3, 4, uploaded<float>({0, 7, 0, 1, 0, 0, 0, 0, 2, 3, 0, 4}));
    cusparseSpMatDescr_t csr;
    int *offsets = nines<int>(4);
    size_t bytes;
    OK(cusparseCreateCsr(&csr, 3, 4, 0, offsets, nullptr, nullptr, INT, INT, ZERO, CUDA_R_32F));
    OK(cusparseDenseToSparse_bufferSize(handle, dense, csr, CUSPARSE_DENSETOSPARSE_ALG_DEFAULT, &bytes));
    char *space = nines<char>(bytes + 1);
    OK(cusparseDenseToSparse_analysis(handle, dense, csr, CUSPARSE_DENSETOSPARSE_ALG_DEFAULT, space));
    int64_t rows, columns, count;
    OK(cusparseSpMatGetSize(csr, &rows, &columns, &count));
    int *indexes = nines<int>(count);
    float *values = nines<float>(count);
    OK(cusparseCsrSetPointers(csr, offsets, indexes, values));
    OK(cusparseDenseToSparse_convert(handle, dense, csr, CUSPARSE_DENSETOSPARSE_ALG_DEFAULT, space));
    show("compressed", values, count), show("its columns", indexes, count), show("its offsets", offsets, 4);

    int *starts = nines<int>(5), *places = nines<int>(count);
    float *moved = nines<float>(count), *spread = nines<float>(12);
#define TO_CSC handle, 3, 4, count, values, offsets, indexes, moved, starts, places, CUDA_R_32F, CUSPARSE_ACTION_NUMERIC, ZERO, CUSPARSE_CSR2CSC_ALG1
    OK(cusparseCsr2cscEx2_bufferSize(TO_CSC, &bytes));
    OK(cusparseCsr2cscEx2(TO_CSC, nines<char>(bytes + 1)));
    show("by columns", moved, count), show("its rows", places, count), show("its offsets", starts, 5);

    cusparseSpMatDescr_t csc;
    OK(cusparseCreateCsc(&csc, 3, 4, count, starts, places, moved, INT, INT, ZERO, CUDA_R_32F));
    OK(cusparseDnMatSetValues(dense, spread));
    OK(cusparseSparseToDense_bufferSize(handle, csc, dense, CUSPARSE_SPARSETODENSE_ALG_DEFAULT, &bytes));
    OK(cusparseSparseToDense(handle, csc, dense, CUSPARSE_SPARSETODENSE_ALG_DEFAULT, nines<char>(bytes + 1)));
    show("dense again", spread, 12);

    OK(cusparseXcsr2coo(handle, offsets, count, 3, places, ZERO));
    show("rows", places, count);
    OK(cusparseXcoo2csr(handle, uploaded<int>({2, 2, 4}), 3, 4, starts, CUSPARSE_INDEX_BASE_ONE));
    show("from one", starts, 5);
}

int main() {
    cusparseHandle_t handle;
    cusparseMatDescr_t unused;
    OK(cusparseCreate(&handle));
    OK(cusparseCreateMatDescr(&unused));
    OK(cusparseSetMatType(unused, CUSPARSE_MATRIX_TYPE_GENERAL));
    systems(handle);
    products(handle);
    conversions(handle);
    OK(cusparseDestroyMatDescr(unused));
    OK(cusparseDestroy(handle));
}
