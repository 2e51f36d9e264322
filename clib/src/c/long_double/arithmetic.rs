//! The operators of `long double`, and the functions whose results are exact.
//!
//! Where an operand is zero, infinite or NaN, `f64` gives the answer.

use std::ops::{Add, Div, Mul, Neg, Sub};

use super::{LongDouble, SIGN};

impl Neg for LongDouble {
    type Output = Self;

    fn neg(self) -> Self {
        Self::new(self.significand, self.sign_and_exponent ^ SIGN)
    }
}

impl Add for LongDouble {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        let (large, small) = if self.abs() < other.abs() { (other, self) } else { (self, other) };
        let ((digits, power), (lesser, lesser_power)) = match (large.parts(), small.parts()) {
            (Some(large), Some(small)) => (large, small),
            (Some(_), None) if !small.is_nonzero() => return large,
            _ => return (self.kind() + other.kind()).into(),
        };
        let (digits, lesser, gap) = (digits << 62, lesser << 62, (power - lesser_power).min(127));
        let lesser = lesser >> gap | u128::from(lesser >> gap << gap != lesser);
        let is_sum = self.is_sign_negative() == other.is_sign_negative();
        let result = if is_sum { digits + lesser } else { digits - lesser };
        Self::nearest(large.is_sign_negative() && result != 0, result, power - 62)
    }
}

impl Sub for LongDouble {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self + -other
    }
}

impl Mul for LongDouble {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        let kind = self.kind() * other.kind();
        let Some((left, right)) = self.parts().zip(other.parts()) else { return kind.into() };
        Self::nearest(kind < 0.0, left.0 * right.0, left.1 + right.1)
    }
}

impl Div for LongDouble {
    type Output = Self;

    fn div(self, other: Self) -> Self {
        let kind = self.kind() / other.kind();
        let Some((left, right)) = self.parts().zip(other.parts()) else { return kind.into() };
        let (high, rest) = ((left.0 << 64) / right.0, ((left.0 << 64) % right.0) << 4);
        let digits = (high << 4) | (rest / right.0) | u128::from(rest % right.0 != 0);
        Self::nearest(kind < 0.0, digits, left.1 - right.1 - 68)
    }
}

impl LongDouble {
    /// `fabsl`.
    pub fn abs(self) -> Self {
        Self::new(self.significand, self.sign_and_exponent & !SIGN)
    }

    /// `sqrtl`.
    pub fn sqrt(self) -> Self {
        let Some((digits, power)) = self.parts().filter(|_| !self.is_sign_negative()) else {
            return self.kind().sqrt().into();
        };
        let shift = 64 - (power & 1);
        let root = (digits << shift).isqrt();
        let is_above_half = (digits << shift) - root * root > root;
        Self::nearest(false, root + u128::from(is_above_half), (power - shift) / 2)
    }

    /// `truncl`.
    pub fn trunc(self) -> Self {
        match self.parts() {
            Some((digits, power @ ..0)) => {
                Self::nearest(self.is_sign_negative(), digits >> (-power).min(64), 0)
            }
            _ => self,
        }
    }

    /// `floorl`.
    pub fn floor(self) -> Self {
        if self.trunc() > self { self.trunc() - 1.into() } else { self.trunc() }
    }

    /// `ceill`.
    pub fn ceil(self) -> Self {
        -(-self).floor()
    }

    /// `roundl`.
    pub fn round(self) -> Self {
        if (self - self.trunc()).abs() >= 0.5.into() {
            self.trunc() + self.kind().into()
        } else {
            self.trunc()
        }
    }
}
