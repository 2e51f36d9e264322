//! Addresses and accesses that a port's checked places would refuse and x86-64 allows.
//!
//! A place must exist and be aligned. So the address of one that may not exist is computed by
//! arithmetic, and one that may be misaligned is read and written as bytes.

use std::collections::HashSet;

use crate::front::ast::Node;
use crate::front::lowering::Lowering;
use crate::ir::forms::Forms;
use crate::ir::query::{as_local, root};
use crate::ir::walk::{EachExpr, EachStmt, RewriteExprs, Visit, VisitMut, take, walk_expr_mut};
use crate::ir::{BinaryOp, Expr, ExprKind, LocalId, LocalKind, Space, Stmt, StmtKind, Type};

impl<'a> Lowering<'a> {
    /// The pointer to a place, without touching what lies on the way.
    pub(super) fn computed_address(&mut self, place: Expr) -> Expr {
        let ty = self.address_of(place.clone()).ty;
        match place.kind {
            ExprKind::Field(object, index) if let Type::Record(record) = object.ty => {
                let offset = self.layout(record).map_or(0, |layout| layout.offsets[index]);
                self.computed_address(*object).shifted(offset as i64, &ty)
            }
            ExprKind::Index(base, index) => {
                let first = if base.ty.as_pointer().is_some() { *base } else { self.computed_address(*base) };
                first.convert(&ty).binary(BinaryOp::Add, *index)
            }
            _ => self.address_of(place),
        }
    }

    /// The host computes the first value of a device variable, and cannot touch what it points to.
    pub fn compute_addresses(&mut self, value: &mut Expr) {
        let mut compute = RewriteExprs(|expr: &mut Expr| {
            if let ExprKind::AddressOf(place) | ExprKind::Decay(place) = &mut expr.kind
                && let ExprKind::Field(whole, _) | ExprKind::Index(whole, _) = &place.kind
                && whole.ty.as_pointer().is_none()
            {
                *expr = self.computed_address(take(place)).convert(&expr.ty);
            }
        });
        compute.expr(value);
    }

    /// For the element that a place is part of, whether it exists, if the index alone tells.
    fn exists(&mut self, part: &Expr) -> Option<bool> {
        let whole = match &part.kind {
            ExprKind::Field(whole, _) => whole,
            ExprKind::Index(whole, _) if whole.ty.as_pointer().is_none() => whole,
            _ => return Some(true),
        };
        let own = match &whole.kind {
            ExprKind::Deref(pointer) => Some(!pointer.is_zero()),
            ExprKind::Index(base, index) => match (&base.ty, self.integer(index)) {
                (Type::Array(_, length), Some(index)) => Some(index < (*length).into()),
                (_, index) => (index == Some(0)).then_some(true),
            },
            _ => Some(true),
        };
        match (own, self.exists(whole)) {
            (Some(false), _) | (_, Some(false)) => Some(false),
            (own, outer) => own.and(outer),
        }
    }

    /// `&array[count].field` or `&rows[count][0]`, as the end of a range or ahead of a test of `count`.
    pub(super) fn past_the_end(&mut self, pointer: Expr, node: Node<'a>) -> Expr {
        let (ExprKind::AddressOf(place) | ExprKind::Decay(place)) = &pointer.kind else { return pointer };
        let is_decay = matches!(pointer.kind, ExprKind::Decay(_));
        let part = if is_decay {
            (**place).clone().index(Expr::zero(Type::I32, place.at))
        } else {
            (**place).clone()
        };
        let user = std::iter::successors(node.parent(), |it| it.parent())
            .find(|it| it.get("castKind").is_none() && !it.is("ParenExpr"));
        let callee = user.filter(|it| it.kind().ends_with("CallExpr")).and_then(|call| call.child(0));
        let takes_a_range = |callee: Node<'a>| {
            let function = callee.uncast().target("referencedDecl");
            function
                .is_some_and(|it| self.is_library(it) && it.is_instantiated() && self.mapping(it).is_none())
        };
        let may_be_unused = !is_decay && callee.is_none_or(takes_a_range);
        if self.is_library(node) || self.exists(&part).unwrap_or(!may_be_unused) {
            return pointer;
        }
        self.computed_address(if is_decay { (**place).clone() } else { part }).convert(&pointer.ty)
    }

    pub fn access_misaligned_places_as_bytes(&mut self) {
        let mut forms = Forms::default();
        self.rewrite_bodies(|lowering, id, body| {
            let function = &lowering.program[id];
            let (on_host, is_library) =
                (function.space == Space::Host, lowering.program[function.declaration.at.file].is_library);
            let mut accesses = Accesses { lowering, forms: &mut forms, on_host, doubtful: HashSet::new() };
            if !is_library {
                accesses.find_doubtful_pointers(body);
                accesses.list(body);
            }
        });
    }
}

