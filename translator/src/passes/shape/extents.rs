//! Writes a `dim3` that only launches read as `Dim3::from(..)`, without its casts and its ones.
//!
//! That takes a negative number for `u32::MAX` where C wraps it. A launch refuses both.

use crate::ir::forms::{Forms, mapped_call};
use crate::ir::query::as_local;
use crate::ir::walk::*;
use crate::ir::*;

/// The templates of these calls, for one to three numbers.
pub const EXTENTS: [&str; 3] = ["Dim3::from($0)", "Dim3::from(($0, $1))", "Dim3::from(($0, $1, $2))"];

pub fn run(program: &mut Program, forms: &mut Forms) {
    each_body(program, |program, id, body| {
        let mut other_uses = vec![0; program[id].locals.len()];
        EachExpr(|expr| match &expr.kind {
            ExprKind::Local(local) => other_uses[local.0] += 1,
            ExprKind::Launch(launch) => [&launch.grid, &launch.block]
                .into_iter()
                .filter_map(as_local)
                .for_each(|it| other_uses[it.0] -= 1),
            _ => {}
        })
        .list(&body.statements);
        if program[id].space == Space::Host {
            Extents { program, forms, other_uses }.list(&mut body.statements);
        }
    });
}

struct Extents<'a> {
    program: &'a mut Program,
    forms: &'a mut Forms,
    other_uses: Vec<i32>,
}

impl Extents<'_> {
    /// The numbers of a `dim3` that is built in place, without the ones at its end.
    fn numbers(&self, extent: &Expr) -> Option<Vec<Expr>> {
        let (texts::DIM3, given) = mapped_call(self.program, extent)? else { return None };
        let last = given.iter().rposition(|it| !matches!(it.kind, ExprKind::Int(1, _))).unwrap_or(0);
        let number = |value: &Expr| match &value.kind {
            ExprKind::Cast(signed) if signed.ty == Type::I32 => (**signed).clone(),
            ExprKind::Int(..=0x7fff_ffff, _) => Expr { ty: Type::I32, ..value.clone() },
            _ => value.clone(),
        };
        Some(given[..=last].iter().map(number).collect())
    }

    fn replace(&mut self, extent: &mut Expr, template: &str, numbers: Vec<Expr>) {
        *extent = self.forms.pure_call(self.program, template, numbers, extent.ty.clone(), extent.at);
    }
}

fn tuple(length: usize) -> &'static str {
    ["$0", "($0, $1)", "($0, $1, $2)"][length - 1]
}

impl VisitMut for Extents<'_> {
    fn stmt(&mut self, stmt: &mut Stmt) {
        walk_stmt_mut(self, stmt);
        if let StmtKind::Let(local, Some(extent)) = &mut stmt.kind
            && self.other_uses[local.0] == 0
            && let Some(numbers) = self.numbers(extent)
        {
            self.replace(extent, EXTENTS[numbers.len() - 1], numbers);
        }
    }

    fn expr(&mut self, expr: &mut Expr) {
        walk_expr_mut(self, expr);
        let ExprKind::Launch(launch) = &mut expr.kind else { return };
        for extent in [&mut launch.grid, &mut launch.block] {
            // The printer writes a single number by itself.
            if let Some(numbers) = self.numbers(extent).filter(|numbers| numbers.len() > 1) {
                self.replace(extent, tuple(numbers.len()), numbers);
            }
        }
    }
}
