//! Changes the slots that become `&str`, and the values that go into them.

use std::collections::HashMap;

use super::*;
use crate::ir::walk::{walk_expr_mut, walk_stmt_mut};

pub struct Rewrite<'a> {
    pub strings: &'a HashMap<Slot, bool>,
    pub forms: &'a mut Forms,
    pub program: &'a mut Program,
    pub function: FunctionId,
}

impl Rewrite<'_> {
    /// The new type of a slot that has one.
    fn new_type(&mut self, slot: Slot, old: &Type, at: Location) -> Option<Type> {
        let template = if *self.strings.get(&slot)? { STATIC } else { BORROWED };
        let ty = self.forms.ty(self.program, template, None, at);
        Some(table_length(self.program, old).map_or(ty.clone(), |length| Type::Array(Box::new(ty), length)))
    }

    pub fn constant(&mut self, id: GlobalId) {
        let Some(mut value) = first_value(self.program, id).cloned() else { return };
        let old = self.program[id].ty.clone();
        let Some(ty) = self.new_type(Slot::Global(id), &old, value.at) else { return };
        self.convert(&mut value, &ty);
        let global = &mut self.program[id];
        (global.ty, global.spelling, global.storage) = (ty, Spelling::Canonical, Storage::Value);
        if let Some(Expr { kind: ExprKind::Call(outlined, _), .. }) = global.initializer.replace(value) {
            self.program[outlined].body = None;
            self.program[outlined].declaration.mapping = Some("()".into());
        }
    }

    pub fn declarations(&mut self) {
        let (id, at) = (self.function, self.program[self.function].declaration.at);
        for local in (0..self.program[id].locals.len()).map(LocalId) {
            if self.strings.contains_key(&Slot::Local(id, local))
                && let Some(ty) =
                    self.new_type(Slot::Local(id, local), &self.program[id][local].ty.clone(), at)
            {
                let local = &mut self.program[id][local];
                (local.ty, local.spelling, local.kind) = (ty, Spelling::Canonical, LocalKind::Variable);
            }
        }
        if let Some(ty) = self.new_type(Slot::Result(id), &Type::Void, at) {
            (self.program[id].result, self.program[id].result_spelling) = (ty, Spelling::Canonical);
        }
    }

    /// Rewrites a value that goes into a slot.
    fn store(&mut self, slot: Slot, value: &mut Expr) {
        match self.new_type(slot, &value.ty, value.at) {
            Some(ty) => self.convert(value, &ty),
            None => self.expr(value),
        }
    }

    fn convert(&mut self, value: &mut Expr, ty: &Type) {
        *value = source(self.program, value).clone();
        let (at, source) = (value.at, mapped_call(self.program, value).map(|call| call.0));
        let twin = SOURCES.iter().find(|known| Some(known.0) == source);
        match (&mut value.kind, ty) {
            (ExprKind::Conditional(condition, then, otherwise), _) => {
                self.expr(condition);
                self.convert(then, ty);
                self.convert(otherwise, ty);
            }
            (ExprKind::Aggregate(parts), Type::Array(element, _)) => {
                parts.iter_mut().for_each(|part| self.convert(part, element))
            }
            (ExprKind::Index(table, index), _) => {
                table.ty = Type::Array(
                    Box::new(ty.clone()),
                    table_length(self.program, &table.ty).unwrap_or_default(),
                );
                self.expr(index);
            }
            _ => self.expr(value),
        }
        if let (Some(twin), ExprKind::Call(_, arguments)) = (twin, &mut value.kind) {
            *value = self.forms.pure_call(self.program, twin.1, std::mem::take(arguments), ty.clone(), at);
        }
        value.ty = ty.clone();
    }
}

impl VisitMut for Rewrite<'_> {
    fn stmt(&mut self, stmt: &mut Stmt) {
        match &mut stmt.kind {
            StmtKind::Let(local, value) => {
                let slot = Slot::Local(self.function, *local);
                if value.is_none() && self.strings.contains_key(&slot) {
                    *value = Some(Expr::new(ExprKind::String(Vec::new()), Type::Void, stmt.at));
                }
                value.iter_mut().for_each(|value| self.store(slot, value));
            }
            StmtKind::Return(Some(value)) => self.store(Slot::Result(self.function), value),
            _ => walk_stmt_mut(self, stmt),
        }
    }

    fn expr(&mut self, expr: &mut Expr) {
        match &mut expr.kind {
            ExprKind::Assign(place, value) if let ExprKind::Local(local) = place.kind => {
                self.store(Slot::Local(self.function, local), value);
                if is_str(self.program, &value.ty) {
                    (place.ty, expr.ty) = (value.ty.clone(), value.ty.clone());
                }
            }
            ExprKind::Call(callee, arguments) => {
                for (position, argument) in arguments.iter_mut().enumerate() {
                    let function = &self.program[*callee];
                    let is_string =
                        |origins: Vec<Slot>| origins.iter().all(|slot| self.strings.contains_key(slot));
                    match function.parameters.get(position) {
                        Some(&parameter) if function.declaration.mapping.is_none() => {
                            self.store(Slot::Local(*callee, parameter), argument)
                        }
                        _ if is_text(self.program, &argument.ty)
                            && reads_text(self.program, function, position)
                            && literal(argument).is_none()
                            && origins(self.program, self.function, argument).is_some_and(is_string) =>
                        {
                            if let Some(template) = with_text(self.program, function, position) {
                                let mut twin = function.clone();
                                twin.declaration.mapping = Some(template);
                                twin.locals[function.parameters[position].0].kind = LocalKind::Variable;
                                *callee = FunctionId(self.program.functions.len());
                                self.program.functions.push(twin);
                            }
                            let ty = self.forms.ty(self.program, BORROWED, None, argument.at);
                            self.convert(argument, &ty);
                        }
                        _ => self.expr(argument),
                    }
                }
            }
            _ => walk_expr_mut(self, expr),
        }
    }
}
