#include <stdio.h>

#include "signal.cuh"
#include "timer.h"

int main() {
    unsigned long long start = ticks();
    float *signal, *smoothed;
    int *levels, *sum;
    cudaMalloc(&signal, SAMPLES * sizeof(float));
    cudaMalloc(&smoothed, SAMPLES * sizeof(float));
    cudaMalloc(&levels, SAMPLES * sizeof(int));
    cudaMalloc(&sum, sizeof(int));
    cudaMemset(sum, 0, sizeof(int));

    generate<<<1, SAMPLES>>>(signal, 5);
    smooth<<<1, SAMPLES>>>(signal, smoothed);
    amplify<<<1, SAMPLES>>>(smoothed, 3.0f);
    quantize<<<1, SAMPLES>>>(smoothed, levels);
    total<<<1, SAMPLES>>>(levels, sum);

    int result;
    cudaMemcpy(&result, sum, sizeof(int), cudaMemcpyDeviceToHost);
    printf("sum of the levels: %d\n", result);

    cudaFree(signal);
    cudaFree(smoothed);
    cudaFree(levels);
    cudaFree(sum);
    printf("took %llu ticks\n", ticks() - start);
    return 0;
}
