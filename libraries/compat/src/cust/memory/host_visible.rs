//! Unified and locked memory, which the host reads as plain slices. Only `unsafe` calls hand it to a device.

use std::fmt;
use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};
use std::ptr::NonNull;

use cuport::raw::MemoryKind;

use super::{DevicePointer, GpuBox, GpuBuffer, Owned};
use crate::cust::error::{CudaError, CudaResult, DropResult};

/// What cuport aligns allocations to.
const ALIGNMENT: usize = 256;

pub type UnifiedBuffer<T> = HostBuffer<T, true>;
pub type LockedBuffer<T> = HostBuffer<T, false>;
pub type UnifiedBox<T> = HostBox<T, true>;
pub type LockedBox<T> = HostBox<T, false>;

#[derive(Debug)]
pub struct HostBuffer<T, const UNIFIED: bool> {
    memory: Owned,
    len: usize,
    holds: PhantomData<T>,
}

impl<T: Copy, const UNIFIED: bool> HostBuffer<T, UNIFIED> {
    pub unsafe fn uninitialized(len: usize) -> CudaResult<Self> {
        let memory = Owned::new::<T>(if UNIFIED { MemoryKind::Managed } else { MemoryKind::Pinned }, len)?;
        if align_of::<T>() > ALIGNMENT || !memory.address.is_multiple_of(align_of::<T>() as u64) {
            return Err(CudaError::InvalidMemoryAllocation);
        }
        Ok(HostBuffer { memory, len, holds: PhantomData })
    }

    fn from_fn(len: usize, value: impl Fn(usize) -> T) -> CudaResult<Self> {
        // SAFETY: every element is written next.
        let buffer = unsafe { Self::uninitialized(len) }?;
        // SAFETY: the allocation has `len` aligned elements.
        (0..len).for_each(|index| unsafe { buffer.start().add(index).write(value(index)) });
        Ok(buffer)
    }

    pub fn new(value: &T, len: usize) -> CudaResult<Self> {
        Self::from_fn(len, |_| *value)
    }

    pub fn from_slice(values: &[T]) -> CudaResult<Self> {
        Self::from_fn(values.len(), |index| values[index])
    }

    pub fn as_slice(&self) -> &[T] {
        self
    }

    pub fn as_mut_slice(&mut self) -> &mut [T] {
        self
    }

    pub fn drop(_: Self) -> DropResult<Self> {
        Ok(())
    }
}

impl<T, const UNIFIED: bool> HostBuffer<T, UNIFIED> {
    pub fn as_unified_ptr(&self) -> DevicePointer<T> {
        DevicePointer::from_raw(self.memory.address)
    }

    fn start(&self) -> *mut T {
        NonNull::new(self.as_unified_ptr().as_mut_ptr()).unwrap_or(NonNull::dangling()).as_ptr()
    }
}

impl<T, const UNIFIED: bool> Deref for HostBuffer<T, UNIFIED> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        // SAFETY: it owns these elements, and whoever hands them to a device keeps clear of this borrow.
        unsafe { std::slice::from_raw_parts(self.start(), self.len) }
    }
}

impl<T, const UNIFIED: bool> DerefMut for HostBuffer<T, UNIFIED> {
    fn deref_mut(&mut self) -> &mut [T] {
        // SAFETY: as for `deref`.
        unsafe { std::slice::from_raw_parts_mut(self.start(), self.len) }
    }
}

impl<T, const UNIFIED: bool> AsRef<[T]> for HostBuffer<T, UNIFIED> {
    fn as_ref(&self) -> &[T] {
        self
    }
}

impl<T, const UNIFIED: bool> AsMut<[T]> for HostBuffer<T, UNIFIED> {
    fn as_mut(&mut self) -> &mut [T] {
        self
    }
}

impl<T> GpuBuffer<T> for UnifiedBuffer<T> {
    fn as_device_ptr(&self) -> DevicePointer<T> {
        self.as_unified_ptr()
    }

    fn len(&self) -> usize {
        self.len
    }
}

#[derive(Debug)]
pub struct HostBox<T, const UNIFIED: bool>(HostBuffer<T, UNIFIED>);

impl<T: Copy> UnifiedBox<T> {
    pub fn new(value: T) -> CudaResult<Self> {
        HostBuffer::new(&value, 1).map(HostBox)
    }

    pub fn as_unified_ptr(&self) -> DevicePointer<T> {
        self.0.as_unified_ptr()
    }
}

impl<T: Copy> LockedBox<T> {
    pub fn new(value: &T) -> CudaResult<Self> {
        HostBuffer::new(value, 1).map(HostBox)
    }
}

impl<T> GpuBox<T> for UnifiedBox<T> {
    fn as_device_ptr(&self) -> DevicePointer<T> {
        self.0.as_unified_ptr()
    }
}

impl<T, const UNIFIED: bool> Deref for HostBox<T, UNIFIED> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0[0]
    }
}

impl<T, const UNIFIED: bool> DerefMut for HostBox<T, UNIFIED> {
    fn deref_mut(&mut self) -> &mut T {
        &mut self.0[0]
    }
}

impl<T: fmt::Display, const UNIFIED: bool> fmt::Display for HostBox<T, UNIFIED> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (**self).fmt(f)
    }
}
