//! Brings a `switch` close to the `match` that it prints as.

use std::collections::HashMap;

use super::flow::falls_through;
use super::has_comments;
use crate::ir::query::{Exits, ends};
use crate::ir::walk::*;
use crate::ir::*;
use crate::passes::likeness::text_of;

pub fn run(program: &mut Program) {
    each_body(program, |program, _, body| {
        RewriteLists(|list| {
            for stmt in list.iter_mut() {
                if let StmtKind::Switch(selector, body) = &mut stmt.kind {
                    keep_names(selector, body);
                    join_equal_arms(stmt.at, body);
                }
            }
            make_default(program, list);
        })
        .list(&mut body.statements);
    });
}

/// Takes off the promotion of an enum and its enumerators, since a pattern has no casts.
fn keep_names(selector: &mut Expr, body: &mut Block) {
    let ExprKind::Cast(value) = &mut selector.kind else { return };
    let unpromoted = |label: &Expr| match &label.kind {
        ExprKind::Cast(name) if name.ty == value.ty && matches!(name.kind, ExprKind::Global(_)) => {
            Some((**name).clone())
        }
        _ => None,
    };
    let labels = body.statements.iter_mut().filter_map(|stmt| match &mut stmt.kind {
        StmtKind::Case(label) => label.as_mut(),
        _ => None,
    });
    let changes: Option<Vec<_>> = labels.map(|label| Some((unpromoted(label)?, label))).collect();
    if let (Some(changes), Type::Int(from), Type::Int(to)) = (changes, &value.ty, &selector.ty)
        && from.bits <= to.bits
    {
        changes.into_iter().for_each(|(name, label)| *label = name);
        *selector = take(value);
    }
}

/// Gives one arm to the cases that return the same, in a `switch` of the translator's own.
fn join_equal_arms(at: Location, body: &mut Block) {
    let is_arm = |pair: &[Stmt]| {
        matches!(pair, [Stmt { kind: StmtKind::Case(Some(_)), .. }, Stmt { kind: StmtKind::Return(_), .. }])
            && pair.iter().all(|stmt| stmt.at == at && !has_comments(stmt))
    };
    if !body.statements.chunks(2).all(is_arm) {
        return;
    }
    let (mut arms, mut positions) = (Vec::<Vec<Stmt>>::new(), HashMap::new());
    for pair in body.statements.chunks(2) {
        match *positions.entry(text_of(pair[1..].to_vec())).or_insert(arms.len()) {
            known if known < arms.len() => arms[known].insert(0, pair[0].clone()),
            _ => arms.push(pair.to_vec()),
        }
    }
    body.statements = arms.concat();
}

/// Moves the last statements of a list into the `switch` before them, if only its missing `default`
/// leads there.
fn make_default(program: &Program, list: &mut Vec<Stmt>) {
    let is_simple = |stmt: &Stmt| matches!(stmt.kind, StmtKind::Expr(_) | StmtKind::Return(_));
    let Some(position) = list.iter().rposition(|stmt| !is_simple(stmt)) else { return };
    let (StmtKind::Switch(_, body), rest) = (&list[position].kind, &list[position + 1..]) else { return };
    let is_default = |stmt: &Stmt| matches!(stmt.kind, StmtKind::Case(None));
    if !(1..=2).contains(&rest.len())
        || !ends(program, rest)
        || !ends(program, &body.statements)
        || falls_through(program, &body.statements)
        || Exits::of(&body.statements).breaks
        || body.statements.iter().any(|stmt| is_default(stmt) || matches!(stmt.kind, StmtKind::Let(..)))
    {
        return;
    }
    let mut rest = list.split_off(position + 1);
    rest[0].comments.blank_before = false;
    let label = Stmt::new(StmtKind::Case(None), rest[0].at);
    if let StmtKind::Switch(_, body) = &mut list[position].kind {
        body.statements.extend([label].into_iter().chain(rest));
    }
}
