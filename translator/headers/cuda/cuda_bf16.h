/* __nv_bfloat16 and its pair. */
#pragma once

#define __CUDA_BF16_H__
#define __CUDA_BF16_TYPES_EXIST__

#ifdef __cplusplus
#include <cuda_fp16.h>

#ifdef __CUDA_NO_BFLOAT16_CONVERSIONS__
__SMALL_TYPES(__nv_bfloat16, "cuport_half::Bf16", __nv_bfloat162, "cuport_half::Bf16x2", )
#else
__SMALL_TYPES(__nv_bfloat16, "cuport_half::Bf16", __nv_bfloat162, "cuport_half::Bf16x2", __SMALL_CONVERSIONS(__nv_bfloat16, "cuport_half::Bf16", __half, "cuport_half::Half"))
#endif
__SMALL_CASTS(__nv_bfloat16, "cuport_half::Bf16", __nv_bfloat162, "cuport_half::Bf16x2", bfloat16)
__SMALL_FUNCTIONS(__nv_bfloat16, "cuport_half::Bf16", __nv_bfloat162, "cuport_half::Bf16x2", bfloat16)
__SMALL_IN_KERNELS(__nv_bfloat16, "cuport_half::Bf16")
__SMALL_IN_KERNELS(__nv_bfloat162, "cuport_half::Bf16x2")
#ifndef __CUDA_NO_BFLOAT16_OPERATORS__
__SMALL_SINGLE_OPERATORS(__nv_bfloat16, bfloat16)
#endif
#ifndef __CUDA_NO_BFLOAT162_OPERATORS__
__SMALL_PAIR_OPERATORS(__nv_bfloat162, bfloat16)
#endif

typedef __nv_bfloat16 nv_bfloat16;
typedef __nv_bfloat162 nv_bfloat162;

#define CUDART_INF_BF16 __ushort_as_bfloat16(0x7f80)
#define CUDART_NAN_BF16 __ushort_as_bfloat16(0x7fff)
#define CUDART_MAX_NORMAL_BF16 __ushort_as_bfloat16(0x7f7f)
#define CUDART_MIN_DENORM_BF16 __ushort_as_bfloat16(1)
#define CUDART_NEG_ZERO_BF16 __ushort_as_bfloat16(0x8000)
#define CUDART_ZERO_BF16 __ushort_as_bfloat16(0)
#define CUDART_ONE_BF16 __ushort_as_bfloat16(0x3f80)
#endif
