//! The `mem` functions.

use cuport::memory::{Access, AnyPtr, MemoryCell, Pointer, Ptr, PtrMut, Void, copy_bytes, fill_bytes};
use cuport::{device, intrinsic};

use crate::idiom::{CopySource, with_source};
use crate::support::checked;

/// Copies all at once and says so; a GPU, which checks each access, cannot.
#[intrinsic(unsafe "false")]
fn copied_in_bulk(target: PtrMut<u8>, source: Ptr<u8>, bytes: u64) -> bool {
    memmove(target, source, bytes);
    true
}

/// Like [`copied_in_bulk`], for a fill.
#[intrinsic(unsafe "false")]
fn filled_in_bulk(target: PtrMut<u8>, byte: u8, bytes: u64) -> bool {
    checked(fill_bytes(target.raw(), byte, bytes as usize));
    true
}

/// C's `memcpy`, also in kernels.
#[device]
pub fn memcpy<T, A: Access, U, B: Access>(
    target: Pointer<T, A>,
    source: Pointer<U, B>,
    bytes: u64,
) -> PtrMut<Void> {
    copy(target.cast::<u8>().cast_mut(), source.cast::<u8>().cast_const(), bytes)
}

#[device]
fn copy(target: PtrMut<u8>, source: Ptr<u8>, bytes: u64) -> PtrMut<Void> {
    if bytes > 0 && !copied_in_bulk(target, source, bytes) {
        for index in 0..bytes {
            target[index] = source[index];
        }
    }
    target.cast::<Void>()
}

/// C's `memset`, also in kernels.
#[device]
pub fn memset<T, A: Access>(target: Pointer<T, A>, byte: i32, bytes: u64) -> PtrMut<Void> {
    fill(target.cast::<u8>().cast_mut(), byte as u8, bytes)
}

#[device]
fn fill(target: PtrMut<u8>, byte: u8, bytes: u64) -> PtrMut<Void> {
    if bytes > 0 && !filled_in_bulk(target, byte, bytes) {
        for index in 0..bytes {
            target[index] = byte;
        }
    }
    target.cast::<Void>()
}

/// C's `memmove`.
#[track_caller]
pub fn memmove(target: impl AnyPtr, source: impl AnyPtr, bytes: u64) -> PtrMut<Void> {
    checked(copy_bytes(target.to_raw(), source.to_raw(), bytes as usize));
    target.to_void()
}

/// BSD's `bzero`.
#[track_caller]
pub fn bzero(target: impl AnyPtr, bytes: u64) {
    checked(fill_bytes(target.to_raw(), 0, bytes as usize));
}

/// C's `memcmp`: the difference of the first bytes that differ.
#[track_caller]
pub fn memcmp(left: impl CopySource, right: impl CopySource, bytes: u64) -> i32 {
    with_source(left, bytes, |left| with_source(right, bytes, |right| first_difference(left, right, bytes)))
}

fn first_difference(left: impl AnyPtr, right: impl AnyPtr, bytes: u64) -> i32 {
    // Whole words go first where both sides are aligned for them.
    let words = |start| Ptr::<u64>::from_raw(start).cells(bytes as usize / 8).unwrap_or_default();
    let pairs = words(left.to_raw()).iter().zip(words(right.to_raw()));
    let same = 8 * pairs.take_while(|(a, b)| a.get() == b.get()).count();
    let left = checked(Ptr::<u8>::from_raw(left.to_raw()).cells(bytes as usize));
    let right = checked(Ptr::<u8>::from_raw(right.to_raw()).cells(bytes as usize));
    let mut differences =
        left.iter().zip(right).skip(same).map(|(a, b)| i32::from(a.get()) - i32::from(b.get()));
    differences.find(|&difference| difference != 0).unwrap_or(0)
}

/// C's `memchr`.
pub fn memchr(start: impl AnyPtr, byte: i32, bytes: u64) -> PtrMut<Void> {
    let start = start.to_void().cast::<u8>();
    (0..bytes).map(|at| start + at).find(|place| place.read() == byte as u8).unwrap_or_default().cast()
}
