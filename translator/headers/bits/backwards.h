/* Reverse iteration, as a part of <bits/iterator_base.h>. */
#pragma once

namespace std {
template <class It> class reverse_iterator {
    It after_;
    typedef __remove_reference_t(decltype(*declval<It>())) Element;

public:
    __ITERATOR_TYPES(typename iterator_traits<It>::iterator_category, Element)
    reverse_iterator() : after_() {}
    explicit reverse_iterator(It after) : after_(after) {}
    template <class Other> reverse_iterator(const reverse_iterator<Other> &other) : after_(other.base()) {}
    It base() const { return after_; }
    Element &operator*() const { return *std::prev(after_); }
    Element *operator->() const { return &**this; }
    Element &operator[](ptrdiff_t index) const { return *(*this + index); }
    reverse_iterator &operator++() { --after_; return *this; }
    reverse_iterator &operator--() { ++after_; return *this; }
    reverse_iterator &operator+=(ptrdiff_t count) { after_ -= count; return *this; }
    reverse_iterator operator+(ptrdiff_t count) const { return reverse_iterator(after_ - count); }
    reverse_iterator operator-(ptrdiff_t count) const { return reverse_iterator(after_ + count); }
    ptrdiff_t operator-(const reverse_iterator &other) const { return other.after_ - after_; }
    bool operator<(const reverse_iterator &other) const { return other.after_ < after_; }
    bool operator>(const reverse_iterator &other) const { return other < *this; }
    bool operator<=(const reverse_iterator &other) const { return !(other < *this); }
    bool operator>=(const reverse_iterator &other) const { return !(*this < other); }
    reverse_iterator &operator-=(ptrdiff_t count) { after_ += count; return *this; }
    bool operator==(const reverse_iterator &other) const { return after_ == other.after_; }
    __ITERATOR_STEPS(reverse_iterator)
};
template <class It> reverse_iterator<It> operator+(ptrdiff_t count, reverse_iterator<It> it) { return it + count; }
template <class It> reverse_iterator<It> make_reverse_iterator(It after) { return reverse_iterator<It>(after); }
template <class C> auto rbegin(C &range) { return std::make_reverse_iterator(std::end(range)); }
template <class C> auto rend(C &range) { return std::make_reverse_iterator(std::begin(range)); }

#undef __BACKWARD_MEMBERS
#define __BACKWARD_MEMBERS(Mutable, Constant)                                                      \
    typedef std::reverse_iterator<Mutable> reverse_iterator;                                       \
    typedef std::reverse_iterator<Constant> const_reverse_iterator;                                \
    std::reverse_iterator<Mutable> rbegin() { return std::reverse_iterator<Mutable>(end()); }      \
    std::reverse_iterator<Mutable> rend() { return std::reverse_iterator<Mutable>(begin()); }      \
    std::reverse_iterator<Constant> rbegin() const { return std::reverse_iterator<Constant>(end()); } \
    std::reverse_iterator<Constant> crbegin() const { return rbegin(); }                           \
    std::reverse_iterator<Constant> crend() const { return rend(); }                               \
    std::reverse_iterator<Constant> rend() const { return std::reverse_iterator<Constant>(begin()); }
}
