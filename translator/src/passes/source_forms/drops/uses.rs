//! Refuses the structs whose objects are copied, stored or pointed to in ways that an owner cannot be.

use std::collections::BTreeSet;

use super::{disowned, own_statements, record_in};
use crate::ir::query::{as_local, can_catch, needs_destroy, referent, root};
use crate::ir::walk::*;
use crate::ir::*;

/// Says whether all could stay.
pub fn remove_unfit(program: &Program, owners: &mut BTreeSet<RecordId>) -> bool {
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
    let can_catch = can_catch(program);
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
