//! Host access that waits for the work on one allocation, and for no other.

use std::ops::{Deref, DerefMut, Index};

use super::{HostVisible, Memory, Placement};
use crate::allocation::MemoryKind;
use crate::error::{Code, Result};
use crate::memory::{Block, CellOf, Ptr, PtrMut, RawPtr, Space, Storable, sizeof};
use crate::observe::Awaited;
use crate::stream::Mark;
use crate::transfer;

impl<T: Storable, P: Placement> Memory<T, P> {
    /// Waits for the copies, fills, launches and graphs that were given a pointer into this allocation,
    /// inside a struct too. If such a pointer may be stored in memory, also for kernels that could find it.
    #[track_caller]
    pub fn wait(&self) -> Result<()> {
        self.allocation.device.check()?;
        if self.allocation.tracking_id().is_none() {
            return self.device().synchronize();
        }
        let uses = self.allocation.uses();
        Awaited::Memory(&self.allocation).wait(|| Mark::wait_all(&uses));
        uses.iter().try_for_each(|mark| mark.queue.device.settle())
    }

    /// [Waits](Self::wait), and gives the elements. It takes no part in any stream's order.
    #[track_caller]
    pub fn read(&self) -> Result<Vec<T>> {
        let _line = crate::CallSite::enter();
        self.wait()?;
        if P::KIND != MemoryKind::Device {
            return values_at(self.start.cast_const(), self.len);
        }
        let (device, source) = (self.allocation.device, self.start.raw());
        let values =
            download(self.len, |staged, bytes| transfer::copy_unordered(device, staged, source, bytes))?;
        device.check().map(|()| values)
    }

    /// [Waits](Self::wait), and replaces the elements. It takes no part in any stream's order.
    #[track_caller]
    pub fn write(&self, values: &[T]) -> Result<()> {
        self.expect_len(values.len())?;
        self.wait()?;
        if P::KIND != MemoryKind::Device {
            return Ok(self.start.write_from(values)?);
        }
        let staged = stage(values)?;
        transfer::copy_unordered(self.allocation.device, self.start.raw(), staged.ptr(), staged.len())
    }

    /// Zeroed host elements that will replace these. Nothing is copied down, and nothing is waited for.
    pub fn map_write_only(&self) -> WriteOnly<'_, T, P> {
        WriteOnly { target: self, values: vec![T::ZERO; self.len] }
    }
}

impl<T: Storable, P: HostVisible> Memory<T, P> {
    /// The elements, at once. Work may be changing them, so they are cells rather than a slice.
    pub fn cells(&self) -> &[CellOf<T>] {
        self.start.cells(self.len).unwrap_or_default()
    }
}

/// One element, as a cell. `#[host]` code reads and assigns it like any other place.
impl<T: Storable, P: HostVisible> Index<usize> for Memory<T, P> {
    type Output = CellOf<T>;

    #[inline(always)]
    #[track_caller]
    fn index(&self, index: usize) -> &CellOf<T> {
        self.start.cell_at(index)
    }
}

/// New contents for a [`Memory`], as a slice. Dropping it without [`commit`](Self::commit) changes nothing.
#[must_use = "the elements reach the memory only through `commit`"]
pub struct WriteOnly<'a, T, P> {
    target: &'a Memory<T, P>,
    values: Vec<T>,
}

impl<T: Storable, P: Placement> WriteOnly<'_, T, P> {
    /// Enqueues the upload on the current stream.
    #[track_caller]
    pub fn commit(self) -> Result<()> {
        self.target.copy_from(&self.values)
    }
}

impl<T, P> Deref for WriteOnly<'_, T, P> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.values
    }
}

impl<T, P> DerefMut for WriteOnly<'_, T, P> {
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.values
    }
}

pub(crate) fn staging<T: Storable>(len: usize) -> Result<Block> {
    Ok(Block::zeroed(len * sizeof::<T>() as usize, Space::Host).ok_or(Code::MEMORY_ALLOCATION)?)
}

/// `values` with the layout that they have in memory, which is not always Rust's.
pub(crate) fn stage<T: Storable>(values: &[T]) -> Result<Block> {
    let staged = staging::<T>(values.len())?;
    PtrMut::<T>::from_raw(staged.ptr()).write_from(values)?;
    Ok(staged)
}

/// The `len` values that `copy` leaves at the host pointer it is given, with their size in bytes.
pub(crate) fn download<T: Storable>(
    len: usize,
    copy: impl FnOnce(RawPtr, usize) -> Result<()>,
) -> Result<Vec<T>> {
    let staged = staging::<T>(len)?;
    copy(staged.ptr(), staged.len())?;
    values_at(Ptr::from_raw(staged.ptr()), len)
}

fn values_at<T: Storable>(start: Ptr<T>, len: usize) -> Result<Vec<T>> {
    Ok(start.cells(len)?.iter().map(crate::memory::MemoryCell::get).collect())
}
