/* The instructions of inline PTX on halves, which its registers hold as bits. */
#pragma once

#ifdef __CUDACC__

__device__ inline float __ptx_cvt_f32_f16(unsigned short bits) { return __half2float(__ushort_as_half(bits)); }
__device__ inline unsigned short __ptx_cvt_rn_f16_f32(float value) { return __half_as_ushort(__float2half(value)); }

#define __PTX_OF_HALVES(name)                                                                                   \
    __device__ inline unsigned short __ptx_##name##_f16(unsigned short a) { return __ptx_cvt_rn_f16_f32(__ptx_##name##_f32(__ptx_cvt_f32_f16(a))); } \
    __device__ inline unsigned __ptx_##name##_f16x2(unsigned a) { return __ptx_##name##_f16(a) | (unsigned)__ptx_##name##_f16(a >> 16) << 16; }
__PTX_OF_HALVES(ex2_approx) __PTX_OF_HALVES(tanh_approx)

#endif
