/* The part of <math.h> that C and C++ share: constants, and functions without overloads. */
#pragma once

#include <cuport_mapping.h>

#define M_E 2.718281828459045
#define M_LOG2E 1.4426950408889634
#define M_LOG10E 0.4342944819032518
#define M_LN2 0.6931471805599453
#define M_LN10 2.302585092994046
#define M_PI 3.141592653589793
#define M_PI_2 1.5707963267948966
#define M_PI_4 0.7853981633974483
#define M_1_PI 0.3183098861837907
#define M_2_PI 0.6366197723675814
#define M_2_SQRTPI 1.1283791670955126
#define M_SQRT2 1.4142135623730951
#define M_SQRT1_2 0.7071067811865476
#define M_PIf 3.14159265358979323846f
#define M_PIl 3.141592653589793238462643383279502884L

#define MAXFLOAT 3.40282347e+38f
#define HUGE_VAL (__builtin_huge_val())
#define HUGE_VALF (__builtin_huge_valf())
#define INFINITY (__builtin_inff())
#define NAN (__builtin_nanf(""))

#define FP_NAN 0
#define FP_INFINITE 1
#define FP_ZERO 2
#define FP_SUBNORMAL 3
#define FP_NORMAL 4
#define FP_ILOGB0 (-2147483647 - 1)
#define FP_ILOGBNAN (-2147483647 - 1)

typedef float float_t;
typedef double double_t;

#ifdef __CUDACC__
#pragma clang force_cuda_host_device begin
#endif
#ifdef __cplusplus
extern "C" {
#endif

#define __F double
#define __MATH(name, rust, result, parameters) RUST(rust) result name parameters;
#define __MATH_OF_MANY(name, rust, parameters) RUST(rust) __F name parameters;
#include <bits/math_table.h>
#undef __F

#define __F float
#define __MATH(name, rust, result, parameters) RUST(rust) result name##f parameters;
#define __MATH_OF_MANY(name, rust, parameters) RUST(rust) __F name##f parameters;
#include <bits/math_table.h>
#undef __F

/* POSIX and GNU */
RUST("exp10($0)") double exp10(double);
RUST("exp10($0)") float exp10f(float);
RUST("sincos($0, $1, $2)") void sincos(double, double *, double *);
RUST("sincos($0, $1, $2)") void sincosf(float, float *, float *);
RUST("bessel_j0($0)") double j0(double);
RUST("bessel_j0($0)") float j0f(float);
RUST("bessel_j1($0)") double j1(double);
RUST("bessel_j1($0)") float j1f(float);
RUST("bessel_jn($0, $1)") double jn(int, double);
RUST("bessel_jn($0, $1)") float jnf(int, float);
RUST("bessel_y0($0)") double y0(double);
RUST("bessel_y0($0)") float y0f(float);
RUST("bessel_y1($0)") double y1(double);
RUST("bessel_y1($0)") float y1f(float);
RUST("bessel_yn($0, $1)") double yn(int, double);
RUST("bessel_yn($0, $1)") float ynf(int, float);
RUST("$0.is_finite() as i32") int finite(double);
RUST("$0.is_nan() as i32") int isnanf(float);

/* The tag only chooses the NaN's payload, which is not kept. */
RUST("f64::NAN") double nan(const char *);
RUST("f32::NAN") float nanf(const char *);

#ifdef __CUDACC__
#pragma clang force_cuda_host_device end
#endif

/* Of the `long double` functions, those with exact results. */
RUST("$0.sqrt()") long double sqrtl(long double);
RUST("$0.abs()") long double fabsl(long double);
RUST("$0.floor()") long double floorl(long double);
RUST("$0.ceil()") long double ceill(long double);
RUST("$0.trunc()") long double truncl(long double);
RUST("$0.round()") long double roundl(long double);
long double cbrtl(long double), expl(long double), logl(long double), sinl(long double), cosl(long double), powl(long double, long double);

#ifdef __cplusplus
}
#endif
