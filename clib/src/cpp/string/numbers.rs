//! `std::to_string`, and what `stoi` and its kin call.

use cuport::memory::{Out, PtrMut};
use cuport::printf::{Argument, Text, format};

use super::CppString;
use crate::c::long_double::LongDouble;
use crate::c::numeral::{Input, Real, Whole, slice};

/// A number that converts to and from a string.
pub trait Numeral: Copy + Into<Argument<'static>> {
    /// Its conversion in `printf`.
    const FORMAT: &str;

    /// Reads one: its value, if that is in range, and its length.
    fn parse(text: &[u8], radix: u32) -> Option<(Option<Self>, usize)>;
}

macro_rules! numerals {
    ($($ty:ty, $format:literal, $read:expr, $value:expr;)*) => {$(
        impl Numeral for $ty {
            const FORMAT: &str = $format;

            fn parse(text: &[u8], radix: u32) -> Option<(Option<Self>, usize)> {
                $read(&mut slice(text), radix).map(|number| ($value(number), number.length))
            }
        }
    )*};
}

fn read_real(input: Input, _radix: u32) -> Option<Real> {
    Real::read(input)
}

numerals! {
    i32, "%d", Whole::read, |whole: Whole| whole.value.try_into().ok();
    u32, "%u", Whole::read, |whole: Whole| whole.value.try_into().ok();
    i64, "%ld", Whole::read, |whole: Whole| whole.signed().ok();
    u64, "%lu", Whole::read, |whole: Whole| whole.unsigned().ok();
    f32, "%f", read_real, |real: Real| (!real.exceeds_single()).then_some(real.single);
    f64, "%f", read_real, |real: Real| (!real.exceeds_double()).then_some(real.double);
}

impl Numeral for LongDouble {
    const FORMAT: &str = "%Lf";

    fn parse(text: &[u8], _radix: u32) -> Option<(Option<Self>, usize)> {
        LongDouble::read(&mut slice(text)).map(|(value, length)| (Some(value), length))
    }
}

/// `std::to_string`.
pub fn to_string<T: Numeral>(number: T) -> CppString {
    CppString::new(format(T::FORMAT.as_bytes(), &[number.into()]))
}

/// What `stoi` and its kin call. Gives 0, `EINVAL` or `ERANGE`.
pub fn parse_number<T: Numeral>(
    text: CppString,
    mut value: impl Out<T>,
    mut used: PtrMut<u64>,
    radix: i32,
) -> i32 {
    match T::parse(&text.to_bytes(), radix as u32) {
        None => libc::EINVAL,
        Some((None, _)) => libc::ERANGE,
        Some((Some(number), length)) => {
            value.put(number);
            used.put(length as u64);
            0
        }
    }
}
