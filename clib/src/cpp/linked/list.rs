//! `std::list`, which also holds the elements of maps and sets.

use std::marker::PhantomData;
use std::sync::atomic::Ordering::Relaxed;

use cuport::memory::{Access, AnyPtr, MemoryCell, Pointer, Ptr, PtrMut, ReadOnly, ReadWrite, Storable, Void};
use cuport::prelude::Device;

use super::Cursor;
use super::cursor::Cursors;
use crate::{Object, Scoped};

/// `std::list<T>`: a ring of nodes. None is part of the list itself, so that its bytes can move.
#[derive(Clone, Copy, Debug, Device)]
#[storable(cell = ListCell)]
pub struct List<T> {
    /// A node without an element.
    end: PtrMut<T>,
    len: u64,
}

impl<T: Object> List<T> {
    /// An empty list.
    #[expect(clippy::new_without_default, reason = "`Object::construct` plays that part")]
    pub fn new() -> Self {
        let end = Cursor::allocate::<u8>();
        end.close();
        List { end: end.element(), len: 0 }
    }
}

impl<T: Object> Object for List<T> {
    fn construct() -> Self {
        Self::new()
    }

    fn copy(source: Ptr<Self>) -> Self {
        let copy = Scoped::new(Self::new());
        for place in source.begin().up_to(source.end()) {
            copy.push_back(T::copy(place.element::<T>().cast_const()));
            copy.end().preceding().link().mark.set(place.link().mark.get());
        }
        copy.disown()
    }

    fn take(source: PtrMut<Self>) -> Self {
        let list = source.read();
        source.write(Self::new());
        list
    }

    fn destroy(this: PtrMut<Self>) {
        this.clear();
        this.end().free::<u8>();
    }
}

/// What lists, maps and sets have in common.
pub trait Linked {
    /// The type of the elements.
    type Element: Storable;
    /// Whether the container may be changed.
    type Access: Access;

    /// The list that holds the elements.
    #[doc(hidden)]
    fn list(&self) -> &ListCell<Self::Element, Self::Access>;

    /// `size()`.
    #[inline]
    fn len(&self) -> u64 {
        self.list().len.get()
    }

    /// `empty()`.
    #[inline]
    fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// `begin()`.
    #[inline]
    #[track_caller]
    fn begin(&self) -> Cursor {
        self.end().following()
    }

    /// `end()`.
    #[inline]
    fn end(&self) -> Cursor {
        Cursor { address: self.list().end.atomic().load(Relaxed) }
    }

    /// Pointers to the elements, as the port's own type for them.
    #[inline]
    fn elements<T>(&self) -> Places<T, ReadOnly> {
        Places { cursors: self.begin().up_to(self.end()), of: PhantomData }
    }

    /// The same, to change them.
    #[inline]
    fn elements_mut<T>(&self) -> Places<T, ReadWrite> {
        Places { cursors: self.begin().up_to(self.end()), of: PhantomData }
    }

    /// Room in which to build an element, which this container must then adopt.
    fn new_element(&self) -> PtrMut<Void> {
        Cursor::allocate::<Self::Element>().element()
    }
}

/// Pointers to the elements of a linked container.
#[derive(Debug)]
pub struct Places<T, A> {
    cursors: Cursors,
    of: PhantomData<Pointer<T, A>>,
}

impl<T, A> Iterator for Places<T, A> {
    type Item = Pointer<T, A>;

    #[inline]
    fn next(&mut self) -> Option<Pointer<T, A>> {
        self.cursors.next().map(|place| Pointer::from_address(place.address))
    }
}

impl<T: Storable, A: Access> Linked for ListCell<T, A> {
    type Element = T;
    type Access = A;

    #[inline(always)]
    fn list(&self) -> &Self {
        self
    }
}

impl<T: Object> ListCell<T, ReadWrite> {
    /// Takes in what was built in a [`new_element`](Linked::new_element), before a place.
    pub fn adopt(&self, place: Cursor, element: impl AnyPtr) -> Cursor {
        let added = Cursor::of(element);
        added.put_before(place);
        self.len.set(self.len() + 1);
        added
    }

    /// `insert(place, value)`.
    pub fn insert(&self, place: Cursor, value: T) -> Cursor {
        let element = self.new_element().cast::<T>();
        element.write(value);
        self.adopt(place, element)
    }

    /// `push_back(value)`.
    pub fn push_back(&self, value: T) {
        self.insert(self.end(), value);
    }

    /// `push_front(value)`.
    pub fn push_front(&self, value: T) {
        self.insert(self.begin(), value);
    }

    /// `pop_back()`.
    #[track_caller]
    pub fn pop_back(&self) {
        self.erase(self.end().preceding());
    }

    /// `pop_front()`.
    #[track_caller]
    pub fn pop_front(&self) {
        self.erase(self.begin());
    }

    #[track_caller]
    fn give_up(&self, place: Cursor) {
        assert!(place != self.end() && !self.is_empty(), "there is no element at this iterator");
        place.take_out();
        self.len.set(self.len() - 1);
    }

    /// `erase(place)`.
    #[track_caller]
    pub fn erase(&self, place: Cursor) -> Cursor {
        let following = place.following();
        self.give_up(place);
        discard::<T>(place);
        following
    }

    /// `erase(first, last)`.
    #[track_caller]
    pub fn erase_range(&self, mut first: Cursor, last: Cursor) -> Cursor {
        while first != last {
            first = self.erase(first);
        }
        last
    }

    /// `clear()`.
    pub fn clear(&self) {
        self.erase_range(self.begin(), self.end());
    }

    /// `splice(place, other, element)`.
    #[track_caller]
    pub fn splice(&self, place: Cursor, other: PtrMut<List<T>>, element: Cursor) {
        if place != element {
            other.give_up(element);
            self.adopt(place, element.element::<T>());
        }
    }
}

/// Destroys an element that is in no list.
pub(super) fn discard<T: Object>(place: Cursor) {
    T::destroy(place.element());
    place.free::<T>();
}
