//! `#[host]`: the place syntax and the arithmetic of kernels, in host code.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::{Attribute, Block, ImplItem, Item, Signature};

use crate::support::Errors;
use crate::{buffered, cpu, desugar, streams};

/// Expands `#[host]`.
pub fn expand(mut item: Item, errors: &mut Errors) -> TokenStream {
    match &mut item {
        Item::Fn(function) => rewrite(&mut function.attrs, &function.sig, &mut function.block, errors),
        Item::Impl(block) => {
            for item in &mut block.items {
                if let ImplItem::Fn(method) = item {
                    rewrite(&mut method.attrs, &method.sig, &mut method.block, errors);
                }
            }
        }
        _ => errors.add(quote!(#[host]), "`#[host]` goes on a function or an impl"),
    }
    item.into_token_stream()
}

fn rewrite(attributes: &mut Vec<Attribute>, signature: &Signature, body: &mut Block, errors: &mut Errors) {
    if signature.constness.is_none() {
        attributes.push(cpu::allowances());
        streams::expand_annotations(body, errors);
        buffered::expand(body);
        desugar::host(body);
        cpu::rewrite(cpu::Mode::Host, Some(signature), body);
    }
}
