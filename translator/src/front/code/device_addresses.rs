//! Addresses that the host takes of parts of device memory, as in `cudaMemcpy(&on_device->field, ..)`.
//!
//! The host cannot reach such a place, not even to take its address. So the address is computed by arithmetic.

use std::collections::HashSet;

use crate::front::lowering::Lowering;
use crate::ir::query::{root, without_pointer_casts};
use crate::ir::walk::{EachExpr, RewriteExprs, Visit, VisitMut, take};
use crate::ir::{Expr, ExprKind, FunctionId, GlobalId, LocalId, Program, RecordId, Space, Type};

/// Where a pointer is kept.
#[derive(PartialEq, Eq, Hash)]
enum Holder {
    Local(FunctionId, LocalId),
    Global(GlobalId),
    Field(RecordId, usize),
}

impl Holder {
    fn of(place: &Expr, function: FunctionId) -> Option<Holder> {
        match &place.kind {
            ExprKind::Local(local) => Some(Holder::Local(function, *local)),
            ExprKind::Global(global) => Some(Holder::Global(*global)),
            ExprKind::Field(object, index) if let Type::Record(record) = object.ty => {
                Some(Holder::Field(record, *index))
            }
            ExprKind::Index(base, _) if base.ty.as_pointer().is_none() => Holder::of(base, function),
            ExprKind::Cast(inner) | ExprKind::Binary(_, inner, _) => Holder::of(inner, function),
            _ => None,
        }
    }
}

/// What the program allocates on a device.
#[derive(Default)]
struct Allocations {
    holders: HashSet<Holder>,
    elements: HashSet<Type>,
}

impl Allocations {
    fn of(program: &Program) -> Self {
        let mut found = Allocations::default();
        for (id, function) in (0..).map(FunctionId).zip(&program.functions) {
            let Some(body) = &function.body else { continue };
            EachExpr(|expr: &Expr| {
                if let ExprKind::Call(callee, arguments) = &expr.kind
                    && let "cudaMalloc" | "cudaMallocAsync" | "cudaMallocPitch" | "cudaGetSymbolAddress" =
                        program[*callee].declaration.name.as_str()
                    && let Some(target) = arguments.first().map(without_pointer_casts)
                {
                    let pointer = target.ty.as_pointer().and_then(|to| to.pointee.as_pointer());
                    found.elements.extend(pointer.map(|to| to.pointee.clone()));
                    if let ExprKind::AddressOf(place) = &target.kind {
                        found.holders.extend(Holder::of(place, id));
                    }
                }
            })
            .list(&body.statements);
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
        let Allocations { holders, elements } = Allocations::of(&self.program);
        let may_be_on_device =
            |pointer: &Expr| pointer.ty.as_pointer().is_some_and(|to| elements.contains(&to.pointee));
        self.rewrite_bodies(|lowering, id, body| {
            if lowering.program[id].space != Space::Host {
                return;
            }
            let is_held = |pointer: &Expr| Holder::of(pointer, id).is_some_and(|it| holders.contains(&it));
            let mut rewrite = RewriteExprs(|expr: &mut Expr| match &mut expr.kind {
                ExprKind::Launch(launch) => {
                    launch.arguments.iter_mut().for_each(|it| lowering.compute_if(it, &may_be_on_device));
                }
                ExprKind::Call(callee, arguments) => {
                    let (certain, possible) = lowering.device_operands(*callee, arguments);
                    for (position, argument) in arguments.iter_mut().enumerate().take(possible) {
                        match certain {
                            Some(sides) => lowering.compute_if(argument, &|_| sides.contains(&position)),
                            None => lowering.compute_if(argument, &may_be_on_device),
                        }
                    }
                }
                ExprKind::AddressOf(_) | ExprKind::Decay(_) => lowering.compute_if(expr, &is_held),
                _ => {}
            });
            rewrite.list(body);
        });
    }

    /// Which arguments are device memory, where the call says so, and how many of the first may be.
    fn device_operands(
        &mut self,
        callee: FunctionId,
        arguments: &[Expr],
    ) -> (Option<&'static [usize]>, usize) {
        let direction = arguments.get(3).and_then(|kind| self.integer(kind));
        match (self.program[callee].declaration.name.as_str(), direction) {
            ("cudaMemcpy" | "cudaMemcpyAsync", Some(1)) | ("cudaMemset" | "cudaMemsetAsync", _) => {
                (Some(&[0]), 1)
            }
            ("cudaMemcpy" | "cudaMemcpyAsync", Some(2)) => (Some(&[1]), 2),
            ("cudaMemcpy" | "cudaMemcpyAsync", Some(3)) => (Some(&[0, 1]), 2),
            (name, _) if ["cudaMemcpy", "cudaMemset", "cublas"].iter().any(|it| name.starts_with(it)) => {
                (None, arguments.len())
            }
            _ => (None, 0),
        }
    }

    /// Computes the address that a pointer starts from, if it is that of a part and its whole passes the test.
    fn compute_if(&mut self, pointer: &mut Expr, is_on_device: &dyn Fn(&Expr) -> bool) {
        let is_due = pointer_to_whole(pointer).is_some_and(is_on_device);
        match &mut pointer.kind {
            ExprKind::AddressOf(place) | ExprKind::Decay(place) if is_due => {
                *pointer = self.computed_address(take(place)).convert(&pointer.ty);
            }
            ExprKind::Cast(inner) | ExprKind::Binary(_, inner, _) => self.compute_if(inner, is_on_device),
            _ => {}
        }
    }
}
