//! Memory. It is cuport's, named by the machine's addresses, so that ported and foreign kernels both take it.

mod host_visible;
mod owners;
mod pointer;
mod slice;

use cuport::raw::{self, MemoryKind};
pub use host_visible::*;
pub use owners::*;
pub use pointer::*;
pub use slice::*;

use super::error::{CudaError, CudaResult};
use super::stream::Stream;
pub use crate::DeviceCopy;
use crate::address;

pub trait CopyDestination<O: ?Sized> {
    fn copy_from(&mut self, source: &O) -> CudaResult<()>;
    fn copy_to(&self, target: &mut O) -> CudaResult<()>;
}

pub trait AsyncCopyDestination<O: ?Sized> {
    unsafe fn async_copy_from(&mut self, source: &O, stream: &Stream) -> CudaResult<()>;
    unsafe fn async_copy_to(&self, target: &mut O, stream: &Stream) -> CudaResult<()>;
}

#[expect(clippy::len_without_is_empty, reason = "it is cust's trait")]
pub trait GpuBuffer<T> {
    fn as_device_ptr(&self) -> DevicePointer<T>;
    fn len(&self) -> usize;
}

pub trait GpuBox<T> {
    fn as_device_ptr(&self) -> DevicePointer<T>;
}

pub fn mem_get_info() -> CudaResult<(usize, usize)> {
    Ok(cuport::DeviceHandle::current()?.memory_info()?)
}

/// An allocation. As `cuMemFree` does, dropping it waits for the device.
#[derive(Debug)]
struct Owned {
    /// 0 if it has no bytes.
    address: u64,
    kind: MemoryKind,
}

impl Owned {
    fn new<T>(kind: MemoryKind, len: usize) -> CudaResult<Owned> {
        let bytes = len.checked_mul(size_of::<T>()).ok_or(CudaError::InvalidMemoryAllocation)?;
        Ok(Owned { address: address::export(raw::allocate(kind, bytes)?), kind })
    }
}

impl Drop for Owned {
    fn drop(&mut self) {
        if self.address != 0 {
            // After a fault nothing can be freed, and the fault has been reported.
            let _ = address::free(self.address, self.kind == MemoryKind::Pinned);
        }
    }
}
