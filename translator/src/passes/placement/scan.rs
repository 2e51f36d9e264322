//! One look at one function, under the holdings so far.

use std::collections::BTreeSet;

use super::overlap::{are_apart, is_field_path};
use super::{Demand, Elements, Holding, Placement};
use crate::ir::query::{as_local, borrowed_place, referent, root};
use crate::ir::walk::{Visit, any_expr, walk_expr, walk_stmt};
use crate::ir::*;
use crate::passes::effects::may_act_but;
use crate::passes::heap::{self, Contents, VectorUse};

pub struct Scan<'a> {
    pub program: &'a Program,
    pub placement: &'a mut Placement,
    pub id: FunctionId,
    pub on_device: bool,
    pub changed: BTreeSet<FunctionId>,
}

/// A reference that a call is given to something outside cell memory.
struct Loan<'a> {
    owner: LocalId,
    is_mutable: bool,
    argument: &'a Expr,
}

impl Scan<'_> {
    fn holding(&self, local: LocalId) -> Holding {
        self.placement.holding(self.id, local)
    }

    fn set(&mut self, function: FunctionId, local: LocalId, holding: Holding) {
        if std::mem::replace(&mut self.placement.holdings[function.0][local.0], holding) != holding {
            self.changed.insert(function);
        }
    }

    fn note_memory_write(&mut self) {
        if !std::mem::replace(&mut self.placement.writes_memory[self.id.0], true) {
            self.changed.insert(self.id);
        }
    }

    /// What a variable holds, or points to, must be in cells.
    fn demote(&mut self, local: LocalId) {
        let holding = match (self.holding(local), &self.program[self.id][local].ty) {
            (Holding::Plain, _) => Holding::Memory,
            (Holding::Owned, Type::Record(_)) => Holding::Scoped,
            (Holding::Memory | Holding::Scoped, _) => return,
            _ => Holding::Plain,
        };
        self.set(self.id, local, holding);
    }

    /// The place is pointed to.
    fn pin(&mut self, place: &Expr) {
        if let Some(owner) = self.placement.owner(self.id, place) {
            self.demote(owner);
        }
    }

    fn write_to(&mut self, owner: LocalId) {
        self.placement.is_written[self.id.0][owner.0] = true;
        match self.holding(owner) {
            Holding::Copied => self.set(self.id, owner, Holding::Borrowed),
            Holding::Slice => self.set(self.id, owner, Holding::SliceMut),
            _ => {}
        }
    }

    fn write(&mut self, place: &Expr) {
        match (self.placement.owner(self.id, place), as_local(root(place))) {
            (Some(owner), _) => self.write_to(owner),
            (None, Some(local)) if self.program[self.id][local].kind != LocalKind::Shared => {}
            _ if self.placement.is_private(self.program, self.id, place) => {}
            _ => self.note_memory_write(),
        }
    }

    fn grow(&mut self, vector: LocalId) {
        self.write_to(vector);
        if self.holding(vector) == Holding::SliceMut {
            self.set(self.id, vector, Holding::Growable);
        }
    }

    /// Visits an argument for which a slice is wanted, and gives its elements if it can be one.
    fn slice_argument<'e>(
        &mut self,
        callee: FunctionId,
        position: usize,
        argument: &'e Expr,
    ) -> Option<Elements<'e>> {
        let parameter = self.program[callee].parameters[position];
        let is_ported = self.program[callee].body.is_some();
        let goes_back = is_ported && self.placement.goes_back[callee.0][parameter.0];
        let elements = self.placement.elements(self.program, self.id, callee, argument);
        let Some(elements) = elements.filter(|it| !(self.on_device || goes_back && it.offset.is_some()))
        else {
            if is_ported {
                self.set(callee, parameter, Holding::Plain);
            }
            self.expr(argument);
            return None;
        };
        if goes_back && !std::mem::replace(&mut self.placement.goes_back[self.id.0][elements.owner.0], true) {
            self.changed.insert(self.id);
        }
        elements.place.into_iter().chain(elements.offset).for_each(|part| self.expr(part));
        if is_ported && self.placement.holding(callee, parameter) == Holding::Growable {
            self.grow(elements.owner);
        }
        Some(elements)
    }

    /// Visits an argument for which a value's place is wanted, and gives that place.
    fn place_argument(
        &mut self,
        callee: FunctionId,
        position: usize,
        demand: Demand,
        argument: &Expr,
    ) -> Expr {
        let function = &self.program[callee];
        let place = match demand {
            Demand::Borrow if function.body.is_none() => borrowed_place(argument),
            _ => referent(argument),
        };
        // The callee may never look at the first element of a sequence, which may have none.
        if function.body.is_some()
            && function[function.parameters[position]].kind == LocalKind::Variable
            && self.placement.sequence(self.id, argument).is_some()
        {
            let holding =
                if self.placement.runs_on_device[callee.0] { Holding::Plain } else { Holding::Slice };
            self.set(callee, function.parameters[position], holding);
            return place;
        }
        self.expr(&place);
        if demand == Demand::Borrow {
            self.write(&place);
        }
        if function.body.is_some() && !self.placement.is_private(self.program, self.id, &place) {
            let parameter = function.parameters[position];
            let cannot_change = demand == Demand::Referent
                && function[parameter].kind == LocalKind::Reference
                && !self.placement.writes_memory[callee.0];
            if !cannot_change {
                self.set(callee, parameter, Holding::Plain);
            }
        }
        place
    }

    pub(super) fn call(&mut self, callee: FunctionId, arguments: &[Expr]) {
        if self.placement.writes_memory[callee.0] {
            self.note_memory_write();
        }
        let mut loans = Vec::new();
        let mut others = Vec::new();
        let mut places = Vec::new();
        for (position, argument) in arguments.iter().enumerate() {
            let demand = self.placement.demand(self.program, callee, position);
            let is_mutable = matches!(demand, Demand::Borrow | Demand::ElementsMut);
            let owner = match demand {
                _ if argument.ty.as_pointer().is_none() => {
                    self.expr(argument);
                    continue;
                }
                Demand::Value => {
                    self.expr(argument);
                    None
                }
                Demand::Elements | Demand::ElementsMut => {
                    let elements = self.slice_argument(callee, position, argument);
                    elements.iter().filter(|_| is_mutable).for_each(|it| self.write_to(it.owner));
                    others.extend(elements.and_then(|it| it.offset));
                    elements.map(|it| it.owner)
                }
                Demand::Referent | Demand::Borrow => {
                    let place = self.place_argument(callee, position, demand, argument);
                    // The printer evaluates these first.
                    let is_value =
                        self.program[callee].body.is_none() || matches!(place.kind, ExprKind::Temporary(_));
                    if demand == Demand::Referent && is_value {
                        continue;
                    }
                    let owner = self.placement.owner(self.id, &place);
                    places.push((argument, demand, place));
                    owner
                }
            };
            others.push(argument);
            loans.extend(owner.map(|owner| Loan { owner, is_mutable, argument }));
        }
        // The printer evaluates other values first, but two references to one variable may alias.
        for Loan { owner, argument, .. } in loans.into_iter().filter(|loan| loan.is_mutable) {
            let place_of = |wanted: &Expr| places.iter().find(|it| std::ptr::eq(it.0, wanted));
            let is_other = |other: &Expr| match (place_of(argument), place_of(other)) {
                _ if std::ptr::eq(other, argument) => false,
                (Some((_, _, lent)), Some((_, demand, place))) => {
                    !self.can_accompany(owner, lent, (*demand, place), arguments)
                }
                _ => true,
            };
            let names_owner = |other: &Expr| any_expr(other, |part| as_local(part) == Some(owner));
            if others.iter().any(|other| is_other(other) && names_owner(other)) {
                self.demote(owner);
            }
        }
    }

    /// Whether a call that changes one part of a variable can be given another, as in `ball.place += ball.speed`.
    fn can_accompany(
        &self,
        owner: LocalId,
        lent: &Expr,
        (demand, place): (Demand, &Expr),
        arguments: &[Expr],
    ) -> bool {
        let acts = |it: &Expr| may_act_but(it, |callee| self.placement.is_vector_data[callee.0]);
        let may_change = |it: &Expr| any_expr(it, |part| as_local(part) == Some(owner)) && acts(it);
        // With an index, `borrows` copies the value first.
        let is_copied_first = demand == Demand::Referent && !self.on_device;
        self.placement.owner(self.id, place) == Some(owner)
            && are_apart(self.program, lent, place)
            && !arguments.iter().any(may_change)
            && (is_copied_first || [lent, place].iter().all(|it| is_field_path(self.placement, self.id, it)))
    }

    /// Visits a value that is wanted as a `Vec`. False if it cannot be one.
    fn fill(&mut self, value: &Expr) -> bool {
        let Some(contents) = heap::contents(self.program, value) else { return false };
        match contents {
            Contents::Empty => {}
            Contents::Allocated(parts) | Contents::Listed(parts) => {
                parts.iter().for_each(|part| self.expr(part))
            }
            Contents::Filled(count, filler) => {
                [count].into_iter().chain(filler).for_each(|part| self.expr(part))
            }
            Contents::Copied(other) => return self.placement.vector(self.id, other).is_some(),
            Contents::Taken(other) => {
                return self
                    .placement
                    .vector(self.id, other)
                    .is_some_and(|it| self.holding(it) == Holding::Owned);
            }
            Contents::Returned(callee, arguments) => {
                self.call(callee, arguments);
                return self.placement.returns_vector(callee);
            }
        }
        true
    }

    /// Visits the value that a `Vec` is given, and demotes that if it cannot have it.
    fn give(&mut self, vector: LocalId, value: &Expr) {
        if !self.fill(value) {
            self.demote(vector);
        } else if let Some(Contents::Taken(other)) = heap::contents(self.program, value) {
            self.placement.vector(self.id, other).into_iter().for_each(|other| self.write_to(other));
        }
    }

    fn returns_pointer(&mut self, function: FunctionId) {
        if self.placement.returns_vector(function) {
            self.placement.returns_vector[function.0] = false;
            self.changed.insert(function);
        }
    }

    /// Visits an operation on a `Vec` or a slice as a whole. False if the expression is none.
    fn whole_use(&mut self, expr: &Expr) -> bool {
        let is_owned =
            |this: &Self, pointer: &Expr| as_local(pointer).filter(|&it| this.holding(it) == Holding::Owned);
        if let Some((usage, arguments)) = heap::vector_use(self.program, expr)
            && let Some(vector) = self.placement.vector(self.id, &arguments[0])
        {
            arguments[1..].iter().for_each(|argument| self.expr(argument));
            let calls_with_it = |part: &Expr| {
                matches!(part.kind, ExprKind::Call(callee, _) if self.program[callee].body.is_some())
                    && any_expr(part, |inner| as_local(inner) == Some(vector))
            };
            match usage {
                VectorUse { grows: false, .. } => {}
                _ if arguments[1..].iter().any(|argument| any_expr(argument, calls_with_it)) => {
                    self.demote(vector)
                }
                _ => self.grow(vector),
            }
            return true;
        }
        if let Some([first, second]) =
            heap::swapped(self.program, expr).map(|pair| pair.map(|it| is_owned(self, it)))
        {
            let are_owned = first.is_some() && second.is_some();
            first
                .into_iter()
                .chain(second)
                .for_each(|it| if are_owned { self.write_to(it) } else { self.demote(it) });
            return are_owned;
        }
        match &expr.kind {
            ExprKind::Assign(place, value) if let Some(vector) = is_owned(self, place) => {
                self.write_to(vector);
                self.give(vector, value);
                true
            }
            _ => {
                let pointer =
                    heap::freed(self.program, expr).or_else(|| heap::null_test(expr).map(|(it, _)| it));
                pointer.and_then(|pointer| is_owned(self, pointer)).is_some()
            }
        }
    }
}

