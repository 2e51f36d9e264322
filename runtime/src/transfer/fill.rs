//! One checked fill, on either back end.

use super::region::{Extent, Pitched, Region};
use crate::driver::{CUstream, Driver, call};
use crate::error::{Code, Error, Result};
use crate::memory::{Space, fill_bytes};
use crate::stream::{Action, Operation};

pub(crate) struct Fill {
    target: Region,
    byte: u8,
    extent: Extent,
}

impl Fill {
    /// None if there is nothing to fill.
    pub(super) fn new(target: Pitched, byte: u8, extent: Extent) -> Result<Option<Fill>> {
        if extent.is_empty() {
            return Ok(None);
        }
        let target = Region::new("fill's destination", target, extent)?;
        if !target.space.device_can_access() {
            return Err(Error::new(Code::INVALID_VALUE, "a device cannot fill pageable host memory"));
        }
        let extent = if target.is_dense(extent) { target.span.into() } else { extent };
        Ok(Some(Fill { target, byte, extent }))
    }

    pub(super) fn space(&self) -> Space {
        self.target.space
    }

    #[track_caller]
    pub(super) fn into_operation(mut self) -> Operation {
        let allocations = self.target.allocation.take().into_iter().collect();
        Operation::new(Action::Fill(self), allocations)
    }

    pub fn side(&self) -> super::Side {
        self.target.side(self.extent)
    }

    pub fn run(&self) {
        for (slice, row) in self.extent.each_row() {
            // Only registered memory that the program has freed meanwhile can be refused.
            let _ = fill_bytes(self.target.row(slice, row), self.byte, self.extent.width);
        }
    }

    pub fn issue(&self, driver: &Driver, stream: CUstream) -> Result<()> {
        let Extent { width, height, depth } = self.extent;
        for slice in 0..depth {
            let start = self.target.address + self.target.offset_of(slice, 0) as u64;
            // SAFETY: the region lies in its allocation, which outlives the fill.
            unsafe {
                if height == 1 {
                    call!(driver, cuMemsetD8Async(start, self.byte, width, stream))?;
                } else {
                    call!(
                        driver,
                        cuMemsetD2D8Async(start, self.target.pitch, self.byte, width, height, stream)
                    )?;
                }
            }
        }
        Ok(())
    }
}
