//! Rewrites that change only how a port reads: each gives the form that a Rust programmer would write.

pub mod bounds;
mod constants;

use super::devices::Devices;
use crate::ir::Program;

/// Whether a word is one of the constants or range methods that these rewrites take from the prelude.
pub fn is_from_prelude(word: &str) -> bool {
    matches!(word, "stride" | "doubling" | "halving" | "multiplying_by")
        || constants::PRELUDE.contains_key(word)
}

/// Simplifies statements and expressions. The result is ordinary IR, which any pass may read.
pub fn simplify(_program: &mut Program) {}

/// Replaces library calls and loops by Rust's own forms. It comes last, since other passes look for
/// what it replaces.
pub fn finish(program: &mut Program, _devices: &Devices) {
    constants::run(program);
}
