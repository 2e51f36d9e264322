//! Removes the translator's own variables that only copy one that never changes.

use std::collections::HashMap;

use super::flow::followed_locals;
use crate::ir::query::{as_local, assigned_place, root};
use crate::ir::walk::*;
use crate::ir::*;

pub fn run(program: &mut Program) {
    each_body(program, |program, id, body| {
        let function = &program[id];
        let mut copies: HashMap<LocalId, Vec<Option<LocalId>>> = HashMap::new();
        EachStmt(|stmt| {
            if let StmtKind::Let(local, value) = &stmt.kind {
                copies.entry(*local).or_default().push(value.as_ref().and_then(as_local));
            }
        })
        .list(&body.statements);
        let is_copy = |local: &LocalId, sources: &[Option<LocalId>]| {
            matches!(sources, [Some(source)] if function[*source].ty == function[*local].ty
                && (function[*local].kind == LocalKind::Result || function[*local].name == function[*source].name))
        };
        copies.retain(|local, sources| is_copy(local, sources));
        if copies.is_empty() {
            return;
        }
        let mut is_constant = followed_locals(program, function, body);
        EachExpr(|expr| {
            assigned_place(expr)
                .map(root)
                .and_then(as_local)
                .into_iter()
                .for_each(|local| is_constant[local.0] = false)
        })
        .list(&body.statements);
        // The copy's declaration is then a dead store.
        RewriteExprs(|expr| {
            while let Some(copy) = as_local(expr)
                && let Some(source) = copies.get(&copy).and_then(|sources| sources[0])
                && source < copy
                && is_constant[copy.0]
                && is_constant[source.0]
            {
                expr.kind = ExprKind::Local(source);
            }
        })
        .list(&mut body.statements);
    });
}
