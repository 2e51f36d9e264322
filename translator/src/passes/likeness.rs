//! Whether two pieces of code say the same, wherever they stand.

use crate::ir::walk::{EachStmt, Visit, VisitMut, walk_expr_mut, walk_stmt_mut};
use crate::ir::*;

const NOWHERE: Location = Location { file: FileId(0), line: 0, column: 0 };

/// The variables that some statements declare, in order.
pub fn declared(list: &[Stmt]) -> Vec<LocalId> {
    let mut own = Vec::new();
    EachStmt(|stmt| match &stmt.kind {
        StmtKind::Let(local, _) => own.push(*local),
        StmtKind::Try(_, handlers) => own.extend(handlers.iter().filter_map(|handler| handler.binding)),
        _ => {}
    })
    .list(list);
    own
}

/// Gives each variable the number that a closure picks, where it is declared and where it is used.
pub struct Renumber<F: FnMut(LocalId) -> LocalId>(pub F);

impl<F: FnMut(LocalId) -> LocalId> VisitMut for Renumber<F> {
    fn stmt(&mut self, stmt: &mut Stmt) {
        match &mut stmt.kind {
            StmtKind::Let(local, _) => *local = self.0(*local),
            StmtKind::Try(_, handlers) => {
                handlers.iter_mut().flat_map(|handler| &mut handler.binding).for_each(|it| *it = self.0(*it));
            }
            _ => {}
        }
        walk_stmt_mut(self, stmt);
    }

    fn expr(&mut self, expr: &mut Expr) {
        if let ExprKind::Local(local) = &mut expr.kind {
            *local = self.0(*local);
        }
        walk_expr_mut(self, expr);
    }
}

struct Unplace;

impl VisitMut for Unplace {
    fn stmt(&mut self, stmt: &mut Stmt) {
        (stmt.at, stmt.comments) = (NOWHERE, Comments::default());
        walk_stmt_mut(self, stmt);
    }

    fn expr(&mut self, expr: &mut Expr) {
        (expr.at, expr.origin) = (NOWHERE, None);
        walk_expr_mut(self, expr);
    }
}

/// Equal for statements that differ only in where they stand.
pub fn text_of(mut list: Vec<Stmt>) -> String {
    Unplace.list(&mut list);
    format!("{list:?}")
}

/// Equal for expressions that differ only in where they stand.
pub fn text_of_expr(expr: &Expr) -> String {
    let mut expr = expr.clone();
    Unplace.expr(&mut expr);
    format!("{expr:?}")
}
