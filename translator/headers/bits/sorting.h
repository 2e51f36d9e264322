/* Sorting and sorted ranges, for <algorithm>. Equal elements end where libstdc++ leaves them. */
#pragma once
#include <bits/heap.h>

namespace std {
template <class It, class T, class Less = __less> It lower_bound(It first, It last, const T &value, Less less = Less()) {
    while (first != last) {
        It middle = std::next(first, std::distance(first, last) / 2);
        if (less(*middle, value)) first = ++middle;
        else last = middle;
    }
    return first;
}
template <class It, class T, class Less = __less> It upper_bound(It first, It last, const T &value, Less less = Less()) {
    while (first != last) {
        It middle = std::next(first, std::distance(first, last) / 2);
        if (less(value, *middle)) last = middle;
        else first = ++middle;
    }
    return first;
}
template <class It, class T, class Less = __less> bool binary_search(It first, It last, const T &value, Less less = Less()) {
    first = std::lower_bound(first, last, value, less);
    return first != last && !less(value, *first);
}
template <class It, class T, class Less = __less> pair<It, It> equal_range(It first, It last, const T &value, Less less = Less()) {
    return pair<It, It>(std::lower_bound(first, last, value, less), std::upper_bound(first, last, value, less));
}
template <class It, class Less = __less> It is_sorted_until(It first, It last, Less less = Less()) {
    for (It before = first; first != last && ++first != last && !less(*first, *before);) before = first;
    return first;
}
template <class It, class Less = __less> bool is_sorted(It first, It last, Less less = Less()) { return std::is_sorted_until(first, last, less) == last; }
template <class It, class Other, class Out, class Less = __less>
Out merge(It first, It last, Other other, Other other_last, Out out, Less less = Less()) {
    for (; first != last && other != other_last; ++out) {
        if (less(*other, *first)) *out = *other, ++other;
        else *out = *first, ++first;
    }
    return std::copy(other, other_last, std::copy(first, last, out));
}

template <class It, class Less> void __insertion_sort(It first, It last, Less &less) {
    for (ptrdiff_t sorted = 1; sorted < last - first; ++sorted)
        for (ptrdiff_t at = sorted; at > 0 && less(first[at], first[at - 1]); --at) swap(first[at], first[at - 1]);
}

/* Leaves the least elements before `middle`, as a heap. */
template <class It, class Less> void __heap_of_least(It first, It middle, It last, Less &less) {
    std::make_heap(first, middle, less);
    for (It other = middle; other < last; ++other) {
        if (!less(*other, *first)) continue;
        swap(*other, *first);
        std::__sift_down(first, 0, middle - first, less);
    }
}
template <class It, class Less = __less> void partial_sort(It first, It middle, It last, Less less = Less()) {
    std::__heap_of_least(first, middle, last, less);
    std::sort_heap(first, middle, less);
}

/* Splits a range around the median of its second, middle and last elements. */
template <class It, class Less> It __split_at_median(It first, It last, Less &less) {
    It a = first + 1, b = first + (last - first) / 2, c = last - 1;
    It median = less(*a, *b) ? (less(*b, *c) ? b : less(*a, *c) ? c : a) : (less(*a, *c) ? a : less(*b, *c) ? c : b);
    swap(*first, *median);
    for (;; ++a, --c) {
        while (less(*a, *first)) ++a;
        while (less(*first, *c)) --c;
        if (!(a < c)) return a;
        swap(*a, *c);
    }
}

/* How many splits are tried before a heap takes over. */
inline int __split_limit(ptrdiff_t size) {
    int limit = 0;
    for (; size > 1; size /= 2) limit += 2;
    return limit;
}

template <class It, class Less> void __introsort(It first, It last, int splits_left, Less &less) {
    if (last - first <= 16) return std::__insertion_sort(first, last, less);
    if (splits_left == 0) return std::partial_sort(first, last, last, less);
    It cut = std::__split_at_median(first, last, less);
    std::__introsort(cut, last, splits_left - 1, less);
    std::__introsort(first, cut, splits_left - 1, less);
}
template <class It, class Less = __less> void sort(It first, It last, Less less = Less()) {
    std::__introsort(first, last, __split_limit(last - first), less);
}
/* Equal integers cannot be told apart, so any sort will do. */
template <class T, __when<__is_integral(T)> = 0> RUST("sort_range($0, $1)") void sort(T *, T *);

template <class It, class Less = __less> void nth_element(It first, It nth, It last, Less less = Less()) {
    if (nth == last) return;
    for (int splits_left = __split_limit(last - first); last - first > 3; --splits_left) {
        if (splits_left == 0) {
            std::__heap_of_least(first, nth + 1, last, less);
            return swap(*first, *nth);
        }
        It cut = std::__split_at_median(first, last, less);
        if (nth < cut) last = cut;
        else first = cut;
    }
    std::__insertion_sort(first, last, less);
}

template <class It, class Less = __less> void inplace_merge(It first, It middle, It last, Less less = Less()) {
    if (first == middle || middle == last || !less(*middle, *(middle - 1))) return;
    It left = first + (middle - first) / 2, right = middle + (last - middle) / 2;
    if (middle - first >= last - middle) right = std::lower_bound(middle, last, *left, less);
    else left = std::upper_bound(first, middle, *right, less);
    middle = std::rotate(left, middle, right);
    std::inplace_merge(first, left, middle, less);
    std::inplace_merge(middle, right, last, less);
}
template <class It, class Less = __less> void stable_sort(It first, It last, Less less = Less()) {
    if (last - first <= 16) return std::__insertion_sort(first, last, less);
    It middle = first + (last - first) / 2;
    std::stable_sort(first, middle, less);
    std::stable_sort(middle, last, less);
    std::inplace_merge(first, middle, last, less);
}
template <class It, class Out, class Less = __less> Out partial_sort_copy(It first, It last, Out start, Out stop, Less less = Less()) {
    Out filled = start;
    for (; first != last && filled != stop; ++first, ++filled) *filled = *first;
    std::make_heap(start, filled, less);
    for (; first != last && filled != start; ++first)
        if (less(*first, *start)) *start = *first, std::__sift_down(start, 0, filled - start, less);
    std::sort_heap(start, filled, less);
    return filled;
}
}
