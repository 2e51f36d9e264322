//! The attributes that keep tools from objecting to what a function has from its original.

use proc_macro2::TokenStream;
use quote::quote;

use super::rustfmt::is_too_nested;
use crate::ir::*;

/// Clippy's limit.
const MOST_PARAMETERS: usize = 7;

/// The attributes of a function with this body.
pub fn attributes(function: &Function, body: &TokenStream) -> TokenStream {
    let mut allowed = Vec::new();
    if function.parameters.len() > MOST_PARAMETERS {
        allowed.push(quote!(clippy::too_many_arguments));
    }
    let allow = (!allowed.is_empty()).then(|| quote!(#[allow(#(#allowed),*)]));
    let skip = is_too_nested(body.clone()).then(|| quote!(#[rustfmt::skip]));
    quote!(#allow #skip)
}
