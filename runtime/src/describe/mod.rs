//! Turns a kernel into IR. The macros' output uses this module; programs do not.
//!
//! The macros give each device function its [`syntax`] as static data, and a closure that fills a
//! [`Probe`] with what only rustc knows: types, constants and the instances that calls go to. Lowering
//! joins the two.

mod call_graph;
mod lower;
mod probe;
pub mod slots;
pub mod syntax;
mod types;
mod value;

pub(crate) use call_graph::CallGraph;
pub use cuport_ir::Ty;
pub(crate) use lower::kernel;
pub(crate) use probe::Callee;
pub use probe::{Describer, Entry, Probe};
pub use types::{TypeFn, Types};
pub use value::{Device, DeviceData, DeviceValue, Leaves};

/// What an `#[intrinsic]` without `unsafe` names. Only the runtime's own can, and others are told so.
pub(crate) const WRITE_UNSAFE_BEFORE_THE_CUDA_TEMPLATE: () = ();

/// A value of any type, for code that is only there to be type-checked.
pub fn never<T>() -> T {
    unreachable!("probes and twins are never run")
}

/// What a `for` loop of a kernel can go through, besides ranges.
#[diagnostic::on_unimplemented(
    message = "a kernel cannot loop over `{Self}`",
    note = "write a range such as `0..n` in the `for` itself, or loop over an array"
)]
pub trait Array {}

impl<T, const N: usize> Array for [T; N] {}
impl<T, const N: usize> Array for &[T; N] {}
impl<T, const N: usize> Array for &mut [T; N] {}

/// Checks what a `for` loop goes through.
pub fn array<A: Array>(array: A) -> A {
    array
}
