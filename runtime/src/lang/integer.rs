//! The methods of integers that kernels can call.

use std::ops::{
    BitAnd, BitAndAssign, BitOr, BitOrAssign, BitXor, BitXorAssign, Not, Shl, ShlAssign, Shr, ShrAssign,
};

use super::Number;
use crate::{device, intrinsic, memory};

/// An integer of up to 64 bits. It has what a [`Number`] has, bit operators and [`IntegerMethods`],
/// and can be an index.
pub trait Integer: IntegerMethods {}

/// The operators of integers.
pub trait BitOperators:
    Number
    + memory::Integer
    + Not<Output = Self>
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
    + Shl<u32, Output = Self>
    + Shr<u32, Output = Self>
    + BitAndAssign
    + BitOrAssign
    + BitXorAssign
    + ShlAssign<u32>
    + ShrAssign<u32>
{
}

/// The methods of an [`Integer`]. Each means what the standard library's does without overflow checks.
#[device]
#[allow(missing_docs)]
pub trait IntegerMethods: BitOperators {
    /// The unsigned integer of the same size.
    type Unsigned: Number;
    /// The signed integer of the same size.
    type Signed: Number;

    const BITS: u32;

    #[inline]
    fn wrapping_add(self, other: Self) -> Self {
        self + other
    }

    #[inline]
    fn wrapping_sub(self, other: Self) -> Self {
        self - other
    }

    #[inline]
    fn wrapping_mul(self, other: Self) -> Self {
        self * other
    }

    #[inline]
    fn wrapping_div(self, other: Self) -> Self {
        self / other
    }

    #[inline]
    fn wrapping_rem(self, other: Self) -> Self {
        self % other
    }

    #[inline]
    fn wrapping_neg(self) -> Self {
        Self::ZERO - self
    }

    #[inline]
    fn wrapping_abs(self) -> Self {
        self.abs()
    }

    #[inline]
    fn wrapping_shl(self, count: u32) -> Self {
        self << (count & (Self::BITS - 1))
    }

    #[inline]
    fn wrapping_shr(self, count: u32) -> Self {
        self >> (count & (Self::BITS - 1))
    }

    #[inline]
    fn wrapping_pow(mut self, mut exponent: u32) -> Self {
        let mut power = Self::ONE;
        while exponent != 0 {
            if exponent & 1 != 0 {
                power *= self;
            }
            self *= self;
            exponent >>= 1;
        }
        power
    }

    #[inline]
    fn pow(self, exponent: u32) -> Self {
        self.wrapping_pow(exponent)
    }

    #[inline]
    fn checked_add(self, other: Self) -> Option<Self> {
        let sum = self + other;
        if (sum < self) == (other < Self::ZERO) { Some(sum) } else { None }
    }

    #[inline]
    fn checked_sub(self, other: Self) -> Option<Self> {
        let difference = self - other;
        if (difference > self) == (other < Self::ZERO) { Some(difference) } else { None }
    }

    #[inline]
    fn saturating_add(self, other: Self) -> Self {
        self.checked_add(other).unwrap_or(if other < Self::ZERO { Self::MIN } else { Self::MAX })
    }

    #[inline]
    fn saturating_sub(self, other: Self) -> Self {
        self.checked_sub(other).unwrap_or(if other < Self::ZERO { Self::MAX } else { Self::MIN })
    }

    #[inline]
    fn cast_unsigned(self) -> Self::Unsigned {
        Self::Unsigned::of(self)
    }

    #[inline]
    fn cast_signed(self) -> Self::Signed {
        Self::Signed::of(self)
    }

    #[inline]
    fn unsigned_abs(self) -> Self::Unsigned {
        self.abs().cast_unsigned()
    }

    #[inline]
    fn abs_diff(self, other: Self) -> Self::Unsigned {
        (self.max(other) - self.min(other)).cast_unsigned()
    }

    #[inline]
    fn signum(self) -> Self {
        Self::of((self > Self::ZERO) as i32 - (self < Self::ZERO) as i32)
    }

    #[inline]
    fn div_ceil(self, divisor: Self) -> Self {
        let remainder = self % divisor;
        let rounded_down = remainder != Self::ZERO && (remainder < Self::ZERO) == (divisor < Self::ZERO);
        self / divisor + Self::of(rounded_down as i32)
    }

