//! One checked copy, on either back end.

use super::region::{Extent, Pitched, Region};
use crate::driver::{CUstream, Driver, Memcpy2d, Memcpy2dSide, call};
use crate::error::{Code, Error, Result};
use crate::memory::{Block, RawPtr, Space, copy_bytes};
use crate::stream::{Action, Operation};

pub(crate) struct Copy {
    target: Region,
    source: Region,
    extent: Extent,
    /// The source, if it is the copy's own.
    staged: Option<Block>,
}

impl Copy {
    /// None if there is nothing to copy.
    pub(super) fn new(target: Pitched, source: Pitched, extent: Extent) -> Result<Option<Copy>> {
        if extent.is_empty() {
            return Ok(None);
        }
        let target = Region::new("copy's destination", target, extent)?;
        let source = Region::new("copy's source", source, extent)?;
        if target.space == Space::Literal {
            return Err(Error::new(Code::INVALID_VALUE, "the copy's destination is a string literal"));
        }
        let extent =
            if target.is_dense(extent) && source.is_dense(extent) { target.span.into() } else { extent };
        Ok(Some(Copy { target, source, extent, staged: None }))
    }

    pub(super) fn from_staged(target: RawPtr, staged: Block) -> Result<Option<Copy>> {
        let copy = Copy::new(target.into(), staged.ptr().into(), staged.len().into())?;
        Ok(copy.map(|copy| Copy { staged: Some(staged), ..copy }))
    }

    /// The spaces of the target and the source.
    pub(super) fn spaces(&self) -> (Space, Space) {
        (self.target.space, self.source.space)
    }

    /// Reads the source now, for the CPU back end to write later.
    pub(super) fn stage_source(&mut self) -> Result<()> {
        let staged = Block::zeroed(self.source.span, Space::Host).ok_or(Code::MEMORY_ALLOCATION)?;
        let source = &mut self.source;
        for (slice, row) in self.extent.each_row() {
            let target = staged.ptr().byte_add(source.offset_of(slice, row) as i64);
            copy_bytes(target, source.row(slice, row), self.extent.width)?;
        }
        source.pointer = staged.ptr();
        self.staged = Some(staged);
        Ok(())
    }

    #[track_caller]
    pub(super) fn into_operation(mut self) -> Operation {
        let allocations = [self.target.allocation.take(), self.source.allocation.take()];
        Operation::new(Action::Copy(self), allocations.into_iter().flatten().collect())
    }

    /// The target and the source.
    pub fn sides(&self) -> [super::Side; 2] {
        [self.target.side(self.extent), self.source.side(self.extent)]
    }

    pub fn run(&self) {
        for (slice, row) in self.extent.each_row() {
            // Only host memory that the program has freed meanwhile can be refused. That is a race,
            // and leaves the target unspecified.
            let _ = copy_bytes(self.target.row(slice, row), self.source.row(slice, row), self.extent.width);
        }
    }

    pub fn issue(&self, driver: &Driver, stream: CUstream) -> Result<()> {
        let Extent { width, height, depth } = self.extent;
        for slice in 0..depth {
            let start = |region: &Region| region.address + region.offset_of(slice, 0) as u64;
            let side = |region: &Region| match region.space.device_can_access() {
                true => Memcpy2dSide::unified(start(region), region.pitch),
                false => Memcpy2dSide::pageable(start(region), region.pitch),
            };
            // SAFETY: both regions lie in their allocations. Device memory outlives the copy, and
            // host memory is cells that stay mapped.
            unsafe {
                if height == 1 {
                    call!(driver, cuMemcpyAsync(start(&self.target), start(&self.source), width, stream))?;
                } else {
                    let rows = Memcpy2d {
                        source: side(&self.source),
                        destination: side(&self.target),
                        width,
                        height,
                    };
                    call!(driver, cuMemcpy2DAsync(&rows, stream))?;
                }
            }
        }
        Ok(())
    }
}
