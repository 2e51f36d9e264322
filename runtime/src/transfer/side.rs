//! The bytes that a copy or fill touches, for those who observe it.

use std::ops::Range;

use super::Extent;
use crate::memory::{RawPtr, Space};

#[derive(Clone, Copy)]
pub(crate) struct Side {
    pub pointer: RawPtr,
    pub space: Space,
    pub(super) extent: Extent,
    pub(super) pitch: usize,
    pub(super) slice_pitch: usize,
}

impl Side {
    pub fn bytes(self) -> usize {
        self.extent.width * self.extent.height * self.extent.depth
    }

    /// Its rows, by rising offset in the allocation.
    pub fn rows(self) -> impl Iterator<Item = Range<usize>> {
        self.extent.each_row().map(move |(slice, row)| {
            let start = self.pointer.offset() as usize + slice * self.slice_pitch + row * self.pitch;
            start..start + self.extent.width
        })
    }
}
