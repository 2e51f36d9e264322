//! Turns a `goto` into a nested block into a chain of jumps that each stay within one list.
//!
//! The `goto` sets a flag and goes to the statement that holds the label. While the flag is set,
//! each statement on the way in skips its test and jumps on. The label clears it.

use crate::ir::query::add_local;
use crate::ir::walk::*;
use crate::ir::*;

pub fn run(program: &mut Program) {
    for Function { body, locals, .. } in &mut program.functions {
        let Some(body) = body else { continue };
        let mut labels = Vec::new();
        let mut switches = 0;
        RewriteLists(|list| list.iter_mut().for_each(|stmt| open_switch(stmt, &mut switches)))
            .list(&mut body.statements);
        EachStmt(|stmt| {
            if let StmtKind::Label(label) = &stmt.kind {
                labels.push((label.clone(), stmt.at));
            }
        })
        .list(&body.statements);
        for (label, at) in labels {
            if !is_entered_from_outside(&body.statements, &label) {
                continue;
            }
            let (local, flag) = add_local(locals, &format!("going_to_{label}"), Type::Bool, at);
            let mut route = Route { label, flag, at, stops: 0 };
            let mut statements = body.statements.clone();
            // What has no route is refused later, with its location.
            if route.through(&mut statements).is_some() {
                statements.insert(0, Stmt::new(StmtKind::Let(local, Some(truth(false, at))), at));
                body.statements = statements;
            }
        }
    }
}

/// A `switch` with a label in it becomes one that only jumps, and then its statements.
fn open_switch(stmt: &mut Stmt, count: &mut usize) {
    let (at, StmtKind::Switch(selector, body)) = (stmt.at, &mut stmt.kind) else { return };
    if !query::has_label(body) {
        return;
    }
    *count += 1;
    let (end, mut table) = (format!("switch {count} end"), Vec::new());
    let mut statements = std::mem::take(&mut body.statements);
    for (position, stmt) in statements.iter_mut().enumerate() {
        if let StmtKind::Case(_) = stmt.kind {
            let label = format!("switch {count} case {position}");
            table.push(Stmt::new(std::mem::replace(&mut stmt.kind, StmtKind::Label(label.clone())), stmt.at));
            table.push(Stmt::new(StmtKind::Goto(label), stmt.at));
        }
    }
    BreaksTo(&end).list(&mut statements);
    let start = [StmtKind::Switch(take(selector), Block::new(table)), StmtKind::Goto(end.clone())];
    statements.splice(0..0, start.map(|kind| Stmt::new(kind, at)));
    statements.push(Stmt::new(StmtKind::Label(end), at));
    stmt.kind = StmtKind::Block(Block::new(statements));
}

/// Replaces the `break`s of one `switch`.
struct BreaksTo<'a>(&'a str);

impl VisitMut for BreaksTo<'_> {
    fn stmt(&mut self, stmt: &mut Stmt) {
        match stmt.kind {
            StmtKind::Break => stmt.kind = StmtKind::Goto(self.0.to_owned()),
            StmtKind::Loop(_) | StmtKind::Switch(..) => {}
            _ => walk_stmt_mut(self, stmt),
        }
    }
}

fn truth(value: bool, at: Location) -> Expr {
    Expr::int(value.into(), Type::Bool, at)
}

fn is_label(stmt: &Stmt, name: &str) -> bool {
    matches!(&stmt.kind, StmtKind::Label(label) if label == name)
}

fn is_goto(stmt: &Stmt, name: &str) -> bool {
    matches!(&stmt.kind, StmtKind::Goto(label) if label == name)
}

fn is_entered_from_outside(body: &[Stmt], label: &str) -> bool {
    struct Search<'a> {
        label: &'a str,
        found: bool,
    }
    impl Visit for Search<'_> {
        fn list(&mut self, list: &[Stmt]) {
            if !list.iter().any(|stmt| is_label(stmt, self.label)) {
                for stmt in list {
                    self.found |= is_goto(stmt, self.label);
                    self.stmt(stmt);
                }
            }
        }
    }
    let mut search = Search { label, found: false };
    search.list(body);
    search.found
}

