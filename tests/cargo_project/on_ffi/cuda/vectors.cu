#include <stdio.h>
#include <stdlib.h>

#define CHECK(call)                                         \
    do {                                                    \
        cudaError_t status = (call);                        \
        if (status != cudaSuccess) {                        \
            fprintf(stderr, "%s\n", cudaGetErrorString(status)); \
            exit(1);                                        \
        }                                                   \
    } while (0)

__global__ void saxpy(int n, float a, const float* x, float* y) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) y[i] += a * x[i];
}

extern "C" __global__ void negate(float* values) {
    values[threadIdx.x] = -values[threadIdx.x];
}

__global__ void add_up(const float* values, float* sum) {
    atomicAdd(sum, values[threadIdx.x]);
}

// Takes device memory.
extern "C" void launchSaxpy(int n, float a, const float* x, float* y, cudaStream_t stream) {
    saxpy<<<(n + 63) / 64, 64, 0, stream>>>(n, a, x, y);
}

// Takes host memory.
extern "C" int sum_on_device(const float* begin, const float* end, float* sum) {
    int count = end - begin;
    float *values, *total;
    CHECK(cudaMalloc(&values, count * sizeof(float)));
    CHECK(cudaMalloc(&total, sizeof(float)));
    CHECK(cudaMemcpy(values, begin, count * sizeof(float), cudaMemcpyHostToDevice));
    CHECK(cudaMemset(total, 0, sizeof(float)));
    add_up<<<1, count>>>(values, total);
    CHECK(cudaMemcpy(sum, total, sizeof(float), cudaMemcpyDeviceToHost));
    CHECK(cudaFree(values));
    CHECK(cudaFree(total));
    return count;
}

// Gives device memory.
extern "C" float* zeros(int count) {
    float* values;
    CHECK(cudaMalloc(&values, count * sizeof(float)));
    CHECK(cudaMemset(values, 0, count * sizeof(float)));
    return values;
}
