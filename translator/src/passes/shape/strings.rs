//! Makes `&str` of the C strings that only literals feed, and that are only read as text.
//!
//! Variables, parameters and results that pass a string among them change together, or not at all.

use std::collections::{HashMap, HashSet};

use crate::ir::*;
use crate::passes::devices::Devices;
use crate::passes::forms::{Forms, mapped_call};
use crate::passes::query::{ends, without_pointer_casts};
use crate::passes::walk::*;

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

fn is_text(ty: &Type) -> bool {
    is_characters(ty) || ty.as_pointer().is_some_and(|pointer| pointer.pointee == Type::int(8, true))
}

/// The length of an array of pointers to text.
fn table_length(ty: &Type) -> Option<u64> {
    match ty {
        Type::Array(element, length) if is_text(element) && !is_characters(element) => Some(*length),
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

/// Whether a library function only reads the text that an argument points to.
fn reads_text(function: &Function, position: usize) -> bool {
    let Some(template) = &function.declaration.mapping else { return false };
    match position.checked_sub(usize::from(matches!(function.role, Role::Method(_)))) {
        _ if position >= function.parameters.len() => template.contains("$rest"),
        Some(number) => number < 10 && template.contains(&format!("$s{number}")),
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

/// The slot that an expression reads, and the index if that holds a table.
fn slot_of(function: FunctionId, expr: &Expr) -> Option<(Slot, Option<&Expr>)> {
    match &expr.kind {
        ExprKind::Index(table, index) if table_length(&table.ty).is_some() => {
            Some((slot_of(function, table)?.0, Some(&**index)))
        }
        _ if !is_text(&expr.ty) && table_length(&expr.ty).is_none() => None,
        ExprKind::Local(local) => Some((Slot::Local(function, *local), None)),
        ExprKind::Global(global) => Some((Slot::Global(*global), None)),
        ExprKind::Call(callee, _) => Some((Slot::Result(*callee), None)),
        _ => None,
    }
}

/// The slots that a value may come from; none if it may be anything but ASCII text.
fn origins(program: &Program, function: FunctionId, value: &Expr) -> Option<Vec<Slot>> {
    let all = |parts: &[&Expr]| {
        let found: Option<Vec<_>> = parts.iter().map(|part| origins(program, function, part)).collect();
        Some(found?.concat())
    };
    let value = peeled(value);
    match &value.kind {
        ExprKind::String(bytes) => {
            let is_cut = matches!(value.ty, Type::Array(_, length) if length <= bytes.len() as u64);
            (bytes.iter().all(|byte| (1..128).contains(byte)) && !is_cut).then(Vec::new)
        }
        ExprKind::Conditional(_, then, otherwise) => all(&[then, otherwise]),
        ExprKind::Aggregate(parts) if table_length(&value.ty) == Some(parts.len() as u64) => {
            all(&parts.iter().collect::<Vec<_>>())
        }
        _ if let Some((template, _)) = mapped_call(program, value) => {
            SOURCES.iter().any(|source| source.0 == template).then(Vec::new)
        }
        _ => Some(vec![slot_of(function, value)?.0]),
    }
}

/// Finds the slots that must stay pointers.
struct Survey<'a> {
    program: &'a Program,
    function: FunctionId,
    links: HashMap<Slot, Vec<Slot>>,
    pointers: Vec<Slot>,
    /// Those that a borrowed string could not stand in.
    lasting: Vec<Slot>,
}

impl Survey<'_> {
    /// A value that is read as text, into a slot or by the library.
    fn flow(&mut self, target: Option<Slot>, value: &Expr) {
        let Some(origins) = origins(self.program, self.function, value) else {
            self.pointers.extend(target);
            return self.expr(value);
        };
        for origin in origins {
            self.links.entry(origin).or_default().extend(target);
            target.into_iter().for_each(|target| self.links.entry(target).or_default().push(origin));
        }
        target.into_iter().for_each(|target| _ = self.links.entry(target).or_default());
        self.operands(value);
    }

    /// What a string is chosen or computed from.
    fn operands(&mut self, value: &Expr) {
        let value = peeled(value);
        match &value.kind {
            ExprKind::Conditional(condition, then, otherwise) => {
                self.expr(condition);
                self.operands(then);
                self.operands(otherwise);
            }
            ExprKind::Aggregate(parts) => parts.iter().for_each(|part| self.operands(part)),
            ExprKind::Index(_, index) => self.expr(index),
            ExprKind::Call(callee, arguments) => self.arguments(*callee, arguments),
            _ => {}
        }
    }

    fn arguments(&mut self, callee: FunctionId, arguments: &[Expr]) {
        let function = &self.program[callee];
        for (position, argument) in arguments.iter().enumerate() {
            match function.parameters.get(position) {
                Some(&parameter) if function.body.is_some() && is_text(&function[parameter].ty) => {
                    self.flow(Some(Slot::Local(callee, parameter)), argument)
                }
                _ if is_text(&argument.ty) && reads_text(function, position) => self.flow(None, argument),
                _ => self.expr(argument),
            }
        }
    }

    /// The slots that are linked to these, and these.
    fn reached(&self, mut pending: Vec<Slot>) -> HashSet<Slot> {
        let mut reached = HashSet::new();
        while let Some(slot) = pending.pop() {
            if reached.insert(slot) {
                pending.extend(self.links.get(&slot).into_iter().flatten());
            }
        }
        reached
    }

    /// Whether the declaration of a slot allows a `&str`.
    fn can_change(&self, slot: Slot, is_free: &[bool]) -> bool {
        match slot {
            Slot::Local(function, local) => {
                (is_free[function.0] || !self.program[function].parameters.contains(&local))
                    && matches!(self.program[function][local].kind, LocalKind::Variable | LocalKind::Result)
            }
            Slot::Result(function) => {
                let Function { body, returns_reference, .. } = &self.program[function];
                is_free[function.0]
                    && !returns_reference
                    && body.as_ref().is_some_and(|body| ends(self.program, &body.statements))
            }
            Slot::Global(global) => {
                let is_literal = |part: &Expr| literal(part).is_some();
                self.program[global].declaration.mapping.is_none()
                    && matches!(self.program[global].storage, Storage::Host | Storage::Value)
                    && first_value(self.program, global).is_some_and(|value| {
                        origins(self.program, self.function, value).is_some()
                            && match &value.kind {
                                ExprKind::Aggregate(parts) => parts.iter().all(is_literal),
                                _ => is_literal(value),
                            }
                    })
            }
        }
    }
}

impl Visit for Survey<'_> {
    fn stmt(&mut self, stmt: &Stmt) {
        let function = &self.program[self.function];
        match &stmt.kind {
            StmtKind::Let(local, value) => {
                let (slot, ty) = (Slot::Local(self.function, *local), &function[*local].ty);
                match value {
                    Some(value) if is_text(ty) || table_length(ty).is_some() => self.flow(Some(slot), value),
                    Some(value) => self.expr(value),
                    None => self.pointers.extend(matches!(ty, Type::Array(..)).then_some(slot)),
                }
            }
            StmtKind::Return(Some(value)) if is_text(&function.result) => {
                self.lasting.push(Slot::Result(self.function));
                self.flow(Some(Slot::Result(self.function)), value);
            }
            StmtKind::Return(None) => self.pointers.push(Slot::Result(self.function)),
            _ => walk_stmt(self, stmt),
        }
    }

    fn expr(&mut self, expr: &Expr) {
        self.pointers.extend(slot_of(self.function, expr).map(|found| found.0));
        match &expr.kind {
            ExprKind::Assign(place, value)
                if let (ExprKind::Local(local), Type::Pointer(_)) = (&place.kind, &place.ty)
                    && is_text(&place.ty) =>
            {
                let slot = Slot::Local(self.function, *local);
                self.lasting.extend(self.program[self.function].parameters.contains(local).then_some(slot));
                self.flow(Some(slot), value);
            }
            ExprKind::Call(callee, arguments) => self.arguments(*callee, arguments),
            _ => walk_expr(self, expr),
        }
    }
}

/// The slots that become `&str`, each with whether it must be `'static`.
fn survey(program: &Program, is_free: &[bool], on_device: &[bool]) -> HashMap<Slot, bool> {
    let mut survey = Survey {
        program,
        function: FunctionId(0),
        links: HashMap::new(),
        pointers: Vec::new(),
        lasting: Vec::new(),
    };
    for (index, function) in program.functions.iter().enumerate() {
        let Some(body) = &function.body else { continue };
        survey.function = FunctionId(index);
        if on_device[index] {
            EachExpr(|expr| survey.pointers.extend(slot_of(FunctionId(index), expr).map(|found| found.0)))
                .list(&body.statements);
        } else {
            survey.list(&body.statements);
        }
    }
    for value in program.globals.iter().filter_map(|global| global.initializer.as_ref()) {
        EachExpr(|expr| survey.pointers.extend(slot_of(survey.function, expr).map(|found| found.0)))
            .expr(value);
    }
    let fixed = survey.links.keys().copied().filter(|&slot| !survey.can_change(slot, is_free));
    let pointers = survey.reached(fixed.chain(survey.pointers.iter().copied()).collect());
    let lasting = survey.reached(survey.lasting.clone());
    let strings = survey.links.keys().filter(|slot| !pointers.contains(slot));
    strings.map(|&slot| (slot, lasting.contains(&slot) && !matches!(slot, Slot::Global(_)))).collect()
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

struct Rewrite<'a> {
    strings: &'a HashMap<Slot, bool>,
    forms: &'a mut Forms,
    program: &'a mut Program,
    function: FunctionId,
}

impl Rewrite<'_> {
    /// The new type of a slot that has one.
    fn new_type(&mut self, slot: Slot, old: &Type, at: Location) -> Option<Type> {
        let template = if *self.strings.get(&slot)? { STATIC } else { BORROWED };
        let ty = self.forms.ty(self.program, template, None, at);
        Some(table_length(old).map_or(ty.clone(), |length| Type::Array(Box::new(ty), length)))
    }

    fn constant(&mut self, id: GlobalId) {
        let Some(mut value) = first_value(self.program, id).cloned() else { return };
        let old = self.program[id].ty.clone();
        let Some(ty) = self.new_type(Slot::Global(id), &old, value.at) else { return };
        self.convert(&mut value, &ty);
        let global = &mut self.program[id];
        (global.ty, global.spelling, global.storage) = (ty, Spelling::Canonical, Storage::Value);
        if let Some(Expr { kind: ExprKind::Call(outlined, _), .. }) = global.initializer.replace(value) {
            self.program[outlined].body = None;
            self.program[outlined].declaration.mapping = Some("()".into());
        }
    }

    fn declarations(&mut self) {
        let (id, at) = (self.function, self.program[self.function].declaration.at);
        for local in (0..self.program[id].locals.len()).map(LocalId) {
            if self.strings.contains_key(&Slot::Local(id, local))
                && let Some(ty) =
                    self.new_type(Slot::Local(id, local), &self.program[id][local].ty.clone(), at)
            {
                (self.program[id][local].ty, self.program[id][local].spelling) = (ty, Spelling::Canonical);
            }
        }
        if let Some(ty) = self.new_type(Slot::Result(id), &Type::Void, at) {
            (self.program[id].result, self.program[id].result_spelling) = (ty, Spelling::Canonical);
        }
    }

    /// Rewrites a value that goes into a slot.
    fn store(&mut self, slot: Slot, value: &mut Expr) {
        match self.new_type(slot, &value.ty, value.at) {
            Some(ty) => self.convert(value, &ty),
            None => self.expr(value),
        }
    }

    fn convert(&mut self, value: &mut Expr, ty: &Type) {
        *value = peeled(value).clone();
        let (at, source) = (value.at, mapped_call(self.program, value).map(|call| call.0));
        let twin = SOURCES.iter().find(|known| Some(known.0) == source);
        match (&mut value.kind, ty) {
            (ExprKind::Conditional(condition, then, otherwise), _) => {
                self.expr(condition);
                self.convert(then, ty);
                self.convert(otherwise, ty);
            }
            (ExprKind::Aggregate(parts), Type::Array(element, _)) => {
                parts.iter_mut().for_each(|part| self.convert(part, element))
            }
            (ExprKind::Index(table, index), _) => {
                table.ty = Type::Array(Box::new(ty.clone()), table_length(&table.ty).unwrap_or_default());
                self.expr(index);
            }
            _ => self.expr(value),
        }
        if let (Some(twin), ExprKind::Call(_, arguments)) = (twin, &mut value.kind) {
            *value = self.forms.pure_call(self.program, twin.1, std::mem::take(arguments), ty.clone(), at);
        }
        value.ty = ty.clone();
    }
}

