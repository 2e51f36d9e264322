//! Device variables, each given as a pointer to the current device's copy.

use cuport::memory::{AnyPtr, Out, Pointer, PtrMut, RawPtr};
use cuport::{Code, DeviceHandle, Error, Result, raw};

use super::copy::{copy_bytes, copy_stream};
use super::error::{answer, status};
use super::handle::CudaStream;
use crate::idiom::{CopySource, CopyTarget};

/// The place `offset` bytes into a symbol. The copy checks the bounds.
fn within(symbol: impl AnyPtr, offset: u64) -> Result<RawPtr> {
    // Without a device the pointer is null, and that cause is the one to report.
    DeviceHandle::current()?;
    if raw::attributes(symbol.to_raw()).is_none() {
        return Err(Error::new(Code::INVALID_SYMBOL, "the symbol is not a device variable"));
    }
    Ok(symbol.to_raw().byte_add(i64::try_from(offset).unwrap_or(i64::MAX)))
}

/// `cudaMemcpyToSymbol`.
#[track_caller]
pub fn cuda_memcpy_to_symbol(
    symbol: impl AnyPtr,
    source: impl CopySource,
    bytes: u64,
    offset: u64,
    direction: u32,
) -> u32 {
    status(|| copy_bytes(PtrMut::<u8>::from_raw(within(symbol, offset)?), source, bytes, direction))
}

/// `cudaMemcpyFromSymbol`.
#[track_caller]
pub fn cuda_memcpy_from_symbol(
    target: impl CopyTarget,
    symbol: impl AnyPtr,
    bytes: u64,
    offset: u64,
    direction: u32,
) -> u32 {
    status(|| copy_bytes(target, PtrMut::<u8>::from_raw(within(symbol, offset)?), bytes, direction))
}

/// `cudaMemcpyToSymbolAsync`.
#[track_caller]
pub fn cuda_memcpy_to_symbol_async(
    symbol: impl AnyPtr,
    source: impl AnyPtr,
    bytes: u64,
    offset: u64,
    direction: u32,
    stream: PtrMut<CudaStream>,
) -> u32 {
    status(|| {
        raw::copy_async(
            within(symbol, offset)?,
            source.to_raw(),
            bytes as usize,
            &copy_stream(direction, stream)?,
        )
    })
}

/// `cudaMemcpyFromSymbolAsync`.
#[track_caller]
pub fn cuda_memcpy_from_symbol_async(
    target: impl AnyPtr,
    symbol: impl AnyPtr,
    bytes: u64,
    offset: u64,
    direction: u32,
    stream: PtrMut<CudaStream>,
) -> u32 {
    status(|| {
        raw::copy_async(
            target.to_raw(),
            within(symbol, offset)?,
            bytes as usize,
            &copy_stream(direction, stream)?,
        )
    })
}

/// `cudaGetSymbolAddress`.
pub fn cuda_get_symbol_address<T, A>(out: impl Out<Pointer<T, A>>, symbol: impl AnyPtr) -> u32 {
    answer(out, || within(symbol, 0).map(Pointer::from_raw))
}

/// `cudaGetSymbolSize`.
pub fn cuda_get_symbol_size(out: impl Out<u64>, symbol: impl AnyPtr) -> u32 {
    answer(out, || Ok(within(symbol, 0)?.allocation_len()? as u64))
}
