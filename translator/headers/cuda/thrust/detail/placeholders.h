/* Function objects that are written as expressions, such as `2 * _1 + _2`. */
#pragma once

#include <thrust/detail/access.h>

namespace thrust {
namespace expressions {

template <class T, class = void> constexpr bool is_expression = false;
template <class T> constexpr bool is_expression<T, typename T::__expression> = true;

template <int Index> struct argument {
    typedef void __expression;
    template <class First, class... Rest> __BOTH decltype(auto) operator()(First &&first, Rest &&...rest) const {
        if constexpr (Index == 0) return (first);
        else return argument<Index - 1>()(rest...);
    }
};

template <class T, class... A> __BOTH decltype(auto) value_of(const T &operand, A &...arguments) {
    if constexpr (__HOLDS(is_expression<T>)) return operand(arguments...);
    else return operand;
}

#define __UNARY_EXPRESSION(name, op)                                                                  \
    template <class T> struct name {                                                                  \
        typedef void __expression;                                                                    \
        T operand;                                                                                    \
        template <class... A> __BOTH auto operator()(A &&...arguments) const { return op operand(arguments...); } \
    };                                                                                                \
    template <class T, std::__when<is_expression<T>> = 0> __BOTH name<T> operator op(T operand) { return {operand}; }
#define __BINARY_EXPRESSION(name, op)                                                                 \
    template <class L, class R> struct name {                                                         \
        typedef void __expression;                                                                    \
        L left;                                                                                       \
        R right;                                                                                      \
        template <class... A> __BOTH auto operator()(A &&...arguments) const {                        \
            return expressions::value_of(left, arguments...) op expressions::value_of(right, arguments...); \
        }                                                                                             \
    };                                                                                                \
    template <class L, class R, std::__when<is_expression<L> || is_expression<R>> = 0>                \
    __BOTH name<L, R> operator op(L left, R right) { return {left, right}; }

__UNARY_EXPRESSION(negative, -) __UNARY_EXPRESSION(denial, !) __UNARY_EXPRESSION(complement, ~)
__BINARY_EXPRESSION(sum, +) __BINARY_EXPRESSION(difference, -) __BINARY_EXPRESSION(product, *)
__BINARY_EXPRESSION(quotient, /) __BINARY_EXPRESSION(remainder, %)
__BINARY_EXPRESSION(is_equal, ==) __BINARY_EXPRESSION(is_unequal, !=) __BINARY_EXPRESSION(is_less, <)
__BINARY_EXPRESSION(is_at_most, <=) __BINARY_EXPRESSION(is_greater, >) __BINARY_EXPRESSION(is_at_least, >=)
__BINARY_EXPRESSION(both, &&) __BINARY_EXPRESSION(either, ||)
__BINARY_EXPRESSION(common_bits, &) __BINARY_EXPRESSION(all_bits, |) __BINARY_EXPRESSION(differing_bits, ^)
__BINARY_EXPRESSION(left_shift, <<) __BINARY_EXPRESSION(right_shift, >>)
__BINARY_EXPRESSION(increase, +=) __BINARY_EXPRESSION(decrease, -=) __BINARY_EXPRESSION(scaling, *=) __BINARY_EXPRESSION(division, /=)
#undef __UNARY_EXPRESSION
#undef __BINARY_EXPRESSION

}

namespace placeholders {
constexpr expressions::argument<0> _1 = {};
constexpr expressions::argument<1> _2 = {};
}
}
