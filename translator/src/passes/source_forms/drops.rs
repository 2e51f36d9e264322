//! Finds the classes whose destructor can be Rust's `Drop`.
//!
//! Such a struct is not `Copy`, so memory cannot hold it. Each of its objects must be a plain variable or
//! a field of another such struct, made by a call or a literal, and only ever lent or returned.

use std::collections::BTreeSet;

use super::{Implementation, Trait};
use crate::ir::forms::{Forms, mapped_call};
use crate::ir::query::{as_local, needs_destroy, referent, root};
use crate::ir::walk::*;
use crate::ir::*;
use crate::passes::devices::Devices;
use crate::passes::placement::{Holding, Placement};

/// The structs that own what they hold, and the placement of a program in which they are plain values.
pub fn place(program: &mut Program, devices: &Devices) -> (Placement, BTreeSet<RecordId>) {
    let is_candidate = |&id: &RecordId| {
        let Record { declaration, destructor, is_union, .. } = &program[id];
        let is_own = declaration.mapping.is_none() && !program[declaration.at.file].is_library;
        is_own && !is_union && !devices.holds(id) && destructor.is_some_and(|it| program[it].body.is_some())
    };
    let mut owners: BTreeSet<RecordId> =
        (0..program.records.len()).map(RecordId).filter(is_candidate).collect();
    while !owners.is_empty() {
        if !remove_unfit(program, &mut owners) {
            continue;
        }
        let mut trial = program.clone();
        simplify(&mut trial, &owners);
        let special: Vec<Record> = owners.iter().map(|&id| trial[id].clone()).collect();
        for &id in &owners {
            let record = &mut trial[id];
            (record.copy_constructor, record.move_constructor, record.destructor) = (None, None, None);
        }
        let placement = Placement::of(&trial, devices);
        let in_memory = kept_in_memory(&trial, &placement, &owners);
        if in_memory.is_empty() {
            owners.iter().zip(special).for_each(|(&id, record)| trial[id] = record);
            *program = trial;
            return (placement, owners);
        }
        owners.retain(|id| !in_memory.contains(id));
    }
    (Placement::of(program, devices), owners)
}

/// The destructors that do something, as the methods of `Drop`. The others are left out.
pub fn implementations(
    program: &mut Program,
    owners: &BTreeSet<RecordId>,
) -> Vec<(FunctionId, Implementation)> {
    let mut found = Vec::new();
    for &id in owners {
        let Some(destructor) = program[id].destructor else { continue };
        if program[destructor]
            .body
            .take_if(|it| it.statements.is_empty() && it.closing_comments.is_empty())
            .is_some()
        {
            program[destructor].declaration.mapping = Some(String::new());
        }
        found.push((destructor, Implementation { of: Trait::Drop, on: Type::Record(id), operand: None }));
    }
    found
}

/// The struct that a type is, points to or is an array of.
fn record_in(ty: &Type) -> Option<RecordId> {
    match ty {
        Type::Record(id) => Some(*id),
        Type::Pointer(pointer) => record_in(&pointer.pointee),
        Type::Array(element, _) => record_in(element),
        _ => None,
    }
}

/// The call at the end of a destructor that destroys a field, with the field's position.
fn destroyed_field(program: &Program, stmt: &Stmt) -> Option<usize> {
    let StmtKind::Expr(Expr { kind: ExprKind::Call(callee, this), .. }) = &stmt.kind else { return None };
    let Expr { kind: ExprKind::Field(base, position), ty: Type::Record(class), .. } = referent(this.first()?)
    else {
        return None;
    };
    let is_own = matches!(&base.kind, ExprKind::Deref(this) if as_local(this) == Some(LocalId(0)));
    (is_own && program[class].destructor == Some(*callee)).then_some(position)
}

/// How many statements of a destructor come before it destroys its fields, if it always does.
fn own_statements(program: &Program, id: RecordId) -> Option<usize> {
    let body = &program[program[id].destructor?].body.as_ref()?.statements;
    let fields =
        (0..program[id].fields.len()).filter(|&at| needs_destroy(program, &program[id].fields[at].ty));
    let own = body.len().checked_sub(fields.clone().count())?;
    let destroyed = body[own..].iter().map(|stmt| destroyed_field(program, stmt));
    destroyed.eq(fields.rev().map(Some)).then_some(own)
}

/// The variable that a function hands over as its result without destroying it.
fn disowned(program: &Program, value: &Expr) -> Option<Expr> {
    let (_, this) = mapped_call(program, value).filter(|(mapping, _)| mapping.contains("disown"))?;
    Some(referent(this.first()?)).filter(|object| as_local(object).is_some())
}

