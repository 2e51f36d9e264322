//! Hoisted checks. Where neighbouring threads index neighbouring elements, or the same one, checking the
//! first and the last thread of a run covers the others.

use super::Position;
use crate::memory::{Access, Integer, Pointer, Storable, sizeof};

/// Where one thread's index leads.
#[derive(Clone, Copy)]
pub struct Element {
    /// None if it is out of reach.
    address: Option<usize>,
    /// How many bytes further on the next thread's is meant to be.
    stride: usize,
}

/// The element at an index that rises by `slope` from one thread to the next.
#[inline(always)]
pub fn element<T: Storable, A: Access>(
    pointer: &Pointer<T, A>,
    index: impl Integer,
    slope: usize,
) -> Element {
    let address = pointer.raw().locate_element::<T::Cell<A>, true>(index.to_i64());
    Element { address, stride: slope * sizeof::<T>() as usize }
}

/// Gives a closure the signature that [`Run::each_with_rows`](super::Run::each_with_rows) wants.
#[inline(always)]
pub fn elements<const N: usize, F: Fn(Position) -> [Element; N]>(closure: F) -> F {
    closure
}

/// For each of a section's accesses, the address of the run's first element and the stride, if all are in reach.
#[derive(Clone, Copy)]
pub struct Rows<const N: usize>(Option<[(usize, usize); N]>);

impl<const N: usize> Rows<N> {
    pub(super) const UNKNOWN: Self = Rows(None);

    /// None if an index wraps around on the way, or either end is out of reach.
    #[inline(always)]
    pub(super) fn between(first: [Element; N], last: [Element; N], steps: usize) -> Option<Self> {
        let (mut rows, mut row) = ([(0, 0); N], 0);
        while row < N {
            let (start, stride) = (first[row].address?, first[row].stride);
            if last[row].address? != start.wrapping_add(steps * stride) {
                return None;
            }
            rows[row] = (start, stride);
            row += 1;
        }
        Some(Rows(Some(rows)))
    }

    /// # Safety
    ///
    /// Both ends of the row must be elements of one pointer, `position` must be of the row's run, and the
    /// result may only go to [`cell`] with that pointer.
    #[inline(always)]
    pub unsafe fn known(&self, row: usize, position: Position) -> Known {
        match &self.0 {
            Some(rows) => Known(Some(rows[row].0.wrapping_add(position.step * rows[row].1))),
            None => Known(None),
        }
    }
}

/// The address of an element, if it has been checked.
pub struct Known(Option<usize>);

/// The cell at an index.
#[inline(always)]
#[track_caller]
pub fn cell<T: Storable, A: Access>(
    pointer: &Pointer<T, A>,
    known: Known,
    index: impl Integer,
) -> &'static T::Cell<A> {
    match known.0 {
        // SAFETY: it is a whole number of elements from two checked ones of this pointer, and between them.
        Some(address) => unsafe { &*std::ptr::with_exposed_provenance(address) },
        None => pointer.raw().element::<_, true>(index.to_i64()),
    }
}
