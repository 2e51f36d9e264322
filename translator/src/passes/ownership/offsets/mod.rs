//! Turns pointers that only ever point into one array into indexes of it.
//!
//! `const float *row = a + i * n; row[j]` becomes `row = i * n; a[row + j]`. The array is then named
//! by one variable alone, which can be a slice.

mod rewriter;

use std::collections::{BTreeMap, HashMap, HashSet};

use crate::ir::forms::Forms;
use crate::ir::query::*;
use crate::ir::walk::*;
use crate::ir::*;
use crate::passes::changes::Changes;
use crate::passes::heap;
use rewriter::{Rewriter, number};

pub fn run(program: &mut Program, forms: &mut Forms, id: FunctionId, body: &mut Block) {
    let mut roots = derived_pointers(program, &program[id], body);
    let mut has_offsets = false;
    EachExpr(|expr| {
        has_offsets |= relates_one_array(program, expr) || indexed_start(program, expr).is_some()
    })
    .list(&body.statements);
    if roots.is_empty() && !has_offsets {
        return;
    }
    let mut survey = Survey {
        program,
        roots: &roots,
        visible: Vec::new(),
        spoiled: HashSet::new(),
        firsts: HashMap::new(),
        arrays: HashSet::new(),
    };
    survey.visible.clone_from(&program[id].parameters);
    survey.list(&body.statements);
    let Survey { spoiled, firsts, arrays, .. } = survey;
    roots.retain(|_, root| !spoiled.contains(root) && firsts.contains_key(root) && arrays.contains(root));
    let (mut indexes, mut changes) = (HashMap::new(), Changes::of(body));
    for (&pointer, &root) in &roots {
        let Local { name, kind, .. } = program[id][pointer].clone();
        let at = program[id].declaration.at;
        let name =
            if pointer == root || kind == LocalKind::Reference { format!("{name}_index") } else { name };
        let (index, variable) = add_local(&mut program[id].locals, &name, Type::I64, at);
        program[id][index].kind = LocalKind::Variable;
        if pointer == root {
            body.statements.insert(0, Stmt::new(StmtKind::Let(index, Some(number(0, at))), at));
        }
        changes.within_scope.extend(changes.within_scope.contains(&pointer).then_some(index));
        indexes.insert(pointer, variable);
    }
    Rewriter { program, forms, roots, firsts, indexes, changes }.list(&mut body.statements);
}

/// Whether a pointer is one to a vector, rather than to its elements.
fn is_vector(program: &Program, pointer: &Expr) -> bool {
    pointer.ty.as_pointer().is_some_and(|it| heap::vector_element(program, &it.pointee).is_some())
}

/// The part of a pointer expression that the rest is an offset from, and the variable that it names.
fn origin<'a>(program: &Program, pointer: &'a Expr) -> Option<(&'a Expr, LocalId)> {
    let pointer = without_const_casts(pointer);
    match &pointer.kind {
        ExprKind::Local(local) if matches!(pointer.ty, Type::Pointer(_) | Type::Array(..)) => {
            (!is_vector(program, pointer)).then_some((pointer, *local))
        }
        ExprKind::Decay(array) => Some((array, as_local(array)?)),
        ExprKind::Binary(BinaryOp::Add | BinaryOp::Sub, base, _) if pointer.ty.as_pointer().is_some() => {
            origin(program, base)
        }
        ExprKind::AddressOf(place) if let ExprKind::Index(base, _) = &place.kind => origin(program, base),
        ExprKind::Sequence(_, value) => origin(program, value),
        ExprKind::Call(callee, this) if heap::is_bound(program, &program[*callee]) => {
            let vector = referent(&this[0]);
            Some((
                pointer,
                as_local(if let ExprKind::Deref(reference) = &vector.kind { reference } else { &vector })?,
            ))
        }
        _ => None,
    }
}

