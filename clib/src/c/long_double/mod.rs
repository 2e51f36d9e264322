//! `long double`: x87's 80-bit format, computed in software and rounded to nearest.

mod arithmetic;
mod decimal;
#[cfg(test)]
mod tests;

use std::cmp::Ordering;

use cuport::Storable;
use cuport::memory::{Access, MemoryCell};

use crate::Object;

const BIAS: i32 = 16383;
const SIGN: u16 = 1 << 15;
/// The exponent field of infinities and NaNs.
const SPECIAL: u16 = SIGN - 1;
const LEADING_BIT: u64 = 1 << 63;
/// The weight of the last bit of the smallest numbers, as a power of two.
const LEAST_POWER: i32 = 1 - BIAS - 63;

/// C's `long double`, with its bytes on x86-64.
#[derive(Clone, Copy, Debug, Storable)]
#[storable(cell = LongDoubleCell)]
#[repr(align(16))]
pub struct LongDouble {
    significand: u64,
    sign_and_exponent: u16,
}

impl Object for LongDouble {}

/// Rounds `digits * 2^power` to this many bits, none of which weighs less than `2^least_power`.
fn rounded(digits: u128, power: i32, bits: u32, least_power: i32) -> (u128, i32) {
    let dropped = (128 - digits.leading_zeros() as i32 - bits as i32).max(least_power - power);
    if dropped <= 0 {
        return (digits << -dropped, power + dropped);
    }
    let Some(half) = 1_u128.checked_shl(dropped as u32 - 1) else { return (0, power + dropped) };
    let (kept, rest) = (digits >> (dropped - 1) >> 1, digits & (half | (half - 1)));
    (kept + u128::from(rest > half || (rest == half && kept & 1 == 1)), power + dropped)
}

impl LongDouble {
    /// The greatest finite value.
    pub const MAX: Self = Self::new(u64::MAX, SPECIAL - 1);
    /// The least finite value.
    pub const MIN: Self = Self::new(u64::MAX, SIGN | (SPECIAL - 1));
    /// The least positive normal value.
    pub const MIN_POSITIVE: Self = Self::new(LEADING_BIT, 1);
    /// The gap above 1.
    pub const EPSILON: Self = Self::new(LEADING_BIT, BIAS as u16 - 63);
    /// Infinity.
    pub const INFINITY: Self = Self::new(LEADING_BIT, SPECIAL);
    /// Not a number.
    pub const NAN: Self = Self::new(3 << 62, SPECIAL);

    const fn new(significand: u64, sign_and_exponent: u16) -> Self {
        LongDouble { significand, sign_and_exponent }
    }

    /// The value nearest to `digits * 2^power`. A last bit far down may stand for further ones.
    fn nearest(is_negative: bool, digits: u128, power: i32) -> Self {
        let (digits, power) = if digits == 0 { (0, 0) } else { rounded(digits, power, 64, LEAST_POWER) };
        let carry = (digits >> 64) as u32;
        let (significand, exponent) = ((digits >> carry) as u64, power + carry as i32 - LEAST_POWER + 1);
        let magnitude = match significand {
            ..LEADING_BIT => Self::new(significand, 0),
            _ if exponent >= SPECIAL.into() => Self::INFINITY,
            _ => Self::new(significand, exponent as u16),
        };
        if is_negative { -magnitude } else { magnitude }
    }

    /// For a finite number other than zero, its magnitude as 64 significant bits and a power of two.
    fn parts(self) -> Option<(u128, i32)> {
        let (exponent, spare) = (self.sign_and_exponent & SPECIAL, self.significand.leading_zeros());
        (exponent != SPECIAL && spare < 64).then(|| {
            ((self.significand << spare).into(), i32::from(exponent.max(1)) - 1 + LEAST_POWER - spare as i32)
        })
    }

    /// An `f64` of the same sign and kind: 0, 1, infinity or NaN.
    fn kind(self) -> f64 {
        let magnitude = match (self.sign_and_exponent & SPECIAL, self.significand) {
            (SPECIAL, LEADING_BIT) => f64::INFINITY,
            (SPECIAL, _) => f64::NAN,
            (_, significand) => u8::from(significand != 0).into(),
        };
        if self.is_sign_negative() { -magnitude } else { magnitude }
    }

