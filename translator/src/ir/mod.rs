//! The typed form of a whole C++ program, between the front end and the Rust printer.
//!
//! Templates are instantiated, overloads resolved, implicit conversions and special member calls
//! written out, references turned into pointers and lambdas into records.

mod code;
mod items;
mod origins;
mod types;

pub use code::*;
pub use items::*;
pub use origins::*;
pub use types::*;
