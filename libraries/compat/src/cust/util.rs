//! Conversions from host values.

use super::error::CudaResult;
use super::memory::{DeviceBox, DeviceBuffer, UnifiedBuffer};

pub trait DeviceCopyExt: Copy {
    fn as_dbox(&self) -> CudaResult<DeviceBox<Self>> {
        DeviceBox::new(self)
    }
}

impl<T: Copy> DeviceCopyExt for T {}

pub trait SliceExt<T: Copy>: AsRef<[T]> {
    fn as_dbuf(&self) -> CudaResult<DeviceBuffer<T>> {
        DeviceBuffer::from_slice(self.as_ref())
    }

    fn as_unified_buf(&self) -> CudaResult<UnifiedBuffer<T>> {
        UnifiedBuffer::from_slice(self.as_ref())
    }
}

impl<T: Copy> SliceExt<T> for &[T] {}
impl<T: Copy, const N: usize> SliceExt<T> for [T; N] {}
