//! What ports use where the original's way has become Rust's: `?`, owners, slices.

mod elements;
mod failure;
mod sides;

pub use elements::*;
pub use failure::{Ending, ErrorStatus, Failure, Handle, Result, Status};
pub use sides::{CopySource, CopyTarget, Side};
pub(crate) use sides::{with_source, with_target};

/// Compiles kernels as nvcc's `--use_fast_math` does.
pub fn use_fast_math() {
    cuport::set_float_options(cuport::FloatOptions {
        fast_math: true,
        fmad: true,
        ftz: true,
        precise_division: false,
        precise_sqrt: false,
    });
}