/// Rewrites the accesses of one function.
struct Accesses<'l, 'a> {
    lowering: &'l mut Lowering<'a>,
    forms: &'l mut Forms,
    on_host: bool,
    /// Pointers to numbers that get a value which may be misaligned.
    doubtful: HashSet<LocalId>,
}

impl Accesses<'_, '_> {
    fn alignment_behind(&mut self, pointer: &Expr) -> u64 {
        let layout = pointer.ty.as_pointer().and_then(|to| self.lowering.layout_of(&to.pointee).ok());
        layout.map_or(1, |(_, align)| align)
    }

    /// Whether a pointer is a multiple of `align`. One to `void` is taken to suit what it is cast to.
    fn is_aligned(&mut self, pointer: &Expr, align: u64) -> bool {
        match &pointer.kind {
            _ if pointer.ty.as_pointer().is_none_or(|to| to.pointee == Type::Void) => true,
            ExprKind::Cast(inner) => self.is_aligned(inner, align),
            ExprKind::Local(local) if self.doubtful.contains(local) => false,
            ExprKind::Update(update) => self.is_aligned(&update.place, align),
            ExprKind::Binary(_, base, count) => {
                let element = base.ty.as_pointer().and_then(|to| self.lowering.layout_of(&to.pointee).ok());
                let count = if let ExprKind::Int(count, _) = count.kind { count as u64 } else { 1 };
                element.is_some_and(|(size, _)| size.wrapping_mul(count) % align == 0)
                    && self.is_aligned(base, align)
            }
            ExprKind::AddressOf(place) | ExprKind::Decay(place) => match &place.kind {
                ExprKind::Local(_) | ExprKind::Global(_) | ExprKind::Temporary(_) => true,
                ExprKind::Field(object, index) if let Type::Record(record) = object.ty => {
                    self.lowering.program[record].align >= align
                        && self.lowering.layout(record).is_ok_and(|it| it.offsets[*index] % align == 0)
                }
                _ => self.alignment_behind(pointer) >= align,
            },
            _ => self.alignment_behind(pointer) >= align,
        }
    }

    /// A GPU faults at a misaligned cast, so there only the fields of packed structs count.
    fn may_be_misaligned(&mut self, pointer: &Expr) -> bool {
        let mut source = pointer;
        while let ExprKind::Binary(_, base, _) = &source.kind {
            source = base;
        }
        let is_packed = |bytes: &Expr| matches!(&bytes.kind, ExprKind::AddressOf(field) if matches!((&field.kind, &field.ty), (ExprKind::Field(..), Type::Array(..))));
        let is_candidate = match &source.kind {
            ExprKind::Cast(bytes) => self.on_host || is_packed(bytes),
            _ => !self.doubtful.is_empty(),
        };
        is_candidate && {
            let align = self.alignment_behind(pointer);
            align > 1 && !self.is_aligned(pointer, align)
        }
    }

    fn is_misaligned(&mut self, place: &Expr) -> bool {
        matches!(&root(place).kind, ExprKind::Deref(pointer) | ExprKind::Index(pointer, _) if self.may_be_misaligned(pointer))
    }

