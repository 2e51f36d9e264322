//! cust's `add_callback` takes closures that borrow, though they run later. Here that is `unsafe`, and says so.

use std::collections::HashSet;

use quote::ToTokens;
use syn::spanned::Spanned;
use syn::visit::{self, Visit};

use super::paths::Aliases;
use super::source::{File, words};
use crate::diagnostic::Diagnostic;

pub fn rewrite(file: &mut File, aliases: &Aliases, notes: &mut Vec<Diagnostic>) {
    let defines_its_own = file.text.contains("fn add_callback");
    if aliases.is_empty() || defines_its_own {
        return;
    }
    let mut finder = Finder::default();
    finder.visit_file(&file.syntax);
    for (call, is_in_unsafe) in finder.borrowing {
        let range = call.span().byte_range();
        file.edits.replace(call.method.span().byte_range(), "add_borrowing_callback");
        if !is_in_unsafe {
            file.edits.replace(range.start..range.start, "(unsafe { ");
            file.edits.replace(range.end..range.end, " })");
        }
        let note = "this callback may borrow, so it is added with `unsafe`: what it borrows must live until it has run";
        notes.push(file.diagnostic(call.method.span(), note));
    }
}

#[derive(Default)]
struct Finder {
    /// The variables that may hold a reference.
    references: HashSet<String>,
    is_in_unsafe: bool,
    borrowing: Vec<(syn::ExprMethodCall, bool)>,
}

impl Finder {
    fn may_hold_reference(&self, code: impl ToTokens) -> bool {
        let tokens = code.into_token_stream();
        tokens.to_string().contains(['&', '\''])
            || words(tokens)
                .iter()
                .any(|word| self.references.contains(word) || word.starts_with("as_") || word == "self")
    }

    /// Whether the argument is `Box::new(move || ..)` over variables that own what they hold.
    fn owns_all(&self, argument: &syn::Expr) -> bool {
        let syn::Expr::Call(boxing) = argument else { return false };
        let Some(syn::Expr::Closure(closure)) = boxing.args.first() else { return false };
        let borrows = |word: &String| self.references.contains(word) || word == "self";
        closure.capture.is_some() && !words(closure.body.to_token_stream()).iter().any(borrows)
    }
}

impl Visit<'_> for Finder {
    fn visit_local(&mut self, local: &syn::Local) {
        if self.may_hold_reference(local.init.as_ref().map(|init| &init.expr)) {
            self.references.extend(words(local.pat.to_token_stream()));
        }
        visit::visit_local(self, local);
    }

    fn visit_pat_type(&mut self, typed: &syn::PatType) {
        if self.may_hold_reference(&typed.ty) {
            self.references.extend(words(typed.pat.to_token_stream()));
        }
    }

    fn visit_expr_for_loop(&mut self, each: &syn::ExprForLoop) {
        if !matches!(*each.expr, syn::Expr::Range(_)) {
            self.references.extend(words(each.pat.to_token_stream()));
        }
        visit::visit_expr_for_loop(self, each);
    }

    fn visit_expr_unsafe(&mut self, block: &syn::ExprUnsafe) {
        let outer = std::mem::replace(&mut self.is_in_unsafe, true);
        visit::visit_expr_unsafe(self, block);
        self.is_in_unsafe = outer;
    }

    fn visit_expr_method_call(&mut self, call: &syn::ExprMethodCall) {
        if call.method == "add_callback" && call.args.len() == 1 && !self.owns_all(&call.args[0]) {
            self.borrowing.push((call.clone(), self.is_in_unsafe));
        }
        visit::visit_expr_method_call(self, call);
    }
}
