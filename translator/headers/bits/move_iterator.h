/* An iterator whose elements are moved from. */
#pragma once
#include <bits/iterator_base.h>

namespace std {
template <class It> struct move_iterator {
    typedef typename iterator_traits<It>::iterator_category iterator_category;
    typedef typename iterator_traits<It>::value_type value_type;
    typedef ptrdiff_t difference_type;
    typedef It pointer;
    typedef value_type &&reference;
    It place;

    It base() const { return place; }
    reference operator*() const { return std::move(*place); }
    move_iterator &operator+=(ptrdiff_t count) { std::advance(place, count); return *this; }
    ptrdiff_t operator-(const move_iterator &other) const { return place - other.place; }
    bool operator==(const move_iterator &other) const { return place == other.place; }
    __ITERATOR_JUMPS(move_iterator)
};
template <class It> move_iterator<It> make_move_iterator(It place) { return {place}; }
}
