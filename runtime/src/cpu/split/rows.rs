//! Hoisted checks. Where neighbouring threads index neighbouring elements, or the same one, checking the
//! first and the last thread of a run covers the others.

use super::Position;
use crate::memory::{Access, ArrayCell, Integer, Pointer, PointerCell, Storable, sizeof};

/// Where one thread's index leads.
#[derive(Clone, Copy)]
pub struct Element {
    /// None if it is out of reach.
    address: Option<usize>,
    /// How many bytes further on the next thread's is meant to be.
    stride: usize,
    /// Whether it may be outside the caches.
    is_far: bool,
}

/// The element at an index that rises by `slope` from one thread to the next.
#[inline(always)]
pub fn element<T: Storable, A: Access>(
    pointer: &Pointer<T, A>,
    index: impl Integer,
    slope: usize,
) -> Element {
    let address = pointer.raw().locate_element::<T::Cell<A>, true>(index.to_i64());
    Element { address, stride: slope * sizeof::<T>() as usize, is_far: true }
}

/// What a place in shared memory can be indexed through.
pub trait Indexed {
    type Inner;

    /// None if the index is out of bounds, or the element depends on what memory holds.
    fn inner(&self, index: usize) -> Option<&Self::Inner>;
}

impl<T: Storable, const N: usize, A: Access> Indexed for ArrayCell<T, N, A> {
    type Inner = T::Cell<A>;

    #[inline(always)]
    fn inner(&self, index: usize) -> Option<&T::Cell<A>> {
        self.cells().get(index)
    }
}

impl<T: Storable, M: Access, A: Access> Indexed for PointerCell<T, M, A> {
    type Inner = T::Cell<M>;

    fn inner(&self, _: usize) -> Option<&T::Cell<M>> {
        None
    }
}

#[inline(always)]
pub fn inner<C: Indexed>(outer: Option<&C>, index: impl Integer) -> Option<&C::Inner> {
    outer?.inner(index.to_i64() as usize)
}

/// An element of a shared array, at an index that rises by one from each thread to the next.
#[inline(always)]
pub fn element_of_array<C>(cell: Option<&C>) -> Element {
    Element {
        address: cell.map(|cell| std::ptr::from_ref(cell).expose_provenance()),
        stride: size_of::<C>(),
        is_far: false,
    }
}

/// Gives a closure the signature that [`Run::each_with_rows`](super::Run::each_with_rows) wants.
#[inline(always)]
pub fn elements<const N: usize, F: Fn(Position) -> [Element; N]>(closure: F) -> F {
    closure
}

/// For each of a section's accesses, the address of the run's first element and the stride, if all are in reach.
#[derive(Clone, Copy)]
pub struct Rows<const N: usize>(pub(super) Option<[(*const u8, usize); N]>);

impl<const N: usize> Rows<N> {
    pub(super) const UNKNOWN: Self = Rows(None);

    /// None if an index wraps around on the way, or either end is out of reach.
    #[inline(always)]
    pub(super) fn between(first: [Element; N], last: [Element; N], steps: usize) -> Option<Self> {
        let (mut rows, mut row) = ([(std::ptr::null(), 0); N], 0);
        while row < N {
            let (start, stride) = (first[row].address?, first[row].stride);
            let end = last[row].address?;
            if end != start.wrapping_add(steps * stride) {
                return None;
            }
            if stride > 0 && first[row].is_far {
                prefetch_after(end);
            }
            rows[row] = (std::ptr::with_exposed_provenance(start), stride);
            row += 1;
        }
        Some(Rows(Some(rows)))
    }

    /// # Safety
    ///
    /// Both ends of the row must be elements of one pointer or array, and `position` must be of the row's run.
    /// The result may only become a cell of their type, which is not kept beyond the thread's pass.
    #[inline(always)]
    pub unsafe fn known(&self, row: usize, position: Position) -> Known {
        match &self.0 {
            Some(rows) => Known(Some(rows[row].0.wrapping_add(position.step * rows[row].1))),
            None => Known(None),
        }
    }
}

/// The next block tends to go on along each row. A block has too many rows for the hardware to see that.
#[inline(always)]
fn prefetch_after(_address: usize) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 has SSE, and a prefetch may name any address.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        const CACHE_LINE: usize = 64;
        let end = std::ptr::without_provenance::<i8>(_address);
        _mm_prefetch::<_MM_HINT_T0>(end.wrapping_add(CACHE_LINE));
        _mm_prefetch::<_MM_HINT_T0>(end.wrapping_add(2 * CACHE_LINE));
    }
}

/// The address of an element, if it has been checked.
pub struct Known(Option<*const u8>);

impl Known {
    #[inline(always)]
    pub fn cell<C>(self) -> Option<&'static C> {
        match self.0 {
            // SAFETY: it is a whole number of elements from two checked ones, and between them; or a copy of that.
            Some(address) => Some(unsafe { &*address.cast() }),
            None => None,
        }
    }
}

/// The cell at an index.
#[inline(always)]
#[track_caller]
pub fn cell<T: Storable, A: Access>(
    pointer: &Pointer<T, A>,
    known: Known,
    index: impl Integer,
) -> &'static T::Cell<A> {
    match known.cell() {
        Some(cell) => cell,
        None => pointer.raw().element::<_, true>(index.to_i64()),
    }
}
