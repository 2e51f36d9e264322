//! Integer intrinsics that Rust has no method for. The names are CUDA's.

use cuport_macros::intrinsic;

use super::AtomicInteger;
use crate::cpu::thread::lanes_of;

/// The position of the lowest set bit, counted from 1; 0 if there is none.
#[intrinsic("(sizeof({0}) == 4 ? __ffs((int){0}) : __ffsll((long long){0}))", pure, means = UpTo(64))]
#[inline]
pub fn ffs<T: AtomicInteger>(value: T) -> i32 {
    let bits = value.word_bits();
    if bits == 0 { 0 } else { bits.trailing_zeros() as i32 + 1 }
}

/// The position of the `offset`th set bit from `base` upwards, or downwards if it is negative, or
/// `base` itself for 0. `u32::MAX` if there is no such bit.
#[intrinsic("__fns({0}, {1} & 31u, {2})", pure)]
pub fn fns(mask: u32, base: u32, offset: i32) -> u32 {
    let (base, skipped) = (base % 32, offset.unsigned_abs().saturating_sub(1) as usize);
    let found = match offset {
        0 => lanes_of(mask & 1 << base).next(),
        1.. => lanes_of(mask & u32::MAX << base).nth(skipped),
        _ => lanes_of(mask.reverse_bits() & u32::MAX << (31 - base)).nth(skipped).map(|bit| 31 - bit),
    };
    found.map_or(u32::MAX, |bit| bit as u32)
}

/// The product of the low 24 bits of each.
#[intrinsic("__mul24({0}, {1})", pure, means = Mul24)]
#[inline]
pub fn mul24(a: i32, b: i32) -> i32 {
    (a << 8 >> 8).wrapping_mul(b << 8 >> 8)
}

/// The product of the low 24 bits of each.
#[intrinsic("__umul24({0}, {1})", pure, means = Mul24)]
#[inline]
pub fn umul24(a: u32, b: u32) -> u32 {
    (a << 8 >> 8).wrapping_mul(b << 8 >> 8)
}

