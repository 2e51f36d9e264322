//! One 16-bit float.

use std::cmp::Ordering;
use std::fmt;
use std::ops::{Add, AddAssign, Div, DivAssign, Mul, MulAssign, Neg, Sub, SubAssign};

use cuport::prelude::*;
use cuport_clib::Object;

use crate::instructions::INSTRUCTIONS;
use crate::rounding::{Direction, directed, f32_to_odd, f64_to_odd, fused_to_odd};

const SIGN: u16 = 0x8000;
/// The NaN that every operation of a GPU gives.
const NAN: u16 = 0x7fff;

/// The operators of a type that has the methods `plus`, `minus`, `times`, `over` and `negated`.
macro_rules! operators {
    ($name:ident) => {
        operators!($name: Add add AddAssign add_assign plus, Sub sub SubAssign sub_assign minus,
            Mul mul MulAssign mul_assign times, Div div DivAssign div_assign over);

        #[device]
        impl Neg for $name {
            type Output = Self;

            #[inline]
            fn neg(self) -> Self {
                self.negated()
            }
        }

        impl Object for $name {}
    };
    ($name:ident: $($trait:ident $method:ident $assign_trait:ident $assign:ident $operation:ident),*) => {$(
        #[device]
        impl $trait for $name {
            type Output = Self;

            #[inline]
            fn $method(self, other: Self) -> Self {
                self.$operation(other)
            }
        }

        #[device]
        impl $assign_trait for $name {
            #[inline]
            fn $assign(&mut self, other: Self) {
                *self = self.$operation(other);
            }
        }
    )*};
}

pub(crate) use operators;

