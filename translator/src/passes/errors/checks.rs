//! Finds the checks of statuses and replaces them.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::checker::{Check, Checker, Ending};
use super::{Handling, handled, handled_call, has_status};
use crate::ir::forms::Forms;
use crate::ir::query::{as_local, splice};
use crate::ir::walk::*;
use crate::ir::*;
use crate::passes::effects::Effects;
use crate::passes::unused;

/// The most statements that one check takes: the call, and the test.
const LONGEST_CHECK: usize = 2;

/// A check, by the number of the statement that it starts with.
struct Found {
    length: usize,
    subject: Expr,
    check: Check,
}

/// Replaces the checks that end the program in the commonest way, and gives that way.
pub fn run(program: &mut Program, forms: &mut Forms) -> Ending {
    let checker = Checker::new(program);
    let find = |(index, function): (usize, &Function)| {
        let is_main = program.main == Some(FunctionId(index));
        let mut finder =
            Finder { program, checker: &checker, function, is_main, number: 0, found: HashMap::new() };
        function
            .body
            .iter()
            .filter(|_| function.space == Space::Host)
            .for_each(|body| finder.list(&body.statements));
        finder.found
    };
    let mut found: Vec<_> = program.functions.iter().enumerate().map(find).collect();
    let mut counts = BTreeMap::new();
    found.iter().flat_map(HashMap::values).for_each(|it| *counts.entry(it.check.ending).or_insert(0) += 1);
    let commonest = counts.into_iter().max_by_key(|(_, count)| *count).map(|(ending, _)| ending);
    // A library has no `main` to be told another status.
    let ending = commonest.filter(|_| program.main.is_some()).unwrap_or(Ending::Status(1));

    let referenced = unused::referenced_functions(program);
    let mut changed = Vec::new();
    for (index, found) in found.iter_mut().enumerate() {
        if !found.values().any(|it| it.check.ending == ending) {
            continue;
        }
        let id = FunctionId(index);
        let Some(mut body) = program[id].body.take() else { continue };
        let mut replacer =
            Replacer { program, forms, id, ending, found, number: 0, statuses: HashSet::new() };
        replacer.list(&mut body.statements);
        let statuses = replacer.statuses;
        unused::remove_variables(&mut body, &statuses);
        program[id].body = Some(body);
        changed.push(id);
    }
    inline_pure_checks(program, &changed);
    unused::remove_functions(program, &referenced);
    ending
}

/// Whether a declaration says `cudaError_t`.
fn is_status_type(program: &Program, spelling: &Spelling) -> bool {
    matches!(spelling, Spelling::Alias(alias) if program[*alias].declaration.name.starts_with("cudaError"))
}

struct Finder<'a> {
    program: &'a Program,
    checker: &'a Checker<'a>,
    function: &'a Function,
    is_main: bool,
    number: usize,
    found: HashMap<usize, Found>,
}

impl Finder<'_> {
    fn gives_status(&self, expr: &Expr) -> bool {
        match expr.kind {
            ExprKind::Call(callee, _) => {
                has_status(self.program, expr)
                    || is_status_type(self.program, &self.program[callee].result_spelling)
            }
            // The check of a parameter is a helper's body, which its callers replace.
            ExprKind::Local(local) => {
                is_status_type(self.program, &self.function[local].spelling)
                    && !self.function.parameters.contains(&local)
            }
            _ => false,
        }
    }

    fn check_at(&self, list: &[Stmt]) -> Option<Found> {
        let (StmtKind::Let(_, Some(first)) | StmtKind::Expr(first) | StmtKind::If(first, ..)) = &list[0].kind
        else {
            return None;
        };
        let mut found = None;
        EachExpr(|subject| {
            if found.is_none() && self.gives_status(subject) {
                found = (1..=LONGEST_CHECK.min(list.len())).find_map(|length| {
                    let check = self.checker.check(&list[..length], subject, self.is_main)?;
                    Some(Found { length, subject: subject.clone(), check })
                });
            }
        })
        .expr(first);
        found
    }
}

