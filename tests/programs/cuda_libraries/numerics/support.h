#pragma once

#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <vector>

#define OK(call) expect_zero((int)(call), __LINE__)

inline void expect_zero(int status, int line) {
    if (status != 0) printf("status %d in line %d\n", status, line);
}

// Small whole numbers, so that most results are exact on every device.
template <class T> T *whole_numbers(int count, int seed) {
    std::vector<T> values(count);
    for (int i = 0; i < count; i++) values[i] = (T)(float)((i * i + seed * i + seed) % 7 - 3);
    T *on_device;
    cudaMalloc(&on_device, count * sizeof(T));
    cudaMemcpy(on_device, values.data(), count * sizeof(T), cudaMemcpyHostToDevice);
    return on_device;
}

// A hash and the first values, each in units of `1 / scale`.
template <class T> void show(const char *name, const T *on_device, int count, double scale = 1) {
    std::vector<T> values(count);
    cudaMemcpy(values.data(), on_device, count * sizeof(T), cudaMemcpyDeviceToHost);
    unsigned hash = 0;
    printf("%-16s", name);
    for (int i = 0; i < count; i++) {
        long long rounded = llround((double)values[i] * scale);
        hash = hash * 131 + (unsigned)rounded;
        if (i < 5) printf(" %lld", rounded);
    }
    printf(" hash %08x\n", hash);
}

void use_small_floats();
void use_curand();
void use_cublas();
void use_cufft();
void use_cusparse();
