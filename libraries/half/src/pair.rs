//! Two 16-bit floats, which a GPU adds or multiplies in one instruction.

use std::ops::{Add, AddAssign, Div, DivAssign, Mul, MulAssign, Neg, Sub, SubAssign};

use cuport::prelude::*;
use cuport_clib::Object;

use crate::instructions::INSTRUCTIONS;
use crate::single::operators;
use crate::{Bf16, Half};

macro_rules! pair {
    ($(#[$doc:meta])* $name:ident, $single:ident, $cuda:literal) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, Device)]
        #[repr(C, align(4))]
        pub struct $name {
            /// The low half.
            pub x: $single,
            /// The high half.
            pub y: $single,
        }

        #[device]
        impl $name {
            /// A pair from its halves.
            #[inline]
            pub const fn new(x: $single, y: $single) -> Self {
                Self { x, y }
            }

            /// The value twice.
            #[inline]
            pub const fn splat(value: $single) -> Self {
                Self { x: value, y: value }
            }

            /// The pair with these bits.
            #[inline]
            pub fn from_bits(bits: u32) -> Self {
                Self::new($single::from_bits(bits as u16), $single::from_bits((bits >> 16) as u16))
            }

            /// Its bits.
            #[inline]
            pub fn to_bits(self) -> u32 {
                self.x.to_bits() as u32 | (self.y.to_bits() as u32) << 16
            }

            /// The nearest values.
            #[inline]
            pub fn from_float2(values: Float2) -> Self {
                Self::new($single::from_f32(values.x), $single::from_f32(values.y))
            }

            /// The same values.
            #[inline]
            pub fn to_float2(self) -> Float2 {
                Float2::new(self.x.to_f32(), self.y.to_f32())
            }

            /// `self * factor + addend` for each half, rounded once.
            #[intrinsic(unsafe concat!($cuda, "_fma({0}, {1}, {2})"), pure, helper = INSTRUCTIONS)]
            #[inline]
            pub fn mul_add(self, factor: Self, addend: Self) -> Self {
                Self::new(self.x.mul_add(factor.x, addend.x), self.y.mul_add(factor.y, addend.y))
            }

            /// Adds to each half of the target atomically, and gives their values from before.
            #[intrinsic(unsafe concat!($cuda, "_atomic_add({0}, {1})"), yields, means = Atomic, helper = INSTRUCTIONS)]
            pub fn atomic_add(target: PtrMut<Self>, value: Self) -> Self {
                let low = target.cast::<$single>();
                Self::new($single::atomic_add(low, value.x), $single::atomic_add(low + 1, value.y))
            }

            #[intrinsic(unsafe concat!($cuda, "_add({0}, {1})"), pure, helper = INSTRUCTIONS)]
            #[inline]
            fn plus(self, other: Self) -> Self {
                Self::new(self.x + other.x, self.y + other.y)
            }

            #[intrinsic(unsafe concat!($cuda, "_sub({0}, {1})"), pure, helper = INSTRUCTIONS)]
            #[inline]
            fn minus(self, other: Self) -> Self {
                Self::new(self.x - other.x, self.y - other.y)
            }

            #[intrinsic(unsafe concat!($cuda, "_mul({0}, {1})"), pure, helper = INSTRUCTIONS)]
            #[inline]
            fn times(self, other: Self) -> Self {
                Self::new(self.x * other.x, self.y * other.y)
            }

            #[inline]
            fn over(self, other: Self) -> Self {
                Self::new(self.x / other.x, self.y / other.y)
            }

            #[inline]
            fn negated(self) -> Self {
                Self::new(-self.x, -self.y)
            }
        }

        operators!($name);
    };
}

pair! {
    /// Two [`Half`]s: CUDA's `__half2`.
    Half2, Half, "f16"
}

pair! {
    /// Two [`Bf16`]s: CUDA's `__nv_bfloat162`.
    Bf16x2, Bf16, "bf16"
}
