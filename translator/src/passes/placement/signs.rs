//! Which indexes cannot be negative.

use crate::ir::constant;
use crate::ir::query::{as_local, without_pointer_casts};
use crate::ir::walk::{EachExpr, EachStmt, Visit};
use crate::ir::*;
use crate::passes::algorithms::is_range;

/// For each local, whether the function may reach an element before the one that it points to.
pub fn goes_back(program: &Program, function: &Function) -> Vec<bool> {
    let mut goes_back = vec![false; function.locals.len()];
    let has_pointer =
        function.parameters.iter().any(|&parameter| function[parameter].ty.as_pointer().is_some());
    let Some(body) = function.body.as_ref().filter(|_| has_pointer && function.space != Space::Kernel) else {
        return goes_back;
    };
    let is_natural = natural_variables(program, function, body);
    EachExpr(|expr| {
        if let ExprKind::Index(base, index) | ExprKind::Binary(BinaryOp::Add, base, index) = &expr.kind
            && let Some(pointer) = as_local(without_pointer_casts(base))
            && !is_range(program, function, pointer)
        {
            goes_back[pointer.0] |= !cannot_be_negative(program, index, &is_natural);
        }
    })
    .list(&body.statements);
    goes_back
}

/// The variables that are only ever given values that are not negative.
fn natural_variables(program: &Program, function: &Function, body: &Block) -> Vec<bool> {
    let mut is_natural = vec![true; function.locals.len()];
    function.parameters.iter().for_each(|parameter| is_natural[parameter.0] = false);
    loop {
        let mut doubtful = Vec::new();
        let is_sure = |value: &Expr| cannot_be_negative(program, value, &is_natural);
        EachStmt(|stmt| match &stmt.kind {
            StmtKind::Let(local, Some(value)) if !is_sure(value) => doubtful.push(*local),
            _ => {}
        })
        .list(&body.statements);
        EachExpr(|expr| {
            doubtful.extend(match &expr.kind {
                ExprKind::Assign(place, value) if !is_sure(value) => as_local(place),
                ExprKind::Update(update)
                    if !keeps_sign(update.op, &update.place.ty) || !is_sure(&update.value) =>
                {
                    as_local(&update.place)
                }
                ExprKind::AddressOf(place) => as_local(place),
                _ => None,
            })
        })
        .list(&body.statements);
        doubtful.retain(|local| std::mem::replace(&mut is_natural[local.0], false));
        if doubtful.is_empty() {
            return is_natural;
        }
    }
}

/// Signed overflow is undefined, but narrower integers wrap.
fn keeps_sign(op: BinaryOp, ty: &Type) -> bool {
    use BinaryOp::*;
    matches!(op, Add | Mul | Div | Rem | Shr | BitAnd | BitOr)
        && matches!(ty, Type::Int(int) if int.bits >= 32)
}

fn cannot_be_negative(program: &Program, expr: &Expr, is_natural: &[bool]) -> bool {
    let holds = |part: &Expr| cannot_be_negative(program, part, is_natural);
    match (&expr.kind, &expr.ty) {
        (_, Type::Bool | Type::Int(IntType { signed: false, bits: ..64 })) => true,
        (ExprKind::Local(local), Type::Int(_)) => is_natural[local.0],
        (ExprKind::Binary(op, left, right), ty) if keeps_sign(*op, ty) => holds(left) && holds(right),
        (ExprKind::Cast(inner), Type::Int(to)) if matches!(inner.ty, Type::Int(from) if from.bits < to.bits) => {
            holds(inner)
        }
        _ => constant::integer(program, expr).is_some_and(|value| (0..=i64::MAX.into()).contains(&value)),
    }
}
