//! Finds the slots that can become `&str`.

use std::collections::{HashMap, HashSet};

use super::*;
use crate::ir::query::ends;
use crate::ir::walk::{EachExpr, Visit, walk_expr, walk_stmt};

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
        let first = target.or(origins.first().copied());
        for (slot, first) in origins.into_iter().chain(target).filter_map(|slot| Some((slot, first?))) {
            self.links.entry(slot).or_default().push(first);
            self.links.entry(first).or_default().push(slot);
        }
        self.operands(value);
    }

    /// What a string is chosen or computed from.
    fn operands(&mut self, value: &Expr) {
        let value = source(self.program, value);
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
                Some(&parameter)
                    if function.body.is_some() && is_text(self.program, &function[parameter].ty) =>
                {
                    self.flow(Some(Slot::Local(callee, parameter)), argument)
                }
                _ if is_text(self.program, &argument.ty) && reads_text(self.program, function, position) => {
                    self.flow(None, argument)
                }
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
                    && (matches!(self.program[function][local].kind, LocalKind::Variable | LocalKind::Result)
                        || is_object(self.program, &self.program[function][local].ty))
            }
            Slot::Result(function) => {
                let Function { body, returns_reference, .. } = &self.program[function];
                is_free[function.0]
                    && !returns_reference
                    && !is_object(self.program, &self.program[function].result)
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
                    Some(value) if is_text(self.program, ty) || table_length(self.program, ty).is_some() => {
                        self.flow(Some(slot), value)
                    }
                    Some(value) => self.expr(value),
                    None => self.pointers.extend(matches!(ty, Type::Array(..)).then_some(slot)),
                }
            }
            StmtKind::Return(Some(value)) if is_text(self.program, &function.result) => {
                self.lasting.push(Slot::Result(self.function));
                self.flow(Some(Slot::Result(self.function)), value);
            }
            StmtKind::Return(None) => self.pointers.push(Slot::Result(self.function)),
            _ => walk_stmt(self, stmt),
        }
    }

    fn expr(&mut self, expr: &Expr) {
        self.pointers.extend(slot_of(self.program, self.function, expr));
        match &expr.kind {
            ExprKind::Assign(place, value)
                if let (ExprKind::Local(local), Type::Pointer(_)) = (&place.kind, &place.ty)
                    && is_text(self.program, &place.ty) =>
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
pub fn survey(program: &Program, is_free: &[bool], on_device: &[bool]) -> HashMap<Slot, bool> {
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
            EachExpr(|expr| survey.pointers.extend(slot_of(program, FunctionId(index), expr)))
                .list(&body.statements);
        } else {
            survey.list(&body.statements);
        }
    }
    for value in program.globals.iter().filter_map(|global| global.initializer.as_ref()) {
        EachExpr(|expr| survey.pointers.extend(slot_of(program, survey.function, expr))).expr(value);
    }
    let fixed = survey.links.keys().copied().filter(|&slot| !survey.can_change(slot, is_free));
    let pointers = survey.reached(fixed.chain(survey.pointers.iter().copied()).collect());
    let lasting = survey.reached(survey.lasting.clone());
    let strings = survey.links.keys().filter(|slot| !pointers.contains(slot));
    strings.map(|&slot| (slot, lasting.contains(&slot) && !matches!(slot, Slot::Global(_)))).collect()
}
