//! Gives the host its own copy of a function whose `#else` of `__CUDA_ARCH__` does what a kernel cannot.
//!
//! Its callers that run on both sides get a copy too.

use std::collections::{HashMap, HashSet};

use super::devices::Devices;
use crate::ir::query::as_local;
use crate::ir::walk::*;
use crate::ir::*;

pub fn run(program: &mut Program) {
    let is_query = |function: &Function| function.declaration.name == "__cuport_on_device";
    let Some(query) = program.functions.iter().position(is_query).map(FunctionId) else { return };
    let (devices, split) = (Devices::of(program), to_split(program, query));
    let split: Vec<FunctionId> = split.into_iter().filter(|id| devices.runs(*id)).collect();
    // A class has one destructor for both sides.
    if program.records.iter().any(|record| record.destructor.is_some_and(|id| split.contains(&id))) {
        return;
    }
    let mut copies = HashMap::new();
    for id in split {
        let mut copy = Function { space: Space::Host, ..program[id].clone() };
        if !matches!(copy.role, Role::Constructor(_)) && !copy.declaration.name.starts_with("operator") {
            copy.declaration.name.push_str("_on_host");
        }
        keep_side(&mut copy, query, false);
        keep_side(&mut program[id], query, true);
        copies.insert(id, FunctionId(program.functions.len()));
        program.functions.push(copy);
    }

    let redirect = |id: &mut FunctionId| *id = copies.get(id).copied().unwrap_or(*id);
    let mut rewrite = RewriteExprs(|expr: &mut Expr| {
        if let ExprKind::Call(id, _) | ExprKind::Function(id) = &mut expr.kind {
            redirect(id);
        }
    });
    let on_host =
        program.functions.iter_mut().enumerate().filter(|(index, _)| !devices.runs(FunctionId(*index)));
    on_host.flat_map(|(_, function)| &mut function.body).for_each(|body| rewrite.list(&mut body.statements));
    let on_host = program.globals.iter_mut().filter(|global| global.storage == Storage::Host);
    on_host.flat_map(|global| &mut global.initializer).for_each(|value| rewrite.expr(value));
    for Record { default_constructor, copy_constructor, move_constructor, .. } in &mut program.records {
        [default_constructor, copy_constructor, move_constructor].into_iter().flatten().for_each(redirect);
    }
}

/// The functions for both sides that ask which they are on and need the host, and those that call them.
fn to_split(program: &Program, query: FunctionId) -> Vec<FunctionId> {
    let (mut callers, mut in_need) = (HashMap::<FunctionId, Vec<FunctionId>>::new(), Vec::new());
    for (id, function) in (0..).map(FunctionId).zip(&program.functions) {
        let Some(body) = function.body.as_ref().filter(|_| function.space == Space::Both) else { continue };
        let mut needs_host = any_stmt(&body.statements, |stmt| matches!(stmt.kind, StmtKind::Try(..)))
            || function.locals.iter().any(|local| local.kind == LocalKind::VariableArray);
        EachExpr(|expr| match expr.kind {
            ExprKind::Call(callee, _) if program[callee].space != Space::Host => {
                callers.entry(callee).or_default().push(id)
            }
            ExprKind::Call(..) | ExprKind::Launch(_) | ExprKind::Throw(_) => needs_host = true,
            ExprKind::Global(global) => needs_host |= program[global].storage == Storage::Host,
            _ => {}
        })
        .list(&body.statements);
        in_need.extend(needs_host.then_some(id));
    }
    let with_callers = |mut pending: Vec<FunctionId>| {
        let mut found = HashSet::new();
        while let Some(id) = pending.pop() {
            pending.extend(found.insert(id).then(|| callers.get(&id)).into_iter().flatten().flatten());
        }
        found
    };
    let in_need = with_callers(in_need);
    let asking = callers.get(&query).into_iter().flatten().copied().filter(|id| in_need.contains(id));
    let mut split: Vec<FunctionId> = with_callers(asking.collect()).into_iter().collect();
    split.sort_by_key(|id| id.0);
    split
}

fn keep_side(function: &mut Function, query: FunctionId, on_device: bool) {
    let Some(body) = &mut function.body else { return };
    if let Some(Stmt { kind: StmtKind::If(condition, device, Some(host)), .. }) = body.statements.last_mut()
        && matches!(condition.kind, ExprKind::Call(callee, _) if callee == query)
    {
        let kept = std::mem::take(if on_device { device } else { host });
        body.statements.pop();
        body.statements.extend(kept.statements);
        body.closing_comments = kept.closing_comments;
    }
    // The types of the other side's variables would count as used on this one.
    let mut used: HashSet<LocalId> = function.parameters.iter().copied().collect();
    EachExpr(|expr| used.extend(as_local(expr))).list(&body.statements);
    EachStmt(|stmt| match &stmt.kind {
        StmtKind::Let(local, _) => drop(used.insert(*local)),
        StmtKind::Try(_, handlers) => used.extend(handlers.iter().filter_map(|handler| handler.binding)),
        _ => {}
    })
    .list(&body.statements);
    for (_, local) in
        function.locals.iter_mut().enumerate().filter(|(index, _)| !used.contains(&LocalId(*index)))
    {
        (local.ty, local.spelling, local.kind) = (Type::I32, Spelling::Canonical, LocalKind::Variable);
    }
}
