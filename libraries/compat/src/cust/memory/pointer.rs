//! Device addresses.

use std::fmt;
use std::marker::PhantomData;

use cuport::memory::{PtrMut, RawPtr};

#[repr(transparent)]
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct DevicePointer<T>(u64, PhantomData<fn() -> T>);

pub type UnifiedPointer<T> = DevicePointer<T>;

impl<T> DevicePointer<T> {
    pub fn from_raw(address: u64) -> Self {
        DevicePointer(address, PhantomData)
    }

    pub unsafe fn wrap(pointer: *mut T) -> Self {
        Self::from_raw(pointer.expose_provenance() as u64)
    }

    pub fn null() -> Self {
        Self::from_raw(0)
    }

    pub fn is_null(self) -> bool {
        self.0 == 0
    }

    pub fn as_raw(&self) -> u64 {
        self.0
    }

    pub fn as_ptr(&self) -> *const T {
        self.as_mut_ptr()
    }

    pub fn as_mut_ptr(&self) -> *mut T {
        std::ptr::with_exposed_provenance_mut(self.0 as usize)
    }

    pub fn as_raw_mut(&mut self) -> *mut T {
        self.as_mut_ptr()
    }

    pub fn cast<U>(self) -> DevicePointer<U> {
        DevicePointer::from_raw(self.0)
    }

    pub fn wrapping_offset(self, count: isize) -> Self {
        self.wrapping_add(count as usize)
    }

    pub fn wrapping_add(self, count: usize) -> Self {
        Self::from_raw(self.0.wrapping_add(count.wrapping_mul(size_of::<T>()) as u64))
    }

    pub fn wrapping_sub(self, count: usize) -> Self {
        self.wrapping_add(count.wrapping_neg())
    }

    pub unsafe fn offset(self, count: isize) -> Self {
        self.wrapping_offset(count)
    }

    pub unsafe fn add(self, count: usize) -> Self {
        self.wrapping_add(count)
    }

    pub unsafe fn sub(self, count: usize) -> Self {
        self.wrapping_sub(count)
    }

    /// The checked pointer that a `#[kernel]` takes; null if this leads into no allocation.
    ///
    /// # Safety
    ///
    /// While a kernel may write through it, no reference to the same unified or locked memory may be in use.
    /// It must write only values of the type that the memory is read as.
    pub unsafe fn native(self) -> PtrMut<T> {
        PtrMut::from_raw(crate::address::find(self.0).unwrap_or(RawPtr::NULL))
    }
}

impl<T> Clone for DevicePointer<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for DevicePointer<T> {}

impl<T> fmt::Pointer for DevicePointer<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Pointer::fmt(&self.as_ptr(), f)
    }
}
