//! What rewritten code does with a place.
//!
//! The macros cannot tell a cell from a plain place, so each method here belongs to two traits, and
//! method resolution picks the one that applies.
#![allow(missing_docs)]

use std::ops::{Deref, DerefMut};

pub use super::indexes::*;
use super::operators::Primitive;
use crate::memory::{
    Access, Elements, MemoryCell, Origin, Pointer, PointerCell, RawPtr, ReadWrite, Storable, store,
};

/// Brings the methods into scope, but no names.
pub mod traits {
    pub use super::{
        CellPlace as _, CopyPlace as _, ElementOrigin as _, FirstElement as _, HandlePlace as _,
        HasOrigin as _, MutablePlace as _, OtherPlace as _, PointerPlace as _, ScalarPlace as _,
    };
}

/// The access that a write needs.
#[diagnostic::on_unimplemented(
    message = "cannot write through a `Ptr` or to constant memory",
    label = "read-only",
    note = "to write, take a `PtrMut`"
)]
pub trait Writable {}

impl Writable for ReadWrite {}

/// Checks `&raw mut`.
#[inline(always)]
pub fn writable<T, A: Writable>(pointer: Pointer<T, A>) -> Pointer<T, A> {
    pointer
}

/// A cell's value, lent to a method or a `&`. It is read-only, since a change would not reach the cell.
pub struct CopyOfValueInMemory<T>(T);

impl<T> Deref for CopyOfValueInMemory<T> {
    type Target = T;

    #[inline(always)]
    fn deref(&self) -> &T {
        &self.0
    }
}

/// A cell's value during a compound assignment.
pub struct Modified<'a, C: MemoryCell>(&'a C, C::Value);

impl<C: MemoryCell> Deref for Modified<'_, C> {
    type Target = C::Value;

    #[inline(always)]
    fn deref(&self) -> &C::Value {
        &self.1
    }
}

impl<C: MemoryCell> DerefMut for Modified<'_, C> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut C::Value {
        &mut self.1
    }
}

/// Ends a compound assignment.
pub trait Commit {
    #[track_caller]
    fn commit(self);
}

impl<C: MemoryCell> Commit for Modified<'_, C> {
    #[inline(always)]
    fn commit(self) {
        store(self.0, self.1);
    }
}

impl<T> Commit for &mut T {
    #[inline(always)]
    fn commit(self) {}
}

pub trait CellPlace: MemoryCell + Sized {
    #[inline(always)]
    #[track_caller]
    fn __load(&self) -> Self::Value {
        self.get()
    }

    #[inline(always)]
    #[track_caller]
    fn __store(&self, value: Self::Value)
    where
        Self::Access: Writable,
    {
        store(self, value);
    }

    #[inline(always)]
    #[track_caller]
    fn __modify(&self) -> Modified<'_, Self>
    where
        Self::Access: Writable,
    {
        Modified(self, self.get())
    }

    #[inline(always)]
    #[track_caller]
    fn __view(&self) -> CopyOfValueInMemory<Self::Value> {
        CopyOfValueInMemory(self.get())
    }

    #[inline(always)]
    #[track_caller]
    fn __view_mut(&self) -> CopyOfValueInMemory<Self::Value> {
        CopyOfValueInMemory(self.get())
    }
}

impl<C: MemoryCell> CellPlace for C {}

/// A cell that holds a number or a pointer. Other cells may have methods of their own in host code.
pub trait ScalarPlace: MemoryCell {
    #[inline(always)]
    #[track_caller]
    fn __view_scalar(&self) -> CopyOfValueInMemory<Self::Value> {
        CopyOfValueInMemory(self.get())
    }
}

impl<C: MemoryCell<Value: Primitive>> ScalarPlace for C {}

/// No cell is `Copy`.
pub trait CopyPlace: Copy {
    #[inline(always)]
    fn __load(&self) -> Self {
        *self
    }
}

impl<T: Copy> CopyPlace for T {}

/// `&mut self` is tried after `&self`, so cells never get here.
pub trait MutablePlace: Sized {
    #[inline(always)]
    fn __store(&mut self, value: Self) {
        *self = value;
    }

    #[inline(always)]
    fn __modify(&mut self) -> &mut Self {
        self
    }

    #[inline(always)]
    fn __view_mut(&mut self) -> &mut Self {
        self
    }
}

impl<T> MutablePlace for T {}

/// One more `&` is tried last, so this is for places that no other trait takes.
pub trait OtherPlace: Copy {
    #[inline(always)]
    fn __view(&self) -> Self {
        *self
    }

    #[inline(always)]
    fn __view_scalar(&self) -> Self {
        *self
    }

    #[inline(always)]
    fn __origin(&self, earlier: RawPtr) -> RawPtr {
        earlier
    }

    #[inline(always)]
    fn __approach(&self, _room: &mut Option<()>) -> Self {
        *self
    }
}

impl<T: ?Sized> OtherPlace for &T {}

pub trait HasOrigin: Origin {
    #[inline(always)]
    fn __origin(&self, _earlier: RawPtr) -> RawPtr {
        self.origin()
    }
}

impl<T: Origin> HasOrigin for T {}

pub trait FirstElement: Elements {
    #[inline(always)]
    fn __first_element(&self, origin: RawPtr) -> Pointer<Self::Element, Self::Access> {
        self.first_element(origin)
    }
}

impl<T: Elements> FirstElement for T {}

/// A variable may hold a pointer or a vector, whose elements are in another allocation.
pub trait ElementOrigin {
    #[inline(always)]
    fn __element_origin(&self, origin: RawPtr) -> RawPtr {
        origin
    }
}

impl<T> ElementOrigin for [T] {}

impl<T: Elements> ElementOrigin for T {
    #[inline(always)]
    fn __element_origin(&self, origin: RawPtr) -> RawPtr {
        self.first_element(origin).raw()
    }
}

/// `&raw mut *pointer` is the pointer, even if it is null.
pub trait PointerPlace: Elements {
    #[inline(always)]
    fn __pointee(&self, origin: RawPtr) -> Pointer<Self::Element, Self::Access> {
        self.first_element(origin)
    }

    /// The host may take the address of a part of device memory, though it cannot reach that.
    #[inline(always)]
    fn __approach<'r>(
        &self,
        room: &'r mut Option<Pointer<Self::Element, Self::Access>>,
    ) -> &'r Pointer<Self::Element, Self::Access> {
        room.insert(Pointer::from_raw(self.first_element(RawPtr::NULL).raw().or_stand_in()))
    }
}

/// Ends the walk of `&raw`, which [`PointerPlace::__approach`] may have led through other cells.
#[inline(always)]
pub fn arrived<T, A>(pointer: Pointer<T, A>) -> Pointer<T, A> {
    Pointer::from_raw(pointer.raw().without_stand_in())
}

impl<T: Storable, A: Access> PointerPlace for Pointer<T, A> {}
impl<T: Storable, M: Access, A: Access> PointerPlace for PointerCell<T, M, A> {}

/// `&raw mut *variable`, for a `Local`, a `Shared` or a global.
pub trait HandlePlace<C: MemoryCell> {
    fn __pointee(&self, origin: RawPtr) -> Pointer<C::Value, C::Access>;
}

impl<C: MemoryCell, H: Deref<Target = C>> HandlePlace<C> for &H {
    #[inline(always)]
    fn __pointee(&self, origin: RawPtr) -> Pointer<C::Value, C::Access> {
        origin.at_cell::<C>(self)
    }
}
