/* The 8-bit floats, which are only stored and converted. */
#pragma once

#include <cuda_bf16.h>

typedef unsigned char __nv_fp8_storage_t;
typedef unsigned short __nv_fp8x2_storage_t;
typedef unsigned int __nv_fp8x4_storage_t;
typedef enum __nv_saturation_t { __NV_NOSAT, __NV_SATFINITE } __nv_saturation_t;
typedef enum __nv_fp8_interpretation_t { __NV_E4M3, __NV_E5M2 } __nv_fp8_interpretation_t;

RUST("cuport_half::Float8::numbered($2).encode($0, $1 != 0)")
__BOTH __nv_fp8_storage_t __nv_cvt_double_to_fp8(double, __nv_saturation_t, __nv_fp8_interpretation_t);
RUST("cuport_half::Float8::numbered($2).encode($0 as f64, $1 != 0)")
__BOTH __nv_fp8_storage_t __nv_cvt_float_to_fp8(float, __nv_saturation_t, __nv_fp8_interpretation_t);
RUST("cuport_half::Float8::numbered($1).decode($0)") __BOTH float __fp8_value(__nv_fp8_storage_t, __nv_fp8_interpretation_t);

#ifdef __cplusplus
__BOTH inline __nv_fp8_storage_t __nv_cvt_halfraw_to_fp8(__half_raw value, __nv_saturation_t limit, __nv_fp8_interpretation_t format) {
    return __nv_cvt_float_to_fp8(__half2float(value), limit, format);
}
__BOTH inline __nv_fp8_storage_t __nv_cvt_bfloat16raw_to_fp8(__nv_bfloat16_raw value, __nv_saturation_t limit, __nv_fp8_interpretation_t format) {
    return __nv_cvt_float_to_fp8(__bfloat162float(value), limit, format);
}
__BOTH inline __nv_fp8x2_storage_t __nv_cvt_float2_to_fp8x2(float2 values, __nv_saturation_t limit, __nv_fp8_interpretation_t format) {
    return __nv_cvt_float_to_fp8(values.x, limit, format) | __nv_cvt_float_to_fp8(values.y, limit, format) << 8;
}
__BOTH inline __half_raw __nv_cvt_fp8_to_halfraw(__nv_fp8_storage_t bits, __nv_fp8_interpretation_t format) {
    return __float2half(__fp8_value(bits, format));
}

#define __FLOAT8(One, Two, Four, format)                                                                            \
    struct One {                                                                                                    \
        __nv_fp8_storage_t __x;                                                                                     \
        One() = default;                                                                                            \
        template <class T> explicit __BOTH One(T value) : __x(__nv_cvt_double_to_fp8((double)value, __NV_SATFINITE, format)) {} \
        explicit __BOTH operator float() const { return __fp8_value(__x, format); }                                 \
        explicit __BOTH operator double() const { return __fp8_value(__x, format); }                                \
        explicit __BOTH operator __half() const { return __float2half(__fp8_value(__x, format)); }                  \
        explicit __BOTH operator __nv_bfloat16() const { return __float2bfloat16(__fp8_value(__x, format)); }       \
    };                                                                                                              \
    struct Two {                                                                                                    \
        __nv_fp8x2_storage_t __x;                                                                                   \
        Two() = default;                                                                                            \
        explicit __BOTH Two(float2 values) : __x(__nv_cvt_float2_to_fp8x2(values, __NV_SATFINITE, format)) {}       \
        explicit __BOTH Two(__half2 values) : Two(__half22float2(values)) {}                                        \
        explicit __BOTH Two(__nv_bfloat162 values) : Two(__bfloat1622float2(values)) {}                             \
        explicit __BOTH operator float2() const { return make_float2(__fp8_value(__x, format), __fp8_value(__x >> 8, format)); } \
    };                                                                                                              \
    struct Four {                                                                                                   \
        __nv_fp8x4_storage_t __x;                                                                                   \
        Four() = default;                                                                                           \
        template <class Pair> __BOTH Four(Pair low, Pair high) : __x(Two(low).__x | (unsigned)Two(high).__x << 16) {} \
        explicit __BOTH Four(float4 values) : Four(make_float2(values.x, values.y), make_float2(values.z, values.w)) {} \
        explicit __BOTH operator float4() const {                                                                   \
            return make_float4(__fp8_value(__x, format), __fp8_value(__x >> 8, format),                             \
                               __fp8_value(__x >> 16, format), __fp8_value(__x >> 24, format));                     \
        }                                                                                                           \
    };
__FLOAT8(__nv_fp8_e4m3, __nv_fp8x2_e4m3, __nv_fp8x4_e4m3, __NV_E4M3)
__FLOAT8(__nv_fp8_e5m2, __nv_fp8x2_e5m2, __nv_fp8x4_e5m2, __NV_E5M2)
#endif
