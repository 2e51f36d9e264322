//! NCCL under its own names. On GPUs each call goes to NVIDIA's library, once its buffers are known to be
//! in bounds. The CPU has no NCCL: there a communicator has one rank, and its collectives are copies.

mod collectives;
mod communicator;

pub use collectives::*;
pub use communicator::*;
