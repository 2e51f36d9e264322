//! Computes first what reads a `Vec` that the same expression borrows to change it.
//!
//! Rust takes the `&mut` for `v[v[0]] = x` before it looks at the index.

use crate::ir::forms::mapped_call;
use crate::ir::query::*;
use crate::ir::walk::*;
use crate::ir::*;
use crate::passes::placement::{Holding, Placement};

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
    /// The statements that compute the operands of one operation which are in its way.
    fn clear(&mut self, expr: &mut Expr) -> Vec<Stmt> {
        let mut changed = self.placement.changed_by(self.program, self.id, expr);
        // These borrow their receiver only after the arguments.
        let is_late = |template: &str| {
            [".push(", ".resize(", ".reserve("].iter().any(|method| template.contains(method))
        };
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
        let acts = |part: &Expr| {
            matches!(part.kind, ExprKind::Call(..) | ExprKind::CallPointer(..) | ExprKind::Sequence(..))
        };
        let value = value.filter(|value| !operands.is_empty() && any_expr(value, acts));
        let named = value
            .into_iter()
            .map(|it| ("value", it))
            .chain(operands.into_iter().map(|it| (if borrows_first { "argument" } else { "index" }, it)));
        let bind = |(name, operand): (&str, &mut Expr)| {
            let (local, variable) =
                add_local(&mut self.program[self.id].locals, name, operand.ty.clone(), operand.at);
            self.placement.hold(self.id, local, Holding::Plain);
            Stmt::new(StmtKind::Let(local, Some(std::mem::replace(operand, variable))), operand.at)
        };
        named.map(bind).collect()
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
