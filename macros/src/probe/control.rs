//! Blocks, branches and loops.

use proc_macro2::{Span, TokenStream};
use quote::{quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{Attribute, Block, Expr, Label, Lifetime, Meta, RangeLimits, Stmt};

use super::{Describer, GROUP_SIZE, body_label, optional};
use crate::support::{bare_mut, take};

const SEQUENCES: &str = "a kernel's `for` takes a range with `.rev()` and `.step_by(n)`, or an array with \
    `.iter()`, `.iter_mut()` and `.enumerate()`; otherwise write a `while` loop";

fn label_name(label: Option<&Lifetime>) -> TokenStream {
    optional(label.map(|label| label.ident.to_string()))
}

impl Describer<'_> {
    pub(super) fn block(&mut self, block: &mut Block) -> TokenStream {
        let (variables, items) = (self.scope.len(), self.local_items.len());
        let outer = (std::mem::take(&mut self.pending), std::mem::take(&mut self.untied));
        for statement in &block.stmts {
            if let Stmt::Item(item) = statement {
                self.declare_item(item);
            }
        }
        let (mut statements, mut tail) = (Vec::new(), None);
        let mut remaining = std::mem::take(&mut block.stmts).into_iter();
        while let Some(mut statement) = remaining.next() {
            let is_value = matches!(statement, Stmt::Expr(_, None));
            let start = start(&statement);
            if let Some(syntax) = self.statement(&mut statement) {
                let place = quote_spanned!(start=> ::core::file!(), ::core::line!());
                let syntax = quote!(Expr::At(#place, &#syntax));
                statements.extend(tail.take());
                if is_value { tail = Some(syntax) } else { statements.push(syntax) }
            }
            if remaining.len() == 0 || self.untied.len() >= GROUP_SIZE {
                self.tie_slots();
            }
            block.stmts.extend(self.pending.drain(..).map(|tokens| Stmt::Expr(Expr::Verbatim(tokens), None)));
            block.stmts.push(statement);
        }
        (self.pending, self.untied) = outer;
        self.scope.truncate(variables);
        self.local_items.truncate(items);
        let tail = optional(tail.map(|tail| quote!(&#tail)));
        quote!(Expr::Block(&[#(#statements),*], #tail))
    }

    fn statement(&mut self, statement: &mut Stmt) -> Option<TokenStream> {
        if let Some(attribute) = conditional_attribute(statement) {
            return Some(self.refuse(attribute, "a kernel has no `#[cfg]` statements; write `if cfg!(..)`"));
        }
        match statement {
            Stmt::Expr(expr, _) => Some(self.expr(expr)),
            Stmt::Local(local) => Some(match &mut local.init {
                Some(syn::LocalInit { expr, diverge: Some((_, otherwise)), .. }) => {
                    let (value, otherwise) = (self.expr(expr), self.expr(otherwise));
                    let pattern = self.pattern(&mut local.pat);
                    quote!(Expr::LetElse(&#pattern, &#value, &#otherwise))
                }
                init => {
                    let value = self.optional_expr(init.as_mut().map(|init| &mut *init.expr));
                    let pattern = self.irrefutable_pattern(&mut local.pat);
                    quote!(Expr::Let(&#pattern, #value))
                }
            }),
            Stmt::Item(_) | Stmt::Macro(_) => None,
        }
    }

    fn optional_expr(&mut self, expr: Option<&mut Expr>) -> TokenStream {
        optional(expr.map(|expr| self.expr(expr)).map(|expr| quote!(&#expr)))
    }

    pub(super) fn control(&mut self, expr: &mut Expr) -> TokenStream {
        let outer = self.scope.len();
        let syntax = match expr {
            Expr::Let(test) => {
                let (value, pattern) = (self.expr(&mut test.expr), self.pattern(&mut test.pat));
                return quote!(Expr::Matches(&#pattern, &#value));
            }
            Expr::Block(block) => {
                let body = self.block(&mut block.block);
                match block.label.as_ref().map(|label| label.name.ident.to_string()) {
                    Some(label) => quote!(Expr::Labelled(#label, &#body)),
                    None => body,
                }
            }
            Expr::If(branch) => {
                let (condition, then) = (self.expr(&mut branch.cond), self.block(&mut branch.then_branch));
                self.scope.truncate(outer);
                let otherwise =
                    self.optional_expr(branch.else_branch.as_mut().map(|(_, other)| &mut **other));
                quote!(Expr::If(&#condition, &#then, #otherwise))
            }
            Expr::Match(choice) => {
                let (value, mut arms) = (self.expr(&mut choice.expr), Vec::new());
                for arm in &mut choice.arms {
                    if let Some(attribute) =
                        arm.attrs.iter().find(|attribute| attribute.path().is_ident("cfg"))
                    {
                        self.refuse(attribute, "a kernel has no `#[cfg]` arms; use the guard `if cfg!(..)`");
                    }
                    let pattern = self.pattern(&mut arm.pat);
                    let guard = self.optional_expr(arm.guard.as_mut().map(|(_, guard)| &mut **guard));
                    let body = self.expr(&mut arm.body);
                    self.scope.truncate(outer);
                    arms.push(quote!(Arm { pattern: #pattern, guard: #guard, body: #body }));
                }
                quote!(Expr::Match(&#value, &[#(#arms),*]))
            }
            Expr::Loop(repeat) => {
                self.repeat(&repeat.attrs, &repeat.label, quote!(Forever), &mut repeat.body)
            }
            Expr::While(repeat) => {
                let condition = self.expr(&mut repeat.cond);
                self.repeat(&repeat.attrs, &repeat.label, quote!(While(#condition)), &mut repeat.body)
            }
            Expr::ForLoop(repeat) => {
                let (sequence, pattern) =
                    (self.sequence(&mut repeat.expr), self.irrefutable_pattern(&mut repeat.pat));
                self.repeat(&repeat.attrs, &repeat.label, quote!(For(#pattern, #sequence)), &mut repeat.body)
            }
            Expr::Break(leave) => {
                let (label, value) =
                    (label_name(leave.label.as_ref()), self.optional_expr(leave.expr.as_deref_mut()));
                quote!(Expr::Break(#label, #value))
            }
            Expr::Continue(next) => {
                let label = label_name(next.label.as_ref());
                quote!(Expr::Continue(#label))
            }
            Expr::Return(leave) => {
                let value = self.optional_expr(leave.expr.as_deref_mut());
                if self.closures.is_empty() {
                    *expr = Expr::Break(syn::ExprBreak {
                        attrs: Vec::new(),
                        break_token: syn::Token![break](leave.return_token.span),
                        label: Some(body_label()),
                        expr: leave.expr.take(),
                    });
                }
                quote!(Expr::Return(#value))
            }
            _ => self.refuse(expr, "a kernel cannot evaluate this; compute it on the host and pass it in"),
        };
        self.scope.truncate(outer);
        syntax
    }

    fn repeat(
        &mut self,
        attributes: &[Attribute],
        label: &Option<Label>,
        kind: TokenStream,
        body: &mut Block,
    ) -> TokenStream {
        let unroll = match attributes.iter().find(|attribute| attribute.path().is_ident("unroll")) {
            None => quote!(Auto),
            Some(Attribute { meta: Meta::Path(_), .. }) => quote!(Full),
            Some(attribute) => {
                match attribute.parse_args::<syn::LitInt>().and_then(|n| n.base10_parse::<u32>()) {
                    Ok(times) => quote!(Times(#times)),
                    Err(_) => self.refuse(attribute, "write `#[unroll]`, or `#[unroll(4)]` with a literal"),
                }
            }
        };
        let (label, body) = (label_name(label.as_ref().map(|label| &label.name)), self.block(body));
        quote!(Expr::Loop(&Loop { label: #label, unroll: Unroll::#unroll, kind: LoopKind::#kind, body: #body }))
    }

    /// What a `for` goes through.
    fn sequence(&mut self, expr: &mut Expr) -> TokenStream {
        let call = match bare_mut(expr) {
            Expr::MethodCall(call) => call,
            Expr::Range(range) => {
                let inclusive = matches!(range.limits, RangeLimits::Closed(_));
                let Some(start) = &mut range.start else { return self.refuse(range, SEQUENCES) };
                let (start, end) = (self.expr(start), self.optional_expr(range.end.as_deref_mut()));
                return quote!(Sequence::Range { start: &#start, end: #end, inclusive: #inclusive });
            }
            _ => {
                let array = self.expr(expr);
                let span = crate::support::generated(expr.span());
                let mut check: syn::ExprCall = syn::parse_quote_spanned!(span=> ::cuport::describe::array());
                check.args.push(take(expr));
                *expr = Expr::Call(check);
                return quote!(Sequence::Array(&#array));
            }
        };
        match (call.method.to_string().as_str(), call.args.first_mut()) {
            ("iter" | "iter_mut", None) => {
                let array = self.expr(&mut call.receiver);
                quote!(Sequence::Array(&Expr::Borrow(&#array)))
            }
            ("into_iter", None) => self.sequence(&mut call.receiver),
            ("rev", None) => {
                let inner = self.sequence(&mut call.receiver);
                quote!(Sequence::Reversed(&#inner))
            }
            ("enumerate", None) => {
                let inner = self.sequence(&mut call.receiver);
                quote!(Sequence::Enumerated(&#inner))
            }
            ("step_by", Some(step)) => {
                let (inner, step) = (self.sequence(&mut call.receiver), self.expr(step));
                quote!(Sequence::Stepped(&#inner, &#step))
            }
            _ => self.refuse(&call.method, SEQUENCES),
        }
    }
}

/// The first token of a statement. Asking one with blocks for its span would take time for all that they hold.
fn start(statement: &Stmt) -> Span {
    match statement {
        Stmt::Local(local) => local.let_token.span,
        Stmt::Expr(Expr::If(branch), _) => branch.if_token.span,
        Stmt::Expr(Expr::Match(choice), _) => choice.match_token.span,
        Stmt::Expr(Expr::ForLoop(repeat), _) => repeat.for_token.span,
        Stmt::Expr(Expr::While(repeat), _) => repeat.while_token.span,
        Stmt::Expr(Expr::Loop(repeat), _) => repeat.loop_token.span,
        Stmt::Expr(Expr::Block(block), _) => block.block.brace_token.span.open(),
        other => other.span(),
    }
}

/// The `#[cfg]` of a statement. The describer cannot tell whether it holds.
fn conditional_attribute(statement: &Stmt) -> Option<Attribute> {
    /// Looks no further than the statement's own expressions: blocks are checked when they are described.
    struct Find(Option<Attribute>);
    impl syn::visit::Visit<'_> for Find {
        fn visit_block(&mut self, _: &Block) {}
        fn visit_item(&mut self, _: &syn::Item) {}
        fn visit_arm(&mut self, _: &syn::Arm) {}
        fn visit_attribute(&mut self, attribute: &Attribute) {
            if attribute.path().is_ident("cfg") {
                self.0 = Some(attribute.clone());
            }
        }
    }
    let mut find = Find(None);
    syn::visit::Visit::visit_stmt(&mut find, statement);
    find.0
}
