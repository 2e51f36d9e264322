//! The untyped checked pointer.

use std::any::Any;
use std::ptr;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, PoisonError};

use super::block::{device_slot, set_device_slot};
use super::slots::{self, Entry, NOWHERE, OFFSET_BIAS, Slot};
use super::{DeviceSlot, Fault, MemoryCell, Space, fault, heap, in_kernel};

/// Every allocation starts at a multiple of this.
const MIN_ALIGN: usize = 16;

/// An allocation and a signed byte offset into it.
#[derive(Clone, Copy)]
pub struct RawPtr {
    /// Always a `&'static Slot`; raw so that null can be a constant.
    slot: *const Slot,
    generation: u32,
    tenure: Tenure,
    base: usize,
    /// How many bytes the holder may touch: 0 for device memory on the host, and the reverse.
    reach: usize,
    offset: i64,
}

/// What is known of how long an allocation lives. Where that is a constant, LLVM drops the checks that it saves.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Tenure {
    /// It may be freed at any time.
    Unknown,
    /// It was alive when a kernel took it as an argument, and the launch keeps it.
    Held,
    /// It is shared memory of the block that this thread runs.
    OfThisBlock,
    /// Its base is that of [`heap::stand_in`], while an address in it is worked out.
    StandIn,
}

// SAFETY: the slot is static and `Sync`, and the bytes are only touched as atomics.
unsafe impl Send for RawPtr {}
// SAFETY: as above.
unsafe impl Sync for RawPtr {}

impl RawPtr {
    /// The null pointer.
    pub const NULL: RawPtr = RawPtr {
        slot: &raw const NOWHERE,
        generation: 0,
        tenure: Tenure::Unknown,
        base: 0,
        reach: 0,
        offset: 0,
    };

    #[inline(always)]
    pub(super) fn resolve(slot: &'static Slot, offset: i64) -> RawPtr {
        let (generation, base, reach) = slot.glimpse(in_kernel());
        RawPtr { slot, generation, tenure: Tenure::Unknown, base, reach, offset }
    }

    /// The pointer with this address, as the calling code may use it. Any number will do.
    #[inline(always)]
    pub fn from_address(address: u64) -> RawPtr {
        match slots::find(address) {
            Some((slot, offset)) => RawPtr::resolve(slot, offset),
            None => RawPtr { offset: address as i64, ..RawPtr::NULL },
        }
    }

    /// The 8 bytes that stand for it in memory and in casts to integers.
    #[inline]
    pub fn address(self) -> u64 {
        let origin = self.slot().origin;
        let limit = OFFSET_BIAS as i64;
        // An offset too large for its field must not carry into another allocation's slot.
        origin.wrapping_add_signed(if origin == 0 {
            self.offset
        } else {
            self.offset.clamp(-limit, limit - 1)
        })
    }

    /// Whether it is null.
    #[inline]
    pub fn is_null(self) -> bool {
        self.offset == 0 && ptr::eq(self.slot, &NOWHERE)
    }

    /// Bytes from the start of its allocation.
    #[inline]
    pub fn offset(self) -> i64 {
        self.offset
    }

    /// The pointer this many bytes on.
    #[inline]
    #[must_use]
    pub fn byte_add(self, bytes: i64) -> RawPtr {
        RawPtr { offset: self.offset.wrapping_add(bytes), ..self }
    }

