//! Copies and fills of many cells at once.
//!
//! `memcpy` would be a data race with a kernel that runs meanwhile, so these move atomic words.

use std::ptr::with_exposed_provenance;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU8, AtomicU32, AtomicU64};

use super::{Fault, RawPtr};

/// Copies bytes, as `memmove` does. Nothing is written unless both ranges are in reach.
#[track_caller]
pub fn copy_bytes(target: RawPtr, source: RawPtr, len: usize) -> Result<(), Fault> {
    if len == 0 {
        return Ok(());
    }
    let (target, source) = (target.host_range(len)?, source.host_range(len)?);
    if crate::check::is_on() {
        crate::check::bulk(target, Some(source), len);
    }
    macro_rules! copy_as {
        ($atomic:ty, $start:expr, $end:expr) => {{
            // SAFETY: both ranges were just checked, and the caller of this macro checks alignment.
            let pairs = unsafe {
                atomics::<$atomic>(target + $start, $end - $start)
                    .iter()
                    .zip(atomics::<$atomic>(source + $start, $end - $start))
            };
            let copy = |(to, from): (&$atomic, &$atomic)| to.store(from.load(Relaxed), Relaxed);
            if target <= source { pairs.for_each(copy) } else { pairs.rev().for_each(copy) }
        }};
    }
    let overlaps = target.abs_diff(source) < len;
    if (target | source | len).is_multiple_of(8) {
        copy_as!(AtomicU64, 0, len);
    } else if (target | source).is_multiple_of(8) && !overlaps {
        copy_as!(AtomicU64, 0, len & !7);
        copy_as!(AtomicU8, len & !7, len);
    } else if (target | source | len).is_multiple_of(4) {
        copy_as!(AtomicU32, 0, len);
    } else {
        copy_as!(AtomicU8, 0, len);
    }
    Ok(())
}

/// Sets bytes, as `memset` does. Nothing is written unless the range is in reach.
#[track_caller]
pub fn fill_bytes(target: RawPtr, byte: u8, len: usize) -> Result<(), Fault> {
    if len > 0 {
        let address = target.host_range(len)?;
        if crate::check::is_on() {
            crate::check::bulk(address, None, len);
        }
        // SAFETY: the range was just checked.
        unsafe { fill_at(address, byte, len) };
    }
    Ok(())
}

/// # Safety
///
/// The range must be cell memory.
#[inline]
pub(super) unsafe fn fill_at(address: usize, byte: u8, len: usize) {
    let head = (address.wrapping_neg() % 8).min(len);
    let body = (len - head) & !7;
    // SAFETY: the three parts tile the caller's range, and the middle one is aligned unless empty.
    let (head, words, tail) = unsafe {
        let words = if body == 0 { &[] } else { atomics::<AtomicU64>(address + head, body) };
        (
            atomics::<AtomicU8>(address, head),
            words,
            atomics::<AtomicU8>(address + head + body, len - head - body),
        )
    };
    words.iter().for_each(|word| word.store(u64::from_ne_bytes([byte; 8]), Relaxed));
    head.iter().chain(tail).for_each(|cell| cell.store(byte, Relaxed));
}

/// # Safety
///
/// The `len` bytes must be cell memory, aligned for the atomic type `T`.
#[inline]
unsafe fn atomics<T>(address: usize, len: usize) -> &'static [T] {
    // SAFETY: cell memory is mapped for ever and only touched as atomics.
    unsafe { std::slice::from_raw_parts(with_exposed_provenance(address), len / size_of::<T>()) }
}
