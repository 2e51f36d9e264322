#include <cmath>
#include <cublas_v2.h>
#include <cusolverDn.h>

#include "managed.h"

// Column by column. The first needs its rows exchanged; the second is positive definite; the third is singular.
const double GENERAL[9] = {1, 4, 2, 2, 1, 8, 3, 0, 1}, SYMMETRIC[9] = {4, 2, 2, 2, 10, 4, 2, 4, 6}, SINGULAR[9] = {1, 2, 4, 2, 4, 8, 0, 1, 3};

template <class T> T *holding(const double *values, int count) {
    T *memory = managed<T>(count);
    for (int i = 0; i < count; i++) memory[i] = values[i];
    return memory;
}

template <class T> void show_scaled(const char *name, const T *values, int count, int scale) {
    cudaDeviceSynchronize();
    int rounded[9];
    for (int i = 0; i < count; i++) rounded[i] = (int)round(values[i] * scale);
    show(name, rounded, count);
}

static void batches() {
    cublasHandle_t handle;
    cublasCreate(&handle);
    const double sides[3] = {14, 6, 21};
    float **matrices = managed<float *>(4);
    matrices[0] = holding<float>(GENERAL, 9), matrices[1] = holding<float>(SINGULAR, 9);
    matrices[2] = managed<float>(9), matrices[3] = holding<float>(sides, 3);
    int *pivots = managed<int>(6), *info = managed<int>(2), refused = -1;
    cublasSgetrfBatched(handle, 3, matrices, 3, pivots, info, 2);
    show("pivots", pivots, 3);
    show("singular at", info, 2);
    cublasSgetriBatched(handle, 3, matrices, 3, pivots, matrices + 2, 3, info, 1);
    cublasSgetrsBatched(handle, CUBLAS_OP_N, 3, 1, matrices, 3, pivots, matrices + 3, 3, &refused, 1);
    cudaDeviceSynchronize();
    show_scaled("inverse", matrices[2], 9, 83);
    show_scaled("solution", matrices[3], 3, 100 + refused);
    cublasDestroy(handle);
}

static void single_matrices() {
    cusolverDnHandle_t handle;
    cusolverDnCreate(&handle);
    const double transposed_sides[3] = {15, 28, 6}, sides[3] = {14, 34, 28};
    int *pivots = managed<int>(3), *info = managed<int>(1), size;
    double *a = holding<double>(GENERAL, 9), *b = holding<double>(transposed_sides, 3);
    cusolverDnDgetrf_bufferSize(handle, 3, 3, a, 3, &size);
    cusolverDnDgetrf(handle, 3, 3, a, 3, managed<double>(size + 1), pivots, info);
    cusolverDnDgetrs(handle, CUBLAS_OP_T, 3, 1, a, 3, pivots, b, 3, info);
    show_scaled("transposed", b, 3, 100);

    for (cublasFillMode_t half : {CUBLAS_FILL_MODE_LOWER, CUBLAS_FILL_MODE_UPPER}) {
        a = holding<double>(SYMMETRIC, 9), b = holding<double>(sides, 3);
        cusolverDnDpotrf_bufferSize(handle, half, 3, a, 3, &size);
        double *work = managed<double>(size + 1);
        cusolverDnDpotrf(handle, half, 3, a, 3, work, size, info);
        cusolverDnDpotrs(handle, half, 3, 1, a, 3, b, 3, info);
        show_scaled("by Cholesky", b, 3, 100);
        cusolverDnDpotrf(handle, half, 3, holding<double>(GENERAL, 9), 3, work, size, info);
        show("fails at", info, 1);
    }
    cusolverDnDestroy(handle);
}

void use_solvers() {
    batches();
    single_matrices();
}
