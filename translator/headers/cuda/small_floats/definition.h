/* What __half and __nv_bfloat16 have in common, as macros over a type `T` and its pair `P`. */
#pragma once

#include <vector_types.h>

#define __BOTH __host__ __device__

struct __half;
struct __nv_bfloat16;

#define __SMALL_FROM(T, rust, From, method, value) RUST(rust "::" method "(" value ")") __BOTH T(From);
#define __SMALL_TO(rust, To, to_rust) RUST(rust "::to_f32($self) as " to_rust) __BOTH operator To() const;
#define __SMALL_CONVERSIONS(T, rust, Other, other_rust) \
    __SMALL_FROM(T, rust, float, "from_f32", "$0") \
    __SMALL_FROM(T, rust, double, "from_f64", "$0") \
    __SMALL_FROM(T, rust, short, "from_f32", "$suffixed0 as f32") \
    __SMALL_FROM(T, rust, unsigned short, "from_f32", "$suffixed0 as f32") \
    __SMALL_FROM(T, rust, int, "from_i64", "$suffixed0 as i64") \
    __SMALL_FROM(T, rust, unsigned, "from_u64", "$suffixed0 as u64") \
    __SMALL_FROM(T, rust, long, "from_i64", "$0") \
    __SMALL_FROM(T, rust, unsigned long, "from_u64", "$0") \
    __SMALL_FROM(T, rust, long long, "from_i64", "$0") \
    __SMALL_FROM(T, rust, unsigned long long, "from_u64", "$0") \
    RUST(rust "::from_f32(" other_rust "::to_f32($0))") explicit __BOTH T(const Other &); \
    RUST(rust "::to_f32($self)") __BOTH operator float() const; \
    RUST(rust "::to_f32($self) != 0.0") __BOTH operator bool() const; \
    __SMALL_TO(rust, char, "i8") __SMALL_TO(rust, signed char, "i8") __SMALL_TO(rust, unsigned char, "u8") \
    __SMALL_TO(rust, short, "i16") __SMALL_TO(rust, unsigned short, "u16") \
    __SMALL_TO(rust, int, "i32") __SMALL_TO(rust, unsigned, "u32") \
    __SMALL_TO(rust, long, "i64") __SMALL_TO(rust, unsigned long, "u64") \
    __SMALL_TO(rust, long long, "i64") __SMALL_TO(rust, unsigned long long, "u64")

