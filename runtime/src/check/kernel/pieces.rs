//! Loads and stores of cell memory by address.

use std::ptr::with_exposed_provenance;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU8, AtomicU16, AtomicU32, AtomicU64};

/// The aligned pieces of at most 8 bytes that make up a range, as offsets in it and lengths. No scalar is cut.
pub(super) fn pieces(address: usize, len: usize) -> impl Iterator<Item = (usize, usize)> {
    let mut done = 0;
    std::iter::from_fn(move || {
        let size = 1 << ((address + done) | 8).trailing_zeros().min((len - done).checked_ilog2()?);
        done += size;
        Some((done - size, size))
    })
}

/// # Safety
///
/// The piece must be cell memory.
#[inline(always)]
pub(in crate::check) unsafe fn load(address: usize, len: usize) -> u64 {
    // SAFETY: the caller's promise; a piece is aligned.
    unsafe {
        match len {
            1 => (*with_exposed_provenance::<AtomicU8>(address)).load(Relaxed).into(),
            2 => (*with_exposed_provenance::<AtomicU16>(address)).load(Relaxed).into(),
            4 => (*with_exposed_provenance::<AtomicU32>(address)).load(Relaxed).into(),
            _ => (*with_exposed_provenance::<AtomicU64>(address)).load(Relaxed),
        }
    }
}

/// Stores a piece, and gives whether that changed it.
///
/// # Safety
///
/// The piece must be cell memory.
#[inline(always)]
pub(super) unsafe fn store(address: usize, bytes: &[u8]) -> bool {
    macro_rules! store_as {
        ($atomic:ty, $int:ty) => {{
            // SAFETY: the caller's promise; a piece is aligned.
            let cell = unsafe { &*with_exposed_provenance::<$atomic>(address) };
            let (old, new) =
                (cell.load(Relaxed), <$int>::from_ne_bytes(bytes.try_into().unwrap_or_default()));
            cell.store(new, Relaxed);
            old != new
        }};
    }
    match bytes.len() {
        1 => store_as!(AtomicU8, u8),
        2 => store_as!(AtomicU16, u16),
        4 => store_as!(AtomicU32, u32),
        _ => store_as!(AtomicU64, u64),
    }
}