impl Visit for Scan<'_> {
    fn stmt(&mut self, stmt: &Stmt) {
        match &stmt.kind {
            StmtKind::Let(local, Some(value)) if self.holding(*local) == Holding::Owned => {
                self.give(*local, value);
            }
            StmtKind::Expr(expr)
                if let Some((this, value)) = heap::moved_into(self.program, expr)
                    && let Some(vector) = self
                        .placement
                        .vector(self.id, this)
                        .filter(|&it| self.holding(it) == Holding::Owned) =>
            {
                self.write_to(vector);
                self.give(vector, value);
            }
            StmtKind::Return(value) if self.placement.returns_vector(self.id) => {
                let is_vector = value.as_ref().is_some_and(|value| match as_local(value) {
                    Some(local) => self.holding(local) == Holding::Owned,
                    None => !matches!(value.kind, ExprKind::Zero) && self.fill(value),
                });
                if !is_vector {
                    self.returns_pointer(self.id);
                }
            }
            _ => walk_stmt(self, stmt),
        }
    }

    fn expr(&mut self, expr: &Expr) {
        if !self.on_device && self.whole_use(expr) {
            return;
        }
        match &expr.kind {
            ExprKind::Local(local) => {
                if !matches!(self.holding(*local), Holding::Plain) {
                    self.demote(*local);
                }
                return;
            }
            ExprKind::Deref(pointer) if let Some(local) = as_local(pointer) => {
                let is_vector = heap::vector_element(self.program, &expr.ty).is_some();
                if !(expr.is_volatile && self.on_device || is_vector && self.holding(local).is_sequence()) {
                    return;
                }
            }
            ExprKind::Deref(pointer) if self.placement.sequence(self.id, pointer).is_some() => return,
            ExprKind::Index(base, index) if let Some(sequence) = self.placement.sequence(self.id, base) => {
                // Rust borrows a `Vec` to index it before it computes the index.
                let changes =
                    |part: &Expr| self.placement.changed_by(self.program, self.id, part).contains(&sequence);
                let is_call = |part: &Expr| matches!(part.kind, ExprKind::Call(..)) && changes(part);
                if any_expr(index, is_call) {
                    self.demote(sequence);
                }
                return self.expr(index);
            }
            ExprKind::AddressOf(place) | ExprKind::Decay(place) => self.pin(place),
            ExprKind::Assign(place, value) => {
                self.expr(place);
                self.write(place);
                return self.expr(value);
            }
            ExprKind::Update(update) => {
                self.expr(&update.place);
                self.write(&update.place);
                return self.expr(&update.value);
            }
            ExprKind::Call(callee, arguments) => {
                self.returns_pointer(*callee);
                return self.call(*callee, arguments);
            }
            ExprKind::CallPointer(..) | ExprKind::Launch(_) => self.note_memory_write(),
            _ => {}
        }
        walk_expr(self, expr);
    }
}
