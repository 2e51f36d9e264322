//! `break`, `continue`, `switch` and `goto`, as Rust's labelled blocks and loops.

use std::cell::Cell;
use std::rc::Rc;

use proc_macro2::{Ident, Span, TokenStream};
use quote::quote;
use syn::Lifetime;

use super::code::{Binding, ident};
use super::ending::{Ending, without_final_break};
use super::function::Body;
use super::literal::{self, Context};
use super::names::{is_reserved, snake};
use crate::ir::constant;
use crate::ir::query::{Exits, assigned_place};
use crate::ir::walk::any_stmt;
use crate::ir::*;
use crate::passes::has_goto;
use crate::passes::shape::FORMAT;
use crate::passes::shape::bounds::unwidened;
use crate::passes::shape::flow::falls_through;

/// A Rust loop or labelled block around the code being printed, and the jumps that it serves.
pub struct Target {
    label: Lifetime,
    is_loop: bool,
    serves: Vec<(Jump, Action)>,
    is_named: Cell<bool>,
}

/// A C++ jump.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Jump {
    Break,
    Continue,
    Goto(String),
}

/// What Rust does for a jump.
#[derive(Clone, Debug)]
pub enum Action {
    Break,
    Continue,
    /// Leaves the closure of a `try` block.
    Return,
    /// Takes the loop's step, then repeats it.
    Step(TokenStream),
    /// Sets the variable that says where to go on, then repeats the loop.
    Dispatch(Ident, usize),
}

