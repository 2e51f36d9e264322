//! Goes through a body, and ends a section wherever it must be cut.

use proc_macro2::Span;
use syn::visit_mut::VisitMut;
use syn::{Block, Expr, ExprForLoop, Ident, Lifetime, Stmt};

use super::retarget::Retarget;
use super::{
    Barrier, Destination, EXIT, Label, MAX_SECTIONS, Section, Sections, branch, jump, label_of, statement,
};
use crate::cpu::split::choice::{Need, expression};
use crate::cpu::split::summary::{bound_names, called_name};
use crate::cpu::split::{Kernel, binding, declaration_of};
use crate::support::{bare_mut, private, take};

impl Kernel {
    pub(in crate::cpu::split) fn cut(&mut self, body: Block) -> Option<Sections> {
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
pub(super) struct Target {
    pub name: Option<Lifetime>,
    pub after: Label,
    /// What `continue` becomes; none for a block.
    pub next_round: Option<Expr>,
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
