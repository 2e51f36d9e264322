//! Addresses that the host takes of parts of device memory, as in `cudaMemcpy(&on_device->field, ..)`.
//!
//! The host cannot reach such a place, not even to take its address. So the address is computed by arithmetic.

use std::collections::{HashMap, HashSet};

use crate::front::lowering::Lowering;
use crate::ir::query::root;
use crate::ir::walk::{EachExpr, EachStmt, RewriteExprs, Visit, VisitMut, take};
use crate::ir::{
    Expr, ExprKind, FunctionId, GlobalId, LocalId, Program, RecordId, Space, Stmt, StmtKind, Type,
};

/// Where a pointer is kept.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Holder {
    Local(FunctionId, LocalId),
    Global(GlobalId),
    Field(RecordId, usize),
    Result(FunctionId),
    Behind(Box<Holder>),
}

impl Holder {
    /// What holds the pointer that this one is made from.
    fn of(pointer: &Expr, function: FunctionId) -> Option<Holder> {
        match &pointer.kind {
            ExprKind::Local(local) => Some(Holder::Local(function, *local)),
            ExprKind::Global(global) => Some(Holder::Global(*global)),
            ExprKind::Field(object, index) if let Type::Record(record) = object.ty => {
                Some(Holder::Field(record, *index))
            }
            ExprKind::Call(callee, _) => Some(Holder::Result(*callee)),
            ExprKind::Index(base, _) if base.ty.as_pointer().is_none() => Holder::of(base, function),
            ExprKind::Index(base, _) | ExprKind::Deref(base) => Holder::behind(base, function),
            ExprKind::Cast(inner) | ExprKind::Binary(_, inner, _) => Holder::of(inner, function),
            ExprKind::AddressOf(place) | ExprKind::Decay(place) => match &root(place).kind {
                ExprKind::Deref(base) | ExprKind::Index(base, _) => Holder::of(base, function),
                _ => None,
            },
            _ => None,
        }
    }

    /// What a pointer to a pointer leads to.
    fn behind(pointer: &Expr, function: FunctionId) -> Option<Holder> {
        match &pointer.kind {
            ExprKind::AddressOf(place) | ExprKind::Decay(place) => Holder::of(place, function),
            ExprKind::Cast(inner) | ExprKind::Binary(_, inner, _) => Holder::behind(inner, function),
            _ => Holder::of(pointer, function).map(|holder| Holder::Behind(holder.into())),
        }
    }
}

/// How pointers to device memory travel through host code, in whatever order it runs.
#[derive(Default)]
struct Flows {
    allocated: Vec<Holder>,
    next: HashMap<Holder, Vec<Holder>>,
}

impl Flows {
    fn add(&mut self, from: Option<Holder>, to: Option<Holder>) {
        if let (Some(from), Some(to)) = (from, to) {
            self.next.entry(from).or_default().push(to);
        }
    }

    fn add_value(&mut self, value: &Expr, function: FunctionId, to: Option<Holder>) {
        if value.ty.as_pointer().is_some() {
            self.add(Holder::of(value, function), to);
        }
    }

    fn add_call(&mut self, program: &Program, caller: FunctionId, callee: FunctionId, arguments: &[Expr]) {
        match program[callee].declaration.name.as_str() {
            "cudaMalloc" | "cudaMallocAsync" | "cudaMallocPitch" | "cudaGetSymbolAddress" => {
                self.allocated.extend(arguments.first().and_then(|it| Holder::behind(it, caller)));
            }
            "raw_pointer_cast" => self.allocated.push(Holder::Result(callee)),
            _ => {}
        }
        let pointers = arguments.iter().zip(&program[callee].parameters);
        for (argument, parameter) in pointers.filter(|(argument, _)| argument.ty.as_pointer().is_some()) {
            let parameter = Holder::Local(callee, *parameter);
            self.add_value(argument, caller, Some(parameter.clone()));
            self.add(Some(Holder::Behind(parameter.into())), Holder::behind(argument, caller));
        }
    }

