//! cuSPARSE's products, triangular systems and conversions, under its own names.
//!
//! NVIDIA's library follows a matrix's indexes wherever they lead. So each call first checks them
//! with a kernel, and waits for the answer.

mod conversions;
mod descriptors;
mod handle;
mod native;
mod product;
mod session;
mod sparse_product;
mod structure;
mod triangular;

pub use conversions::*;
pub use descriptors::*;
pub use handle::*;
pub use product::*;
pub use sparse_product::*;
pub use triangular::*;
