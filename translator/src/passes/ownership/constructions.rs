//! Lets a `new` whose elements are constructed become a `Vec`, like one whose elements are not.

use std::collections::HashMap;

use super::heap;
use super::sizes::Sizes;
use crate::ir::forms::mapped_call;
use crate::ir::query::{as_local, root, splice};
use crate::ir::walk::*;
use crate::ir::*;
use crate::passes::changes;
use crate::passes::effects::Effects;
use crate::passes::placement::{Holding, Placement};

/// Constructs in the variable that receives the result: `object = new; fill(object); a = object;` loses `object`.
pub fn use_receivers(program: &Program, function: &Function, body: &mut Block, has_try: bool) {
    let (mut mentions, pointed_to) = (vec![0; function.locals.len()], changes::pointed_to(body));
    EachExpr(|expr| as_local(expr).into_iter().for_each(|local| mentions[local.0] += 1))
        .list(&body.statements);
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

/// The array that a statement, or a loop's one statement, stores an element of; that element; and its value.
fn stored_element(stmt: &Stmt) -> Option<(LocalId, &Expr, &Expr)> {
    match &stmt.kind {
        StmtKind::Loop(repeat) if let [only] = &repeat.body.statements[..] => stored_element(only),
        StmtKind::Expr(Expr { kind: ExprKind::Assign(place, value), .. }) => match &root(place).kind {
            ExprKind::Index(array, _) | ExprKind::Deref(array) => Some((as_local(array)?, place, value)),
            _ => None,
        },
        _ => None,
    }
}

/// Turns a `vec!` of zeros and a loop that constructs each element into a `vec!` of one constructed element.
pub fn fill_at_once(
    program: &Program,
    (placement, effects): (&Placement, &Effects),
    id: FunctionId,
    sizes: &Sizes,
    body: &mut Block,
) {
    let filler = |declaration: &Stmt, next: &Stmt| {
        let (StmtKind::Let(array, Some(zeros)), StmtKind::Loop(repeat)) = (&declaration.kind, &next.kind)
        else {
            return None;
        };
        let [only @ Stmt { kind: StmtKind::Expr(_), .. }] = &repeat.body.statements[..] else { return None };
        let (_, element, value) = stored_element(only)?;
        let (ExprKind::Index(base, index), ExprKind::Call(constructor, arguments)) =
            (&element.kind, &value.kind)
        else {
            return None;
        };
        let (template, [_, count]) = mapped_call(program, zeros)? else { return None };
        let length = sizes.amount(program, count, declaration.at)?;
        let is_same_each_time = matches!(program[*constructor].role, Role::Constructor(_))
            && program[*constructor].body.is_some()
            && arguments.is_empty()
            && !effects.in_call(*constructor);
        let is_whole = as_local(base) == Some(*array)
            && sizes.amount(program, bound(repeat, as_local(index)?)?, declaration.at)? == length;
        let is_vector =
            placement.holding(id, *array) == Holding::Owned && template.ends_with(super::vectors::REPEATED);
        let is_bare = next.comments.before.is_empty() && only.comments.before.is_empty();
        (is_vector && is_same_each_time && is_whole && is_bare).then(|| (*array, value.clone()))
    };
    if !any_stmt(&body.statements, |it| {
        stored_element(it).is_some_and(|it| matches!(it.2.ty, Type::Record(_)))
    }) {
        return;
    }
    let mut changes: HashMap<LocalId, usize> = HashMap::new();
    let mut count = |variable| *changes.entry(variable).or_default() += 1;
    EachExpr(|expr| placement.changed_by(program, id, expr).into_iter().for_each(&mut count))
        .list(&body.statements);
    RewriteLists(|list| {
        for stmt in std::mem::take(list) {
            // The variable is declared `mut`, so something else must change it.
            if let Some(declaration) = list.last_mut()
                && let Some((_, value)) =
                    filler(declaration, &stmt).filter(|it| changes.get(&it.0) > Some(&1))
                && let StmtKind::Let(_, Some(Expr { kind: ExprKind::Call(_, parts), .. })) =
                    &mut declaration.kind
            {
                parts[0] = value;
                splice(list, stmt.comments, Vec::new(), stmt.at);
            } else {
                list.push(stmt);
            }
        }
    })
    .list(&mut body.statements);
}

/// The `n` of `for (int counter = 0; counter < n; counter++)`.
fn bound(repeat: &Loop, counter: LocalId) -> Option<&Expr> {
    let [Stmt { kind: StmtKind::Let(declared, Some(first)), .. }] = &repeat.setup[..] else { return None };
    let (ExprKind::Binary(BinaryOp::Lt, tested, bound), ExprKind::Update(step)) =
        (&repeat.condition.as_ref()?.kind, &repeat.step.as_ref()?.kind)
    else {
        return None;
    };
    let counts =
        step.op == BinaryOp::Add && matches!(step.value.kind, ExprKind::Int(1, _)) && first.is_zero();
    (counts && [Some(*declared), as_local(tested), as_local(&step.place)] == [Some(counter); 3])
        .then_some(bound)
}
