//! What serves objects of any type.

mod joins;
mod sorting;
mod uncaught;

pub use sorting::{sort_first, sort_first_by};
pub use uncaught::*;

use cuport::memory::{MemoryCell, Ptr, PtrMut, Storable};

use crate::Object;
use crate::support::checked;

/// Exchanges two objects.
pub fn swap_objects<T: Storable>(left: PtrMut<T>, right: PtrMut<T>) {
    let held = left.read();
    left.write(right.read());
    right.write(held);
}

/// `*target = *source`, for a container.
pub fn copy_assign<T: Object>(target: PtrMut<T>, source: Ptr<T>) -> PtrMut<T> {
    if target != source {
        // The source may be part of one of the target's elements.
        let object = T::copy(source);
        T::destroy(target);
        target.write(object);
    }
    target
}

/// `*target = std::move(*source)`.
pub fn move_assign<T: Object>(target: PtrMut<T>, source: PtrMut<T>) -> PtrMut<T> {
    let object = T::take(source);
    T::destroy(target);
    target.write(object);
    target
}

/// `std::sort` of integers.
#[track_caller]
pub fn sort_range<T: Storable + Ord>(first: PtrMut<T>, last: PtrMut<T>) {
    let mut values: Vec<T> =
        checked(first.cells((last - first) as usize)).iter().map(MemoryCell::get).collect();
    values.sort_unstable();
    checked(first.write_from(&values));
}
