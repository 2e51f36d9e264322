//! Leaves a loop's clauses only what Rust's loops have a place for, and puts the rest around them.

use super::counters::leading_sequence;
use super::flow::{followed_locals, stored_local};
use crate::ir::query::{Exits, ends, needs_destroy};
use crate::ir::walk::*;
use crate::ir::*;

pub fn run(program: &mut Program) {
    each_body(program, |program, id, body| {
        let (function, followed) = (&program[id], followed_locals(program, &program[id], body));
        let has_object = |list: &[Stmt]| {
            list.iter().any(|it| matches!(it.kind, StmtKind::Let(local, _) if needs_destroy(program, &function[local].ty)))
        };
        RewriteLists(|list| {
            for mut stmt in std::mem::take(list) {
                // The end of such a body is where the step and the test come.
                if let StmtKind::Loop(repeat) = &mut stmt.kind
                    && (repeat.tests_last
                        || repeat.step.as_ref().is_some_and(|it| matches!(it.kind, ExprKind::Sequence(..))))
                    && !Exits::of(&repeat.body.statements).continues
                    && !has_object(&repeat.body.statements)
                    && !ends(program, &repeat.body.statements)
                {
                    if repeat.tests_last {
                        prepare_test_in_body(repeat);
                    } else if !has_object(&repeat.setup) && step_one_counter(repeat, &followed).is_some() {
                        let start = list.len();
                        list.extend(repeat.setup.drain(1..));
                        if let Some(first) = list.get_mut(start) {
                            first.comments.blank_before = std::mem::take(&mut stmt.comments.blank_before);
                            first.comments.before.append(&mut stmt.comments.before);
                        }
                    }
                }
                list.push(stmt);
            }
        })
        .list(&mut body.statements);
    });
}

fn are_expressions(list: &[Stmt]) -> bool {
    list.iter().all(|stmt| matches!(stmt.kind, StmtKind::Expr(_)))
}

/// Turns `do { .. } while (++i < n)` into `do { ..; ++i; } while (i < n)`.
fn prepare_test_in_body(repeat: &mut Loop) {
    if let Some(operand) = repeat.condition.as_mut().and_then(leading_sequence)
        && let ExprKind::Sequence(statements, value) = &mut operand.kind
        && are_expressions(statements)
    {
        repeat.body.statements.append(statements);
        *operand = take(value);
    }
}

/// Turns `for (i = 0, ..; ..; i++, rest)` into `for (i = 0, ..; ..; i++) { ..; rest; }`, if neither the
/// rest nor the other first clauses have anything to do with `i`.
fn step_one_counter(repeat: &mut Loop, followed: &[bool]) -> Option<()> {
    let (first, others) = repeat.setup.split_first()?;
    let (counter, _) = stored_local(first).filter(|(counter, _)| followed[counter.0])?;
    let starts_at_literal = match &first.kind {
        StmtKind::Let(_, Some(start)) => matches!(start.kind, ExprKind::Int(..)),
        StmtKind::Expr(Expr { kind: ExprKind::Assign(_, start), .. }) => {
            matches!(start.kind, ExprKind::Int(..))
        }
        _ => false,
    };
    let ExprKind::Sequence(steps, value) = &repeat.step.as_ref()?.kind else { return None };
    let counts = |stmt: &Stmt| match &stmt.kind {
        StmtKind::Expr(Expr { kind: ExprKind::Update(step), .. }) => {
            stored_local(stmt) == Some((counter, true)) && matches!(step.value.kind, ExprKind::Int(..))
        }
        _ => false,
    };
    let mut rest = steps.clone();
    let StmtKind::Expr(step) = rest.remove(steps.iter().position(counts)?).kind else { return None };
    let is_apart = !list_mentions(&rest, counter) && !list_mentions(others, counter);
    (is_apart
        && (others.is_empty() || starts_at_literal)
        && are_expressions(&rest)
        && matches!(value.kind, ExprKind::Zero))
    .then(|| {
        repeat.body.statements.append(&mut rest);
        repeat.step = Some(step);
    })
}
