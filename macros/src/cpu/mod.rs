//! Rewrites a body into the Rust that runs on the CPU: places may be cells, and integers wrap.
//!
//! Every operand appears once in the output, so the output grows in step with the input.

mod arithmetic;
mod macros;
mod overflow;
mod places;
mod receivers;
pub mod split;

use std::collections::HashMap;

use proc_macro2::{Span, TokenStream};
use quote::quote_spanned;
use syn::visit_mut::{self, VisitMut};
use syn::{Attribute, Block, Expr, Item, Signature, Stmt, parse_quote};

use crate::support::{bare, generated, last_name, take};

/// What a body is rewritten for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    /// A `#[host]` function.
    Host,
    /// A kernel or device function.
    Device,
    /// A probe, which is never run: only its types matter.
    Probe,
}

/// Rewrites a function's body in place.
pub fn rewrite(mode: Mode, signature: Option<&Signature>, body: &mut Block) {
    let mut rewriter = Rewriter::new(mode);
    if let Some(signature) = signature {
        rewriter.declare_parameters(signature);
    }
    rewriter.visit_block_mut(body);
    body.stmts.insert(
        0,
        parse_quote!(
            #[allow(unused_imports)]
            use ::cuport::lang::places::traits::*;
        ),
    );
}

/// Silences the lints that rewriting sets off in the user's own tokens.
pub fn allowances() -> Attribute {
    parse_quote!(#[allow(unused_parens, unused_braces, arithmetic_overflow, unconditional_panic, clippy::multiple_bound_locations, clippy::explicit_auto_deref)])
}

struct Rewriter {
    mode: Mode,
    /// For each variable in scope, whether a plain value can be changed through it.
    mutable: HashMap<String, bool>,
}

impl Rewriter {
    fn new(mode: Mode) -> Rewriter {
        Rewriter { mode, mutable: HashMap::new() }
    }
}

/// Generated code as one operand.
fn operand(span: Span, tokens: TokenStream) -> Expr {
    Expr::Verbatim(quote_spanned!(span=> (#tokens)))
}

/// Visiting an expression rewrites it as a value; [`Rewriter::place`] rewrites it as a place.
impl VisitMut for Rewriter {
    fn visit_item_mut(&mut self, _: &mut Item) {}
    fn visit_type_mut(&mut self, _: &mut syn::Type) {}
    fn visit_path_mut(&mut self, _: &mut syn::Path) {}
    fn visit_pat_mut(&mut self, _: &mut syn::Pat) {}
    fn visit_generic_argument_mut(&mut self, _: &mut syn::GenericArgument) {}
    fn visit_expr_const_mut(&mut self, _: &mut syn::ExprConst) {}
    fn visit_attribute_mut(&mut self, _: &mut Attribute) {}

    fn visit_attributes_mut(&mut self, attributes: &mut Vec<Attribute>) {
        attributes.retain(|attribute| !attribute.path().is_ident("unroll"));
    }

    fn visit_block_mut(&mut self, block: &mut Block) {
        self.scoped(|this| visit_mut::visit_block_mut(this, block));
    }

    fn visit_stmt_mut(&mut self, statement: &mut Stmt) {
        match statement {
            Stmt::Local(local) => {
                let lent = local.init.as_ref().is_some_and(|init| self.lends_mutably(&init.expr));
                if let Some(init) = &mut local.init {
                    self.scrutinee(&mut init.expr, [&local.pat]);
                    if let Some((_, otherwise)) = &mut init.diverge {
                        self.visit_expr_mut(otherwise);
                    }
                }
                self.declare(&local.pat, lent);
            }
            _ => visit_mut::visit_stmt_mut(self, statement),
        }
    }

    fn visit_macro_mut(&mut self, call: &mut syn::Macro) {
        self.macro_call(call);
    }

    fn visit_expr_mut(&mut self, expr: &mut Expr) {
        if let Some(span) = places::projection_span(expr) {
            self.place(expr);
            let place = take(expr);
            let load = places::access(&place, "__load", TokenStream::new());
            *expr = operand(span, quote_spanned!(span=> (&#place).#load));
            return;
        }
        match expr {
            Expr::Assign(_) => self.assignment(expr),
            Expr::Binary(_) => self.binary(expr),
            Expr::Unary(_) => self.unary(expr),
            Expr::Reference(reference) => self.reference(reference),
            Expr::RawAddr(_) => self.raw_address(expr),
            Expr::MethodCall(_) => self.method_call(expr),
            Expr::Repeat(repeat) => self.visit_expr_mut(&mut repeat.expr),
            Expr::Call(call) if self.mode == Mode::Device && call.args.is_empty() => {
                self.visit_expr_mut(&mut call.func);
                if let Some(at_site) = shared_variable(&call.func) {
                    *expr = at_site;
                }
            }
            Expr::Let(test) => {
                let lent = self.lends_mutably(&test.expr);
                self.scrutinee(&mut test.expr, [&*test.pat]);
                self.declare(&test.pat, lent);
            }
            Expr::Match(choice) => {
                let lent = self.lends_mutably(&choice.expr);
                self.scrutinee(&mut choice.expr, choice.arms.iter().map(|arm| &arm.pat));
                for arm in &mut choice.arms {
                    self.scoped(|this| {
                        this.declare(&arm.pat, lent);
                        visit_mut::visit_arm_mut(this, arm);
                    });
                }
            }
            Expr::ForLoop(repeat) => self.scoped(|this| {
                this.visit_attributes_mut(&mut repeat.attrs);
                let lent = this.lends_mutably(&repeat.expr);
                this.visit_expr_mut(&mut repeat.expr);
                this.declare(&repeat.pat, lent);
                this.visit_block_mut(&mut repeat.body);
            }),
            Expr::Closure(closure) => self.scoped(|this| {
                // Borrowing a captured variable mutably would keep the closure from being `Fn`.
                this.mutable.clear();
                closure.inputs.iter().for_each(|pattern| this.declare(pattern, false));
                this.visit_expr_mut(&mut closure.body);
            }),
            _ => visit_mut::visit_expr_mut(self, expr),
        }
    }
}

/// For `shared`, the call that names its place in the source: each place is one variable of a block.
fn shared_variable(function: &Expr) -> Option<Expr> {
    let Expr::Path(function) = bare(function) else { return None };
    let last = function.path.segments.last().filter(|_| last_name(&function.path) == "shared")?;
    let span = generated(last.ident.span());
    Some(operand(span, quote_spanned!(span=> ::cuport::lang::shared_here(#function, || ()))))
}
