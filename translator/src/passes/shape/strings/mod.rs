//! Makes `&str` of the C strings and `std::string`s that only literals feed, and that are only read as text.
//!
//! Variables, parameters and results that pass a string among them change together, or not at all.

mod rewrite;
mod survey;

use crate::ir::forms::{Forms, mapped_call};
use crate::ir::query::without_pointer_casts;
use crate::ir::walk::{VisitMut, each_body};
use crate::ir::*;
use crate::passes::devices::Devices;
use rewrite::Rewrite;
use survey::survey;

const BORROWED: &str = "&str";
const STATIC: &str = "&'static str";

/// Library functions that give ASCII text, each with its twin that gives a `&'static str`.
const SOURCES: [(&str, &str); 2] = [
    ("cuda_get_error_string($0)", "cuda_error_string($0)"),
    ("cuda_get_error_name($0)", "cuda_error_name($0)"),
];

/// Whether a type is a Rust string slice. Those of a port hold only ASCII.
pub fn is_str(program: &Program, ty: &Type) -> bool {
    matches!(ty, Type::Record(record) if matches!(program[*record].declaration.mapping.as_deref(), Some(BORROWED | STATIC)))
}

/// The bytes of a string literal, however it is converted.
pub fn literal(expr: &Expr) -> Option<&[u8]> {
    match &peeled(expr).kind {
        ExprKind::String(bytes) => Some(bytes),
        _ => None,
    }
}

/// Where a string is kept.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Slot {
    Local(FunctionId, LocalId),
    Result(FunctionId),
    Global(GlobalId),
}

fn is_characters(ty: &Type) -> bool {
    matches!(ty, Type::Array(element, _) if **element == Type::int(8, true))
}

/// Whether a type is `std::string`, or a reference that only reads one.
fn is_object(program: &Program, ty: &Type) -> bool {
    let ty = ty.as_pointer().filter(|pointer| pointer.is_const).map_or(ty, |pointer| &pointer.pointee);
    matches!(ty, Type::Record(record) if program[*record].declaration.mapping.as_deref() == Some(texts::CPP_STRING))
}

fn is_text(program: &Program, ty: &Type) -> bool {
    is_characters(ty)
        || is_object(program, ty)
        || ty.as_pointer().is_some_and(|pointer| pointer.pointee == Type::int(8, true))
}

/// The length of an array of pointers to text.
fn table_length(program: &Program, ty: &Type) -> Option<u64> {
    match ty {
        Type::Array(element, length) if is_text(program, element) && !is_characters(element) => Some(*length),
        _ => None,
    }
}

/// A string without the conversions between an array and the pointers to its start.
fn peeled(expr: &Expr) -> &Expr {
    let expr = without_pointer_casts(expr);
    match &expr.kind {
        ExprKind::Decay(array) | ExprKind::AddressOf(array) if is_characters(&array.ty) => peeled(array),
        ExprKind::Deref(pointer) if is_characters(&expr.ty) => peeled(pointer),
        _ => expr,
    }
}

/// The same, and without the `std::string`s that only carry it.
fn source<'a>(program: &'a Program, expr: &'a Expr) -> &'a Expr {
    let expr = peeled(expr);
    match (&expr.kind, mapped_call(program, expr)) {
        (ExprKind::AddressOf(inner) | ExprKind::Temporary(inner) | ExprKind::Deref(inner), _)
            if is_object(program, &inner.ty) =>
        {
            source(program, inner)
        }
        (_, Some((texts::STRING_COPY | texts::C_STR, [inner]))) if is_object(program, &inner.ty) => {
            source(program, inner)
        }
        (_, Some((texts::STRING_OF_TEXT, [inner]))) if literal(inner).is_some() => peeled(inner),
        _ => expr,
    }
}

/// For a library function that reads a `std::string`, the template that takes other text in its place.
fn with_text(program: &Program, function: &Function, position: usize) -> Option<Mapping> {
    let template = function.declaration.mapping.as_ref()?;
    let number = position.checked_sub(usize::from(matches!(function.role, Role::Method(_))))?;
    let takes_any = [Mark::Puts, Mark::Joins, Mark::Compares].into_iter().any(|mark| template.is(mark));
    (takes_any && is_object(program, &function[*function.parameters.get(position)?].ty))
        .then(|| template.with_text(template.replace(&format!("${number}"), &format!("$s{number}"))))
}

