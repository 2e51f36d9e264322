//! cuSPARSE's products of a sparse matrix with a dense vector or matrix, under its own names.
//!
//! NVIDIA's library follows a matrix's indexes wherever they lead. So each product first checks them
//! with a kernel, and waits for the answer.

mod descriptors;
mod handle;
mod product;
mod structure;

pub use descriptors::*;
pub use handle::*;
pub use product::*;
