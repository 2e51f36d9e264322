#pragma once

#define __REAL_LIMITS(T, rust, P, infinite, nan)                                         \
    template <> struct numeric_limits<T> {                                               \
        static constexpr bool is_specialized = true, is_integer = false, is_signed = true; \
        static constexpr bool has_infinity = true, has_quiet_NaN = true, is_iec559 = true; \
        static constexpr int digits = P##_MANT_DIG, digits10 = P##_DIG;                  \
        static constexpr int max_digits10 = P##_DECIMAL_DIG, radix = 2;                  \
        static constexpr int min_exponent = P##_MIN_EXP, max_exponent = P##_MAX_EXP;     \
        static constexpr int min_exponent10 = P##_MIN_10_EXP, max_exponent10 = P##_MAX_10_EXP; \
        static constexpr bool is_exact = false, is_bounded = true, is_modulo = false;    \
        static constexpr T round_error() { return 0.5; }                                 \
        RUST(rust "::MIN_POSITIVE") static constexpr T min() { return P##_MIN; }         \
        RUST(rust "::MAX") static constexpr T max() { return P##_MAX; }                  \
        RUST(rust "::MIN") static constexpr T lowest() { return -P##_MAX; }              \
        RUST(rust "::EPSILON") static constexpr T epsilon() { return P##_EPSILON; }      \
        RUST(rust "::INFINITY") static constexpr T infinity() { return infinite; }       \
        RUST(rust "::NAN") static constexpr T quiet_NaN() { return nan; }                \
        static constexpr T signaling_NaN() { return quiet_NaN(); }                       \
        static constexpr T denorm_min() { return P##_TRUE_MIN; }                         \
    };

namespace std {
/* The primary template serves the integers. */
template <class T> struct numeric_limits {
    static_assert(__is_integral(T), "numeric_limits is not specialised for this type");
    static constexpr bool is_specialized = true, is_integer = true, is_signed = T(-1) < T(0);
    static constexpr bool has_infinity = false, has_quiet_NaN = false, is_iec559 = false;
    static constexpr int digits = 8 * sizeof(T) - is_signed, digits10 = digits * 3 / 10, radix = 2;
    static constexpr bool is_exact = true, is_bounded = true, is_modulo = !is_signed;
    static constexpr int max_digits10 = 0;
    RUST("$C0::MAX") static constexpr T max() { return T(~0ULL >> (64 - digits)); }
    RUST("$C0::MIN") static constexpr T min() { return T(~max()); }
    RUST("$C0::MIN") static constexpr T lowest() { return min(); }
    static constexpr T epsilon() { return 0; }
    static constexpr T infinity() { return 0; }
    static constexpr T quiet_NaN() { return 0; }
};
template <class T> struct numeric_limits<const T> : numeric_limits<T> {};
template <class T> struct numeric_limits<volatile T> : numeric_limits<T> {};
__REAL_LIMITS(float, "f32", FLT, __builtin_huge_valf(), __builtin_nanf(""))
__REAL_LIMITS(double, "f64", DBL, __builtin_huge_val(), __builtin_nan(""))
__REAL_LIMITS(long double, "LongDouble", LDBL, __builtin_huge_vall(), __builtin_nanl(""))

template <> struct numeric_limits<bool> {
    static constexpr bool is_specialized = true, is_integer = true, is_signed = false, is_exact = true;
    static constexpr int digits = 1;
    static constexpr bool max() { return true; }
    static constexpr bool min() { return false; }
    static constexpr bool lowest() { return false; }
};
}

#undef __REAL_LIMITS
