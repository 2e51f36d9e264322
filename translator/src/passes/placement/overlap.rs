//! Whether two places within one variable can be lent to one call.

use super::Placement;
use crate::ir::query::root;
use crate::ir::*;

/// The steps from the root of a place to it: each field, and none for each index.
fn steps(program: &Program, place: &Expr) -> Option<Vec<Option<usize>>> {
    let (base, step) = match &place.kind {
        ExprKind::Field(base, _) if matches!(base.ty, Type::Record(it) if program[it].is_union) => {
            return None;
        }
        ExprKind::Field(base, field) => (base, Some(*field)),
        ExprKind::Index(base, _) if matches!(base.ty, Type::Array(..)) => (base, None),
        _ => return Some(Vec::new()),
    };
    let mut steps = steps(program, base)?;
    steps.push(step);
    Some(steps)
}

/// Whether they lie in different fields, whatever their indexes.
pub fn are_apart(program: &Program, first: &Expr, second: &Expr) -> bool {
    root(first).ty == root(second).ty
        && steps(program, first)
            .zip(steps(program, second))
            .is_some_and(|(a, b)| a.iter().zip(b).any(|(a, b)| *a != b))
}

/// Whether a place is named by fields alone, which Rust borrows one by one.
pub fn is_field_path(placement: &Placement, function: FunctionId, place: &Expr) -> bool {
    match &place.kind {
        ExprKind::Field(base, _) => is_field_path(placement, function, base),
        ExprKind::Deref(pointer) => placement.sequence(function, pointer).is_none(),
        _ => matches!(place.kind, ExprKind::Local(_)),
    }
}
