//! `malloc` and its kin. New memory is zeroed.

use cuport::memory::{AnyPtr, Block, Out, PtrMut, Space, Void, copy_bytes};

use super::errno::errno;
use crate::cpp::errors::throw_standard;
use crate::support::checked;

/// C's `malloc`.
pub fn malloc(bytes: u64) -> PtrMut<Void> {
    let Some(block) = Block::zeroed(bytes as usize, Space::Host) else {
        errno().write(libc::ENOMEM);
        return PtrMut::null();
    };
    PtrMut::from_raw(block.leak())
}

/// C++'s `operator new`. It throws when there is no memory.
#[track_caller]
pub fn allocate(bytes: u64) -> PtrMut<Void> {
    let memory = malloc(bytes);
    if memory.is_null() {
        throw_standard("bad_alloc", &format!("no memory for {bytes} bytes"));
    }
    memory
}

/// How many bytes were asked for when this was allocated; 0 for null.
#[track_caller]
pub fn allocation_size(memory: impl AnyPtr) -> u64 {
    if memory.to_raw().is_null() { 0 } else { checked(memory.to_raw().allocation_len()) as u64 }
}

/// C's `free`. A pointer that `malloc` did not give, or that was freed, is a fault.
#[track_caller]
pub fn free(memory: impl AnyPtr) {
    if !memory.to_raw().is_null() {
        checked(Block::reclaim(memory.to_raw()));
    }
}

/// C's `calloc`.
pub fn calloc(count: u64, size: u64) -> PtrMut<Void> {
    malloc(count.saturating_mul(size))
}

/// C's `realloc`.
#[track_caller]
pub fn realloc(old: impl AnyPtr, bytes: u64) -> PtrMut<Void> {
    if bytes == 0 && !old.to_raw().is_null() {
        free(old);
        return PtrMut::null();
    }
    let new = malloc(bytes);
    if !new.is_null() {
        checked(copy_bytes(new.raw(), old.to_raw(), allocation_size(old).min(bytes) as usize));
        free(old);
    }
    new
}

/// C's `aligned_alloc`. The address of every allocation suits every alignment.
pub fn aligned_alloc(_alignment: u64, bytes: u64) -> PtrMut<Void> {
    malloc(bytes)
}

/// POSIX's `posix_memalign`.
pub fn posix_memalign<T>(mut result: impl Out<PtrMut<T>>, alignment: u64, bytes: u64) -> i32 {
    if !alignment.is_power_of_two() || alignment < 8 {
        return libc::EINVAL;
    }
    let memory = malloc(bytes);
    if memory.is_null() {
        return libc::ENOMEM;
    }
    result.put(memory.cast());
    0
}
