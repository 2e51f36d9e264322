#include <algorithm>
#include <cub/cub.cuh>

#include "managed.h"

// Calls an algorithm twice: for the size of its space, and with that space.
#define TWICE(algorithm, ...)                 \
    do {                                      \
        void *space = nullptr;                \
        size_t bytes = 0;                     \
        algorithm(space, bytes, __VA_ARGS__); \
        cudaMalloc(&space, bytes);            \
        algorithm(space, bytes, __VA_ARGS__); \
        cudaDeviceSynchronize();              \
        cudaFree(space);                      \
    } while (0)

static int *holding(std::initializer_list<int> values) {
    int *memory = managed<int>(values.size());
    std::copy(values.begin(), values.end(), memory);
    return memory;
}

struct doubled {
    __host__ __device__ int operator()(int x) const { return 2 * x; }
};

void use_cub() {
    int *keys = holding({8, 6, 7, 5, 3, 0, 9, 3, -1, 4}), *places = holding({0, 1, 2, 3, 4, 5, 6, 7, 8, 9});
    int *out = holding({0, 0, 0, 99, 0, 0, 0, 0, 0, 0}), *other = holding({0, 0, 0, 99, 0, 0, 0, 0, 0, 0});
    // Out of order, with an empty one and a gap.
    int *starts = holding({4, 2, 0}), *ends = holding({10, 2, 3});
    TWICE(cub::DeviceSegmentedSort::StableSortPairs, keys, out, places, other, 10, 3, starts, ends);
    show("sorted keys", out, 10);
    show("their places", other, 10);
    TWICE(cub::DeviceSegmentedRadixSort::SortKeysDescending, places, out, 10, 3, starts, ends, 1, 3);
    show("by two bits", out, 10);

    TWICE(cub::DeviceAdjacentDifference::SubtractRightCopy, keys, out, 10, cuda::std::minus<>());
    show("differences", out, 10);
    TWICE(cub::DeviceScan::ExclusiveSumByKey, holding({1, 1, 1, 2, 2, 1, 3, 3, 3, 3}), keys, out, 10);
    show("sums by key", out, 10);
    TWICE(cub::DeviceHistogram::HistogramRange, keys, out, 4, holding({0, 3, 4, 9}), 10);
    TWICE(cub::DeviceReduce::TransformReduce, keys, out + 3, 10, cuda::std::plus<>(), doubled(), 1);
    show("bins, sum", out, 4);

    int *offsets = holding({0, 5, 10});
    cub::DoubleBuffer<int> buffers(keys, out);
    TWICE(cub::DeviceSegmentedSort::SortKeys, buffers, 10, 2, offsets, offsets + 1);
    show("halves", buffers.Current(), 10);
}
