#include <stdio.h>

#include "kernels.cuh"

__global__ void fill(int* values, float* offsets) {
    values[threadIdx.x] = threadIdx.x;
    offsets[threadIdx.x] = 10 * threadIdx.x + 40;
}

static void show(const char* title, const int* values) {
    int host[4];
    cudaMemcpy(host, values, sizeof host, cudaMemcpyDeviceToHost);
    printf("%s: %d %d %d %d\n", title, host[0], host[1], host[2], host[3]);
}

int main() {
    int *values, host_weights[2] = {11, 16};
    float* offsets;
    cudaMalloc(&values, 4 * sizeof(int));
    cudaMalloc(&offsets, 4 * sizeof(float));
    cudaMemcpyToSymbol(weights, host_weights, sizeof host_weights);
    fill<<<1, 4>>>(values, offsets);
    show("filled", values);
    mix<float, 10><<<1, 4>>>(Window{values + 1, 2}, offsets);
    show("mixed", values);
    cudaFree(values);
    cudaFree(offsets);
    return 0;
}
