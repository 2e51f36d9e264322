//! `std::vector`.

use std::ops::Index;

use cuport::memory::{
    Access, Elements, MemoryCell, Origin, Pointer, Ptr, PtrMut, RawPtr, ReadOnly, ReadWrite, copy_bytes,
    sizeof, zeroed,
};
use cuport::prelude::{Device, Storable};

use super::errors::throw_standard;
use super::range::{Pointers, UpTo};
use crate::c::heap::{allocate, free};
use crate::support::checked;
use crate::{Object, Scoped};

/// `std::vector<T>`. Its iterators are pointers.
///
/// An index is checked against the capacity rather than the length, as pointers are.
#[derive(Clone, Copy, Debug, Device)]
#[storable(cell = VectorCell)]
pub struct Vector<T> {
    pub(super) data: PtrMut<T>,
    pub(super) len: u64,
    capacity: u64,
}

impl<T: Object> Vector<T> {
    /// An empty vector.
    #[expect(clippy::new_without_default, reason = "`Object::construct` plays that part")]
    pub fn new() -> Self {
        zeroed()
    }

    /// An empty vector with room for this many elements.
    #[track_caller]
    pub fn with_capacity(capacity: u64) -> Self {
        Vector { data: storage(capacity, "vector::reserve"), len: 0, capacity }
    }

    /// `vector(len)`.
    #[track_caller]
    pub fn with_len(len: u64) -> Self {
        Self::from_fn(len, |_| T::construct())
    }

    /// `vector(len, value)`.
    #[track_caller]
    pub fn filled(len: u64, value: T) -> Self {
        let value = Scoped::new(value);
        Self::from_fn(len, |_| T::copy(value.ptr().cast_const()))
    }

    /// `vector(first, last)`.
    #[track_caller]
    pub fn from_range(first: Ptr<T>, last: Ptr<T>) -> Self {
        Self::from_fn((last - first) as u64, |index| T::copy(first + index))
    }

    /// `*target = *source`. The target keeps its memory if that is large enough.
    pub fn copy_assign(target: PtrMut<Self>, source: Ptr<Self>) -> PtrMut<Self> {
        super::utility::assign_copy(target, source, |copy| {
            target.clear();
            target.splice(target.begin().cast_const(), copy);
        })
    }

    #[track_caller]
    fn from_fn(len: u64, mut element: impl FnMut(u64) -> T) -> Self {
        let data = storage(len, "cannot create std::vector larger than max_size()");
        let mut unfinished = Unfinished(Vector { data, len: 0, capacity: len });
        fill(data, len, |index| {
            unfinished.0.len = index;
            element(index)
        });
        std::mem::forget(unfinished);
        Vector { data, len, capacity: len }
    }
}

impl<T: Object, const N: usize> From<[T; N]> for Vector<T> {
    /// Takes the elements over.
    fn from(elements: [T; N]) -> Self {
        Self::from_fn(N as u64, |index| elements[index as usize])
    }
}

/// What has been built of a vector, to destroy if the next element throws.
struct Unfinished<T: Object>(Vector<T>);

impl<T: Object> Drop for Unfinished<T> {
    fn drop(&mut self) {
        drop(Scoped::new(self.0));
    }
}

#[track_caller]
fn storage<T: Storable>(capacity: u64, complaint: &str) -> PtrMut<T> {
    if capacity.saturating_mul(sizeof::<T>()) > i64::MAX as u64 {
        throw_standard("length_error", complaint);
    }
    if capacity == 0 { PtrMut::null() } else { allocate(capacity.saturating_mul(sizeof::<T>())).cast() }
}

fn fill<T: Storable>(first: PtrMut<T>, count: u64, mut element: impl FnMut(u64) -> T) {
    checked(first.cells(count as usize)).iter().zip(0..).for_each(|(cell, index)| cell.set(element(index)));
}

#[track_caller]
fn relocate<T: Storable>(target: PtrMut<T>, source: PtrMut<T>, count: u64) {
    checked(copy_bytes(target.raw(), source.raw(), count.saturating_mul(sizeof::<T>()) as usize));
}

impl<T: Object> Object for Vector<T> {
    fn copy(source: Ptr<Self>) -> Self {
        Self::from_range(source.begin().cast_const(), source.end().cast_const())
    }

    fn take(source: PtrMut<Self>) -> Self {
        let vector = source.read();
        source.write(Self::new());
        vector
    }

    fn destroy(this: PtrMut<Self>) {
        this.clear();
        free(this.data());
    }
}

impl<T: Storable, A: Access> VectorCell<T, A> {
    /// `size()`.
    #[inline]
    pub fn len(&self) -> u64 {
        self.len.get()
    }

    /// `empty()`.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// `capacity()`.
    pub fn capacity(&self) -> u64 {
        self.capacity.get()
    }

    /// `data()`.
    #[inline]
    pub fn data(&self) -> PtrMut<T> {
        self.data.get()
    }

    /// `begin()`.
    #[inline]
    pub fn begin(&self) -> PtrMut<T> {
        self.data()
    }

    /// `end()`.
    #[inline]
    pub fn end(&self) -> PtrMut<T> {
        self.data() + self.len()
    }

    /// Pointers to the elements that it has now.
    #[inline]
    pub fn elements(&self) -> Pointers<T, ReadOnly> {
        self.begin().cast_const().up_to(self.end().cast_const())
    }

