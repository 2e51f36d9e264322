//! Writes out `std::swap` of two elements, since Rust cannot lend two of one slice to a call.

use crate::ir::query::{as_local, hoist, referent, splice};
use crate::ir::walk::*;
use crate::ir::*;
use crate::passes::changes;
use crate::passes::effects::may_act_but;
use crate::passes::heap;

pub fn run(program: &mut Program, id: FunctionId, body: &mut Block) {
    if !any_stmt(&body.statements, |stmt| swapped_elements(program, stmt).is_some()) {
        return;
    }
    let pointed_to = changes::pointed_to(body);
    let may_change = |part: &Expr| match part.kind {
        ExprKind::Local(variable) => pointed_to.contains(&variable),
        ExprKind::Int(..) | ExprKind::Binary(..) | ExprKind::Unary(..) | ExprKind::Cast(_) => false,
        _ => true,
    };
    RewriteLists(|list| {
        for stmt in std::mem::take(list) {
            let Some([mut first, mut second]) = swapped_elements(program, &stmt) else {
                list.push(stmt);
                continue;
            };
            let mut statements = Vec::new();
            let mut bind = |name: &str, value: &mut Expr| {
                statements.push(hoist(&mut program[id].locals, name, value, stmt.at).1);
            };
            // GCC computes the second argument first.
            for element in [&mut second, &mut first] {
                if let ExprKind::Index(_, index) = &mut element.kind
                    && any_expr(index, may_change)
                {
                    bind("index", index);
                }
            }
            let mut old = first.clone();
            bind("old", &mut old);
            statements.extend([first.store(second.clone()), second.store(old)]);
            splice(list, stmt.comments, statements, stmt.at);
        }
    })
    .list(&mut body.statements);
}

/// The elements that a statement exchanges, if they are numbers in arrays that variables name.
fn swapped_elements(program: &Program, stmt: &Stmt) -> Option<[Expr; 2]> {
    let StmtKind::Expr(Expr { kind: ExprKind::Call(callee, arguments), .. }) = &stmt.kind else {
        return None;
    };
    let (Declaration { name, scope, at, .. }, [first, second]) =
        (&program[*callee].declaration, &arguments[..])
    else {
        return None;
    };
    if name != "swap" || scope[..] != ["std"] || !program[at.file].is_library {
        return None;
    }
    let is_load = |part: &Expr| {
        matches!(
            part.kind,
            ExprKind::Index(..) | ExprKind::Deref(_) | ExprKind::Field(..) | ExprKind::Global(_)
        )
    };
    let is_named = |array: &Expr| match &array.kind {
        ExprKind::Call(data, this) if heap::is_vector_data(program, &program[*data]) => {
            // The first store could change an index on the way to the vector.
            this[0].is_pure()
                && !any_expr(
                    &this[0],
                    |part| matches!(&part.kind, ExprKind::Index(_, index) | ExprKind::Binary(_, _, index) if any_expr(index, is_load)),
                )
        }
        _ => as_local(array).is_some(),
    };
    let is_element = |place: &Expr| {
        let is_plain = matches!(place.ty, Type::Int(_) | Type::F32 | Type::F64 | Type::Bool);
        // A call in an index is made before the exchange.
        is_plain
            && !may_act_but(place, |_| true)
            && matches!(&place.kind, ExprKind::Index(array, _) | ExprKind::Deref(array) if is_named(array))
    };
    Some([referent(first), referent(second)]).filter(|places| places.iter().all(is_element))
}