impl Visit for Finder<'_> {
    fn list(&mut self, mut list: &[Stmt]) {
        while let Some(first) = list.first() {
            self.number += 1;
            let found = self.check_at(list);
            list = &list[found.as_ref().map_or(1, |found| found.length)..];
            match found {
                Some(found) => _ = self.found.insert(self.number, found),
                None => self.stmt(first),
            }
        }
    }
}

struct Replacer<'a> {
    program: &'a mut Program,
    forms: &'a mut Forms,
    id: FunctionId,
    ending: Ending,
    found: &'a mut HashMap<usize, Found>,
    number: usize,
    /// The variables that held a checked status.
    statuses: HashSet<LocalId>,
}

impl Replacer<'_> {
    fn replacement(&mut self, old: &[Stmt], Found { subject, check, .. }: Found) -> Vec<Stmt> {
        let at = old[0].at;
        let mut new = vec![handled(self.program, self.forms, Handling::Checked, subject)];
        new[0].at = at;
        for (local, value) in check.assigned {
            let ty = self.program[self.id][local].ty.clone();
            let value = Expr::new(ExprKind::Int(value, Radix::Decimal), ty.clone(), at);
            let declares = |stmt: &Stmt| matches!(stmt.kind, StmtKind::Let(declared, _) if declared == local);
            new.push(match old.iter().any(declares) {
                true => Stmt::new(StmtKind::Let(local, Some(value)), at),
                false => Expr::local(local, ty, at).store(value),
            });
            self.statuses.insert(local);
        }
        new
    }
}

impl VisitMut for Replacer<'_> {
    fn list(&mut self, list: &mut Vec<Stmt>) {
        let mut old = std::mem::take(list).into_iter();
        while let Some(mut first) = old.next() {
            self.number += 1;
            let Some(found) = self.found.remove(&self.number) else {
                self.stmt(&mut first);
                list.push(first);
                continue;
            };
            if found.check.ending != self.ending {
                list.extend([first].into_iter().chain(old.by_ref().take(found.length - 1)));
                continue;
            }
            let mut comments = std::mem::take(&mut first.comments);
            let check: Vec<Stmt> = [first].into_iter().chain(old.by_ref().take(found.length - 1)).collect();
            comments.before.extend(check[1..].iter().flat_map(|stmt| stmt.comments.before.clone()));
            let (at, new) = (check[0].at, self.replacement(&check, found));
            splice(list, comments, new, at);
        }
    }
}

/// Replaces the calls of helpers that now only check calls without arguments, such as the last error.
fn inline_pure_checks(program: &mut Program, changed: &[FunctionId]) {
    let is_closed_check = |stmt: &Stmt| matches!(handled_call(program, stmt), Some((Handling::Checked, call)) if !any_expr(call, |part| as_local(part).is_some()));
    let bodies: HashMap<FunctionId, Vec<Stmt>> = changed
        .iter()
        .filter(|&&id| program[id].result == Type::Void)
        .filter_map(|&id| Some((id, program[id].body.as_ref()?.statements.clone())))
        .filter(|(_, body)| body.iter().all(is_closed_check))
        .collect();
    if bodies.is_empty() {
        return;
    }
    let effects = Effects::of(program);
    let mut inline = RewriteLists(|list: &mut Vec<Stmt>| {
        for stmt in std::mem::take(list) {
            match &stmt.kind {
                StmtKind::Expr(Expr { kind: ExprKind::Call(callee, arguments), .. })
                    if let Some(body) = bodies.get(callee)
                        && !arguments.iter().any(|argument| effects.in_expr(argument)) =>
                {
                    let checks = body.iter().map(|check| Stmt::new(check.kind.clone(), stmt.at)).collect();
                    splice(list, stmt.comments, checks, stmt.at);
                }
                _ => list.push(stmt),
            }
        }
    });
    let bodies = program.functions.iter_mut().filter_map(|function| function.body.as_mut());
    bodies.for_each(|body| inline.list(&mut body.statements));
}
