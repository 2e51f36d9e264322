//! Names: variables, constants and statics.

use proc_macro2::{Span, TokenStream, TokenTree};
use quote::{ToTokens, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::visit::{self, Visit};
use syn::{Expr, ExprPath, Ident, Item};

use super::{Describer, Slot};
use crate::support::{expansion, generated, is_capitalized, last_name, private, single_name};

/// Stands for every name in `local_items`, after a `use` in the body.
const ANY_NAME: &str = "*";

/// Whether `name` is written like a type or variant, rather than like a constant.
pub(super) fn is_camel_case(name: &str) -> bool {
    is_capitalized(name) && name.contains(char::is_lowercase)
}

/// No identifier has a space, so this clashes with none.
fn numbered(name: &Ident, number: usize) -> String {
    if number == 0 { name.to_string() } else { format!("{name} {number}") }
}

impl Describer<'_> {
    pub(super) fn path(&mut self, expr: &mut Expr) -> TokenStream {
        if let Some(name) = single_name(expr).filter(|name| *name == "self") {
            let name = private("self_", name.span());
            *expr = syn::parse_quote!(#name);
        }
        if let Some(name) = single_name(expr).and_then(|name| self.use_variable(name)) {
            return quote!(Expr::Variable(#name));
        }
        let Expr::Path(path) = expr else { return TokenStream::new() };
        let (name, span) = (last_name(&path.path), path.span());
        if name == "None" {
            self.construct(expr, span, "None", Vec::new(), None)
        } else if is_camel_case(&name) {
            self.inferred_constant(expr, span)
        } else {
            let slot = self.constant(path);
            quote!(Expr::Constant(#slot))
        }
    }

    /// Brings a variable into scope, and gives its name in the syntax.
    pub(super) fn declare_variable(&mut self, name: &Ident) -> String {
        let (expansion, known) = (expansion(name), self.expansions.entry(name.to_string()).or_default());
        let number = known.iter().position(|known| *known == expansion).unwrap_or_else(|| {
            known.push(expansion);
            known.len() - 1
        });
        self.scope.push(numbered(name, number));
        numbered(name, number)
    }

    /// If `name` is a variable, its name in the syntax. The closures that it is outside of capture it.
    pub(super) fn use_variable(&mut self, name: &Ident) -> Option<String> {
        let known = self.expansions.get(&name.to_string())?;
        let find = |number| {
            let name = numbered(name, number);
            self.scope.iter().rposition(|variable| *variable == name)
        };
        let own = known.iter().position(|known| *known == expansion(name)).and_then(find);
        let position = own.or_else(|| (0..known.len()).filter_map(find).max())?;
        let name = self.scope[position].clone();
        for (outside, captures) in &mut self.closures {
            if position < *outside && !captures.contains(&name) {
                captures.push(name.clone());
            }
        }
        Some(name)
    }

    /// A slot with the value of a constant, or with the identity of a device global.
    pub(super) fn constant(&mut self, path: &ExprPath) -> Slot {
        let span = generated(path.span());
        let entry = quote_spanned!(span=> (&#path).__device_entry());
        if !self.names_local_item(path.to_token_stream()) {
            return self.shared_slot(span, quote_spanned!(span=> entry(#entry)));
        }
        let slot = self.inferred("late_entry", span);
        let variable = slot.variable();
        self.pending.push(quote_spanned!(span=> #variable.value(|| #entry);));
        slot
    }

    /// A constant whose type may need inference, such as a variant of a generic enum.
    pub(super) fn inferred_constant(&mut self, expr: &mut Expr, span: Span) -> TokenStream {
        let slot = self.inferred("late_constant", span);
        let variable = slot.variable();
        *expr = Expr::Verbatim(quote_spanned!(generated(span)=> #variable.constant(|| #expr)));
        quote!(Expr::Constant(#slot))
    }

    pub(super) fn declare_item(&mut self, item: &Item) {
        self.local_items.push(match item {
            Item::Const(item) => item.ident.to_string(),
            Item::Static(item) => item.ident.to_string(),
            Item::Struct(item) => item.ident.to_string(),
            Item::Enum(item) => item.ident.to_string(),
            Item::Type(item) => item.ident.to_string(),
            _ => ANY_NAME.into(),
        });
    }

    fn names_local_item(&self, tokens: TokenStream) -> bool {
        tokens.into_iter().any(|token| match token {
            TokenTree::Ident(name) => self.local_items.iter().any(|item| item == ANY_NAME || name == item),
            TokenTree::Group(group) => self.names_local_item(group.stream()),
            _ => false,
        })
    }
}

/// The lower-case names that a closure reads, but neither binds before nor calls.
pub(super) fn free_variables(closure: &syn::ExprClosure) -> Vec<Ident> {
    #[derive(Default)]
    struct Find {
        bound: Vec<Ident>,
        free: Vec<Ident>,
    }
    impl Find {
        fn read(&mut self, name: &Ident) {
            if !is_capitalized(&name.to_string()) && !self.bound.contains(name) && !self.free.contains(name) {
                self.free.push(name.clone());
            }
        }
    }
    impl Visit<'_> for Find {
        fn visit_item(&mut self, _: &Item) {}

        fn visit_pat_ident(&mut self, binding: &syn::PatIdent) {
            self.bound.push(binding.ident.clone());
            visit::visit_pat_ident(self, binding);
        }

        fn visit_local(&mut self, local: &syn::Local) {
            local.init.iter().for_each(|init| self.visit_local_init(init));
            self.visit_pat(&local.pat);
        }

        fn visit_macro(&mut self, call: &syn::Macro) {
            super::messages::arguments(call).iter().for_each(|argument| self.visit_expr(argument));
        }

        fn visit_expr(&mut self, expr: &Expr) {
            let outer = self.bound.len();
            match expr {
                Expr::Path(_) => single_name(expr).into_iter().for_each(|name| self.read(name)),
                Expr::Call(call) => call.args.iter().for_each(|argument| self.visit_expr(argument)),
                Expr::Let(test) => {
                    self.visit_expr(&test.expr);
                    return self.visit_pat(&test.pat);
                }
                Expr::Binary(_) => return visit::visit_expr(self, expr),
                _ => visit::visit_expr(self, expr),
            }
            self.bound.truncate(outer);
        }
    }
    let mut find = Find::default();
    find.visit_expr_closure(closure);
    find.free
}
