/* An iterator that passes what is written to it through a function. */
#pragma once

#include <thrust/detail/basics.h>

namespace thrust {
namespace detail {
template <class F, class It> struct transforming_writer {
    It it;
    mutable F function;
    template <class T> __BOTH void operator=(const T &value) const { detail::element(it, 0) = function(value); }
};
}

template <class F, class It> class transform_output_iterator {
    typedef detail::transforming_writer<F, It> Writer;
    It inner;
    F function;

public:
    __BOTH transform_output_iterator(It inner, F function = F()) : inner(inner), function(function) {}
    __BOTH Writer operator*() const { return {inner, function}; }
    __BOTH Writer __at(long index) const { return {inner + index, function}; }
    __BOTH void __advance(ptrdiff_t count) { inner += count; }
    __BOTH It __position() const { return inner; }
    __RANDOM_ACCESS(transform_output_iterator, discarded, Writer, detail::space_of<It>)
};

template <class It, class F> __BOTH transform_output_iterator<F, It> make_transform_output_iterator(It it, F function) { return {it, function}; }

}
