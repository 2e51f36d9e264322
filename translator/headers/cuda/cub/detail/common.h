/* CUB's operators, small types and macros. */
#pragma once

#include <limits>
#include <stdio.h>
#include <thrust/detail/iterators.h>

#define CUB_VERSION 300001
#define CUB_MAX(a, b) (((b) > (a)) ? (b) : (a))
#define CUB_MIN(a, b) (((b) < (a)) ? (b) : (a))
#define CUB_ROUND_UP_NEAREST(x, y) ((((x) + (y) - 1) / (y)) * y)
#define CUB_PTX_WARP_THREADS 32
#define CubDebug(status) ::cub::Debug((cudaError_t)(status), __FILE__, __LINE__)
#define CubDebugExit(status) if (CubDebug(status)) { exit(1); }

namespace cub {

typedef std::plus<void> Sum;
typedef std::minus<void> Difference;
typedef std::equal_to<void> Equality;
typedef std::not_equal_to<void> Inequality;
typedef ::cuda::minimum<void> Min;
typedef ::cuda::maximum<void> Max;

struct NullType {};

template <class K, class V> struct KeyValuePair {
    typedef K Key;
    typedef V Value;
    K key;
    V value;
    KeyValuePair() = default;
    __BOTH KeyValuePair(K key, V value) : key(key), value(value) {}
};
struct ArgMax {
    template <class Pair> __BOTH Pair operator()(Pair a, Pair b) const { return b.value > a.value || (a.value == b.value && b.key < a.key) ? b : a; }
};
struct ArgMin {
    template <class Pair> __BOTH Pair operator()(Pair a, Pair b) const { return b.value < a.value || (a.value == b.value && b.key < a.key) ? b : a; }
};

template <class T> struct DoubleBuffer {
    T *d_buffers[2];
    int selector;
    __BOTH DoubleBuffer(T *current = nullptr, T *alternate = nullptr) : d_buffers{current, alternate}, selector(0) {}
    __BOTH T *Current() const { return d_buffers[selector]; }
    __BOTH T *Alternate() const { return d_buffers[selector ^ 1]; }
};

template <class T, class = ptrdiff_t> using CountingInputIterator = thrust::counting_iterator<T>;
template <class T, class = ptrdiff_t> using ConstantInputIterator = thrust::constant_iterator<T>;
template <class = ptrdiff_t> using DiscardOutputIterator = thrust::discard_iterator<>;
template <class T, class F, class It, class = ptrdiff_t> using TransformInputIterator = thrust::transform_iterator<F, It>;

template <class A, class B> constexpr A DivideAndRoundUp(A a, B b) { return (a + b - 1) / b; }

inline cudaError_t Debug(cudaError_t status, const char *file, int line) {
#ifdef CUB_STDERR
    if (status != cudaSuccess) fprintf(stderr, "CUDA error %d [%s, %d]: %s\n", status, file, line, cudaGetErrorString(status));
#endif
    return status;
}

/* The runtime keeps a pool of its own. */
struct CachingDeviceAllocator {
    CachingDeviceAllocator(bool = false, bool = false) {}
    cudaError_t DeviceAllocate(void **memory, size_t bytes, cudaStream_t stream = 0) const { return cudaMallocAsync(memory, bytes, stream); }
    cudaError_t DeviceFree(void *memory) const { return cudaFreeAsync(memory, 0); }
};

}
