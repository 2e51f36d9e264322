/* Sorts, which are all stable, and the algorithms for sorted ranges. */
#pragma once

#include <thrust/detail/basics.h>
#include <thrust/detail/merging.h>

namespace thrust {

template <bool D, class It, class Less = less<detail::value_of<It>>> void stable_sort(detail::policy<D> where, It first, It last, Less less = Less()) {
    detail::sort_keys(where, detail::unwrapped(first), last - first, less);
    detail::finish(where);
}
template <bool D, class It, class Less = less<detail::value_of<It>>> void sort(detail::policy<D> where, It first, It last, Less less = Less()) {
    thrust::stable_sort(where, first, last, less);
}
template <bool D, class Keys, class Values, class Less = less<detail::value_of<Keys>>>
void stable_sort_by_key(detail::policy<D> where, Keys first, Keys last, Values values, Less less = Less()) {
    detail::sort_pairs(where, detail::unwrapped(first), last - first, detail::unwrapped(values), less);
    detail::finish(where);
}
template <bool D, class Keys, class Values, class Less = less<detail::value_of<Keys>>>
void sort_by_key(detail::policy<D> where, Keys first, Keys last, Values values, Less less = Less()) {
    thrust::stable_sort_by_key(where, first, last, values, less);
}

namespace detail {
enum search { lower, upper, presence };

template <search Kind, class It, class T, class Less> __BOTH long searched(It it, long count, T value, Less less) {
    long low = 0, high = count;
    while (low < high) {
        long guess = (low + high) / 2;
        bool is_later;
        if constexpr (Kind == upper) is_later = !less(value, detail::element(it, guess));
        else is_later = less(detail::element(it, guess), value);
        if (is_later) low = guess + 1;
        else high = guess;
    }
    if constexpr (Kind == presence) return low < count && !less(value, detail::element(it, low));
    else return low;
}
template <search Kind> __STEP(searching, class It, class Values, class Out, class Less)(long i, It it, long count, Values values, Out out, Less less) {
    detail::element(out, i) = detail::searched<Kind>(it, count, (value_of<Values>)detail::element(values, i), less);
} };
template <search Kind, class It, class T, class Less> long search_on_device(policy<true> where, It it, long count, T value, Less less) {
    temporary<true, long> result(where, 1);
    detail::run_steps<searching<Kind>>(where, 1, it, count, constant_iterator<T>(value), result.data, less);
    return detail::fetch(where, result.data);
}

/* Moves each element to its key's place in the merge with other keys. */
template <search Kind> __STEP(placing, class Keys, class In, class Other, class Out, class Less)
(long i, Keys keys, In in, Other other, long count, Out out, Less less) {
    value_of<Keys> key = detail::element(keys, i);
    detail::element(out, i + detail::searched<Kind>(other, count, key, less)) = detail::element(in, i);
} };
}

/* One value with `thrust::seq`, which kernels may use too; one value on the device; and many values. */
#define __SEARCH(name, kind, Result, start)                                                                                      \
    template <class It, class T, class Less = less<void>> __BOTH Result name(detail::policy<false>, It first, It last, T value, Less less = Less()) { \
        return start detail::searched<detail::kind>(first, last - first, value, less);                                           \
    }                                                                                                                            \
    template <class It, class T, class Less = less<void>> Result name(detail::policy<true> where, It first, It last, T value, Less less = Less()) { \
        return start detail::search_on_device<detail::kind>(where, first, last - first, value, less);                            \
    }                                                                                                                            \
    template <bool D, class It, class Values, class Out, class Less = less<void>>                                                \
    Out name(detail::policy<D> where, It first, It last, Values values, Values end, Out out, Less less = Less()) {               \
        detail::run_steps<detail::searching<detail::kind>>(where, end - values, first, (long)(last - first), values, out, less); \
        detail::finish(where);                                                                                                   \
        return out + (end - values);                                                                                             \
    }                                                                                                                            \
    __WITHOUT_POLICY(name)
__SEARCH(lower_bound, lower, It, first +)
__SEARCH(upper_bound, upper, It, first +)
__SEARCH(binary_search, presence, bool, )

template <bool D, class A, class B, class Out, class Less = less<void>>
Out merge(detail::policy<D> where, A first, A last, B second, B second_last, Out out, Less less = Less()) {
    long count = last - first, second_count = second_last - second;
    detail::run_steps<detail::placing<detail::lower>>(where, count, first, first, second, second_count, out, less);
    detail::run_steps<detail::placing<detail::upper>>(where, second_count, second, second, first, count, out, less);
    detail::finish(where);
    return out + (count + second_count);
}

template <bool D, class A, class B, class AValues, class BValues, class KeysOut, class Out, class Less = less<void>>
pair<KeysOut, Out> merge_by_key(detail::policy<D> where, A first, A last, B second, B second_last, AValues values, BValues second_values,
                                KeysOut keys_out, Out out, Less less = Less()) {
    long count = last - first, second_count = second_last - second;
    detail::run_steps<detail::placing<detail::lower>>(where, count, first, values, second, second_count, out, less);
    detail::run_steps<detail::placing<detail::upper>>(where, second_count, second, second_values, first, count, out, less);
    return {thrust::merge(where, first, last, second, second_last, keys_out, less), out + (count + second_count)};
}

template <bool D, class It, class T, class Less = less<void>> pair<It, It> equal_range(detail::policy<D> where, It first, It last, T value, Less less = Less()) {
    return {thrust::lower_bound(where, first, last, value, less), thrust::upper_bound(where, first, last, value, less)};
}

__WITHOUT_POLICY(sort) __WITHOUT_POLICY(stable_sort) __WITHOUT_POLICY(sort_by_key) __WITHOUT_POLICY(stable_sort_by_key)
__WITHOUT_POLICY(merge) __WITHOUT_POLICY(merge_by_key) __WITHOUT_POLICY(equal_range)

}