    #[inline]
    pub(super) fn slot(self) -> &'static Slot {
        // SAFETY: every constructor stores a `&'static Slot`.
        unsafe { &*self.slot }
    }

    #[inline]
    pub(super) fn entry(self) -> Result<Entry, Fault> {
        match self.slot().entry() {
            Some(entry) if entry.generation == self.generation => Ok(entry),
            _ if self.slot().generation.load(Relaxed) != 0 => Err(Fault::Freed),
            _ if ptr::eq(self.slot, &NOWHERE) && self.offset.unsigned_abs() < OFFSET_BIAS => Err(Fault::Null),
            _ => Err(Fault::Invalid),
        }
    }

    /// The space of its allocation, if that is alive.
    pub fn space(self) -> Result<Space, Fault> {
        Ok(self.entry()?.space)
    }

    /// The length in bytes of its whole allocation, if that is alive.
    pub fn allocation_len(self) -> Result<usize, Fault> {
        Ok(self.entry()?.len)
    }

    /// What [`Block::set_owner`](super::Block::set_owner) named, if it and the allocation are alive.
    pub fn owner(self) -> Option<Arc<dyn Any + Send + Sync>> {
        let owner = self.slot().owner().lock().unwrap_or_else(PoisonError::into_inner).as_ref()?.upgrade();
        owner.filter(|_| self.entry().is_ok())
    }

    /// The view of a kernel on the CPU that is given this pointer: device memory is in reach and
    /// pageable host memory is not.
    #[must_use]
    pub fn bind(self) -> RawPtr {
        let entry = self.entry().ok().filter(|entry| entry.space.device_can_access() && entry.base != 0);
        RawPtr { reach: entry.map_or(0, |entry| entry.len), ..self }
    }

    /// A bound pointer whose allocation is checked now, for all of a kernel's indexing.
    #[inline(always)]
    pub(crate) fn held(self) -> RawPtr {
        RawPtr { tenure: Tenure::Held, reach: if self.is_alive() { self.reach } else { 0 }, ..self }
    }

    /// Marks a pointer to shared memory of the running block.
    #[inline(always)]
    pub(crate) fn of_this_block(self) -> RawPtr {
        RawPtr { tenure: Tenure::OfThisBlock, ..self }
    }

    /// Whether the running block's threads, which take turns on one core, are alone in using it.
    #[inline(always)]
    pub(crate) fn is_of_this_block(self) -> bool {
        self.tenure == Tenure::OfThisBlock
    }

    #[inline(always)]
    fn is_alive(self) -> bool {
        self.slot().generation.load(Relaxed) == self.generation
    }

    /// For device memory on the host: a pointer to other cells that lie in the same way, to walk to a field.
    #[inline(always)]
    pub(crate) fn or_stand_in(self) -> RawPtr {
        if self.tenure == Tenure::Unknown
            && self.reach == 0
            && let Some((base, reach)) = stand_in(self.slot(), self.generation)
        {
            return RawPtr { tenure: Tenure::StandIn, base, reach, ..self };
        }
        self
    }

    /// Undoes [`RawPtr::or_stand_in`], and keeps the offset.
    #[inline(always)]
    pub(crate) fn without_stand_in(self) -> RawPtr {
        if self.tenure != Tenure::StandIn {
            return self;
        }
        std::hint::cold_path();
        RawPtr { generation: self.generation, reach: 0, ..RawPtr::resolve(self.slot(), self.offset) }
    }

    /// The view of a copy engine: any allocation that lies in the host's memory is in reach.
    #[must_use]
    pub fn unrestricted(self) -> RawPtr {
        RawPtr {
            reach: self.entry().ok().filter(|entry| entry.base != 0).map_or(0, |entry| entry.len),
            ..self
        }
    }

    /// Where a GPU sees its allocation, if that is alive and a GPU can reach it.
    pub fn device_slot(self) -> Option<DeviceSlot> {
        device_slot(self.slot().index()).filter(|_| self.entry().is_ok())
    }

    /// Turns its whole allocation from pageable into pinned memory, which a GPU, if there is one,
    /// sees at `device_address`.
    ///
    /// # Safety
    ///
    /// A GPU must be able to touch the allocation's length at that address until [`RawPtr::unregister`].
    pub(crate) unsafe fn register(self, device_address: Option<u64>) -> Result<(), Fault> {
        let len = self.change_space(Space::Host, Space::Pinned)? as u64;
        let index = self.slot().index();
        set_device_slot(
            index,
            device_address.map(|device_address| DeviceSlot { index, device_address, len }),
        );
        Ok(())
    }

    /// Undoes [`RawPtr::register`].
    pub(crate) fn unregister(self) -> Result<(), Fault> {
        self.change_space(Space::Pinned, Space::Host)?;
        set_device_slot(self.slot().index(), None);
        Ok(())
    }

    fn change_space(self, from: Space, to: Space) -> Result<usize, Fault> {
        let entry = self.entry()?;
        let is_moved = entry.space == from && self.slot().move_to(entry, to);
        if is_moved { Ok(entry.len) } else { Err(Fault::WrongSpace(entry.space)) }
    }

    /// The host address of `len` bytes from here, if the holder may touch them all. They stay mapped
    /// for the life of the process, and others may touch them as atomics at any time.
    pub fn host_range(self, len: usize) -> Result<usize, Fault> {
        match self.locate(len, 1) {
            Some(address) => Ok(address),
            None => Err(self.explain(len, 1)),
        }
    }

    #[inline(always)]
    fn locate(self, len: usize, align: usize) -> Option<usize> {
        let offset = self.offset as usize;
        let address = self.base.wrapping_add(offset);
        let is_inside = offset < (self.reach + 1).saturating_sub(len) && (len > 0 || self.base != 0);
        (is_inside && address.is_multiple_of(align) && self.is_alive()).then_some(address)
    }

    /// The address of the cell at an index, if the holder may touch it. `IN_DEVICE_CODE` takes the word
    /// of the tenure, which is never known in host code.
    ///
    /// All but one comparison depends only on the pointer, and so leaves a loop.
    #[inline(always)]
    pub(crate) fn locate_element<C, const IN_DEVICE_CODE: bool>(self, index: i64) -> Option<usize> {
        let (size, align) = (size_of::<C>(), align_of::<C>());
        if size == 0 {
            return self.locate(0, align);
        }
        let (start, offset) = (self.base.wrapping_add(self.offset as usize), self.offset as usize);
        // How many cells there are from here on. The rotation makes a misaligned offset a huge one.
        let ahead = if size == align && size <= MIN_ALIGN {
            (self.reach / size).saturating_sub(offset.rotate_right(size.trailing_zeros()))
        } else {
            self.reach.saturating_sub(offset | (start % align).wrapping_neg()) / size
        };
        let is_inside = (index as usize) < ahead || {
            std::hint::cold_path();
            // A negative index, or a pointer before its allocation.
            let (bytes, overflows) = index.overflowing_mul(size as i64);
            let first = offset.wrapping_add(bytes as usize);
            !overflows & (first < (self.reach + 1).saturating_sub(size)) & start.is_multiple_of(align)
        };
        (is_inside && (IN_DEVICE_CODE && self.tenure != Tenure::Unknown || self.is_alive()))
            .then_some(start.wrapping_add((index as usize).wrapping_mul(size)))
    }

    /// The cell at an index; a fault if the holder may not touch it.
    #[inline(always)]
    #[track_caller]
    pub(crate) fn element<C: MemoryCell, const IN_DEVICE_CODE: bool>(self, index: i64) -> &'static C {
        match self.locate_element::<C, IN_DEVICE_CODE>(index) {
            // SAFETY: as in `cell`.
            Some(address) => unsafe { &*ptr::with_exposed_provenance(address) },
            None => refuse(self.slot(), self.generation, self.reach, self.offset, index, size_of::<C>()),
        }
    }

    /// The cell here; a fault if the holder may not touch it.
    #[inline(always)]
    #[track_caller]
    pub fn cell<C: MemoryCell>(self) -> &'static C {
        match self.locate(size_of::<C>(), align_of::<C>()) {
            // SAFETY: the bytes are in bounds, aligned, initialised and mapped for ever, and a
            // `MemoryCell` is made of atomics that are valid for any bits.
            Some(address) => unsafe { &*ptr::with_exposed_provenance(address) },
            None => refuse(self.slot(), self.generation, self.reach, self.offset, 0, size_of::<C>()),
        }
    }

    /// The cell at the start of its allocation, with no check but of an alignment that allocations may lack.
    ///
    /// # Safety
    ///
    /// The allocation must be in the host's memory, and have room for the cell.
    #[inline(always)]
    pub(super) unsafe fn first_cell<C: MemoryCell>(self) -> &'static C {
        if align_of::<C>() > MIN_ALIGN {
            return self.cell();
        }
        // SAFETY: the caller's promise, and as in `cell`.
        unsafe { &*ptr::with_exposed_provenance(self.base) }
    }

    /// The `count` cells from here, if the holder may touch them all.
    #[inline]
    pub fn cells<C: MemoryCell>(self, count: usize) -> Result<&'static [C], Fault> {
        if count == 0 {
            return Ok(&[]);
        }
        let len = size_of::<C>().saturating_mul(count);
        let Some(address) = self.locate(len, align_of::<C>()) else {
            return Err(explain(self.slot(), self.generation, self.reach, self.offset, len, size_of::<C>()));
        };
        // SAFETY: as in `cell`, for each of them.
        Ok(unsafe { std::slice::from_raw_parts(ptr::with_exposed_provenance(address), count) })
    }

    /// How many bytes from here the holder may touch.
    pub fn remaining(self) -> usize {
        usize::try_from(self.offset).map_or(0, |offset| self.reach.saturating_sub(offset))
    }

    /// The pointer into this allocation that names a cell within it.
    #[inline]
    pub(super) fn moved_to<C>(self, cell: &C) -> RawPtr {
        RawPtr { offset: ptr::from_ref(cell).addr().wrapping_sub(self.base) as i64, ..self }
    }

    #[cold]
    fn explain(self, len: usize, element: usize) -> Fault {
        let entry = match self.entry() {
            Ok(entry) => entry,
            Err(fault) => return fault,
        };
        let element = element.max(1) as i64;
        if self.reach < entry.len {
            Fault::WrongSpace(entry.space)
        } else if self.remaining() >= len.max(1) {
            Fault::Misaligned
        } else {
            let last = if self.offset < 0 {
                self.offset
            } else {
                self.offset.saturating_add_unsigned(len as u64) - element
            };
            Fault::OutOfBounds { index: last.div_euclid(element), length: entry.len as u64 / element as u64 }
        }
    }
}

/// The base and the reach of a stand-in for an allocation, if that is device memory and this is the host.
#[cold]
#[inline(never)]
fn stand_in(slot: &'static Slot, generation: u32) -> Option<(usize, usize)> {
    let entry = slot.entry().filter(|it| it.generation == generation && it.space == Space::Device)?;
    if in_kernel() { None } else { Some((heap::stand_in(entry.len)?, entry.len)) }
}

/// Takes scalars, so that the caller's pointer can stay in registers.
#[cold]
#[inline(never)]
#[track_caller]
fn refuse(slot: &'static Slot, generation: u32, reach: usize, offset: i64, index: i64, len: usize) -> ! {
    fault(explain(slot, generation, reach, offset.saturating_add(index.saturating_mul(len as i64)), len, len))
}

#[cold]
#[inline(never)]
fn explain(
    slot: &'static Slot,
    generation: u32,
    reach: usize,
    offset: i64,
    len: usize,
    element: usize,
) -> Fault {
    RawPtr { slot, generation, reach, offset, ..RawPtr::NULL }.explain(len, element)
}

impl std::fmt::Debug for RawPtr {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{:#x}", self.address())
    }
}
