/* The algorithms that come with every container. */
#pragma once
#include <bits/iterator_base.h>
#include <utility>

namespace std {
struct __less {
    template <class A, class B> bool operator()(const A &a, const B &b) const { return a < b; }
};
struct __equal {
    template <class A, class B> bool operator()(const A &a, const B &b) const { return a == b; }
};

template <class It, class Out> Out copy(It first, It last, Out out) {
    for (; first != last; ++first, ++out) *out = *first;
    return out;
}
template <class It, class T> void fill(It first, It last, const T &value) {
    for (; first != last; ++first) *first = value;
}
template <class It, class T> It fill_n(It out, ptrdiff_t count, const T &value) {
    for (; count > 0; --count, ++out) *out = value;
    return out;
}
template <class It, class Other> bool equal(It first, It last, Other other) {
    for (; first != last; ++first, ++other)
        if (!(*first == *other)) return false;
    return true;
}
template <class It, class Other, class Less = __less>
bool lexicographical_compare(It first, It last, Other other, Other other_last, Less less = Less()) {
    for (; first != last && other != other_last; ++first, ++other) {
        if (less(*first, *other)) return true;
        if (less(*other, *first)) return false;
    }
    return other != other_last;
}
}
