//! Which pointer parameters point to more than one value.

use crate::ir::query::{as_local, without_pointer_casts};
use crate::ir::walk::{EachExpr, Visit};
use crate::ir::*;

/// For each local of each function, whether it is indexed, offset or passed on as an array.
pub fn array_pointers(program: &Program) -> Vec<Vec<bool>> {
    let mut is_array: Vec<Vec<bool>> =
        program.functions.iter().map(|it| vec![false; it.locals.len()]).collect();
    // For each parameter, the variables that are passed for it.
    let mut passed: Vec<Vec<Vec<(usize, LocalId)>>> =
        is_array.iter().map(|it| vec![Vec::new(); it.len()]).collect();
    let mut pending = Vec::new();
    for (index, function) in program.functions.iter().enumerate() {
        let variable = |pointer: &Expr| as_local(without_pointer_casts(pointer)).map(|local| (index, local));
        let mut visit = EachExpr(|expr| match &expr.kind {
            ExprKind::Index(base, _) | ExprKind::Binary(BinaryOp::Add, base, _) => {
                pending.extend(variable(base))
            }
            ExprKind::Call(callee, arguments) => {
                let Function { parameters, declaration, .. } = &program[*callee];
                let takes_slices =
                    declaration.mapping.as_ref().is_some_and(|it| mapping::has(it, &["to", "from"]));
                for (parameter, argument) in parameters.iter().zip(arguments) {
                    if takes_slices { &mut pending } else { &mut passed[callee.0][parameter.0] }
                        .extend(variable(argument));
                }
            }
            _ => {}
        });
        function.body.iter().for_each(|body| visit.list(&body.statements));
    }
    while let Some((function, local)) = pending.pop() {
        is_array[function][local.0] = true;
        pending.append(&mut passed[function][local.0]);
    }
    is_array
}
