//! cuRAND's sequences: [`Xorwow`] and [`Philox`] for kernels, and the calls that fill memory from the host.
//!
//! ```
//! use cuport_rand::{Generator, Xorwow};
//!
//! let mut generator = Xorwow::new(1234, 0, 0);
//! assert_eq!(generator.next_u32(), 624778773);
//! ```

mod generator;
mod host_calls;
mod in_memory;
mod ordering;
mod philox;
mod xorwow;

pub use generator::{Generator, Spare};
pub use host_calls::*;
pub use in_memory::*;
pub use philox::Philox;
pub use xorwow::Xorwow;
