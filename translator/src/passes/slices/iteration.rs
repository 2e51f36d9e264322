//! Turns the counted loop that a range `for` became into a loop over a `Vec`, a slice or an array.

use crate::ir::forms::Forms;
use crate::ir::query::*;
use crate::ir::walk::*;
use crate::ir::*;
use crate::passes::ownership::range_loops::COUNTER;
use crate::passes::placement::{Holding, Placement};

/// An element larger than this is not copied for each turn.
const LARGEST_COPIED: u64 = 16;

pub fn run(
    program: &mut Program,
    forms: &mut Forms,
    placement: &mut Placement,
    id: FunctionId,
    body: &mut Block,
) {
    let all_mentions = mention_counts(body, program[id].locals.len());
    RewriteLists(|list| {
        for mut stmt in std::mem::take(list) {
            if let StmtKind::Loop(repeat) = &mut stmt.kind
                && iterate(program, forms, placement, id, repeat, list.last(), &all_mentions) == Some(true)
                && let Some(array) = list.pop()
            {
                stmt.comments = array.comments;
            }
            list.push(stmt);
        }
    })
    .list(&mut body.statements);
}

/// Rewrites a loop if it can be. True if it has taken over the statement before, with the array.
fn iterate(
    program: &mut Program,
    forms: &mut Forms,
    placement: &mut Placement,
    id: FunctionId,
    repeat: &mut Loop,
    before: Option<&Stmt>,
    all_mentions: &[usize],
) -> Option<bool> {
    let [Stmt { kind: StmtKind::Let(counter, _), .. }] = repeat.setup[..] else { return None };
    let name = program[id][counter].name.strip_suffix(COUNTER)?.to_owned();
    let is_element =
        |expr: &Expr| matches!(&expr.kind, ExprKind::Index(_, index) if as_local(index) == Some(counter));
    let (mut element, mut elements, mut counters) = (None, 0, 0);
    EachExpr(|expr| {
        counters += usize::from(as_local(expr) == Some(counter));
        if is_element(expr) {
            (element, elements) = (Some(expr.clone()), elements + 1);
        }
    })
    .list(&repeat.body.statements);
    let element = element.filter(|_| elements == counters)?;
    let (owner, ExprKind::Index(base, _)) = (placement.owner(id, &element)?, &element.kind) else {
        return None;
    };
    // A row is no slice, and an owner cannot be copied out of its array.
    let is_row =
        matches!((&base.ty, &base.kind), (Type::Array(..), ExprKind::Index(..) | ExprKind::Deref(_)));
    if is_row
        || matches!(element.ty, Type::Array(..))
        || matches!(element.ty, Type::Record(it) if program[it].declaration.name.is_empty() && program[it].declaration.mapping.is_some())
    {
        return None;
    }
    let (mut mentions, mut is_changed) = (0, false);
    EachExpr(|expr| {
        mentions += usize::from(as_local(expr) == Some(owner));
        is_changed |= placement.changed_by(program, id, expr).contains(&owner);
    })
    .list(&repeat.body.statements);
    if is_changed && mentions > elements {
        return None;
    }

    let (ty, at) = (element.ty.clone(), element.at);
    let first = match base.ty {
        Type::Array(..) => Expr::new(ExprKind::Decay(base.clone()), ty.clone().pointer(false), at),
        _ => (**base).clone(),
    };
    let literal = match before.map(|stmt| &stmt.kind) {
        Some(StmtKind::Let(array, Some(values))) if *array == owner && !is_changed => Some(values.clone())
            .filter(|_| {
                program[id][owner].name.contains("range")
                    && program[id][owner].name.ends_with("_value")
                    && all_mentions.get(owner.0) == Some(&elements)
            }),
        _ => None,
    };
    let is_copied = !is_changed && (literal.is_some() || size_of(program, &ty) <= LARGEST_COPIED);
    let copy = match &repeat.body.statements.first()?.kind {
        StmtKind::Let(copy, Some(value)) if is_element(value) && elements == 1 && !is_changed => Some(*copy),
        _ => None,
    };
    let copy =
        copy.filter(|&copy| placement.holding(id, copy) == Holding::Plain && !placement.is_written(id, copy));
    let takes_array = literal.is_some();
    let turns = match literal {
        Some(values) => forms.call(program, texts::EACH_VALUE, vec![values], ty.clone(), at),
        None => forms.call(
            program,
            if is_changed { texts::EACH_MUT } else { texts::EACH },
            vec![first],
            ty.clone(),
            at,
        ),
    };
    if copy.is_some() {
        repeat.body.statements.remove(0);
    } else {
        (program[id][counter].name, program[id][counter].ty) = (name, ty.clone().pointer(!is_changed));
        placement.hold(id, counter, if is_copied { Holding::Copied } else { Holding::Borrowed });
        let pointer = Expr::local(counter, program[id][counter].ty.clone(), at);
        RewriteExprs(|expr| {
            if is_element(expr) {
                *expr = referent(&pointer);
            }
        })
        .list(&mut repeat.body.statements);
    }
    repeat.setup[0].kind = StmtKind::Let(copy.unwrap_or(counter), Some(turns));
    (repeat.condition, repeat.step) = (Some(Expr::int(1, Type::Bool, at)), None);
    Some(takes_array)
}