/// Whether a library function only reads the text that an argument points to.
pub fn reads_text(program: &Program, function: &Function, position: usize) -> bool {
    let Some(template) = &function.declaration.mapping else { return false };
    match position.checked_sub(usize::from(matches!(function.role, Role::Method(_)))) {
        _ if position >= function.parameters.len() => mapping::has(template, &["rest"]),
        Some(number) => {
            mapping::takes_as(template, number, &["s"]) || with_text(program, function, position).is_some()
        }
        None => false,
    }
}

/// A global's first value, which may have a function of its own.
fn first_value(program: &Program, global: GlobalId) -> Option<&Expr> {
    match &program[global].initializer.as_ref()?.kind {
        ExprKind::Call(function, _) => match &program[*function].body.as_ref()?.statements[..] {
            [Stmt { kind: StmtKind::Return(value), .. }] => value.as_ref(),
            _ => None,
        },
        _ => program[global].initializer.as_ref(),
    }
}

/// The slot that an expression reads, or reads an element of.
fn slot_of(program: &Program, function: FunctionId, expr: &Expr) -> Option<Slot> {
    match &expr.kind {
        ExprKind::Index(table, _) if table_length(program, &table.ty).is_some() => {
            slot_of(program, function, table)
        }
        _ if !is_text(program, &expr.ty) && table_length(program, &expr.ty).is_none() => None,
        ExprKind::Local(local) => Some(Slot::Local(function, *local)),
        ExprKind::Global(global) => Some(Slot::Global(*global)),
        ExprKind::Call(callee, _) => Some(Slot::Result(*callee)),
        _ => None,
    }
}

/// The slots that a value may come from; none if it may be anything but ASCII text.
fn origins(program: &Program, function: FunctionId, value: &Expr) -> Option<Vec<Slot>> {
    let all = |parts: &[&Expr]| {
        let found: Option<Vec<_>> = parts.iter().map(|part| origins(program, function, part)).collect();
        Some(found?.concat())
    };
    let value = source(program, value);
    match &value.kind {
        ExprKind::String(bytes) => {
            let is_cut = matches!(value.ty, Type::Array(_, length) if length <= bytes.len() as u64);
            (bytes.iter().all(|byte| (1..128).contains(byte)) && !is_cut).then(Vec::new)
        }
        ExprKind::Conditional(_, then, otherwise) => all(&[then, otherwise]),
        ExprKind::Aggregate(parts) if table_length(program, &value.ty) == Some(parts.len() as u64) => {
            all(&parts.iter().collect::<Vec<_>>())
        }
        _ if let Some((template, _)) = mapped_call(program, value) => {
            SOURCES.iter().any(|source| source.0 == template).then(Vec::new)
        }
        _ => Some(vec![slot_of(program, function, value)?]),
    }
}

pub fn run(program: &mut Program, forms: &mut Forms, devices: &Devices) {
    let on_device: Vec<bool> = (0..program.functions.len())
        .map(|index| program.functions[index].body.is_some() && devices.runs(FunctionId(index)))
        .collect();
    let mut is_free = super::has_free_signature(program);
    for (is_free, on_device) in is_free.iter_mut().zip(&on_device) {
        *is_free &= !on_device;
    }
    let strings = survey(program, &is_free, &on_device);

    // In a fixed order, since each may add a type or a function.
    let mut rewrite = Rewrite { strings: &strings, forms, program, function: FunctionId(0) };
    for global in (0..rewrite.program.globals.len()).map(GlobalId) {
        if strings.contains_key(&Slot::Global(global)) {
            rewrite.constant(global);
        }
    }
    each_body(program, |program, function, body| {
        if !on_device[function.0] {
            let mut rewrite = Rewrite { strings: &strings, forms, program, function };
            rewrite.list(&mut body.statements);
            rewrite.declarations();
        }
    });
}
