//! Writes the `Vec`s and slices that `placement` has chosen: their allocations, frees, copies and loops.

mod arguments;
mod borrows;
mod drops;
mod fills;
mod iteration;
mod lists;
mod vectors;
mod walks;

use super::effects::Effects;
use super::placement::Placement;
use super::sizes::Sizes;
use super::unused;
use crate::ir::forms::Forms;
use crate::ir::walk::each_body;
use crate::ir::*;

pub fn run(program: &mut Program, forms: &mut Forms, placement: &mut Placement) {
    let effects = Effects::of(program);
    arguments::run(program, forms, placement);
    each_body(program, |program, id, body| {
        if program[id].space == Space::Kernel {
            return;
        }
        let sizes = Sizes::of(program, &program[id], body);
        let read_before = sizes.variables_in(body);
        iteration::run(program, forms, placement, id, body);
        walks::run(program, forms, placement, id, body);
        vectors::run(program, forms, placement, id, &sizes, body);
        lists::run(program, forms, body);
        fills::run(program, (placement, &effects), id, &sizes, body);
        borrows::run(program, placement, id, body);
        drops::keep_early_ones(program, body);
        unused::remove_variables(body, &read_before);
    });
}
