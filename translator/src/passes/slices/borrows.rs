//! Computes first what reads a `Vec` that the same expression borrows to change it.
//!
//! Rust takes the `&mut` for `v[v[0]] = x` before it looks at the index.

use crate::ir::forms::mapped_call;
use crate::ir::query::*;
use crate::ir::walk::*;
use crate::ir::*;
use crate::passes::effects::{may_act, may_act_but};
use crate::passes::placement::{Demand, Holding, Placement, is_field_path};

pub fn run(program: &mut Program, placement: &mut Placement, id: FunctionId, body: &mut Block) {
    Borrows { program, placement, id }.list(&mut body.statements);
}

struct Borrows<'a> {
    program: &'a mut Program,
    placement: &'a mut Placement,
    id: FunctionId,
}

/// The indexes on the way to a place, first applied first.
fn indexes(place: &mut Expr) -> Vec<&mut Expr> {
    match &mut place.kind {
        ExprKind::Index(base, index) => {
            let mut earlier = indexes(base);
            earlier.push(index);
            earlier
        }
        ExprKind::Field(base, _)
        | ExprKind::AddressOf(base)
        | ExprKind::Decay(base)
        | ExprKind::Cast(base) => indexes(base),
        _ => Vec::new(),
    }
}

impl Borrows<'_> {
    fn bind(&mut self, name: &str, operand: &mut Expr) -> Stmt {
        let at = operand.at;
        let (local, declaration) = hoist(&mut self.program[self.id].locals, name, operand, at);
        self.placement.hold(self.id, local, Holding::Plain);
        declaration
    }

    /// The statements that copy the arguments which lie in the same array as one that a call changes.
    fn copy_neighbours(&mut self, call: &mut Expr, changed: &[LocalId]) -> Vec<Stmt> {
        let ExprKind::Call(callee, arguments) = &mut call.kind else { return Vec::new() };
        let is_changed = |placement: &Placement, id, it: &Expr| {
            it.ty.as_pointer().is_some()
                && placement.owner(id, &referent(it)).is_some_and(|it| changed.contains(&it))
        };
        let is_indexed = |it: &Expr| {
            is_changed(self.placement, self.id, it) && !is_field_path(self.placement, self.id, &referent(it))
        };
        let mut copies = Vec::new();
        if self.program[*callee].body.is_none() || !arguments.iter().any(is_indexed) {
            return copies;
        }
        for (position, argument) in arguments.iter_mut().enumerate() {
            if self.placement.demand(self.program, *callee, position) == Demand::Referent
                && is_changed(self.placement, self.id, argument)
            {
                let mut value = referent(argument);
                copies.push(self.bind("value", &mut value));
                *argument = value.address(false).cast(&argument.ty);
            }
        }
        copies
    }

    /// The statements that compute the arguments which are lengths of a `Vec` that a call changes.
    fn compute_counts(&mut self, call: &mut Expr, changed: &[LocalId]) -> Vec<Stmt> {
        let ExprKind::Call(callee, arguments) = &mut call.kind else { return Vec::new() };
        let mut counts = Vec::new();
        let Function { declaration, .. } = &self.program[*callee];
        // A form with `$len` takes the length before it borrows.
        if declaration
            .mapping
            .as_ref()
            .is_some_and(|it| !mapping::has(it, &["to"]) || mapping::has(it, &["len"]))
        {
            return counts;
        }
        for argument in arguments.iter_mut().filter(|it| matches!(it.ty, Type::Int(_))) {
            let is_length = |part: &Expr| {
                matches!(mapped_call(self.program, part), Some((texts::LENGTH, [vector]))
                    if self.placement.vector(self.id, vector).is_some_and(|it| changed.contains(&it)))
            };
            let gives_length = |callee: FunctionId| {
                self.program[callee].declaration.mapping.as_deref() == Some(texts::LENGTH)
            };
            if any_expr(argument, is_length) && !may_act_but(argument, gives_length) {
                counts.push(self.bind("count", argument));
            }
        }
        counts
    }

    /// The statements that compute the operands of one operation which are in its way.
    fn clear(&mut self, expr: &mut Expr) -> Vec<Stmt> {
        let changed = self.placement.changed_by(self.program, self.id, expr);
        if changed.is_empty() {
            return Vec::new();
        }
        let mut statements = self.copy_neighbours(expr, &changed);
        statements.extend(self.compute_counts(expr, &changed));
        statements.extend(self.compute_indexes(expr, changed));
        statements
    }

    fn compute_indexes(&mut self, expr: &mut Expr, mut changed: Vec<LocalId>) -> Vec<Stmt> {
        // These borrow their receiver only after the arguments.
        let is_late = |template| matches!(template, texts::PUSH | texts::RESIZE | texts::RESERVE);
        let borrows_first = mapped_call(self.program, expr)
            .is_some_and(|(it, _)| mapping::has(it, &["changed"]) && !is_late(it));
        changed.retain(|&it| {
            borrows_first || matches!(self.placement.holding(self.id, it), Holding::Owned | Holding::Growable)
        });
        if changed.is_empty() {
            return Vec::new();
        }
        let reads = |operand: &&mut Expr| {
            any_expr(operand, |part| as_local(part).is_some_and(|it| changed.contains(&it)))
        };
        let (value, mut operands) = match &mut expr.kind {
            ExprKind::Assign(place, value) => (Some(&mut **value), indexes(place)),
            ExprKind::Update(update) => (Some(&mut update.value), indexes(&mut update.place)),
            ExprKind::Call(_, arguments) => {
                let operands = arguments.iter_mut().flat_map(|argument| match argument.ty {
                    Type::Pointer(_) => indexes(argument),
                    _ => Vec::from_iter(borrows_first.then_some(argument)),
                });
                (None, operands.collect())
            }
            _ => return Vec::new(),
        };
        operands.retain(reads);
        // C++ computes the value before the place, which shows if the value has effects.
        let value = value.filter(|value| !operands.is_empty() && may_act(value));
        let named = value
            .into_iter()
            .map(|it| ("value", it))
            .chain(operands.into_iter().map(|it| (if borrows_first { "argument" } else { "index" }, it)));
        named.map(|(name, operand)| self.bind(name, operand)).collect()
    }
}

impl VisitMut for Borrows<'_> {
    fn list(&mut self, list: &mut Vec<Stmt>) {
        for mut stmt in std::mem::take(list) {
            let mut statements = Vec::new();
            if let StmtKind::Expr(expr) = &mut stmt.kind {
                walk_expr_mut(self, expr);
                statements = self.clear(expr);
            } else {
                self.stmt(&mut stmt);
            }
            let (comments, at) = (std::mem::take(&mut stmt.comments), stmt.at);
            statements.push(stmt);
            splice(list, comments, statements, at);
        }
    }

    fn expr(&mut self, expr: &mut Expr) {
        walk_expr_mut(self, expr);
        let statements = self.clear(expr);
        if !statements.is_empty() {
            *expr = Expr::sequence(statements, take(expr));
        }
    }
}