/// The way in to one label.
struct Route {
    label: String,
    flag: Expr,
    at: Location,
    stops: usize,
}

impl Route {
    fn holds_label(&self, list: &[Stmt]) -> bool {
        any_stmt(list, |stmt| is_label(stmt, &self.label))
    }

    fn when(&self, condition: Expr, statements: Vec<Stmt>) -> Stmt {
        Stmt::new(StmtKind::If(condition, Block::new(statements), None), self.at)
    }

    fn is_clear(&self) -> Expr {
        self.flag.clone().unary(UnaryOp::Not)
    }

    /// Gives a test a fixed value while the flag is set.
    fn overrule(&self, test: &mut Expr, value: bool) {
        let (op, first) =
            if value { (BinaryOp::Or, self.flag.clone()) } else { (BinaryOp::And, self.is_clear()) };
        *test = first.binary(op, take(test));
    }

    /// Makes a list jump on from this position while the flag is set.
    fn pass_on(&mut self, list: &mut Vec<Stmt>, position: usize) -> Option<()> {
        let next = Stmt::new(StmtKind::Goto(self.through(list)?), self.at);
        list.insert(position, self.when(self.flag.clone(), vec![next]));
        Some(())
    }

    /// Routes a list that holds the label at some depth. Gives the label in it that is on the way.
    fn through(&mut self, list: &mut Vec<Stmt>) -> Option<String> {
        let (at, position) =
            (self.at, list.iter().position(|it| self.holds_label(std::slice::from_ref(it)))?);
        if is_label(&list[position], &self.label) {
            list.insert(position + 1, self.flag.clone().store(truth(false, at)));
            return Some(self.label.clone());
        }
        self.stops += 1;
        let stop = format!("toward {} {}", self.label, self.stops);
        let jump = Stmt::new(StmtKind::Goto(stop.clone()), at);
        self.enter(&mut list[position])?;
        list.insert(position, Stmt::new(StmtKind::Label(stop.clone()), at));
        Redirect { label: &self.label, start: [self.flag.clone().store(truth(true, at)), jump] }.list(list);
        Some(stop)
    }

    fn enter(&mut self, stmt: &mut Stmt) -> Option<()> {
        match &mut stmt.kind {
            StmtKind::Block(block) => self.pass_on(&mut block.statements, 0),
            StmtKind::If(condition, then, otherwise) => {
                let is_in_then = self.holds_label(&then.statements);
                self.overrule(condition, is_in_then);
                self.pass_on(&mut if is_in_then { then } else { otherwise.as_mut()? }.statements, 0)
            }
            StmtKind::Loop(repeat) => {
                for stmt in &mut repeat.setup {
                    match stmt.kind {
                        StmtKind::Let(_, None) => {}
                        StmtKind::Let(..) => return None,
                        _ => *stmt = self.when(self.is_clear(), vec![stmt.clone()]),
                    }
                }
                if let Some(condition) = repeat.condition.as_mut().filter(|_| !repeat.tests_last) {
                    self.overrule(condition, true);
                }
                self.pass_on(&mut repeat.body.statements, 0)
            }
            _ => None,
        }
    }
}

/// Replaces the jumps to a label that stand outside its list.
struct Redirect<'a> {
    label: &'a str,
    start: [Stmt; 2],
}

impl VisitMut for Redirect<'_> {
    fn list(&mut self, list: &mut Vec<Stmt>) {
        if list.iter().any(|stmt| is_label(stmt, self.label)) {
            return;
        }
        for stmt in list {
            if is_goto(stmt, self.label) {
                stmt.kind = StmtKind::Block(Block::new(self.start.to_vec()));
            } else {
                self.stmt(stmt);
            }
        }
    }
}
