#pragma once
#include <stdint.h>

#define SHIFT 0

struct Window {
    int* start;
    int count;
    __device__ bool holds(int i) const { return i < count; }
    void describe() const { printf("%d elements\n", count); }
};

__constant__ int weights[2];

// A loop in PTX, which only a GPU can run.
__device__ int funnel(int32_t value) {
    int result;
    asm("{ .reg .pred p; mov.u32 %0, 0; again: add.u32 %0, %0, 1; setp.lt.u32 p, %0, %1; @p bra again; }"
        : "=&r"(result)
        : "r"(value));
    return result << SHIFT;
}

template <class T, int Factor> __global__ void mix(Window window, const T* offsets) {
    int i = threadIdx.x;
    if (window.holds(i)) window.start[i] = Factor * funnel(window.start[i]) * weights[i] + (int)offsets[i];
}
