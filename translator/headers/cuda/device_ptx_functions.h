/* The instructions that inline PTX may use: `bfe.u32 d, a, b, c;` calls `__ptx_bfe_u32(a, b, c)`. */
#pragma once

#include <host_defines.h>

#ifdef __CUDACC__

#define __PTX(rust, result, name, ...) RUST(rust) __device__ result __ptx_##name(__VA_ARGS__);

__PTX("lane_id()", unsigned, mov_u32_laneid)
__PTX("1u32 << lane_id()", unsigned, mov_u32_lanemask_eq)
__PTX("!(u32::MAX << lane_id())", unsigned, mov_u32_lanemask_lt)
__PTX("u32::MAX >> (31 - lane_id())", unsigned, mov_u32_lanemask_le)
__PTX("!(u32::MAX >> (31 - lane_id()))", unsigned, mov_u32_lanemask_gt)
__PTX("u32::MAX << lane_id()", unsigned, mov_u32_lanemask_ge)
__PTX("@stateful clock64() as u32", unsigned, mov_u32_clock)
__PTX("@stateful clock64()", long long, mov_u64_clock64)
__PTX("@stateful global_timer()", unsigned long long, mov_u64_globaltimer)

__PTX("trap()", void, trap)
__PTX("thread_fence_block()", void, membar_cta)
__PTX("thread_fence()", void, membar_gl)
__PTX("thread_fence_system()", void, membar_sys)

__PTX("bit_field_extract($0, $1, $2)", unsigned, bfe_u32, unsigned, unsigned, unsigned)
__PTX("bit_field_insert($0, $1, $2, $3)", unsigned, bfi_b32, unsigned, unsigned, unsigned, unsigned)
__PTX("ternary_logic($0, $1, $2, $3)", unsigned, lop3_b32, unsigned, unsigned, unsigned, unsigned)
__PTX("31u32.wrapping_sub($0.leading_zeros())", unsigned, bfind_u32, unsigned)
__PTX("$0.count_ones()", unsigned, popc_b32, unsigned)
__PTX("$0.leading_zeros()", unsigned, clz_b32, unsigned)
__PTX("$0.reverse_bits()", unsigned, brev_b32, unsigned)
__PTX("umulhi($0, $1)", unsigned, mul_hi_u32, unsigned, unsigned)
__PTX("funnelshift_l($0, $1, $2)", unsigned, shf_l_wrap_b32, unsigned, unsigned, unsigned)
__PTX("funnelshift_r($0, $1, $2)", unsigned, shf_r_wrap_b32, unsigned, unsigned, unsigned)

/* Any value within their error bounds is right, so the accurate one is. */
__PTX("$0.exp2()", float, ex2_approx_f32, float)
__PTX("fast_log2($0)", float, lg2_approx_f32, float)
__PTX("fast_sin($0)", float, sin_approx_f32, float)
__PTX("fast_cos($0)", float, cos_approx_f32, float)
__PTX("$0.tanh()", float, tanh_approx_f32, float)
__PTX("$0.sqrt()", float, sqrt_approx_f32, float)
__PTX("rsqrt($0)", float, rsqrt_approx_f32, float)
__PTX("1.0 / $0", float, rcp_approx_f32, float)

/* The sign is kept when a subnormal is flushed. */
__device__ inline float __flushed(float value) { return value > -1.17549435e-38f && value < 1.17549435e-38f ? value * 0.0f : value; }
#define __PTX_FLUSHED(name) \
    __device__ inline float __ptx_##name##_approx_ftz_f32(float x) { return __flushed(__ptx_##name##_approx_f32(__flushed(x))); }
__PTX_FLUSHED(ex2) __PTX_FLUSHED(lg2) __PTX_FLUSHED(sin) __PTX_FLUSHED(cos) __PTX_FLUSHED(sqrt) __PTX_FLUSHED(rsqrt) __PTX_FLUSHED(rcp)

