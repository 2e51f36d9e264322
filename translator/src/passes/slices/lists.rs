//! Builds a vector that stays in cell memory straight from the elements of its braces.

use crate::ir::forms::Forms;
use crate::ir::query::needs_destroy;
use crate::ir::walk::{RewriteExprs, VisitMut};
use crate::ir::*;
use crate::passes::heap;

pub fn run(program: &mut Program, forms: &mut Forms, body: &mut Block) {
    RewriteExprs(|expr| {
        if let Some(array) = elements(program, expr).cloned() {
            *expr = forms.call(program, "$Path::from($listed0)", vec![array], expr.ty.clone(), expr.at);
        }
    })
    .list(&mut body.statements);
}

/// The array in the braces, if nothing can tell that its elements are moved rather than copied.
fn elements<'a>(program: &Program, value: &'a Expr) -> Option<&'a Expr> {
    let ExprKind::Call(callee, arguments) = &value.kind else { return None };
    let (Role::Constructor(class), [list]) = (program[*callee].role, &arguments[..]) else { return None };
    let ExprKind::Temporary(array) = &heap::listed(list)?.kind else { return None };
    let (ExprKind::Aggregate(_), Type::Array(element, _)) = (&array.kind, &array.ty) else { return None };
    let is_vector = program[class].declaration.mapping.as_deref() == Some(texts::VECTOR);
    (is_vector && copies_silently(program, element)).then_some(array)
}

fn copies_silently(program: &Program, ty: &Type) -> bool {
    let Type::Record(id) = ty else { return !matches!(ty, Type::Array(..)) };
    let Record { declaration, copy_constructor, .. } = &program[*id];
    match (declaration.mapping.as_deref(), declaration.template_arguments.first()) {
        (Some(texts::CPP_STRING), _) => true,
        (Some(texts::VECTOR), Some(TemplateArgument::Type(element))) => copies_silently(program, element),
        _ => copy_constructor.is_none() && !needs_destroy(program, ty),
    }
}
