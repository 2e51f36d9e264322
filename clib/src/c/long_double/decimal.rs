//! Exact conversions between `long double` and decimal digits.

use cuport::printf::{Argument, Decimal, Text};

use super::LongDouble;
use crate::c::numeral::{Input, Real, Whole, slice};

/// Numbers beyond this power of ten are infinite, and those below its inverse zero.
const MAX_POWER: i64 = 5000;

/// `digits * 2^power`, as digits and a power of ten.
fn scaled(digits: &[u8], power: i32) -> (Vec<u8>, i64) {
    const LIMB: u64 = 1_000_000_000;
    let limb = |chunk: &[u8]| chunk.iter().fold(0, |value, digit| value * 10 + u64::from(digit - b'0'));
    let mut limbs: Vec<u64> = digits.rchunks(9).map(limb).collect();
    let (base, mut remaining) = (if power < 0 { 5_u64 } else { 2 }, power.unsigned_abs());
    while remaining > 0 {
        let (factor, mut carry) = (base.pow(remaining.min(12)), 0);
        for limb in &mut limbs {
            (*limb, carry) = ((*limb * factor + carry) % LIMB, (*limb * factor + carry) / LIMB);
        }
        limbs.extend((carry > 0).then_some(carry));
        remaining = remaining.saturating_sub(12);
    }
    let text = limbs.iter().rev().flat_map(|limb| format!("{limb:09}").into_bytes());
    (text.skip_while(|&digit| digit == b'0').collect(), power.min(0).into())
}

impl LongDouble {
    /// The value of a literal, or of the number at the start of a text; zero if there is none.
    pub fn parse(text: impl Text) -> Self {
        Self::read(&mut slice(&text.to_bytes())).map_or(0.into(), |(value, _)| value)
    }

    /// Reads a number as `strtold` does, and gives its length. A hexadecimal one has 53 bits.
    pub(crate) fn read(input: Input) -> Option<(Self, usize)> {
        let real = Real::read(input)?;
        let text: Vec<u8> = (0..real.length).map(|at| input(at).to_ascii_lowercase()).collect();
        if text.contains(&b'x') || text.contains(&b'n') {
            return Some((real.double.into(), real.length));
        }
        let mut parts = text.split(|&byte| byte == b'e');
        let (number, exponent) = (parts.next()?, parts.next().and_then(|it| Whole::read(&mut slice(it), 10)));
        let fraction = number.iter().skip_while(|&&byte| byte != b'.').skip(1).count() as i64;
        let power =
            exponent.map_or(0, |it| it.value.clamp(i32::MIN.into(), i32::MAX.into()) as i64) - fraction;
        let digits = number.iter().copied().filter(u8::is_ascii_digit).skip_while(|&digit| digit == b'0');
        let magnitude = Self::from_digits(&digits.collect::<Vec<_>>(), power);
        Some((if real.double.is_sign_negative() { -magnitude } else { magnitude }, real.length))
    }

    fn from_digits(digits: &[u8], power: i64) -> Self {
        let whole =
            |digits: &[u8]| digits.iter().fold(0, |value, digit| value * 10 + u128::from(digit - b'0'));
        let magnitude = digits.len() as i64 + power;
        match power {
            _ if digits.is_empty() || magnitude < -MAX_POWER => 0.into(),
            _ if magnitude > MAX_POWER => Self::INFINITY,
            // Both operands are exact, so this rounds once.
            -27..=0 if digits.len() <= 19 => Self::from(whole(digits)) / 10_u128.pow(-power as u32).into(),
            _ => {
                let shift = 100 - (magnitude as f64 * std::f64::consts::LOG2_10) as i32;
                let (mut digits, further) = scaled(digits, shift);
                let point = (digits.len() as i64 + power + further) as usize;
                digits.resize(digits.len().max(point), b'0');
                let is_inexact = digits[point..].iter().any(|&digit| digit != b'0');
                Self::nearest(false, whole(&digits[..point]) | u128::from(is_inexact), -shift)
            }
        }
    }
}

impl From<LongDouble> for Argument<'_> {
    fn from(value: LongDouble) -> Self {
        let Some((digits, power)) = value.parts() else { return Argument::Float(value.kind()) };
        let (digits, power) = scaled(digits.to_string().as_bytes(), power);
        Argument::Decimal(Box::new(Decimal {
            nearest: value.to_f64(),
            point: digits.len() as i64 + power,
            digits,
        }))
    }
}
