/* The type traits that the rest of the library is built on. */
#pragma once
#include <cstddef>

namespace std {
template <class T, T constant> struct integral_constant {
    static constexpr T value = constant;
    typedef T value_type;
    typedef integral_constant type;
    constexpr operator T() const { return constant; }
    constexpr T operator()() const { return constant; }
};
template <bool holds> using bool_constant = integral_constant<bool, holds>;
typedef integral_constant<bool, true> true_type;
typedef integral_constant<bool, false> false_type;

template <bool, class T = void> struct enable_if {};
template <class T> struct enable_if<true, T> { typedef T type; };
template <bool holds, class T = void> using enable_if_t = typename enable_if<holds, T>::type;

/* A last template parameter that takes an overload out of the set: `__when<...> = 0`. */
template <bool holds> using __when = typename enable_if<holds, int>::type;

template <class T> struct remove_reference { typedef __remove_reference_t(T) type; };
template <class T> using remove_reference_t = typename remove_reference<T>::type;
template <class T> struct decay { typedef __decay(T) type; };
template <class T> using decay_t = typename decay<T>::type;
template <class T> T &&declval();

/* Whether a program could tell an object's moves and destructors from a move of its bytes. */
template <class T> constexpr bool __moves_show = !__is_trivially_copyable(T);
/* Whether Rust's `Object::construct` gives a `T()`. Classes that share one Rust type cannot all have it. */
template <class T> constexpr bool __rust_constructs = true;
template <class T> constexpr bool __moves_show<const T> = __moves_show<T>;

template <class T> constexpr T *addressof(T &object) { return __builtin_addressof(object); }
template <class T> void __destroy(T &object) { object.~T(); }

/* clang never instantiates the bodies of these two. */
template <class T> RUST("$p0") constexpr typename remove_reference<T>::type &&move(T &&value) {
    return static_cast<typename remove_reference<T>::type &&>(value);
}
template <class T> RUST("$p0") constexpr T &&forward(typename remove_reference<T>::type &value) {
    return static_cast<T &&>(value);
}
}