    #[inline]
    fn next_multiple_of(self, divisor: Self) -> Self {
        self.div_ceil(divisor) * divisor
    }

    #[inline]
    fn is_multiple_of(self, divisor: Self) -> bool {
        if divisor == Self::ZERO { self == Self::ZERO } else { self % divisor == Self::ZERO }
    }

    #[inline]
    fn rem_euclid(self, divisor: Self) -> Self {
        let remainder = self % divisor;
        if remainder < Self::ZERO { remainder + divisor.abs() } else { remainder }
    }

    #[inline]
    fn div_euclid(self, divisor: Self) -> Self {
        if self % divisor < Self::ZERO { self / divisor - divisor.signum() } else { self / divisor }
    }

    #[inline]
    fn count_ones(self) -> u32 {
        let bits = u64::of(self.cast_unsigned());
        if Self::BITS > 32 { ones(bits as u32) + ones((bits >> 32) as u32) } else { ones(bits as u32) }
    }

    #[inline]
    fn count_zeros(self) -> u32 {
        Self::BITS - self.count_ones()
    }

    #[inline]
    fn leading_zeros(self) -> u32 {
        let bits = u64::of(self.cast_unsigned());
        if Self::BITS > 32 { zeros_above_wide(bits) } else { zeros_above(bits as u32) - (32 - Self::BITS) }
    }

    #[inline]
    fn trailing_zeros(self) -> u32 {
        self.reverse_bits().leading_zeros()
    }

    #[inline]
    fn reverse_bits(self) -> Self {
        Self::of(reversed(u64::of(self)) >> (64 - Self::BITS))
    }

    #[inline]
    fn swap_bytes(self) -> Self {
        let (bits, mut swapped) = (u64::of(self), 0);
        #[unroll]
        for byte in 0..Self::BITS / 8 {
            swapped = swapped << 8 | bits >> (8 * byte) & 0xff;
        }
        Self::of(swapped)
    }

    #[inline]
    fn rotate_left(self, count: u32) -> Self {
        let count = count & (Self::BITS - 1);
        self << count | Self::of(u64::of(self.cast_unsigned()) >> (Self::BITS - count))
    }

    #[inline]
    fn rotate_right(self, count: u32) -> Self {
        self.rotate_left(Self::BITS - count)
    }

    #[inline]
    fn is_power_of_two(self) -> bool {
        self.count_ones() == 1
    }

    #[inline]
    fn next_power_of_two(self) -> Self {
        if self <= Self::ONE {
            Self::ONE
        } else {
            Self::ONE << (Self::BITS - (self - Self::ONE).leading_zeros())
        }
    }

    #[inline]
    fn ilog2(self) -> u32 {
        assert!(self > Self::ZERO, "the argument of `ilog2` is not positive");
        Self::BITS - 1 - self.leading_zeros()
    }
}

#[inline]
#[intrinsic("({R})__popc({0})", pure, means = UpTo(32))]
fn ones(bits: u32) -> u32 {
    bits.count_ones()
}

#[inline]
#[intrinsic("({R})__clz((int){0})", pure, means = UpTo(32))]
fn zeros_above(bits: u32) -> u32 {
    bits.leading_zeros()
}

#[inline]
#[intrinsic("({R})__clzll((long long){0})", pure, means = UpTo(64))]
fn zeros_above_wide(bits: u64) -> u32 {
    bits.leading_zeros()
}

#[inline]
#[intrinsic("__brevll({0})", pure)]
fn reversed(bits: u64) -> u64 {
    bits.reverse_bits()
}

macro_rules! integers {
    ($($signed:ty, $unsigned:ty;)*) => {$(
        integers!($signed: $signed, $unsigned);
        integers!($unsigned: $signed, $unsigned);
    )*};
    ($ty:ty: $signed:ty, $unsigned:ty) => {
        impl Integer for $ty {}
        impl BitOperators for $ty {}

        #[device]
        impl IntegerMethods for $ty {
            type Unsigned = $unsigned;
            type Signed = $signed;

            const BITS: u32 = <$ty>::BITS;
        }
    };
}

integers! {
    i8, u8;
    i16, u16;
    i32, u32;
    i64, u64;
    isize, usize;
}
