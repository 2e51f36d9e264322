/* What containers and algorithms need of <iterator>. Contiguous containers iterate by pointer. */
#pragma once
#include <bits/core_traits.h>

namespace std {
struct input_iterator_tag {};
struct output_iterator_tag {};
struct forward_iterator_tag : input_iterator_tag {};
struct bidirectional_iterator_tag : forward_iterator_tag {};
struct random_access_iterator_tag : bidirectional_iterator_tag {};

/* The member types of an iterator. */
#define __ITERATOR_TYPES(category, T)      \
    typedef category iterator_category;    \
    typedef __remove_cv(T) value_type;     \
    typedef ptrdiff_t difference_type;     \
    typedef T *pointer;                    \
    typedef T &reference;

/* The postfix steps and the inequality that follow from ++, -- and ==. */
#define __ITERATOR_STEPS(Self)                                          \
    Self operator++(int) { Self old = *this; ++*this; return old; }     \
    Self operator--(int) { Self old = *this; --*this; return old; }     \
    bool operator!=(const Self &other) const { return !(*this == other); }

/* The rest of a random access iterator, from +=, *, == and the difference of two. */
#define __ITERATOR_JUMPS(Self)                                                          \
    Self &operator++() { return *this += 1; }                                           \
    Self &operator--() { return *this += -1; }                                          \
    Self &operator-=(ptrdiff_t count) { return *this += -count; }                       \
    Self operator+(ptrdiff_t count) const { Self moved = *this; return moved += count; } \
    Self operator-(ptrdiff_t count) const { return *this + -count; }                    \
    reference operator[](ptrdiff_t index) const { return *(*this + index); }            \
    bool operator<(const Self &other) const { return *this - other < 0; }               \
    bool operator>(const Self &other) const { return other < *this; }                   \
    bool operator<=(const Self &other) const { return !(other < *this); }               \
    bool operator>=(const Self &other) const { return !(*this < other); }               \
    __ITERATOR_STEPS(Self)

template <class It> struct iterator_traits {
    typedef typename It::iterator_category iterator_category;
    typedef typename It::value_type value_type;
    typedef typename It::difference_type difference_type;
    typedef typename It::pointer pointer;
    typedef typename It::reference reference;
};
template <class T> struct iterator_traits<T *> { __ITERATOR_TYPES(random_access_iterator_tag, T) };

template <class Tag, class It>
struct __iterates_as : bool_constant<__is_base_of(Tag, typename iterator_traits<It>::iterator_category)> {};

template <class It> ptrdiff_t distance(It first, It last) {
    if constexpr (__iterates_as<random_access_iterator_tag, It>::value) {
        return last - first;
    } else {
        ptrdiff_t count = 0;
        for (; first != last; ++first) ++count;
        return count;
    }
}
template <class It> It next(It it, ptrdiff_t count = 1) {
    if constexpr (__iterates_as<random_access_iterator_tag, It>::value) {
        return it + count;
    } else {
        for (; count > 0; --count) ++it;
        if constexpr (__iterates_as<bidirectional_iterator_tag, It>::value)
            for (; count < 0; ++count) --it;
        return it;
    }
}
template <class It> It prev(It it, ptrdiff_t count = 1) { return std::next(it, -count); }
template <class It> void advance(It &it, ptrdiff_t count) { it = std::next(it, count); }

template <class C, class It = decltype(declval<C &>().begin())> It begin(C &range) { return range.begin(); }
template <class C, class It = decltype(declval<C &>().end())> It end(C &range) { return range.end(); }
template <class T, size_t N> constexpr T *begin(T (&array)[N]) { return array; }
template <class T, size_t N> constexpr T *end(T (&array)[N]) { return array + N; }
template <class T, size_t N> constexpr size_t size(const T (&)[N]) { return N; }
template <class C, class Size = decltype(declval<const C &>().size())> constexpr Size size(const C &range) { return range.size(); }
template <class C, class = decltype(declval<const C &>().empty())> bool empty(const C &range) { return range.empty(); }
template <class C, class Data = decltype(declval<C &>().data())> Data data(C &range) { return range.data(); }
template <class T, size_t N> constexpr T *data(T (&array)[N]) { return array; }
template <class C> auto cbegin(const C &range) { return std::begin(range); }
template <class C> auto cend(const C &range) { return std::end(range); }

/* Filled in by <bits/backwards.h>. */
#define __BACKWARD_MEMBERS(Mutable, Constant)

/* The member types and reverse iteration of a container that has begin() and end(). */
#define __CONTAINER_TYPES(Value, Mutable, Constant)                                                \
    typedef Value value_type;                                                                      \
    typedef size_t size_type;                                                                      \
    typedef ptrdiff_t difference_type;                                                             \
    typedef Value &reference;                                                                      \
    typedef const Value &const_reference;                                                          \
    typedef Mutable iterator;                                                                      \
    typedef Constant const_iterator;                                                               \
    __BACKWARD_MEMBERS(Mutable, Constant)

template <class C> struct back_insert_iterator {
    C *container;
    back_insert_iterator &operator=(const typename C::value_type &value) { container->push_back(value); return *this; }
    back_insert_iterator &operator=(typename C::value_type &&value) { container->push_back(std::move(value)); return *this; }
    back_insert_iterator &operator*() { return *this; }
    back_insert_iterator &operator++() { return *this; }
    back_insert_iterator operator++(int) { return *this; }
};
template <class C> back_insert_iterator<C> back_inserter(C &container) { return {&container}; }
}

#include <bits/backwards.h>
#include <bits/move_iterator.h>
