//! Marks the loops that print many lines as `#[buffered]`. C writes those in blocks, and `println!` one by one.
//!
//! Only the loop's own prints go through its buffer, so nothing else in it may write, read, wait or exit.

use super::style::manipulator_name;
use crate::ir::forms::{library_call, mapped_call};
use crate::ir::query::needs_destroy;
use crate::ir::walk::*;
use crate::ir::*;
use crate::passes::effects::spread_effects;
use crate::passes::shape::bounds;

/// A loop that is known to turn less often gains nothing.
const MANY_TURNS: i128 = 1000;

/// For each function, whether its loops may want their lines written at once. Ask while `endl` is still there.
pub fn flushing_functions(program: &Program) -> Vec<bool> {
    let sets_buffering = |it: &Function| matches!(&*it.declaration.name, "setvbuf" | "setbuf" | "setlinebuf");
    let is_unbuffered = program.functions.iter().any(sets_buffering)
        || program.globals.iter().any(|global| manipulator_name(global) == Some("unitbuf"));
    let is_endl = |expr: &Expr| matches!(expr.kind, ExprKind::Global(id) if manipulator_name(&program[id]) == Some("endl"));
    let is_flush = |stmt: &Stmt| matches!(&stmt.kind, StmtKind::Expr(expr) if any_expr(expr, is_endl));
    let flushes =
        |stmt: &Stmt| matches!(&stmt.kind, StmtKind::Loop(it) if any_stmt(&it.body.statements, is_flush));
    let bodies = program.functions.iter().map(|function| function.body.as_ref());
    bodies.map(|body| is_unbuffered || body.is_some_and(|body| any_stmt(&body.statements, flushes))).collect()
}

/// Marks loops, once the prints are Rust's.
pub fn run(program: &mut Program, flushing: &[bool]) {
    let is_loud = spread_effects(program, is_noticed);
    each_body(program, |program, id, body| {
        if flushing[id.0] || program[id].space != Space::Host {
            return;
        }
        RewriteLists(|list| {
            for stmt in list {
                let is_worth_it = matches!(&stmt.kind, StmtKind::Loop(it) if prints_many_lines(program, it));
                if is_worth_it
                    && is_quiet(program, id, &is_loud, stmt)
                    && let StmtKind::Loop(repeat) = &mut stmt.kind
                {
                    repeat.is_buffered = true;
                }
            }
        })
        .list(&mut body.statements);
    });
}

fn is_noticed(expr: &Expr) -> bool {
    expr.is_volatile
        || matches!(expr.kind, ExprKind::CallPointer(..) | ExprKind::Launch(_) | ExprKind::Throw(_))
}

/// For a call of `print!`, `println!` or `printf!`, whether it ends a line.
fn print_of(program: &Program, expr: &Expr) -> Option<bool> {
    let (template, arguments) = mapped_call(program, expr)?;
    let has_line_break = |part: &Expr| matches!(&part.kind, ExprKind::String(text) if text.contains(&b'\n'));
    match template.strip_suffix(super::FORMAT) {
        Some("println") => Some(true),
        Some(name) => (name == "print").then_some(false),
        None => (library_call(program, expr)?.0 == "printf").then(|| any_expr(&arguments[0], has_line_break)),
    }
}

fn prints_many_lines(program: &Program, repeat: &Loop) -> bool {
    let is_line =
        |stmt: &Stmt| matches!(&stmt.kind, StmtKind::Expr(expr) if print_of(program, expr) == Some(true));
    // Only a loop that counts up can be seen to be short.
    let is_long = matches!(&repeat.condition, Some(Expr { kind: ExprKind::Binary(BinaryOp::Lt | BinaryOp::Le, _, end), .. })
        if bounds::of(program, end).1 >= MANY_TURNS);
    is_long && repeat.body.statements.iter().any(is_line)
}

fn is_quiet(program: &Program, id: FunctionId, is_loud: &[bool], repeat: &Stmt) -> bool {
    let repeat = std::slice::from_ref(repeat);
    let is_print = |expr: &Expr| print_of(program, expr).is_some();
    let mut is_quiet = !any_stmt(repeat, |stmt| match stmt.kind {
        StmtKind::Let(local, _) => needs_destroy(program, &program[id][local].ty),
        _ => matches!(stmt.kind, StmtKind::Try(..)),
    });
    EachExpr(|expr| {
        is_quiet &= match &expr.kind {
            // The buffer does not reach a print that is among a macro's arguments.
            ExprKind::Call(_, arguments) if arguments.iter().any(|it| any_expr(it, is_print)) => false,
            ExprKind::Call(callee, _) => !is_loud[callee.0] || is_print(expr),
            ExprKind::Temporary(_) => !needs_destroy(program, &expr.ty),
            _ => !is_noticed(expr),
        }
    })
    .list(repeat);
    is_quiet
}
