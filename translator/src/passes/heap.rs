//! What host code does with heap memory and with `std::vector`, as far as a `Vec` can do the same.

use std::collections::BTreeSet;

use crate::ir::forms::{Forms, library_call, mapped_call};
use crate::ir::query::{as_local, needs_destroy, without_pointer_casts};
use crate::ir::walk::{EachExpr, EachStmt, Visit};
use crate::ir::*;

/// How a `Vec` does what a method of `std::vector` does. `$items0` is the vector.
#[derive(Clone, Copy, Debug)]
pub struct VectorUse {
    /// The Rust for it.
    pub template: &'static str,
    /// Whether a slice could not.
    pub grows: bool,
}

/// The element type of a `std::vector` whose elements are plain values.
pub fn vector_element<'a>(program: &'a Program, ty: &Type) -> Option<&'a Type> {
    fn is_plain(program: &Program, ty: &Type) -> bool {
        match ty {
            Type::Record(id) => {
                let Record { default_constructor, copy_constructor, move_constructor, destructor, .. } =
                    program[*id];
                default_constructor.or(copy_constructor).or(move_constructor).or(destructor).is_none()
            }
            Type::Array(element, _) => is_plain(program, element),
            _ => true,
        }
    }
    let Type::Record(record) = ty else { return None };
    let Declaration { mapping, template_arguments, .. } = &program[*record].declaration;
    match (mapping.as_deref(), &template_arguments[..]) {
        (Some(texts::VECTOR), [TemplateArgument::Type(element), ..]) if is_plain(program, element) => {
            Some(element)
        }
        _ => None,
    }
}

/// The name of a mapped method or constructor of such a vector.
pub fn vector_member<'a>(program: &Program, function: &'a Function) -> Option<&'a str> {
    let (Role::Method(record) | Role::Constructor(record)) = function.role else { return None };
    vector_element(program, &Type::Record(record))?;
    function.body.is_none().then_some(&function.declaration.name)
}

/// Whether a function gives a pointer to the first element of such a vector.
pub fn is_vector_data(program: &Program, function: &Function) -> bool {
    matches!(vector_member(program, function), Some("data" | "begin" | "cbegin"))
}

/// Whether a function gives a pointer to the first element of a vector, or past the last.
pub fn is_bound(program: &Program, function: &Function) -> bool {
    is_vector_data(program, function) || matches!(vector_member(program, function), Some("end" | "cend"))
}

/// The array that the value of a `std::initializer_list` points to.
pub fn listed(list: &Expr) -> Option<&Expr> {
    let ExprKind::Aggregate(parts) = &list.kind else { return None };
    match &without_pointer_casts(parts.first()?).kind {
        ExprKind::Decay(array) => Some(array),
        _ => None,
    }
}

/// A call of a method of such a vector that a `Vec` has too, with its arguments.
pub fn vector_use<'a>(program: &Program, expr: &'a Expr) -> Option<(VectorUse, &'a [Expr])> {
    let ExprKind::Call(callee, arguments) = &expr.kind else { return None };
    let (template, grows) = match (vector_member(program, &program[*callee])?, arguments.len()) {
        ("size", 1) => (texts::LENGTH, false),
        ("empty", 1) => (texts::IS_EMPTY, false),
        ("push_back", 2) => (texts::PUSH, true),
        ("pop_back", 1) => ("$changed0.pop()", true),
        ("clear", 1) => ("$changed0.clear()", true),
        ("reserve", 2) => (texts::RESERVE, true),
        ("resize", 2 | 3) => (texts::RESIZE, true),
        _ => return None,
    };
    Some((VectorUse { template, grows }, arguments))
}

/// The factors of the size in bytes of the new memory that an expression gives.
pub fn allocation<'a>(program: &'a Program, expr: &'a Expr) -> Option<&'a [Expr]> {
    match library_call(program, without_pointer_casts(expr))? {
        ("malloc" | "calloc" | "__cuport_new", factors) => Some(factors),
        ("aligned_alloc" | "memalign", [alignment, bytes]) if matches!(alignment.kind, ExprKind::Int(..)) => {
            Some(std::slice::from_ref(bytes))
        }
        _ => None,
    }
}

