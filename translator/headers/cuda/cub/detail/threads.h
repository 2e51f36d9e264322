/* CUB's loads, stores and folds of one thread, and its histogram of a block. */
#pragma once

#include <cub/detail/common.h>

#ifdef __CUDACC__
namespace cub {

enum CacheLoadModifier { LOAD_DEFAULT, LOAD_CA, LOAD_CG, LOAD_CS, LOAD_CV, LOAD_LDG, LOAD_VOLATILE };
enum CacheStoreModifier { STORE_DEFAULT, STORE_WB, STORE_CG, STORE_CS, STORE_WT, STORE_VOLATILE };

/* An access that passes a cache by may be meant to see other blocks' work, so it is volatile. */
template <CacheLoadModifier Cache, class T> __device__ __remove_cv(T) ThreadLoad(T *source) {
    if constexpr (Cache == LOAD_DEFAULT || Cache == LOAD_LDG || Cache == LOAD_CA) return *source;
    else return *(const volatile T *)source;
}
template <CacheStoreModifier Cache, class T, class U> __device__ void ThreadStore(T *target, U value) {
    if constexpr (Cache == STORE_DEFAULT) *target = value;
    else *(volatile T *)target = value;
}

enum BlockHistogramAlgorithm { BLOCK_HISTO_SORT, BLOCK_HISTO_ATOMIC };

template <class T, int X, int Items, int Bins, BlockHistogramAlgorithm = BLOCK_HISTO_SORT, int Y = 1, int Z = 1> struct BlockHistogram {
    struct TempStorage {};
    __device__ BlockHistogram() {}
    __device__ BlockHistogram(TempStorage &) {}
    template <class Count> __device__ void InitHistogram(Count *counts) {
        for (int bin = (threadIdx.z * Y + threadIdx.y) * X + threadIdx.x; bin < Bins; bin += X * Y * Z) counts[bin] = 0;
    }
    template <class Count> __device__ void Composite(T (&items)[Items], Count *counts) {
        for (T item : items) atomicAdd(counts + item, Count(1));
        __syncthreads();
    }
    template <class Count> __device__ void Histogram(T (&items)[Items], Count *counts) {
        InitHistogram(counts);
        __syncthreads();
        Composite(items, counts);
    }
};

}
#endif
