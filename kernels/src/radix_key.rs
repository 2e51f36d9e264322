//! The keys of a radix sort.

use cuport::prelude::*;

/// A number whose order is that of some bits.
///
/// Floats are in CUB's order: the zeros are equal, and a NaN lies beyond the infinity of its sign.
#[device]
pub trait RadixKey: Device {
    /// The key whose ordered bits are all clear.
    const FIRST: Self;
    /// The key whose ordered bits are all set.
    const LAST: Self;

    /// The ordered bits from bit `shift` up.
    fn ordered_bits(self, shift: u32) -> u32;
}

macro_rules! integers {
    ($($ty:ident $unsigned:ident),*) => {$(
        #[device]
        impl RadixKey for $ty {
            const FIRST: Self = $ty::MIN;
            const LAST: Self = $ty::MAX;

            #[inline]
            fn ordered_bits(self, shift: u32) -> u32 {
                ((self ^ $ty::MIN) as $unsigned >> shift) as u32
            }
        }
    )*};
}

integers!(u8 u8, u16 u16, u32 u32, u64 u64, usize u64, i8 u8, i16 u16, i32 u32, i64 u64, isize u64);

macro_rules! floats {
    ($($ty:ident $unsigned:ident $signed:ident),*) => {$(
        #[device]
        impl RadixKey for $ty {
            const FIRST: Self = $ty::from_bits($unsigned::MAX);
            const LAST: Self = $ty::from_bits($unsigned::MAX >> 1);

            #[inline]
            fn ordered_bits(self, shift: u32) -> u32 {
                let sign = $signed::MIN as $unsigned;
                let bits = self.to_bits();
                ((if bits > sign { !bits } else { bits | sign }) >> shift) as u32
            }
        }
    )*};
}

floats!(f32 u32 i32, f64 u64 i64);
