//! `#[derive(DeviceCopy)]`, for code that was written for cust or RustaCUDA.

use proc_macro::TokenStream;
use quote::quote;
use syn::{DeriveInput, parse_macro_input, parse_quote};

/// Marks a `Copy` type as one for device memory.
#[proc_macro_derive(DeviceCopy)]
pub fn device_copy(input: TokenStream) -> TokenStream {
    let DeriveInput { ident, mut generics, .. } = parse_macro_input!(input);
    generics.make_where_clause().predicates.push(parse_quote!(Self: ::core::marker::Copy));
    let (parameters, arguments, bounds) = generics.split_for_impl();
    quote!(unsafe impl #parameters ::cuport_compat::DeviceCopy for #ident #arguments #bounds {}).into()
}
