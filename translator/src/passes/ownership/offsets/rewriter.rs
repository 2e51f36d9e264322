//! Replaces the pointers into an array by their indexes.

use std::collections::{BTreeMap, HashMap};

use super::{indexed_start, origin, relates_one_array};
use crate::ir::forms::Forms;
use crate::ir::query::*;
use crate::ir::walk::*;
use crate::ir::*;
use crate::passes::changes::Changes;
use crate::passes::ownership::vector_members;

pub struct Rewriter<'a> {
    pub program: &'a mut Program,
    pub forms: &'a mut Forms,
    pub roots: BTreeMap<LocalId, LocalId>,
    pub firsts: HashMap<LocalId, Expr>,
    /// What stands for each pointer: its index variable, or the value that never changes.
    pub indexes: HashMap<LocalId, Expr>,
    pub changes: Changes,
}

pub fn number(value: i128, at: Location) -> Expr {
    Expr::int(value, Type::I64, at)
}

impl Rewriter<'_> {
    /// The root of a pointer expression that names a derived pointer.
    fn derived(&self, pointer: &Expr) -> Option<LocalId> {
        pointer.ty.as_pointer()?;
        self.roots.get(&origin(self.program, pointer)?.1).copied()
    }

    fn combined(&mut self, op: BinaryOp, base: &Expr, offset: &Expr) -> Expr {
        let (base, mut offset) = (self.offset(base), offset.clone());
        self.expr(&mut offset);
        match (&base.kind, &offset.kind, op) {
            (ExprKind::Int(0, _), _, BinaryOp::Add) => offset,
            (_, ExprKind::Int(0, _), _) => base,
            (_, ExprKind::Int(back @ ..0, _), BinaryOp::Add) => {
                wide(BinaryOp::Sub, base, number(-back, offset.at), Type::I64)
            }
            _ => wide(op, base, offset, Type::I64),
        }
    }

    /// The index of the element that a pointer names.
    fn offset(&mut self, pointer: &Expr) -> Expr {
        match &without_const_casts(pointer).kind {
            ExprKind::Local(local) if let Some(index) = self.indexes.get(local) => {
                Expr { at: pointer.at, ..index.clone() }
            }
            ExprKind::Binary(op, base, offset) => self.combined(*op, base, offset),
            ExprKind::AddressOf(place) if let ExprKind::Index(base, offset) = &place.kind => {
                self.combined(BinaryOp::Add, base, offset)
            }
            ExprKind::Sequence(statements, value) => {
                let mut statements = statements.clone();
                self.list(&mut statements);
                Expr::sequence(statements, self.offset(value))
            }
            ExprKind::Call(callee, this) if self.program[*callee].declaration.name.ends_with("end") => {
                vector_members::size(self.program, self.forms, this[0].clone())
            }
            _ => number(0, pointer.at),
        }
    }

    fn element(&mut self, root: LocalId, index: Expr, ty: Type) -> Expr {
        self.element_from(self.firsts[&root].clone(), index, ty)
    }

    fn element_from(&mut self, start: Expr, index: Expr, ty: Type) -> Expr {
        let base = match start {
            Expr { kind: ExprKind::Call(_, this), ty, .. } => {
                vector_members::data(self.program, self.forms, this[0].clone(), ty)
            }
            first => first,
        };
        let at = index.at;
        Expr::new(ExprKind::Index(Box::new(base), Box::new(index)), ty, at)
    }
}

fn wide(op: BinaryOp, left: Expr, right: Expr, ty: Type) -> Expr {
    let at = left.at;
    match (&left.kind, op, &right.kind) {
        (ExprKind::Int(a, _), BinaryOp::Add, ExprKind::Int(b, _)) => {
            return number(Type::I64.wrap(a + b), at);
        }
        (ExprKind::Int(a, _), BinaryOp::Sub, ExprKind::Int(b, _)) => {
            return number(Type::I64.wrap(a - b), at);
        }
        _ => {}
    }
    Expr::new(ExprKind::Binary(op, Box::new(to_index(left)), Box::new(to_index(right))), ty, at)
}

fn to_index(value: Expr) -> Expr {
    match value.kind {
        ExprKind::Int(literal, _) => number(Type::I64.wrap(literal), value.at),
        _ => value.cast(&Type::I64),
    }
}

impl VisitMut for Rewriter<'_> {
    fn list(&mut self, list: &mut Vec<Stmt>) {
        for mut stmt in std::mem::take(list) {
            let declared =
                if let StmtKind::Let(pointer, value) = &stmt.kind { Some((*pointer, value)) } else { None };
            let Some((index, (pointer, value))) =
                declared.and_then(|it| Some((as_local(self.indexes.get(&it.0)?)?, it)))
            else {
                self.stmt(&mut stmt);
                list.push(stmt);
                continue;
            };

            match value.as_ref().map(|value| self.offset(value)) {
                Some(offset) if !self.changes.ever.contains(&pointer) && self.changes.is_settled(&offset) => {
                    self.indexes.insert(pointer, offset);
                    splice(list, stmt.comments, Vec::new(), stmt.at);
                }
                offset => list.push(Stmt { kind: StmtKind::Let(index, offset.map(to_index)), ..stmt }),
            }
        }
    }

    fn expr(&mut self, expr: &mut Expr) {
        let (ty, is_volatile) = (expr.ty.clone(), expr.is_volatile);
        let index_of =
            |this: &Self, place: &Expr| as_local(place).and_then(|it| this.indexes.get(&it)).cloned();
        *expr = match &expr.kind {
            ExprKind::Deref(pointer) if let Some(root) = self.derived(pointer) => {
                let index = self.offset(pointer);
                Expr { is_volatile, ..self.element(root, index, ty) }
            }
            ExprKind::Index(base, offset) if let Some(root) = self.derived(base) => {
                let index = self.combined(BinaryOp::Add, base, offset);
                Expr { is_volatile, ..self.element(root, index, ty) }
            }
            ExprKind::Index(base, offset) if let Some(start) = indexed_start(self.program, expr) => {
                let index = self.combined(BinaryOp::Add, base, offset);
                Expr { is_volatile, ..self.element_from(start.clone(), index, ty) }
            }
            ExprKind::Assign(place, value) if let Some(index) = index_of(self, place) => {
                let value = to_index(self.offset(value));
                Expr::new(ExprKind::Assign(Box::new(index), Box::new(value)), Type::I64, expr.at)
            }
            ExprKind::Update(update) if let Some(place) = index_of(self, &update.place) => {
                let mut value = update.value.clone();
                self.expr(&mut value);
                let update =
                    Update { place, value: to_index(value), computed_in: Type::I64, ..(**update).clone() };
                Expr::new(ExprKind::Update(Box::new(update)), Type::I64, expr.at)
            }
            ExprKind::Binary(op, left, right)
                if right.ty.as_pointer().is_some()
                    && (self.derived(left).or(self.derived(right)).is_some()
                        || relates_one_array(self.program, expr)) =>
            {
                let (left, right) = (self.offset(left), self.offset(right));
                match (op, &right.kind) {
                    (BinaryOp::Sub, ExprKind::Int(0, _)) => to_index(left),
                    _ => wide(*op, left, right, ty),
                }
            }
            _ if let Some(root) = self.derived(expr) => {
                let (index, element) = (self.offset(expr), referent(expr).ty);
                self.element(root, index, element).address(false).cast(&ty)
            }
            _ => return walk_expr_mut(self, expr),
        };
    }
}