/// A call of `malloc` or `calloc`, whether or not the program has one.
pub fn allocate(program: &mut Program, forms: &mut Forms, name: &str, factors: Vec<Expr>) -> Expr {
    let (template, at) = (format!("{name}({})", ["$0", "$1"][..factors.len()].join(", ")), factors[0].at);
    let call = forms.call(program, &template, factors, Type::Void.pointer(false), at);
    if let ExprKind::Call(callee, _) = call.kind {
        program[callee].declaration.name = name.into();
    }
    forms::mark(program, &call, Mark::Allocates);
    call
}

/// A value that a `Vec` can start with.
pub enum Contents<'a> {
    /// None, or a null pointer.
    Empty,
    /// New memory, with the factors of its size in bytes.
    Allocated(&'a [Expr]),
    /// This many elements, which are zero unless a value is given.
    Filled(&'a Expr, Option<&'a Expr>),
    /// These elements.
    Listed(&'a [Expr]),
    /// Those of the vector that this points to.
    Copied(&'a Expr),
    /// The same, where that vector is left empty.
    Taken(&'a Expr),
    /// The result of a ported function, if that is a `Vec`.
    Returned(FunctionId, &'a [Expr]),
}

/// What an expression gives a pointer or a vector, if a `Vec` can start with that.
pub fn contents<'a>(program: &'a Program, value: &'a Expr) -> Option<Contents<'a>> {
    if let Some(factors) = allocation(program, value) {
        return Some(Contents::Allocated(factors));
    }
    let ExprKind::Call(callee, arguments) = &value.kind else {
        return matches!(value.kind, ExprKind::Zero).then_some(Contents::Empty);
    };
    let Function { role, declaration, .. } = &program[*callee];
    let is_vectors = vector_element(program, &value.ty).is_some();
    let is_number = |count: &Expr| matches!(count.ty, Type::Int(_));
    Some(match (role, declaration.mapping.as_deref(), &arguments[..]) {
        (Role::Constructor(_), None, [list]) if is_vectors => {
            let ExprKind::Temporary(array) = &listed(list)?.kind else { return None };
            let (ExprKind::Aggregate(elements), Type::Array(_, length)) = (&array.kind, &array.ty) else {
                return None;
            };
            (elements.len() as u64 == *length).then_some(Contents::Listed(elements))?
        }
        (Role::Constructor(_), None, _) => return None,
        (_, None, _) => Contents::Returned(*callee, arguments),
        _ if !is_vectors => return None,
        (_, _, [other]) if declaration.is(Mark::Takes) => Contents::Taken(other),
        (Role::Constructor(_), _, []) => Contents::Empty,
        (Role::Constructor(_), _, [count]) if is_number(count) => Contents::Filled(count, None),
        (Role::Constructor(_), _, [count, filler]) if is_number(count) => {
            Contents::Filled(count, Some(filler))
        }
        (Role::Constructor(_), _, [other]) => Contents::Copied(other),
        _ => return None,
    })
}

/// The vector that an expression assigns a temporary one to, as a pointer, and that temporary's value.
pub fn moved_into<'a>(program: &Program, expr: &'a Expr) -> Option<(&'a Expr, &'a Expr)> {
    let ExprKind::Call(callee, arguments) = &expr.kind else { return None };
    let (Some("operator="), [this, source]) = (vector_member(program, &program[*callee]), &arguments[..])
    else {
        return None;
    };
    let ExprKind::AddressOf(source) = &without_pointer_casts(source).kind else { return None };
    if let ExprKind::Temporary(value) = &source.kind { Some((this, value)) } else { None }
}

/// The pointer that an expression frees.
pub fn freed<'a>(program: &'a Program, expr: &'a Expr) -> Option<&'a Expr> {
    match library_call(program, expr)? {
        ("free" | "__cuport_delete", [pointer]) => Some(without_pointer_casts(pointer)),
        _ => None,
    }
}

/// The pointer that an expression compares with null, and the result for one that is not null.
pub fn null_test(expr: &Expr) -> Option<(&Expr, bool)> {
    let (pointer, result) = match &expr.kind {
        ExprKind::Cast(pointer) if expr.ty == Type::Bool => (pointer, true),
        ExprKind::Binary(op @ (BinaryOp::Eq | BinaryOp::Ne), left, right) => {
            match (&left.kind, &right.kind) {
                (_, ExprKind::Zero) => (left, *op == BinaryOp::Ne),
                (ExprKind::Zero, _) => (right, *op == BinaryOp::Ne),
                _ => return None,
            }
        }
        _ => return None,
    };
    pointer.ty.as_pointer().map(|_| (without_pointer_casts(pointer), result))
}

/// The two places that an expression exchanges.
pub fn swapped<'a>(program: &'a Program, expr: &'a Expr) -> Option<[&'a Expr; 2]> {
    let place = |pointer: &'a Expr| {
        if let ExprKind::AddressOf(place) = &pointer.kind { Some(&**place) } else { None }
    };
    match mapped_call(program, expr)? {
        (texts::SWAP, [first, second]) => Some([place(first)?, place(second)?]),
        _ => None,
    }
}

/// The variables of a host function that could be `Vec`s, going by what they are given.
pub fn allocated_variables(program: &Program, function: &Function) -> BTreeSet<LocalId> {
    let (mut allocated, mut can_be_null, mut tested) = (BTreeSet::new(), BTreeSet::new(), BTreeSet::new());
    let Some(body) = &function.body else { return allocated };
    let mut give = |local: LocalId, value: Option<&Expr>| {
        let Local { ty, kind, .. } = &function[local];
        let is_array = |pointer: &PointerType| {
            pointer.pointee != Type::Void && !needs_destroy(program, &pointer.pointee)
        };
        let is_allocated = ty.as_pointer().is_some_and(is_array)
            && matches!(
                value.and_then(|it| contents(program, it)),
                Some(Contents::Allocated(_) | Contents::Returned(..))
            );
        if *kind == LocalKind::Variable
            && (is_allocated || value.is_some() && vector_element(program, ty).is_some())
        {
            allocated.insert(local);
        } else if ty.as_pointer().is_some() {
            can_be_null.insert(local);
        }
    };
    EachStmt(|stmt| {
        if let StmtKind::Let(local, value) = &stmt.kind {
            give(*local, value.as_ref());
        }
        // A caller may test it.
        if let StmtKind::Return(Some(value)) = &stmt.kind {
            tested.extend(as_local(value));
        }
    })
    .list(&body.statements);
    EachExpr(|expr| {
        if let ExprKind::Assign(place, value) = &expr.kind {
            as_local(place).into_iter().for_each(|local| give(local, Some(value)));
        }
        tested.extend(null_test(expr).and_then(|(pointer, _)| as_local(pointer)));
        // What is exchanged may have been null before.
        tested.extend(swapped(program, expr).into_iter().flatten().filter_map(as_local));
    })
    .list(&body.statements);
    allocated
        .retain(|it| !(function.parameters.contains(it) || can_be_null.contains(it) && tested.contains(it)));
    allocated
}

/// Removes the variables whose allocation can throw, as all but `malloc`'s can, and those that a `try` names.
pub fn remove_throwing(program: &Program, function: &Function, variables: &mut BTreeSet<LocalId>) {
    let Some(body) = &function.body else { return };
    variables.retain(|&it| function[it].ty.as_pointer().is_some());
    let is_new = |value: &Expr| {
        matches!(library_call(program, without_pointer_casts(value)), Some(("__cuport_new", _)))
    };
    EachExpr(|expr| match &expr.kind {
        ExprKind::Assign(place, value) if is_new(value) => {
            _ = as_local(place).map(|it| variables.remove(&it))
        }
        _ => {}
    })
    .list(&body.statements);
    EachStmt(|stmt| match &stmt.kind {
        StmtKind::Let(local, Some(value)) if is_new(value) => _ = variables.remove(local),
        // Its block is a closure, which would take a `Vec` that it frees.
        StmtKind::Try(..) => EachExpr(|expr| _ = as_local(expr).map(|it| variables.remove(&it))).stmt(stmt),
        _ => {}
    })
    .list(&body.statements);
}

/// The array that a statement, or a loop's one statement, stores an element of; that element; and its value.
pub fn stored_element(stmt: &Stmt) -> Option<(LocalId, &Expr, &Expr)> {
    match &stmt.kind {
        StmtKind::Loop(repeat) if let [only] = &repeat.body.statements[..] => stored_element(only),
        StmtKind::Expr(Expr { kind: ExprKind::Assign(place, value), .. }) => match &query::root(place).kind {
            ExprKind::Index(array, _) | ExprKind::Deref(array) => Some((as_local(array)?, place, value)),
            _ => None,
        },
        _ => None,
    }
}
