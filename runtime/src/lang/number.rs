//! The bound for kernels that are generic over numbers.

use std::cmp::Ordering;
use std::fmt::{Debug, Display};
use std::ops::{Add, AddAssign, Div, DivAssign, Mul, MulAssign, Rem, RemAssign, Sub, SubAssign};

use super::operators::Primitive;
use super::twins::DeviceDefault;
use crate::{Device, device};

/// The operators and standard traits that every [`Number`] has.
pub trait Arithmetic:
    Device
    + Primitive
    + Default
    + DeviceDefault
    + Debug
    + Display
    + PartialOrd
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
    + Rem<Output = Self>
    + AddAssign
    + SubAssign
    + MulAssign
    + DivAssign
    + RemAssign
{
    #[doc(hidden)]
    fn from_widest(value: Widest) -> Self;
}

/// The methods of a [`Number`]. A bound gives them; importing this trait would clash with `Ord`.
#[device]
pub trait NumberMethods: Arithmetic {
    /// One. `ZERO` comes from `Storable`.
    const ONE: Self;
    /// The least finite value.
    const MIN: Self;
    /// The greatest finite value.
    const MAX: Self;

    /// The lesser. Of a number and NaN, the number.
    #[intrinsic("({R})min({0}, {1})", pure, means = Min)]
    fn min(self, other: Self) -> Self;

    /// The greater. Of a number and NaN, the number.
    #[intrinsic("({R})max({0}, {1})", pure, means = Max)]
    fn max(self, other: Self) -> Self;

    /// The magnitude. The least signed integer stays as it is.
    #[intrinsic(lower = lower_abs)]
    fn abs(self) -> Self;

    /// The nearest value from `low` to `high`, which must be in order.
    #[inline]
    fn clamp(self, low: Self, high: Self) -> Self {
        assert!(low <= high, "the bounds of `clamp` are not in order");
        if self < low {
            low
        } else if self > high {
            high
        } else {
            self
        }
    }

    /// `self as U`.
    #[intrinsic(lower = super::twins::lower_cast)]
    fn convert<U: Number>(self) -> U;
}

/// Any number, without loss.
#[doc(hidden)]
#[derive(Clone, Copy)]
pub enum Widest {
    Signed(i64),
    Unsigned(u64),
    Float(f64),
}

/// An integer of up to 64 bits, or a float.
///
/// It has arithmetic, comparisons, `T::ZERO`, `T::ONE`, `T::MIN`, `T::MAX` and [`NumberMethods`].
#[device]
pub trait Number: NumberMethods {
    /// `value as Self`, for constants in generic code: `T::of(0.5)`.
    #[inline]
    #[intrinsic(lower = super::twins::lower_cast)]
    fn of<U: Number>(value: U) -> Self {
        value.convert()
    }
}

/// Comparisons that give an `Ordering`.
#[device]
pub trait Compare: Arithmetic {
    /// As in `PartialOrd`.
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        if *self < *other {
            Some(Ordering::Less)
        } else if *self > *other {
            Some(Ordering::Greater)
        } else if *self == *other {
            Some(Ordering::Equal)
        } else {
            None
        }
    }
}

#[device]
impl<T: Arithmetic> Compare for T {}

fn lower_abs(
    ir: &mut cuport_ir::Builder,
    arguments: &[cuport_ir::Value],
    ty: cuport_ir::Ty,
) -> cuport_ir::Value {
    let template = match ir.types().scalar(ty) {
        Some(scalar) if scalar.is_float() => "fabs({0})",
        Some(scalar) if scalar.is_signed() => "({R})({0} < 0 ? 0ull - {0} : {0})",
        _ => return arguments[0],
    };
    ir.intrinsic(cuport_ir::Intrinsic { template, pure: true, ..Default::default() }, arguments, ty)
}

macro_rules! numbers {
    ($($widest:ident, $min:expr, $max:expr, $abs:expr => $($ty:ty)*;)*) => {$($(
        impl Arithmetic for $ty {
            #[inline]
            fn from_widest(value: Widest) -> Self {
                match value {
                    Widest::Signed(value) => value as $ty,
                    Widest::Unsigned(value) => value as $ty,
                    Widest::Float(value) => value as $ty,
                }
            }
        }

        impl NumberMethods for $ty {
            const ONE: Self = 1 as $ty;
            const MIN: Self = <$ty>::MIN;
            const MAX: Self = <$ty>::MAX;

            #[inline]
            fn min(self, other: Self) -> Self {
                $min(self, other)
            }

            #[inline]
            fn max(self, other: Self) -> Self {
                $max(self, other)
            }

            #[inline]
            fn abs(self) -> Self {
                $abs(self)
            }

            #[inline]
            fn convert<U: Number>(self) -> U {
                U::from_widest(Widest::$widest(self as _))
            }

            fn mark_this_impl_with_the_device_attribute() {}
        }

        #[device]
        impl Number for $ty {}
    )*)*};
}

numbers! {
    Signed, std::cmp::min, std::cmp::max, Self::wrapping_abs => i8 i16 i32 i64 isize;
    Unsigned, std::cmp::min, std::cmp::max, std::convert::identity => u8 u16 u32 u64 usize;
    Float, Self::min, Self::max, Self::abs => f32 f64;
}