impl Body<'_> {
    /// Prints code inside a jump target. Gives the target's `'label:` too, if a jump names it.
    pub fn within(
        &self,
        stem: &str,
        is_loop: bool,
        serves: Vec<(Jump, Action)>,
        print: impl FnOnce() -> TokenStream,
    ) -> (Option<TokenStream>, TokenStream) {
        let stem = if is_reserved(stem) { format!("{stem}_") } else { stem.to_owned() };
        let is_free = |name: &String| self.targets.borrow().iter().all(|target| target.label.ident != name);
        let name = (1..)
            .map(|number| if number == 1 { stem.clone() } else { format!("{stem}_{number}") })
            .find(is_free)
            .unwrap_or_default();
        let target = Rc::new(Target {
            label: Lifetime::new(&format!("'{name}"), Span::call_site()),
            is_loop,
            serves,
            is_named: Cell::new(false),
        });
        self.targets.borrow_mut().push(target.clone());
        let code = print();
        self.targets.borrow_mut().pop();
        let label = &target.label;
        (target.is_named.get().then(|| quote!(#label:)), code)
    }

    pub fn jump(&self, stmt: &Stmt) -> TokenStream {
        let jump = match &stmt.kind {
            StmtKind::Goto(label) => Jump::Goto(label.clone()),
            StmtKind::Continue => Jump::Continue,
            _ => Jump::Break,
        };
        let targets = self.targets.borrow();
        let found = targets.iter().rev().enumerate().find_map(|(depth, target)| {
            target
                .serves
                .iter()
                .find(|(served, _)| *served == jump)
                .map(|(_, action)| (depth, target, action))
        });
        let Some((depth, target, action)) = found else {
            return self.refused(stmt.at, "this jump is not supported").tokens;
        };
        let label = (depth > 0 || !target.is_loop).then_some(&target.label);
        target.is_named.set(target.is_named.get() || label.is_some());
        match action {
            Action::Break => quote!(break #label;),
            Action::Continue => quote!(continue #label;),
            Action::Return => quote!(return;),
            Action::Step(step) => quote!(#step continue #label;),
            Action::Dispatch(variable, entry) => {
                let entry = literal::count(*entry as u64);
                quote!(#variable = #entry; continue #label;)
            }
        }
    }

    /// A list of statements, with the labels in it.
    pub fn statements(&self, list: &[Stmt]) -> TokenStream {
        let plain = |list: &[Stmt]| self.in_order(list);
        let is_label = |stmt: &Stmt| matches!(stmt.kind, StmtKind::Label(_));
        if !list.iter().any(is_label) {
            return plain(list);
        }
        let (before, rest) =
            list.split_at(list.iter().position(|stmt| is_label(stmt) || has_goto(stmt)).unwrap_or_default());
        let segments = segments(rest, is_label);
        let labels: Vec<&str> = segments.iter().map(|(label, _)| label.map_or("", label_of)).collect();
        let segment = |index: usize| {
            let (label, code) = segments[index];
            let comments = label.map(|label| self.module.markers.around(&label.comments, TokenStream::new()));
            let code = plain(code);
            quote!(#comments #code)
        };
        let mut code = plain(before);
        code.extend(if jumps_back(rest) {
            self.dispatch_loop(&labels, &segment)
        } else {
            self.nested_blocks(&labels, &segment)
        });
        code
    }

    /// Forward jumps only: each label ends a block that starts at the first jump.
    fn nested_blocks(&self, labels: &[&str], segment: &dyn Fn(usize) -> TokenStream) -> TokenStream {
        let last = labels.len() - 1;
        if last == 0 {
            return segment(0);
        }
        let serves = vec![(Jump::Goto(labels[last].to_owned()), Action::Break)];
        let (label, inner) = self.within(&snake(labels[last], "label"), false, serves, || {
            self.nested_blocks(&labels[..last], segment)
        });
        let after = segment(last);
        quote!(#label { #inner } #after)
    }

    fn dispatch_loop(&self, labels: &[&str], segment: &dyn Fn(usize) -> TokenStream) -> TokenStream {
        let variable = self.numbered("entry");
        let serves = labels.iter().enumerate().map(|(index, label)| {
            (Jump::Goto((*label).to_owned()), Action::Dispatch(variable.clone(), index))
        });
        let (label, body) = self.within("dispatch", true, serves.collect(), || {
            entered_at(&variable, (0..labels.len()).map(segment))
        });
        quote!(let mut #variable: i32 = 0; #label loop { #body break; })
    }

    /// A name that no variable in scope has, however deeply its users nest.
    fn numbered(&self, stem: &str) -> Ident {
        ident(&self.names.unused(&format!("{stem}{}", self.targets.borrow().len() + 1)))
    }

    pub fn switch(&self, selector: &Expr, body: &Block, ending: Ending) -> TokenStream {
        let is_case = |stmt: &Stmt| matches!(stmt.kind, StmtKind::Case(_));
        let mut segments = segments(&body.statements, is_case);
        let declarations = self.statements(segments.remove(0).1);
        let mut arms: Vec<Arm> = Vec::new();
        for (case, code) in segments {
            if arms.last().is_none_or(|arm| !arm.code.is_empty()) {
                arms.push(Arm { cases: Vec::new(), code });
            }
            arms.last_mut()
                .into_iter()
                .for_each(|arm| *arm = Arm { cases: arm.cases.iter().copied().chain(case).collect(), code });
        }
        let falls_through = falls_through(self.module.program, &body.statements);
        let bodies: Vec<Vec<Stmt>> = arms
            .iter()
            .map(|arm| if falls_through { arm.code.to_vec() } else { without_final_break(arm.code) })
            .collect();
        let is_letter = |stmt: &&Stmt| match &stmt.kind {
            StmtKind::Case(Some(value)) => matches!(value.kind, ExprKind::Int(1..=127, Radix::Character)),
            _ => true,
        };
        let is_on_byte = matches!(unwidened(selector).ty, Type::Int(IntType { bits: 8, .. }))
            && arms.iter().flat_map(|arm| &arm.cases).all(is_letter);
        let ty = if is_on_byte { &Type::int(8, false) } else { &selector.ty };
        let selector = if is_on_byte { unwidened(selector) } else { selector };
        let context = if super::value::is_anchored(selector) { Context::Open } else { Context::Receiver };
        let selector_code = self.converted(selector, ty, context).at_least(Binding::Or);
        // With every variant of an enum named, nothing is left for `default`.
        let is_complete = self.module.analysis.restored.enums.are_all_named(body);
        let entry = self.numbered("case");
        let print = || {
            let table = |default: TokenStream, action: &dyn Fn(usize) -> TokenStream| {
                let mut order: Vec<usize> = (0..arms.len()).collect();
                order.sort_by_key(|&index| arms[index].is_default());
                order.retain(|&index| {
                    !(is_complete && arms[index].is_default() && arms[index].cases.len() == 1)
                });
                let lines = order.into_iter().map(|index| {
                    let (pattern, action) = (self.pattern(&arms[index], ty), action(index));
                    quote!(#pattern => #action,)
                });
                let rest =
                    (!is_complete && !arms.iter().any(Arm::is_default)).then(|| quote!(_ => #default,));
                quote!(match #selector_code { #(#lines)* #rest })
            };
            let contents = |index: usize| {
                let comments = arms[index].cases.iter().map(|case| {
                    self.module.markers.around(
                        &Comments { blank_before: false, ..case.comments.clone() },
                        TokenStream::new(),
                    )
                });
                let code = self.ended(&bodies[index], &[], ending);
                quote!(#(#comments)* #code)
            };
            if !falls_through {
                return table(quote!({}), &|index| {
                    let contents = contents(index);
                    only_expression(self.module.program, &bodies[index], &contents)
                        .unwrap_or(quote!({ #contents }))
                });
            }
            let table =
                table(literal::count(arms.len() as u64).tokens, &|index| literal::count(index as u64).tokens);
            let steps = entered_at(&entry, (0..arms.len()).map(contents));
            quote!(let #entry: i32 = #table; #steps)
        };
        if !bodies.iter().any(|body| Exits::of(body).breaks) && !falls_through {
            let code = print();
            return quote!(#declarations #code);
        }
        let (label, code) = self.within("switch", false, vec![(Jump::Break, Action::Break)], print);
        quote!(#label { #declarations #code })
    }

    fn pattern(&self, arm: &Arm, ty: &Type) -> TokenStream {
        let values = arm.cases.iter().filter_map(|case| match &case.kind {
            StmtKind::Case(value) => value.as_ref(),
            _ => None,
        });
        let numbers: Option<Vec<_>> = (values.clone())
            .map(|value| match value.kind {
                ExprKind::Int(number, radix) => Some((ty.wrap(number), radix)),
                _ => None,
            })
            .collect();
        // Rust has no literal for a character of another type.
        let literal = |(number, radix): (i128, Radix)| {
            let is_spelled = radix != Radix::Character || *ty == Type::int(8, false);
            literal::integer(number, if is_spelled { radix } else { Radix::Decimal }, ty, Context::Typed)
        };
        if let Some(mut numbers) = numbers.filter(|_| !arm.is_default()) {
            numbers.sort_by_key(|number| number.0);
            let runs = numbers.chunk_by(|a, b| a.0 + 1 == b.0).map(|run| match run {
                [first, _, .., last] => {
                    let (first, last) = (literal(*first), literal(*last));
                    quote!(#first..=#last)
                }
                _ => {
                    let each = run.iter().map(|number| literal(*number));
                    quote!(#(#each)|*)
                }
            });
            return quote!(#(#runs)|*);
        }
        let patterns =
            values.map(|value| match (&value.kind, constant::integer(self.module.program, value)) {
                (ExprKind::Global(global), Some(_))
                    if value.ty == *ty
                        && self.module.program[*global]
                            .declaration
                            .mapping
                            .as_ref()
                            .is_none_or(|path| !path.contains(' ')) =>
                {
                    self.value(value, Context::Typed)
                }
                (ExprKind::Int(_, radix), Some(number)) => literal((ty.wrap(number), *radix)),
                (_, Some(number)) => literal((ty.wrap(number), Radix::Decimal)),
                (_, None) => self.refused(value.at, "cannot compute this `case` value"),
            });
        if arm.is_default() { quote!(_) } else { quote!(#(#patterns)|*) }
    }
}

/// The `case` labels that share some statements.
struct Arm<'a> {
    cases: Vec<&'a Stmt>,
    code: &'a [Stmt],
}

impl Arm<'_> {
    fn is_default(&self) -> bool {
        self.cases.iter().any(|case| matches!(case.kind, StmtKind::Case(None)))
    }
}

/// Whether a `goto` in a list targets one of the list's labels above it.
pub fn jumps_back(list: &[Stmt]) -> bool {
    let mut above = Vec::new();
    list.iter().any(|stmt| {
        above.extend(matches!(stmt.kind, StmtKind::Label(_)).then(|| label_of(stmt)));
        let targets_above =
            |stmt: &Stmt| matches!(&stmt.kind, StmtKind::Goto(label) if above.contains(&label.as_str()));
        !above.is_empty() && any_stmt(std::slice::from_ref(stmt), targets_above)
    })
}

fn label_of(stmt: &Stmt) -> &str {
    match &stmt.kind {
        StmtKind::Label(label) => label,
        _ => "",
    }
}

/// Splits a list at some of its statements. The first part has none before it.
fn segments(list: &[Stmt], is_boundary: impl Fn(&Stmt) -> bool + Copy) -> Vec<(Option<&Stmt>, &[Stmt])> {
    let boundaries = [None].into_iter().chain(list.iter().filter(|stmt| is_boundary(stmt)).map(Some));
    boundaries.zip(list.split(is_boundary)).collect()
}

/// Runs the parts in order, from the one that a variable numbers.
fn entered_at(variable: &Ident, parts: impl Iterator<Item = TokenStream>) -> TokenStream {
    let guarded = parts.enumerate().filter(|(_, part)| !part.is_empty()).map(|(index, part)| {
        let index = literal::count(index as u64);
        quote!(if #variable <= #index { #part })
    });
    guarded.collect()
}

/// The statement of an arm that needs no braces, since its value is `()`.
fn only_expression(program: &Program, arm: &[Stmt], contents: &TokenStream) -> Option<TokenStream> {
    let mut tokens = super::origins::without_mark(contents);
    tokens.pop().filter(|last| last.to_string() == ";")?;
    let code: TokenStream = tokens.into_iter().collect();
    // A library call may give a value that C's does not, and an annotation belongs on a statement.
    let is_plain = match &arm.first()?.kind {
        StmtKind::Expr(Expr { kind: ExprKind::Call(callee, _), ty: Type::Void, .. }) => {
            let mapping = program[*callee].declaration.mapping.as_ref();
            mapping.is_none_or(|template| template.ends_with(FORMAT) || template.is(Mark::Ends))
        }
        StmtKind::Expr(expr) => assigned_place(expr).is_some(),
        kind => matches!(kind, StmtKind::Return(_) | StmtKind::Break | StmtKind::Continue),
    };
    (is_plain && syn::parse2::<syn::Expr>(code.clone()).is_ok()).then_some(code)
}
