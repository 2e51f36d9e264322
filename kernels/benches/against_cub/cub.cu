// CUB's side of the benchmark: prints the least milliseconds that each primitive takes.
#include <cub/cub.cuh>

#include <algorithm>
#include <cstdio>
#include <cstdlib>

static const int ELEMENTS = 1 << 26, ROUNDS = 6, CALLS = 5;

static void check(cudaError_t status) {
    if (status == cudaSuccess) return;
    fprintf(stderr, "%s\n", cudaGetErrorString(status));
    exit(1);
}

__global__ void scramble(unsigned *values) {
    unsigned i = blockIdx.x * blockDim.x + threadIdx.x, x = i * 0x9e3779b1u;
    x = (x ^ x >> 15) * 0x85ebca6bu;
    values[i] = x ^ x >> 13;
}

template <class Call> void measure(const char *name, Call call) {
    void *space = nullptr;
    size_t bytes = 0;
    cudaEvent_t start, end;
    check(cudaEventCreate(&start));
    check(cudaEventCreate(&end));
    check(call(space, bytes));
    check(cudaMalloc(&space, bytes));
    float least = 1e30f, time;
    for (int round = 0; round < ROUNDS; round++) {
        check(cudaEventRecord(start));
        for (int n = 0; n < CALLS; n++) check(call(space, bytes));
        check(cudaEventRecord(end));
        check(cudaEventSynchronize(end));
        check(cudaEventElapsedTime(&time, start, end));
        least = std::min(least, time / CALLS);
    }
    printf("%s %f\n", name, least);
    check(cudaFree(space));
}

int main() {
    unsigned *keys, *out, *values, *values_out;
    for (unsigned **buffer : {&keys, &out, &values, &values_out}) check(cudaMalloc(buffer, ELEMENTS * sizeof(unsigned)));
    scramble<<<ELEMENTS / 256, 256>>>(keys);
    scramble<<<ELEMENTS / 256, 256>>>(values);
    measure("reduce", [&](void *space, size_t &bytes) { return cub::DeviceReduce::Sum(space, bytes, keys, out, ELEMENTS); });
    measure("scan", [&](void *space, size_t &bytes) { return cub::DeviceScan::ExclusiveSum(space, bytes, keys, out, ELEMENTS); });
    measure("sort", [&](void *space, size_t &bytes) { return cub::DeviceRadixSort::SortKeys(space, bytes, keys, out, ELEMENTS); });
    measure("sort_pairs", [&](void *space, size_t &bytes) {
        return cub::DeviceRadixSort::SortPairs(space, bytes, keys, out, values, values_out, ELEMENTS);
    });
}
