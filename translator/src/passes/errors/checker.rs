//! Decides whether code is a check of a status, by running it for success and for failure.
//!
//! The name of a macro or helper plays no part. With success the code must do nothing; with any
//! failure it must end the program, and always in one way.

use std::collections::HashMap;

use crate::ir::constant;
use crate::ir::forms::library_call;
use crate::ir::query::{as_local, assigned_place};
use crate::ir::walk::{EachExpr, Visit, any_stmt};
use crate::ir::*;
use crate::passes::effects::{Effects, spread_to_callers};

/// How deeply helpers may call helpers.
const DEEPEST_CALL: usize = 4;

/// How a failed check ends the program.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Ending {
    /// With this exit status.
    Status(u8),
    /// With the error's code as the exit status.
    Code,
    /// By `abort`.
    Abort,
}

/// What is known of a program's functions.
pub struct Checker<'a> {
    program: &'a Program,
    effects: Effects,
    can_end: Vec<bool>,
}

/// Code that is a check.
pub struct Check {
    pub ending: Ending,
    /// The values that it leaves in variables after a success.
    pub assigned: Vec<(LocalId, i128)>,
}

#[derive(Clone, Copy, PartialEq)]
enum Value {
    Known(i128),
    /// A status other than success.
    Failure,
    Unknown,
}

/// Why a run does not go on to the next statement.
#[derive(Clone, Copy, PartialEq)]
enum Stop {
    Returned(Value),
    Ended(Ending),
    NoCheck,
}

type Variables = HashMap<LocalId, Value>;

struct Run<'a> {
    checker: &'a Checker<'a>,
    subject: &'a Expr,
    status: Value,
    evaluations: usize,
    depth: usize,
}

fn ends_program(name: &str) -> bool {
    matches!(name, "exit" | "_exit" | "_Exit" | "abort" | "__cuport_assert")
}

impl<'a> Checker<'a> {
    pub fn new(program: &'a Program) -> Checker<'a> {
        let throws = |expr: &Expr| matches!(expr.kind, ExprKind::Throw(_) | ExprKind::CallPointer(..));
        let can_end = spread_to_callers(program, |mapped| ends_program(&mapped.declaration.name), throws);
        Checker { program, effects: Effects::of(program), can_end }
    }

    /// What `list` is, if it checks the value of `subject`, which is a part of it.
    pub fn check(&self, list: &[Stmt], subject: &Expr, is_main: bool) -> Option<Check> {
        let run = |status| {
            let mut run = Run { checker: self, subject, status, evaluations: 0, depth: 0 };
            let mut variables = Variables::new();
            let outcome = run.list(list, &mut variables);
            (run.evaluations == 1).then_some((outcome, variables))
        };
        let (Ok(()), variables) = run(Value::Known(0))? else { return None };
        let ending = match run(Value::Failure)?.0 {
            Err(Stop::Ended(ending)) => ending,
            Err(Stop::Returned(status)) if is_main => ending_with(status)?,
            _ => return None,
        };
        let known =
            |(local, value)| if let Value::Known(value) = value { Some((local, value)) } else { None };
        let mut assigned = variables.into_iter().map(known).collect::<Option<Vec<_>>>()?;
        assigned.sort();
        // With status 0 the message is all that tells of the failure.
        (ending != Ending::Status(0)).then_some(Check { ending, assigned })
    }
}

fn ending_with(status: Value) -> Option<Ending> {
    match status {
        Value::Known(status) => Some(Ending::Status(status as u8)),
        Value::Failure => Some(Ending::Code),
        Value::Unknown => None,
    }
}

impl Run<'_> {
    fn has_failed(&self) -> bool {
        self.status == Value::Failure && self.evaluations > 0
    }

    fn list(&mut self, list: &[Stmt], variables: &mut Variables) -> Result<(), Stop> {
        list.iter().try_for_each(|stmt| self.stmt(stmt, variables))
    }

    /// A block's own variables end with it.
    fn block(&mut self, block: &Block, variables: &mut Variables) -> Result<(), Stop> {
        self.list(&block.statements, variables)?;
        for stmt in &block.statements {
            if let StmtKind::Let(local, _) = stmt.kind {
                variables.remove(&local);
            }
        }
        Ok(())
    }

    fn stmt(&mut self, stmt: &Stmt, variables: &mut Variables) -> Result<(), Stop> {
        match &stmt.kind {
            StmtKind::Let(local, value) => {
                let value = value.as_ref().map_or(Ok(Value::Unknown), |value| self.expr(value, variables))?;
                variables.insert(*local, value);
                Ok(())
            }
            StmtKind::Expr(expr) => self.expr(expr, variables).map(drop),
            StmtKind::Block(block) => self.block(block, variables),
            StmtKind::If(condition, then, otherwise) => match (self.expr(condition, variables)?, otherwise) {
                (Value::Known(0), None) => Ok(()),
                (Value::Known(0), Some(otherwise)) => self.block(otherwise, variables),
                (Value::Known(_), _) => self.block(then, variables),
                _ => self.pass_over(stmt, variables),
            },
            StmtKind::Return(None) => Err(Stop::Returned(Value::Unknown)),
            StmtKind::Return(Some(value)) => Err(Stop::Returned(self.expr(value, variables)?)),
            _ => self.pass_over(stmt, variables),
        }
    }

