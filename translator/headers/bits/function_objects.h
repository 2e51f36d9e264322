/* Operators as objects, and hashes. */
#pragma once
#include <bits/string_class.h>

#define __OPERATOR_OBJECT(name, Result, op)                                                              \
    template <class T = void> struct name {                                                              \
        constexpr Result operator()(const T &a, const T &b) const { return a op b; }                     \
    };                                                                                                   \
    template <> struct name<void> {                                                                      \
        template <class A, class B> constexpr auto operator()(const A &a, const B &b) const { return a op b; } \
    };

namespace std {
__OPERATOR_OBJECT(plus, T, +)
__OPERATOR_OBJECT(minus, T, -)
__OPERATOR_OBJECT(multiplies, T, *)
__OPERATOR_OBJECT(divides, T, /)
__OPERATOR_OBJECT(less, bool, <)
__OPERATOR_OBJECT(greater, bool, >)
__OPERATOR_OBJECT(less_equal, bool, <=)
__OPERATOR_OBJECT(greater_equal, bool, >=)
__OPERATOR_OBJECT(equal_to, bool, ==)
__OPERATOR_OBJECT(not_equal_to, bool, !=)

RUST("hash_bytes($0, $1)") size_t __hash_bytes(const void *, size_t);
template <class T> RUST("hash_key::<$T0>($0)") size_t __hash_key(const T &);

/* libstdc++'s values, since they decide the order of an unordered container. */
template <class T> struct hash {
    size_t operator()(const T &value) const {
        if constexpr (bool_constant<__is_same(T, long double)>::value) return std::__hash_key((double)value);
        else if constexpr (bool_constant<__is_same(T, string) || __is_floating_point(T)>::value) return std::__hash_key(value);
        else return (size_t)value;
    }
};
}
