//! Typed, owned memory: on a device, pinned or managed.

mod copies;
mod host_access;
mod interop;

use std::fmt;
use std::marker::PhantomData;
use std::ops::{Bound, RangeBounds};
use std::sync::Arc;

pub use copies::Source;
pub use host_access::WriteOnly;
pub(crate) use host_access::{download, stage, staging};

use crate::allocation::{Allocation, MemoryKind, Request};
use crate::call::Argument;
use crate::device::DeviceHandle;
use crate::error::{Code, Error, Result};
use crate::memory::{Ptr, PtrMut, Storable, sizeof};
use crate::stream::{self, Stream};

/// Where a [`Memory`] lives.
pub trait Placement: Send + Sync + 'static {
    /// The same, as a value.
    const KIND: MemoryKind;
}

/// A [`Placement`] that host code can read and write directly.
pub trait HostVisible: Placement {}

/// The placement of a [`Buffer`].
pub enum OnDevice {}

/// The placement of [`Pinned`] memory.
pub enum OnHost {}

/// The placement of [`Managed`] memory.
pub enum Migrating {}

impl Placement for OnDevice {
    const KIND: MemoryKind = MemoryKind::Device;
}

impl Placement for OnHost {
    const KIND: MemoryKind = MemoryKind::Pinned;
}

impl Placement for Migrating {
    const KIND: MemoryKind = MemoryKind::Managed;
}

impl HostVisible for OnHost {}
impl HostVisible for Migrating {}

/// Elements that kernels and copies use. Pass `&memory` to a kernel for a `Ptr` or a `PtrMut`.
///
/// Dropping it never waits, and all the work enqueued until then can still use it.
pub struct Memory<T, P> {
    allocation: Arc<Allocation>,
    start: PtrMut<T>,
    len: usize,
    placement: PhantomData<P>,
}

/// Device memory. It stays there between launches, and moves only when the program copies it.
pub type Buffer<T> = Memory<T, OnDevice>;

/// Page-locked host memory: copies of it are asynchronous, and kernels can use it in place.
pub type Pinned<T> = Memory<T, OnHost>;

/// Memory that the driver moves to whoever uses it.
pub type Managed<T> = Memory<T, Migrating>;

impl<T: Storable, P: Placement> Memory<T, P> {
    /// `len` elements of unspecified value on the current device, as `cudaMalloc` gives them.
    ///
    /// No record is kept of the work that uses them, so [`wait`](Self::wait) waits for the whole device.
    #[track_caller]
    pub fn new(len: usize) -> Result<Self> {
        crate::graph::refuse_allocation()?;
        let memory = Self::obtain(DeviceHandle::current()?, len, false, false)?;
        Ok(Memory { start: if len == 0 { PtrMut::null() } else { memory.start }, ..memory })
    }

    /// `len` zeroed elements, ready for any stream. They belong to the device of the entered stream,
    /// or else to the current device.
    #[track_caller]
    pub fn zeroed(len: usize) -> Result<Self> {
        Self::allocate(home()?, len, true)
    }

    /// A copy of `values`, ready for any stream.
    #[track_caller]
    pub fn from_slice(values: &[T]) -> Result<Self> {
        let memory = Self::allocate(home()?, values.len(), false)?;
        memory.write(values).map(|()| memory)
    }

    /// `len` elements that are zeroed in the order of `stream`, so that the host waits for nothing.
    #[track_caller]
    pub fn zeroed_on(stream: &Stream, len: usize) -> Result<Self> {
        let memory = Self::allocate(stream.device(), len, false)?;
        stream.fill_bytes(&memory, 0).map(|()| memory)
    }

    #[track_caller]
    fn allocate(device: DeviceHandle, len: usize, zeroed: bool) -> Result<Self> {
        Self::obtain(device, len, zeroed, true)
    }

    #[track_caller]
    fn obtain(device: DeviceHandle, len: usize, zeroed: bool, tracked: bool) -> Result<Self> {
        let bytes = len.saturating_mul(sizeof::<T>() as usize);
        let allocation =
            Allocation::new(Request { device: device.0, kind: P::KIND, bytes, zeroed, tracked })?;
        Ok(Memory { start: PtrMut::from_raw(allocation.pointer), allocation, len, placement: PhantomData })
    }

    /// The number of elements.
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    fn bytes(&self) -> usize {
        self.len * sizeof::<T>() as usize
    }

    /// The device that it was allocated for.
    pub fn device(&self) -> DeviceHandle {
        DeviceHandle(self.allocation.device)
    }

    /// A pointer to the first element, to read through. It does not keep the memory alive.
    pub fn ptr(&self) -> Ptr<T> {
        self.ptr_mut().cast_const()
    }

    /// The same, to write through.
    pub fn ptr_mut(&self) -> PtrMut<T> {
        self.allocation.expose();
        self.start
    }

    /// Another owner of the same memory.
    pub fn share(&self) -> Self {
        Memory { allocation: self.allocation.clone(), ..*self }
    }

    /// Another owner of a part of it. A kernel that is given the part can still reach the whole.
    pub fn slice(&self, range: impl RangeBounds<usize>) -> Result<Self> {
        let start = match range.start_bound() {
            Bound::Included(&start) => start,
            Bound::Excluded(&start) => start.saturating_add(1),
            Bound::Unbounded => 0,
        };
        let end = match range.end_bound() {
            Bound::Included(&end) => end.saturating_add(1),
            Bound::Excluded(&end) => end,
            Bound::Unbounded => self.len,
        };
        if start > end || end > self.len {
            let cause = format!("the range {start}..{end} is not within {} elements", self.len);
            return Err(Error::new(Code::INVALID_VALUE, cause));
        }
        Ok(Memory { start: self.start + start, len: end - start, ..self.share() })
    }

    fn expect_len(&self, source_len: usize) -> Result<()> {
        if source_len == self.len {
            return Ok(());
        }
        let cause =
            format!("cannot copy {source_len} elements into {}; take a `slice` of the longer", self.len);
        Err(Error::new(Code::INVALID_VALUE, cause))
    }
}

fn home() -> Result<DeviceHandle> {
    stream::entered().map_or_else(DeviceHandle::current, |stream| Ok(stream.device()))
}

impl<T: Storable, P: Placement> Argument<Ptr<T>> for &Memory<T, P> {
    fn into_argument(self) -> Ptr<T> {
        self.start.cast_const()
    }
}

impl<T: Storable, P: Placement> Argument<PtrMut<T>> for &Memory<T, P> {
    fn into_argument(self) -> PtrMut<T> {
        self.start
    }
}

impl<T: Storable, P: Placement> fmt::Debug for Memory<T, P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} elements of {:?} memory of {:?}", self.len, P::KIND, self.device())
    }
}
