//! Turns `(n + b - 1) / b` into `n.div_ceil(b)`, where the sum cannot wrap. Rust has it for unsigned types only.

use super::{bounds, same};
use crate::ir::forms::Forms;
use crate::ir::walk::{RewriteExprs, VisitMut, each_body};
use crate::ir::*;

pub fn run(program: &mut Program, forms: &mut Forms) {
    each_body(program, |program, _, body| {
        RewriteExprs(|expr| {
            let Some((count, size)) = rounded_up(expr) else { return };
            let (counts, sizes) = (bounds::of(program, count), bounds::of(program, size));
            if bounds::fits((0, counts.1 + sizes.1), &expr.ty) && sizes.0 > 0 {
                let arguments = vec![count.clone(), size.clone()];
                *expr = forms.pure_call(program, "$0.div_ceil($typed1)", arguments, expr.ty.clone(), expr.at);
            }
        })
        .list(&mut body.statements);
    });
}

/// The dividend and the divisor of an unsigned division that rounds up by adding first.
fn rounded_up(expr: &Expr) -> Option<(&Expr, &Expr)> {
    fn parts(op: BinaryOp, expr: &Expr) -> Option<(&Expr, &Expr)> {
        match &expr.kind {
            ExprKind::Binary(found, left, right) if *found == op => Some((left, right)),
            _ => None,
        }
    }
    fn minus_one(expr: &Expr) -> Option<&Expr> {
        parts(BinaryOp::Sub, expr)
            .filter(|(_, one)| matches!(one.kind, ExprKind::Int(1, _)))
            .map(|parts| parts.0)
    }
    let Type::Int(IntType { signed: false, bits: ..=64 }) = expr.ty else { return None };
    let (sum, size) = parts(BinaryOp::Div, expr)?;
    if let Some((left, right)) = minus_one(sum).and_then(|sum| parts(BinaryOp::Add, sum)) {
        return [(left, right), (right, left)]
            .into_iter()
            .find(|pair| same(pair.1, size))
            .map(|pair| (pair.0, size));
    }
    let (count, padding) = parts(BinaryOp::Add, sum)?;
    let is_padding = match (&padding.kind, &size.kind) {
        (ExprKind::Int(padding, _), ExprKind::Int(size, _)) => padding + 1 == *size,
        _ => minus_one(padding).is_some_and(|whole| same(whole, size)),
    };
    is_padding.then_some((count, size))
}
