//! Enums, and the paths of their variants.

use heck::ToSnakeCase;
use proc_macro2::TokenStream;
use quote::quote;

use super::Module;
use super::code::ident;
use super::literal::{self, Context};
use crate::ir::*;
use crate::passes::source_forms::Item;

impl Module<'_> {
    /// `Enum::Variant`, if a constant is one.
    pub(super) fn variant(&self, id: GlobalId) -> Option<TokenStream> {
        let (owner, name) = self.analysis.restored.enums.variants.get(&id)?;
        let (owner, name) = (self.refer(self.names.aliases[owner.0].as_ref()?), ident(name));
        Some(quote!(#owner::#name))
    }

    /// The definition of an enum, if an alias is one.
    pub(super) fn enumeration(&self, id: AliasId) -> Option<TokenStream> {
        let restored = &self.analysis.restored;
        let (one, name) = (restored.enums.all.get(&id)?, &self.names.aliases[id.0].as_ref()?.text);
        let names: Vec<&str> = one.members.iter().map(|it| &*restored.enums.variants[it].1).collect();
        let value = |member: &GlobalId| {
            self.program[*member].initializer.as_ref().and_then(|it| constant::integer(self.program, it))
        };
        let is_counted = one.members.iter().zip(0..).all(|(member, count)| value(member) == Some(count));
        let variants = one.members.iter().zip(&names).map(|(member, name)| {
            let (comments, name) =
                (self.markers.attribute(&self.program[*member].declaration.comments), ident(name));
            let value = value(member).filter(|_| !is_counted).into_iter();
            let value =
                value.map(|value| literal::integer(value, Radix::Decimal, &Type::I32, Context::Typed));
            quote!(#comments #name #(= #value)*)
        });
        let is_idle = one.has_idle_member && !restored.unused.contains(&Item::Alias(id));
        let allowed =
            [(is_idle, quote!(dead_code)), (repeats_word(name, &names), quote!(clippy::enum_variant_names))];
        let allowed: Vec<_> =
            allowed.into_iter().filter_map(|(applies, lint)| applies.then_some(lint)).collect();
        let allow = (!allowed.is_empty()).then(|| quote!(#[allow(#(#allowed),*)]));
        let derives = if one.is_on_device { quote!(Device, DevicePartialEq) } else { quote!(PartialEq) };
        let (visibility, name) = (self.visibility(), ident(name));
        Some(quote!(#allow #[derive(Clone, Copy, #derives)] #visibility enum #name { #(#variants),* }))
    }
}

/// Whether clippy finds a word too many in the names of the variants.
fn repeats_word(name: &str, variants: &[&str]) -> bool {
    let snakes: Vec<String> = variants.iter().map(|variant| variant.to_snake_case()).collect();
    let is_shared = |word: fn(&str) -> Option<&str>| {
        snakes.iter().all(|it| word(it).is_some() && word(it) == word(&snakes[0]))
    };
    variants.len() > 2
        && (variants.iter().any(|variant| variant.starts_with(name) || variant.ends_with(name))
            || is_shared(|name| Some(name.split_once('_')?.0))
            || is_shared(|name| Some(name.rsplit_once('_')?.1)))
}
