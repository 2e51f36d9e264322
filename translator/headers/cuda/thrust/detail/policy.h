/* Where an algorithm runs. Each is made of steps, which run once for each index: in a kernel or in a loop. */
#pragma once

#include <stdlib.h>
#include <thrust/detail/access.h>

namespace thrust {
namespace detail {

template <bool OnDevice> struct policy {
    cudaStream_t stream;
    policy on(cudaStream_t other) const { return {other}; }
};

RUST("cuport_algorithms::expect_success($0)") void expect_success(cudaError_t);
template <class T> RUST("cuport_algorithms::read_element($0)") __BOTH T read_element(const T *);
template <class T> RUST("cuport_algorithms::write_element($0, $1)") __BOTH void write_element(T *, T);

#ifdef __CUDACC__
template <class Step, class... Arguments> __global__ void for_each_index(long count, Arguments... arguments) {
    long index = (long)blockIdx.x * blockDim.x + threadIdx.x;
    if (index < count) Step::step(index, arguments...);
}

template <class Step, class... Arguments> void run_steps(policy<true> where, long count, Arguments... arguments) {
    if (count > 0) for_each_index<Step, Arguments...><<<(count + 255) / 256, 256, 0, where.stream>>>(count, arguments...);
}
#endif

template <class Step, class... Arguments> void run_steps(policy<false>, long count, Arguments... arguments) {
    for (long index = 0; index < count; index++) Step::step(index, arguments...);
}

/* Thrust's algorithms return when their work is done. */
template <bool OnDevice> void finish(policy<OnDevice> where) {
    if constexpr (OnDevice) expect_success(cudaStreamSynchronize(where.stream));
}

template <bool OnDevice, class T> T fetch(policy<OnDevice> where, T *source) {
    detail::finish(where);
    if constexpr (OnDevice) return detail::read_element<T>(source);
    else return *source;
}

/* Elements that are not initialised. */
template <bool OnDevice, class T> struct temporary {
    T *data;
    cudaStream_t stream;

    temporary(policy<OnDevice> where, long count) : data(nullptr), stream(where.stream) {
        if constexpr (OnDevice) expect_success(cudaMallocAsync(&data, count * sizeof(T), stream));
        else data = (T *)malloc(count * sizeof(T));
    }
    temporary(const temporary &) = delete;
    ~temporary() {
        if constexpr (OnDevice) cudaFreeAsync(data, stream);
        else free(data);
    }
};

/* Declares a step. The arguments after its name are its template parameters. */
#define __STEP(name, ...) struct name { template <__VA_ARGS__> static __BOTH void step

__STEP(copying, class In, class Out)(long i, In in, Out out) { detail::element(out, i) = detail::element(in, i); } };
__STEP(numbering, class T)(long i, T *out) { out[i] = i; } };
__STEP(gathering, class Map, class In, class Out)(long i, Map map, In in, Out out) {
    detail::element(out, i) = detail::element(in, detail::element(map, i));
} };

/* Ranges that are computed as they are read. */
struct indexes {
    static constexpr int __space = anywhere;
    __BOTH long __at(long i) const { return i; }
};
template <class In, class F> struct mapped {
    static constexpr int __space = anywhere;
    In in;
    mutable F function;
    __BOTH auto __at(long i) const { return function(detail::element(in, i)); }
};
template <class A, class B, class F> struct combined {
    static constexpr int __space = anywhere;
    A first;
    B second;
    mutable F function;
    __BOTH auto __at(long i) const { return function(detail::element(first, i), detail::element(second, i)); }
};

}
}
