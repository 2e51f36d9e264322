//! Steps towards a narrower float that leave its own rounding right.
//!
//! Rounding twice can land on the wrong side of a tie. It cannot if the first rounding is to odd: of the
//! two neighbours of an inexact value it takes the one whose last bit is set.

use cuport::prelude::*;

/// Which way a conversion rounds.
#[derive(Clone, Copy, Debug, Device, DevicePartialEq)]
pub enum Direction {
    /// Towards zero.
    ToZero,
    /// Towards positive infinity.
    Up,
    /// Towards negative infinity.
    Down,
}

#[device]
pub(crate) fn f32_to_odd(value: f64) -> f32 {
    let nearest = value as f32;
    if nearest as f64 == value || value.is_nan() {
        return nearest;
    }
    let is_beyond = (nearest as f64).abs() > value.abs();
    f32::from_bits((nearest.to_bits() - is_beyond as u32) | 1)
}

#[device]
pub(crate) fn f64_to_odd(value: u64) -> f64 {
    let is_inexact = value & 0x7ff != 0;
    (if value >> 53 == 0 { value } else { value & !0x7ff | (is_inexact as u64) << 11 }) as f64
}

/// `a * b + c`, of values whose product is exact in `f64`.
pub(crate) fn fused_to_odd(a: f32, b: f32, c: f32) -> f32 {
    let (product, addend) = (f64::from(a) * f64::from(b), f64::from(c));
    let sum = product + addend;
    let part = sum - product;
    let lost = (product - (sum - part)) + (addend - part);
    let needs_a_step = sum.is_finite() && lost != 0.0 && sum.to_bits() & 1 == 0;
    f32_to_odd(match needs_a_step {
        true if lost > 0.0 => sum.next_up(),
        true => sum.next_down(),
        false => sum,
    })
}

/// The bits of `value` rounded in a direction, from those of the nearest float, whose value is `nearest`.
#[device]
pub(crate) fn directed(value: f32, nearest: f32, bits: u16, direction: Direction) -> u16 {
    let wants_larger = direction == if value < 0.0 { Direction::Down } else { Direction::Up };
    if wants_larger {
        bits + (nearest.abs() < value.abs()) as u16
    } else {
        bits - (nearest.abs() > value.abs()) as u16
    }
}
