//! What values an expression can have.

use crate::ir::constant;
use crate::ir::*;

/// The least and the greatest value of an integer type of up to 64 bits, or of `bool`.
pub fn of_type(ty: &Type) -> (i128, i128) {
    match ty {
        Type::Bool => (0, 1),
        Type::Int(int) if int.bits > 64 => (i128::MIN, i128::MAX),
        Type::Int(int) if int.signed => (-(1 << (int.bits - 1)), (1 << (int.bits - 1)) - 1),
        Type::Int(int) => (0, (1 << int.bits) - 1),
        _ => (i128::MIN, i128::MAX),
    }
}

/// Whether all of these values are of a type.
pub fn fits((least, greatest): (i128, i128), ty: &Type) -> bool {
    let limits = of_type(ty);
    matches!(ty, Type::Bool | Type::Int(IntType { bits: ..=64, .. }))
        && limits.0 <= least
        && greatest <= limits.1
}

/// An integer without the casts around it that keep every value.
pub fn unwidened(expr: &Expr) -> &Expr {
    match &expr.kind {
        ExprKind::Cast(inner) if fits(of_type(&inner.ty), &expr.ty) => unwidened(inner),
        _ => expr,
    }
}

/// Limits that an integer expression stays within.
pub fn of(program: &Program, expr: &Expr) -> (i128, i128) {
    within_depth(program, expr, 6)
}

fn within_depth(program: &Program, expr: &Expr, depth: u32) -> (i128, i128) {
    let part = |part: &Expr| within_depth(program, part, depth - 1);
    let found = match &expr.kind {
        _ if depth == 0 => None,
        _ if let Some(value) = constant::integer(program, expr) => Some((value, value)),
        ExprKind::Cast(inner) => Some(part(inner)),
        ExprKind::Field(base, _) if let ExprKind::Global(global) = base.kind => {
            match program[global].declaration.mapping.as_deref() {
                Some("thread_idx()") => Some((0, 1023)),
                Some("block_dim()") => Some((1, 1024)),
                Some("block_idx()") => Some((0, i32::MAX.into())),
                Some("grid_dim()") => Some((1, i32::MAX.into())),
                _ => None,
            }
        }
        ExprKind::Binary(op, left, right) if fits((0, 0), &left.ty) => binary(*op, part(left), part(right)),
        _ => None,
    };
    found.filter(|&limits| fits(limits, &expr.ty)).unwrap_or(of_type(&expr.ty))
}

fn binary(op: BinaryOp, left: (i128, i128), right: (i128, i128)) -> Option<(i128, i128)> {
    let is_natural = left.0 >= 0 && right.0 >= 0;
    match op {
        BinaryOp::Add => Some((left.0.checked_add(right.0)?, left.1.checked_add(right.1)?)),
        BinaryOp::Sub => Some((left.0.checked_sub(right.1)?, left.1.checked_sub(right.0)?)),
        BinaryOp::Mul if is_natural => Some((left.0.checked_mul(right.0)?, left.1.checked_mul(right.1)?)),
        BinaryOp::Div if is_natural && right.0 > 0 => Some((left.0 / right.1, left.1 / right.0)),
        BinaryOp::Rem if is_natural && right.0 > 0 => Some((0, right.1 - 1)),
        BinaryOp::BitAnd if right.0 >= 0 => Some((0, right.1)),
        _ => None,
    }
}

/// Whether a floating-point expression is never NaN.
pub fn is_never_nan(expr: &Expr) -> bool {
    let is_scale = |part: &Expr| matches!(part.kind, ExprKind::Float(value) if value.is_normal());
    match &expr.kind {
        ExprKind::Float(value) => !value.is_nan(),
        ExprKind::Cast(inner) => matches!(inner.ty, Type::Int(_) | Type::Bool) || is_never_nan(inner),
        ExprKind::Binary(BinaryOp::Add | BinaryOp::Sub | BinaryOp::Mul | BinaryOp::Div, left, right) => {
            is_scale(right) && is_never_nan(left) || is_scale(left) && is_never_nan(right)
        }
        _ => false,
    }
}
