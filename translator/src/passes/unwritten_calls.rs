//! The calls that no expression shows: of destructors, and of what a container runs on its elements and keys.

use crate::ir::query::needs_destroy;
use crate::ir::walk::{EachExpr, Visit};
use crate::ir::*;

/// The functions with bodies that a function may call without naming them.
pub fn of(program: &Program, function: &Function, only_computes: bool) -> Vec<FunctionId> {
    let mut callees = Vec::new();
    match (&function.body, function.role) {
        (Some(body), _) => {
            let owned = function.locals.iter().filter(|local| local.kind != LocalKind::Result);
            owned.for_each(|local| callees.extend(destructors(program, &local.ty)));
            EachExpr(|expr| {
                if matches!(expr.kind, ExprKind::Temporary(_)) {
                    callees.extend(destructors(program, &expr.ty));
                }
            })
            .list(&body.statements);
        }
        (None, Role::Constructor(class)) if !function.parameters.is_empty() => {
            callees = constructors_of_elements(program, class);
        }
        (None, Role::Method(class)) => {
            if function.parameters.len() > 1 {
                callees = tests_of_keys(program, class);
            }
            if !only_computes && function.declaration.name != "at" {
                callees.extend(constructors_of_elements(program, class));
                callees.extend(destructors(program, &Type::Record(class)));
            }
        }
        _ => {}
    }
    callees
}

/// The destructors with bodies that run when an object of a type ends: its own, or those of its elements.
pub fn destructors(program: &Program, ty: &Type) -> Vec<FunctionId> {
    let classes = ty.record().into_iter().flat_map(|class| ported_classes(program, class));
    classes.filter_map(|class| program[class].destructor).collect()
}

fn constructors_of_elements(program: &Program, container: RecordId) -> Vec<FunctionId> {
    let constructors = |it: &Record| [it.default_constructor, it.copy_constructor, it.move_constructor];
    let elements = ported_classes(program, container).into_iter().filter(|&class| class != container);
    elements.flat_map(|class| constructors(&program[class])).flatten().collect()
}

/// The class itself if it is ported, or the ported classes that it owns if it is one of the library's containers.
fn ported_classes(program: &Program, class: RecordId) -> Vec<RecordId> {
    let declaration = &program[class].declaration;
    if declaration.mapping.is_none() {
        vec![class]
    } else if needs_destroy(program, &Type::Record(class)) || declaration.is(Mark::Calls) {
        classes_in(program, class).flat_map(|element| ported_classes(program, element)).collect()
    } else {
        Vec::new()
    }
}

/// See [`Mark::Calls`].
fn tests_of_keys(program: &Program, container: RecordId) -> Vec<FunctionId> {
    let policy = classes_in(program, container).find(|&class| program[class].declaration.is(Mark::Calls));
    let Some(functor) = policy.and_then(|policy| classes_in(program, policy).next()) else {
        return Vec::new();
    };
    (0..program.functions.len())
        .map(FunctionId)
        .filter(|&id| program[id].role == Role::Static(functor))
        .collect()
}

fn classes_in(program: &Program, class: RecordId) -> impl Iterator<Item = RecordId> {
    program[class].declaration.template_arguments.iter().filter_map(|argument| match argument {
        TemplateArgument::Type(ty) => ty.record(),
        _ => None,
    })
}
