//! MPI's C functions for ports, over the `mpi` crate's bindings to the system's library.
//!
//! A buffer may be in host or device memory. The library only ever sees a private copy of it, so it need
//! not know of CUDA. As under MPI's default error handler, a bad argument stops the program.

mod collectives;
mod communicators;
mod datatypes;
mod environment;
mod messages;
mod staging;

pub use collectives::*;
pub use communicators::*;
pub use datatypes::{mpi_type_commit, mpi_type_contiguous, mpi_type_free, mpi_type_size, mpi_type_vector};
pub use environment::*;
pub use messages::*;

/// A handle of the library, which any thread may use within the level that it was started with.
#[derive(Clone, Copy)]
struct Native<T>(T);

// SAFETY: MPI's handles belong to the process, and `mpi_init` asks for calls from any thread.
unsafe impl<T> Send for Native<T> {}

/// The value behind one of our handles; `what` names its kind.
#[track_caller]
fn known<T>(found: cuport_native::Outcome<T>, what: &str) -> T {
    found.unwrap_or_else(|_| panic!("MPI was given a {what} that does not exist"))
}
