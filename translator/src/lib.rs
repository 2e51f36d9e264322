//! Translates CUDA C++ programs into Rust crates.
//!
//! Everything that the `cuport` command does starts from a [`Request`]. To pin a migration in a snapshot test:
//!
//! ```no_run
//! let request = cuport_translator::Request::new("cuda/solver", "solver");
//! let translation = request.port(&mut Vec::new()).unwrap();
//! insta::assert_snapshot!(translation.snapshot());
//! ```

pub mod assess;
pub mod clang;
pub mod codes;
pub mod config;
pub mod diagnostic;
mod edits;
pub mod emit;
pub mod front;
#[cfg(test)]
mod fuzz;
mod gaps;
pub mod ir;
mod kept;
mod limits;
mod mappings;
mod outline;
pub mod output;
mod parallel;
mod passes;
mod pipeline;
mod progress;
pub mod project;
pub mod report;
mod rust;
mod translate;
pub mod verify;

pub use assess::Assessment;
pub use config::Config;
pub use diagnostic::Diagnostic;
pub use gaps::Gap;
pub use kept::KeepKernels;
pub use mappings::Mappings;
pub use progress::Progress;
pub use translate::{Request, Translation};
pub use verify::Verification;
