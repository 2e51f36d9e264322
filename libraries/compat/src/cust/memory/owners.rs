//! What owns device memory.

use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};
use std::slice;

use cuport::raw::MemoryKind;

use super::{
    AsyncCopyDestination, CopyDestination, DeviceCopy, DevicePointer, DeviceSlice, GpuBox, GpuBuffer, Owned,
};
use crate::cust::error::{CudaResult, DropResult};
use crate::cust::stream::Stream;

#[derive(Debug)]
pub struct DeviceBuffer<T> {
    memory: Owned,
    len: usize,
    holds: PhantomData<T>,
}

impl<T> DeviceBuffer<T> {
    pub unsafe fn uninitialized(len: usize) -> CudaResult<Self> {
        Ok(DeviceBuffer { memory: Owned::new::<T>(MemoryKind::Device, len)?, len, holds: PhantomData })
    }

    pub unsafe fn uninitialized_async(len: usize, _: &Stream) -> CudaResult<Self> {
        // SAFETY: the caller writes the elements before reading them.
        unsafe { Self::uninitialized(len) }
    }

    pub unsafe fn from_raw_parts(start: DevicePointer<T>, len: usize) -> Self {
        DeviceBuffer {
            memory: Owned { address: start.as_raw(), kind: MemoryKind::Device },
            len,
            holds: PhantomData,
        }
    }

    fn initialized(
        len: usize,
        write: impl FnOnce(&mut DeviceSlice<T>) -> CudaResult<()>,
    ) -> CudaResult<Self> {
        // SAFETY: every element is written next.
        let mut buffer = unsafe { Self::uninitialized(len) }?;
        write(&mut buffer).map(|()| buffer)
    }

    pub fn as_slice(&self) -> &DeviceSlice<T> {
        self
    }

    pub fn drop_async(mut self, stream: &Stream) -> CudaResult<()> {
        let start = crate::address::find(std::mem::take(&mut self.memory.address));
        Ok(start.map_or(Ok(()), |start| cuport::raw::free_async(start, stream.native()))?)
    }

    pub fn drop(_: Self) -> DropResult<Self> {
        Ok(())
    }
}

impl<T: Copy> DeviceBuffer<T> {
    pub fn from_slice(values: &[T]) -> CudaResult<Self> {
        Self::initialized(values.len(), |buffer| buffer.upload(values, None))
    }

    pub unsafe fn from_slice_async(values: &[T], stream: &Stream) -> CudaResult<Self> {
        Self::initialized(values.len(), |buffer| buffer.upload(values, Some(stream)))
    }
}

impl<T: DeviceCopy> DeviceBuffer<T> {
    pub fn zeroed(len: usize) -> CudaResult<Self> {
        Self::initialized(len, |buffer| buffer.fill(0, None))
    }

    pub unsafe fn zeroed_async(len: usize, stream: &Stream) -> CudaResult<Self> {
        Self::initialized(len, |buffer| buffer.fill(0, Some(stream)))
    }
}

impl<T> Deref for DeviceBuffer<T> {
    type Target = DeviceSlice<T>;

    fn deref(&self) -> &DeviceSlice<T> {
        DeviceSlice::at(self.memory.address, self.len)
    }
}

impl<T> DerefMut for DeviceBuffer<T> {
    fn deref_mut(&mut self) -> &mut DeviceSlice<T> {
        DeviceSlice::at(self.memory.address, self.len)
    }
}

impl<T> GpuBuffer<T> for DeviceBuffer<T> {
    fn as_device_ptr(&self) -> DevicePointer<T> {
        self.as_slice().as_device_ptr()
    }

    fn len(&self) -> usize {
        self.len
    }
}

#[derive(Debug)]
pub struct DeviceBox<T>(DeviceBuffer<T>);

impl<T: Copy> DeviceBox<T> {
    pub fn new(value: &T) -> CudaResult<Self> {
        DeviceBuffer::from_slice(slice::from_ref(value)).map(DeviceBox)
    }

    pub unsafe fn new_async(value: &T, stream: &Stream) -> CudaResult<Self> {
        DeviceBuffer::initialized(1, |buffer| buffer.upload(slice::from_ref(value), Some(stream)))
            .map(DeviceBox)
    }

    pub unsafe fn uninitialized() -> CudaResult<Self> {
        // SAFETY: the caller writes the value before reading it.
        unsafe { DeviceBuffer::uninitialized(1) }.map(DeviceBox)
    }

    pub fn zeroed() -> CudaResult<Self>
    where
        T: DeviceCopy,
    {
        DeviceBuffer::zeroed(1).map(DeviceBox)
    }

    pub fn as_host_value(&self) -> CudaResult<T>
    where
        T: Default,
    {
        Ok(self.0.as_host_vec()?[0])
    }

    pub fn as_device_ptr(&self) -> DevicePointer<T> {
        GpuBuffer::as_device_ptr(&self.0)
    }

    pub fn drop_async(self, stream: &Stream) -> CudaResult<()> {
        self.0.drop_async(stream)
    }

    pub fn drop(_: Self) -> DropResult<Self> {
        Ok(())
    }
}

impl<T: Copy> GpuBox<T> for DeviceBox<T> {
    fn as_device_ptr(&self) -> DevicePointer<T> {
        DeviceBox::as_device_ptr(self)
    }
}

impl<T: Copy> CopyDestination<T> for DeviceBox<T> {
    fn copy_from(&mut self, value: &T) -> CudaResult<()> {
        self.0.upload(slice::from_ref(value), None)
    }

    fn copy_to(&self, value: &mut T) -> CudaResult<()> {
        self.0.download(slice::from_mut(value), None)
    }
}

impl<T: Copy> CopyDestination<DeviceBox<T>> for DeviceBox<T> {
    fn copy_from(&mut self, source: &Self) -> CudaResult<()> {
        self.0.copy_from(&source.0)
    }

    fn copy_to(&self, target: &mut Self) -> CudaResult<()> {
        self.0.copy_to(&mut target.0)
    }
}

impl<T: Copy> AsyncCopyDestination<T> for DeviceBox<T> {
    unsafe fn async_copy_from(&mut self, value: &T, stream: &Stream) -> CudaResult<()> {
        self.0.upload(slice::from_ref(value), Some(stream))
    }

    unsafe fn async_copy_to(&self, value: &mut T, stream: &Stream) -> CudaResult<()> {
        self.0.download(slice::from_mut(value), Some(stream))
    }
}

/// A value on the host, with a copy on the device.
#[derive(Debug)]
pub struct DeviceVariable<T>(T, DeviceBox<T>);

impl<T: Copy> DeviceVariable<T> {
    pub fn new(value: T) -> CudaResult<Self> {
        Ok(DeviceVariable(value, DeviceBox::new(&value)?))
    }

    pub fn copy_htod(&mut self) -> CudaResult<()> {
        self.1.copy_from(&self.0)
    }

    pub fn copy_dtoh(&mut self) -> CudaResult<()> {
        self.1.copy_to(&mut self.0)
    }

    pub fn as_device_ptr(&self) -> DevicePointer<T> {
        self.1.as_device_ptr()
    }
}

impl<T> Deref for DeviceVariable<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

impl<T> DerefMut for DeviceVariable<T> {
    fn deref_mut(&mut self) -> &mut T {
        &mut self.0
    }
}
