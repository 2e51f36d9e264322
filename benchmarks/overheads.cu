// What the runtime costs around kernels: launches, graph replays and copies.
//
// Each output line is: name, median microseconds per operation, checksum.

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <vector>

#include <cuda_runtime.h>

// Few enough that the host never waits for room in the stream.
const int BATCH = 400;
const int GRAPH_NODES = 100;
const size_t COPY_BYTES = 64 << 20;

__global__ void empty() {}

__global__ void add_at(int position, int n, const int *a, const int *b, int *sums) {
    int i = position + threadIdx.x;
    if (i < n) sums[i] += a[i] + b[i] + 1;
}

void check(cudaError_t status) {
    if (status != cudaSuccess) {
        fprintf(stderr, "%s\n", cudaGetErrorString(status));
        exit(1);
    }
}

// The median time of `work` on the host. The device is idle at each start.
template <typename Work>
double microseconds(int rounds, Work work) {
    std::vector<double> times;
    for (int round = 0; round < rounds; round++) {
        auto start = std::chrono::steady_clock::now();
        work();
        auto end = std::chrono::steady_clock::now();
        check(cudaDeviceSynchronize());
        times.push_back(std::chrono::duration<double, std::micro>(end - start).count());
    }
    std::sort(times.begin(), times.end());
    return times[times.size() / 2];
}

long total(const int *values) {
    std::vector<int> host(BATCH);
    check(cudaMemcpy(host.data(), values, BATCH * sizeof(int), cudaMemcpyDeviceToHost));
    long sum = 0;
    for (int value : host) sum += value;
    return sum;
}

void launches() {
    int *buffers[3];
    for (int n = 0; n < 3; n++) {
        check(cudaMalloc(&buffers[n], BATCH * sizeof(int)));
        check(cudaMemset(buffers[n], 0, BATCH * sizeof(int)));
    }
    int *a = buffers[0], *b = buffers[1], *sums = buffers[2];
    double time = microseconds(101, [&] {
        for (int n = 0; n < BATCH; n++) empty<<<1, 32>>>();
    });
    printf("launch_empty %.3f 0\n", time / BATCH);

    // No launch has the arguments of the one before.
    time = microseconds(101, [&] {
        for (int n = 0; n < BATCH; n++) add_at<<<1, 32>>>(n, BATCH, a, b, sums);
    });
    printf("launch_five_arguments %.3f %ld\n", time / BATCH, total(sums));

    cudaStream_t stream;
    cudaGraph_t graph;
    cudaGraphExec_t replay;
    check(cudaStreamCreate(&stream));
    check(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    for (int n = 0; n < GRAPH_NODES; n++) add_at<<<1, 32, 0, stream>>>(n, BATCH, a, b, sums);
    check(cudaStreamEndCapture(stream, &graph));
    check(cudaGraphInstantiate(&replay, graph, 0));
    time = microseconds(101, [&] {
        check(cudaGraphLaunch(replay, stream));
        check(cudaStreamSynchronize(stream));
    });
    printf("graph_of_100_kernels %.3f %ld\n", time, total(sums));
}

void copy(const char *name, void *target, const void *source, cudaMemcpyKind kind) {
    double time = microseconds(9, [&] {
        check(cudaMemcpy(target, source, COPY_BYTES, kind));
        check(cudaDeviceSynchronize());
    });
    unsigned char last = 0;
    check(cudaMemcpy(&last, (char *)target + COPY_BYTES - 1, 1, cudaMemcpyDefault));
    printf("%s %.3f %d\n", name, time, last);
}

void copies() {
    void *pageable = malloc(COPY_BYTES), *pinned, *first, *second;
    check(cudaMallocHost(&pinned, COPY_BYTES));
    check(cudaMalloc(&first, COPY_BYTES));
    check(cudaMalloc(&second, COPY_BYTES));
    memset(pageable, 1, COPY_BYTES);
    copy("copy_from_pageable", first, pageable, cudaMemcpyHostToDevice);
    copy("copy_to_pinned", pinned, first, cudaMemcpyDeviceToHost);
    memset(pinned, 2, COPY_BYTES);
    copy("copy_from_pinned", first, pinned, cudaMemcpyHostToDevice);
    copy("copy_on_device", second, first, cudaMemcpyDeviceToDevice);
    copy("copy_to_pageable", pageable, second, cudaMemcpyDeviceToHost);
}

// Vectors become Rust's, whose copies take another way than those of pointers.
void vector_copies() {
    std::vector<float> host(COPY_BYTES / sizeof(float), 3.0f);
    float *device;
    check(cudaMalloc(&device, COPY_BYTES));
    std::vector<double> up, down;
    for (int round = 0; round < 9; round++) {
        auto start = std::chrono::steady_clock::now();
        check(cudaMemcpy(device, host.data(), COPY_BYTES, cudaMemcpyHostToDevice));
        check(cudaDeviceSynchronize());
        auto middle = std::chrono::steady_clock::now();
        host[0] = 0.0f;
        check(cudaMemcpy(host.data(), device, COPY_BYTES, cudaMemcpyDeviceToHost));
        auto end = std::chrono::steady_clock::now();
        up.push_back(std::chrono::duration<double, std::micro>(middle - start).count());
        down.push_back(std::chrono::duration<double, std::micro>(end - middle).count());
    }
    std::sort(up.begin(), up.end());
    std::sort(down.begin(), down.end());
    printf("copy_from_vector %.3f %g\ncopy_to_vector %.3f %g\n", up[4], host[1], down[4], host[0]);
    check(cudaFree(device));
}

int main() {
    launches();
    copies();
    vector_copies();
    return 0;
}
