/* The less used operators as objects, for <functional>. */
#pragma once
#include <bits/function_objects.h>

namespace std {
__OPERATOR_OBJECT(modulus, T, %)
__OPERATOR_OBJECT(logical_and, bool, &&)
__OPERATOR_OBJECT(logical_or, bool, ||)
__OPERATOR_OBJECT(bit_and, T, &)
__OPERATOR_OBJECT(bit_or, T, |)
__OPERATOR_OBJECT(bit_xor, T, ^)

template <class T> struct negate { constexpr T operator()(const T &a) const { return -a; } };
template <class T> struct logical_not { constexpr bool operator()(const T &a) const { return !a; } };
template <class A, class R> struct unary_function {
    typedef A argument_type;
    typedef R result_type;
};
template <class A, class B, class R> struct binary_function {
    typedef A first_argument_type;
    typedef B second_argument_type;
    typedef R result_type;
};
}
