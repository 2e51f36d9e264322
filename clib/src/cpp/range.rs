//! A pair of pointers as an iterator.

use cuport::memory::{Access, MemoryCell, Pointer, PointerCell, Storable};

/// The pointers from one up to another.
#[derive(Debug)]
pub struct Pointers<T, A> {
    next: Pointer<T, A>,
    left: u64,
}

impl<T: Storable, A: Access> Iterator for Pointers<T, A> {
    type Item = Pointer<T, A>;

    #[inline]
    fn next(&mut self) -> Option<Pointer<T, A>> {
        self.left = self.left.checked_sub(1)?;
        self.next += 1;
        Some(self.next - 1)
    }
}

/// The start of a range.
pub trait UpTo<T, A>: Sized {
    /// The pointers from this one, which end before `last`.
    fn up_to(self, last: Pointer<T, A>) -> Pointers<T, A>;
}

impl<T: Storable, A: Access> UpTo<T, A> for Pointer<T, A> {
    #[inline]
    fn up_to(self, last: Self) -> Pointers<T, A> {
        Pointers { next: self, left: (last - self) as u64 }
    }
}

impl<T: Storable, A: Access, B: Access> UpTo<T, A> for &PointerCell<T, A, B> {
    #[inline]
    fn up_to(self, last: Pointer<T, A>) -> Pointers<T, A> {
        self.get().up_to(last)
    }
}
