//! The C++ library, as libstdc++ behaves on x86-64 Linux.
//!
//! Objects are bit patterns in cell memory, so their methods are on their cells. Methods that give
//! a reference to the object are on a pointer to it.

pub mod chrono;
pub mod distribution;
pub mod engine;
pub mod errors;
pub mod hash;
pub mod linked;
pub mod nodes;
pub mod range;
pub mod stream;
pub mod string;
pub mod sync;
pub mod thread;
pub mod thread_variables;
pub mod utility;
pub mod vector;

use cuport::memory::{Access, MemoryCell, PointerCell, PtrMut, ReadWrite};

/// A pointer, or the cell of one: a reference member leads to its object from memory.
pub trait PointsTo<T>: Sized {
    /// The pointer.
    fn target(self) -> PtrMut<T>;
}

impl<T> PointsTo<T> for PtrMut<T> {
    fn target(self) -> PtrMut<T> {
        self
    }
}

impl<T: 'static, A: Access> PointsTo<T> for &PointerCell<T, ReadWrite, A> {
    fn target(self) -> PtrMut<T> {
        self.get()
    }
}
