//! The typed form of a whole C++ program, between the front end and the Rust printer.
//!
//! Templates are instantiated, overloads resolved, implicit conversions and special member calls
//! written out, references turned into pointers and lambdas into records.

mod build;
mod code;
pub mod constant;
pub mod forms;
mod items;
mod letters;
pub mod mapping;
mod marks;
mod origins;
pub mod query;
pub mod texts;
mod types;
pub mod walk;

pub use code::*;
pub use items::*;
pub use letters::letters;
pub use marks::*;
pub use origins::*;
pub use types::*;
