//! Sums of several strings.

use std::borrow::Cow;

use crate::cpp::string::Characters;

/// A `CppString` of strings, C strings, `char`s and integers in decimal, one after the other.
#[macro_export]
macro_rules! cpp_string {
    ($($part:expr),+ $(,)?) => {
        $crate::cpp::string::CppString::new(
            [$($crate::cpp::string::Characters::characters(&$part).into_owned()),+].concat(),
        )
    };
}

macro_rules! in_decimal {
    ($($integer:ty),*) => {$(
        impl Characters for $integer {
            fn characters(&self) -> Cow<'_, [u8]> {
                self.to_string().into_bytes().into()
            }
        }
    )*};
}

in_decimal!(i32, u32, i64, u64);
