//! Statements and expressions.

mod addresses;
mod allocators;
mod assembly;
mod build;
mod builtins;
mod calls;
mod casts;
mod control;
mod expressions;
mod fields;
mod heap;
mod initializers;
mod kernel_pointers;
mod lambdas;
mod long_double;
mod members;
mod operators;
mod statements;
mod sync_builtins;
mod unwinding;
mod variable_arrays;
mod variables;

pub use operators::binary_operator;
