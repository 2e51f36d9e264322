/* What list, the maps and the sets need. Each class defines these and then includes its members:
   __SELF is its name, __ELEMENT the type of its elements, and __TYPE its Rust type as a path. */
#pragma once
#include <bits/algorithm_base.h>
#include <new>

namespace std {
template <class T> struct allocator;
template <class A> constexpr bool __is_usual_allocator = __is_void(A);
template <class T> constexpr bool __is_usual_allocator<allocator<T>> = true;

template <class T, bool is_constant> class RUST("Cursor") __cursor {
    size_t address_;
    typedef conditional_t<is_constant, const T, T> Element;

public:
    __ITERATOR_TYPES(bidirectional_iterator_tag, Element)
    RUST("Cursor::default()") __cursor();
    template <bool C = is_constant, __when<C> = 0> RUST("$0") __cursor(const __cursor<T, false> &);

    template <bool C = is_constant, __when<!C> = 0> RUST("$self.element::<$C0>()") T &operator*() const;
    template <bool C = is_constant, __when<!C> = 0> RUST("$self.element::<$C0>()") T *operator->() const;
    template <bool C = is_constant, __when<C> = 0> RUST("$self.element::<$C0>().cast_const()") const T &operator*() const;
    template <bool C = is_constant, __when<C> = 0> RUST("$self.element::<$C0>().cast_const()") const T *operator->() const;
    RUST("Cursor::advance($pthis)") __cursor &operator++();
    RUST("Cursor::retreat($pthis)") __cursor &operator--();
    RUST("Cursor::pass($pthis)") __cursor operator++(int);
    RUST("Cursor::pass_back($pthis)") __cursor operator--(int);
    template <bool C> RUST("$self == $0") bool operator==(__cursor<T, C>) const;
    template <bool C> RUST("$self != $0") bool operator!=(__cursor<T, C>) const;
};

/* The comparisons of a container whose order counts. */
#define __COMPARED_IN_ORDER(Self)                                                               \
    template <class... A> constexpr bool __moves_show<Self<A...>> = false;                      \
    template <class... A> bool operator==(const Self<A...> &a, const Self<A...> &b) {           \
        return a.size() == b.size() && std::equal(a.begin(), a.end(), b.begin());               \
    }                                                                                           \
    template <class... A> bool operator<(const Self<A...> &a, const Self<A...> &b) {            \
        return std::lexicographical_compare(a.begin(), a.end(), b.begin(), b.end());            \
    }                                                                                           \
    __DERIVED_COMPARISONS(template <class... A>, Self<A...>)
}
