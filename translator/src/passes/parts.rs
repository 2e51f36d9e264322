//! Names a part of an object directly, where C++ goes through a reference to it.
//!
//! A reference that is returned or kept in a variable would be a pointer, and put the whole object in cells.

use std::collections::{HashMap, HashSet};

use super::changes::Changes;
use super::effects::Effects;
use super::{tidy, unused};
use crate::ir::query::{as_local, hoist, needs_destroy, referent, splice};
use crate::ir::walk::*;
use crate::ir::*;

/// Writes out the calls of accessors such as `float &operator[](int i) { return e[i]; }`.
pub fn write_out_accessors(program: &mut Program, effects: &Effects) {
    let mut parts: Vec<Option<Expr>> = program.functions.iter().map(returned_part).collect();
    if parts.iter().all(Option::is_none) {
        return;
    }

    for function in &program.functions {
        let mut note = EachExpr(|expr| match &expr.kind {
            ExprKind::Function(pointed_to) => parts[pointed_to.0] = None,
            ExprKind::Call(callee, arguments)
                if parts[callee.0].is_some() && has_order(function, effects, arguments) =>
            {
                parts[callee.0] = None
            }
            _ => {}
        });
        function.body.iter().for_each(|body| note.list(&body.statements));
    }
    rewrite_code(program, |_, expr| {
        if let ExprKind::Call(callee, arguments) = &mut expr.kind
            && let Some(part) = &parts[callee.0]
        {
            let (mut arguments, at) = (std::mem::take(arguments).into_iter(), expr.at);
            let mut part = part.clone();
            give_arguments(&mut part, &mut arguments, at);
            *expr = part.address(false).cast(&expr.ty);
        }
    });
    program.functions.iter_mut().zip(parts).filter(|it| it.1.is_some()).for_each(|it| unused::remove(it.0));
}

/// Whether one argument of an accessor may change another. Indexes are evaluated in another order.
fn has_order(caller: &Function, effects: &Effects, arguments: &[Expr]) -> bool {
    let varies = |argument: &&Expr| match argument.ty {
        Type::Pointer(_) => !query::is_fixed_place(caller, &referent(argument)),
        _ => !matches!(argument.kind, ExprKind::Int(..)),
    };
    arguments.iter().any(|it| effects.in_expr(it)) && arguments.iter().filter(varies).count() > 1
}

/// The part of its first parameter that a function returns, if its other parameters are the indexes, in order.
fn returned_part(function: &Function) -> Option<Expr> {
    let [Stmt { kind: StmtKind::Return(Some(result)), .. }] = &function.body.as_ref()?.statements[..] else {
        return None;
    };
    let (&object, indexes) = function.parameters.split_first().filter(|_| function.returns_reference)?;
    let (part, mut indexes) = (referent(result), indexes.iter().rev());
    let mut place = &part;
    loop {
        place = match &place.kind {
            ExprKind::Field(base, _) => base,
            ExprKind::Index(base, index) if matches!(base.ty, Type::Array(..)) => {
                let is_known = matches!(index.kind, ExprKind::Int(..))
                    || as_local(index).is_some_and(|it| Some(&it) == indexes.next());
                is_known.then_some(base)?
            }
            ExprKind::Deref(pointer) if !std::ptr::eq(place, &part) && indexes.next().is_none() => {
                let is_object =
                    as_local(pointer) == Some(object) && function[object].kind == LocalKind::Reference;
                return (is_object && !part.is_volatile).then(|| part.clone());
            }
            _ => return None,
        };
    }
}

/// Puts a call's arguments in the place of the parameters of a [`returned_part`].
fn give_arguments(place: &mut Expr, arguments: &mut impl Iterator<Item = Expr>, at: Location) {
    place.at = at;
    match &mut place.kind {
        ExprKind::Field(base, _) => give_arguments(base, arguments, at),
        ExprKind::Index(base, index) => {
            give_arguments(base, arguments, at);
            match as_local(index).and_then(|_| arguments.next()) {
                // Any integer can be an index, and widening keeps one in or out of bounds.
                Some(Expr { kind: ExprKind::Cast(narrow), ty: Type::U64 | Type::I64, .. })
                    if matches!(narrow.ty, Type::Int(IntType { bits: ..=64, .. })) =>
                {
                    *index = narrow
                }
                Some(argument) => **index = argument,
                None => index.at = at,
            }
        }
        _ => arguments.next().into_iter().for_each(|object| *place = referent(&object)),
    }
}

