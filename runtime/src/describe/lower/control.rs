//! Blocks, branches and jumps.

use cuport_ir::{Label, Value};

use super::{Lowering, Target, TargetKind};
use crate::describe::syntax::{Arm, Child, Children, Expr, Name};

/// Whether a condition binds variables.
fn has_let(condition: &Expr) -> bool {
    match condition {
        Expr::Matches(..) => true,
        Expr::And(left, right) => has_let(right) || has_let(left),
        _ => false,
    }
}

impl Lowering {
    pub(super) fn control(&mut self, expr: &'static Expr) -> Value {
        match *expr {
            Expr::Block(statements, tail) => self.scoped(|this| this.block(statements, tail)),
            Expr::At(file, line, statement) => {
                let outer = self.ir().set_line(Some((file, line)));
                let value = self.value(statement);
                self.ir().set_line(outer);
                value
            }
            Expr::Labelled(name, body) => self.labelled(TargetKind::Block, Some(name), body),
            Expr::Let(pattern, None) => {
                self.declare(pattern);
                self.ir().unit()
            }
            Expr::Let(pattern, Some(value)) => {
                let value = self.value(value);
                self.bind(pattern, value);
                if self.diverges(value) { value } else { self.ir().unit() }
            }
            Expr::LetElse(pattern, value, otherwise) => {
                let (value, outer) = (self.value(value), self.frame.variables.len());
                self.declare(pattern);
                let (matched, failed) = (self.ir().begin_block(), self.ir().begin_block());
                self.test(pattern, value, Some(failed));
                self.ir().break_to(matched);
                self.ir().end();
                let bound = self.frame.variables.split_off(outer);
                self.value(otherwise);
                self.frame.variables.extend(bound);
                self.ir().end();
                self.ir().unit()
            }
            Expr::If(condition, then, otherwise) => self.branch(condition, then, otherwise),
            Expr::Match(value, arms) => self.choice(value, arms),
            Expr::Loop(repeat) => self.repeat(repeat),
            Expr::Break(name, value) => {
                let value = self.optional_value(value);
                self.leave(self.target(name), value)
            }
            Expr::Continue(name) => {
                let target = &self.frame.targets[self.target(name)];
                match (target.kind, target.exit) {
                    (TargetKind::Loop(Some(round)), _) => self.ir().break_to(round),
                    (_, repeat) => self.ir().continue_to(repeat),
                }
                self.ir().never()
            }
            Expr::Return(value) => {
                let value = self.optional_value(value);
                if self.frame.targets.first().is_some_and(|target| target.kind == TargetKind::Closure) {
                    return self.leave(0, value);
                }
                self.leave_function(value);
                self.ir().never()
            }
            _ => self.error("a `let` is outside a condition"),
        }
    }

    fn optional_value(&mut self, expr: Option<Child>) -> Value {
        match expr {
            Some(expr) => self.value(expr),
            None => self.ir().unit(),
        }
    }

    fn block(&mut self, statements: Children, tail: Option<Child>) -> Value {
        for statement in statements {
            let value = self.value(statement);
            if self.diverges(value) {
                return value;
            }
        }
        self.optional_value(tail)
    }

    /// The position of what a `break` or `continue` with this label means.
    fn target(&self, name: Option<Name>) -> usize {
        let fits = |target: &Target| match name {
            Some(_) => target.name == name,
            None => matches!(target.kind, TargetKind::Loop(_)),
        };
        self.frame.targets.iter().rposition(fits).expect("rustc has checked the labels")
    }

    fn leave(&mut self, target: usize, value: Value) -> Value {
        let Target { exit, mut outcome, .. } = self.frame.targets[target];
        self.give(&mut outcome, value);
        self.frame.targets[target].outcome = outcome;
        self.ir().break_to(exit);
        self.ir().never()
    }

    pub(super) fn labelled(&mut self, kind: TargetKind, name: Option<Name>, body: Child) -> Value {
        let (outcome, exit) = (self.outcome(), self.ir().begin_block());
        self.frame.targets.push(Target { kind, name, exit, outcome });
        let value = self.value(body);
        let mut outcome = self.frame.targets.pop().map_or(outcome, |target| target.outcome);
        self.give(&mut outcome, value);
        self.ir().end();
        self.outcome_value(outcome)
    }

    /// Leaves `failed` unless the condition holds. Its variables come into scope.
    pub(super) fn require(&mut self, condition: Child, failed: Label) {
        match *condition {
            Expr::Matches(pattern, value) => {
                let value = self.value(value);
                self.declare(pattern);
                self.test(pattern, value, Some(failed));
            }
            Expr::And(left, right) if has_let(condition) => {
                self.require(left, failed);
                self.require(right, failed);
            }
            _ => {
                let holds = self.value(condition);
                self.ir().break_unless(holds, failed);
            }
        }
    }

    fn branch(&mut self, condition: Child, then: Child, otherwise: Option<Child>) -> Value {
        let mut outcome = self.outcome();
        if has_let(condition) {
            let (done, failed) = (self.ir().begin_block(), self.ir().begin_block());
            let value = self.scoped(|this| {
                this.require(condition, failed);
                this.value(then)
            });
            self.give(&mut outcome, value);
            self.ir().break_to(done);
            self.ir().end();
        } else {
            let holds = self.value(condition);
            self.ir().begin_if(holds);
            let value = self.value(then);
            self.give(&mut outcome, value);
            self.ir().begin_else();
        }
        match otherwise.map(|otherwise| self.value(otherwise)) {
            Some(value) => self.give(&mut outcome, value),
            None => outcome.reached = true,
        }
        self.ir().end();
        self.outcome_value(outcome)
    }

    fn choice(&mut self, value: Child, arms: &'static [Arm]) -> Value {
        let (value, mut outcome) = (self.value(value), self.outcome());
        let done = self.ir().begin_block();
        for arm in arms {
            // A guard is tried for each alternative that matches.
            for pattern in
                arm.guard.map_or(std::slice::from_ref(&arm.pattern), |_| arm.pattern.alternatives())
            {
                let failed = self.ir().begin_block();
                let result = self.scoped(|this| {
                    this.declare(pattern);
                    this.test(pattern, value, Some(failed));
                    arm.guard.inspect(|guard| this.require(guard, failed));
                    this.value(&arm.body)
                });
                self.give(&mut outcome, result);
                self.ir().break_to(done);
                self.ir().end();
            }
        }
        self.ir().end();
        self.outcome_value(outcome)
    }
}
