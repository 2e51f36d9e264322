//! What rewritten code indexes with: on the host, in device code and in a probe.
#![allow(missing_docs)]

use std::ops::{Index, IndexMut};

use crate::describe::never;
use crate::memory::{Access, ArrayCell, Integer, Pointer, PointerCell, Storable};

/// Any integer as an index. A pointer takes a negative one back.
#[inline(always)]
pub fn index(index: impl Integer) -> usize {
    index.to_i64() as usize
}

/// An index in device code, where a pointer may be known to be alive.
#[derive(Clone, Copy)]
pub struct DeviceIndex(i64);

#[inline(always)]
pub fn device_index(index: impl Integer) -> DeviceIndex {
    DeviceIndex(index.to_i64())
}

impl<T> Index<DeviceIndex> for [T] {
    type Output = T;

    #[inline(always)]
    #[track_caller]
    fn index(&self, index: DeviceIndex) -> &T {
        &self[index.0 as usize]
    }
}

impl<T> IndexMut<DeviceIndex> for [T] {
    #[inline(always)]
    #[track_caller]
    fn index_mut(&mut self, index: DeviceIndex) -> &mut T {
        &mut self[index.0 as usize]
    }
}

impl<T: Storable, A: Access> Index<DeviceIndex> for Pointer<T, A> {
    type Output = T::Cell<A>;

    #[inline(always)]
    fn index(&self, index: DeviceIndex) -> &T::Cell<A> {
        self.raw().element::<_, true>(index.0)
    }
}

impl<T: Storable, M: Access, A: Access> Index<DeviceIndex> for PointerCell<T, M, A> {
    type Output = T::Cell<M>;

    #[inline(always)]
    fn index(&self, index: DeviceIndex) -> &T::Cell<M> {
        &self[index.0 as usize]
    }
}

impl<T: Storable, const N: usize, A: Access> Index<DeviceIndex> for ArrayCell<T, N, A> {
    type Output = T::Cell<A>;

    #[inline(always)]
    fn index(&self, index: DeviceIndex) -> &T::Cell<A> {
        &self[index.0 as usize]
    }
}

/// What [`index`] or [`device_index`] gave.
pub trait AnyIndex {
    fn signed(self) -> i64;
}

impl AnyIndex for usize {
    #[inline(always)]
    fn signed(self) -> i64 {
        self as i64
    }
}

impl AnyIndex for DeviceIndex {
    #[inline(always)]
    fn signed(self) -> i64 {
        self.0
    }
}

impl AnyIndex for IndexOfAnArrayOrPointer {
    fn signed(self) -> i64 {
        never()
    }
}

/// An index as the distance that `&raw` moves a pointer by.
#[inline(always)]
pub fn offset(index: impl AnyIndex) -> i64 {
    index.signed()
}

/// An index in a probe. No `Index` impl of the user's takes it, since a GPU could not follow one.
pub enum IndexOfAnArrayOrPointer {
    Any,
}

pub fn probed_index(_: impl Integer) -> IndexOfAnArrayOrPointer {
    IndexOfAnArrayOrPointer::Any
}

macro_rules! indexable {
    ($([$($generics:tt)*] $ty:ty => $element:ty;)*) => {$(
        impl<$($generics)*> Index<IndexOfAnArrayOrPointer> for $ty {
            type Output = $element;

            fn index(&self, _: IndexOfAnArrayOrPointer) -> &$element {
                never()
            }
        }
    )*};
}

indexable! {
    [T] [T] => T;
    [T: Storable, A: Access] Pointer<T, A> => T::Cell<A>;
    [T: Storable, M: Access, A: Access] PointerCell<T, M, A> => T::Cell<M>;
    [T: Storable, const N: usize, A: Access] ArrayCell<T, N, A> => T::Cell<A>;
}

impl<T> IndexMut<IndexOfAnArrayOrPointer> for [T] {
    fn index_mut(&mut self, _: IndexOfAnArrayOrPointer) -> &mut T {
        never()
    }
}