macro_rules! integer_functions {
    ($($(#[$doc:meta])* $cuda:literal fn $name:ident($($parameter:ident: $ty:ty),*) -> $result:ty $body:block)*) => {$(
        $(#[$doc])*
        #[intrinsic($cuda, pure)]
        #[inline]
        pub fn $name($($parameter: $ty),*) -> $result $body
    )*};
}

#[inline]
fn join(low: u32, high: u32) -> u64 {
    u64::from(high) << 32 | u64::from(low)
}

/// The bytes of a word from the lowest, as signed or unsigned numbers.
#[inline]
fn bytes(word: u32, is_signed: bool) -> [i64; 4] {
    word.to_le_bytes().map(|byte| if is_signed { (byte as i8).into() } else { byte.into() })
}

#[inline]
fn halves(word: u32, is_signed: bool) -> [i64; 2] {
    [word as u16, (word >> 16) as u16].map(|half| if is_signed { (half as i16).into() } else { half.into() })
}

#[inline]
fn dot(a: &[i64], b: &[i64], start: impl Into<i64>) -> i64 {
    a.iter().zip(b).fold(start.into(), |sum, (a, b)| sum + a * b)
}

integer_functions! {
    /// The high half of the product.
    "__mulhi({0}, {1})" fn mulhi(a: i32, b: i32) -> i32 { ((a as i64 * b as i64) >> 32) as i32 }
    /// The high half of the product.
    "__umulhi({0}, {1})" fn umulhi(a: u32, b: u32) -> u32 { ((a as u64 * b as u64) >> 32) as u32 }
    /// The high half of the product.
    "__mul64hi({0}, {1})" fn mul64hi(a: i64, b: i64) -> i64 { ((a as i128 * b as i128) >> 64) as i64 }
    /// The high half of the product.
    "__umul64hi({0}, {1})" fn umul64hi(a: u64, b: u64) -> u64 { ((a as u128 * b as u128) >> 64) as u64 }

    /// The mean, rounded down.
    "(({0} & {1}) + (({0} ^ {1}) >> 1))" fn hadd(a: i32, b: i32) -> i32 { ((a as i64 + b as i64) >> 1) as i32 }
    /// The mean, rounded down.
    "__uhadd({0}, {1})" fn uhadd(a: u32, b: u32) -> u32 { a.midpoint(b) }
    /// The mean, rounded up.
    "__rhadd({0}, {1})" fn rhadd(a: i32, b: i32) -> i32 { ((a as i64 + b as i64 + 1) >> 1) as i32 }
    /// The mean, rounded up.
    "__urhadd({0}, {1})" fn urhadd(a: u32, b: u32) -> u32 { !(!a).midpoint(!b) }
    /// `|a - b| + sum`.
    "__sad({0}, {1}, {2})" fn sad(a: i32, b: i32, sum: u32) -> u32 { a.abs_diff(b).wrapping_add(sum) }
    /// `|a - b| + sum`.
    "__usad({0}, {1}, {2})" fn usad(a: u32, b: u32, sum: u32) -> u32 { a.abs_diff(b).wrapping_add(sum) }

    /// Four of the eight bytes, each chosen by the low three bits of a nibble of the selector.
    "__byte_perm({0}, {1}, {2} & 0x7777u)" fn byte_perm(low: u32, high: u32, selector: u32) -> u32 {
        let source = join(low, high).to_le_bytes();
        u32::from_le_bytes([0, 4, 8, 12].map(|nibble| source[(selector >> nibble & 7) as usize]))
    }

    /// The high word of the pair, shifted left by `shift % 32`.
    "__funnelshift_l({0}, {1}, {2})" fn funnelshift_l(low: u32, high: u32, shift: u32) -> u32 {
        (join(low, high) << (shift % 32) >> 32) as u32
    }
    /// The high word of the pair, shifted left by at most 32.
    "__funnelshift_lc({0}, {1}, {2})" fn funnelshift_lc(low: u32, high: u32, shift: u32) -> u32 {
        (join(low, high) << shift.min(32) >> 32) as u32
    }
    /// The low word of the pair, shifted right by `shift % 32`.
    "__funnelshift_r({0}, {1}, {2})" fn funnelshift_r(low: u32, high: u32, shift: u32) -> u32 {
        (join(low, high) >> (shift % 32)) as u32
    }
    /// The low word of the pair, shifted right by at most 32.
    "__funnelshift_rc({0}, {1}, {2})" fn funnelshift_rc(low: u32, high: u32, shift: u32) -> u32 {
        (join(low, high) >> shift.min(32)) as u32
    }

    /// `len` bits from position `start`: PTX's `bfe.u32`. Only the low byte of each counts.
    "(({1} & 255) > 31 ? 0 : {0} >> ({1} & 31) & (({2} & 255) > 31 ? ~0u : ~(~0u << ({2} & 31))))"
    fn bit_field_extract(word: u32, start: u32, len: u32) -> u32 {
        word.unbounded_shr(start & 255) & !u32::MAX.unbounded_shl(len & 255)
    }
    /// The word with `len` bits from position `start` replaced by the field's low ones: PTX's `bfi.b32`.
    "[](unsigned f, unsigned w, unsigned s, unsigned n) { \
        asm(\"bfi.b32 %0, %1, %0, %2, %3;\" : \"+r\"(w) : \"r\"(f), \"r\"(s & 255), \"r\"(n & 255)); return w; \
    }({0}, {1}, {2}, {3})"
    fn bit_field_insert(field: u32, word: u32, start: u32, len: u32) -> u32 {
        let mask = (!u32::MAX.unbounded_shl(len & 255)).unbounded_shl(start & 255);
        word & !mask | field.unbounded_shl(start & 255) & mask
    }
    /// Bit by bit, the entry `4a + 2b + c` of a truth table: PTX's `lop3.b32`.
    "[](unsigned a, unsigned b, unsigned c, unsigned table) { \
        unsigned bits = 0; \
        for (int i = 0; i < 8; i++) \
            if (table >> i & 1) bits |= (i & 4 ? a : ~a) & (i & 2 ? b : ~b) & (i & 1 ? c : ~c); \
        return bits; \
    }({0}, {1}, {2}, {3})"
    fn ternary_logic(a: u32, b: u32, c: u32, table: u32) -> u32 {
        let pick = |word: u32, bit: usize| if bit != 0 { word } else { !word };
        lanes_of(table & 255).fold(0, |bits, i| bits | pick(a, i & 4) & pick(b, i & 2) & pick(c, i & 1))
    }

    /// Adds the dot product of the bytes to `sum`.
    "__dp4a({0}, {1}, {2})" fn dp4a(a: i32, b: i32, sum: i32) -> i32 {
        dot(&bytes(a as u32, true), &bytes(b as u32, true), sum) as i32
    }
    /// Adds the dot product of the bytes to `sum`.
    "__dp4a({0}, {1}, {2})" fn udp4a(a: u32, b: u32, sum: u32) -> u32 {
        dot(&bytes(a, false), &bytes(b, false), sum) as u32
    }
    /// Adds the dot product of the halves of `a` and the low bytes of `b` to `sum`.
    "__dp2a_lo({0}, {1}, {2})" fn dp2a_lo(a: i32, b: i32, sum: i32) -> i32 {
        dot(&halves(a as u32, true), &bytes(b as u32, true), sum) as i32
    }
    /// Adds the dot product of the halves of `a` and the low bytes of `b` to `sum`.
    "__dp2a_lo({0}, {1}, {2})" fn udp2a_lo(a: u32, b: u32, sum: u32) -> u32 {
        dot(&halves(a, false), &bytes(b, false), sum) as u32
    }
    /// Adds the dot product of the halves of `a` and the high bytes of `b` to `sum`.
    "__dp2a_hi({0}, {1}, {2})" fn dp2a_hi(a: i32, b: i32, sum: i32) -> i32 {
        dot(&halves(a as u32, true), &bytes(b as u32, true)[2..], sum) as i32
    }
    /// Adds the dot product of the halves of `a` and the high bytes of `b` to `sum`.
    "__dp2a_hi({0}, {1}, {2})" fn udp2a_hi(a: u32, b: u32, sum: u32) -> u32 {
        dot(&halves(a, false), &bytes(b, false)[2..], sum) as u32
    }
}
