/* The `long double` overloads of <cmath>. Those that are only declared keep a call from losing digits unseen. */
#pragma once

namespace std {
template <class... T> using __when_long = __when<(__is_same(T, long double) || ...)>;

#define __MATH(name, rust, result, parameters) template <class T, class... Rest, __when_long<T> = 0> T name(T, Rest...);
#define __MATH_OF_MANY(name, rust, parameters) template <class... T, __when_long<T...> = 0> long double name(T...);
#include <bits/math_table.h>

template <class T, __when_long<T> = 0> RUST("$0.sqrt()") T sqrt(T);
template <class T, __when_long<T> = 0> RUST("$0.abs()") T fabs(T);
template <class T, __when_long<T> = 0> RUST("$0.floor()") T floor(T);
template <class T, __when_long<T> = 0> RUST("$0.ceil()") T ceil(T);
template <class T, __when_long<T> = 0> RUST("$0.trunc()") T trunc(T);
template <class T, __when_long<T> = 0> RUST("$0.round()") T round(T);
}
