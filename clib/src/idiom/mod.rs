//! What ports use where the original's way has become Rust's: `?`, owners, slices.

mod elements;
mod failure;
mod sides;

pub use elements::*;
pub use failure::{Ending, ErrorStatus, Failure, Handle, Result, Status};
pub use sides::{CopySource, CopyTarget, Side};
pub(crate) use sides::{with_source, with_target};
