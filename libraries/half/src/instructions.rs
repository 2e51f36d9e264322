//! The CUDA behind the intrinsics. Each function takes a value or a pair, and tells them by their size.

pub const INSTRUCTIONS: &str = r#"
template <class To, class From> __device__ __forceinline__ To same_bits(From from) {
    To to = {};
    memcpy(&to, &from, sizeof(To) < sizeof(From) ? sizeof(To) : sizeof(From));
    return to;
}
#define SMALL_UNARY(name, To, to, From, from, code)                      \
    template <class R, class T> __device__ __forceinline__ R name(T x) { \
        To r;                                                            \
        asm(code : to(r) : from(same_bits<From>(x)));                    \
        return same_bits<R>(r);                                          \
    }
#define SMALL_ASM(Word, kind, code)                                                                             \
    Word r;                                                                                                     \
    asm(code : "=" kind(r) : kind(same_bits<Word>(a)), kind(same_bits<Word>(b)), kind(same_bits<Word>(c))); \
    return same_bits<T>(r);
#define SMALL_OPERATION(name, opcode, operands)                                    \
    template <class T> __device__ __forceinline__ T name(T a, T b, T c = T()) {    \
        if (sizeof(T) == 2) { SMALL_ASM(unsigned short, "h", opcode " " operands) } \
        else { SMALL_ASM(unsigned, "r", opcode "x2 " operands) }                   \
    }
#define SMALL_BINARY(name, opcode) SMALL_OPERATION(name, opcode, "%0, %1, %2;")
#define SMALL_ATOMIC(name, opcode)                                                                               \
    template <class T> __device__ __forceinline__ T name(T* p, T x) {                                            \
        unsigned short one;                                                                                      \
        unsigned two;                                                                                            \
        if (sizeof(T) == 2)                                                                                      \
            asm volatile(opcode " %0, [%1], %2;" : "=h"(one) : "l"(p), "h"(same_bits<unsigned short>(x)) : "memory"); \
        else asm volatile(opcode "x2 %0, [%1], %2;" : "=r"(two) : "l"(p), "r"(same_bits<unsigned>(x)) : "memory"); \
        return sizeof(T) == 2 ? same_bits<T>(one) : same_bits<T>(two);                                           \
    }

SMALL_UNARY(f16_from_f32, unsigned short, "=h", float, "f", "cvt.rn.f16.f32 %0, %1;")
SMALL_UNARY(f16_to_f32, float, "=f", unsigned short, "h", "cvt.f32.f16 %0, %1;")
SMALL_BINARY(f16_add, "add.f16")
SMALL_BINARY(f16_sub, "sub.f16")
SMALL_BINARY(f16_mul, "mul.f16")
SMALL_OPERATION(f16_fma, "fma.rn.f16", "%0, %1, %2, %3;")
SMALL_ATOMIC(f16_atomic_add, "atom.add.noftz.f16")

template <class R, class T> __device__ __forceinline__ R bf16_to_f32(T x) {
    return __uint_as_float((unsigned)same_bits<unsigned short>(x) << 16);
}
#if __CUDA_ARCH__ >= 800
SMALL_UNARY(bf16_from_f32, unsigned short, "=h", float, "f", "cvt.rn.bf16.f32 %0, %1;")
SMALL_OPERATION(bf16_fma, "fma.rn.bf16", "%0, %1, %2, %3;")
#else
template <class R> __device__ __forceinline__ R bf16_from_f32(float x) {
    unsigned bits = __float_as_uint(x);
    return same_bits<R>(x != x ? 0x7fff : (bits + 0x7fff + (bits >> 16 & 1)) >> 16);
}
// Rounding to odd first keeps the second rounding right.
__device__ __forceinline__ unsigned bf16_fma_high(unsigned a, unsigned b, unsigned c) {
    float x = bf16_to_f32<float>(a >> 16), y = bf16_to_f32<float>(b >> 16), z = bf16_to_f32<float>(c >> 16);
    unsigned is_inexact = __fmaf_rd(x, y, z) != __fmaf_ru(x, y, z);
    return bf16_from_f32<unsigned>(__uint_as_float(__float_as_uint(__fmaf_rz(x, y, z)) | is_inexact));
}
template <class T> __device__ __forceinline__ T bf16_fma(T a, T b, T c) {
    unsigned x = same_bits<unsigned>(a), y = same_bits<unsigned>(b), z = same_bits<unsigned>(c);
    return same_bits<T>(bf16_fma_high(x, y, z) << 16 | bf16_fma_high(x << 16, y << 16, z << 16));
}
#endif
#if __CUDA_ARCH__ >= 900
SMALL_BINARY(bf16_add, "add.bf16")
SMALL_BINARY(bf16_sub, "sub.bf16")
SMALL_BINARY(bf16_mul, "mul.bf16")
SMALL_ATOMIC(bf16_atomic_add, "atom.add.noftz.bf16")
#else
template <class T> __device__ __forceinline__ T bf16_add(T a, T b) { return bf16_fma(a, same_bits<T>(0x3f803f80), b); }
template <class T> __device__ __forceinline__ T bf16_sub(T a, T b) { return bf16_fma(b, same_bits<T>(0xbf80bf80), a); }
template <class T> __device__ __forceinline__ T bf16_mul(T a, T b) { return bf16_fma(a, b, same_bits<T>(0x80008000)); }
template <class Word, class T> __device__ __forceinline__ T bf16_add_by_swaps(Word* p, T x) {
    for (Word old = *p;;) {
        Word seen = atomicCAS(p, old, same_bits<Word>(bf16_add(same_bits<T>(old), x)));
        if (seen == old) return same_bits<T>(old);
        old = seen;
    }
}
template <class T> __device__ __forceinline__ T bf16_atomic_add(T* p, T x) {
    return sizeof(T) == 2 ? bf16_add_by_swaps((unsigned short*)p, x) : bf16_add_by_swaps((unsigned*)p, x);
}
#endif
"#;
