//! The values of constant expressions.

use super::walk::any_expr;
use crate::ir::*;

/// The value of an integer or `bool` expression made of literals and named constants.
pub fn integer(program: &Program, expr: &Expr) -> Option<i128> {
    unwrapped(program, expr).map(|value| expr.ty.wrap(value))
}

/// Whether the operator at the top of a constant expression overflows, which Rust's constants refuse.
pub fn overflows(program: &Program, expr: &Expr) -> bool {
    use BinaryOp::{Add, Mul, Sub};
    matches!(expr.kind, ExprKind::Binary(Add | Sub | Mul, ..) | ExprKind::Unary(UnaryOp::Negate, _))
        && unwrapped(program, expr).is_some_and(|value| value != expr.ty.wrap(value))
}

fn unwrapped(program: &Program, expr: &Expr) -> Option<i128> {
    let bits = match expr.ty {
        Type::Bool => 1,
        Type::Int(int) if int.bits < 128 => i128::from(int.bits),
        _ => return None,
    };
    Some(match &expr.kind {
        ExprKind::Int(value, _) => *value,
        ExprKind::Zero => 0,
        ExprKind::SizeOf(_, size) => i128::from(*size),
        ExprKind::Global(global) if program[*global].storage == Storage::Value => {
            integer(program, program[*global].initializer.as_ref()?)?
        }
        ExprKind::Cast(inner) => integer(program, inner)?,
        ExprKind::Unary(UnaryOp::Negate, inner) => -integer(program, inner)?,
        ExprKind::Unary(UnaryOp::Not, inner) if expr.ty == Type::Bool => 1 - integer(program, inner)?,
        ExprKind::Unary(UnaryOp::Not, inner) => !integer(program, inner)?,
        ExprKind::Conditional(condition, then, otherwise) => {
            integer(program, if integer(program, condition)? != 0 { then } else { otherwise })?
        }
        ExprKind::Binary(op, left, right) => {
            let (left, right) = (integer(program, left)?, integer(program, right)?);
            let count = (0..bits).contains(&right).then_some(right);
            match op {
                BinaryOp::Add => left + right,
                BinaryOp::Sub => left - right,
                BinaryOp::Mul => left.wrapping_mul(right),
                BinaryOp::Div => left.checked_div(right)?,
                BinaryOp::Rem => left.checked_rem(right)?,
                BinaryOp::Shl => left << count?,
                BinaryOp::Shr => left >> count?,
                BinaryOp::BitAnd | BinaryOp::And => left & right,
                BinaryOp::BitOr | BinaryOp::Or => left | right,
                BinaryOp::BitXor => left ^ right,
                BinaryOp::Eq => i128::from(left == right),
                BinaryOp::Ne => i128::from(left != right),
                BinaryOp::Lt => i128::from(left < right),
                BinaryOp::Le => i128::from(left <= right),
                BinaryOp::Gt => i128::from(left > right),
                BinaryOp::Ge => i128::from(left >= right),
            }
        }
        _ => return None,
    })
}

/// Whether Rust can compute an expression in a `const`.
pub fn is_const(program: &Program, expr: &Expr) -> bool {
    use ExprKind::*;
    !any_expr(expr, |part| match &part.kind {
        Zero => false,
        _ if matches!(part.ty, Type::Pointer(_) | Type::Function(_)) => true,
        Int(..) | Float(_) | String(_) | SizeOf(..) | Aggregate(_) | Cast(_) | Unary(..)
        | Conditional(..) | Field(..) => false,
        Binary(BinaryOp::Shl | BinaryOp::Shr | BinaryOp::Div | BinaryOp::Rem, ..) => {
            matches!(part.ty, Type::Int(_)) && integer(program, part).is_none()
        }
        Binary(..) => false,
        Global(global) => {
            let global = &program[*global];
            global.storage != Storage::Value
                || global.declaration.mapping.is_some() && global.initializer.is_none()
        }
        _ => true,
    })
}
