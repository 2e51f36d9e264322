//! Rewrites that change only how a port reads: each gives the form that a Rust programmer would write.

mod accessors;
pub mod bounds;
mod branches;
mod clocks;
mod constants;
mod copies;
mod counters;
mod dead_stores;
mod expressions;
mod extents;
mod flags;
pub mod flow;
mod print;
mod quotients;
pub mod reach;
mod steps;
mod strings;
mod switches;

use super::devices::Devices;
use super::late_declarations;
use crate::ir::forms::Forms;
use crate::ir::walk::{EachExpr, Visit};
use crate::ir::*;

pub use extents::EXTENT;
pub use print::FORMAT;
pub use strings::reads_text;

/// Whether a word is one of the constants or range methods that these rewrites take from the prelude.
pub fn is_from_prelude(word: &str) -> bool {
    matches!(word, "stride" | "doubling" | "halving" | "multiplying_by")
        || constants::PRELUDE.contains_key(word)
}

/// Simplifies statements and expressions. The result is ordinary IR, which any pass may read.
pub fn simplify(program: &mut Program) {
    flags::run(program);
    expressions::run(program);
    steps::run(program);
    counters::run(program);
    copies::run(program);
}

/// Replaces library calls by Rust's own forms. It comes last, since other passes look for what it replaces.
pub fn finish(program: &mut Program, devices: &Devices) {
    let mut forms = Forms::default();
    constants::run(program);
    clocks::run(program, &mut forms);
    quotients::run(program, &mut forms);
    strings::run(program, &mut forms, devices);
    print::run(program, &mut forms);
    extents::run(program, &mut forms);
    accessors::run(program);
    dead_stores::run(program);
    late_declarations::run(program);
    branches::run(program);
    switches::run(program);
    counters::adopt_declarations(program);
    counters::widen(program);
}

/// For each function, whether only the program's own calls depend on its types.
pub fn has_free_signature(program: &Program) -> Vec<bool> {
    let is_own = |function: &Function| function.body.is_some() && function.space != Space::Kernel;
    let mut is_free: Vec<bool> = program.functions.iter().map(is_own).collect();
    let special = program.records.iter().flat_map(|record| {
        [record.default_constructor, record.copy_constructor, record.move_constructor, record.destructor]
    });
    special.chain([program.main]).flatten().for_each(|function| is_free[function.0] = false);
    let mut note = EachExpr(|expr: &Expr| {
        if let ExprKind::Function(function) = expr.kind {
            is_free[function.0] = false;
        }
    });
    program.functions.iter().flat_map(|function| &function.body).for_each(|body| note.list(&body.statements));
    for value in program.globals.iter().flat_map(|global| &global.initializer) {
        note.expr(value);
    }
    is_free
}

/// Whether two expressions are the same variables, numbers and operators, so that neither has an effect.
pub fn same(a: &Expr, b: &Expr) -> bool {
    use ExprKind::*;
    a.ty == b.ty
        && !a.is_volatile
        && !b.is_volatile
        && match (&a.kind, &b.kind) {
            (Int(a, _), Int(b, _)) => a == b,
            (Local(a), Local(b)) => a == b,
            (Global(a), Global(b)) => a == b,
            (Deref(a), Deref(b)) | (Cast(a), Cast(b)) | (Decay(a), Decay(b)) => same(a, b),
            (Field(a, first), Field(b, second)) => first == second && same(a, b),
            (Unary(first, a), Unary(second, b)) => first == second && same(a, b),
            (Index(a, i), Index(b, j)) => same(a, b) && same(i, j),
            (Binary(first, a, x), Binary(second, b, y)) => first == second && same(a, b) && same(x, y),
            _ => false,
        }
}

fn has_comments(stmt: &Stmt) -> bool {
    !stmt.comments.before.is_empty() || stmt.comments.after.is_some()
}
