//! The sets of types that builtins accept.

use std::sync::atomic::Ordering::{Relaxed, SeqCst};

use crate::memory::{PtrMut, Storable};

/// Keeps the sets closed, and their methods out of the prelude.
pub(super) mod sealed {
    use crate::memory::PtrMut;

    pub trait Bits: Copy {
        fn word_bits(self) -> u64;
        fn from_word_bits(bits: u64) -> Self;
    }

    pub trait Update: Bits {
        /// Replaces the value atomically. Gives the old one, and whether the new one differs.
        fn update_atomically(target: PtrMut<Self>, change: impl Fn(Self) -> Self) -> (Self, bool);
    }

    pub trait Sum {
        fn atomic_sum(self, other: Self) -> Self;
    }

    pub trait Precision: Copy {
        const IS_SINGLE: bool;
        fn to_double(self) -> f64;
        fn from_double(value: f64) -> Self;
    }
}
use sealed::{Bits, Precision, Sum, Update};

/// What fits a lane's register: a `bool`, or a number of at most 64 bits.
pub trait Word: Storable + Bits {}

/// `f32` or `f64`.
pub trait Real: Word + Precision {}

/// What `atomic_add` takes: `i32`, `u32`, `i64`, `u64`, `f32` and `f64`.
pub trait AtomicAdd: Word + Update + Sum {}

/// What `atomic_exch` takes: `i32`, `u32`, `i64`, `u64` and `f32`.
pub trait AtomicExchange: Word + Update {}

/// What `atomic_cas` takes: `u16`, `i32`, `u32`, `i64` and `u64`.
pub trait AtomicCompare: Word + Update {}

/// What the other atomics take: `i32`, `u32`, `i64` and `u64`.
pub trait AtomicInteger: AtomicAdd + AtomicExchange + AtomicCompare + Ord {}

macro_rules! words {
    ($($ty:ty),* => |$value:ident| $to:expr, |$bits:ident| $from:expr) => {$(
        impl Word for $ty {}

        impl Bits for $ty {
            #[inline(always)]
            fn word_bits(self) -> u64 {
                let $value = self;
                $to
            }

            #[inline(always)]
            fn from_word_bits($bits: u64) -> Self {
                $from
            }
        }
    )*};
}
words!(i8, u8, i16, u16, i32, u32, i64, u64, isize, usize => |value| value as u64, |bits| bits as Self);
words!(f32 => |value| value.to_bits().into(), |bits| Self::from_bits(bits as u32));
words!(f64 => |value| value.to_bits(), |bits| Self::from_bits(bits));
words!(bool => |value| value.into(), |bits| bits != 0);

macro_rules! updates {
    ($($ty:ty: $bits:ty),*) => {$(
        impl Update for $ty {
            #[inline(always)]
            fn update_atomically(target: PtrMut<Self>, change: impl Fn(Self) -> Self) -> (Self, bool) {
                let value = |bits: $bits| Self::from_word_bits(bits.into());
                let step = |old| Some(change(value(old)).word_bits() as $bits).filter(|&new| new != old);
                let atomic = target.cell().atomic();
                if target.raw().is_of_this_block() {
                    let old = atomic.load(Relaxed);
                    return (value(old), step(old).map(|new| atomic.store(new, Relaxed)).is_some());
                }
                match atomic.fetch_update(SeqCst, SeqCst, step) {
                    Ok(old) => (value(old), true),
                    Err(old) => (value(old), false),
                }
            }
        }
    )*};
}
updates!(u16: u16, i32: u32, u32: u32, i64: u64, u64: u64, f32: u32, f64: u64);

macro_rules! atomic_integers {
    ($($ty:ty),*) => {$(
        impl AtomicAdd for $ty {}
        impl AtomicExchange for $ty {}
        impl AtomicCompare for $ty {}
        impl AtomicInteger for $ty {}

        impl Sum for $ty {
            #[inline(always)]
            fn atomic_sum(self, other: Self) -> Self {
                self.wrapping_add(other)
            }
        }
    )*};
}
atomic_integers!(i32, u32, i64, u64);
impl AtomicCompare for u16 {}
impl AtomicExchange for f32 {}

macro_rules! reals {
    ($($ty:ty),*) => {$(
        impl Real for $ty {}
        impl AtomicAdd for $ty {}

        impl Sum for $ty {
            #[inline(always)]
            fn atomic_sum(self, other: Self) -> Self {
                self + other
            }
        }

        impl Precision for $ty {
            const IS_SINGLE: bool = size_of::<$ty>() == 4;

            #[inline(always)]
            fn to_double(self) -> f64 {
                self as f64
            }

            #[inline(always)]
            fn from_double(value: f64) -> Self {
                value as $ty
            }
        }
    )*};
}
reals!(f32, f64);
