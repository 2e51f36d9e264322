//! Turns pointers that only ever point into one array into indexes of it.
//!
//! `const float *row = a + i * n; row[j]` becomes `row = i * n; a[row + j]`. The array is then named
//! by one variable alone, which can be a slice.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::{heap, vector_members};
use crate::ir::forms::Forms;
use crate::ir::query::*;
use crate::ir::walk::*;
use crate::ir::*;
use crate::passes::placement::without_const_casts;

pub fn run(program: &mut Program, forms: &mut Forms, id: FunctionId, body: &mut Block) {
    let mut roots = derived_pointers(program, &program[id], body);
    if roots.is_empty() {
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
    let (mut indexes, mut changes) = (HashMap::new(), Changes::default());
    changes.list(&body.statements);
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

fn number(value: i128, at: Location) -> Expr {
    Expr::int(value, Type::I64, at)
}

/// Whether a pointer is one to a vector, rather than to its elements.
fn is_vector(program: &Program, pointer: &Expr) -> bool {
    pointer.ty.as_pointer().is_some_and(|it| vector_members::vector_element(program, &it.pointee).is_some())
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
        ExprKind::Call(callee, this) if vector_members::is_bound(program, &program[*callee]) => {
            let vector = referent(&this[0]);
            Some((
                pointer,
                as_local(if let ExprKind::Deref(reference) = &vector.kind { reference } else { &vector })?,
            ))
        }
        _ => None,
    }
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
                        && !vector_members::is_bound(self.program, &self.program[*callee]);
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

struct Rewriter<'a> {
    program: &'a mut Program,
    forms: &'a mut Forms,
    roots: BTreeMap<LocalId, LocalId>,
    firsts: HashMap<LocalId, Expr>,
    /// What stands for each pointer: its index variable, or the value that never changes.
    indexes: HashMap<LocalId, Expr>,
    changes: Changes,
}

/// The variables that may change after their declaration.
#[derive(Default)]
struct Changes {
    ever: HashSet<LocalId>,
    /// Without the counters that only their own loop's step changes, after the body's variables are gone.
    within_scope: HashSet<LocalId>,
}

impl Visit for Changes {
    fn stmt(&mut self, stmt: &Stmt) {
        match &stmt.kind {
            StmtKind::Loop(repeat)
                if let [Stmt { kind: StmtKind::Let(counter, _), .. }] = repeat.setup[..]
                    && let Some(Expr { kind: ExprKind::Update(step), .. }) = &repeat.step
                    && as_local(&step.place) == Some(counter) =>
            {
                self.ever.insert(counter);
                self.list(&repeat.setup);
                repeat.condition.iter().chain([&step.value]).for_each(|part| self.expr(part));
                self.list(&repeat.body.statements);
            }
            _ => walk_stmt(self, stmt),
        }
    }

    fn expr(&mut self, expr: &Expr) {
        let place =
            if let ExprKind::AddressOf(place) = &expr.kind { Some(&**place) } else { assigned_place(expr) };
        self.ever.extend(place.and_then(as_local));
        self.within_scope.extend(place.and_then(as_local));
        walk_expr(self, expr);
    }
}

impl Rewriter<'_> {
    /// The root of a pointer expression that names a derived pointer.
    fn derived(&self, pointer: &Expr) -> Option<LocalId> {
        pointer.ty.as_pointer()?;
        self.roots.get(&origin(self.program, pointer)?.1).copied()
    }

    fn combined(&mut self, op: BinaryOp, base: &Expr, offset: &Expr) -> Expr {
        let (base, mut offset) = (self.offset(base), offset.clone());
        self.expr(&mut offset);
        match (&base.kind, &offset.kind, op) {
            (ExprKind::Int(0, _), _, BinaryOp::Add) => offset,
            (_, ExprKind::Int(0, _), _) => base,
            (_, ExprKind::Int(back @ ..0, _), BinaryOp::Add) => {
                wide(BinaryOp::Sub, base, number(-back, offset.at), Type::I64)
            }
            _ => wide(op, base, offset, Type::I64),
        }
    }

    /// The index of the element that a pointer names.
    fn offset(&mut self, pointer: &Expr) -> Expr {
        match &without_const_casts(pointer).kind {
            ExprKind::Local(local) if let Some(index) = self.indexes.get(local) => {
                Expr { at: pointer.at, ..index.clone() }
            }
            ExprKind::Binary(op, base, offset) => self.combined(*op, base, offset),
            ExprKind::AddressOf(place) if let ExprKind::Index(base, offset) = &place.kind => {
                self.combined(BinaryOp::Add, base, offset)
            }
            ExprKind::Sequence(statements, value) => {
                let mut statements = statements.clone();
                self.list(&mut statements);
                Expr::sequence(statements, self.offset(value))
            }
            ExprKind::Call(callee, this) if self.program[*callee].declaration.name.ends_with("end") => {
                vector_members::size(self.program, self.forms, this[0].clone())
            }
            _ => number(0, pointer.at),
        }
    }

    fn element(&mut self, root: LocalId, index: Expr, ty: Type) -> Expr {
        let base = match self.firsts[&root].clone() {
            Expr { kind: ExprKind::Call(_, this), ty, .. } => {
                vector_members::data(self.program, self.forms, this[0].clone(), ty)
            }
            first => first,
        };
        let at = index.at;
        Expr::new(ExprKind::Index(Box::new(base), Box::new(index)), ty, at)
    }
}

