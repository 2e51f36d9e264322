//! Rewrites that change only how a port reads: each gives the form that a Rust programmer would write.

use crate::ir::Program;

/// Simplifies statements and expressions. The result is ordinary IR, which any pass may read.
pub fn simplify(_program: &mut Program) {}

/// Replaces library calls and loops by Rust's own forms. It comes last, since other passes look for
/// what it replaces.
pub fn finish(_program: &mut Program) {}