    /// On the way to the exit, a statement may do anything that comes to its end.
    fn pass_over(&self, stmt: &Stmt, variables: &mut Variables) -> Result<(), Stop> {
        use StmtKind::{Break, Continue, Goto, Return};
        let jumps = |part: &Stmt| matches!(part.kind, Return(_) | Goto(_) | Break | Continue);
        let mut goes_on = self.has_failed() && !any_stmt(std::slice::from_ref(stmt), jumps);
        EachExpr(|expr| {
            goes_on &= match expr.kind {
                ExprKind::Call(callee, _) => !self.checker.can_end[callee.0],
                ExprKind::Throw(_) | ExprKind::CallPointer(..) => false,
                _ => true,
            };
            assigned_place(expr).and_then(as_local).and_then(|local| variables.remove(&local));
        })
        .stmt(stmt);
        if goes_on { Ok(()) } else { Err(Stop::NoCheck) }
    }

    fn expr(&mut self, expr: &Expr, variables: &mut Variables) -> Result<Value, Stop> {
        use Value::*;
        if std::ptr::eq(expr, self.subject) {
            self.evaluations += 1;
            return Ok(self.status);
        }
        if let Some(value) = constant::integer(self.checker.program, expr) {
            return Ok(Known(value));
        }
        let truth = |holds: bool| Known(holds.into());
        Ok(match &expr.kind {
            ExprKind::Local(_) if as_local(expr) == as_local(self.subject) => self.status,
            ExprKind::Local(local) => variables.get(local).copied().unwrap_or(Unknown),
            ExprKind::Cast(inner) => match (self.expr(inner, variables)?, &expr.ty) {
                (Known(value), Type::Bool | Type::Int(_)) => Known(expr.ty.wrap(value)),
                (Failure, Type::Bool) => truth(true),
                (Failure, Type::Int(int)) if int.bits >= 32 => Failure,
                _ => Unknown,
            },
            ExprKind::Unary(UnaryOp::Not, inner) if expr.ty == Type::Bool => {
                match self.expr(inner, variables)? {
                    Known(value) => truth(value == 0),
                    _ => Unknown,
                }
            }
            ExprKind::Binary(op @ (BinaryOp::Eq | BinaryOp::Ne), left, right) => {
                match (self.expr(left, variables)?, self.expr(right, variables)?) {
                    (Known(left), Known(right)) => truth((left == right) == (*op == BinaryOp::Eq)),
                    (Failure, Known(0)) | (Known(0), Failure) => truth(*op == BinaryOp::Ne),
                    _ => Unknown,
                }
            }
            ExprKind::Assign(place, value) if let Some(local) = as_local(place) => {
                let value = self.expr(value, variables)?;
                variables.insert(local, value);
                value
            }
            ExprKind::Sequence(statements, value) => {
                self.list(statements, variables)?;
                self.expr(value, variables)?
            }
            ExprKind::Call(callee, arguments) => self.call(expr, *callee, arguments, variables)?,
            _ if !self.checker.effects.in_expr(expr) => Unknown,
            _ => {
                self.pass_over(&Stmt::new(StmtKind::Expr(expr.clone()), expr.at), variables)?;
                Unknown
            }
        })
    }

    fn call(
        &mut self,
        call: &Expr,
        callee: FunctionId,
        arguments: &[Expr],
        variables: &mut Variables,
    ) -> Result<Value, Stop> {
        let program = self.checker.program;
        let values = arguments.iter().map(|argument| self.expr(argument, variables));
        let values = values.collect::<Result<Vec<_>, _>>()?;
        match (library_call(program, call).map(|(name, _)| name), &values[..]) {
            (Some("abort"), _) | (Some("__cuport_assert"), [Value::Known(0)]) => {
                Err(Stop::Ended(Ending::Abort))
            }
            (Some("__cuport_assert"), [Value::Known(_)]) => Ok(Value::Unknown),
            (Some("exit" | "_exit" | "_Exit"), [status]) => {
                Err(ending_with(*status).map_or(Stop::NoCheck, Stop::Ended))
            }
            _ if self.has_failed() && !self.checker.can_end[callee.0] => Ok(Value::Unknown),
            _ if let Some(body) = program[callee].body.as_ref().filter(|_| self.depth < DEEPEST_CALL) => {
                let mut inner = program[callee].parameters.iter().copied().zip(values).collect();
                // The callee's variables are numbered apart from the subject's.
                let mut run = Run { subject: call, depth: self.depth + 1, ..*self };
                match run.list(&body.statements, &mut inner) {
                    Ok(()) => Ok(Value::Unknown),
                    Err(Stop::Returned(value)) => Ok(value),
                    Err(stop) => Err(stop),
                }
            }
            _ if self.checker.effects.in_expr(call) => Err(Stop::NoCheck),
            _ => Ok(Value::Unknown),
        }
    }
}
