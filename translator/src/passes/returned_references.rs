//! Makes a function that always returns its first parameter, as `operator+=` returns `*this`,
//! return nothing. Its callers know the result, and the object need not be pointed to.

use crate::ir::query::{as_local, referent, without_pointer_casts};
use crate::ir::walk::*;
use crate::ir::*;

pub fn run(program: &mut Program) {
    let mut is_changed: Vec<bool> = program.functions.iter().map(returns_first_parameter).collect();
    for function in &program.functions {
        function.body.iter().for_each(|body| {
            Uses { is_changed: &mut is_changed, locals: &function.locals }.list(&body.statements)
        });
    }
    for (index, function) in program.functions.iter_mut().enumerate() {
        let Some(body) = &mut function.body else { continue };
        RewriteExprs(|expr| match &mut expr.kind {
            ExprKind::Call(callee, _) if is_changed[callee.0] => expr.ty = Type::Void,
            ExprKind::Deref(call) => {
                if let ExprKind::Call(callee, arguments) = &call.kind
                    && is_changed[callee.0]
                {
                    let object = referent(&arguments[0]);
                    *expr = Expr::sequence(vec![take(call).statement()], object);
                }
            }
            _ => {}
        })
        .list(&mut body.statements);
        if is_changed[index] {
            RewriteLists(|list| {
                for stmt in list.iter_mut().filter(|stmt| matches!(stmt.kind, StmtKind::Return(_))) {
                    stmt.kind = StmtKind::Return(None);
                }
            })
            .list(&mut body.statements);
            (function.result, function.result_spelling) = (Type::Void, Spelling::Canonical);
            function.returns_reference = false;
        }
    }
}

fn returns_first_parameter(function: &Function) -> bool {
    let (Some(body), Some(&first)) = (&function.body, function.parameters.first()) else { return false };
    let returns_other = |stmt: &Stmt| matches!(&stmt.kind, StmtKind::Return(Some(value)) if as_local(without_pointer_casts(value)) != Some(first));
    let returns_whole = function.result.as_pointer().map(|result| &result.pointee)
        == function[first].ty.as_pointer().map(|first| &first.pointee);
    function.returns_reference
        && returns_whole
        && function[first].kind == LocalKind::Reference
        && !any_stmt(&body.statements, returns_other)
}

/// Keeps the result of a function unless each call ignores it or only reads it.
struct Uses<'a> {
    is_changed: &'a mut [bool],
    locals: &'a [Local],
}

impl Uses<'_> {
    /// Whether a pointer is the same however often it is evaluated.
    fn is_fixed(&self, pointer: &Expr) -> bool {
        match &pointer.kind {
            ExprKind::Local(local) => self.locals[local.0].kind == LocalKind::Reference,
            ExprKind::Cast(inner) => self.is_fixed(inner),
            ExprKind::AddressOf(place) => as_local(place).is_some(),
            _ => false,
        }
    }

    fn place(&mut self, place: &Expr) {
        match &place.kind {
            ExprKind::Deref(pointer) => self.expr(pointer),
            ExprKind::Field(base, _) => self.place(base),
            ExprKind::Index(base, index) => {
                self.place(base);
                self.expr(index);
            }
            _ => self.expr(place),
        }
    }
}

impl Visit for Uses<'_> {
    fn stmt(&mut self, stmt: &Stmt) {
        match &stmt.kind {
            StmtKind::Expr(call @ Expr { kind: ExprKind::Call(..), .. }) => walk_expr(self, call),
            _ => walk_stmt(self, stmt),
        }
    }

    fn expr(&mut self, expr: &Expr) {
        match &expr.kind {
            ExprKind::Deref(call) if matches!(&call.kind, ExprKind::Call(_, arguments) if arguments.first().is_some_and(|first| self.is_fixed(first))) =>
            {
                walk_expr(self, call);
            }
            ExprKind::AddressOf(place) | ExprKind::Decay(place) => self.place(place),
            ExprKind::Assign(place, value) => {
                self.place(place);
                self.expr(value);
            }
            ExprKind::Update(update) => {
                self.place(&update.place);
                self.expr(&update.value);
            }
            ExprKind::Call(function, _) | ExprKind::Function(function) => {
                self.is_changed[function.0] = false;
                walk_expr(self, expr);
            }
            _ => walk_expr(self, expr),
        }
    }
}
