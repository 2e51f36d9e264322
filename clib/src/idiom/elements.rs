//! Allocations, copies and fills that count elements rather than bytes.

use cuport::memory::{Integer, MemoryCell, PtrMut, Storable, copy_bytes, sizeof};
use cuport::{Result, Stream, raw};

use super::sides::{CopySource, CopyTarget, Side, with_source, with_target};
use crate::support::checked;

fn length(count: impl Integer) -> usize {
    count.to_i64() as usize
}

fn bytes<T: Storable>(count: usize) -> usize {
    count.saturating_mul(sizeof::<T>() as usize)
}

/// `cudaMemcpy` of `count` elements. Panics if a slice is shorter.
#[track_caller]
pub fn transfer<T: Storable>(
    mut target: impl CopyTarget<Element = T>,
    source: impl CopySource<Element = T>,
    count: impl Integer,
) -> Result<()> {
    let _line = cuport::CallSite::enter();
    let (count, stream) = (length(count), Stream::current()?);
    match (target.side(), source.side()) {
        (Side::Memory(to), Side::Memory(from)) => raw::copy(to.raw(), from.raw(), bytes::<T>(count), &stream),
        (Side::Memory(to), Side::Values(from)) => raw::upload(to, &from[..count], &stream),
        (Side::Values(to), Side::Memory(from)) => raw::download(&mut to[..count], from.cast_const(), &stream),
        (Side::Values(to), Side::Values(from)) => {
            to[..count].copy_from_slice(&from[..count]);
            stream.synchronize()
        }
    }
}

/// `cudaMemcpyAsync` of `count` elements, on the current stream. It is done with a slice when it returns.
#[track_caller]
pub fn transfer_async<T: Storable>(
    target: impl CopyTarget<Element = T>,
    source: impl CopySource<Element = T>,
    count: impl Integer,
) -> Result<()> {
    let _line = cuport::CallSite::enter();
    let (bytes, stream) = (bytes::<T>(length(count)), Stream::current()?);
    with_target(target, bytes as u64, |to| {
        with_source(source, bytes as u64, |from| raw::copy_async(to.raw(), from.raw(), bytes, &stream))
    })
}

/// The first element of device memory, after the current stream's work.
#[track_caller]
pub fn device_read<T: Storable>(source: impl CopySource<Element = T>) -> Result<T> {
    let _line = cuport::CallSite::enter();
    let mut value = [T::ZERO];
    transfer(&mut value, source, 1).map(|()| value[0])
}

/// Sets the first element of device memory, after the current stream's work.
#[track_caller]
pub fn device_write<T: Storable>(target: impl CopyTarget<Element = T>, value: T) -> Result<()> {
    let _line = cuport::CallSite::enter();
    transfer(target, &[value], 1)
}

/// `memcpy` of `count` elements.
#[track_caller]
pub fn copy_elements<T: Storable>(
    mut target: impl CopyTarget<Element = T>,
    source: impl CopySource<Element = T>,
    count: impl Integer,
) {
    let count = length(count);
    match (target.side(), source.side()) {
        _ if count == 0 => {}
        (Side::Memory(to), Side::Memory(from)) => {
            checked(copy_bytes(to.raw(), from.raw(), bytes::<T>(count)))
        }
        (Side::Memory(to), Side::Values(from)) => checked(to.write_from(&from[..count])),
        (Side::Values(to), Side::Memory(from)) => checked(from.read_into(&mut to[..count])),
        (Side::Values(to), Side::Values(from)) => to[..count].copy_from_slice(&from[..count]),
    }
}

/// Sets `count` elements of host memory.
#[track_caller]
pub fn fill_elements<T: Storable>(mut target: impl CopyTarget<Element = T>, value: T, count: impl Integer) {
    let count = length(count);
    match target.side() {
        _ if count == 0 => {}
        Side::Memory(to) => checked(to.cells(count)).iter().for_each(|cell| cell.set(value)),
        Side::Values(to) => to[..count].fill(value),
    }
}

/// `count` buffers, streams or events.
pub fn create_each<T>(count: impl Integer, mut create: impl FnMut() -> Result<T>) -> Result<Vec<T>> {
    (0..length(count)).map(|_| create()).collect()
}

/// A pointer that C's heap can give.
pub trait Malloc {
    /// `count` zeroed elements, to be freed with [`free`](crate::c::heap::free); null if there is no room.
    fn malloc(count: impl Integer) -> Self;
}

impl<T: Storable> Malloc for PtrMut<T> {
    fn malloc(count: impl Integer) -> Self {
        crate::c::heap::malloc(bytes::<T>(length(count)) as u64).cast()
    }
}
