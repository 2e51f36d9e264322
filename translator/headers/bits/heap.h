/* Binary heaps, which leave equal elements where libstdc++'s do. */
#pragma once
#include <bits/algorithm_base.h>

namespace std {
template <class It, class Less> void __sift_up(It first, ptrdiff_t at, ptrdiff_t top, Less &less) {
    for (; at > top && less(first[(at - 1) / 2], first[at]); at = (at - 1) / 2) swap(first[(at - 1) / 2], first[at]);
}

/* Sinks an element to a leaf along the greater children, then lets it rise. */
template <class It, class Less> void __sift_down(It first, ptrdiff_t top, ptrdiff_t size, Less &less) {
    ptrdiff_t at = top;
    for (ptrdiff_t child = 2 * at + 1; child < size; at = child, child = 2 * at + 1) {
        if (child + 1 < size && !less(first[child + 1], first[child])) ++child;
        swap(first[at], first[child]);
    }
    std::__sift_up(first, at, top, less);
}

template <class It, class Less = __less> void push_heap(It first, It last, Less less = Less()) {
    std::__sift_up(first, last - first - 1, 0, less);
}
template <class It, class Less = __less> void pop_heap(It first, It last, Less less = Less()) {
    if (last - first < 2) return;
    swap(*first, *(last - 1));
    std::__sift_down(first, 0, last - first - 1, less);
}
template <class It, class Less = __less> void make_heap(It first, It last, Less less = Less()) {
    for (ptrdiff_t top = (last - first) / 2 - 1; top >= 0; --top) std::__sift_down(first, top, last - first, less);
}
template <class It, class Less = __less> void sort_heap(It first, It last, Less less = Less()) {
    for (; last - first > 1; --last) std::pop_heap(first, last, less);
}
template <class It, class Less = __less> bool is_heap(It first, It last, Less less = Less()) {
    for (ptrdiff_t at = 1; at < last - first; ++at)
        if (less(first[(at - 1) / 2], first[at])) return false;
    return true;
}
}
