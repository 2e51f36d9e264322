//! Turns each member of a union into a view of its bytes through a cast pointer.

use crate::ir::query::{add_local, is_place, root};
use crate::ir::walk::{RewriteExprs, VisitMut, take};
use crate::ir::*;

pub fn run(program: &mut Program) {
    let is_union: Vec<bool> = program.records.iter().map(|record| record.is_union).collect();
    let is_union = |ty: &Type| matches!(ty, Type::Record(record) if is_union[record.0]);
    for Function { body, locals, .. } in &mut program.functions {
        let Some(body) = body else { continue };
        RewriteExprs(|expr| match &mut expr.kind {
            ExprKind::Field(base, _) if is_union(&base.ty) => {
                *expr = Expr { is_volatile: expr.is_volatile, ..member(take(base), expr.ty.clone()) };
            }
            ExprKind::Aggregate(members) if is_union(&expr.ty) => {
                let (local, whole) = add_local(locals, "members", expr.ty.clone(), expr.at);
                let mut statements = vec![Stmt::new(StmtKind::Let(local, None), expr.at)];
                let given = members.drain(..).filter(|value| !matches!(value.kind, ExprKind::Zero));
                statements.extend(given.map(|value| member(whole.clone(), value.ty.clone()).store(value)));
                *expr = Expr::sequence(statements, whole);
            }
            _ => {}
        })
        .list(&mut body.statements);
    }
}

fn member(mut whole: Expr, ty: Type) -> Expr {
    let at = whole.at;
    if !is_place(root(&whole)) {
        whole = whole.temporary();
    }
    let pointer = whole.address(false).cast(&ty.clone().pointer(false));
    Expr::new(ExprKind::Deref(Box::new(pointer)), ty, at)
}
