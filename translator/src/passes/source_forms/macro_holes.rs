//! Finds a macro's arguments, and the variables from around it, in one of its expansions.

use crate::ir::walk::*;
use crate::ir::*;
use crate::passes::likeness::text_of_expr;

/// What a parameter stands for. Arguments come first, in their order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Source {
    Argument(usize),
    /// A variable from around the macro, by the order in which the body names them.
    Surrounding(usize),
}

/// A part of an expansion that comes from outside the macro.
pub struct Hole {
    pub source: Source,
    pub value: Expr,
    pub is_always_evaluated: bool,
}

/// Cuts the holes out of the statements of use `this`, which declare `own`. Their variables are numbered from
/// `first_hole`. Gives nothing if one argument has become two different expressions.
pub fn cut(
    program: &Program,
    this: usize,
    own: &[LocalId],
    first_hole: usize,
    body: &mut Vec<Stmt>,
) -> Option<Vec<Hole>> {
    let mut cutter = Cutter {
        program,
        this,
        own,
        first_hole,
        holes: Vec::new(),
        is_conditional: false,
        is_consistent: true,
    };
    cutter.list(body);
    cutter.is_consistent.then_some(cutter.holes)
}

/// Puts a variable, numbered after those of the function, in the place of each argument.
struct Cutter<'a> {
    program: &'a Program,
    this: usize,
    own: &'a [LocalId],
    first_hole: usize,
    holes: Vec<Hole>,
    is_conditional: bool,
    is_consistent: bool,
}

impl Cutter<'_> {
    fn source_of(&self, expr: &Expr) -> Option<Source> {
        let argument = self.program.origins.parts_of(expr.origin).iter().find_map(|part| match *part {
            MacroPart::Argument(this, position) if this == self.this => Some(Source::Argument(position)),
            _ => None,
        });
        let is_surrounding = match expr.kind {
            ExprKind::Local(local) => !self.own.contains(&local),
            ExprKind::Global(global) => self.program.origins.is_parameter(&self.program[global].declaration),
            _ => false,
        };
        argument.or_else(|| {
            let text = is_surrounding.then(|| text_of_expr(expr))?;
            let is_it = |hole: &Hole| {
                matches!(hole.source, Source::Surrounding(_)) && text_of_expr(&hole.value) == text
            };
            Some(Source::Surrounding(self.holes.iter().position(is_it).unwrap_or(self.holes.len())))
        })
    }

    fn sometimes(&mut self, visit: impl FnOnce(&mut Self)) {
        let outer = std::mem::replace(&mut self.is_conditional, true);
        visit(self);
        self.is_conditional = outer;
    }
}

impl VisitMut for Cutter<'_> {
    fn stmt(&mut self, stmt: &mut Stmt) {
        match &mut stmt.kind {
            StmtKind::If(condition, then, otherwise) => {
                self.expr(condition);
                self.sometimes(|this| {
                    Some(then).into_iter().chain(otherwise).for_each(|it| this.list(&mut it.statements))
                });
            }
            StmtKind::Loop(repeat)
                if repeat.tests_last
                    && !any_stmt(&repeat.body.statements, |it| {
                        matches!(it.kind, StmtKind::Break | StmtKind::Continue)
                    }) =>
            {
                walk_stmt_mut(self, stmt)
            }
            StmtKind::Loop(_) => self.sometimes(|this| walk_stmt_mut(this, stmt)),
            _ => walk_stmt_mut(self, stmt),
        }
    }

    fn expr(&mut self, expr: &mut Expr) {
        let Some(source) = self.source_of(expr) else {
            return match &mut expr.kind {
                ExprKind::Conditional(condition, then, otherwise) => {
                    self.expr(condition);
                    self.sometimes(|this| [then, otherwise].into_iter().for_each(|branch| this.expr(branch)));
                }
                ExprKind::Binary(BinaryOp::And | BinaryOp::Or, left, right) => {
                    self.expr(left);
                    self.sometimes(|this| this.expr(right));
                }
                _ => walk_expr_mut(self, expr),
            };
        };
        let position = self.holes.iter().position(|hole| hole.source == source).unwrap_or(self.holes.len());
        let variable = Expr::local(LocalId(self.first_hole + position), expr.ty.clone(), expr.at);
        let value = std::mem::replace(expr, variable);
        match self.holes.get_mut(position) {
            Some(hole) => {
                self.is_consistent &= text_of_expr(&hole.value) == text_of_expr(&value);
                hole.is_always_evaluated |= !self.is_conditional;
            }
            None => self.holes.push(Hole { source, value, is_always_evaluated: !self.is_conditional }),
        }
    }
}
