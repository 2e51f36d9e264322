//! The element types that `cudaDataType` names, and a number that holds any of them.

use std::ops::{Add, Div, Mul, Sub};

use cuport::memory::{PtrMut, RawPtr, Storable};
use half::{bf16, f16};

use crate::{Failure, Outcome};

/// An element type, numbered as in `cudaDataType`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
pub enum DataType {
    /// `float`
    F32 = 0,
    /// `double`
    F64 = 1,
    /// `__half`
    F16 = 2,
    /// `int8_t`
    I8 = 3,
    /// `cuComplex`
    C32 = 4,
    /// `cuDoubleComplex`
    C64 = 5,
    /// `int`
    I32 = 10,
    /// `__nv_bfloat16`
    Bf16 = 14,
}

use DataType::*;

impl DataType {
    /// The type with this number.
    pub fn numbered(number: u32) -> Outcome<Self> {
        let known = [F32, F64, F16, I8, C32, C64, I32, Bf16].into_iter().find(|&ty| ty as u32 == number);
        known.ok_or_else(|| Failure::Unsupported(format!("cuport has no data type {number}")))
    }

    /// The bytes of an element, which are also its alignment.
    pub fn size(self) -> usize {
        match self {
            I8 => 1,
            F16 | Bf16 => 2,
            F32 | I32 => 4,
            F64 | C32 => 8,
            C64 => 16,
        }
    }

    /// Whether it has an imaginary part.
    pub fn is_complex(self) -> bool {
        matches!(self, C32 | C64)
    }

    /// The type of its real part.
    pub fn real(self) -> Self {
        match self {
            C32 => F32,
            C64 => F64,
            other => other,
        }
    }

    #[inline]
    pub(crate) fn read(self, start: RawPtr, index: usize) -> Value {
        macro_rules! read {
            ($ty:ty) => {
                (PtrMut::<$ty>::from_raw(start) + index).read()
            };
        }
        let pair = |[re, im]: [f64; 2]| Value { re, im };
        match self {
            F32 => f64::from(read!(f32)).into(),
            F64 => read!(f64).into(),
            F16 => f16::from_bits(read!(u16)).to_f64().into(),
            Bf16 => bf16::from_bits(read!(u16)).to_f64().into(),
            I8 => f64::from(read!(i8)).into(),
            I32 => f64::from(read!(i32)).into(),
            C32 => pair(read!([f32; 2]).map(f64::from)),
            C64 => pair(read!([f64; 2])),
        }
    }

    #[inline]
    pub(crate) fn write(self, start: RawPtr, index: usize, Value { re, im }: Value) {
        fn store<T: Storable>(start: RawPtr, index: usize, value: T) {
            (PtrMut::<T>::from_raw(start) + index).write(value);
        }
        match self {
            F32 => store(start, index, re as f32),
            F64 => store(start, index, re),
            F16 => store(start, index, f16::from_f32(re as f32).to_bits()),
            Bf16 => store(start, index, bf16::from_f32(re as f32).to_bits()),
            I8 => store(start, index, re as i8),
            I32 => store(start, index, re as i64 as i32),
            C32 => store(start, index, [re as f32, im as f32]),
            C64 => store(start, index, [re, im]),
        }
    }
}

/// An element of any [`DataType`]. Real ones multiply and divide as reals, so infinities give no NaN.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Value {
    /// The real part.
    pub re: f64,
    /// The imaginary part.
    pub im: f64,
}

impl Value {
    /// Zero.
    pub const ZERO: Value = Value { re: 0.0, im: 0.0 };

    /// The complex conjugate if `wanted`, else the same.
    #[inline]
    pub fn conjugate_if(self, wanted: bool) -> Value {
        if wanted { Value { im: -self.im, ..self } } else { self }
    }

    /// The sum of the parts' magnitudes, by which BLAS compares.
    #[inline]
    pub fn magnitude(self) -> f64 {
        self.re.abs() + self.im.abs()
    }

    /// `self * other`; but if `self` is zero, `other` is not evaluated, as BLAS has it for `beta`.
    #[inline]
    pub fn scaling(self, other: impl FnOnce() -> Value) -> Value {
        if self == Value::ZERO { Value::ZERO } else { self * other() }
    }
}

impl From<f64> for Value {
    #[inline]
    fn from(re: f64) -> Self {
        Value { re, im: 0.0 }
    }
}

impl Add for Value {
    type Output = Value;

    #[inline]
    fn add(self, other: Value) -> Value {
        Value { re: self.re + other.re, im: self.im + other.im }
    }
}

impl Sub for Value {
    type Output = Value;

    #[inline]
    fn sub(self, other: Value) -> Value {
        Value { re: self.re - other.re, im: self.im - other.im }
    }
}

impl Mul for Value {
    type Output = Value;

    #[inline]
    fn mul(self, other: Value) -> Value {
        if self.im == 0.0 && other.im == 0.0 {
            return (self.re * other.re).into();
        }
        Value { re: self.re * other.re - self.im * other.im, im: self.re * other.im + self.im * other.re }
    }
}

impl Div for Value {
    type Output = Value;

    #[inline]
    fn div(self, other: Value) -> Value {
        if other.im == 0.0 {
            return Value {
                re: self.re / other.re,
                im: if self.im == 0.0 { 0.0 } else { self.im / other.re },
            };
        }
        let length = Value::from(other.re.hypot(other.im));
        self * (other.conjugate_if(true) / length) / length
    }
}