impl VisitMut for Rewrite<'_> {
    fn stmt(&mut self, stmt: &mut Stmt) {
        match &mut stmt.kind {
            StmtKind::Let(local, value) => {
                let slot = Slot::Local(self.function, *local);
                if value.is_none() && self.strings.contains_key(&slot) {
                    *value = Some(Expr::new(ExprKind::String(Vec::new()), Type::Void, stmt.at));
                }
                value.iter_mut().for_each(|value| self.store(slot, value));
            }
            StmtKind::Return(Some(value)) => self.store(Slot::Result(self.function), value),
            _ => walk_stmt_mut(self, stmt),
        }
    }

    fn expr(&mut self, expr: &mut Expr) {
        match &mut expr.kind {
            ExprKind::Assign(place, value) if let ExprKind::Local(local) = place.kind => {
                self.store(Slot::Local(self.function, local), value);
                if is_str(self.program, &value.ty) {
                    (place.ty, expr.ty) = (value.ty.clone(), value.ty.clone());
                }
            }
            ExprKind::Call(callee, arguments) => {
                for (position, argument) in arguments.iter_mut().enumerate() {
                    let function = &self.program[*callee];
                    let is_string =
                        |origins: Vec<Slot>| origins.iter().all(|slot| self.strings.contains_key(slot));
                    match function.parameters.get(position) {
                        Some(&parameter) if function.declaration.mapping.is_none() => {
                            self.store(Slot::Local(*callee, parameter), argument)
                        }
                        _ if is_text(&argument.ty)
                            && reads_text(function, position)
                            && literal(argument).is_none()
                            && origins(self.program, self.function, argument).is_some_and(is_string) =>
                        {
                            let ty = self.forms.ty(self.program, BORROWED, None, argument.at);
                            self.convert(argument, &ty);
                        }
                        _ => self.expr(argument),
                    }
                }
            }
            _ => walk_expr_mut(self, expr),
        }
    }
}
