//! What a call inside a loop can do to that loop.

use crate::ir::query::{assigned_place, needs_destroy, root};
use crate::ir::walk::{EachExpr, Visit};
use crate::ir::*;
use crate::passes::effects::{has_ported_destructor, is_pure_library_function, spread_to_callers};

/// Facts about a whole program.
#[derive(Debug)]
pub struct Reach {
    leaves: Vec<bool>,
    resizes: Vec<bool>,
    is_changed_by_calls: Vec<bool>,
}

impl Reach {
    /// Analyses a program.
    pub fn of(program: &Program) -> Reach {
        let can_leave = |function: &Function| {
            let declaration = &function.declaration;
            [Mark::Ends, Mark::Stops, Mark::Foreign].into_iter().any(|mark| declaration.is(mark))
                || declaration.mapping.as_deref().is_some_and(mapping::propagates)
                || takes_function(function)
        };
        let can_resize = |function: &Function| {
            let holds_objects = |local: &Local| {
                local
                    .ty
                    .as_pointer()
                    .is_some_and(|pointer| !pointer.is_const && is_container(program, &pointer.pointee))
            };
            let only_points = matches!(function.role, Role::Method(_)) && function.declaration.name == "at";
            !only_points
                && !is_pure_library_function(program, function)
                && function.locals.iter().any(holds_objects)
                || takes_function(function)
        };
        let mut is_changed_by_calls: Vec<bool> = (program.globals.iter())
            .map(|global| {
                global.storage != Storage::Host
                    || global.declaration.mapping.is_some()
                    || program.main.is_none()
            })
            .collect();
        for (index, function) in program.functions.iter().enumerate() {
            let mut note = EachExpr(|expr: &Expr| {
                let place = match &expr.kind {
                    ExprKind::AddressOf(place) | ExprKind::Decay(place) => Some(&**place),
                    _ => assigned_place(expr).filter(|_| program.main != Some(FunctionId(index))),
                };
                if let Some(ExprKind::Global(global)) = place.map(|place| &root(place).kind) {
                    is_changed_by_calls[global.0] = true;
                }
            });
            function.body.iter().for_each(|body| note.list(&body.statements));
        }
        Reach {
            leaves: spread_to_callers(program, can_leave, is_unknown),
            resizes: spread_to_callers(program, can_resize, |expr| {
                is_unknown(expr) || moves_object(program, expr)
            }),
            is_changed_by_calls,
        }
    }

    /// Whether an expression itself may end the program, throw, or return an error.
    pub fn leaves(&self, expr: &Expr) -> bool {
        is_unknown(expr)
            || matches!(expr.kind, ExprKind::Call(callee, _) if self.leaves.get(callee.0) != Some(&false))
    }

    /// Whether an expression itself may change the length of a vector or a string.
    pub fn resizes(&self, program: &Program, expr: &Expr) -> bool {
        is_unknown(expr)
            || moves_object(program, expr)
            || matches!(expr.kind, ExprKind::Call(callee, _) if self.resizes.get(callee.0) != Some(&false))
    }

    /// Whether anything but an assignment in `main` may change a global.
    pub fn is_changed_by_calls(&self, global: GlobalId) -> bool {
        self.is_changed_by_calls.get(global.0) != Some(&false)
    }
}

fn takes_function(function: &Function) -> bool {
    function.locals.iter().any(|local| matches!(local.ty, Type::Function(_)))
}

fn is_container(program: &Program, ty: &Type) -> bool {
    needs_destroy(program, ty)
        && !matches!(ty, Type::Record(record) if program[*record].declaration.name == "ios")
}

fn is_unknown(expr: &Expr) -> bool {
    matches!(expr.kind, ExprKind::CallPointer(..) | ExprKind::Throw(_))
}

/// A destructor of the program's own, which runs without a call, may do anything.
fn moves_object(program: &Program, expr: &Expr) -> bool {
    match expr.kind {
        ExprKind::Assign(..) => needs_destroy(program, &expr.ty),
        ExprKind::Call(..) | ExprKind::Aggregate(_) => has_ported_destructor(program, &expr.ty),
        _ => false,
    }
}
