//! What throws in C++, for a program that never asks what was thrown.

use crate::cpp::string::Numeral;
use crate::{Object, throw};
use cuport::Storable;
use cuport::printf::Text;

/// Ends the program as an exception of this class of `<stdexcept>` does when nothing catches it.
pub fn uncaught(class: &str, what: impl Text) -> ! {
    let what = String::from_utf8_lossy(&what.prefix(usize::MAX)).into_owned();
    eprintln!("terminate called after throwing an instance of 'std::{class}'\n  what():  {what}");
    std::process::abort()
}

#[derive(Clone, Copy, Storable)]
struct InvalidArgument {}

impl Object for InvalidArgument {}

#[derive(Clone, Copy, Storable)]
struct OutOfRange {}

impl Object for OutOfRange {}

macro_rules! conversions {
    ($($name:ident $ty:ty),*) => {$(
        #[doc = concat!("`std::", stringify!($name), "` of a decimal number.")]
        pub fn $name(text: impl Text) -> $ty {
            match <$ty as Numeral>::parse(&text.prefix(usize::MAX), 10) {
                Some((Some(number), _)) => number,
                Some((None, _)) => throw(OutOfRange {}),
                None => throw(InvalidArgument {}),
            }
        }
    )*};
}

conversions!(stoi i32, stol i64, stoll i64, stoul u64, stoull u64, stof f32, stod f64);