#define __SMALL_TYPES(T, rust, P, pair_rust, conversions) \
    struct __align__(2) T##_raw { unsigned short x; }; \
    struct __align__(4) P##_raw { unsigned short x, y; }; \
    struct RUST(rust) __align__(2) T { \
        T() = default; \
        RUST(rust "::from_bits($0.x)") __BOTH T(const T##_raw &); \
        __BOTH operator T##_raw() const { return {__bits()}; } \
        RUST(rust "::to_bits($self)") __BOTH unsigned short __bits() const; \
        conversions \
    private: \
        unsigned short bits; \
    }; \
    struct RUST(pair_rust) __align__(4) P { \
        T x, y; \
        P() = default; \
        RUST(pair_rust "::new($0, $1)") __BOTH P(const T &, const T &); \
        __BOTH P(const P##_raw &raw) : x(T##_raw{raw.x}), y(T##_raw{raw.y}) {} \
        __BOTH operator P##_raw() const { return {x.__bits(), y.__bits()}; } \
    };

/* An operator, its compound assignment, and the functions that stand for it. */
#define __SMALL_OPERATOR(T, op) \
    RUST("$0 " #op " $1") __BOTH T operator op(const T &, const T &); \
    __BOTH inline T &operator op##=(T &target, T value) { target = target op value; return target; }
#define __SMALL_STEP(T, op, one) \
    __BOTH inline T &operator op##op(T &target) { return target op##= one; } \
    __BOTH inline T operator op##op(T &target, int) { T old = target; target op##= one; return old; }
#define __SMALL_OPERATORS(T, one) \
    __SMALL_OPERATOR(T, +) __SMALL_OPERATOR(T, -) __SMALL_OPERATOR(T, *) __SMALL_OPERATOR(T, /) \
    __SMALL_STEP(T, +, one) __SMALL_STEP(T, -, one) \
    RUST("$0") __BOTH T operator+(const T &); \
    RUST("-$0") __BOTH T operator-(const T &);
#define __SMALL_RELATION(T, op) RUST("$0 " #op " $1") __BOTH bool operator op(const T &, const T &);
#define __SMALL_PAIR_RELATION(P, op, name) \
    __BOTH inline bool operator op(const P &a, const P &b) { return __h##name(a.x, b.x) && __h##name(a.y, b.y); }
#define __SMALL_SINGLE_OPERATORS(T, word) \
    __SMALL_OPERATORS(T, __float2##word(1.0f)) \
    __SMALL_RELATION(T, ==) __SMALL_RELATION(T, !=) __SMALL_RELATION(T, <) \
    __SMALL_RELATION(T, <=) __SMALL_RELATION(T, >) __SMALL_RELATION(T, >=)
#define __SMALL_PAIR_OPERATORS(P, word) \
    __SMALL_OPERATORS(P, __float2##word##2_rn(1.0f)) \
    __SMALL_PAIR_RELATION(P, ==, eq) __SMALL_PAIR_RELATION(P, !=, neu) __SMALL_PAIR_RELATION(P, <, lt) \
    __SMALL_PAIR_RELATION(P, <=, le) __SMALL_PAIR_RELATION(P, >, gt) __SMALL_PAIR_RELATION(P, >=, ge)

/* Conversions by name. `word` is how CUDA's names spell the type. */
#define __SMALL_INTEGER(T, rust, word, name, Integer, integer_rust, from) \
    RUST(rust "::" from) __BOTH T __##name##2##word##_rn(Integer); \
    RUST(rust "::to_f32($0) as " integer_rust) __BOTH Integer __##word##2##name##_rz(T); \
    RUST(rust "::to_f32($0).round_ties_even() as " integer_rust) __BOTH Integer __##word##2##name##_rn(T); \
    RUST(rust "::to_f32($0).ceil() as " integer_rust) __BOTH Integer __##word##2##name##_ru(T); \
    RUST(rust "::to_f32($0).floor() as " integer_rust) __BOTH Integer __##word##2##name##_rd(T);
#define __SMALL_CASTS(T, rust, P, pair_rust, word) \
    RUST(rust "::from_f32($0)") __BOTH T __float2##word(float); \
    RUST(rust "::from_f32($0)") __BOTH T __float2##word##_rn(float); \
    RUST(rust "::from_f32_rounded($0, cuport_half::Direction::ToZero)") __BOTH T __float2##word##_rz(float); \
    RUST(rust "::from_f32_rounded($0, cuport_half::Direction::Up)") __BOTH T __float2##word##_ru(float); \
    RUST(rust "::from_f32_rounded($0, cuport_half::Direction::Down)") __BOTH T __float2##word##_rd(float); \
    RUST(rust "::from_f64($0)") __BOTH T __double2##word(double); \
    RUST(rust "::to_f32($0)") __BOTH float __##word##2float(T); \
    __SMALL_INTEGER(T, rust, word, short, short, "i16", "from_f32($0 as f32)") \
    __SMALL_INTEGER(T, rust, word, ushort, unsigned short, "u16", "from_f32($0 as f32)") \
    __SMALL_INTEGER(T, rust, word, int, int, "i32", "from_i64($0 as i64)") \
    __SMALL_INTEGER(T, rust, word, uint, unsigned, "u32", "from_u64($0 as u64)") \
    __SMALL_INTEGER(T, rust, word, ll, long long, "i64", "from_i64($0)") \
    __SMALL_INTEGER(T, rust, word, ull, unsigned long long, "u64", "from_u64($0)") \
    RUST(rust "::to_bits($0) as i16") __BOTH short __##word##_as_short(T); \
    RUST(rust "::to_bits($0)") __BOTH unsigned short __##word##_as_ushort(T); \
    RUST(rust "::from_bits($0 as u16)") __BOTH T __short_as_##word(short); \
    RUST(rust "::from_bits($0)") __BOTH T __ushort_as_##word(unsigned short); \
    RUST(pair_rust "::new($0, $1)") __BOTH P make_##word##2(T, T); \
    RUST(pair_rust "::new($0, $1)") __BOTH P __halves2##word##2(T, T); \
    RUST(pair_rust "::splat($0)") __BOTH P __##word##2##word##2(T); \
    RUST(pair_rust "::splat(" rust "::from_f32($0))") __BOTH P __float2##word##2_rn(float); \
    RUST(pair_rust "::from_float2(Float2::new($0, $1))") __BOTH P __floats2##word##2_rn(float, float); \
    RUST(pair_rust "::from_float2($0)") __BOTH P __float22##word##2_rn(float2); \
    RUST(pair_rust "::to_float2($0)") __BOTH float2 __##word##22float2(P); \
    RUST("$0.x") __BOTH T __low2##word(P); \
    RUST("$0.y") __BOTH T __high2##word(P); \
    RUST(rust "::to_f32($0.x)") __BOTH float __low2float(P); \
    RUST(rust "::to_f32($0.y)") __BOTH float __high2float(P); \
    RUST(pair_rust "::splat($0.x)") __BOTH P __low2##word##2(P); \
    RUST(pair_rust "::splat($0.y)") __BOTH P __high2##word##2(P); \
    RUST(pair_rust "::new($0.x, $1.x)") __BOTH P __lows2##word##2(P, P); \
    RUST(pair_rust "::new($0.y, $1.y)") __BOTH P __highs2##word##2(P, P); \
    __BOTH inline P __lowhigh2highlow(P a) { return P(a.y, a.x); }

/* A function for a value, and its twin that treats each half of a pair. */
#define __SMALL_BINARY(T, P, name, suffix, rust) \
    RUST(rust) __BOTH T __h##name##suffix(T, T); \
    __BOTH inline P __h##name##2##suffix(P a, P b) { return P(__h##name##suffix(a.x, b.x), __h##name##suffix(a.y, b.y)); }
#define __SMALL_ARITHMETIC(T, P, name, op, unfused) \
    RUST("$0 " op " $1") __BOTH T __h##name(T, T); \
    RUST("$0 " op " $1") __BOTH P __h##name##2(P, P); \
    __SMALL_BINARY(T, P, name, _rn, unfused) \
    __SMALL_BINARY(T, P, name, _sat, "($0 " op " $1).saturate()")
#define __SMALL_TEST(T, P, word, name) \
    __BOTH inline P __h##name##2(P a, P b) { return __floats2##word##2_rn(__h##name(a.x, b.x), __h##name(a.y, b.y)); } \
    __BOTH inline bool __hb##name##2(P a, P b) { return __h##name(a.x, b.x) && __h##name(a.y, b.y); } \
    __BOTH inline unsigned __h##name##2_mask(P a, P b) { \
        return (__h##name(a.x, b.x) ? 0xffffu : 0u) | (__h##name(a.y, b.y) ? 0xffff0000u : 0u); \
    }
/* A comparison that fails for NaN, and the one that holds for it. */
#define __SMALL_COMPARISON(T, P, word, name, rust, opposite) \
    RUST(rust) __BOTH bool __h##name(T, T); \
    __BOTH inline bool __h##name##u(T a, T b) { return !(opposite); } \
    __SMALL_TEST(T, P, word, name) __SMALL_TEST(T, P, word, name##u)
#define __SMALL_MATH(T, rust, P, name, before, after) \
    RUST(rust "::from_f32(" before rust "::to_f32($0)" after ")") __BOTH T h##name(T); \
    __BOTH inline P h2##name(P a) { return P(h##name(a.x), h##name(a.y)); }
#define __SMALL_EXTREME(T, rust, P, word, name) \
    __SMALL_BINARY(T, P, name, , rust "::" #name "($0, $1)") \
    __BOTH inline T __h##name##_nan(T a, T b) { return __hisnan(a) || __hisnan(b) ? __ushort_as_##word(0x7fff) : __h##name(a, b); } \
    __BOTH inline P __h##name##2_nan(P a, P b) { return P(__h##name##_nan(a.x, b.x), __h##name##_nan(a.y, b.y)); }

#define __SMALL_FUNCTIONS(T, rust, P, pair_rust, word) \
    __SMALL_ARITHMETIC(T, P, add, "+", rust "::unfused_add($0, $1)") \
    __SMALL_ARITHMETIC(T, P, sub, "-", rust "::unfused_add($0, -$1)") \
    __SMALL_ARITHMETIC(T, P, mul, "*", rust "::unfused_mul($0, $1)") \
    RUST("$0 / $1") __BOTH T __hdiv(T, T); \
    RUST("$0 / $1") __BOTH P __h2div(P, P); \
    RUST("-$0") __BOTH T __hneg(T); \
    RUST("-$0") __BOTH P __hneg2(P); \
    RUST(rust "::abs($0)") __BOTH T __habs(T); \
    __BOTH inline P __habs2(P a) { return P(__habs(a.x), __habs(a.y)); } \
    RUST(rust "::is_nan($0)") __BOTH bool __hisnan(T); \
    __BOTH inline P __hisnan2(P a) { return __floats2##word##2_rn(__hisnan(a.x), __hisnan(a.y)); } \
    __BOTH inline int __hisinf(T a) { return (__##word##2float(a) > 3.4e38f) - (__##word##2float(a) < -3.4e38f); } \
    __SMALL_EXTREME(T, rust, P, word, max) __SMALL_EXTREME(T, rust, P, word, min) \
    RUST(rust "::mul_add($0, $1, $2)") __BOTH T __hfma(T, T, T); \
    RUST(pair_rust "::mul_add($0, $1, $2)") __BOTH P __hfma2(P, P, P); \
    RUST(rust "::mul_add($0, $1, $2).saturate()") __BOTH T __hfma_sat(T, T, T); \
    __BOTH inline P __hfma2_sat(P a, P b, P c) { return P(__hfma_sat(a.x, b.x, c.x), __hfma_sat(a.y, b.y, c.y)); } \
    __BOTH inline T __hfma_relu(T a, T b, T c) { return __hmax_nan(__hfma(a, b, c), T()); } \
    __BOTH inline P __hfma2_relu(P a, P b, P c) { return __hmax2_nan(__hfma2(a, b, c), P()); } \
    __SMALL_COMPARISON(T, P, word, lt, "$0 < $1", __##word##2float(a) >= __##word##2float(b)) \
    __SMALL_COMPARISON(T, P, word, le, "$0 <= $1", __hlt(b, a)) \
    __SMALL_COMPARISON(T, P, word, gt, "$0 > $1", __hle(a, b)) \
    __SMALL_COMPARISON(T, P, word, ge, "$0 >= $1", __hlt(a, b)) \
    __SMALL_COMPARISON(T, P, word, eq, "$0 == $1", __hlt(a, b) || __hlt(b, a)) \
    __SMALL_COMPARISON(T, P, word, ne, rust "::differs_from($0, $1)", __heq(a, b)) \
    __SMALL_MATH(T, rust, P, ceil, "", ".ceil()") __SMALL_MATH(T, rust, P, floor, "", ".floor()") \
    __SMALL_MATH(T, rust, P, trunc, "", ".trunc()") __SMALL_MATH(T, rust, P, rint, "", ".round_ties_even()") \
    __SMALL_MATH(T, rust, P, sqrt, "", ".sqrt()") __SMALL_MATH(T, rust, P, rsqrt, "rsqrt(", ")") \
    __SMALL_MATH(T, rust, P, rcp, "1.0 / ", "") __SMALL_MATH(T, rust, P, tanh, "", ".tanh()") \
    __SMALL_MATH(T, rust, P, sin, "", ".sin()") __SMALL_MATH(T, rust, P, cos, "", ".cos()") \
    __SMALL_MATH(T, rust, P, exp, "", ".exp()") __SMALL_MATH(T, rust, P, exp2, "", ".exp2()") \
    __SMALL_MATH(T, rust, P, exp10, "exp10(", ")") __SMALL_MATH(T, rust, P, log, "", ".ln()") \
    __SMALL_MATH(T, rust, P, log2, "", ".log2()") __SMALL_MATH(T, rust, P, log10, "", ".log10()")

#ifdef __CUDACC__
#define __SMALL_SHUFFLE(T, rust, name, Lane) \
    RUST("@collective " rust "::from_bits(" #name "_sync_width($0, " rust "::to_bits($1) as u32, $2, $3) as _)") \
    __device__ T __##name##_sync(unsigned, T, Lane, int = 32);
#define __SMALL_IN_KERNELS(T, rust) \
    RUST(rust "::atomic_add($0, $1)") __device__ T atomicAdd(T *, T); \
    __SMALL_SHUFFLE(T, rust, shfl, int) __SMALL_SHUFFLE(T, rust, shfl_xor, int) \
    __SMALL_SHUFFLE(T, rust, shfl_up, unsigned) __SMALL_SHUFFLE(T, rust, shfl_down, unsigned)
#else
#define __SMALL_IN_KERNELS(T, rust)
#endif
