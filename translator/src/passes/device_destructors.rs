//! Writes out the destructor calls of device code, where nothing is dropped and nothing unwinds.
//!
//! A kernel's own parameters are the host's to destroy, after the launch.

use std::collections::HashMap;

use super::devices::Devices;
use crate::ir::query::{add_local, as_local, diverges, needs_destroy, referent};
use crate::ir::walk::*;
use crate::ir::*;

pub fn run(program: &mut Program) {
    if program.records.iter().all(|record| record.destructor.is_none()) {
        return;
    }
    destroy_launch_arguments(program);
    let mut is_done = vec![false; program.functions.len()];
    // Each round can make more destructors device code.
    loop {
        let devices = Devices::of(program);
        let fresh: Vec<usize> =
            (0..is_done.len()).filter(|&index| devices.runs(FunctionId(index)) && !is_done[index]).collect();
        if fresh.is_empty() {
            return;
        }
        for index in fresh {
            is_done[index] = true;
            write_calls(program, FunctionId(index));
        }
    }
}

fn destroy_launch_arguments(program: &mut Program) {
    each_body(program, |program, _, body| {
        RewriteExprs(|expr| {
            let ExprKind::Launch(launch) = &mut expr.kind else { return };
            for argument in launch.arguments.iter_mut().filter(|it| needs_destroy(program, &it.ty)) {
                *argument = take(argument).temporary();
            }
        })
        .list(&mut body.statements);
    });
}

fn write_calls(program: &mut Program, id: FunctionId) {
    let Some(mut body) = program[id].body.take() else { return };
    let mut locals = std::mem::take(&mut program[id].locals);
    let start = program[id].declaration.at;
    let mut writer =
        Writer { program, locals: &mut locals, start, alive: Vec::new(), scopes: Scopes::default() };
    let function = &program[id];
    let parameters: Vec<LocalId> =
        function.parameters.iter().copied().filter(|it| writer.owns(*it)).collect();
    if function.space != Space::Kernel {
        writer.alive.extend(parameters.iter().rev());
    }
    writer.scope(&mut body.statements, 0);
    for local in &mut locals {
        if local.kind == LocalKind::Variable && has_written_destructor(program, &local.ty) {
            local.kind = LocalKind::Result;
        }
    }
    (program[id].body, program[id].locals) = (Some(body), locals);
}

/// The library's own destructors run only on the host; objects with those are refused later.
fn has_written_destructor(program: &Program, ty: &Type) -> bool {
    ty.record().and_then(|record| program[record].destructor).is_some_and(|it| program[it].body.is_some())
}

/// How many objects are alive where each jump lands.
#[derive(Default)]
struct Scopes {
    at_break: usize,
    at_continue: usize,
    at_label: HashMap<String, usize>,
}

struct Writer<'a> {
    program: &'a Program,
    locals: &'a mut Vec<Local>,
    /// Where the function is.
    start: Location,
    /// The objects to destroy, in the order of their construction.
    alive: Vec<LocalId>,
    scopes: Scopes,
}