/// Replaces local references such as `float &p = ball.position[axis];` by what they name.
pub fn replace_references(program: &mut Program) {
    let mut has_changed = false;
    each_body(program, |program, id, body| {
        let is_reference = |stmt: &Stmt| matches!(stmt.kind, StmtKind::Let(it, Some(_)) if program[id][it].kind == LocalKind::Reference);
        if any_stmt(&body.statements, is_reference) {
            let (changes, kept) = (Changes::of(body), kept_pointers(body));
            let mut references = References { program, id, changes, kept, places: HashMap::new() };
            references.list(&mut body.statements);
            has_changed |= !references.places.is_empty();
        }
    });
    if has_changed {
        tidy::run(program);
    }
}

/// The variables with a use that neither follows them nor passes them to a function.
fn kept_pointers(body: &Block) -> HashSet<LocalId> {
    let mut uses: HashMap<LocalId, i64> = HashMap::new();
    EachExpr(|expr| {
        let (operands, change) = match &expr.kind {
            ExprKind::Deref(pointer) => (std::slice::from_ref(&**pointer), -1),
            ExprKind::Call(_, arguments) => (&arguments[..], -1),
            ExprKind::Local(_) => (std::slice::from_ref(expr), 1),
            _ => return,
        };
        let variables = operands.iter().filter_map(|it| as_local(query::without_pointer_casts(it)));
        variables.for_each(|variable| *uses.entry(variable).or_default() += change);
    })
    .list(&body.statements);
    uses.into_iter().filter(|(_, count)| *count > 0).map(|(variable, _)| variable).collect()
}

struct References<'a> {
    program: &'a mut Program,
    id: FunctionId,
    changes: Changes,
    kept: HashSet<LocalId>,
    places: HashMap<LocalId, Expr>,
}

impl References<'_> {
    /// Whether a place is within an object that stays where it is, and that need not be in cells.
    fn is_fixed(&self, place: &Expr, is_part: bool) -> bool {
        let function = &self.program[self.id];
        let is = |variable: &Expr, kind| as_local(variable).is_some_and(|it| function[it].kind == kind);
        let is_steady = |it: &Expr| as_local(it).is_some_and(|it| !self.changes.ever.contains(&it));
        match &place.kind {
            ExprKind::Field(base, _) => self.is_fixed(base, true),
            ExprKind::Index(base, _) if matches!(base.ty, Type::Array(..)) => self.is_fixed(base, true),
            _ if needs_destroy(self.program, &place.ty) => false,
            ExprKind::Local(_) => is(place, LocalKind::Variable),
            ExprKind::Deref(object) => {
                is(object, LocalKind::Reference) && is_steady(object) && self.is_parameter(object)
            }
            ExprKind::Index(array, _) => {
                is_part && function.space == Space::Host && is(array, LocalKind::Variable) && is_steady(array)
            }
            _ => false,
        }
    }

    fn is_parameter(&self, variable: &Expr) -> bool {
        as_local(variable).is_some_and(|it| self.program[self.id].parameters.contains(&it))
    }

    /// Gives each index of a place that may change a variable of its own.
    fn settle(&mut self, place: &mut Expr, name: &str, statements: &mut Vec<Stmt>) {
        let (ExprKind::Field(base, _) | ExprKind::Index(base, _)) = &mut place.kind else { return };
        self.settle(base, name, statements);
        let ExprKind::Index(_, index) = &mut place.kind else { return };
        if !self.changes.is_settled(index) {
            let (local, declaration) = hoist(&mut self.program[self.id].locals, name, index, place.at);
            self.program[self.id][local].kind = LocalKind::Variable;
            statements.push(declaration);
        }
    }
}

impl VisitMut for References<'_> {
    fn list(&mut self, list: &mut Vec<Stmt>) {
        for mut stmt in std::mem::take(list) {
            self.stmt(&mut stmt);
            if let StmtKind::Let(reference, Some(address)) = &stmt.kind
                && self.program[self.id][*reference].kind == LocalKind::Reference
                && !self.kept.contains(reference)
                && !self.changes.ever.contains(reference)
                && let mut place = referent(address)
                && self.is_fixed(&place, false)
            {
                let mut indexes = Vec::new();
                self.settle(
                    &mut place,
                    &format!("{}_index", self.program[self.id][*reference].name),
                    &mut indexes,
                );
                self.places.insert(*reference, place);
                splice(list, stmt.comments, indexes, stmt.at);
            } else {
                list.push(stmt);
            }
        }
    }

    fn expr(&mut self, expr: &mut Expr) {
        walk_expr_mut(self, expr);
        match &expr.kind {
            ExprKind::Local(local) if let Some(place) = self.places.get(local) => {
                let mut address = place.clone().address(false).cast(&expr.ty);
                RewriteExprs(|part| part.at = expr.at).expr(&mut address);
                *expr = address;
            }
            ExprKind::Deref(address)
                if matches!(query::without_pointer_casts(address).kind, ExprKind::AddressOf(_)) =>
            {
                *expr = Expr { is_volatile: expr.is_volatile, ..referent(address) };
            }
            _ => {}
        }
    }
}