    fn narrowed(self, bits: u32, least_power: i32) -> f64 {
        let Some((digits, power)) = self.parts() else { return self.kind() };
        let (digits, power) = rounded(digits, power, bits, least_power);
        // In two steps, since one factor could overflow where the product does not.
        digits as f64 * 2_f64.powi(power / 2) * 2_f64.powi(power - power / 2) * self.kind()
    }

    /// Whether its sign bit is set.
    pub fn is_sign_negative(self) -> bool {
        self.sign_and_exponent & SIGN != 0
    }

    /// Its value as a condition.
    pub fn is_nonzero(self) -> bool {
        self.kind() != 0.0
    }

    /// The nearest `double`.
    pub fn to_f64(self) -> f64 {
        self.narrowed(f64::MANTISSA_DIGITS, -1074)
    }

    /// The nearest `float`.
    pub fn to_f32(self) -> f32 {
        self.narrowed(f32::MANTISSA_DIGITS, -149) as f32
    }

    /// Its whole part; unspecified beyond 126 bits.
    pub fn to_integer(self) -> i128 {
        let magnitude = match self.parts() {
            Some((digits, power @ 0..)) => digits << power.min(63),
            Some((digits, power)) => digits >> (-power).min(64),
            None => 0,
        };
        magnitude as i128 * self.kind() as i8 as i128
    }

    /// Its ten bytes.
    pub(crate) fn to_bytes(self) -> Vec<u8> {
        [&self.significand.to_le_bytes()[..], &self.sign_and_exponent.to_le_bytes()].concat()
    }
}

/// The conversions of a value that is in memory.
impl<A: Access> LongDoubleCell<A> {
    /// See [`LongDouble::is_nonzero`].
    pub fn is_nonzero(&self) -> bool {
        self.get().is_nonzero()
    }

    /// See [`LongDouble::to_f64`].
    pub fn to_f64(&self) -> f64 {
        self.get().to_f64()
    }

    /// See [`LongDouble::to_f32`].
    pub fn to_f32(&self) -> f32 {
        self.get().to_f32()
    }

    /// See [`LongDouble::to_integer`].
    pub fn to_integer(&self) -> i128 {
        self.get().to_integer()
    }
}

impl From<f64> for LongDouble {
    fn from(value: f64) -> Self {
        let (exponent, fraction) =
            ((value.to_bits() >> 52 & 0x7ff) as i32, value.to_bits() & ((1 << 52) - 1));
        let magnitude = match exponent {
            0 => Self::nearest(false, fraction.into(), -1074),
            0x7ff => Self::new(LEADING_BIT | fraction << 11, SPECIAL),
            _ => Self::nearest(false, (fraction | 1 << 52).into(), exponent - 1075),
        };
        if value.is_sign_negative() { -magnitude } else { magnitude }
    }
}

impl From<f32> for LongDouble {
    fn from(value: f32) -> Self {
        f64::from(value).into()
    }
}

impl From<u128> for LongDouble {
    fn from(value: u128) -> Self {
        Self::nearest(false, value, 0)
    }
}

macro_rules! from_integers {
    ($($ty:ty),*) => {$(
        impl From<$ty> for LongDouble {
            fn from(value: $ty) -> Self {
                let value = i128::from(value);
                Self::nearest(value < 0, value.unsigned_abs(), 0)
            }
        }
    )*};
}

from_integers!(bool, i8, i16, i32, i64, i128, u8, u16, u32, u64);

impl PartialEq for LongDouble {
    fn eq(&self, other: &Self) -> bool {
        self.partial_cmp(other) == Some(Ordering::Equal)
    }
}

impl PartialOrd for LongDouble {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        let by_kind = self.kind().partial_cmp(&other.kind())?;
        let magnitude = |value: &Self| value.parts().map(|(digits, power)| (power, digits));
        let by_magnitude = magnitude(self).cmp(&magnitude(other));
        Some(by_kind.then(if self.is_sign_negative() { by_magnitude.reverse() } else { by_magnitude }))
    }
}
