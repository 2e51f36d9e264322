//! The `printf` family beyond standard output.

use cuport::memory::{Out, PtrMut};
use cuport::printf::{Argument, Text, format};

use super::heap::allocate;
use super::stdio::{CFile, write_bytes};
use crate::support::store_text;

/// C's `fprintf`.
#[macro_export]
macro_rules! fprintf {
    ($file:expr, $format:expr $(, $argument:expr)* $(,)?) => {
        $crate::c::print::print_to_file($file, $format, &[$($crate::Argument::from($argument)),*])
    };
}

/// C's `snprintf`.
#[macro_export]
macro_rules! snprintf {
    ($target:expr, $size:expr, $format:expr $(, $argument:expr)* $(,)?) => {
        $crate::c::print::print_to_text($target, $size, $format, &[$($crate::Argument::from($argument)),*])
    };
}

/// C's `sprintf`.
#[macro_export]
macro_rules! sprintf {
    ($target:expr, $($rest:tt)*) => {
        $crate::snprintf!($target, u64::MAX, $($rest)*)
    };
}

/// GNU's `asprintf`.
#[macro_export]
macro_rules! asprintf {
    ($result:expr, $format:expr $(, $argument:expr)* $(,)?) => {
        $crate::c::print::print_to_heap($result, $format, &[$($crate::Argument::from($argument)),*])
    };
}

/// What [`fprintf!`](crate::fprintf) calls.
#[track_caller]
pub fn print_to_file(file: PtrMut<CFile>, template: impl Text, arguments: &[Argument]) -> i32 {
    let bytes = format(&template.to_bytes(), arguments);
    if write_bytes(file, &bytes) { bytes.len() as i32 } else { -1 }
}

/// What [`snprintf!`](crate::snprintf) calls.
#[track_caller]
pub fn print_to_text(target: PtrMut<i8>, size: u64, template: impl Text, arguments: &[Argument]) -> i32 {
    let bytes = format(&template.to_bytes(), arguments);
    if let Some(room) = size.checked_sub(1) {
        store_text(target, &bytes[..bytes.len().min(room as usize)]);
    }
    bytes.len() as i32
}

/// The arguments that remain in a `va_list`, which points to slots of 8 bytes.
fn remaining(list: PtrMut<u64>) -> Vec<Argument<'static>> {
    (0..list.raw().remaining() / 8).map(|slot| (list + slot).read().into()).collect()
}

/// C's `vfprintf` and `vprintf`.
pub fn vfprintf(file: PtrMut<CFile>, template: impl Text, list: PtrMut<u64>) -> i32 {
    print_to_file(file, template, &remaining(list))
}

/// GNU's `vasprintf`.
pub fn vasprintf(result: impl Out<PtrMut<i8>>, template: impl Text, list: PtrMut<u64>) -> i32 {
    print_to_heap(result, template, &remaining(list))
}

/// What [`asprintf!`](crate::asprintf) calls.
pub fn print_to_heap(mut result: impl Out<PtrMut<i8>>, template: impl Text, arguments: &[Argument]) -> i32 {
    let bytes = format(&template.to_bytes(), arguments);
    let text = allocate(bytes.len() as u64 + 1).cast();
    store_text(text, &bytes);
    result.put(text);
    bytes.len() as i32
}

/// C's `vsnprintf` and `vsprintf`.
pub fn vsnprintf(target: PtrMut<i8>, size: u64, template: impl Text, list: PtrMut<u64>) -> i32 {
    print_to_text(target, size, template, &remaining(list))
}
