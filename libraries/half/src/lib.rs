//! CUDA's small floats, for kernels and for the host: [`Half`], [`Bf16`], their pairs, and [`Float8`].
//!
//! A GPU uses its own instructions. The CPU computes in `f32` and rounds with the `half` crate, which gives
//! the same bits unless the GPU fuses a product with a sum.
//!
//! ```
//! use cuport_half::Half;
//!
//! let sum = Half::from_f32(2048.0) + Half::from_f32(1.0);
//! assert_eq!(sum.to_f32(), 2048.0);
//! ```

mod float8;
mod instructions;
mod pair;
mod rounding;
mod single;

pub use float8::Float8;
pub use pair::{Bf16x2, Half2};
pub use rounding::Direction;
pub use single::{Bf16, Half};
