//! Settles the values of template parameters in the instances that stay.
//!
//! A parameter that has one value in the whole program stays a named constant. Others become literals.

use std::collections::HashMap;

use super::Generics;
use crate::ir::query::splice;
use crate::ir::walk::{RewriteExprs, RewriteLists, VisitMut, each_body, rewrite_code, take};
use crate::ir::*;
use crate::passes::tidy::can_dissolve;

pub fn run(program: &mut Program, generics: &Generics) {
    let mut values: HashMap<&str, Vec<GlobalId>> = HashMap::new();
    for (index, global) in program.globals.iter().enumerate() {
        if program.origins.is_parameter(&global.declaration) {
            values.entry(&global.declaration.name).or_default().push(GlobalId(index));
        }
    }
    if values.is_empty() {
        return;
    }
    let lists = generics.function_parameters.values().chain(generics.record_parameters.values());
    let generic_names: Vec<&str> = lists.flatten().map(|parameter| &*parameter.written).collect();
    // Templates that hand a value on to each other share one constant.
    let mut replacements: HashMap<GlobalId, ExprKind> = HashMap::new();
    for (name, ids) in values {
        let literal = |id: GlobalId| match program[id].initializer.as_ref().map(|value| &value.kind) {
            Some(&ExprKind::Int(value, _)) => Some((value, &program[id].ty)),
            _ => None,
        };
        let is_named = !generic_names.contains(&name) && ids.iter().all(|&id| literal(id) == literal(ids[0]));
        for &id in &ids {
            let value = literal(id).map(|(value, _)| ExprKind::Int(value, Radix::Decimal));
            replacements
                .extend(if is_named { Some(ExprKind::Global(ids[0])) } else { value }.map(|it| (id, it)));
        }
    }
    let mut is_used = vec![false; program.globals.len()];
    let mut replace = |expr: &mut Expr| {
        match &mut expr.kind {
            ExprKind::Global(id) if let Some(replacement) = replacements.get(id) => {
                expr.kind = replacement.clone()
            }
            ExprKind::Cast(inner)
                if let (ExprKind::Int(value, radix), Type::Int(_)) = (&inner.kind, &expr.ty) =>
            {
                expr.kind = ExprKind::Int(expr.ty.wrap(*value), *radix)
            }
            ExprKind::Unary(UnaryOp::Not, inner)
                if let (ExprKind::Int(value, radix), Type::Bool) = (&inner.kind, &expr.ty) =>
            {
                expr.kind = ExprKind::Int(1 - value, *radix)
            }
            ExprKind::Binary(op @ (BinaryOp::And | BinaryOp::Or), left, right)
                if let ExprKind::Int(value, _) = left.kind
                    && right.is_pure() =>
            {
                *expr = take(if (value != 0) == (*op == BinaryOp::Or) { left } else { right })
            }
            _ => {}
        }
        if let ExprKind::Global(id) = expr.kind {
            is_used[id.0] = true;
        }
    };
    rewrite_code(program, |_, expr| replace(expr));
    each_body(program, |_, _, body| RewriteLists(drop_true_tests).list(&mut body.statements));
    let locals =
        program.functions.iter_mut().flat_map(|function| &mut function.locals).map(|it| &mut it.spelling);
    let fields = program.records.iter_mut().flat_map(|record| &mut record.fields).map(|it| &mut it.spelling);
    let others = (program.globals.iter_mut().map(|it| &mut it.spelling))
        .chain(program.aliases.iter_mut().map(|it| &mut it.spelling));
    for mut spelling in locals.chain(fields).chain(others) {
        while let Spelling::Array(_, _) | Spelling::Pointer(_) = spelling {
            if let Spelling::Array(_, Some(length)) = spelling {
                RewriteExprs(&mut replace).expr(length);
            }
            let (Spelling::Array(inner, _) | Spelling::Pointer(inner)) = spelling else { break };
            spelling = inner;
        }
    }
    for id in replacements.into_keys().filter(|id| !is_used[id.0]) {
        program[id].declaration.mapping = Some(Mapping::default());
    }
}

fn drop_true_tests(list: &mut Vec<Stmt>) {
    for stmt in std::mem::take(list) {
        match stmt.kind {
            StmtKind::If(Expr { kind: ExprKind::Int(1, _), .. }, then, None) if can_dissolve(&then) => {
                splice(list, stmt.comments, then.statements, stmt.at)
            }
            _ => list.push(stmt),
        }
    }
}
