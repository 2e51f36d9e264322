//! The CUDA runtime API under its own names: error codes instead of `Result`, handles instead of owners.
//!
//! Each function stands for the CUDA function that it is named after. A failure becomes the calling
//! thread's last error and, since programs often ignore the codes, a line on stderr.

mod allocation;
mod copy;
mod device;
mod error;
mod event;
mod graph;
mod graph_nodes;
mod handle;
mod kernel;
mod kernel_address;
mod occupancy;
mod pitched;
mod pool;
mod properties;
mod stream;
mod symbol;
mod texture;

#[cfg(test)]
mod tests;

pub use allocation::*;
pub use copy::*;
pub use device::*;
pub use error::{cuda_error_name, cuda_error_string};
pub use error::{cuda_get_error_name, cuda_get_error_string, cuda_get_last_error, cuda_peek_at_last_error};
pub use event::*;
pub use graph::*;
pub use graph_nodes::*;
pub use handle::{CudaArray, CudaEvent, CudaGraph, CudaGraphExec, CudaGraphNode, CudaMemPool, CudaStream};
pub use kernel::*;
pub use kernel_address::{KernelArguments, kernel_address, kernel_at};
pub use occupancy::*;
pub use pitched::*;
pub use pool::*;
pub use properties::*;
pub use stream::*;
pub use symbol::*;
pub use texture::*;

use crate::support::lock;
