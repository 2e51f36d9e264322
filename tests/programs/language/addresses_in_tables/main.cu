// Addresses of parts of device variables as first values, kernels in a vector, and a function's own struct.
#include <cstdio>
#include <vector>

struct Range { int count; int values[3]; };

__device__ int table[2][2] = {{1, 2}, {3, 4}};
__device__ Range ranges[2] = {{3, {5, 6, 7}}, {2, {8, 9}}};
__device__ int *row = table[1];
__device__ int *parts[3] = {&table[0][1], ranges[1].values, &ranges[0].count};

__global__ void read_parts(int *out) { *out = 1000 * row[1] + 100 * *parts[0] + 10 * parts[1][1] + *parts[2]; }

template <int N> __global__ void add(int *sum) { *sum += N; }

int main() {
    struct Totals { int read, sum; } totals = {0, 0}, *on_device;
    cudaMalloc(&on_device, sizeof totals);
    cudaMemcpy(on_device, &totals, sizeof totals, cudaMemcpyHostToDevice);
    read_parts<<<1, 1>>>((int *)on_device);

    std::vector<void (*)(int *)> kernels{add<1>, add<2>};
    kernels.push_back(add<4>);
    for (auto kernel : kernels) kernel<<<1, 1>>>((int *)on_device + 1);

    cudaMemcpy(&totals, on_device, sizeof totals, cudaMemcpyDeviceToHost);
    printf("%d %d\n", totals.read, totals.sum);
}
