//! Keeps a warp together in a kernel that uses shared memory and never synchronises.
//!
//! Such a kernel either gives each thread a part of its own, or counts on the lanes of a warp
//! running in step. CUDA does not promise that, but GPUs do it, and the CPU must be told.

use std::collections::HashSet;

use crate::ir::query::as_local;
use crate::ir::walk::*;
use crate::ir::*;

pub fn run(program: &mut Program) {
    let mut gather = None;
    for id in (0..program.functions.len()).map(FunctionId) {
        let function = &program[id];
        let Some(body) = function.body.as_ref().filter(|_| function.space == Space::Kernel) else { continue };
        let later_uses: Vec<usize> = uses_of_shared_memory(function, body).into_iter().skip(1).collect();
        if later_uses.is_empty() || synchronizes(program, id, &mut HashSet::new()) {
            continue;
        }
        let gather = *gather.get_or_insert_with(|| add_gather(program, id));
        let Some(body) = &mut program[id].body else { continue };
        for position in later_uses.into_iter().rev() {
            let call = Expr::call(gather, Vec::new(), Type::Void, body.statements[position].at);
            body.statements.insert(position, call.statement());
        }
    }
}

/// The positions of the statements that use shared memory, other than to point to it.
fn uses_of_shared_memory(kernel: &Function, body: &Block) -> Vec<usize> {
    let (mut reaching, mut uses) = (HashSet::new(), Vec::new());
    for (position, stmt) in body.statements.iter().enumerate() {
        let mut is_use = false;
        EachExpr(|expr| is_use |= as_local(expr).is_some_and(|local| reaching.contains(&local))).stmt(stmt);
        match stmt.kind {
            StmtKind::Let(local, _)
                if matches!(kernel[local].kind, LocalKind::Shared | LocalKind::DynamicShared)
                    || (is_use && kernel[local].ty.as_pointer().is_some()) =>
            {
                reaching.insert(local);
            }
            _ => uses.extend(is_use.then_some(position)),
        }
    }
    uses
}

/// Whether a function, or one that it calls, has a barrier, a warp operation or a volatile access.
fn synchronizes(program: &Program, id: FunctionId, seen: &mut HashSet<FunctionId>) -> bool {
    let Function { declaration, body, .. } = &program[id];
    let mut found = declaration.is(Mark::Collective);
    if let Some(body) = body.as_ref().filter(|_| seen.insert(id)) {
        EachExpr(|expr| {
            found = found
                || expr.is_volatile
                || matches!(expr.kind, ExprKind::Call(callee, _) if synchronizes(program, callee, seen));
        })
        .list(&body.statements);
    }
    found
}

fn add_gather(program: &mut Program, kernel: FunctionId) -> FunctionId {
    let declaration = Declaration {
        mapping: Some("sync_warp(active_mask())".into()),
        ..Declaration::synthetic("gather_warp", Vec::new(), program[kernel].declaration.at)
    };
    program
        .functions
        .push(Function { space: Space::Device, ..Function::new(declaration, Vec::new(), Type::Void) });
    FunctionId(program.functions.len() - 1)
}
