//! Finds the accesses whose checks can be made once for a run of threads.

use std::collections::BTreeSet;

use proc_macro2::{Literal, Span, TokenStream};
use syn::visit_mut::{self, VisitMut};
use syn::{Expr, Stmt};

use super::Kernel;
use super::formulas::{Formula, Kind, Spread};
use super::summary::Summary;
use crate::support::take;

/// A section with rows is compiled twice, with and without its checks. In a larger one they weigh little.
const MAX_SIZE: usize = 300;
const MAX_ROWS: usize = 16;

/// `pointer[index]`, where the pointer is the same for a run and the index rises by `slope`.
#[derive(PartialEq)]
pub(super) struct Row {
    pointer: Expr,
    index: Expr,
    slope: usize,
}

impl Row {
    /// Its `Element` for the thread at `__position`.
    pub fn element(&self) -> Expr {
        let Row { pointer, index, slope } = self;
        call(
            code!(::cuport::cpu::split::element),
            [Expr::Verbatim(code!(&#pointer)), index.clone(), Expr::Verbatim(code!(#slope))],
        )
    }
}

pub(super) fn call<const N: usize>(function: TokenStream, arguments: [Expr; N]) -> Expr {
    let func = Box::new(Expr::Verbatim(function));
    Expr::Call(syn::ExprCall {
        attrs: Vec::new(),
        func,
        paren_token: Default::default(),
        args: arguments.into_iter().collect(),
    })
}

/// `(*expr)`.
pub(super) fn dereferenced(expr: Expr) -> Expr {
    dereferenced_at(Span::mixed_site(), expr)
}

fn dereferenced_at(span: Span, expr: Expr) -> Expr {
    let star = syn::Token![*](span);
    let place =
        Expr::Unary(syn::ExprUnary { attrs: Vec::new(), op: syn::UnOp::Deref(star), expr: Box::new(expr) });
    Expr::Paren(syn::ExprParen {
        attrs: Vec::new(),
        paren_token: syn::token::Paren(Span::mixed_site()),
        expr: Box::new(place),
    })
}

impl Kernel {
    /// Makes the accesses go through `__rows`. Gives the rows, and the variables that they depend on.
    pub(super) fn take_rows(
        &self,
        statements: &mut [Stmt],
        summary: &Summary,
        in_lockstep: bool,
    ) -> (Vec<Row>, BTreeSet<String>) {
        let mut finder = Finder { kernel: self, in_lockstep, rows: Vec::new(), mentioned: BTreeSet::new() };
        if summary.size <= MAX_SIZE && !summary.has_loop && !summary.has_closure && !summary.has_unknown_call
        {
            statements.iter_mut().for_each(|statement| finder.visit_stmt_mut(statement));
        }
        (finder.rows, finder.mentioned)
    }
}

struct Finder<'a> {
    kernel: &'a Kernel,
    in_lockstep: bool,
    rows: Vec<Row>,
    mentioned: BTreeSet<String>,
}

impl Finder<'_> {
    /// A formula that can be evaluated ahead of the section, whichever way its threads then go.
    fn early(&self, expr: &Expr) -> Option<Formula> {
        self.kernel
            .formula(expr)
            .filter(|formula| !formula.can_fault && (self.in_lockstep || !formula.is_per_round))
    }

    fn row(&mut self, element: &syn::ExprIndex) -> Option<usize> {
        self.kernel.variable(&element.expr)?;
        self.early(&element.expr).filter(|pointer| pointer.kind == Kind::Pointer && pointer.is_same())?;
        let index = self.early(&element.index).filter(|index| index.spread <= Spread::Rising)?;
        let row = Row {
            pointer: (*element.expr).clone(),
            index: (*element.index).clone(),
            slope: usize::from(!index.is_same()),
        };
        self.rows.iter().position(|known| *known == row).or_else(|| {
            (self.rows.len() < MAX_ROWS).then(|| {
                self.mentioned.extend(
                    [&row.pointer, &row.index]
                        .into_iter()
                        .flat_map(|part| self.kernel.summary_of(part).mentioned),
                );
                self.rows.push(row);
                self.rows.len() - 1
            })
        })
    }
}

impl VisitMut for Finder<'_> {
    /// An address is not checked, and needs the pointer that it comes from.
    fn visit_expr_raw_addr_mut(&mut self, _: &mut syn::ExprRawAddr) {}

    fn visit_expr_mut(&mut self, expr: &mut Expr) {
        if let Expr::Index(element) = expr
            && let Some(row) = self.row(element)
        {
            let (row, pointer) = (Literal::usize_unsuffixed(row), &element.expr);
            let pointer = Expr::Verbatim(code!(&#pointer));
            // Safe, since the row's ends are elements of this variable, which is the same for the whole run.
            let known = Expr::Verbatim(code!(unsafe { __rows.known(#row, __position) }));
            // The call and the `*` stand where the brackets did, so that reports have the user's line.
            let (span, index) = (element.bracket_token.span.join(), take(&mut element.index));
            let mut cell =
                call(quote::quote_spanned!(span=> ::cuport::cpu::split::cell), [pointer, known, index]);
            if let Expr::Call(cell) = &mut cell {
                cell.paren_token = syn::token::Paren(span);
            }
            *expr = dereferenced_at(span, cell);
            return;
        }
        visit_mut::visit_expr_mut(self, expr);
    }
}
