//! Cuts a body into sections: code with one entry, which each thread leaves by a jump.

mod retarget;

use proc_macro2::Span;
use syn::visit_mut::{self, VisitMut};
use syn::{Block, Expr, ExprForLoop, Ident, Lifetime, Stmt};

use super::choice::{Need, expression};
use super::formulas::integer;
use super::summary::{bound_names, called_name};
use super::{Kernel, binding, declaration_of, names};
use crate::support::{bare_mut, private, take};
use retarget::Retarget;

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

impl Kernel {
    pub(super) fn cut(&mut self, body: Block) -> Option<Sections> {
        let sections = Sections {
            list: vec![Section::default()],
            labels: vec![Destination::Exit],
            ..Sections::default()
        };
        let mut cutter = Cutter { kernel: self, sections, targets: Vec::new(), entries: Vec::new() };
        cutter.block(body);
        cutter.end(jump(EXIT));
        Some(cutter.sections).filter(|sections| (2..=MAX_SECTIONS).contains(&sections.list.len()))
    }
}

/// A loop or a labelled block that has been cut.
struct Target {
    name: Option<Lifetime>,
    after: Label,
    /// What `continue` becomes; none for a block.
    next_round: Option<Expr>,
}

struct Cutter<'a> {
    kernel: &'a mut Kernel,
    sections: Sections,
    targets: Vec<Target>,
    /// The labels of the open section, if nothing else leads to it.
    entries: Vec<Label>,
}