/// Whether an expression subtracts or compares two offsets from one variable.
fn relates_one_array(program: &Program, expr: &Expr) -> bool {
    let ExprKind::Binary(_, left, right) = &expr.kind else { return false };
    let variable = |pointer: &Expr| pointer.ty.as_pointer().and(origin(program, pointer)).map(|it| it.1);
    variable(left).is_some()
        && variable(left) == variable(right)
        && !any_expr(expr, |part| matches!(part.kind, ExprKind::Sequence(..)))
}

/// The `a` of `(a + i)[j]`.
fn indexed_start<'a>(program: &Program, element: &'a Expr) -> Option<&'a Expr> {
    let ExprKind::Index(base, _) = &element.kind else { return None };
    let is_const = |pointer: &Expr| pointer.ty.as_pointer().is_some_and(|it| it.is_const);
    let is_moved = matches!(without_const_casts(base).kind, ExprKind::Binary(..) | ExprKind::AddressOf(_));
    origin(program, base).map(|it| it.0).filter(|start| is_moved && (is_const(base) || !is_const(start)))
}

/// For each pointer that is only given offsets from one variable, that variable. A parameter that is
/// moved along is its own.
fn derived_pointers(program: &Program, function: &Function, body: &Block) -> BTreeMap<LocalId, LocalId> {
    let mut sources: BTreeMap<LocalId, Option<Vec<LocalId>>> = BTreeMap::new();
    let mut give = |pointer: LocalId, source: Option<LocalId>| {
        if function[pointer].ty.as_pointer().is_some_and(|it| it.pointee != Type::Void) {
            let known = sources.entry(pointer).or_insert(Some(Vec::new()));
            *known = known.take().zip(source).map(|(known, source)| [known, vec![source]].concat());
        }
    };
    let source = |value: &Expr| origin(program, value).map(|(_, variable)| variable);
    EachStmt(|stmt| {
        if let StmtKind::Let(pointer, Some(value)) = &stmt.kind {
            give(*pointer, source(value).filter(|_| function[*pointer].kind != LocalKind::VariableArray));
        }
    })
    .list(&body.statements);
    EachExpr(|expr| match &expr.kind {
        ExprKind::Assign(place, value) => as_local(place).into_iter().for_each(|it| give(it, source(value))),
        ExprKind::Update(update) => as_local(&update.place).into_iter().for_each(|it| give(it, Some(it))),
        ExprKind::AddressOf(place) => as_local(place).into_iter().for_each(|it| give(it, None)),
        _ => {}
    })
    .list(&body.statements);
    let root_of = |pointer: LocalId| {
        let (mut pending, mut seen, mut roots) = (vec![pointer], HashSet::from([pointer]), Vec::new());
        while let Some(variable) = pending.pop() {
            let derived = sources.get(&variable).and_then(Option::as_ref);
            roots.extend((derived.is_none() || function.parameters.contains(&variable)).then_some(variable));
            pending.extend(derived.into_iter().flatten().filter(|&&source| seen.insert(source)));
        }
        if let [root] = roots[..] { Some((pointer, root)) } else { None }
    };
    sources
        .iter()
        .filter(|(_, sources)| sources.is_some())
        .filter_map(|(&pointer, _)| root_of(pointer))
        .collect()
}

/// Finds the roots that cannot stand for their pointers, or that would gain nothing by it.
struct Survey<'a> {
    program: &'a Program,
    roots: &'a BTreeMap<LocalId, LocalId>,
    visible: Vec<LocalId>,
    spoiled: HashSet<LocalId>,
    /// How each root's first element is reached.
    firsts: HashMap<LocalId, Expr>,
    /// The roots that are more than one value.
    arrays: HashSet<LocalId>,
}

