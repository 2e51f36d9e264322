/* CUB's sorts within segments: all keys are sorted as one range, and a stable sort by segment parts them again. */
#pragma once

#include <cub/detail/device.h>

namespace cub {
namespace detail {

/* An element's label is twice the start of its segment. Outside the segments it is odd, and keeps the element in place. */
__STEP(labelling_all, class T)(long i, T *labels) { labels[i] = 2 * i + 1; } };
__STEP(labelling_segments, class Starts, class Ends)(long i, long lanes, Starts starts, Ends ends, unsigned *labels) {
    long start = thrust::detail::element(starts, i / lanes), end = thrust::detail::element(ends, i / lanes);
    for (long place = start + i % lanes; place < end; place += lanes) labels[place] = 2 * start;
} };
__STEP(gathering_segments, class T)(long i, unsigned *labels, unsigned *order, const T *in, T *out) {
    if (labels[i] % 2 == 0) out[i] = in[order[i]];
} };

/* `values` is two pointers, or none. */
template <class K, class Starts, class Ends, class... Values>
void sort_segments(long count, long segments, Starts starts, Ends ends, bool is_descending, int first_bit, int end_bit, cudaStream_t stream,
                   const K *keys, K *sorted, Values... values) {
    if (count <= 0 || segments <= 0) return;
    policy<true> where = on_stream(stream);
    temporary<true, K> copies(where, count);
    temporary<true, unsigned> order(where, count), labels(where, count), groups(where, count);
    long lanes = count / segments / 8 + 1;
    run_steps<labelling_all>(where, count, labels.data);
    run_steps<labelling_segments>(where, segments * lanes, lanes, starts, ends, labels.data);
    run_steps<numbering>(where, count, order.data);
    device_sort_pairs(keys, copies.data, order.data, order.data, count, is_descending, first_bit, end_bit, stream);
    run_steps<gathering>(where, count, order.data, labels.data, groups.data);
    device_sort_pairs(groups.data, groups.data, order.data, order.data, count, false, 0, 64 - __builtin_clzll(2 * count), stream);
    run_steps<gathering_segments>(where, count, labels.data, order.data, keys, sorted);
    if constexpr (sizeof...(Values) == 2) run_steps<gathering_segments>(where, count, labels.data, order.data, values...);
}
}

/* The four forms of one direction. The macros `__LAST_PARAMETERS` and `__SORTED_BITS` tell the two classes apart. */
#define __SEGMENTS long count, long segments, Starts starts, Ends ends, __LAST_PARAMETERS
#define __SORT_SEGMENTS(is_descending, ...) \
    __UNLESS_SIZING(detail::sort_segments<K>(count, segments, starts, ends, is_descending, __SORTED_BITS, stream, __VA_ARGS__))
#define __SEGMENTED_SORTS(Keys, Pairs, is_descending)                                                                     \
    template <class K, class Starts, class Ends> static cudaError_t Keys(__SPACE, const K *keys, K *sorted, __SEGMENTS) { \
        __SORT_SEGMENTS(is_descending, keys, sorted)                                                                      \
    }                                                                                                                     \
    template <class K, class V, class Starts, class Ends>                                                                 \
    static cudaError_t Pairs(__SPACE, const K *keys, K *sorted_keys, const V *values, V *sorted_values, __SEGMENTS) {     \
        __SORT_SEGMENTS(is_descending, keys, sorted_keys, values, sorted_values)                                          \
    }                                                                                                                     \
    template <class K, class Starts, class Ends> static cudaError_t Keys(__SPACE, DoubleBuffer<K> &keys, __SEGMENTS) {    \
        if (space && count > 0 && segments > 0) keys.selector ^= 1;                                                       \
        __SORT_SEGMENTS(is_descending, keys.Alternate(), keys.Current())                                                  \
    }                                                                                                                     \
    template <class K, class V, class Starts, class Ends>                                                                 \
    static cudaError_t Pairs(__SPACE, DoubleBuffer<K> &keys, DoubleBuffer<V> &values, __SEGMENTS) {                       \
        if (space && count > 0 && segments > 0) keys.selector ^= 1, values.selector ^= 1;                                 \
        __SORT_SEGMENTS(is_descending, keys.Alternate(), keys.Current(), (const V *)values.Alternate(), values.Current()) \
    }

struct DeviceSegmentedRadixSort {
#define __LAST_PARAMETERS __BITS
#define __SORTED_BITS first_bit, end_bit
    __SEGMENTED_SORTS(SortKeys, SortPairs, false)
    __SEGMENTED_SORTS(SortKeysDescending, SortPairsDescending, true)
#undef __LAST_PARAMETERS
#undef __SORTED_BITS
};

struct DeviceSegmentedSort {
#define __LAST_PARAMETERS cudaStream_t stream = 0
#define __SORTED_BITS 0, 8 * sizeof(K)
    __SEGMENTED_SORTS(SortKeys, SortPairs, false)
    __SEGMENTED_SORTS(SortKeysDescending, SortPairsDescending, true)
    __SEGMENTED_SORTS(StableSortKeys, StableSortPairs, false)
    __SEGMENTED_SORTS(StableSortKeysDescending, StableSortPairsDescending, true)
#undef __LAST_PARAMETERS
#undef __SORTED_BITS
};

}
