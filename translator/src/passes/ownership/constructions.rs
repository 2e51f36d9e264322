//! Lets a `new` whose elements are constructed become a `Vec`, like one whose elements are not.

use crate::ir::query::{as_local, splice};
use crate::ir::walk::*;
use crate::ir::*;
use crate::passes::changes;
use crate::passes::heap;
use crate::passes::heap::stored_element;

/// Constructs in the variable that receives the result: `object = new; fill(object); a = object;` loses `object`.
pub fn use_receivers(program: &Program, function: &Function, body: &mut Block, has_try: bool) {
    let (mentions, pointed_to) =
        (query::mention_counts(body, function.locals.len()), changes::pointed_to(body));
    let construction =
        |list: &[Stmt]| {
            let (Stmt { kind: StmtKind::Let(object, Some(memory)), .. }, rest) = list.split_first()? else {
                return None;
            };
            heap::allocation(program, memory)?;
            let steps = &rest
                [..rest.iter().take_while(|it| stored_element(it).is_some_and(|it| it.0 == *object)).count()];
            let (receiver, value) = match &rest.get(steps.len())?.kind {
                StmtKind::Let(receiver, Some(value)) => (*receiver, value),
                // A constructor that throws, or looks at the variable, would find it changed too soon.
                StmtKind::Expr(Expr { kind: ExprKind::Assign(place, value), .. }) if !has_try => (
                    as_local(place).filter(|&it| !pointed_to.contains(&it) && !list_mentions(steps, it))?,
                    &**value,
                ),
                _ => return None,
            };
            let is_alike = function[receiver].ty == function[*object].ty
                && function[receiver].kind == LocalKind::Variable;
            (is_alike && as_local(value) == Some(*object) && mentions[object.0] == steps.len() + 1)
                .then_some((*object, receiver, steps.len()))
        };
    RewriteLists(|list| {
        let mut old = std::mem::take(list).into_iter();
        loop {
            let found = construction(old.as_slice());
            let Some(mut first) = old.next() else { break };
            let Some((object, receiver, step_count)) = found else {
                list.push(first);
                continue;
            };
            let mut steps: Vec<Stmt> = old.by_ref().take(step_count).collect();
            let (StmtKind::Let(_, Some(memory)), Some(mut last)) = (&mut first.kind, old.next()) else {
                break;
            };
            if let StmtKind::Let(_, Some(value)) = &mut last.kind {
                *value = take(memory);
            } else if let StmtKind::Expr(Expr { kind: ExprKind::Assign(_, value), .. }) = &mut last.kind {
                **value = take(memory);
            }
            RewriteExprs(|expr| {
                if as_local(expr) == Some(object) {
                    expr.kind = ExprKind::Local(receiver);
                }
            })
            .list(&mut steps);
            steps.insert(0, last);
            splice(list, first.comments, steps, first.at);
        }
    })
    .list(&mut body.statements);
}
