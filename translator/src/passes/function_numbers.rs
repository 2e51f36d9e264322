//! Replaces the function pointers that device code uses, since kernels have none.
//!
//! The whole program is known, so such a pointer can be a function's number, and a call through it
//! a `switch` over the functions of that type whose address is taken.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::devices::Devices;
use crate::ir::walk::{EachExpr, Visit, rewrite_code, take};
use crate::ir::*;

/// Rewrites every use of the signatures that occur in device code.
pub fn run(program: &mut Program) {
    keep_kernel_addresses(program);
    // The functions that a dispatcher brings into device code may use further signatures.
    loop {
        let signatures = device_signatures(program);
        if signatures.is_empty() {
            return;
        }
        replace_calls(program, &signatures);
        replace_types(program, &signatures);
    }
}

/// A kernel's name that is converted to `void*` becomes an address that the CUDA calls can look up.
fn keep_kernel_addresses(program: &mut Program) {
    let is_kernel: Vec<bool> = program.functions.iter().map(|it| it.space == Space::Kernel).collect();
    rewrite_code(program, |_, expr| {
        if let (ExprKind::Cast(inner), Type::Pointer(_)) = (&mut expr.kind, &expr.ty)
            && matches!(inner.kind, ExprKind::Function(id) if is_kernel[id.0])
        {
            inner.ty = Type::Void.pointer(false);
            if inner.ty == expr.ty {
                *expr = take(inner);
            }
        }
    });
}

fn collect(ty: &Type, signatures: &mut HashSet<Signature>) {
    match ty {
        Type::Function(signature) => drop(signatures.insert((**signature).clone())),
        Type::Pointer(pointer) => collect(&pointer.pointee, signatures),
        Type::Array(element, _) => collect(element, signatures),
        _ => {}
    }
}

fn device_signatures(program: &Program) -> HashSet<Signature> {
    let devices = Devices::of(program);
    let (mut signatures, mut of_library) = (HashSet::new(), HashSet::new());
    for (index, function) in program.functions.iter().enumerate() {
        let types = function.locals.iter().map(|local| &local.ty).chain([&function.result]);
        match &function.body {
            // A template takes whatever type it is given.
            None if !function.declaration.template_arguments.is_empty() => {}
            None if function.declaration.mapping.as_ref().is_some_and(|it| mapping::has(it, &["kernel"])) => {
            }
            None => {
                let (mut own, mut given) = (HashSet::new(), HashSet::new());
                types.for_each(|ty| collect(ty, &mut own));
                let class = function.role.record().map(|record| &program[record].declaration);
                for argument in class.into_iter().flat_map(|class| &class.template_arguments) {
                    if let TemplateArgument::Type(ty) = argument {
                        collect(ty, &mut given);
                    }
                }
                of_library.extend(&own - &given);
            }
            Some(body) if devices.runs(FunctionId(index)) => {
                types.for_each(|ty| collect(ty, &mut signatures));
                EachExpr(|expr| collect(&expr.ty, &mut signatures)).list(&body.statements);
            }
            // Rust cannot point to a kernel either. A launch through a pointer compares it with kernels.
            Some(body) => EachExpr(|expr| {
                if let ExprKind::Binary(BinaryOp::Eq, _, right) | ExprKind::Cast(right) = &expr.kind
                    && matches!(right.kind, ExprKind::Function(id) if program[id].space == Space::Kernel)
                {
                    collect(&right.ty, &mut signatures);
                }
            })
            .list(&body.statements),
        }
    }
    for (_, record) in program.records.iter().enumerate().filter(|(index, _)| devices.holds(RecordId(*index)))
    {
        record.fields.iter().for_each(|field| collect(&field.ty, &mut signatures));
    }
    for global in program.globals.iter().filter(|it| !matches!(it.storage, Storage::Value | Storage::Host)) {
        collect(&global.ty, &mut signatures);
    }
    // The library needs real pointers, so device code that shares their type stays refused.
    &signatures - &of_library
}

fn number(function: FunctionId, at: Location) -> Expr {
    Expr::int(function.0 as i128 + 1, Type::U64, at)
}