    /// All that may hold a pointer to device memory.
    fn holders(program: &Program) -> HashSet<Holder> {
        let mut flows = Flows::default();
        for (id, function) in (0..).map(FunctionId).zip(&program.functions) {
            let runs_on_host = matches!(function.space, Space::Host | Space::Both);
            let Some(body) = function.body.as_ref().filter(|_| runs_on_host) else { continue };
            EachExpr(|expr: &Expr| match &expr.kind {
                ExprKind::Call(callee, arguments) => flows.add_call(program, id, *callee, arguments),
                ExprKind::Assign(place, value) => flows.add_value(value, id, Holder::of(place, id)),
                _ => {}
            })
            .list(&body.statements);
            EachStmt(|stmt: &Stmt| match &stmt.kind {
                StmtKind::Let(local, Some(value)) => {
                    flows.add_value(value, id, Some(Holder::Local(id, *local)))
                }
                StmtKind::Return(Some(value)) => flows.add_value(value, id, Some(Holder::Result(id))),
                _ => {}
            })
            .list(&body.statements);
        }
        let mut found = HashSet::new();
        while let Some(holder) = flows.allocated.pop() {
            flows.allocated.extend(flows.next.remove(&holder).into_iter().flatten());
            found.insert(holder);
        }
        found
    }
}

/// For the address of a part of something, the pointer that leads to the whole.
fn pointer_to_whole(address: &Expr) -> Option<&Expr> {
    let (ExprKind::AddressOf(place) | ExprKind::Decay(place)) = &address.kind else { return None };
    let whole = root(place);
    let (ExprKind::Deref(pointer) | ExprKind::Index(pointer, _)) = &whole.kind else { return None };
    (matches!(address.kind, ExprKind::Decay(_)) || !std::ptr::eq(whole, &**place)).then_some(pointer)
}

impl Lowering<'_> {
    pub fn compute_device_addresses(&mut self) {
        let holders = Flows::holders(&self.program);
        self.rewrite_bodies(|lowering, id, body| {
            if lowering.program[id].space != Space::Host {
                return;
            }
            let is_held = |pointer: &Expr| Holder::of(pointer, id).is_some_and(|it| holders.contains(&it));
            let mut rewrite = RewriteExprs(|expr: &mut Expr| {
                if let ExprKind::Call(callee, arguments) = &mut expr.kind {
                    for &position in lowering.device_operands(*callee, arguments) {
                        lowering.compute_part(&mut arguments[position]);
                    }
                } else if let ExprKind::Launch(launch) = &mut expr.kind {
                    let may_be_on_device = launch.arguments.iter_mut().filter(|_| !holders.is_empty());
                    may_be_on_device.for_each(|argument| lowering.compute_part(argument));
                } else if pointer_to_whole(expr).is_some_and(is_held) {
                    lowering.compute_part(expr);
                }
            });
            rewrite.list(body);
        });
    }

    /// The arguments that a call itself says are device memory, wherever they come from.
    fn device_operands(&mut self, callee: FunctionId, arguments: &[Expr]) -> &'static [usize] {
        let name = self.program[callee].declaration.name.as_str();
        if !matches!(name, "cudaMemcpy" | "cudaMemcpyAsync") {
            return &[];
        }
        match arguments.get(3).and_then(|direction| self.integer(direction)) {
            Some(1) => &[0],
            Some(2) => &[1],
            Some(3) => &[0, 1],
            _ => &[],
        }
    }

    /// Computes the address that a pointer starts from, if it is that of a part.
    fn compute_part(&mut self, pointer: &mut Expr) {
        let is_part = pointer_to_whole(pointer).is_some();
        match &mut pointer.kind {
            ExprKind::AddressOf(place) | ExprKind::Decay(place) if is_part => {
                *pointer = self.computed_address(take(place)).convert(&pointer.ty);
            }
            ExprKind::Cast(inner) | ExprKind::Binary(_, inner, _) => self.compute_part(inner),
            _ => {}
        }
    }
}
