/* std::bind, and the other wrappers that hold something to call. */
#pragma once
#include <bits/invoke.h>
#include <tuple>

namespace std {
template <int N> struct __placeholder {};
namespace placeholders {
constexpr __placeholder<1> _1{};
constexpr __placeholder<2> _2{};
constexpr __placeholder<3> _3{};
constexpr __placeholder<4> _4{};
constexpr __placeholder<5> _5{};
constexpr __placeholder<6> _6{};
}

template <class F, class... B> struct __bound;

/* What a bound argument stands for in a call with the `given` ones. */
template <class B, class Given> B &__argument(B &bound, Given &) { return bound; }
template <class B, class Given> B &__argument(reference_wrapper<B> &bound, Given &) { return bound.get(); }
template <int N, class Given> decltype(auto) __argument(__placeholder<N> &, Given &given) { return std::get<N - 1>(std::move(given)); }
template <class F, class... B, class Given> decltype(auto) __argument(__bound<F, B...> &inner, Given &given) { return std::apply(inner, given); }

template <class F, class... B> struct __bound {
    mutable F function;
    mutable tuple<B...> bound;

    template <class Given, size_t... I> decltype(auto) call(Given &given, index_sequence<I...>) const {
        return std::invoke(function, std::__argument(std::get<I>(bound), given)...);
    }
    template <class... A> decltype(auto) operator()(A &&...arguments) const {
        tuple<A &&...> given(std::forward<A>(arguments)...);
        return call(given, make_index_sequence<sizeof...(B)>());
    }
};
template <class F, class... B> __bound<F, B...> bind(F function, B... bound) {
    return {std::move(function), tuple<B...>(std::move(bound)...)};
}

template <class M, class C> auto mem_fn(M C::*member) {
    return [member](auto &&...arguments) -> decltype(auto) { return std::invoke(member, static_cast<decltype(arguments)>(arguments)...); };
}
template <class F> auto not_fn(F test) {
    return [test](auto &&...arguments) { return !std::invoke(test, static_cast<decltype(arguments)>(arguments)...); };
}
}
