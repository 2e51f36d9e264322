//! Shares the statements that a function has with and without `__CUDA_ARCH__`.
//!
//! The front end gives such a function both bodies whole, behind `if on_device()`.

use crate::ir::walk::{VisitMut, any_stmt};
use crate::ir::*;
use crate::passes::likeness::{Renumber, declared, text_of};

pub fn run(program: &mut Program) {
    let is_query: Vec<bool> =
        program.functions.iter().map(|function| function.declaration.name == "__cuport_on_device").collect();
    for Function { body, locals, .. } in &mut program.functions {
        if let Some(body) = body
            && let [Stmt { kind: StmtKind::If(query, device, Some(host)), .. }] = &mut body.statements[..]
            && matches!(query.kind, ExprKind::Call(callee, _) if is_query[callee.0])
            && ![&device, &host].iter().any(|block| any_stmt(&block.statements, Stmt::is_label))
        {
            let first = take_first(locals, &mut device.statements, &mut host.statements);
            let last = take_last(locals, &mut device.statements, &mut host.statements);
            if device.statements.is_empty() && host.statements.is_empty() {
                body.closing_comments = std::mem::take(&mut host.closing_comments);
                body.statements.clear();
            }
            body.statements.splice(0..0, first);
            body.statements.extend(last);
        }
    }
}

/// If two statements are the same, each variable that the second declares with its twin in the first.
fn twins(locals: &[Local], device: &Stmt, host: &Stmt) -> Option<Vec<(LocalId, LocalId)>> {
    let (device, mut host) = (vec![device.clone()], vec![host.clone()]);
    let pairs: Vec<_> = declared(&host).into_iter().zip(declared(&device)).collect();
    rename(&mut host, &pairs);
    let is_alike = |(a, b): &(LocalId, LocalId)| {
        locals[a.0].ty == locals[b.0].ty && locals[a.0].kind == locals[b.0].kind
    };
    (pairs.iter().all(is_alike) && text_of(device) == text_of(host)).then_some(pairs)
}

fn rename(list: &mut Vec<Stmt>, pairs: &[(LocalId, LocalId)]) {
    if !pairs.is_empty() {
        Renumber(|local| pairs.iter().find(|pair| pair.0 == local).map_or(local, |pair| pair.1)).list(list);
    }
}

fn take_first(locals: &[Local], device: &mut Vec<Stmt>, host: &mut Vec<Stmt>) -> Vec<Stmt> {
    let mut count = 0;
    while let Some(pairs) = device.get(count).zip(host.get(count)).and_then(|(a, b)| twins(locals, a, b)) {
        rename(host, &pairs);
        count += 1;
    }
    host.drain(..count);
    device.drain(..count).collect()
}

fn take_last(locals: &[Local], device: &mut Vec<Stmt>, host: &mut Vec<Stmt>) -> Vec<Stmt> {
    let pairs = device.iter().rev().zip(host.iter().rev());
    let count = pairs.take_while(|(a, b)| twins(locals, a, b).is_some()).count();
    let (device_end, host_end) = (device.len() - count, host.len() - count);
    // A variable of a branch would end its life earlier.
    if device[..device_end].iter().chain(&host[..host_end]).any(|stmt| matches!(stmt.kind, StmtKind::Let(..)))
    {
        return Vec::new();
    }
    host.truncate(host_end);
    device.split_off(device_end)
}
