//! Gives memory, streams and events owners, and the calls on them Rust's types.
//!
//! [`run`] does that for what CUDA allocates. For host memory it only brings the code into a few
//! standard forms: `placement` then decides which pointers can be `Vec`s and slices, and [`finish`]
//! writes those.

mod algorithms;
mod annotations;
mod arguments;
mod borrows;
mod calls;
mod constructions;
mod copies;
mod drops;
pub mod heap;
mod idleness;
mod iteration;
mod offsets;
mod out_parameters;
mod owners;
mod range_loops;
mod sizes;
mod standard_forms;
mod swaps;
mod typed;
mod vector_members;
mod vectors;

use std::collections::HashSet;

pub use algorithms::is_range;
pub use iteration::{EACH, EACH_MUT, EACH_VALUE};
pub use out_parameters::RESULTS;
pub use standard_forms::{COPY, FILL, SORT};
pub use typed::POINTER;

use super::effects::Effects;
use super::errors::{Errors, last_error, results};
use super::placement::Placement;
use super::unused;
use crate::ir::forms::Forms;
use crate::ir::query::has_try;
use crate::ir::walk::{EachExpr, Visit, VisitMut, each_body};
use crate::ir::*;
use sizes::Sizes;

/// Rewrites the host code's calls of CUDA.
pub fn run(program: &mut Program, forms: &mut Forms, errors: Errors) {
    algorithms::run(program);
    let uses = typed::Uses::of(program);
    let idleness = idleness::Idleness::of(program);
    let mut bodies = program.functions.iter().flat_map(|function| &function.body);
    let can_catch = program.main.is_none() || bodies.any(has_try);
    let can_return_result = results::can_return_result(program);
    each_body(program, |program, id, body| {
        if program[id].space != Space::Host {
            return;
        }
        constructions::use_receivers(program, &program[id], body, has_try(body));
        range_loops::run(program, forms, id, body);
        vector_members::run(program, forms, body, can_catch);
        swaps::run(program, id, body);
        let sizes = Sizes::of(program, &program[id], body);
        let read_before = read_variables(body, &sizes);
        standard_forms::run(program, forms, &sizes, body);
        let owners = owners::find(program, id, body, &sizes, errors);
        let can_propagate = can_return_result[id.0] && !has_try(body);
        let function = typed::Facts { id, sizes: &sizes, owners, can_propagate };
        typed::Rewriter::new(program, forms, errors, &uses, &idleness, function).list(&mut body.statements);
        unused::remove_variables(body, &read_before);
        offsets::run(program, forms, id, body);
    });
    // A handler could see what an out-parameter was given before the throw.
    if !can_catch {
        out_parameters::run(program, forms);
    }
    last_error::remove_idle_checks(program);
}

/// Rewrites the allocations, frees and copies of what `placement` has made a `Vec` or a slice.
pub fn finish(program: &mut Program, forms: &mut Forms, placement: &mut Placement) {
    let effects = Effects::of(program);
    arguments::run(program, forms, placement);
    each_body(program, |program, id, body| {
        if program[id].space == Space::Kernel {
            return;
        }
        let sizes = Sizes::of(program, &program[id], body);
        let read_before = read_variables(body, &sizes);
        iteration::run(program, forms, placement, id, body);
        vectors::run(program, forms, placement, id, &sizes, body);
        constructions::fill_at_once(program, (placement, &effects), id, &sizes, body);
        borrows::run(program, placement, id, body);
        drops::keep_early_ones(program, body);
        unused::remove_variables(body, &read_before);
    });
}

/// The variables that may hold a size and that the original reads.
fn read_variables(body: &Block, sizes: &Sizes) -> HashSet<LocalId> {
    let mut read = HashSet::new();
    EachExpr(|expr| read.extend(crate::ir::query::as_local(expr))).list(&body.statements);
    sizes.variables().filter(|variable| read.contains(variable)).collect()
}