impl Survey<'_> {
    fn root(&self, pointer: &Expr) -> Option<LocalId> {
        let (_, variable) = origin(self.program, pointer)?;
        Some(self.roots.get(&variable).copied().unwrap_or(variable))
    }

    /// Visits a pointer in a place where an index will do.
    fn indexed(&mut self, pointer: &Expr) {
        let Some((start, variable)) = origin(self.program, pointer) else { return self.expr(pointer) };
        if self.roots.get(&variable).is_none_or(|&root| root == variable) {
            self.firsts.entry(variable).or_insert_with(|| start.clone());
            self.arrays.extend(
                (!matches!(start.ty, Type::Pointer(_)) || as_local(start).is_none()).then_some(variable),
            );
        }
        match &without_const_casts(pointer).kind {
            ExprKind::Binary(_, base, offset) => self.indexed_at(base, offset),
            ExprKind::AddressOf(place) if let ExprKind::Index(base, offset) = &place.kind => {
                self.indexed_at(base, offset)
            }
            ExprKind::Sequence(statements, value) => {
                self.list(statements);
                self.indexed(value);
            }
            _ => {}
        }
    }

    fn indexed_at(&mut self, base: &Expr, offset: &Expr) {
        self.arrays.extend(self.root(base));
        self.indexed(base);
        self.expr(offset);
    }
}

impl Visit for Survey<'_> {
    fn stmt(&mut self, stmt: &Stmt) {
        let outer = self.visible.len();
        match &stmt.kind {
            StmtKind::Let(pointer, value) => {
                match self.roots.get(pointer) {
                    Some(root) => {
                        self.spoiled.extend((!self.visible.contains(root)).then_some(root));
                        value.iter().for_each(|value| self.indexed(value));
                    }
                    None => walk_stmt(self, stmt),
                }
                return self.visible.push(*pointer);
            }
            StmtKind::If(condition, then, otherwise) => {
                self.expr(condition);
                for block in Some(then).into_iter().chain(otherwise) {
                    self.list(&block.statements);
                    self.visible.truncate(outer);
                }
            }
            StmtKind::Try(block, handlers) => {
                for block in [block].into_iter().chain(handlers.iter().map(|handler| &handler.body)) {
                    self.list(&block.statements);
                    self.visible.truncate(outer);
                }
            }
            _ => walk_stmt(self, stmt),
        }
        self.visible.truncate(outer);
    }

    fn expr(&mut self, expr: &Expr) {
        let is_derived = |place: &Expr| as_local(place).is_some_and(|it| self.roots.contains_key(&it));
        let is_whole = heap::freed(self.program, expr).or(heap::null_test(expr).map(|(it, _)| it));
        match &expr.kind {
            _ if is_whole.is_some_and(|pointer| as_local(pointer).is_some() && !is_derived(pointer)) => {}
            ExprKind::Local(local) if expr.ty.as_pointer().is_some() => {
                self.spoiled
                    .extend(self.roots.get(local).or((!is_vector(self.program, expr)).then_some(local)));
            }
            ExprKind::Deref(pointer) => self.indexed(pointer),
            ExprKind::Index(base, index) => self.indexed_at(base, index),
            ExprKind::Assign(place, value) if is_derived(place) => self.indexed(value),
            ExprKind::Update(update) if is_derived(&update.place) => {
                self.indexed_at(&update.place, &update.value)
            }
            ExprKind::Binary(_, left, right)
                if right.ty.as_pointer().is_some()
                    && self.root(left).is_some()
                    && self.root(left) == self.root(right) =>
            {
                self.indexed(left);
                self.indexed(right);
            }
            ExprKind::Call(callee, arguments) => {
                let Function { declaration, space, .. } = &self.program[*callee];
                let takes_slices = declaration
                    .mapping
                    .as_ref()
                    .map_or(*space != Space::Device, |it| mapping::has(it, &["to", "from"]));
                for argument in arguments {
                    // Pointers into a vector follow its elements when it is moved or swapped.
                    let can_move = is_vector(self.program, argument)
                        && argument.ty.as_pointer().is_some_and(|it| !it.is_const)
                        && heap::vector_use(self.program, expr).is_none()
                        && !heap::is_bound(self.program, &self.program[*callee]);
                    EachExpr(|part| self.spoiled.extend(as_local(part).filter(|_| can_move))).expr(argument);
                    if takes_slices {
                        self.indexed(without_pointer_casts(argument))
                    } else {
                        self.expr(argument)
                    }
                }
            }
            _ => walk_expr(self, expr),
        }
    }
}