/// Says whether all could stay.
fn remove_unfit(program: &Program, owners: &mut BTreeSet<RecordId>) -> bool {
    let mut check = Check { program, owners, unfit: BTreeSet::new(), locals: &[] };
    for (index, record) in program.records.iter().enumerate() {
        let is_owner = owners.contains(&RecordId(index));
        for Field { ty, .. } in &record.fields {
            match ty {
                Type::Record(class) if is_owner && owners.contains(class) => {}
                _ if is_owner && needs_destroy(program, ty) => _ = check.unfit.insert(RecordId(index)),
                _ => check.refuse(ty),
            }
        }
        check.unfit.extend(
            (is_owner && own_statements(program, RecordId(index)).is_none()).then_some(RecordId(index)),
        );
    }
    let records = program.records.iter().map(|record| &record.declaration);
    let declarations = records.chain(program.functions.iter().map(|function| &function.declaration));
    for argument in declarations.filter(|it| it.mapping.is_some()).flat_map(|it| &it.template_arguments) {
        if let TemplateArgument::Type(ty) = argument {
            check.refuse(ty);
        }
    }
    program.globals.iter().for_each(|global| check.refuse(&global.ty));
    let bodies = || program.functions.iter().flat_map(|function| &function.body);
    let can_catch =
        bodies().any(|body| any_stmt(&body.statements, |stmt| matches!(stmt.kind, StmtKind::Try(..))));
    for (index, function) in program.functions.iter().enumerate() {
        let Some(Block { statements, .. }) = &function.body else { continue };
        let class = function.role.record().filter(|class| owners.contains(class));
        let is_destructor = class.is_some_and(|class| program[class].destructor == Some(FunctionId(index)));
        let own = class.filter(|_| is_destructor).and_then(|class| own_statements(program, class));
        check.locals = &function.locals;
        check.list(&statements[..own.unwrap_or(statements.len())]);
        // C++ does not destroy an object whose constructor throws.
        let is_at_once = matches!(statements[..], [Stmt { kind: StmtKind::Return(_), .. }]);
        check.unfit.extend(
            class.filter(|_| matches!(function.role, Role::Constructor(_)) && can_catch && !is_at_once),
        );
        let owned =
            function.parameters.iter().map(|&it| &function[it].ty).filter(|ty| needs_destroy(program, ty));
        owned.clone().filter(|_| owned.clone().count() > 1).for_each(|ty| check.refuse(ty));
        if !matches!(function.result, Type::Record(_)) {
            check.refuse(&function.result);
        }
    }
    let (unfit, count) = (check.unfit, owners.len());
    owners.retain(|id| !unfit.contains(id));
    owners.len() == count
}

/// Refuses the struct of each expression that is not where an owner's value may be.
struct Check<'a> {
    program: &'a Program,
    owners: &'a BTreeSet<RecordId>,
    unfit: BTreeSet<RecordId>,
    locals: &'a [Local],
}

impl Check<'_> {
    fn refuse(&mut self, ty: &Type) {
        match ty {
            Type::Function(signature) => {
                signature.parameters.iter().chain([&signature.result]).for_each(|it| self.refuse(it))
            }
            _ => self.unfit.extend(record_in(ty)),
        }
    }

    fn is_owner(&self, ty: &Type) -> bool {
        matches!(ty, Type::Record(id) if self.owners.contains(id))
    }

    /// A value that goes to its one owner.
    fn moved(&mut self, value: &Expr) {
        match &value.kind {
            _ if !self.is_owner(&value.ty) => self.expr(value),
            ExprKind::Zero => {}
            ExprKind::Aggregate(parts) => parts.iter().for_each(|part| self.moved(part)),
            ExprKind::Call(callee, arguments) if self.program[*callee].body.is_some() => {
                self.call(*callee, arguments)
            }
            _ => self.expr(value),
        }
    }

    /// An object whose field is used, or that is lent.
    fn lent(&mut self, place: &Expr) {
        match &place.kind {
            _ if !self.is_owner(&place.ty) => self.expr(place),
            ExprKind::Local(_) => {}
            ExprKind::Deref(pointer) if as_local(pointer).is_some() => {}
            ExprKind::Field(base, _) => self.lent(base),
            _ => self.expr(place),
        }
    }

    fn call(&mut self, callee: FunctionId, arguments: &[Expr]) {
        let function = &self.program[callee];
        let is_destructor =
            function.role.record().is_some_and(|it| self.program[it].destructor == Some(callee));
        for (position, argument) in arguments.iter().enumerate() {
            let object = referent(argument);
            if function.body.is_none() || is_destructor {
                self.expr(argument);
            } else if argument.ty.as_pointer().is_some() && self.is_owner(&object.ty) {
                self.lent(&object);
                // A `&` lasts for the whole call, where a copy would have been made at once.
                let holder = root(&object);
                let holder =
                    as_local(if let ExprKind::Deref(pointer) = &holder.kind { pointer } else { holder });
                let may_change = |other: &Expr| {
                    any_expr(other, |part| as_local(part) == holder)
                        && any_expr(other, |it| {
                            matches!(it.kind, ExprKind::Sequence(..)) || self.can_change(it)
                        })
                };
                if arguments.iter().enumerate().any(|(at, other)| at != position && may_change(other)) {
                    self.refuse(&object.ty);
                }
            } else {
                self.moved(argument);
            }
        }
    }

    fn can_change(&self, expr: &Expr) -> bool {
        let is_writable = |argument: &Expr| argument.ty.as_pointer().is_some_and(|pointer| !pointer.is_const);
        matches!(&expr.kind, ExprKind::Call(_, arguments) if arguments.iter().any(is_writable))
    }
}

