//! A kernel that the driver has loaded.

use std::ffi::{c_int, c_void};
use std::ptr::null_mut;

use super::{CUfunction, CUstream, Driver, call};
use crate::Dim3;
use crate::error::Result;
use crate::launch::Geometry;

/// Its module is never unloaded.
#[derive(Clone, Copy)]
pub(crate) struct Function {
    pub driver: &'static Driver,
    pub handle: CUfunction,
}

impl Function {
    // Numbers of `CUfunction_attribute`.
    pub const STATIC_SHARED_BYTES: c_int = 1;
    pub const LOCAL_BYTES: c_int = 3;
    pub const MAX_DYNAMIC_SHARED_BYTES: c_int = 8;

    pub fn attribute(self, number: c_int) -> Result<i32> {
        let mut value = 0;
        // SAFETY: the function is loaded, and the pointer is to a live integer.
        unsafe { call!(self.driver, cuFuncGetAttribute(&mut value, number, self.handle)) }?;
        Ok(value)
    }

    pub fn allow_dynamic_shared(self, bytes: c_int) -> Result<()> {
        // SAFETY: the function is loaded.
        unsafe { call!(self.driver, cuFuncSetAttribute(self.handle, Self::MAX_DYNAMIC_SHARED_BYTES, bytes)) }
    }

    pub fn blocks_per_multiprocessor(self, block: Dim3, shared_bytes: usize) -> Result<u32> {
        let (Function { driver, handle }, mut blocks, threads) = (self, 0, block.count() as c_int);
        // SAFETY: the function is loaded, and the pointer is to a live integer.
        unsafe {
            call!(
                driver,
                cuOccupancyMaxActiveBlocksPerMultiprocessor(&mut blocks, handle, threads, shared_bytes)
            )
        }?;
        Ok(blocks.unsigned_abs())
    }

    /// # Safety
    ///
    /// The list must point to a value for each parameter, with which the kernel keeps to its memory.
    pub unsafe fn launch(self, geometry: Geometry, stream: CUstream, list: &mut [*mut c_void]) -> Result<()> {
        let (Function { driver, handle }, Geometry { grid: g, block: b, .. }) = (self, geometry);
        let (shared, list) = (geometry.shared_bytes as u32, list.as_mut_ptr());
        // SAFETY: the caller's promise. The driver only copies the values.
        unsafe {
            if geometry.is_cooperative {
                return call!(
                    driver,
                    cuLaunchCooperativeKernel(handle, g.x, g.y, g.z, b.x, b.y, b.z, shared, stream, list)
                );
            }
            call!(
                driver,
                cuLaunchKernel(handle, g.x, g.y, g.z, b.x, b.y, b.z, shared, stream, list, null_mut())
            )
        }
    }
}
