//! Decides which statements are cut.

use syn::{BinOp, Block, Expr, ExprWhile, Stmt};

use super::Kernel;
use super::formulas::{Spread, integer, uncast};
use super::summary::{BARRIERS, called_name};
use crate::operators::Operator;
use crate::support::bare;

/// Smaller steps than this keep a thread within a few cache lines.
const MIN_STRIDE: u128 = 32;

/// How much a statement gains from being cut.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Need {
    None,
    /// It has a loop that gains from lockstep, but not enough to cut a loop around that for.
    Lockstep,
    /// It has a barrier, or a loop in which neighbouring threads use neighbouring memory.
    Strong,
}

pub(super) fn expression(statement: &Stmt) -> Option<&Expr> {
    if let Stmt::Expr(expr, _) = statement { Some(bare(expr)) } else { None }
}

/// A loop `while counter < bound { .. counter += step .. }`, or with other operators: it ends by itself.
struct Counted<'a> {
    counter: &'a Expr,
    update: &'a Expr,
}

impl Kernel {
    pub(super) fn is_worth_cutting(&self, body: &Block) -> bool {
        self.need_of_block(body) > Need::None
    }

    fn is_barrier(&self, expr: &Expr) -> bool {
        called_name(expr, self).is_some_and(|name| BARRIERS.contains(&name.as_str()))
    }

    fn need_of_block(&self, block: &Block) -> Need {
        block.stmts.iter().filter_map(expression).map(|expr| self.need(expr)).max().unwrap_or(Need::None)
    }

    /// The need of an expression that is a statement.
    pub(super) fn need(&self, expr: &Expr) -> Need {
        match bare(expr) {
            Expr::Call(_) if self.is_barrier(expr) => Need::Strong,
            Expr::Block(block) => self.need_of_block(&block.block),
            Expr::If(branch) if !binds(&branch.cond) => {
                let otherwise =
                    branch.else_branch.as_ref().map_or(Need::None, |(_, otherwise)| self.need(otherwise));
                let then = self.need_of_block(&branch.then_branch);
                otherwise.max(if then == Need::Lockstep && picks_few(&branch.cond) {
                    Need::None
                } else {
                    then
                })
            }
            repeat if self.gains_from_lockstep(repeat) => Need::Lockstep,
            Expr::ForLoop(repeat) if is_range(&repeat.expr) => {
                let is_strided = match bare(&repeat.expr) {
                    Expr::MethodCall(call) if call.method == "step_by" => {
                        call.args.iter().any(|step| self.summary_of(step).counts_threads)
                            && self.streams(&repeat.body)
                    }
                    _ => false,
                };
                strong_if(is_strided || self.need_of_block(&repeat.body) == Need::Strong)
            }
            Expr::While(repeat) if !binds(&repeat.cond) => match self.counted(repeat) {
                Some(counted) => strong_if(
                    self.is_strided(&counted) && self.streams(&repeat.body)
                        || self.need_of_block(&repeat.body) == Need::Strong,
                ),
                None => self.need_of_open_loop(expr, &repeat.body),
            },
            Expr::Loop(repeat) => self.need_of_open_loop(expr, &repeat.body),
            _ => Need::None,
        }
    }

    /// Threads in earlier sections always go first. So a loop that is cut must not spin for later ones.
    fn need_of_open_loop(&self, repeat: &Expr, body: &Block) -> Need {
        let barrier = body
            .stmts
            .iter()
            .position(|statement| expression(statement).is_some_and(|expr| self.is_barrier(expr)));
        match barrier {
            Some(barrier) if !self.summary(&body.stmts[..barrier]).has_continue => Need::Strong,
            _ => {
                let summary = self.summary_of(repeat);
                strong_if(!summary.has_unknown_call && self.need_of_block(body) == Need::Strong)
            }
        }
    }

    /// Whether a loop's body is one to take all threads through, round by round.
    fn streams(&self, body: &Block) -> bool {
        let summary = self.summary(&body.stmts);
        summary.goes_far && !summary.prints
    }

    /// Whether the test of a loop may be written twice.
    pub(super) fn has_simple_test(&self, repeat: &ExprWhile) -> bool {
        let summary = self.summary_of(&repeat.cond);
        summary.size <= 16 && summary.declared.is_empty() && !summary.has_jump && !summary.has_unknown_call
    }

    fn counted<'a>(&self, repeat: &'a ExprWhile) -> Option<Counted<'a>> {
        use BinOp::*;
        let Expr::Binary(test) = bare(&repeat.cond) else { return None };
        if !matches!(test.op, Lt(_) | Le(_) | Gt(_) | Ge(_) | Ne(_))
            || self.summary_of(&repeat.cond).has_unknown_call
        {
            return None;
        }
        let (tested, statements) = (self.summary_of(&repeat.cond).mentioned, &repeat.body.stmts);
        statements.iter().enumerate().find_map(|(position, statement)| {
            let update = expression(statement)?;
            let counter = match update {
                Expr::Binary(update) if Operator::of(&update.op)?.assigns => &*update.left,
                Expr::Assign(update) => &*update.left,
                _ => return None,
            };
            let name = self.variable(counter)?.name.to_string();
            let is_regular = tested.contains(&name)
                && !self.summary_of(update).has_unknown_call
                && !self.summary(&statements[..position]).has_continue
                && !self.is_assigned(&name, statements, position);
            is_regular.then_some(Counted { counter, update })
        })
    }

    /// Whether a variable may be changed in other statements than the one at `except`.
    fn is_assigned(&self, name: &str, statements: &[Stmt], except: usize) -> bool {
        [&statements[..except], &statements[except + 1..]]
            .into_iter()
            .any(|others| self.summary(others).changed.contains(name))
    }

    /// Whether the counter starts at the thread's own element, and steps over those of the other threads.
    fn is_strided(&self, Counted { counter, update }: &Counted<'_>) -> bool {
        let start = self.variable(counter).and_then(|variable| variable.start);
        let step = match update {
            Expr::Binary(update) if matches!(update.op, BinOp::AddAssign(_)) => &*update.right,
            Expr::Assign(update) => match uncast(&update.right) {
                Expr::Binary(sum) if matches!(sum.op, BinOp::Add(_)) => &*sum.right,
                _ => return false,
            },
            _ => return false,
        };
        match start.map(|start| start.spread) {
            Some(Spread::Same) => false,
            Some(Spread::Rising) => integer(uncast(step)).is_none_or(|step| step >= MIN_STRIDE),
            _ => self.summary_of(step).counts_threads,
        }
    }
}

fn strong_if(condition: bool) -> Need {
    if condition { Need::Strong } else { Need::None }
}

/// Whether a condition has a `let`.
fn binds(condition: &Expr) -> bool {
    match bare(condition) {
        Expr::Binary(both) => binds(&both.left) || binds(&both.right),
        other => matches!(other, Expr::Let(_)),
    }
}

/// Whether a condition is like `thread == 0`.
fn picks_few(condition: &Expr) -> bool {
    match bare(condition) {
        Expr::Binary(both) if matches!(both.op, BinOp::And(_)) => {
            picks_few(&both.left) || picks_few(&both.right)
        }
        Expr::Binary(test) => matches!(test.op, BinOp::Eq(_)),
        _ => false,
    }
}

/// Whether a `for` goes through a range, whose iterator borrows nothing.
fn is_range(sequence: &Expr) -> bool {
    match bare(sequence) {
        Expr::MethodCall(call) => is_range(&call.receiver),
        Expr::Range(range) => range.end.is_some(),
        _ => false,
    }
}