/// `+`, `-`, `*` and `/` round their `f32` results again, which is exact since those have over twice the digits.
macro_rules! single {
    ($(#[$doc:meta])* $name:ident, $host:ty, $cuda:literal) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Default, Device)]
        #[repr(C)]
        pub struct $name {
            bits: u16,
        }

        #[device]
        impl $name {
            /// The value with these bits.
            #[inline]
            pub const fn from_bits(bits: u16) -> Self {
                Self { bits }
            }

            /// Its bits.
            #[inline]
            pub const fn to_bits(self) -> u16 {
                self.bits
            }

            /// The nearest value.
            #[intrinsic(unsafe concat!($cuda, "_from_f32<{R}>({0})"), pure, helper = INSTRUCTIONS)]
            #[inline]
            pub fn from_f32(value: f32) -> Self {
                Self { bits: if value.is_nan() { NAN } else { <$host>::from_f32(value).to_bits() } }
            }

            /// The same value.
            #[intrinsic(unsafe concat!($cuda, "_to_f32<{R}>({0})"), pure, helper = INSTRUCTIONS)]
            #[inline]
            pub fn to_f32(self) -> f32 {
                <$host>::from_bits(self.bits).to_f32()
            }

            /// The nearest value.
            #[inline]
            pub fn from_f64(value: f64) -> Self {
                Self::from_f32(f32_to_odd(value))
            }

            /// The nearest value.
            #[inline]
            pub fn from_u64(value: u64) -> Self {
                if value >> 24 == 0 { Self::from_f32(value as u32 as f32) } else { Self::from_f64(f64_to_odd(value)) }
            }

            /// The nearest value.
            #[inline]
            pub fn from_i64(value: i64) -> Self {
                if value < 0 { Self::from_u64(-value as u64).negated() } else { Self::from_u64(value as u64) }
            }

            /// The next value in a direction.
            pub fn from_f32_rounded(value: f32, direction: Direction) -> Self {
                let nearest = Self::from_f32(value);
                Self::from_bits(directed(value, nearest.to_f32(), nearest.bits, direction))
            }

            /// `self * factor + addend`, rounded once.
            #[intrinsic(unsafe concat!($cuda, "_fma({0}, {1}, {2})"), pure, helper = INSTRUCTIONS)]
            #[inline]
            pub fn mul_add(self, factor: Self, addend: Self) -> Self {
                Self::from_f32(fused_to_odd(self.to_f32(), factor.to_f32(), addend.to_f32()))
            }

            /// The product, which a GPU never fuses with a sum.
            #[inline]
            pub fn unfused_mul(self, other: Self) -> Self {
                self.mul_add(other, Self::from_bits(SIGN))
            }

            /// The sum, which a GPU never fuses with a product.
            #[inline]
            pub fn unfused_add(self, other: Self) -> Self {
                Self::from_f32(self.to_f32() + other.to_f32())
            }

            /// The magnitude.
            #[inline]
            pub fn abs(self) -> Self {
                Self::from_bits(self.bits & !SIGN)
            }

            /// Whether it is not a number.
            #[inline]
            pub fn is_nan(self) -> bool {
                self.to_f32().is_nan()
            }

            /// Whether it is less or greater, which `!=` also says of NaN.
            #[inline]
            pub fn differs_from(self, other: Self) -> bool {
                (self.to_f32() - other.to_f32()).abs() > 0.0
            }

            /// The greater. Of a number and NaN, the number; of the zeros, the positive one.
            #[inline]
            pub fn max(self, other: Self) -> Self {
                if self == other {
                    Self::from_bits(self.bits & other.bits)
                } else {
                    Self::from_f32(self.to_f32().max(other.to_f32()))
                }
            }

            /// The lesser. Of a number and NaN, the number; of the zeros, the negative one.
            #[inline]
            pub fn min(self, other: Self) -> Self {
                if self == other {
                    Self::from_bits(self.bits | other.bits)
                } else {
                    Self::from_f32(self.to_f32().min(other.to_f32()))
                }
            }

            /// The nearest value from 0 to 1; 0 for NaN.
            #[inline]
            pub fn saturate(self) -> Self {
                Self::from_f32(saturate(self.to_f32()))
            }

            /// Adds to the target atomically, and gives its value from before.
            #[intrinsic(unsafe concat!($cuda, "_atomic_add({0}, {1})"), yields, means = Atomic, helper = INSTRUCTIONS)]
            pub fn atomic_add(target: PtrMut<Self>, value: Self) -> Self {
                loop {
                    let old = target.read();
                    if atomic_cas(target.cast::<u16>(), old.bits, (old + value).bits) == old.bits {
                        return old;
                    }
                }
            }

            #[intrinsic(unsafe concat!($cuda, "_add({0}, {1})"), pure, helper = INSTRUCTIONS)]
            #[inline]
            fn plus(self, other: Self) -> Self {
                Self::from_f32(self.to_f32() + other.to_f32())
            }

            #[intrinsic(unsafe concat!($cuda, "_sub({0}, {1})"), pure, helper = INSTRUCTIONS)]
            #[inline]
            fn minus(self, other: Self) -> Self {
                Self::from_f32(self.to_f32() - other.to_f32())
            }

            #[intrinsic(unsafe concat!($cuda, "_mul({0}, {1})"), pure, helper = INSTRUCTIONS)]
            #[inline]
            fn times(self, other: Self) -> Self {
                Self::from_f32(self.to_f32() * other.to_f32())
            }

            #[inline]
            fn over(self, other: Self) -> Self {
                Self::from_f32(self.to_f32() / other.to_f32())
            }

            #[inline]
            fn negated(self) -> Self {
                Self::from_bits(self.bits ^ SIGN)
            }
        }

        operators!($name);

        #[device]
        impl PartialEq for $name {
            #[inline]
            fn eq(&self, other: &Self) -> bool {
                self.to_f32() == other.to_f32()
            }
        }

        #[device]
        impl PartialOrd for $name {
            #[inline]
            fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
                self.to_f32().partial_cmp(&other.to_f32())
            }
        }

        impl From<$host> for $name {
            fn from(value: $host) -> Self {
                Self::from_bits(value.to_bits())
            }
        }

        impl From<$name> for $host {
            fn from(value: $name) -> Self {
                Self::from_bits(value.bits)
            }
        }

        impl fmt::Debug for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                self.to_f32().fmt(f)
            }
        }
    };
}

single! {
    /// IEEE 754's 16-bit float: CUDA's `__half`.
    Half, half::f16, "f16"
}

single! {
    /// The upper half of an `f32`: CUDA's `__nv_bfloat16`.
    Bf16, half::bf16, "bf16"
}
