/* Sets as sorted ranges, partitions and permutations, for <algorithm>. */
#pragma once
#include <bits/algorithm_base.h>

namespace std {
/* Copies what is only in the first range, only in the second, and in both, as asked. */
template <class It, class Other, class Out, class Less>
Out __combine_sets(It first, It last, Other other, Other other_last, Out out, Less &less, bool own, bool others, bool common) {
    while (first != last && other != other_last) {
        bool is_own = less(*first, *other);
        if (!is_own && less(*other, *first)) {
            if (others) *out = *other, ++out;
            ++other;
            continue;
        }
        if (is_own ? own : common) *out = *first, ++out;
        if (!is_own) ++other;
        ++first;
    }
    return own && first != last ? std::copy(first, last, out) : others ? std::copy(other, other_last, out) : out;
}
template <class It, class Other, class Out, class Less = __less>
Out set_union(It first, It last, Other other, Other other_last, Out out, Less less = Less()) {
    return std::__combine_sets(first, last, other, other_last, out, less, true, true, true);
}
template <class It, class Other, class Out, class Less = __less>
Out set_intersection(It first, It last, Other other, Other other_last, Out out, Less less = Less()) {
    return std::__combine_sets(first, last, other, other_last, out, less, false, false, true);
}
template <class It, class Other, class Out, class Less = __less>
Out set_difference(It first, It last, Other other, Other other_last, Out out, Less less = Less()) {
    return std::__combine_sets(first, last, other, other_last, out, less, true, false, false);
}
template <class It, class Other, class Out, class Less = __less>
Out set_symmetric_difference(It first, It last, Other other, Other other_last, Out out, Less less = Less()) {
    return std::__combine_sets(first, last, other, other_last, out, less, true, true, false);
}
template <class It, class Other, class Less = __less> bool includes(It first, It last, Other other, Other other_last, Less less = Less()) {
    for (; first != last && other != other_last && !less(*other, *first); ++first)
        if (!less(*first, *other)) ++other;
    return other == other_last;
}

template <class It, class Test> It partition(It first, It last, Test test) {
    while ((first = std::find_if_not(first, last, test)) != last) {
        do {
            if (first == --last) return first;
        } while (!test(*last));
        swap(*first, *last);
        ++first;
    }
    return first;
}
template <class It, class Test> It stable_partition(It first, It last, Test test) {
    ptrdiff_t size = std::distance(first, last);
    if (size < 2) return size == 1 && test(*first) ? last : first;
    It middle = std::next(first, size / 2), left = std::stable_partition(first, middle, test);
    return std::rotate(left, middle, std::stable_partition(middle, last, test));
}
template <class It, class Yes, class No, class Test> pair<Yes, No> partition_copy(It first, It last, Yes yes, No no, Test test) {
    for (; first != last; ++first) {
        if (test(*first)) *yes = *first, ++yes;
        else *no = *first, ++no;
    }
    return pair<Yes, No>(yes, no);
}
template <class It, class Test> bool is_partitioned(It first, It last, Test test) {
    return std::none_of(std::find_if_not(first, last, test), last, test);
}
template <class It, class Test> It partition_point(It first, It last, Test test) {
    return std::lower_bound(first, last, 0, [&](auto &element, int) -> bool { return test(element); });
}

template <class It, class Less = __less> bool next_permutation(It first, It last, Less less = Less()) {
    if (first == last) return false;
    for (It tail = std::prev(last); tail != first; --tail) {
        It pivot = std::prev(tail), above = std::prev(last);
        if (!less(*pivot, *tail)) continue;
        while (!less(*pivot, *above)) --above;
        swap(*pivot, *above);
        std::reverse(tail, last);
        return true;
    }
    std::reverse(first, last);
    return false;
}
template <class It, class Less = __less> bool prev_permutation(It first, It last, Less less = Less()) {
    return std::next_permutation(first, last, [&](auto &a, auto &b) -> bool { return less(b, a); });
}
template <class It, class Other> bool is_permutation(It first, It last, Other other) {
    Other other_last = std::next(other, std::distance(first, last));
    for (It it = first; it != last; ++it)
        if (std::count(first, last, *it) != std::count(other, other_last, *it)) return false;
    return true;
}
template <class It, class Other> bool is_permutation(It first, It last, Other other, Other other_last) {
    return std::distance(first, last) == std::distance(other, other_last) && std::is_permutation(first, last, other);
}

}
