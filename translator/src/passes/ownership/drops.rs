//! Leaves to the end of its scope each `drop` that nothing after it would gain from.

use std::collections::HashSet;

use crate::ir::forms::mapped_call;
use crate::ir::query::as_local;
use crate::ir::walk::*;
use crate::ir::*;

/// Gives an owner's memory back.
pub const DROP: &str = "drop($0)";

pub fn keep_early_ones(program: &Program, body: &mut Block) {
    let dropped = |stmt: &Stmt| match &stmt.kind {
        StmtKind::Expr(expr) if let Some((DROP, [owner])) = mapped_call(program, expr) => {
            Some(as_local(owner))
        }
        _ => None,
    };
    let can_allocate = |expr: &Expr| match (&expr.kind, mapped_call(program, expr)) {
        (_, Some((template, _))) => {
            ["new(", "vec![", "alloc", "mem_get_info"].iter().any(|it| template.contains(it))
        }
        (kind, None) => matches!(kind, ExprKind::Call(..) | ExprKind::CallPointer(..)),
    };
    RewriteLists(|list| {
        if !list.iter().any(|stmt| dropped(stmt).is_some()) {
            return;
        }
        let declared = |stmt: &Stmt| if let StmtKind::Let(local, _) = stmt.kind { Some(local) } else { None };
        let declared: HashSet<LocalId> = list.iter().filter_map(declared).collect();
        let has_labels = list.iter().any(|stmt| matches!(stmt.kind, StmtKind::Label(_) | StmtKind::Case(_)));
        let (mut named_later, mut allocates_later, mut is_kept) = (HashSet::new(), false, Vec::new());
        for stmt in list.iter().rev() {
            is_kept.push(dropped(stmt).is_none_or(|owner| {
                let can_move = owner.is_some_and(|it| declared.contains(&it) && !named_later.contains(&it));
                can_move && allocates_later && !has_labels
            }));
            EachExpr(|expr| {
                named_later.extend(as_local(expr));
                allocates_later |= can_allocate(expr);
            })
            .stmt(stmt);
        }
        list.retain(|_| is_kept.pop() == Some(true));
    })
    .list(&mut body.statements);
}
