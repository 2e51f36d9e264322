//! Rewrites globals into variables of `main` and parameters.

use std::collections::BTreeMap;

use crate::ir::forms::Forms;
use crate::ir::query::{referent, size_of};
use crate::ir::walk::{VisitMut, take, walk_expr_mut};
use crate::ir::*;
use crate::passes::heap;

/// Larger arrays go to the heap, and larger structs stay where they are.
pub const LARGEST_ON_STACK: u64 = 4096;

/// How a function is given a global.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Passing {
    Value,
    Reference,
    FirstElement,
}

/// The globals that each function needs. A caller needs all that its callees do.
pub type Passed = BTreeMap<FunctionId, BTreeMap<GlobalId, Passing>>;

pub fn run(program: &mut Program, forms: &mut Forms, main: FunctionId, passed: &Passed) {
    for (&function, globals) in passed {
        let stand_ins = if function == main {
            declare(program, forms, main, globals)
        } else {
            add_parameters(program, function, globals)
        };
        let mut body = program[function].body.take().unwrap_or_default();
        Replace { stand_ins, passed }.list(&mut body.statements);
        program[function].body = Some(body);
    }
    for &id in passed.get(&main).into_iter().flat_map(BTreeMap::keys) {
        // A value without an initialiser is not printed.
        (program[id].storage, program[id].initializer) = (Storage::Value, None);
    }
}

/// The variable that holds a global's value, or points to its first element if `as_pointer`.
fn variable(global: &Global, as_pointer: bool) -> Local {
    let (ty, spelling) = match (&global.ty, &global.spelling) {
        (Type::Array(element, _), Spelling::Array(spelling, _)) if as_pointer => {
            (element.clone().pointer(false), Spelling::Pointer(spelling.clone()))
        }
        (Type::Array(element, _), _) if as_pointer => (element.clone().pointer(false), Spelling::Canonical),
        (ty, spelling) => (ty.clone(), spelling.clone()),
    };
    Local { name: global.declaration.name.clone(), ty, spelling, kind: LocalKind::Variable }
}

fn add(function: &mut Function, local: Local) -> (LocalId, Expr) {
    let (id, ty) = (LocalId(function.locals.len()), local.ty.clone());
    function.locals.push(local);
    (id, Expr::local(id, ty, function.declaration.at))
}

/// Declares the globals at the top of `main`, and gives what stands for each there.
fn declare(
    program: &mut Program,
    forms: &mut Forms,
    main: FunctionId,
    globals: &BTreeMap<GlobalId, Passing>,
) -> BTreeMap<GlobalId, Expr> {
    let at = program[main].declaration.at;
    let (mut statements, mut stand_ins, mut last_line) = (Vec::new(), BTreeMap::new(), None);
    for &id in globals.keys() {
        let global = program[id].clone();
        let is_large = size_of(program, &global.ty) > LARGEST_ON_STACK;
        let (local, name) = add(&mut program[main], variable(&global, is_large));
        let value = match (&global.ty, global.spelling) {
            (Type::Array(element, length), spelling) if is_large => {
                let count = match spelling {
                    Spelling::Array(_, Some(count)) => count.cast(&Type::U64),
                    _ => Expr::int((*length).into(), Type::U64, at),
                };
                let size = ExprKind::SizeOf((**element).clone(), size_of(program, element));
                let arguments = vec![count, Expr::new(size, Type::U64, at)];
                heap::allocate(program, forms, "calloc", arguments).cast(&name.ty)
            }
            _ => global.initializer.unwrap_or(Expr::zero(name.ty.clone(), at)),
        };
        // The variables of one declaration share its comments.
        let line = (global.declaration.at.file, global.declaration.at.line);
        let is_first = last_line.replace(line) != Some(line);
        let comments = if is_first {
            Comments { blank_before: false, ..global.declaration.comments }
        } else {
            Comments::default()
        };
        statements.push(Stmt { kind: StmtKind::Let(local, Some(value)), at, comments });
        stand_ins.insert(id, name);
    }
    program[main].body.get_or_insert_default().statements.splice(0..0, statements);
    stand_ins
}

/// Gives a function a parameter for each global, and gives what stands for each there.
fn add_parameters(
    program: &mut Program,
    function: FunctionId,
    globals: &BTreeMap<GlobalId, Passing>,
) -> BTreeMap<GlobalId, Expr> {
    let add_one = |(&id, &passing): (&GlobalId, &Passing)| {
        let mut local = variable(&program[id], true);
        let is_reference = passing == Passing::Reference;
        if is_reference {
            local.ty = local.ty.pointer(false);
            (local.spelling, local.kind) =
                (Spelling::Pointer(Box::new(local.spelling)), LocalKind::Reference);
        }
        let (parameter, name) = add(&mut program[function], local);
        program[function].parameters.push(parameter);
        (id, if is_reference { referent(&name) } else { name })
    };
    globals.iter().map(add_one).collect()
}

fn argument(stand_in: Expr, passing: Passing) -> Expr {
    let at = stand_in.at;
    match (passing, &stand_in.kind, &stand_in.ty) {
        (Passing::Reference, ExprKind::Deref(reference), _) => Expr { at, ..(**reference).clone() },
        (Passing::Reference, ..) => stand_in.address(false),
        (Passing::FirstElement, _, Type::Array(element, _)) => {
            let pointer = element.clone().pointer(false);
            Expr::new(ExprKind::Decay(Box::new(stand_in)), pointer, at)
        }
        _ => stand_in,
    }
}

/// Names variables in the place of globals, and passes them on.
struct Replace<'a> {
    stand_ins: BTreeMap<GlobalId, Expr>,
    passed: &'a Passed,
}

impl VisitMut for Replace<'_> {
    fn expr(&mut self, expr: &mut Expr) {
        walk_expr_mut(self, expr);
        let at = expr.at;
        match &mut expr.kind {
            ExprKind::Global(global) if let Some(stand_in) = self.stand_ins.get(global) => {
                *expr = Expr { at, ..stand_in.clone() };
            }
            ExprKind::Decay(array) if array.ty.as_pointer().is_some() => *expr = take(array).cast(&expr.ty),
            ExprKind::Call(callee, arguments) => {
                let passed = self.passed.get(callee).into_iter().flatten();
                arguments.extend(
                    passed.map(|(id, &passing)| argument(Expr { at, ..self.stand_ins[id].clone() }, passing)),
                );
            }
            _ => {}
        }
    }
}