    /// The same, to change them.
    #[inline]
    pub fn elements_mut(&self) -> Pointers<T, ReadWrite> {
        self.begin().up_to(self.end())
    }

    /// A pointer to the last element.
    #[inline]
    pub fn back(&self) -> PtrMut<T> {
        self.end() - 1
    }
}

impl<T: Object> VectorCell<T> {
    #[track_caller]
    fn reallocate(&self, capacity: u64, complaint: &str) {
        let data = storage(capacity, complaint);
        relocate(data, self.data(), self.len());
        free(self.data());
        self.set(Vector { data, len: self.len(), capacity });
    }

    /// Adds `count` places at the end for the caller to fill, and points to the first.
    #[track_caller]
    pub(super) fn grow(&self, count: u64) -> PtrMut<T> {
        let len = self.len();
        if count > self.capacity() - len {
            self.reallocate(len.saturating_add(len.max(count)), "vector::_M_default_append");
        }
        self.len.set(len + count);
        self.data() + len
    }

    #[track_caller]
    fn index_of(&self, place: Ptr<T>) -> u64 {
        let index = (place - self.data()) as u64;
        assert!(index <= self.len(), "the iterator is not in this vector");
        index
    }

    /// Opens `count` places for the caller to fill, and points to the first.
    #[track_caller]
    pub(super) fn open_gap(&self, index: u64, count: u64) -> PtrMut<T> {
        let following = self.len() - index;
        self.grow(count);
        let gap = self.data() + index;
        relocate(gap + count, gap, following);
        gap
    }

    pub(super) fn truncate(&self, len: u64) {
        let data = self.data();
        (len..self.len()).for_each(|index| T::destroy(data + index));
        self.len.set(len.min(self.len()));
    }

    /// `reserve(capacity)`.
    #[track_caller]
    pub fn reserve(&self, capacity: u64) {
        if capacity > self.capacity() {
            self.reallocate(capacity, "vector::reserve");
        }
    }

    /// `shrink_to_fit()`.
    pub fn shrink_to_fit(&self) {
        if self.len() < self.capacity() {
            self.reallocate(self.len(), "vector::shrink_to_fit");
        }
    }

    /// Sets the length, for a caller that has built or destroyed the elements itself.
    pub fn set_len(&self, len: u64) {
        self.len.set(len);
    }

    /// `clear()`.
    pub fn clear(&self) {
        self.truncate(0);
    }

    #[track_caller]
    fn resize_by(&self, len: u64, element: impl FnMut(u64) -> T) {
        match len.checked_sub(self.len()) {
            Some(count) => fill(self.grow(count), count, element),
            None => self.truncate(len),
        }
    }

    /// `resize(len)`.
    #[track_caller]
    pub fn resize(&self, len: u64) {
        self.resize_by(len, |_| T::construct());
    }

    /// `resize(len, value)`.
    #[track_caller]
    pub fn resize_with(&self, len: u64, value: T) {
        let value = Scoped::new(value);
        self.resize_by(len, |_| T::copy(value.ptr().cast_const()));
    }

    /// `assign(len, value)`.
    #[track_caller]
    pub fn assign(&self, len: u64, value: T) {
        self.clear();
        self.resize_with(len, value);
    }

    /// `push_back(value)`.
    pub fn push_back(&self, value: T) {
        self.grow(1).write(value);
    }

    /// `pop_back()`.
    #[track_caller]
    pub fn pop_back(&self) {
        self.truncate(self.len().checked_sub(1).expect("pop_back on an empty vector"));
    }

    /// `insert(place, value)`.
    #[track_caller]
    pub fn insert(&self, place: Ptr<T>, value: T) -> PtrMut<T> {
        let gap = self.open_gap(self.index_of(place), 1);
        gap.write(value);
        gap
    }

    /// Moves in the elements of another vector, which it consumes.
    #[track_caller]
    pub fn splice(&self, place: Ptr<T>, other: Vector<T>) -> PtrMut<T> {
        let gap = self.open_gap(self.index_of(place), other.len);
        relocate(gap, other.data, other.len);
        free(other.data);
        gap
    }

    /// `erase(place)`.
    #[track_caller]
    pub fn erase(&self, place: Ptr<T>) -> PtrMut<T> {
        self.erase_range(place, place + 1)
    }

    /// `erase(first, last)`.
    #[track_caller]
    pub fn erase_range(&self, first: Ptr<T>, last: Ptr<T>) -> PtrMut<T> {
        let (start, end, data) = (self.index_of(first), self.index_of(last), self.data());
        assert!(start <= end, "the range ends before it starts");
        (start..end).for_each(|index| T::destroy(data + index));
        relocate(data + start, data + end, self.len() - end);
        self.len.set(self.len() - (end - start));
        data + start
    }
}

impl<T: Storable, A: Access> Index<usize> for VectorCell<T, A> {
    type Output = T::Cell<A>;

    #[inline(always)]
    fn index(&self, index: usize) -> &T::Cell<A> {
        Pointer::<T, A>::from_raw(self.origin()).cell_at(index)
    }
}

impl<T: Storable, A: Access> Origin for VectorCell<T, A> {
    #[inline(always)]
    fn origin(&self) -> RawPtr {
        self.data().raw()
    }
}

impl<T: Storable, A: Access> Elements for VectorCell<T, A> {
    type Element = T;
    type Access = A;

    #[inline(always)]
    fn first_element(&self, _: RawPtr) -> Pointer<T, A> {
        Pointer::from_raw(self.origin())
    }
}
