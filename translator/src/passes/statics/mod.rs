//! Takes host variables outside functions out of cell memory.
//!
//! One that never changes becomes a constant. One that only `main` and a few plain functions below it
//! name becomes a variable of `main` that they are passed, so that it can have an owner like any other.

mod passing;
mod survey;

use std::collections::{BTreeMap, BTreeSet};

use super::globals::{LARGEST_CONST_TABLE, is_plain};
use crate::ir::forms::Forms;
use crate::ir::query::{needs_destroy, size_of};
use crate::ir::*;
use passing::{LARGEST_ON_STACK, Passed, Passing};
use survey::{Survey, Uses};

/// A function is given at most this many, and no more than Clippy likes it to have in all.
const MOST_ADDED_PARAMETERS: usize = 4;
const MOST_PARAMETERS: usize = 7;

/// What more functions than this need is truly global.
const MOST_FUNCTIONS: usize = 12;

/// A `vec!` of rows or structs builds one on the stack and writes every page, used or not.
const LARGEST_ELEMENT: u64 = 1 << 16;
const LARGEST_FILLED: u64 = 1 << 27;

fn is_candidate(program: &Program, global: &Global, uses: &Uses) -> bool {
    global.storage == Storage::Host
        && global.declaration.mapping.is_none()
        && !program[global.declaration.at.file].is_library
        && !needs_destroy(program, &global.ty)
        && global.initializer.as_ref().is_none_or(|value| is_plain(program, value))
        && !uses.must_stay
        && !uses.functions.is_empty()
        && uses.functions.keys().all(|&function| program[function].space == Space::Host)
}

/// Rewrites a program whose order of evaluation is settled.
pub fn run(program: &mut Program, forms: &mut Forms) {
    let Some(main) = program.main else { return };
    let Survey { uses, callers, is_called_otherwise, .. } = Survey::of(program);
    let is_on_host = |index: usize| program.functions[index].space != Space::Kernel;
    // A handler, a thread or a destructor could follow a kept pointer after `main` has ended.
    let outlives_main = (0..callers.len()).any(|index| is_called_otherwise[index] && is_on_host(index))
        || program.globals.iter().any(|global| needs_destroy(program, &global.ty));
    let runs_once = callers[main.0].is_empty() && !is_called_otherwise[main.0];

    let mut candidates: Vec<GlobalId> = (0..uses.len())
        .map(GlobalId)
        .filter(|&id| is_candidate(program, &program[id], &uses[id.0]))
        .collect();
    candidates
        .sort_by_key(|id| (!matches!(program[*id].ty, Type::Array(..)), usize::MAX - uses[id.0].in_loops));
    let mut passed = Passed::new();
    for id in candidates {
        let (global, uses) = (&program[id], &uses[id.0]);
        let is_set = |value: &Expr| !matches!(value.kind, ExprKind::Zero | ExprKind::Int(0, _));
        let has_value = global.initializer.as_ref().is_some_and(is_set);
        if has_value && !uses.functions.values().any(|&changes| changes) {
            if size_of(program, &global.ty) > LARGEST_CONST_TABLE {
                program.static_tables.insert(id);
            }
            program[id].storage = Storage::Value;
            continue;
        }
        // An array on the heap is not freed if anything points into it.
        let can_move = if size_of(program, &global.ty) > LARGEST_ON_STACK {
            !has_value && suits_a_vec(program, &global.ty)
        } else {
            !(uses.may_be_kept && outlives_main)
        };
        if !runs_once || !can_move {
            continue;
        }
        let has_room = |function: FunctionId| {
            let added = passed.get(&function).map_or(0, BTreeMap::len);
            function == main
                || takes_more(&program[function])
                    && !is_called_otherwise[function.0]
                    && added
                        < MOST_ADDED_PARAMETERS
                            .min(MOST_PARAMETERS.saturating_sub(program[function].parameters.len()))
        };
        let Some(needing) = with_callers(uses, &callers, has_room).filter(|it| it.contains_key(&main)) else {
            continue;
        };
        for (function, changes) in needing {
            let passing = match global.ty {
                Type::Array(..) => Passing::FirstElement,
                _ if changes || uses.may_be_kept => Passing::Reference,
                _ => Passing::Value,
            };
            passed.entry(function).or_default().insert(id, passing);
        }
    }
    passing::run(program, forms, main, &passed);
}

fn suits_a_vec(program: &Program, ty: &Type) -> bool {
    let Type::Array(element, _) = ty else { return false };
    !matches!(**element, Type::Array(..) | Type::Record(_))
        || size_of(program, element) <= LARGEST_ELEMENT && size_of(program, ty) <= LARGEST_FILLED
}

fn takes_more(function: &Function) -> bool {
    function.space == Space::Host
        && function.role == Role::Free
        && function.declaration.template_arguments.is_empty()
        && !function.declaration.name.starts_with("operator")
}

/// The functions that need a global and whether each may change it, if all have room for it.
fn with_callers(
    uses: &Uses,
    callers: &[BTreeSet<FunctionId>],
    has_room: impl Fn(FunctionId) -> bool,
) -> Option<BTreeMap<FunctionId, bool>> {
    let mut needing = BTreeMap::new();
    let mut pending: Vec<(FunctionId, bool)> = uses.functions.clone().into_iter().collect();
    while let Some((function, changes)) = pending.pop() {
        if needing.get(&function).is_some_and(|&known| known || !changes) {
            continue;
        }
        needing.insert(function, changes);
        if needing.len() > MOST_FUNCTIONS || !has_room(function) {
            return None;
        }
        pending.extend(callers[function.0].iter().map(|&caller| (caller, changes)));
    }
    Some(needing)
}
