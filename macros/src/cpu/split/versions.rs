//! Turns an assignment into a new variable, where that lets both stay formulas.
//!
//! C reuses names: `index += offset`, `input += block * length`. As long as such statements stand in the block
//! that declares the variable, each can declare another, and neither needs to be carried or to be checked singly.

use std::collections::{HashMap, VecDeque};

use quote::format_ident;
use syn::visit_mut::{self, VisitMut};
use syn::{BinOp, Block, Expr, Ident, Local, Pat, Stmt};

use super::choice::expression;
use super::formulas::{Kind, Spread};
use super::sections::block;
use super::{Kernel, binding, declaration_of, lone_binding, mention, names};
use crate::support::{bare, single_name};

/// Follows the mutable variables of one block, statement by statement.
pub(super) struct Versions {
    /// For each variable, by its first name, the statements that may change it and are yet to come.
    changes: HashMap<String, VecDeque<Change>>,
    /// The latest name of each variable whose next change declares another.
    current: HashMap<String, Ident>,
    /// The latest name of each that has more than one.
    renamed: HashMap<String, Ident>,
}

/// None unless the statement is an assignment to the variable, that changes it in no other way.
type Change = Option<Operator>;

#[derive(Clone, Copy, PartialEq)]
enum Operator {
    Assign,
    Move,
}

/// The variable, the operator and the value of `x = value`, `x += value` or `x -= value`.
fn assignment(statement: &Stmt) -> Option<(&Ident, Operator, &Expr)> {
    let (variable, operator, value) = match expression(statement)? {
        Expr::Assign(assign) => (&assign.left, Operator::Assign, &assign.right),
        Expr::Binary(update) if matches!(update.op, BinOp::AddAssign(_) | BinOp::SubAssign(_)) => {
            (&update.left, Operator::Move, &update.right)
        }
        _ => return None,
    };
    Some((single_name(variable)?, operator, value))
}

/// The value of `if false { old } else { value }`, which has the type that assigning it to `old` would give it.
pub(super) fn reassigned(expr: &Expr) -> Option<(&Expr, &Expr)> {
    let Expr::If(syn::ExprIf { cond, then_branch, else_branch: Some((_, otherwise)), .. }) = expr else {
        return None;
    };
    let (Expr::Verbatim(_), Expr::Block(otherwise)) = (&**cond, &**otherwise) else { return None };
    Some((expression(then_branch.stmts.first()?)?, expression(otherwise.block.stmts.first()?)?))
}

impl Versions {
    pub fn of(kernel: &Kernel, block: &Block) -> Versions {
        let mut changes: HashMap<_, VecDeque<_>> = HashMap::new();
        for statement in &block.stmts {
            let summary = kernel.summary([statement]);
            // What is borrowed keeps its one place, so that rustc still checks the borrow against later changes.
            for name in if summary.borrows { summary.mentioned } else { summary.changed } {
                let plain =
                    assignment(statement).filter(|_| !summary.borrows).filter(|(variable, _, value)| {
                        **variable == name && !kernel.summary_of(value).changed.contains(&name)
                    });
                changes.entry(name).or_default().push_back(plain.map(|plain| plain.1));
            }
        }
        Versions { changes, current: HashMap::new(), renamed: HashMap::new() }
    }

    /// Gives a statement the latest names, and makes it a declaration if it is an awaited change. Gives the
    /// first name of the variable that it then declares.
    pub fn before(&mut self, kernel: &mut Kernel, next: &mut Stmt) -> Option<String> {
        let changed = assignment(next).map(|(variable, ..)| variable.to_string());
        if !self.renamed.is_empty() {
            Rename(&self.renamed).visit_stmt_mut(next);
        }
        if let Stmt::Local(local) = next {
            return lone_binding(&local.pat).map(|(binding, _)| binding.ident.to_string());
        }
        let first = changed?;
        let old = self.current.remove(&first)?;
        let changes = self.changes.get_mut(&first)?;
        changes.pop_front();
        let is_mutable = !changes.is_empty();
        let Stmt::Expr(expr, _) = next else { return None };
        let value = match bare(expr).clone() {
            Expr::Binary(mut update) => {
                update.op = match update.op {
                    BinOp::AddAssign(token) => BinOp::Add(syn::Token![+](token.spans[0])),
                    other => BinOp::Sub(syn::Token![-](syn::spanned::Spanned::span(&other))),
                };
                Expr::Binary(update)
            }
            Expr::Assign(assign) => Expr::If(syn::ExprIf {
                attrs: Vec::new(),
                if_token: Default::default(),
                cond: Box::new(Expr::Verbatim(code!(false))),
                then_branch: Block {
                    brace_token: Default::default(),
                    stmts: vec![Stmt::Expr(mention(&old), None)],
                },
                else_branch: Some((
                    Default::default(),
                    Box::new(block(vec![Stmt::Expr(*assign.right, None)])),
                )),
            }),
            _ => return None,
        };
        let name = format_ident!("{old}__{}", kernel.variables.len(), span = old.span());
        let spelling = kernel.spellings.get(&old.to_string()).unwrap_or(&old).clone();
        kernel.spellings.insert(name.to_string(), spelling);
        let sources = kernel.summary_of(&value).mentioned;
        let latest = kernel.in_order(&sources).last()?.order.0;
        kernel.add_variable(name.clone(), is_mutable).order.0 = latest;
        *next = declaration_of(binding(&name, is_mutable), value);
        if let Stmt::Local(local) = next {
            local.attrs.push(syn::parse_quote!(#[allow(unused_variables)]));
        }
        self.renamed.insert(first.clone(), name);
        Some(first)
    }

    /// Takes the `mut` from a declaration with a known value, if no change follows or the next can declare anew.
    pub fn after(&mut self, kernel: &mut Kernel, first: String, local: &mut Local) -> bool {
        let pattern = match &mut local.pat {
            Pat::Type(typed) => &mut *typed.pat,
            other => other,
        };
        let Pat::Ident(binding @ syn::PatIdent { mutability: Some(_), .. }) = pattern else { return false };
        let Some(variable) = kernel.variables.get_mut(&binding.ident.to_string()) else { return false };
        let Some(start) = variable.start.filter(|start| start.is_repeatable() && start.kind != Kind::Unknown)
        else {
            return false;
        };
        match self.changes.get(&first).and_then(VecDeque::front).copied() {
            None => {}
            // Only integers and pointers are sure to have `+` where they have `+=`.
            Some(Some(Operator::Move)) if start.kind != Kind::Pointer && start.spread != Spread::Rising => {
                return false;
            }
            Some(Some(_)) => _ = self.current.insert(first, binding.ident.clone()),
            Some(None) => return false,
        }
        (binding.mutability, variable.is_mutable) = (None, false);
        true
    }
}

struct Rename<'a>(&'a HashMap<String, Ident>);

impl VisitMut for Rename<'_> {
    fn visit_macro_mut(&mut self, call: &mut syn::Macro) {
        names::visit_arguments(call, self);
    }

    fn visit_expr_mut(&mut self, expr: &mut Expr) {
        match single_name(expr).and_then(|name| Some((self.0.get(&name.to_string())?.clone(), name.span()))) {
            Some((mut name, span)) => {
                name.set_span(span);
                *expr = mention(&name);
            }
            None => visit_mut::visit_expr_mut(self, expr),
        }
    }
}
