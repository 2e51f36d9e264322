//! Gives a `Result` to each function that a `?` leaves, and to its callers.
//!
//! Where a function's signature is not ours to change, or the code stands in a `try`, a failure
//! ends the program on the spot instead.

use crate::ir::forms::{Forms, mapped_call};
use crate::ir::query::diverges;
use crate::ir::walk::*;
use crate::ir::*;

/// Which functions could return a `Result`.
pub fn can_return_result(program: &Program) -> Vec<bool> {
    let is_ordinary = |function: &Function| {
        function.space == Space::Host
            && function.body.is_some()
            && !function.declaration.name.starts_with("operator")
    };
    let is_fixed = crate::passes::signatures::are_fixed_outside_bodies(program);
    program
        .functions
        .iter()
        .zip(is_fixed)
        .map(|(function, is_fixed)| !is_fixed && is_ordinary(function))
        .collect()
}

/// Rewrites the signatures, the returns and the calls.
pub fn run(program: &mut Program, forms: &mut Forms) {
    drop_constant_status(program);
    drop_unread_arguments(program);
    let is_fallible = fallible_functions(program);
    each_body(program, |program, id, body| {
        let returns_result = is_fallible[id.0];
        let (old, at) = (program[id].result.clone(), program[id].declaration.at);
        let mut rewriter =
            Rewriter { program, forms, is_fallible: &is_fallible, can_propagate: returns_result };
        rewriter.list(&mut body.statements);
        if returns_result {
            wrap_returns(program, forms, id, body, old, at);
        }
    });
}

/// `main` needs no result if that is always 0.
fn drop_constant_status(program: &mut Program) {
    let Some(main) = program.main else { return };
    let gives_other = |stmt: &Stmt| matches!(&stmt.kind, StmtKind::Return(Some(value)) if crate::ir::constant::integer(program, value) != Some(0));
    if program[main].body.as_ref().is_none_or(|body| any_stmt(&body.statements, gives_other)) {
        return;
    }
    let Function { body: Some(body), result, result_spelling, .. } = &mut program[main] else { return };
    (*result, *result_spelling) = (Type::Void, Spelling::Canonical);
    RewriteLists(|list| {
        for stmt in list.iter_mut().filter(|stmt| matches!(stmt.kind, StmtKind::Return(_))) {
            stmt.kind = StmtKind::Return(None);
        }
    })
    .list(&mut body.statements);
}

fn drop_unread_arguments(program: &mut Program) {
    let Some(Function { parameters, body: Some(body), .. }) = program.main.map(|main| &mut program[main])
    else {
        return;
    };
    while parameters.pop_if(|last| !list_mentions(&body.statements, *last)).is_some() {}
}

fn fallible_functions(program: &Program) -> Vec<bool> {
    /// The calls that are not in the closure of a `try`.
    struct Calls(Vec<FunctionId>);
    impl Visit for Calls {
        fn stmt(&mut self, stmt: &Stmt) {
            match &stmt.kind {
                StmtKind::Try(_, handlers) => handlers.iter().for_each(|it| self.list(&it.body.statements)),
                _ => walk_stmt(self, stmt),
            }
        }

        fn expr(&mut self, expr: &Expr) {
            if let ExprKind::Call(callee, _) = expr.kind {
                self.0.push(callee);
            }
            walk_expr(self, expr);
        }
    }
    let mut callers = vec![Vec::new(); program.functions.len()];
    for (index, _) in can_return_result(program).into_iter().enumerate().filter(|(_, can)| *can) {
        let mut calls = Calls(Vec::new());
        program.functions[index].body.iter().for_each(|body| calls.list(&body.statements));
        calls.0.into_iter().for_each(|callee| callers[callee.0].push(index));
    }
    let is_source =
        |function: &Function| function.declaration.mapping.as_deref().is_some_and(mapping::propagates);
    let mut pending: Vec<usize> =
        (0..callers.len()).filter(|&index| is_source(&program.functions[index])).collect();
    let mut is_fallible = vec![false; callers.len()];
    while let Some(callee) = pending.pop() {
        pending.extend(
            callers[callee].iter().filter(|&&caller| !std::mem::replace(&mut is_fallible[caller], true)),
        );
    }
    is_fallible
}

struct Rewriter<'a> {
    program: &'a mut Program,
    forms: &'a mut Forms,
    is_fallible: &'a [bool],
    can_propagate: bool,
}

impl VisitMut for Rewriter<'_> {
    fn stmt(&mut self, stmt: &mut Stmt) {
        let StmtKind::Try(body, handlers) = &mut stmt.kind else { return walk_stmt_mut(self, stmt) };
        let outside = std::mem::replace(&mut self.can_propagate, false);
        self.list(&mut body.statements);
        self.can_propagate = outside;
        handlers.iter_mut().for_each(|handler| self.list(&mut handler.body.statements));
    }

    fn expr(&mut self, expr: &mut Expr) {
        walk_expr_mut(self, expr);
        let ExprKind::Call(callee, _) = expr.kind else { return };
        let (ty, at) = (expr.ty.clone(), expr.at);
        if self.is_fallible.get(callee.0) == Some(&true) {
            let template = if self.can_propagate { texts::PROPAGATE } else { texts::OR_EXIT };
            *expr = self.forms.call(self.program, template, vec![take(expr)], ty, at);
        } else if !self.can_propagate
            && let Some((template, arguments)) =
                mapped_call(self.program, expr).filter(|(it, _)| mapping::propagates(it))
        {
            let (template, arguments) = (mapping::exiting(template), arguments.to_vec());
            *expr = self.forms.call(self.program, &template, arguments, ty, at);
        }
    }
}

/// A function of the port's has the same error type as its caller.
fn is_own_call(program: &Program, expr: &Expr) -> bool {
    matches!(expr.kind, ExprKind::Call(callee, _) if program[callee].declaration.mapping.is_none())
}

fn wrap_returns(
    program: &mut Program,
    forms: &mut Forms,
    id: FunctionId,
    body: &mut Block,
    old: Type,
    at: Location,
) {
    let is_void = old == Type::Void;
    let result = match is_void {
        true => forms.ty(program, "Result<()>", None, at),
        false => forms.ty(program, texts::RESULT, Some(old.clone()), at),
    };
    let has_labels = query::has_label(body);
    let ends_with_return = matches!(body.statements.last(), Some(Stmt { kind: StmtKind::Return(_), .. }));
    if !diverges(&body.statements) || has_labels && !ends_with_return {
        body.statements.push(Stmt::new(StmtKind::Return(None), at));
    }
    RewriteLists(|list| {
        for mut stmt in std::mem::take(list) {
            if let StmtKind::Return(value) = &mut stmt.kind {
                let at = stmt.at;
                *value = Some(if is_void {
                    list.extend(value.take().map(|effect| Stmt::new(StmtKind::Expr(effect), at)));
                    forms.call(program, "Ok(())", Vec::new(), result.clone(), at)
                } else {
                    let value = value.take().unwrap_or(Expr::new(ExprKind::Zero, old.clone(), at));
                    let value = value.cast(&old);
                    match mapped_call(program, &value) {
                        Some((texts::PROPAGATE, [call])) if is_own_call(program, call) => {
                            Expr { ty: result.clone(), ..call.clone() }
                        }
                        _ => forms.call(program, texts::OK, vec![value], result.clone(), at),
                    }
                });
            }
            list.push(stmt);
        }
    })
    .list(&mut body.statements);
    (program[id].result, program[id].result_spelling) = (result, Spelling::Canonical);
}
