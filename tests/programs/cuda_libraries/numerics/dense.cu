#include <cublas_v2.h>
#include <cuda_fp16.h>

#include "support.h"

static void vectors(cublasHandle_t handle) {
    double *x = whole_numbers<double>(40, 1), *y = whole_numbers<double>(40, 2), half = 0.5, dot, norm, sum;
    int greatest, least;
    OK(cublasDaxpy(handle, 13, &half, x, -3, y, 2));
    OK(cublasDscal(handle, 9, &half, x, 4));
    OK(cublasDswap(handle, 5, x, 1, y + 20, 3));
    OK(cublasDdot(handle, 20, x, 2, y, -1, &dot));
    OK(cublasDnrm2(handle, 40, y, 1, &norm));
    OK(cublasDasum(handle, 13, x, 3, &sum));
    OK(cublasIdamax(handle, 40, y, 1, &greatest));
    OK(cublasIdamin(handle, 40, y, 1, &least));
    cuDoubleComplex product;
    OK(cublasZdotc(handle, 20, (cuDoubleComplex *)x, 1, (cuDoubleComplex *)y, 1, &product));
    printf("dot %g, norm %.9f, sum %g, extremes at %d %d, complex %g %g\n", dot, norm, sum, greatest, least, product.x, product.y);
    double strided[7] = {};
    OK(cublasGetVector(4, sizeof(double), y, 5, strided, 2));
    printf("strided %g %g %g %g\n", strided[0], strided[1], strided[2], strided[6]);
}

static void matrices(cublasHandle_t handle) {
    float *a = whole_numbers<float>(400, 3), *b = whole_numbers<float>(400, 4), *c = whole_numbers<float>(400, 5);
    float two = 2, minus_one = -1, zero = 0;
    OK(cublasSgemv(handle, CUBLAS_OP_T, 5, 7, &two, a, 6, b, 2, &minus_one, c, 1));
    OK(cublasSger(handle, 4, 3, &two, a, 1, b, 3, c + 10, 5));
    OK(cublasSgeam(handle, CUBLAS_OP_T, CUBLAS_OP_N, 3, 5, &two, a, 5, &zero, nullptr, 3, c + 30, 4));
    OK(cublasSsyrk(handle, CUBLAS_FILL_MODE_UPPER, CUBLAS_OP_T, 4, 6, &two, a, 6, &minus_one, c + 60, 4));
    show("level 2", c, 80);
    for (int form = 0; form < 8; form++)
        OK(cublasStrsm(handle, (cublasSideMode_t)(form & 1), (cublasFillMode_t)(form >> 1 & 1), (cublasOperation_t)(form >> 2),
                       CUBLAS_DIAG_UNIT, 3, 4, &two, a, 5, c + 12 * form, 3));
    show("triangular", c, 96);

    OK(cublasSgemmStridedBatched(handle, CUBLAS_OP_N, CUBLAS_OP_T, 3, 4, 5, &two, a, 4, 20, b, 4, 0, &zero, c, 3, 12, 6));
    show("strided", c, 72);
    float *table[6] = {a + 100, a, b, b + 52, c, c + 200}, **pointers;
    cudaMalloc(&pointers, sizeof table);
    cudaMemcpy(pointers, table, sizeof table, cudaMemcpyHostToDevice);
    OK(cublasSgemmBatched(handle, CUBLAS_OP_T, CUBLAS_OP_N, 4, 4, 4, &two, pointers, 4, pointers + 2, 4, &minus_one, pointers + 4, 4, 2));
    show("listed", c, 216);
    cuComplex turn = make_cuComplex(0, 1);
    OK(cublasCgemm(handle, CUBLAS_OP_C, CUBLAS_OP_N, 3, 2, 4, &turn, (cuComplex *)a, 4, (cuComplex *)b, 5, &turn, (cuComplex *)c, 3));
    show("complex", c, 12);

    __half *p = whole_numbers<__half>(64, 1), *q = whole_numbers<__half>(64, 6), one = 1.0f;
    OK(cublasGemmEx(handle, CUBLAS_OP_N, CUBLAS_OP_N, 8, 8, 8, &two, p, CUDA_R_16F, 8, q, CUDA_R_16F, 8, &zero, c, CUDA_R_32F, 8,
                    CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT));
    show("mixed", c, 64);
    OK(cublasHgemm(handle, CUBLAS_OP_N, CUBLAS_OP_T, 8, 8, 8, &one, p, 8, p, 8, &one, q, 8));
    show("half", q, 64);
}

// A captured call runs at each launch of the graph, with the factor that it was given.
static void in_a_graph(cublasHandle_t handle) {
    float *x = whole_numbers<float>(8, 1), factor = 3;
    cudaStream_t stream;
    cudaGraph_t graph;
    cudaGraphExec_t runnable;
    cudaStreamCreate(&stream);
    OK(cublasSetStream(handle, stream));
    OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    OK(cublasSscal(handle, 8, &factor, x, 1));
    factor = 0;
    OK(cudaStreamEndCapture(stream, &graph));
    OK(cudaGraphInstantiate(&runnable, graph, 0));
    for (int round = 0; round < 2; round++) OK(cudaGraphLaunch(runnable, stream));
    show("graph", x, 8);
}

void use_cublas() {
    cublasHandle_t handle;
    OK(cublasCreate(&handle));
    vectors(handle);
    matrices(handle);
    in_a_graph(handle);
    OK(cublasDestroy(handle));
}
