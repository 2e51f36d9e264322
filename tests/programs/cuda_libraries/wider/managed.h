#pragma once

#include <cstdio>

template <class T> T *managed(int count) {
    T *memory;
    cudaMallocManaged(&memory, count * sizeof(T));
    return memory;
}

inline void show(const char *name, const int *values, int count) {
    cudaDeviceSynchronize();
    printf("%-12s", name);
    for (int i = 0; i < count; i++) printf(" %d", values[i]);
    printf("\n");
}
