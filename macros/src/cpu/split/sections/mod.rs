//! Cuts a body into sections: code with one entry, which each thread leaves by a jump.

mod cutter;
mod retarget;

use proc_macro2::Span;
use syn::visit_mut::{self, VisitMut};
use syn::{Block, Expr, Stmt};

use super::formulas::integer;
use super::names;

/// The runtime's states have room for more, but compiling so many functions does not pay.
const MAX_SECTIONS: usize = 1000;

/// Names a [`Destination`].
pub(super) type Label = usize;

const EXIT: Label = 0;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Destination {
    Exit,
    Section(usize),
    Barrier(usize),
    /// The same as another label: a section would have had nothing but a jump.
    Label(Label),
}

#[derive(Default)]
pub(super) struct Section {
    /// The last is a jump.
    pub statements: Vec<Stmt>,
    /// A loop that comes before them, for a whole run of threads in lockstep: a `for`, or a `let` and a `while`.
    pub lockstep: Vec<Stmt>,
}

pub(super) struct Barrier {
    /// The section that follows it.
    pub then: usize,
    pub is_anonymous: bool,
    /// The call that it stands for.
    pub call: Expr,
}

#[derive(Default)]
pub(super) struct Sections {
    /// In the order of the source.
    pub list: Vec<Section>,
    pub barriers: Vec<Barrier>,
    labels: Vec<Destination>,
    /// The variables whose scope has a cut in it.
    pub enclosing: Vec<String>,
    /// Those that hold the iterators of loops.
    pub iterators: Vec<String>,
}

impl Sections {
    /// Never [`Destination::Label`].
    pub fn destination(&self, mut label: Label) -> Destination {
        loop {
            match self.labels[label] {
                Destination::Label(other) => label = other,
                destination => return destination,
            }
        }
    }

    /// The section that a thread runs next after a jump.
    pub fn successor(&self, label: Label) -> Option<usize> {
        match self.destination(label) {
            Destination::Section(section) => Some(section),
            Destination::Barrier(barrier) => Some(self.barriers[barrier].then),
            _ => None,
        }
    }
}

/// A kernel returns nothing, so outside closures `return N` can stand for a jump to label N.
fn jump(label: Label) -> Expr {
    let label = syn::LitInt::new(&label.to_string(), Span::mixed_site());
    let label = Expr::Lit(syn::ExprLit { attrs: Vec::new(), lit: label.into() });
    Expr::Return(syn::ExprReturn {
        attrs: Vec::new(),
        return_token: Default::default(),
        expr: Some(Box::new(label)),
    })
}

/// Calls `visit` on each jump, with its label.
pub(super) fn visit_jumps(statements: &mut [Stmt], visit: impl FnMut(&mut Expr, Label)) {
    struct Jumps<F>(F);
    impl<F: FnMut(&mut Expr, Label)> VisitMut for Jumps<F> {
        fn visit_expr_closure_mut(&mut self, _: &mut syn::ExprClosure) {}

        fn visit_macro_mut(&mut self, call: &mut syn::Macro) {
            names::visit_arguments(call, self);
        }

        fn visit_expr_mut(&mut self, expr: &mut Expr) {
            match label_of(expr) {
                Some(label) => (self.0)(expr, label),
                None => visit_mut::visit_expr_mut(self, expr),
            }
        }
    }
    let mut jumps = Jumps(visit);
    statements.iter_mut().for_each(|statement| jumps.visit_stmt_mut(statement));
}

fn label_of(expr: &Expr) -> Option<Label> {
    let Expr::Return(leave) = expr else { return None };
    Some(integer(leave.expr.as_ref()?)? as Label)
}

pub(super) fn statement(expr: Expr) -> Stmt {
    Stmt::Expr(expr, Some(Default::default()))
}

pub(super) fn block(stmts: Vec<Stmt>) -> Expr {
    Expr::Block(syn::ExprBlock {
        attrs: Vec::new(),
        label: None,
        block: Block { brace_token: Default::default(), stmts },
    })
}

/// `if condition { then } else { jump }`.
fn branch(condition: Expr, then: Option<Label>, otherwise: Label) -> Expr {
    let stmts = then.map(|then| statement(jump(then))).into_iter().collect();
    Expr::If(syn::ExprIf {
        attrs: Vec::new(),
        if_token: Default::default(),
        cond: Box::new(condition),
        then_branch: Block { brace_token: Default::default(), stmts },
        else_branch: Some((Default::default(), Box::new(block(vec![statement(jump(otherwise))])))),
    })
}