    fn find_doubtful_pointers(&mut self, body: &[Stmt]) {
        let mut note = |local: Option<LocalId>, value: &Expr| {
            let to_number = value
                .ty
                .as_pointer()
                .is_some_and(|to| matches!(to.pointee, Type::Int(_) | Type::F32 | Type::F64));
            if let Some(local) = local.filter(|_| self.on_host && to_number && self.may_be_misaligned(value))
            {
                self.doubtful.insert(local);
            }
        };
        EachStmt(|stmt: &Stmt| {
            if let StmtKind::Let(local, Some(value)) = &stmt.kind {
                note(Some(*local), value);
            }
        })
        .list(body);
        EachExpr(|expr: &Expr| {
            if let ExprKind::Assign(place, value) = &expr.kind {
                note(as_local(place), value);
            }
        })
        .list(body);
    }

    /// The address of a misaligned place, whose own parts are rewritten.
    fn address(&mut self, place: &mut Expr) -> Expr {
        let mut address = self.lowering.computed_address(take(place));
        self.expr(&mut address);
        address
    }

    fn copy(&mut self, target: Expr, source: Expr) -> Stmt {
        let ty = source.ty.as_pointer().map_or(Type::Void, |to| to.pointee.clone());
        let (size, at) = (self.lowering.layout_of(&ty).map_or(0, |(size, _)| size), source.at);
        let arguments = vec![target, source, Expr::int(size.into(), Type::U64, at)];
        let program = &mut self.lowering.program;
        self.forms
            .pure_call(program, "memcpy($0, $1, $2)", arguments, Type::Void.pointer(false), at)
            .statement()
    }

    fn read(&mut self, address: Expr) -> Expr {
        let (ty, at) = (address.clone().pointee().ty, address.at);
        if self.on_host {
            return self.forms.call(&mut self.lowering.program, "read_unaligned($0)", vec![address], ty, at);
        }
        let mut statements = Vec::new();
        let value = self.lowering.hold("value", Expr::zero(ty, at), LocalKind::Result, &mut statements);
        statements.push(self.copy(self.lowering.address_of(value.clone()), address));
        Expr::sequence(statements, value)
    }

    fn write(&mut self, address: Expr, value: Expr) -> Expr {
        let (ty, at) = (value.ty.clone(), address.at);
        let address = address.convert(&ty.clone().pointer(false));
        if self.on_host {
            let template = "write_unaligned($0, $1)";
            return self.forms.call(&mut self.lowering.program, template, vec![address, value], ty, at);
        }
        let mut statements = Vec::new();
        let value = self.lowering.hold("value", value, LocalKind::Result, &mut statements);
        statements.push(self.copy(address, self.lowering.address_of(value.clone())));
        Expr::sequence(statements, value)
    }
}

impl VisitMut for Accesses<'_, '_> {
    fn expr(&mut self, expr: &mut Expr) {
        let place = match &expr.kind {
            ExprKind::AddressOf(place) | ExprKind::Decay(place) | ExprKind::Assign(place, _) => place,
            ExprKind::Update(update) => &update.place,
            _ => &*expr,
        };
        if !self.is_misaligned(place) {
            return walk_expr_mut(self, expr);
        }
        *expr = match &mut expr.kind {
            ExprKind::AddressOf(place) | ExprKind::Decay(place) => self.address(place).convert(&expr.ty),
            ExprKind::Assign(place, value) => {
                self.expr(value);
                let address = self.address(place);
                self.write(address, take(value))
            }
            ExprKind::Update(update) => {
                self.expr(&mut update.value);
                let (address, mut statements) = (self.address(&mut update.place), Vec::new());
                let address = self.lowering.hold("address", address, LocalKind::Variable, &mut statements);
                let old = self.read(address.clone());
                let (forms, on_host) = (&mut *self.forms, self.on_host);
                let value = self.lowering.update_in_steps(update, old, &mut statements, |lowering, new| {
                    Accesses { lowering, forms, on_host, doubtful: HashSet::new() }.write(address, new)
                });
                Expr::sequence(statements, value)
            }
            _ => {
                let address = self.address(expr);
                self.read(address)
            }
        };
    }
}
