//! Turns the `break`, `continue` and `return` that leave a statement into jumps between sections.

use syn::visit_mut::{self, VisitMut};
use syn::{Expr, Lifetime};

use super::cutter::Target;
use super::{EXIT, block, jump, statement};
use crate::cpu::split::names;

pub(super) struct Retarget<'a> {
    targets: &'a [Target],
    /// The loops and labelled blocks within the statement: their names, and whether they are loops.
    inner: Vec<(Option<Lifetime>, bool)>,
}

impl<'a> Retarget<'a> {
    pub(super) fn new(targets: &'a [Target]) -> Self {
        Retarget { targets, inner: Vec::new() }
    }

    fn target(&self, wanted: &Option<Lifetime>) -> Option<&Target> {
        let is_meant =
            |name: &Option<Lifetime>, is_loop: bool| if wanted.is_some() { name == wanted } else { is_loop };
        let is_inner = self.inner.iter().any(|(name, is_loop)| is_meant(name, *is_loop));
        self.targets.iter().rfind(|target| !is_inner && is_meant(&target.name, target.next_round.is_some()))
    }
}

impl VisitMut for Retarget<'_> {
    fn visit_expr_closure_mut(&mut self, _: &mut syn::ExprClosure) {}

    fn visit_macro_mut(&mut self, call: &mut syn::Macro) {
        names::visit_arguments(call, self);
    }

    fn visit_expr_mut(&mut self, expr: &mut Expr) {
        let (outer, name) =
            (self.inner.len(), |label: &Option<syn::Label>| label.as_ref().map(|label| label.name.clone()));
        match expr {
            Expr::ForLoop(repeat) => {
                self.visit_expr_mut(&mut repeat.expr);
                self.inner.push((name(&repeat.label), true));
                self.visit_block_mut(&mut repeat.body);
                return self.inner.truncate(outer);
            }
            Expr::Loop(syn::ExprLoop { label, .. }) | Expr::While(syn::ExprWhile { label, .. }) => {
                self.inner.push((name(label), true))
            }
            Expr::Block(block) => self.inner.push((name(&block.label), false)),
            _ => {}
        }
        visit_mut::visit_expr_mut(self, expr);
        self.inner.truncate(outer);
        let (value, leave) = match expr {
            Expr::Return(leave) => (&mut leave.expr, Some(jump(EXIT))),
            Expr::Break(leave) => {
                (&mut leave.expr, self.target(&leave.label).map(|target| jump(target.after)))
            }
            Expr::Continue(next) => {
                (&mut None, self.target(&next.label).and_then(|target| target.next_round.clone()))
            }
            _ => return,
        };
        if let Some(leave) = leave {
            let value = value.take();
            *expr =
                block(value.map(|value| statement(*value)).into_iter().chain([statement(leave)]).collect());
        }
    }
}