fn wide(op: BinaryOp, left: Expr, right: Expr, ty: Type) -> Expr {
    let at = left.at;
    Expr::new(ExprKind::Binary(op, Box::new(to_index(left)), Box::new(to_index(right))), ty, at)
}

fn to_index(value: Expr) -> Expr {
    match value.kind {
        ExprKind::Int(literal, _) => number(Type::I64.wrap(literal), value.at),
        _ => value.cast(&Type::I64),
    }
}

impl VisitMut for Rewriter<'_> {
    fn list(&mut self, list: &mut Vec<Stmt>) {
        for mut stmt in std::mem::take(list) {
            let declared =
                if let StmtKind::Let(pointer, value) = &stmt.kind { Some((*pointer, value)) } else { None };
            let Some((index, (pointer, value))) =
                declared.and_then(|it| Some((as_local(self.indexes.get(&it.0)?)?, it)))
            else {
                self.stmt(&mut stmt);
                list.push(stmt);
                continue;
            };
            let is_settled = |changes: &Changes, offset: &Expr| match offset.kind {
                ExprKind::Local(variable) => !changes.within_scope.contains(&variable),
                ref kind => matches!(kind, ExprKind::Int(..)),
            };
            match value.as_ref().map(|value| self.offset(value)) {
                Some(offset)
                    if !self.changes.ever.contains(&pointer) && is_settled(&self.changes, &offset) =>
                {
                    self.indexes.insert(pointer, offset);
                    splice(list, stmt.comments, Vec::new(), stmt.at);
                }
                offset => list.push(Stmt { kind: StmtKind::Let(index, offset.map(to_index)), ..stmt }),
            }
        }
    }

    fn expr(&mut self, expr: &mut Expr) {
        let (ty, is_volatile) = (expr.ty.clone(), expr.is_volatile);
        let index_of =
            |this: &Self, place: &Expr| as_local(place).and_then(|it| this.indexes.get(&it)).cloned();
        *expr = match &expr.kind {
            ExprKind::Deref(pointer) if let Some(root) = self.derived(pointer) => {
                let index = self.offset(pointer);
                Expr { is_volatile, ..self.element(root, index, ty) }
            }
            ExprKind::Index(base, offset) if let Some(root) = self.derived(base) => {
                let index = self.combined(BinaryOp::Add, base, offset);
                Expr { is_volatile, ..self.element(root, index, ty) }
            }
            ExprKind::Assign(place, value) if let Some(index) = index_of(self, place) => {
                let value = to_index(self.offset(value));
                Expr::new(ExprKind::Assign(Box::new(index), Box::new(value)), Type::I64, expr.at)
            }
            ExprKind::Update(update) if let Some(place) = index_of(self, &update.place) => {
                let mut value = update.value.clone();
                self.expr(&mut value);
                let update =
                    Update { place, value: to_index(value), computed_in: Type::I64, ..(**update).clone() };
                Expr::new(ExprKind::Update(Box::new(update)), Type::I64, expr.at)
            }
            ExprKind::Binary(op, left, right)
                if right.ty.as_pointer().is_some()
                    && self.derived(left).or(self.derived(right)).is_some() =>
            {
                let (left, right) = (self.offset(left), self.offset(right));
                match (op, &right.kind) {
                    (BinaryOp::Sub, ExprKind::Int(0, _)) => to_index(left),
                    _ => wide(*op, left, right, ty),
                }
            }
            _ if let Some(root) = self.derived(expr) => {
                let (index, element) = (self.offset(expr), referent(expr).ty);
                self.element(root, index, element).address(false).cast(&ty)
            }
            _ => return walk_expr_mut(self, expr),
        };
    }
}
