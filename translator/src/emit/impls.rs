//! `impl` blocks: those of a struct's own methods, and those of traits.

use proc_macro2::TokenStream;
use quote::quote;

use super::Module;
use super::code::ident;
use super::names::owner;
use crate::ir::*;
use crate::passes::source_forms::{Implementation, Item, Trait};

/// A method, and the comments that go above it.
pub struct Method {
    pub id: FunctionId,
    pub comments: Comments,
}

impl Module<'_> {
    /// Prints code in which a struct is called `Self`.
    pub(super) fn within(&self, implementor: &Type, print: impl FnOnce() -> TokenStream) -> TokenStream {
        let own = |id: &RecordId| self.program[*id].declaration.mapping.is_none();
        self.implementor.set(if let Type::Record(id) = implementor { Some(*id).filter(own) } else { None });
        let code = print();
        self.implementor.set(None);
        code
    }

    /// A function with its comments' place, its attributes and its lengths by name.
    pub(super) fn whole_function(&self, id: FunctionId, visibility: &TokenStream) -> TokenStream {
        let (allow, code) = (self.allow_unused(Item::Function(id)), self.function(id, visibility));
        let code = if self.analysis.restored.generics.of_function(id).is_some() {
            self.with_named_lengths(code)
        } else {
            code
        };
        quote!(#allow #code)
    }

    fn header(&self, id: FunctionId, record: RecordId, attribute: TokenStream) -> TokenStream {
        let parameters =
            &self.analysis.restored.generics.function_parameters(id)[..self.shared_parameters(id)];
        let (parameters, ty) = (self.parameter_list(parameters), self.record_type(record));
        quote!(#attribute impl #parameters #ty)
    }

    /// Methods that stood together, in as few blocks as their attributes and bounds allow.
    pub(super) fn impl_blocks(&self, methods: &[Method]) -> TokenStream {
        let mut blocks: Vec<(String, TokenStream, TokenStream)> = Vec::new();
        let mut traits = TokenStream::new();
        // A plain method stays in one block with its neighbours that need `#[host]`.
        let is_inherent = |id: &FunctionId| !self.analysis.restored.traits.contains_key(id);
        let mut on_host =
            methods.iter().map(|it| it.id).filter(is_inherent).filter(|&id| !self.analysis.devices.runs(id));
        let shared = on_host.any(|id| !self.is_plain(id)).then(|| quote!(#[host]));
        for Method { id, comments } in methods {
            let gap = self.markers.blank();
            let Some(record) = owner(self.program, &self.program[*id]) else { continue };
            if let Some(block) = self.trait_impl(*id) {
                let block = self.markers.documented(comments, block);
                traits.extend(quote!(#gap #block));
                continue;
            }
            let own = Some(self.function_attribute(*id)).filter(|attribute| !attribute.is_empty());
            let header = self.header(*id, record, own.or_else(|| shared.clone()).unwrap_or_default());
            let key = header.to_string();
            let position = blocks.iter().position(|block| block.0 == key).unwrap_or(blocks.len());
            blocks.extend((position == blocks.len()).then(|| (key, header, TokenStream::new())));
            let (gap, lines) = (self.markers.gap_attribute(), self.markers.attribute(comments));
            let method = self.within(&Type::Record(record), || self.whole_function(*id, &self.visibility()));
            blocks[position].2.extend(quote!(#gap #lines #method));
        }
        let blocks = blocks.into_iter().map(|(_, header, methods)| {
            let gap = self.markers.blank();
            quote!(#gap #header { #methods })
        });
        quote!(#(#blocks)* #traits)
    }

    /// The impl of a trait, if a function is its method.
    pub(super) fn trait_impl(&self, id: FunctionId) -> Option<TokenStream> {
        let Implementation { of, on, operand } = self.analysis.restored.traits.get(&id)?;
        let name = ident(&of.names().0);
        let is_in_prelude = matches!(of, Trait::Equal | Trait::Default | Trait::Drop);
        let module = (!is_in_prelude).then(|| quote!(std::ops::));
        let operand = operand.iter().filter(|&ty| ty != on).map(|ty| self.ty(ty));
        let operand: Vec<_> = operand.collect();
        let (attribute, ty) = (self.function_attribute(id), self.ty(on));
        let items = self.within(on, || {
            let output = matches!(of, Trait::Binary(_) | Trait::Unary(_)).then(|| {
                let (result, gap) = (self.ty(&self.program[id].result), self.markers.gap_attribute());
                quote!(type Output = #result; #gap)
            });
            let method = self.function(id, &TokenStream::new());
            quote!(#output #method)
        });
        Some(quote!(#attribute impl #module #name #(<#operand>)* for #ty { #items }))
    }
}
