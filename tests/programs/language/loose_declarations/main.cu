// `alignas` after `__shared__`, and a declaration with a result that the definition lacks.
#include <cstdio>

int greet();

__global__ void add_up(float *sum) {
    __shared__ alignas(alignof(float4)) float values[4];
    values[threadIdx.x] = threadIdx.x + 1;
    __syncthreads();
    float4 all = *(float4 *)values;
    if (threadIdx.x == 0) *sum = all.x + all.y + all.z + all.w;
}

int main() {
    greet();
    float *sum;
    cudaMallocManaged(&sum, sizeof *sum);
    add_up<<<1, 4>>>(sum);
    cudaDeviceSynchronize();
    printf("%g\n", *sum);
}
