//! Says the members of `std::vector` with as few of them as will do.

use crate::ir::forms::Forms;
use crate::ir::query::*;
use crate::ir::walk::{RewriteExprs, RewriteLists, VisitMut, take};
use crate::ir::*;
use crate::passes::heap::vector_element;
use crate::passes::sizes::binary;

pub fn run(program: &mut Program, forms: &mut Forms, body: &mut Block, can_catch: bool) {
    RewriteExprs(|expr| index_element(program, forms, expr, can_catch)).list(&mut body.statements);
    RewriteLists(|list| {
        for stmt in list {
            if let StmtKind::Expr(call) = &mut stmt.kind
                && let Some(pushed) = push(program, forms, call)
            {
                *call = pushed;
            }
        }
    })
    .list(&mut body.statements);
}

fn member(
    program: &mut Program,
    forms: &mut Forms,
    (name, template): (&str, &str),
    arguments: Vec<Expr>,
    result: Type,
) -> Expr {
    let (class, at) = (referent(&arguments[0]).ty, arguments[0].at);
    let call = forms.call(program, template, arguments, result, at);
    if let (ExprKind::Call(id, _), Type::Record(class)) = (&call.kind, class) {
        (program[*id].role, program[*id].declaration.name) = (Role::Method(class), name.into());
    }
    call
}

/// `data()` of the vector that `this` points to.
pub fn data(program: &mut Program, forms: &mut Forms, this: Expr, result: Type) -> Expr {
    let is_const = result.as_pointer().is_some_and(|pointer| pointer.is_const);
    let template = if is_const { "$this.data().cast_const()" } else { "$this.data()" };
    member(program, forms, ("data", template), vec![this], result)
}

/// Its `size()`.
pub fn size(program: &mut Program, forms: &mut Forms, this: Expr) -> Expr {
    member(program, forms, ("size", "$this.len()"), vec![this], Type::U64)
}

/// The name of a member of a vector of plain values, be it mapped or not.
fn any_member<'a>(program: &Program, function: &'a Function) -> Option<&'a str> {
    let Role::Method(class) = function.role else { return None };
    vector_element(program, &Type::Record(class)).map(|_| function.declaration.name.as_str())
}

/// Turns the members that give a reference to one element into an index of `data()`.
/// `at` only stops the program, as an index does, unless it `can_catch`.
fn index_element(program: &mut Program, forms: &mut Forms, pointer: &mut Expr, can_catch: bool) {
    if let ExprKind::Deref(address) = &pointer.kind {
        if matches!(&without_pointer_casts(address).kind, ExprKind::AddressOf(_)) {
            *pointer = Expr { is_volatile: pointer.is_volatile, ..referent(address) };
        }
        return;
    }
    let (ty, at) = (pointer.ty.clone(), pointer.at);
    let ExprKind::Call(callee, arguments) = &mut pointer.kind else { return };
    let is_named =
        |this: &Expr| as_local(&referent(this)).or(as_local(without_pointer_casts(this))).is_some();
    let index = match (any_member(program, &program[*callee]), &mut arguments[..]) {
        (Some("operator[]"), [_, index]) => take(index),
        (Some("at"), [_, index]) if !can_catch => take(index),
        (Some("front"), [_]) => Expr::int(0, Type::I32, at),
        (Some("back"), [this]) if is_named(this) => {
            binary(BinaryOp::Sub, size(program, forms, this.clone()), Expr::int(1, Type::I32, at))
        }
        _ => return,
    };
    let index = match index.kind {
        ExprKind::Cast(inner) if matches!(inner.ty, Type::Int(_)) => *inner,
        kind => Expr { kind, ..index },
    };
    let element = ty.as_pointer().map_or(Type::Void, |it| it.pointee.clone());
    let first = data(program, forms, take(&mut arguments[0]), ty);
    pointer.kind = ExprKind::AddressOf(Box::new(Expr::new(
        ExprKind::Index(Box::new(first), Box::new(index)),
        element,
        at,
    )));
}

/// `emplace_back` of a ready element, as `push_back`.
fn push(program: &mut Program, forms: &mut Forms, call: &Expr) -> Option<Expr> {
    let ExprKind::Call(callee, arguments) = &call.kind else { return None };
    let (Some("emplace_back"), [this, value]) = (any_member(program, &program[*callee]), &arguments[..])
    else {
        return None;
    };
    let value = match referent(value) {
        Expr { kind: ExprKind::Temporary(value), .. } => *value,
        place => place,
    };
    vector_element(program, &referent(this).ty).filter(|element| **element == value.ty)?;
    Some(member(program, forms, ("push_back", "$this.push_back($0)"), vec![this.clone(), value], Type::Void))
}
