/* The instructions that inline PTX may use: `bfe.u32 d, a, b, c;` calls `__ptx_bfe_u32(a, b, c)`.
   Moves, loads, stores and comparisons are in `front/code/assembly/instructions.rs`. */
#pragma once

#include <host_defines.h>

#ifdef __CUDACC__

#define __PTX(rust, result, name, ...) RUST(rust) __device__ result __ptx_##name(__VA_ARGS__);

__PTX("lane_id()", unsigned, register_laneid)
__PTX("1u32 << lane_id()", unsigned, register_lanemask_eq)
__PTX("!(u32::MAX << lane_id())", unsigned, register_lanemask_lt)
__PTX("u32::MAX >> (31 - lane_id())", unsigned, register_lanemask_le)
__PTX("!(u32::MAX >> (31 - lane_id()))", unsigned, register_lanemask_gt)
__PTX("u32::MAX << lane_id()", unsigned, register_lanemask_ge)
__PTX("@stateful clock64() as u32", unsigned, register_clock)
__PTX("@stateful clock64()", long long, register_clock64)
__PTX("@stateful global_timer()", unsigned long long, register_globaltimer)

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
    __PTX(rust "().x", unsigned, register_##name##_x) __PTX(rust "().y", unsigned, register_##name##_y) __PTX(rust "().z", unsigned, register_##name##_z)
__PTX_INDEX(tid, "thread_idx") __PTX_INDEX(ntid, "block_dim") __PTX_INDEX(ctaid, "block_idx") __PTX_INDEX(nctaid, "grid_dim")

#define __PTX_INTEGERS(type, T)                                              \
    __PTX("$0.wrapping_add($1)", T, add_##type, T, T)                   \
    __PTX("$0.wrapping_sub($1)", T, sub_##type, T, T)                   \
    __PTX("$0.wrapping_mul($1)", T, mul_lo_##type, T, T)                \
    __PTX("$0.wrapping_mul($1).wrapping_add($2)", T, mad_lo_##type, T, T, T) \
    __PTX("$0.min($1)", T, min_##type, T, T)                            \
    __PTX("$0.max($1)", T, max_##type, T, T)
__PTX_INTEGERS(s32, int) __PTX_INTEGERS(u32, unsigned) __PTX_INTEGERS(s64, long) __PTX_INTEGERS(u64, unsigned long)

/* A shift by the width or more gives zero. */
#define __PTX_BITS(type, T)                                                                                       \
    __PTX("!$0", T, not_##type, T)                                                                                \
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

#define __INSTRUCTION(result, name) __device__ inline result __ptx_##name

__PTX("$0.to_bits()", unsigned, bits_of_single, float) __PTX("$0.to_bits()", unsigned long, bits_of_double, double)
__PTX("f32::from_bits($0)", float, single_of_bits, unsigned) __PTX("f64::from_bits($0)", double, double_of_bits, unsigned long)
__PTX("$0 & $1", bool, and_pred, bool, bool) __PTX("$0 | $1", bool, or_pred, bool, bool) __PTX("!$0", bool, not_pred, bool)
__PTX("$0", unsigned long, cvta_to_global_u64, unsigned long) __PTX("$0", unsigned long, cvta_global_u64, unsigned long)
__PTX("$0 as u64", unsigned long, cvt_u64_u32, unsigned) __PTX("$0 as u32", unsigned, cvt_u32_u64, unsigned long)
__PTX("$0 as i64", long, cvt_s64_s32, int) __PTX("$0 as u32", unsigned, cvt_u32_u16, unsigned short)
__PTX("$0 as u16", unsigned short, cvt_u16_u32, unsigned) __PTX("$0 as f64", double, cvt_f64_f32, float)
__PTX("$0 as f32", float, cvt_rn_f32_s32, int) __PTX("$0 as f32", float, cvt_rn_f32_u32, unsigned) __PTX("$0 as f32", float, cvt_rn_f32_f64, double)
__INSTRUCTION(int, shr_s32)(int a, unsigned count) { return a >> (count < 31 ? count : 31); }
__INSTRUCTION(unsigned long, shr_u64)(unsigned long a, unsigned count) { return __ptx_shr_b64(a, count); }
__INSTRUCTION(int, mul_hi_s32)(int a, int b) { return __mulhi(a, b); }
__INSTRUCTION(unsigned long, mad_wide_u32)(unsigned a, unsigned b, unsigned long c) { return (unsigned long)a * b + c; }
__INSTRUCTION(unsigned long, mad_hi_u64)(unsigned long a, unsigned long b, unsigned long c) { return __ptx_mul_hi_u64(a, b) + c; }
__INSTRUCTION(int, dp4a_s32_s32)(int a, int b, int c) { return __dp4a(a, b, c); }
__INSTRUCTION(unsigned, dp4a_u32_u32)(unsigned a, unsigned b, unsigned c) { return __dp4a(a, b, c); }
__INSTRUCTION(unsigned, vabsdiff4_u32_u32_u32_add)(unsigned a, unsigned b, unsigned c) { return __vsadu4(a, b) + c; }

/* Without a rounding in its name, an operation may be fused with the next. */
#define __PTX_REALS(name, op)                                                                              \
    __PTX("$0 " #op " $1", float, name##_f32, float, float) __PTX("$0 " #op " $1", double, name##_f64, double, double) \
    __INSTRUCTION(float, name##_rn_f32)(float a, float b) { return __f##name##_rn(a, b); }                 \
    __INSTRUCTION(double, name##_rn_f64)(double a, double b) { return __d##name##_rn(a, b); }
__PTX_REALS(add, +) __PTX_REALS(sub, -) __PTX_REALS(mul, *)
__PTX("-$0", float, neg_f32, float)

/* What `add.cc`, `subc` and their kin are made of. */
#define __PTX_CARRIES(bits, T)                                                                                        \
    __INSTRUCTION(T, sum_##bits)(T a, T b, unsigned carry) { return a + b + carry; }                                   \
    __INSTRUCTION(unsigned, sum_##bits##_carry)(T a, T b, unsigned carry) { return a + b < a || a + b + carry < carry; } \
    __INSTRUCTION(T, difference_##bits)(T a, T b, unsigned borrow) { return a - b - borrow; }                          \
    __INSTRUCTION(unsigned, difference_##bits##_carry)(T a, T b, unsigned borrow) { return a < b || a - b < borrow; }
__PTX_CARRIES(32, unsigned) __PTX_CARRIES(64, unsigned long)

/* The third operand of a shuffle has the lane at which a segment ends, and above it the bits that tell segments apart. */
#define __PTX_SHUFFLE(name, source, relation)                                                                 \
    __INSTRUCTION(int, source_##name)(int b, int c) { int lane = __ptx_register_laneid(), fixed = c >> 8 & 31; b &= 31; return source; } \
    __INSTRUCTION(bool, shfl_sync_##name##_b32_predicate)(unsigned, int b, int c, unsigned) {                  \
        return __ptx_source_##name(b, c) relation int(__ptx_register_laneid() & c >> 8 | c & 31 & ~(c >> 8));  \
    }                                                                                                         \
    __INSTRUCTION(unsigned, shfl_sync_##name##_b32)(unsigned a, int b, int c, unsigned mask) {                 \
        return __shfl_sync(mask, a, __ptx_shfl_sync_##name##_b32_predicate(a, b, c, mask) ? __ptx_source_##name(b, c) : __ptx_register_laneid()); \
    }
__PTX_SHUFFLE(up, lane - b, >=) __PTX_SHUFFLE(down, lane + b, <=) __PTX_SHUFFLE(bfly, lane ^ b, <=)
__PTX_SHUFFLE(idx, lane & fixed | b & ~fixed, <=)
__INSTRUCTION(unsigned, vote_sync_ballot_b32)(bool holds, unsigned mask) { return __ballot_sync(mask, holds); }
__INSTRUCTION(void, bar_warp_sync)(unsigned mask) { __syncwarp(mask); }
/* Without a count every thread of the block takes part, so one barrier serves for all. */
__INSTRUCTION(void, bar_sync)(unsigned) { __syncthreads(); }
__INSTRUCTION(void, barrier_sync)(unsigned) { __syncthreads(); }
__PTX("active_mask()", unsigned, activemask_b32)
__PTX("nanosleep_for($0)", void, nanosleep_u32, unsigned)
__PTX("thread_fence_system()", void, fence)

#define __PTX_ATOMIC(name, function, T) __INSTRUCTION(T, atom_##name)(void *target, T value) { return function##_system((T *)target, value); }
__PTX_ATOMIC(add_u32, atomicAdd, unsigned) __PTX_ATOMIC(add_s32, atomicAdd, int) __PTX_ATOMIC(add_u64, atomicAdd, unsigned long)
__PTX_ATOMIC(add_f32, atomicAdd, float) __PTX_ATOMIC(add_f64, atomicAdd, double) __PTX_ATOMIC(exch_b32, atomicExch, unsigned)
__PTX_ATOMIC(min_s32, atomicMin, int) __PTX_ATOMIC(max_s32, atomicMax, int) __PTX_ATOMIC(inc_u32, atomicInc, unsigned)
__PTX_ATOMIC(and_b32, atomicAnd, unsigned) __PTX_ATOMIC(or_b32, atomicOr, unsigned)
__INSTRUCTION(unsigned, atom_cas_b32)(void *target, unsigned old, unsigned value) { return atomicCAS_system((unsigned *)target, old, value); }

/* A copy is done when it returns, which is one of the times that it allows. */
__INSTRUCTION(void, cp_async)(void *target, const void *source, unsigned bytes) {
    for (unsigned word = 0; word < bytes / 4; word++) ((unsigned *)target)[word] = ((const unsigned *)source)[word];
}
__INSTRUCTION(void, cp_async)(void *target, const void *source, unsigned bytes, unsigned given) {
    __ptx_cp_async(target, source, given);
    for (unsigned at = given / 4 * 4; at < bytes; at++) ((char *)target)[at] = at < given ? ((const char *)source)[at] : 0;
}
__INSTRUCTION(void, cp_async_commit_group)() {}
__INSTRUCTION(void, cp_async_wait_group)(unsigned) {}
__INSTRUCTION(void, cp_async_wait_all)() {}
__INSTRUCTION(void, prefetch)(const void *) {}

#endif
