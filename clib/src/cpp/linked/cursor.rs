//! A place in a linked container, and the nodes that such places name.

use cuport::memory::{Access, AnyPtr, CellOf, MemoryCell, PtrMut, Storable, sizeof};
use cuport::prelude::Device;

use crate::Object;
use crate::cpp::nodes::{allocate_node, free_node};

/// What stands in memory just before each element.
#[derive(Clone, Copy, Device)]
pub(super) struct Link {
    pub before: Cursor,
    pub after: Cursor,
    /// The index's own: a hash, or the number of a branch.
    pub mark: u64,
}

/// The iterator of a list, a map or a set.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Device)]
#[storable(cell = CursorCell)]
pub struct Cursor {
    /// That of the element.
    pub(super) address: u64,
}

impl Object for Cursor {}

impl Cursor {
    pub(super) const NONE: Cursor = Cursor { address: 0 };

    /// The place of an element that a container has or is about to get.
    pub(super) fn of(element: impl AnyPtr) -> Cursor {
        Cursor { address: element.to_raw().address() }
    }

    /// A new node with room for a `T`.
    pub(super) fn allocate<T: Storable>() -> Cursor {
        let (start, bytes) = layout::<T>();
        Cursor { address: allocate_node(bytes).address() + start }
    }

    pub(super) fn free<T: Storable>(self) {
        let (start, bytes) = layout::<T>();
        free_node(PtrMut::<u8>::from_address(self.address - start), bytes);
    }

    #[inline(always)]
    #[track_caller]
    pub(super) fn link(self) -> &'static CellOf<Link> {
        PtrMut::<Link>::from_address(self.address.wrapping_sub(sizeof::<Link>())).cell()
    }

    /// A pointer to the element here.
    #[inline(always)]
    pub fn element<T>(self) -> PtrMut<T> {
        PtrMut::from_address(self.address)
    }

    /// The place after this one.
    #[inline]
    #[must_use]
    #[track_caller]
    pub fn following(self) -> Cursor {
        self.link().after.get()
    }

    /// The place before this one.
    #[inline]
    #[must_use]
    #[track_caller]
    pub fn preceding(self) -> Cursor {
        self.link().before.get()
    }

    /// `++*cursor`.
    #[inline]
    #[track_caller]
    pub fn advance(cursor: PtrMut<Cursor>) -> PtrMut<Cursor> {
        cursor.write(cursor.read().following());
        cursor
    }

    /// `--*cursor`.
    #[inline]
    #[track_caller]
    pub fn retreat(cursor: PtrMut<Cursor>) -> PtrMut<Cursor> {
        cursor.write(cursor.read().preceding());
        cursor
    }

    /// `(*cursor)++`.
    #[inline]
    #[track_caller]
    pub fn pass(cursor: PtrMut<Cursor>) -> Cursor {
        let old = cursor.read();
        Self::advance(cursor);
        old
    }

    /// `(*cursor)--`.
    #[inline]
    #[track_caller]
    pub fn pass_back(cursor: PtrMut<Cursor>) -> Cursor {
        let old = cursor.read();
        Self::retreat(cursor);
        old
    }

    pub(super) fn up_to(self, end: Cursor) -> Cursors {
        Cursors { here: self, end, has_started: false }
    }

    pub(super) fn put_before(self, place: Cursor) {
        let (link, after) = (self.link(), place.link());
        let before = after.before.get();
        link.before.set(before);
        link.after.set(place);
        before.link().after.set(self);
        after.before.set(self);
    }

    pub(super) fn take_out(self) {
        let Link { before, after, .. } = self.link().get();
        before.link().after.set(after);
        after.link().before.set(before);
    }

    /// Makes this node a ring of its own.
    pub(super) fn close(self) {
        self.link().set(Link { before: self, after: self, mark: 0 });
    }
}

impl<A: Access> CursorCell<A> {
    /// See [`Cursor::element`].
    #[inline(always)]
    pub fn element<T>(&self) -> PtrMut<T> {
        self.get().element()
    }
}

/// The places of a range. As in C++, a step follows the loop's body, which may add or erase the next element.
#[derive(Debug)]
pub(super) struct Cursors {
    here: Cursor,
    end: Cursor,
    has_started: bool,
}

impl Iterator for Cursors {
    type Item = Cursor;

    #[inline]
    fn next(&mut self) -> Option<Cursor> {
        if std::mem::replace(&mut self.has_started, true) && self.here != self.end {
            self.here = self.here.following();
        }
        (self.here != self.end).then_some(self.here)
    }
}

/// Where a `T` starts in its node, and the node's size.
fn layout<T: Storable>() -> (u64, u64) {
    let align = align_of::<CellOf<T>>().max(align_of::<CellOf<Link>>()) as u64;
    let start = sizeof::<Link>().next_multiple_of(align);
    (start, start + sizeof::<T>().next_multiple_of(align))
}
