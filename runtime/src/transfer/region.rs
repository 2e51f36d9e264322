//! The rows that a copy or fill touches, checked against their allocation.

use std::sync::Arc;

use super::Side;
use crate::allocation::Allocation;
use crate::error::{Code, Error, Result};
use crate::memory::{RawPtr, Space};

/// The size of a box of memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Extent {
    /// Bytes in a row.
    pub width: usize,
    /// Rows in a slice.
    pub height: usize,
    /// Slices.
    pub depth: usize,
}

impl Extent {
    /// `height` rows of `width` bytes.
    pub fn rows(width: usize, height: usize) -> Self {
        Extent { width, height, depth: 1 }
    }
}

impl From<usize> for Extent {
    fn from(bytes: usize) -> Self {
        Extent::rows(bytes, 1)
    }
}

/// The corner of a box, and the layout of the memory around it.
#[derive(Clone, Copy, Debug)]
pub struct Pitched {
    /// The first byte.
    pub pointer: RawPtr,
    /// Bytes from one row to the next.
    pub pitch: usize,
    /// Rows from one slice to the next.
    pub rows_per_slice: usize,
}

impl Pitched {
    /// Rows `pitch` bytes apart, in a single slice.
    pub fn rows(pointer: RawPtr, pitch: usize) -> Self {
        Pitched { pointer, pitch, rows_per_slice: usize::MAX }
    }
}

impl From<RawPtr> for Pitched {
    fn from(pointer: RawPtr) -> Self {
        Pitched::rows(pointer, usize::MAX)
    }
}

pub(super) struct Region {
    /// With the copy engine's view, in which every space is in reach.
    pub pointer: RawPtr,
    /// What the driver calls the first byte.
    pub address: u64,
    pub pitch: usize,
    slice_pitch: usize,
    /// Bytes from the first to the last.
    pub span: usize,
    pub space: Space,
    pub allocation: Option<Arc<Allocation>>,
}

impl Region {
    /// Checks a box that is not empty. Errors call it `role`.
    pub fn new(role: &str, place: Pitched, extent: Extent) -> Result<Region> {
        let (Pitched { pointer, pitch, rows_per_slice }, Extent { width, height, depth }) = (place, extent);
        let invalid = |cause: String| Error::new(Code::INVALID_VALUE, format!("the {role}: {cause}"));
        if width > pitch {
            let cause = format!("the {role}: a row of {width} bytes is wider than the pitch, {pitch}");
            return Err(Error::new(Code::INVALID_PITCH_VALUE, cause));
        }
        if depth > 1 && height > rows_per_slice {
            return Err(invalid(format!("{height} rows do not fit in a slice of {rows_per_slice}")));
        }
        let (space, len) = (pointer.space().and_then(|space| Ok((space, pointer.allocation_len()?))))
            .map_err(|fault| invalid(fault.to_string()))?;
        let slice_pitch = pitch.saturating_mul(rows_per_slice);
        let span = slice_pitch.saturating_mul(depth - 1).saturating_add(pitch.saturating_mul(height - 1));
        let (span, offset) = (span.saturating_add(width), pointer.offset());
        if !usize::try_from(offset).is_ok_and(|offset| offset.saturating_add(span) <= len) {
            return Err(invalid(format!(
                "{span} bytes from offset {offset} do not fit in an allocation of {len}"
            )));
        }
        let (allocation, pointer) = (Allocation::of(pointer), pointer.unrestricted());
        let address = match &allocation {
            Some(allocation) => allocation.gpu_address + offset as u64,
            None if crate::raw::is_freed(pointer) => return Err(invalid("use of freed memory".into())),
            None => pointer.host_range(span)? as u64,
        };
        Ok(Region { pointer, address, pitch, slice_pitch, span, space, allocation })
    }

    /// Bytes from the first byte to a row.
    pub fn offset_of(&self, slice: usize, row: usize) -> usize {
        slice * self.slice_pitch + row * self.pitch
    }

    pub fn row(&self, slice: usize, row: usize) -> RawPtr {
        self.pointer.byte_add(self.offset_of(slice, row) as i64)
    }

    pub fn side(&self, extent: Extent) -> Side {
        let Region { pointer, space, pitch, slice_pitch, .. } = *self;
        Side { pointer, space, extent, pitch, slice_pitch }
    }

    /// Whether the box has no gaps.
    pub fn is_dense(&self, extent: Extent) -> bool {
        self.span == extent.width * extent.height * extent.depth
    }
}

impl Extent {
    pub(super) fn is_empty(self) -> bool {
        self.width == 0 || self.height == 0 || self.depth == 0
    }

    /// The slice and row of each row.
    pub(super) fn each_row(self) -> impl Iterator<Item = (usize, usize)> {
        (0..self.depth).flat_map(move |slice| (0..self.height).map(move |row| (slice, row)))
    }
}
