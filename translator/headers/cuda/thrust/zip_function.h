/* A function that takes its arguments from a tuple. */
#pragma once

#include <thrust/detail/basics.h>

namespace thrust {

template <class F> class zip_function {
    mutable F function;

    template <class Tuple, size_t... I> __BOTH auto spread(Tuple &tuple, std::index_sequence<I...>) const { return function(std::get<I>(tuple)...); }

public:
    __BOTH zip_function(F function) : function(function) {}
    template <class... T> __BOTH auto operator()(std::tuple<T...> tuple) const { return spread(tuple, std::make_index_sequence<sizeof...(T)>()); }
};

template <class F> __BOTH zip_function<F> make_zip_function(F function) { return {function}; }

}
