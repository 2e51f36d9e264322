//! Finds the first values of globals that are short enough to stand in `main`.

use std::collections::HashSet;

use heck::ToSnakeCase;

use crate::ir::*;
use crate::passes::needs_startup_initializer;

/// The functions that compute those. `main` holds their one call, and they are not printed.
pub fn short_ones(program: &Program) -> HashSet<FunctionId> {
    let Some(main) = program.main else { return HashSet::new() };
    // A parameter of `main` would hide a function of its name.
    let is_hidden = |callee: FunctionId| {
        let name = program[callee].declaration.name.to_snake_case();
        name == "args"
            || program[main].parameters.iter().any(|&it| program[main][it].name.to_snake_case() == name)
    };
    let is_short = |function: &Function| {
        let Some([Stmt { kind: StmtKind::Return(Some(value)), .. }]) =
            function.body.as_ref().map(|it| &it.statements[..])
        else {
            return false;
        };
        function.locals.is_empty()
            && !program[function.declaration.at.file].is_library
            // Literals and branches may need an `#[allow]`, which only a function gets.
            && matches!(value.kind, ExprKind::Call(..))
            && !walk::any_expr(value, |part| match part.kind {
                ExprKind::Call(callee, _) | ExprKind::Function(callee) => is_hidden(callee),
                _ => matches!(part.kind, ExprKind::Float(_) | ExprKind::Conditional(..) | ExprKind::Aggregate(_) | ExprKind::Sequence(..)),
            })
    };
    let at_startup = program.globals.iter().filter(|global| needs_startup_initializer(global));
    let functions = at_startup.filter_map(|global| match global.initializer.as_ref()?.kind {
        ExprKind::Call(function, _) => Some(function),
        _ => None,
    });
    functions.filter(|&id| is_short(&program[id])).collect()
}