impl Writer<'_> {
    fn owns(&self, local: LocalId) -> bool {
        let Local { kind, ty, .. } = &self.locals[local.0];
        *kind == LocalKind::Variable && has_written_destructor(self.program, ty)
    }

    fn declares_object(&self, stmt: &Stmt) -> Option<LocalId> {
        if let StmtKind::Let(local, _) = stmt.kind { Some(local).filter(|it| self.owns(*it)) } else { None }
    }

    fn destroy(&mut self, place: Expr) -> Vec<Stmt> {
        let at = place.at;
        match place.ty.clone() {
            Type::Record(record) => {
                let this = vec![place.address(false)];
                let call = |destructor| Expr::call(destructor, this, Type::Void, at).statement();
                self.program[record].destructor.map(call).into_iter().collect()
            }
            Type::Array(_, length) => {
                let number = |value: u64| Expr::int(value.into(), Type::U64, at);
                let (local, index) = add_local(self.locals, "index", Type::U64, at);
                let mut body = vec![index.clone().store(index.clone().binary(BinaryOp::Sub, number(1)))];
                body.extend(self.destroy(place.index(index.clone())));
                let repeat = Loop {
                    setup: vec![Stmt::new(StmtKind::Let(local, Some(number(length))), at)],
                    condition: Some(index.binary(BinaryOp::Gt, number(0))),
                    step: None,
                    body: Block::new(body),
                    tests_last: false,
                    unroll: None,
                    is_buffered: false,
                };
                vec![Stmt::new(StmtKind::Loop(Box::new(repeat)), at)]
            }
            _ => Vec::new(),
        }
    }

    /// Destroys the objects after the first `kept`, last first, but for one that is handed on.
    fn unwind(&mut self, kept: usize, spared: Option<LocalId>, at: Location) -> Vec<Stmt> {
        let mut statements = Vec::new();
        for local in self.alive.clone().into_iter().skip(kept).rev().filter(|it| Some(*it) != spared) {
            statements.extend(self.destroy(Expr::local(local, self.locals[local.0].ty.clone(), at)));
        }
        statements
    }

    /// Handles a list whose end leaves `kept` objects alive.
    fn scope(&mut self, list: &mut Vec<Stmt>, kept: usize) {
        self.statements(list);
        if !diverges(list) {
            list.extend(self.unwind(kept, None, list.last().map_or(self.start, |last| last.at)));
        }
        self.alive.truncate(kept);
    }

    fn statements(&mut self, list: &mut [Stmt]) {
        let mut count = self.alive.len();
        for stmt in list.iter() {
            count += usize::from(self.declares_object(stmt).is_some());
            if let StmtKind::Label(label) = &stmt.kind {
                self.scopes.at_label.insert(label.clone(), count);
            }
        }
        for stmt in list {
            self.stmt(stmt);
            self.alive.extend(self.declares_object(stmt));
        }
    }

    /// Keeps a value while some statements run after it.
    fn followed_by(&mut self, mut before: Vec<Stmt>, value: Expr, after: Vec<Stmt>) -> Expr {
        let at = value.at;
        if after.is_empty() {
            return Expr::sequence(before, value);
        }
        let result = if value.ty == Type::Void {
            before.push(value.statement());
            Expr::nothing(at)
        } else {
            let (local, variable) = add_local(self.locals, "result", value.ty.clone(), at);
            before.push(Stmt::new(StmtKind::Let(local, Some(value)), at));
            variable
        };
        before.extend(after);
        Expr::sequence(before, result)
    }

    /// Gives each temporary of a full expression a variable, and a flag since `?:` and `&&` may skip it.
    fn full_expression(&mut self, whole: &mut Expr) {
        let (mut before, mut after) = (Vec::new(), Vec::new());
        RewriteExprs(|expr| {
            let ExprKind::Temporary(value) = &mut expr.kind else { return };
            if !has_written_destructor(self.program, &value.ty) {
                return;
            }
            let at = value.at;
            let truth = |value| Expr::int(value, Type::Bool, at);
            let (local, object) = add_local(self.locals, "temporary", value.ty.clone(), at);
            let (flag, is_made) = add_local(self.locals, "is_made", Type::Bool, at);
            before.push(Stmt::new(StmtKind::Let(local, None), at));
            before.push(Stmt::new(StmtKind::Let(flag, Some(truth(0))), at));
            let making = vec![object.clone().store(take(value)), is_made.clone().store(truth(1))];
            *expr = referent(&Expr::sequence(making, object.clone().address(false)));
            after.insert(0, Stmt::new(StmtKind::If(is_made, Block::new(self.destroy(object)), None), at));
        })
        .expr(whole);
        *whole = self.followed_by(before, take(whole), after);
    }

    /// Replaces the call that hands a named result over by the variable, and gives that.
    fn named_result(&self, value: &mut Expr) -> Option<LocalId> {
        let variable = forms::disowned(self.program, value)?;
        let local = as_local(&variable).filter(|it| self.owns(*it))?;
        *value = variable;
        Some(local)
    }

    fn leave(&mut self, stmt: &mut Stmt, kept: usize) {
        let mut steps = self.unwind(kept, None, stmt.at);
        if !steps.is_empty() {
            steps.push(Stmt::new(stmt.kind.clone(), stmt.at));
            stmt.kind = StmtKind::Block(Block::new(steps));
        }
    }
}

impl VisitMut for Writer<'_> {
    fn list(&mut self, list: &mut Vec<Stmt>) {
        self.scope(list, self.alive.len());
    }

    fn expr(&mut self, expr: &mut Expr) {
        let kept = self.alive.len();
        let ExprKind::Sequence(statements, value) = &mut expr.kind else { return walk_expr_mut(self, expr) };
        self.statements(statements);
        self.expr(value);
        let ending = self.unwind(kept, None, expr.at);
        self.alive.truncate(kept);
        **value = self.followed_by(Vec::new(), take(value), ending);
    }

    fn stmt(&mut self, stmt: &mut Stmt) {
        let (at, kept) = (stmt.at, self.alive.len());
        match &mut stmt.kind {
            StmtKind::Let(_, Some(whole))
            | StmtKind::Expr(whole)
            | StmtKind::Return(Some(whole))
            | StmtKind::If(whole, ..)
            | StmtKind::Switch(whole, _) => self.full_expression(whole),
            StmtKind::Loop(repeat) if repeat.setup.iter().any(|it| self.declares_object(it).is_some()) => {
                let mut statements = std::mem::take(&mut repeat.setup);
                statements.push(Stmt::new(stmt.kind.clone(), at));
                stmt.kind = StmtKind::Block(Block::new(statements));
            }
            StmtKind::Loop(repeat) => {
                repeat.condition.iter_mut().chain(&mut repeat.step).for_each(|it| self.full_expression(it));
            }
            _ => {}
        }
        let outer = (self.scopes.at_break, self.scopes.at_continue);
        match &mut stmt.kind {
            StmtKind::Break => return self.leave(stmt, outer.0),
            StmtKind::Continue => return self.leave(stmt, outer.1),
            StmtKind::Return(None) => return self.leave(stmt, 0),
            StmtKind::Goto(label) => {
                let kept = self.scopes.at_label.get(label).copied().unwrap_or(kept);
                return self.leave(stmt, kept);
            }
            StmtKind::Return(Some(value)) => {
                let spared = self.named_result(value);
                self.expr(value);
                let ending = self.unwind(0, spared, at);
                *value = self.followed_by(Vec::new(), take(value), ending);
                return;
            }
            StmtKind::Loop(_) => (self.scopes.at_break, self.scopes.at_continue) = (kept, kept),
            StmtKind::Switch(..) => self.scopes.at_break = kept,
            _ => {}
        }
        walk_stmt_mut(self, stmt);
        (self.scopes.at_break, self.scopes.at_continue) = outer;
    }
}