fn replace_calls(program: &mut Program, signatures: &HashSet<Signature>) {
    let (devices, trap) = (Devices::of(program), FunctionId(program.functions.len()));
    let mut targets: HashMap<Signature, BTreeSet<FunctionId>> = HashMap::new();
    let mut dispatchers: Vec<(Signature, bool, Location)> = Vec::new();
    let replaced = |ty: &Type| match ty {
        Type::Function(signature) => signatures.get(signature).cloned(),
        _ => None,
    };
    rewrite_code(program, |caller, expr| match &mut expr.kind {
        ExprKind::Function(target) => {
            let Some(signature) = replaced(&expr.ty) else { return };
            targets.entry(signature).or_default().insert(*target);
            *expr = number(*target, expr.at);
        }
        ExprKind::CallPointer(callee, arguments) => {
            let Some(signature) = replaced(&callee.ty) else { return };
            let on_device = caller.is_some_and(|caller| devices.runs(caller));
            let known = dispatchers.iter().position(|it| it.0 == signature && it.1 == on_device);
            let position = known.unwrap_or(dispatchers.len());
            dispatchers.extend(known.is_none().then_some((signature, on_device, expr.at)));
            arguments.insert(0, take(callee));
            expr.kind = ExprKind::Call(FunctionId(trap.0 + 1 + position), std::mem::take(arguments));
        }
        _ => {}
    });
    let Some(&(.., at)) = dispatchers.first() else { return };
    let mut unreachable = new_function("unreachable", Space::Both, &[], Type::Void, at);
    unreachable.declaration.mapping = Some(Mapping::unreachable());
    program.functions.push(unreachable);
    for (signature, on_device, at) in dispatchers {
        let excluded = [Space::Kernel, if on_device { Space::Host } else { Space::Device }];
        let targets = targets.get(&signature).into_iter().flatten().copied();
        let targets: Vec<FunctionId> = targets.filter(|it| !excluded.contains(&program[*it].space)).collect();
        program.functions.push(dispatcher(&signature, on_device, &targets, trap, at));
    }
}

fn new_function(name: &str, space: Space, parameters: &[Type], result: Type, at: Location) -> Function {
    let local = |(position, ty): (usize, &Type)| Local {
        name: if position == 0 { "function".into() } else { format!("argument{position}") },
        ty: ty.clone(),
        spelling: Spelling::Canonical,
        // The callee owns the arguments.
        kind: if matches!(ty, Type::Record(_)) { LocalKind::Result } else { LocalKind::Variable },
    };
    Function {
        space,
        ..Function::new(
            Declaration::synthetic(name, Vec::new(), at),
            parameters.iter().enumerate().map(local).collect(),
            result,
        )
    }
}

fn dispatcher(
    signature: &Signature,
    on_device: bool,
    targets: &[FunctionId],
    trap: FunctionId,
    at: Location,
) -> Function {
    let (parameters, result) = ([&[Type::U64], &signature.parameters[..]].concat(), &signature.result);
    let local = |(index, ty): (usize, &Type)| Expr::local(LocalId(index), ty.clone(), at);
    let mut arguments: Vec<Expr> = parameters.iter().enumerate().map(local).collect();
    let selector = arguments.remove(0);
    let mut cases = Vec::new();
    for &target in targets {
        let call = Expr::call(target, arguments.clone(), result.clone(), at);
        cases.push(StmtKind::Case(Some(number(target, at))));
        if *result == Type::Void {
            cases.extend([StmtKind::Expr(call), StmtKind::Return(None)]);
        } else {
            cases.push(StmtKind::Return(Some(call)));
        }
    }
    let statements =
        |kinds: Vec<StmtKind>| Block::new(kinds.into_iter().map(|kind| Stmt::new(kind, at)).collect());
    let fail = Expr::call(trap, Vec::new(), Type::Void, at);
    let body = statements(vec![StmtKind::Switch(selector, statements(cases)), StmtKind::Expr(fail)]);
    let space = if on_device { Space::Both } else { Space::Host };
    Function { body: Some(body), ..new_function("call_by_number", space, &parameters, result.clone(), at) }
}

fn replace_type(ty: &mut Type, signatures: &HashSet<Signature>) {
    match ty {
        Type::Function(signature) if signatures.contains(signature) => *ty = Type::U64,
        Type::Function(signature) => {
            let Signature { parameters, result } = &mut **signature;
            parameters.iter_mut().chain([result]).for_each(|part| replace_type(part, signatures));
        }
        Type::Pointer(pointer) => replace_type(&mut pointer.pointee, signatures),
        Type::Array(element, _) => replace_type(element, signatures),
        _ => {}
    }
}

fn replace_types(program: &mut Program, signatures: &HashSet<Signature>) {
    rewrite_code(program, |_, expr| {
        replace_type(&mut expr.ty, signatures);
        match &mut expr.kind {
            ExprKind::SizeOf(ty, _) => replace_type(ty, signatures),
            ExprKind::Zero if expr.ty == Type::U64 => expr.kind = ExprKind::Int(0, Radix::Decimal),
            _ => {}
        }
    });
    let Program { records, aliases, globals, functions, .. } = program;
    let mut declared: Vec<&mut Type> = aliases.iter_mut().map(|alias| &mut alias.ty).collect();
    declared.extend(globals.iter_mut().map(|global| &mut global.ty));
    let mut arguments = Vec::new();
    for Record { fields, declaration, .. } in records {
        declared.extend(fields.iter_mut().map(|field| &mut field.ty));
        arguments.extend(&mut declaration.template_arguments);
    }
    for Function { locals, result, declaration, .. } in functions {
        declared.extend(locals.iter_mut().map(|local| &mut local.ty).chain([result]));
        arguments.extend(&mut declaration.template_arguments);
    }
    declared.extend(
        arguments
            .into_iter()
            .filter_map(|it| if let TemplateArgument::Type(ty) = it { Some(ty) } else { None }),
    );
    declared.into_iter().for_each(|ty| replace_type(ty, signatures));
}
