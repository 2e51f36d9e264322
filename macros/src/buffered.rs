//! `#[buffered]` on a loop of host code: its prints go out in blocks.

use proc_macro2::Span;
use quote::quote;
use syn::visit_mut::{self, VisitMut};
use syn::{Block, Expr, Ident, Item, Macro, parse_quote};

use crate::support::last_name;

/// Expands the annotations in a body.
pub fn expand(body: &mut Block) {
    Prints { is_buffered: false }.visit_block_mut(body);
}

struct Prints {
    is_buffered: bool,
}

fn buffer() -> Ident {
    Ident::new("buffer", Span::mixed_site())
}

impl VisitMut for Prints {
    fn visit_item_mut(&mut self, _: &mut Item) {}

    fn visit_expr_mut(&mut self, expr: &mut Expr) {
        let attributes = match expr {
            Expr::ForLoop(it) => &mut it.attrs,
            Expr::While(it) => &mut it.attrs,
            Expr::Loop(it) => &mut it.attrs,
            _ => return visit_mut::visit_expr_mut(self, expr),
        };
        let is_marked = attributes.extract_if(.., |it| it.path().is_ident("buffered")).count() > 0;
        visit_mut::visit_expr_mut(&mut Prints { is_buffered: self.is_buffered || is_marked }, expr);
        if is_marked && !self.is_buffered {
            let buffer = buffer();
            *expr = parse_quote!({ let #buffer = ::cuport::printf::Buffered::default(); #expr });
        }
    }

    fn visit_macro_mut(&mut self, call: &mut Macro) {
        let name = last_name(&call.path);
        if self.is_buffered && ["print", "println", "printf"].contains(&name.as_str()) {
            let (buffer, name, arguments) = (buffer(), Ident::new(&name, Span::call_site()), &call.tokens);
            (call.path, call.tokens) =
                (parse_quote!(::cuport::__buffered), quote!(#buffer, #name, #arguments));
        }
    }
}
