//! The two sides of a copy: memory that pointers reach, or Rust's own values.

use cuport::buffer::{Memory, Placement};
use cuport::memory::{Block, Pointer, PtrMut, Space, Storable, sizeof};

use crate::support::checked;

/// Where the elements of one side of a copy are.
pub enum Side<T, Values> {
    /// In cells, on any device.
    Memory(PtrMut<T>),
    /// In a slice.
    Values(Values),
}

/// What a copy can read: a pointer, a buffer, a slice, an array or a `Vec`.
pub trait CopySource {
    /// The type of the elements.
    type Element: Storable;

    /// Where they are.
    fn side(&self) -> Side<Self::Element, &[Self::Element]>;
}

/// What a copy can write: a pointer, a buffer, a slice, an array or a `Vec`.
pub trait CopyTarget {
    /// The type of the elements.
    type Element: Storable;

    /// Where they are.
    fn side(&mut self) -> Side<Self::Element, &mut [Self::Element]>;
}

macro_rules! sides {
    ($([$($generics:tt)*] $source:ty, $target:ty, |$it:ident| $read:expr, $write:expr;)*) => {$(
        impl<T: Storable, $($generics)*> CopySource for $source {
            type Element = T;

            fn side(&self) -> Side<T, &[T]> {
                let $it = self;
                $read
            }
        }

        impl<T: Storable, $($generics)*> CopyTarget for $target {
            type Element = T;

            fn side(&mut self) -> Side<T, &mut [T]> {
                let $it = self;
                $write
            }
        }
    )*};
}

sides! {
    [A] Pointer<T, A>, Pointer<T, A>, |it| Side::Memory(it.cast_mut()), Side::Memory(it.cast_mut());
    [P: Placement] &Memory<T, P>, &Memory<T, P>, |it| Side::Memory(it.ptr_mut()), Side::Memory(it.ptr_mut());
    [] &[T], &mut [T], |it| Side::Values(it), Side::Values(it);
    [] &Vec<T>, &mut Vec<T>, |it| Side::Values(it), Side::Values(it);
    [const N: usize] &[T; N], &mut [T; N], |it| Side::Values(&it[..]), Side::Values(&mut it[..]);
}

/// A copy in cells of as many of `values` as hold `bytes`, and their number.
#[track_caller]
fn staged<T: Storable>(values: &[T], bytes: u64) -> (Block, usize) {
    let count = (bytes.div_ceil(sizeof::<T>().max(1)) as usize).min(values.len());
    let block = Block::zeroed(count * sizeof::<T>() as usize, Space::Host).expect("no memory for a copy");
    checked(PtrMut::<T>::from_raw(block.ptr()).write_from(&values[..count]));
    (block, count)
}

/// Lends `read` a pointer to the first `bytes` of a source.
#[track_caller]
pub fn with_source<S: CopySource, R>(source: S, bytes: u64, read: impl FnOnce(PtrMut<S::Element>) -> R) -> R {
    match source.side() {
        Side::Memory(pointer) => read(pointer),
        Side::Values(values) => read(PtrMut::from_raw(staged(values, bytes).0.ptr())),
    }
}

/// Lends `write` a pointer to the first `bytes` of a target.
#[track_caller]
pub fn with_target<T: CopyTarget, R>(
    mut target: T,
    bytes: u64,
    write: impl FnOnce(PtrMut<T::Element>) -> R,
) -> R {
    match target.side() {
        Side::Memory(pointer) => write(pointer),
        Side::Values(values) => {
            let (block, count) = staged(values, bytes);
            let pointer = PtrMut::<T::Element>::from_raw(block.ptr());
            let result = write(pointer);
            checked(pointer.read_into(&mut values[..count]));
            result
        }
    }
}
