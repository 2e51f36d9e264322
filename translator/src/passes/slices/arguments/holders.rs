//! Finds the variables and parameters that only hold one of `main`'s arguments, and only read it as text.

use std::collections::{HashMap, HashSet};

use crate::ir::query::{as_local, ends, without_pointer_casts};
use crate::ir::walk::*;
use crate::ir::*;
use crate::passes::placement::{Holding, Placement};
use crate::passes::shape::reads_text;
use crate::passes::signatures::has_free_signature;

/// A variable of a function.
pub type Slot = (FunctionId, LocalId);

/// Those variables, if with them all that `main` does with `argv` is to read its elements as text.
pub fn find(program: &Program, placement: &Placement, argc: LocalId, argv: Slot) -> Option<HashSet<Slot>> {
    let mut survey =
        Survey { program, function: argv.0, argv, given: 0, flows: Vec::new(), fixed: HashSet::new() };
    for (id, function) in (0..).map(FunctionId).zip(&program.functions) {
        let Some(body) = &function.body else { continue };
        let has_labels = query::has_label(body);
        (survey.function, survey.given) = (id, 0);
        for stmt in &body.statements {
            survey.stmt(stmt);
            if id == argv.0 && !has_labels {
                survey.given = survey.given.max(least_count_after(program, stmt, argc));
            }
        }
    }
    let mut targets: HashMap<Slot, Vec<Slot>> = HashMap::new();
    survey.flows.iter().for_each(|&(from, to)| targets.entry(from).or_default().push(to));
    let (mut reached, mut pending) = (HashSet::new(), vec![argv]);
    while let Some(slot) = pending.pop() {
        if reached.insert(slot) {
            pending.extend(targets.get(&slot).into_iter().flatten());
        }
    }
    let is_free = has_free_signature(program);
    let can_change = |&(function, local): &Slot| {
        placement.holding(function, local) == Holding::Plain
            && program[function].space == Space::Host
            && program[function][local].kind == LocalKind::Variable
            && (is_free[function.0] || !program[function].parameters.contains(&local))
    };
    let is_closed = reached.is_disjoint(&survey.fixed)
        && survey.flows.iter().all(|(from, to)| reached.contains(from) || !reached.contains(to));
    reached.remove(&argv);
    (is_closed && reached.iter().all(can_change)).then_some(reached)
}

/// What `argc` is at least, if a statement such as `if (argc != 3) return 1;` is passed.
fn least_count_after(program: &Program, stmt: &Stmt, argc: LocalId) -> i128 {
    if let StmtKind::If(condition, then, _) = &stmt.kind
        && let ExprKind::Binary(op @ (BinaryOp::Ne | BinaryOp::Lt | BinaryOp::Le), count, limit) =
            &condition.kind
        && let (ExprKind::Int(limit, _), true) = (&limit.kind, as_local(count) == Some(argc))
        && ends(program, &then.statements)
    {
        return limit + i128::from(*op == BinaryOp::Le);
    }
    0
}

struct Survey<'a> {
    program: &'a Program,
    function: FunctionId,
    argv: Slot,
    /// How many arguments there are for certain.
    given: i128,
    flows: Vec<(Slot, Slot)>,
    /// The variables that are needed as pointers, or given something else.
    fixed: HashSet<Slot>,
}

impl Survey<'_> {
    /// A string that goes into a variable, or to a library function that reads it.
    fn flow(&mut self, value: &Expr, target: Option<Slot>) {
        let slot = |expr: &Expr| Some((self.function, as_local(expr)?));
        let value = without_pointer_casts(value);
        let source = match &value.kind {
            // C may copy the null after the last argument, where a slice would panic.
            ExprKind::Index(table, index)
                if slot(table) == Some(self.argv)
                    && (target.is_none()
                        || matches!(index.kind, ExprKind::Int(at, _) if at < self.given.max(1))) =>
            {
                self.expr(index);
                Some(self.argv)
            }
            _ => slot(value).filter(|&slot| slot != self.argv),
        };
        match source {
            Some(source) => self.flows.extend(target.map(|target| (source, target))),
            None => {
                self.fixed.extend(target);
                self.expr(value);
            }
        }
    }

    fn holds_text(&self, (function, local): Slot) -> bool {
        self.program[function][local].ty.as_pointer().is_some_and(|it| it.pointee == Type::int(8, true))
    }
}

impl Visit for Survey<'_> {
    fn stmt(&mut self, stmt: &Stmt) {
        match &stmt.kind {
            StmtKind::Let(local, Some(value)) if self.holds_text((self.function, *local)) => {
                self.flow(value, Some((self.function, *local)))
            }
            _ => walk_stmt(self, stmt),
        }
    }

    fn expr(&mut self, expr: &Expr) {
        self.fixed.extend(as_local(expr).map(|local| (self.function, local)));
        let ExprKind::Call(callee, arguments) = &expr.kind else { return walk_expr(self, expr) };
        let function = &self.program[*callee];
        for (position, argument) in arguments.iter().enumerate() {
            match function.parameters.get(position) {
                Some(&parameter) if function.body.is_some() && self.holds_text((*callee, parameter)) => {
                    self.flow(argument, Some((*callee, parameter)))
                }
                _ if reads_text(self.program, function, position) => self.flow(argument, None),
                _ => self.expr(argument),
            }
        }
    }
}