impl Cutter<'_> {
    fn label(&mut self) -> Label {
        self.sections.labels.push(Destination::Exit);
        self.sections.labels.len() - 1
    }

    fn open(&mut self) -> &mut Section {
        let last = self.sections.list.len() - 1;
        &mut self.sections.list[last]
    }

    fn is_empty(&mut self) -> bool {
        self.open().statements.is_empty() && self.open().lockstep.is_empty()
    }

    /// Ends the open section with an expression that jumps.
    fn end(&mut self, leave: Expr) {
        let here = Destination::Section(self.sections.list.len() - 1);
        match label_of(&leave) {
            Some(label)
                if self.is_empty()
                    && !self.entries.is_empty()
                    && self.sections.destination(label) != here =>
            {
                self.entries
                    .drain(..)
                    .for_each(|entry| self.sections.labels[entry] = Destination::Label(label));
                self.sections.list.pop();
            }
            _ => self.open().statements.push(statement(leave)),
        }
    }

    /// Opens a section after the last has ended.
    fn start(&mut self, label: Label) {
        self.sections.labels[label] = Destination::Section(self.sections.list.len());
        self.sections.list.push(Section::default());
        self.entries = vec![label];
    }

    /// Goes on in a section that starts at this label.
    fn arrive(&mut self, label: Label) {
        if self.is_empty() {
            self.sections.labels[label] = Destination::Section(self.sections.list.len() - 1);
            if !self.entries.is_empty() {
                self.entries.push(label);
            }
        } else {
            self.end(jump(label));
            self.start(label);
        }
    }

    /// Adds a statement that is not cut.
    fn push(&mut self, mut statement: Stmt) {
        Retarget::new(&self.targets).visit_stmt_mut(&mut statement);
        if let Stmt::Expr(_, semicolon) = &mut statement {
            semicolon.get_or_insert_default();
        }
        self.open().statements.push(statement);
    }

    fn retargeted(&self, mut expr: Expr) -> Expr {
        Retarget::new(&self.targets).visit_expr_mut(&mut expr);
        expr
    }

    fn block(&mut self, block: Block) {
        let mut declared = Vec::new();
        for next in block.stmts {
            match next {
                Stmt::Expr(expr, _)
                    if expression(&next).is_some_and(|expr| self.kernel.need(expr) > Need::None) =>
                {
                    self.sections.enclosing.append(&mut declared);
                    self.cut(expr);
                }
                _ => {
                    if let Stmt::Local(local) = &next {
                        declared.extend(bound_names(&local.pat));
                    }
                    self.push(next);
                }
            }
        }
    }

    fn cut(&mut self, mut expr: Expr) {
        match take(bare_mut(&mut expr)) {
            Expr::Block(syn::ExprBlock { label: None, block, .. }) => self.block(block),
            Expr::Block(syn::ExprBlock { label, block, .. }) => {
                let after = self.label();
                self.within(Target { name: label.map(|label| label.name), after, next_round: None }, block);
                self.arrive(after);
            }
            Expr::If(choice) => {
                let (otherwise, after) = (self.label(), self.label());
                let test = branch(self.retargeted(*choice.cond), None, otherwise);
                self.open().statements.push(statement(test));
                self.block(choice.then_branch);
                self.end(jump(after));
                self.start(otherwise);
                if let Some((_, otherwise)) = choice.else_branch {
                    self.block(Block { brace_token: Default::default(), stmts: vec![statement(*otherwise)] });
                }
                self.arrive(after);
            }
            repeat if self.kernel.gains_from_lockstep(&repeat) => {
                let (head, after) = (self.label(), self.label());
                self.arrive(head);
                let counter = self.kernel.declaration_of_counter(&repeat).cloned().map(Stmt::Local);
                self.open().lockstep = counter.into_iter().chain([statement(repeat)]).collect();
                self.end(jump(after));
                self.start(after);
            }
            Expr::ForLoop(repeat) => self.for_loop(repeat),
            Expr::While(repeat) => self.while_loop(repeat),
            Expr::Loop(repeat) => {
                let (head, after) = (self.label(), self.label());
                self.arrive(head);
                self.rounds(repeat.label, repeat.body, jump(head), after);
            }
            call => self.barrier(call),
        }
    }

    fn barrier(&mut self, call: Expr) {
        let label = self.label();
        self.sections.labels[label] = Destination::Barrier(self.sections.barriers.len());
        self.end(jump(label));
        let is_anonymous = called_name(&call, self.kernel).is_some_and(|name| name == "sync_block");
        self.sections.barriers.push(Barrier { then: self.sections.list.len(), is_anonymous, call });
        self.sections.list.push(Section::default());
        self.entries.clear();
    }

    fn while_loop(&mut self, repeat: syn::ExprWhile) {
        let (head, after) = (self.label(), self.label());
        // With the test at both ends, threads need no further pass to find that the loop is over.
        if self.kernel.has_simple_test(&repeat) {
            let test = branch(*repeat.cond, Some(head), after);
            self.end(test.clone());
            self.start(head);
            return self.rounds(repeat.label, repeat.body, test, after);
        }
        self.arrive(head);
        self.targets.push(Target {
            name: repeat.label.clone().map(|label| label.name),
            after,
            next_round: Some(jump(head)),
        });
        let test = branch(self.retargeted(*repeat.cond), None, after);
        self.targets.pop();
        self.open().statements.push(statement(test));
        self.rounds(repeat.label, repeat.body, jump(head), after);
    }

    fn for_loop(&mut self, repeat: ExprForLoop) {
        let (head, after) = (self.label(), self.label());
        let iterator: Ident = private(&format!("__iterator{head}"), Span::call_site());
        self.kernel.add_variable(iterator.clone(), true);
        self.sections.iterators.push(iterator.to_string());
        self.sections.enclosing.extend(bound_names(&repeat.pat));
        self.push(declaration_of(binding(&iterator, true), *repeat.expr));
        self.arrive(head);
        let (pattern, leave) = (repeat.pat, jump(after));
        self.open().statements.push(syn::parse_quote! {
            let ::core::option::Option::Some(#pattern) = ::core::iter::Iterator::next(&mut #iterator) else { #leave };
        });
        self.rounds(repeat.label, repeat.body, jump(head), after);
    }

    fn rounds(&mut self, name: Option<syn::Label>, body: Block, next_round: Expr, after: Label) {
        self.within(
            Target { name: name.map(|label| label.name), after, next_round: Some(next_round.clone()) },
            body,
        );
        self.end(next_round);
        self.start(after);
    }

    fn within(&mut self, target: Target, body: Block) {
        self.targets.push(target);
        self.block(body);
        self.targets.pop();
    }
}
