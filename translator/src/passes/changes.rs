//! Which variables of a function keep their first value.

use std::collections::HashSet;

use crate::ir::query::{as_local, assigned_place};
use crate::ir::walk::{EachExpr, Visit, walk_expr, walk_stmt};
use crate::ir::*;

/// The variables whose address is taken as a whole.
pub fn pointed_to(body: &Block) -> HashSet<LocalId> {
    let mut variables = HashSet::new();
    EachExpr(|expr| {
        if let ExprKind::AddressOf(place) = &expr.kind {
            variables.extend(as_local(place));
        }
    })
    .list(&body.statements);
    variables
}

/// The variables that may change after their declaration.
#[derive(Default)]
pub struct Changes {
    /// All of them.
    pub ever: HashSet<LocalId>,
    /// Without the counters that only their own loop's step changes, after the body's variables are gone.
    pub within_scope: HashSet<LocalId>,
}

impl Changes {
    /// Looks at a function's body.
    pub fn of(body: &Block) -> Changes {
        let mut changes = Changes::default();
        changes.list(&body.statements);
        changes
    }

    /// Whether an index keeps its value for as long as a variable that is declared with it lives.
    pub fn is_settled(&self, index: &Expr) -> bool {
        match index.kind {
            ExprKind::Local(variable) => !self.within_scope.contains(&variable),
            ref kind => matches!(kind, ExprKind::Int(..)),
        }
    }
}

impl Visit for Changes {
    fn stmt(&mut self, stmt: &Stmt) {
        match &stmt.kind {
            StmtKind::Loop(repeat)
                if let [Stmt { kind: StmtKind::Let(counter, _), .. }] = repeat.setup[..]
                    && let Some(Expr { kind: ExprKind::Update(step), .. }) = &repeat.step
                    && as_local(&step.place) == Some(counter) =>
            {
                self.ever.insert(counter);
                self.list(&repeat.setup);
                repeat.condition.iter().chain([&step.value]).for_each(|part| self.expr(part));
                self.list(&repeat.body.statements);
            }
            _ => walk_stmt(self, stmt),
        }
    }

    fn expr(&mut self, expr: &Expr) {
        let place =
            if let ExprKind::AddressOf(place) = &expr.kind { Some(&**place) } else { assigned_place(expr) };
        self.ever.extend(place.and_then(as_local));
        self.within_scope.extend(place.and_then(as_local));
        walk_expr(self, expr);
    }
}