#define __PTX_INDEX(name, rust) \
    __PTX(rust "().x", unsigned, mov_u32_##name##_x) __PTX(rust "().y", unsigned, mov_u32_##name##_y) __PTX(rust "().z", unsigned, mov_u32_##name##_z)
__PTX_INDEX(tid, "thread_idx") __PTX_INDEX(ntid, "block_dim") __PTX_INDEX(ctaid, "block_idx") __PTX_INDEX(nctaid, "grid_dim")

#define __PTX_INTEGERS(type, T)                                              \
    __PTX("$0", T, mov_##type, T)                                            \
    __PTX("$0.wrapping_add($1)", T, add_##type, T, T)                   \
    __PTX("$0.wrapping_sub($1)", T, sub_##type, T, T)                   \
    __PTX("$0.wrapping_mul($1)", T, mul_lo_##type, T, T)                \
    __PTX("$0.wrapping_mul($1).wrapping_add($2)", T, mad_lo_##type, T, T, T) \
    __PTX("$0.min($1)", T, min_##type, T, T)                            \
    __PTX("$0.max($1)", T, max_##type, T, T)
__PTX_INTEGERS(s32, int) __PTX_INTEGERS(u32, unsigned) __PTX_INTEGERS(s64, long) __PTX_INTEGERS(u64, unsigned long)

/* A shift by the width or more gives zero. */
#define __PTX_BITS(type, T)                                                                                       \
    __PTX("$0", T, mov_##type, T) __PTX("!$0", T, not_##type, T)                                                  \
    __PTX("$0 & $1", T, and_##type, T, T) __PTX("$0 | $1", T, or_##type, T, T) __PTX("$0 ^ $1", T, xor_##type, T, T) \
    __device__ inline T __ptx_shl_##type(T a, unsigned count) { return count < 8 * sizeof a ? a << count : 0; }   \
    __device__ inline T __ptx_shr_##type(T a, unsigned count) { return count < 8 * sizeof a ? a >> count : 0; }
__PTX_BITS(b32, unsigned) __PTX_BITS(b64, unsigned long)
__device__ inline unsigned __ptx_shr_u32(unsigned a, unsigned count) { return __ptx_shr_b32(a, count); }
__device__ inline unsigned long __ptx_mul_wide_u32(unsigned a, unsigned b) { return (unsigned long)a * b; }
__device__ inline long __ptx_mul_wide_s32(int a, int b) { return (long)a * b; }
__device__ inline unsigned __ptx_mad_hi_u32(unsigned a, unsigned b, unsigned c) { return __ptx_mul_hi_u32(a, b) + c; }
__PTX("umul64hi($0, $1)", unsigned long, mul_hi_u64, unsigned long, unsigned long)
__PTX("$0.count_ones()", unsigned, popc_b64, unsigned long)

/* The top bit of each selector asks for the sign of its byte. */
__device__ inline unsigned __ptx_prmt_b32(unsigned low, unsigned high, unsigned selectors) {
    unsigned result = 0;
    for (int place = 0; place < 4; place++, selectors >>= 4) {
        unsigned chosen = (selectors & 4 ? high : low) >> 8 * (selectors & 3) & 255;
        result |= (selectors & 8 ? (chosen >> 7) * 255 : chosen) << 8 * place;
    }
    return result;
}

__PTX("$0.mul_add($1, $2)", float, fma_rn_f32, float, float, float)
__PTX("$0.mul_add($1, $2)", double, fma_rn_f64, double, double, double)
__PTX("$0.min($1)", float, min_f32, float, float)
__PTX("$0.max($1)", float, max_f32, float, float)
__PTX("$0.abs()", float, abs_f32, float)
__PTX("$0.round_ties_even() as i32", int, cvt_rni_s32_f32, float)
__PTX("$0 as i32", int, cvt_rzi_s32_f32, float)

/* The instruction is never dropped or merged if the `asm` is volatile, so every access is. */
#define __PTX_LOAD(name, T) __device__ inline T __ptx_##name(const void *from) { return *(const volatile T *)from; }
#define __PTX_STORE(name, T) __device__ inline void __ptx_##name(void *to, T value) { *(volatile T *)to = value; }
#define __PTX_ACCESSES(type, T)                                                                              \
    __PTX_LOAD(ld_global_##type, T) __PTX_LOAD(ld_global_nc_##type, T) __PTX_LOAD(ld_global_ca_##type, T)    \
    __PTX_LOAD(ld_global_cg_##type, T) __PTX_LOAD(ld_global_cs_##type, T) __PTX_LOAD(ld_global_cv_##type, T) \
    __PTX_LOAD(ld_volatile_global_##type, T) __PTX_STORE(st_volatile_global_##type, T)                       \
    __PTX_STORE(st_global_##type, T) __PTX_STORE(st_global_cg_##type, T) __PTX_STORE(st_global_cs_##type, T)
__PTX_ACCESSES(b32, unsigned) __PTX_ACCESSES(u32, unsigned) __PTX_ACCESSES(s32, int)
__PTX_ACCESSES(u64, unsigned long) __PTX_ACCESSES(f32, float) __PTX_ACCESSES(f64, double)

#endif