impl Visit for Check<'_> {
    fn stmt(&mut self, stmt: &Stmt) {
        match &stmt.kind {
            StmtKind::Let(local, value) => {
                let Local { ty, kind, name, .. } = &self.locals[local.0];
                // Rust would drop what C++ has only built on its way to another owner.
                if !self.is_owner(ty) || *kind != LocalKind::Variable && name != "this" {
                    self.refuse(ty);
                }
                value.iter().for_each(|value| self.moved(value));
            }
            StmtKind::Return(Some(value)) => {
                let is_built =
                    as_local(value).is_some_and(|local| self.locals[local.0].kind == LocalKind::Result);
                if !self.is_owner(&value.ty) || !is_built && disowned(self.program, value).is_none() {
                    self.moved(value);
                }
            }
            StmtKind::Try(_, handlers) => {
                handlers
                    .iter()
                    .flat_map(|it| it.catches.iter().flatten())
                    .for_each(|(ty, _)| self.refuse(ty));
                walk_stmt(self, stmt);
            }
            _ => walk_stmt(self, stmt),
        }
    }

    fn expr(&mut self, expr: &Expr) {
        self.refuse(&expr.ty);
        match &expr.kind {
            ExprKind::Field(base, _) => self.lent(base),
            ExprKind::Call(callee, arguments) => self.call(*callee, arguments),
            ExprKind::SizeOf(ty, _) => self.refuse(ty),
            _ => walk_expr(self, expr),
        }
    }
}

/// Leaves to Rust what it does by itself: destroying fields, and moving a result out.
fn simplify(program: &mut Program, owners: &BTreeSet<RecordId>) {
    for &id in owners {
        if let (Some(own), Some(destructor)) = (own_statements(program, id), program[id].destructor) {
            program[destructor].body.iter_mut().for_each(|body| body.statements.truncate(own));
        }
    }
    let is_owner = |ty: &Type| matches!(ty, Type::Record(id) if owners.contains(id));
    let mut forms = Forms::default();
    each_body(program, |program, id, body| {
        RewriteLists(|list| {
            for stmt in list {
                if let StmtKind::Let(local, value @ None) = &mut stmt.kind
                    && is_owner(&program[id][*local].ty)
                {
                    *value = Some(Expr::new(ExprKind::Zero, program[id][*local].ty.clone(), stmt.at));
                }
            }
        })
        .list(&mut body.statements);
        RewriteExprs(|expr| {
            if is_owner(&expr.ty) {
                *expr = disowned(program, expr)
                    .unwrap_or_else(|| written_out(program, &mut forms, owners, take(expr)));
            }
        })
        .list(&mut body.statements);
    });
}

/// A value that names all of its fields, since only a type in memory has a zero.
fn written_out(program: &mut Program, forms: &mut Forms, owners: &BTreeSet<RecordId>, value: Expr) -> Expr {
    let (mut parts, id) = match (&value.kind, &value.ty) {
        (ExprKind::Zero, Type::Record(id)) if owners.contains(id) => (Vec::new(), *id),
        (ExprKind::Aggregate(parts), Type::Record(id)) => (parts.clone(), *id),
        _ => return value,
    };
    for position in parts.len()..program[id].fields.len() {
        let zero = Expr::new(ExprKind::Zero, program[id].fields[position].ty.clone(), value.at);
        parts.push(written_out(program, forms, owners, zero));
    }
    let is_zero =
        |part: &Expr| matches!(part.kind, ExprKind::Zero | ExprKind::Int(0, _) | ExprKind::Float(0.0));
    match parts.first().filter(|_| parts.iter().all(is_zero)).cloned() {
        Some(first) => {
            parts[0] = forms.pure_call(program, texts::TYPED, vec![first.clone()], first.ty, value.at)
        }
        None if parts.is_empty() => {
            return forms.pure_call(program, "$Path {}", Vec::new(), value.ty, value.at);
        }
        None => {}
    }
    Expr { kind: ExprKind::Aggregate(parts), ..value }
}

/// The structs of which some object is pointed to after all.
fn kept_in_memory(
    program: &Program,
    placement: &Placement,
    owners: &BTreeSet<RecordId>,
) -> BTreeSet<RecordId> {
    let mut kept = BTreeSet::new();
    for (index, function) in program.functions.iter().enumerate().filter(|(_, it)| it.body.is_some()) {
        for (number, local) in function.locals.iter().enumerate() {
            let is_value = match placement.holding(FunctionId(index), LocalId(number)) {
                Holding::Plain => {
                    local.ty.as_pointer().is_none() || !function.parameters.contains(&LocalId(number))
                }
                holding => matches!(holding, Holding::Copied | Holding::Borrowed),
            };
            kept.extend(record_in(&local.ty).filter(|id| !is_value && owners.contains(id)));
        }
    }
    kept
}
