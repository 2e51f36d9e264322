//! Moves out of the body what all its sections share: items, and the lookup of shared variables.

use proc_macro2::{TokenStream, TokenTree};
use quote::ToTokens;
use syn::spanned::Spanned;
use syn::visit_mut::{self, VisitMut};
use syn::{Block, Expr, Ident, Item, Stmt};

use super::formulas::Formula;
use super::summary::called_name;
use super::{Kernel, Source, binding, declaration_of, mention, names};
use crate::support::private;

impl Kernel {
    /// None if an item of an inner block would then hide, or clash with, something else.
    pub(super) fn hoist_items(&mut self, body: &mut Block) -> Option<()> {
        struct Inner<'a> {
            items: &'a mut Vec<Item>,
            /// The name of each, and how often its own block spells it.
            names: Vec<Option<(Ident, usize)>>,
        }
        impl VisitMut for Inner<'_> {
            fn visit_block_mut(&mut self, block: &mut Block) {
                for statement in &block.stmts {
                    let name = match statement {
                        Stmt::Item(Item::Const(item)) => Some(&item.ident),
                        Stmt::Item(Item::Static(item)) => Some(&item.ident),
                        Stmt::Item(Item::Type(item)) => Some(&item.ident),
                        Stmt::Item(_) => None,
                        _ => continue,
                    };
                    self.names.push(name.map(|name| (name.clone(), count(block.to_token_stream(), name))));
                }
                take_items(block, self.items);
                visit_mut::visit_block_mut(self, block);
            }
        }
        take_items(body, &mut self.items);
        let mut inner = Inner { items: &mut self.items, names: Vec::new() };
        visit_mut::visit_block_mut(&mut inner, body);
        let (names, items) = (inner.names, &self.items);
        let all = if names.is_empty() { TokenStream::new() } else { quote::quote!(#(#items)* #body) };
        let is_alone = |(name, within): &(Ident, usize)| {
            count(all.clone(), name) == *within
                && names.iter().flatten().filter(|other| other.0 == *name).count() == 1
        };
        names.iter().all(|name| name.as_ref().is_some_and(is_alone)).then_some(())
    }

    /// A worker keeps its shared variables from block to block, so it finds each once.
    pub(super) fn hoist_shared(&mut self, body: &mut Block) {
        struct Hoist<'a>(&'a mut Kernel);
        impl VisitMut for Hoist<'_> {
            fn visit_macro_mut(&mut self, call: &mut syn::Macro) {
                names::visit_arguments(call, self);
            }

            fn visit_expr_mut(&mut self, expr: &mut Expr) {
                if called_name(expr, self.0).is_none_or(|name| name != "shared") {
                    return visit_mut::visit_expr_mut(self, expr);
                }
                let name = private(&format!("__shared{}", self.0.setup.len()), expr.span());
                let call = std::mem::replace(expr, mention(&name));
                self.0.setup.push(declaration_of(binding(&name, false), call));
                let variable = self.0.add_variable(name.clone(), false);
                variable.formula = Some(Formula::SHARED);
                variable.source = Source::Prologue(code!(let #name = #name;));
            }
        }
        Hoist(self).visit_block_mut(body);
    }
}

fn take_items(block: &mut Block, items: &mut Vec<Item>) {
    let taken = block.stmts.extract_if(.., |statement| matches!(statement, Stmt::Item(_)));
    items.extend(
        taken.filter_map(|statement| if let Stmt::Item(item) = statement { Some(item) } else { None }),
    );
}

fn count(tokens: TokenStream, name: &Ident) -> usize {
    let within = |token| match token {
        TokenTree::Ident(other) => usize::from(other == *name),
        TokenTree::Group(group) => count(group.stream(), name),
        _ => 0,
    };
    tokens.into_iter().map(within).sum()
}
