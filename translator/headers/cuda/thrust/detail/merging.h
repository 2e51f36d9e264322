/* Stable sorts. Plain numbers in their own order go to `cuport-kernels`, and the rest is a ported merge sort. */
#pragma once

#include <thrust/detail/policy.h>

namespace thrust {
namespace detail {

template <class K> RUST("cuport_algorithms::device_sort_keys(($0, $1), $2, $3, ($4, $5), $6)")
void device_sort_keys(const K *, K *, long, bool, int, int, cudaStream_t);
template <class K, class V> RUST("cuport_algorithms::device_sort_pairs(($0, $1), ($2, $3), $4, $5, ($6, $7), $8)")
void device_sort_pairs(const K *, K *, const V *, V *, long, bool, int, int, cudaStream_t);

/* Gives 8 places of the merges of runs of `width`. A binary search finds where in its merge a place is. */
__STEP(merging, class K, class Less)
(long part, long count, long width, K *keys, unsigned *order, K *merged_keys, unsigned *merged_order, Less less) {
    long place = part * 8, stop = place + 8 < count ? place + 8 : count;
    while (place < stop) {
        long start = place & -2 * width, taken = place - start;
        long middle = start + width < count ? start + width : count, end = middle + width < count ? middle + width : count;
        long low = taken > end - middle ? taken - (end - middle) : 0, high = taken < middle - start ? taken : middle - start;
        while (low < high) {
            long guess = (low + high) / 2;
            if (less(keys[middle + taken - 1 - guess], keys[start + guess])) high = guess;
            else low = guess + 1;
        }
        for (long left = start + low, right = middle + taken - low; place < stop && place < end; place++) {
            long from = left == middle || (right < end && less(keys[right], keys[left])) ? right++ : left++;
            merged_keys[place] = keys[from];
            merged_order[place] = order[from];
        }
    }
} };

template <bool OnDevice, class Keys, class Less> constexpr bool sorts_by_radix =
    OnDevice && points_to_numbers<Keys> && (is_operation<std::less, Less, value_of<Keys>> || is_operation<std::greater, Less, value_of<Keys>>);

/* Sorts the keys, and sets `order` to where each came from. */
template <bool OnDevice, class Keys, class Less> void sort_with_order(policy<OnDevice> where, Keys keys, long count, unsigned *order, Less less) {
    typedef value_of<Keys> K;
    detail::run_steps<numbering>(where, count, order);
    if constexpr (__HOLDS(sorts_by_radix<OnDevice, Keys, Less>)) {
        detail::device_sort_pairs(keys, keys, order, order, count, __HOLDS(is_operation<std::greater, Less, K>), 0, 8 * sizeof(K), where.stream);
    } else {
        temporary<OnDevice, K> first(where, count), second(where, count);
        temporary<OnDevice, unsigned> other(where, count);
        detail::run_steps<copying>(where, count, keys, first.data);
        for (long width = 1; width < count; width *= 4) {
            detail::run_steps<merging>(where, (count + 7) / 8, count, width, first.data, order, second.data, other.data, less);
            detail::run_steps<merging>(where, (count + 7) / 8, count, 2 * width, second.data, other.data, first.data, order, less);
        }
        detail::run_steps<copying>(where, count, first.data, keys);
    }
}

template <bool OnDevice, class Keys, class Less> void sort_keys(policy<OnDevice> where, Keys keys, long count, Less less) {
    if constexpr (__HOLDS(sorts_by_radix<OnDevice, Keys, Less>)) {
        detail::device_sort_keys(keys, keys, count, __HOLDS(is_operation<std::greater, Less, value_of<Keys>>), 0, 8 * sizeof *keys, where.stream);
    } else {
        temporary<OnDevice, unsigned> order(where, count);
        detail::sort_with_order(where, keys, count, order.data, less);
    }
}

template <bool OnDevice, class Keys, class Values, class Less>
void sort_pairs(policy<OnDevice> where, Keys keys, long count, Values values, Less less) {
    if constexpr (__HOLDS(sorts_by_radix<OnDevice, Keys, Less> && points_to_numbers<Values>)) {
        bool is_descending = __HOLDS(is_operation<std::greater, Less, value_of<Keys>>);
        detail::device_sort_pairs(keys, keys, values, values, count, is_descending, 0, 8 * sizeof *keys, where.stream);
    } else {
        temporary<OnDevice, unsigned> order(where, count);
        temporary<OnDevice, value_of<Values>> copies(where, count);
        detail::sort_with_order(where, keys, count, order.data, less);
        detail::run_steps<copying>(where, count, values, copies.data);
        detail::run_steps<gathering>(where, count, order.data, copies.data, values);
    }
}

}
}
