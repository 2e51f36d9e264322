//! Which expressions can change anything.

use super::unwritten_calls;
use crate::ir::query::{as_local, assigned_place, root};
use crate::ir::walk::{EachExpr, Visit, any_expr};
use crate::ir::*;

/// The host's library functions that depend only on their arguments.
const STATELESS: [&str; 10] = [
    "atof",
    "atoi",
    "atol",
    "atoll",
    "memcmp",
    "strcmp",
    "strlen",
    "strncmp",
    "cudaGetErrorName",
    "cudaGetErrorString",
];

/// For each function, whether a call of it can do more than compute its result.
///
/// It holds until a pass adds a function, so passes in between share one.
#[derive(Debug)]
pub struct Effects(Vec<bool>);

impl Effects {
    /// Analyses a program.
    pub fn of(program: &Program) -> Effects {
        let is_own_variable = |place: &Expr| as_local(root(place)).is_some();
        let is_seen_outside = |expr: &Expr| acts(expr) && !assigned_place(expr).is_some_and(is_own_variable);
        Effects(spread_effects(program, is_seen_outside))
    }

    /// Notes a function that was added to the program since.
    pub fn add(&mut self, acts: bool) {
        self.0.push(acts);
    }

    /// Whether a call of a function can change anything.
    pub fn in_call(&self, callee: FunctionId) -> bool {
        self.0[callee.0]
    }

    /// Whether evaluating an expression can change anything.
    pub fn in_expr(&self, expr: &Expr) -> bool {
        any_expr(expr, |part| match part.kind {
            ExprKind::Call(callee, _) => self.0[callee.0],
            _ => acts(part),
        })
    }
}

/// For each function, whether it, or anything that it calls, is a library function with an effect or holds
/// such an expression.
pub fn spread_effects(program: &Program, is_case: impl Fn(&Expr) -> bool) -> Vec<bool> {
    spread_to_callers(program, |function| !is_pure_mapping(function), is_case)
}

/// For each function, whether it, or anything that it calls, is such a library function or holds such
/// an expression.
pub fn spread_to_callers(
    program: &Program,
    is_library_case: impl Fn(&Function) -> bool,
    is_case: impl Fn(&Expr) -> bool,
) -> Vec<bool> {
    let mut holds = vec![false; program.functions.len()];
    let mut callers = vec![Vec::new(); program.functions.len()];
    for (index, function) in program.functions.iter().enumerate() {
        unwritten_callees(program, function).iter().for_each(|callee| callers[callee.0].push(index));
        let Some(body) = &function.body else {
            holds[index] = is_library_case(function);
            continue;
        };
        EachExpr(|expr| match &expr.kind {
            ExprKind::Call(callee, _) => callers[callee.0].push(index),
            _ => holds[index] |= is_case(expr),
        })
        .list(&body.statements);
    }
    let mut pending: Vec<usize> = (0..holds.len()).filter(|&index| holds[index]).collect();
    while let Some(callee) = pending.pop() {
        for &caller in &callers[callee] {
            if !std::mem::replace(&mut holds[caller], true) {
                pending.push(caller);
            }
        }
    }
    holds
}

/// The functions that a function may call though no expression in it does.
pub fn unwritten_callees(program: &Program, function: &Function) -> Vec<FunctionId> {
    unwritten_calls::of(program, function, is_pure_mapping(function))
}

/// Whether a function is the library's, only computes its result, and runs none of the program's code.
pub fn is_pure_library_function(program: &Program, function: &Function) -> bool {
    function.body.is_none() && is_pure_mapping(function) && unwritten_callees(program, function).is_empty()
}

/// Whether the end of an object of this type runs any of the program's code.
pub fn has_ported_destructor(program: &Program, ty: &Type) -> bool {
    !unwritten_calls::destructors(program, ty).is_empty()
}

/// Whether evaluating an expression may change anything or jump, where nothing is known of functions.
pub fn may_act(expr: &Expr) -> bool {
    may_act_but(expr, |_| false)
}

/// The same where some calls are known to be harmless.
pub fn may_act_but(expr: &Expr, is_harmless: impl Fn(FunctionId) -> bool) -> bool {
    any_expr(expr, |part| match part.kind {
        ExprKind::Call(callee, _) => !is_harmless(callee),
        ExprKind::Sequence(..) => true,
        _ => acts(part),
    })
}

/// Whether the outermost operation of an expression, other than a call by name, changes anything.
fn acts(expr: &Expr) -> bool {
    use ExprKind::*;
    matches!(expr.kind, Assign(..) | Update(_) | CallPointer(..) | Launch(_) | Throw(_))
}

/// Whether a library function only computes its result, judged from its declaration. Whoever asks must
/// follow its [`unwritten_callees`] too.
pub(super) fn is_pure_mapping(function: &Function) -> bool {
    let declaration @ Declaration { name, scope, mapping, .. } = &function.declaration;
    if [Mark::Foreign, Mark::Collective, Mark::Stateful].into_iter().any(|mark| declaration.is(mark)) {
        return false;
    }
    let template = mapping.as_deref().unwrap_or_default();
    let only_reads =
        |parameter: &LocalId| function[*parameter].ty.as_pointer().is_none_or(|pointer| pointer.is_const);
    let names_a_place =
        function.returns_reference && (mapping::is_dereference(template) || template.ends_with(']'));
    let is_stateless =
        STATELESS.contains(&name.as_str()) || scope.last().is_some_and(|scope| scope == "chrono");
    let can_have_state =
        function.space == Space::Host && function.role == Role::Free && !is_stateless || name == "now";
    let finds_elements = matches!(function.role, Role::Method(_))
        && matches!(name.as_str(), "data" | "begin" | "end" | "size" | "front" | "back");
    names_a_place
        || finds_elements
        || function.result != Type::Void && function.parameters.iter().all(only_reads) && !can_have_state
}
