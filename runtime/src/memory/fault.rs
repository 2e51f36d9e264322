//! What a failed access reports.

use super::{Space, in_kernel};

/// An access that was refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Fault {
    /// Outside the allocation or array, counted in elements from its start.
    #[error("index {index} is out of bounds for length {length}")]
    OutOfBounds {
        /// The element that was asked for.
        index: i64,
        /// How many there are.
        length: u64,
    },
    /// Through a null pointer.
    #[error("null pointer dereference")]
    Null,
    /// Through a pointer that never named an allocation.
    #[error("the pointer names no allocation")]
    Invalid,
    /// Through a pointer whose allocation is gone.
    #[error("use of freed memory")]
    Freed,
    /// At an address that the type cannot have.
    #[error("misaligned address")]
    Misaligned,
    /// Device memory on the host, or host memory in a kernel.
    #[error("{0:?} memory cannot be reached from here; copy the data, or use managed memory")]
    WrongSpace(Space),
}

/// Stops at a failed access. A kernel unwinds silently with the [`Fault`] as its payload, for the
/// executor to report; host code panics with its message.
#[cold]
#[inline(never)]
#[track_caller]
pub fn fault(fault: Fault) -> ! {
    if in_kernel() {
        crate::check::kernel::note_fault();
        std::panic::resume_unwind(Box::new(fault));
    }
    panic!("{fault}");
}
