#pragma once

#include <cstdio>
#include <thrust/device_vector.h>
#include <thrust/host_vector.h>

// The length, a hash and the first values.
template <class T> void show(const char *name, const thrust::device_vector<T> &on_device, long count = -1) {
    thrust::host_vector<T> values = on_device;
    if (count < 0) count = values.size();
    unsigned hash = 0;
    for (long i = 0; i < count; i++) hash = hash * 131 + (unsigned)(long long)values[i];
    printf("%-18s %5ld %08x", name, count, hash);
    for (long i = 0; i < count && i < 5; i++) printf(" %lld", (long long)values[i]);
    printf("\n");
}

thrust::device_vector<int> scrambled(int count, int range);
void use_thrust();
void use_cub();
