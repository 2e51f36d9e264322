/* __half and its pair. */
#pragma once

#define __CUDA_FP16_H__
#define __CUDA_FP16_TYPES_EXIST__

#ifdef __cplusplus
#include <small_floats/definition.h>

#ifdef __CUDA_NO_HALF_CONVERSIONS__
__SMALL_TYPES(__half, "cuport_half::Half", __half2, "cuport_half::Half2", )
#else
__SMALL_TYPES(__half, "cuport_half::Half", __half2, "cuport_half::Half2", __SMALL_CONVERSIONS(__half, "cuport_half::Half", __nv_bfloat16, "cuport_half::Bf16"))
#endif
__SMALL_CASTS(__half, "cuport_half::Half", __half2, "cuport_half::Half2", half)
__SMALL_FUNCTIONS(__half, "cuport_half::Half", __half2, "cuport_half::Half2", half)
__SMALL_IN_KERNELS(__half, "cuport_half::Half")
__SMALL_IN_KERNELS(__half2, "cuport_half::Half2")
#ifndef __CUDA_NO_HALF_OPERATORS__
__SMALL_SINGLE_OPERATORS(__half, half)
#endif
#ifndef __CUDA_NO_HALF2_OPERATORS__
__SMALL_PAIR_OPERATORS(__half2, half)
#endif

#include <small_floats/ptx.h>

#ifndef CUDA_NO_HALF
typedef __half half, nv_half, __nv_half;
typedef __half2 half2, nv_half2, __nv_half2;
#endif

#define CUDART_INF_FP16 __ushort_as_half(0x7c00)
#define CUDART_NAN_FP16 __ushort_as_half(0x7fff)
#define CUDART_MAX_NORMAL_FP16 __ushort_as_half(0x7bff)
#define CUDART_MIN_DENORM_FP16 __ushort_as_half(1)
#define CUDART_NEG_ZERO_FP16 __ushort_as_half(0x8000)
#define CUDART_ZERO_FP16 __ushort_as_half(0)
#define CUDART_ONE_FP16 __ushort_as_half(0x3c00)
#endif
