/* The asynchronous copies of device code. Each is done when it returns, which is one of the times that they allow. */
#pragma once

#include <string.h>

namespace cuda {

template <size_t Alignment> struct aligned_size_t {
    size_t value;
    constexpr explicit aligned_size_t(size_t value) : value(value) {}
    constexpr operator size_t() const { return value; }
};

/* One thread's share of a copy. */
__device__ inline void __copy_share(void *target, const void *source, size_t bytes, unsigned rank, unsigned threads) {
    size_t words = ((size_t)target | (size_t)source) % 4 == 0 ? bytes / 4 : 0;
    for (size_t i = rank; i < words; i += threads) ((unsigned *)target)[i] = ((const unsigned *)source)[i];
    for (size_t i = 4 * words + rank; i < bytes; i += threads) ((char *)target)[i] = ((const char *)source)[i];
}

template <class Waiter> __device__ void memcpy_async(void *target, const void *source, size_t bytes, Waiter &) {
    __copy_share(target, source, bytes, 0, 1);
}
template <class Group, class Waiter> __device__ void memcpy_async(const Group &group, void *target, const void *source, size_t bytes, Waiter &) {
    __copy_share(target, source, bytes, group.thread_rank(), group.size());
}

}
