//! Constructs the elements of a `Vec` where it is made.

use std::collections::HashMap;

use crate::ir::forms::mapped_call;
use crate::ir::query::{as_local, splice};
use crate::ir::walk::*;
use crate::ir::*;
use crate::passes::changes;
use crate::passes::effects::Effects;
use crate::passes::heap::stored_element;
use crate::passes::placement::{Holding, Placement};
use crate::passes::sizes::Sizes;

/// Turns a `vec!` of zeros and a loop that constructs each element into a `vec!` of one constructed element.
pub fn run(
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
        let (counter, bound) = changes::counted(repeat)?;
        let is_whole = as_local(base) == Some(*array)
            && as_local(index) == Some(counter)
            && sizes.amount(program, bound, declaration.at)? == length;
        let is_vector = placement.holding(id, *array) == Holding::Owned
            && matches!(template, texts::REPEATED_VEC | texts::REPEATED_ARRAY);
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
