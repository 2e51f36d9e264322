//! `#[entry]`: the `main` of a port.

use proc_macro2::TokenStream;
use quote::quote;
use syn::parse::ParseStream;
use syn::{FnArg, Ident, Item, ItemFn, LitInt, Result, Token, Type};

use crate::support::Errors;

/// The `ErrorStatus` that `error_status = ..` names.
pub fn parse(input: ParseStream) -> Result<TokenStream> {
    const USAGE: &str = "write `error_status = 2`, `error_status = code` or `error_status = abort`";
    if input.is_empty() {
        return Ok(quote!(Number(1)));
    }
    let key: Ident = input.parse()?;
    input.parse::<Token![=]>()?;
    if key != "error_status" {
        return Err(syn::Error::new(key.span(), USAGE));
    }
    if input.peek(LitInt) {
        let status: u8 = input.parse::<LitInt>()?.base10_parse()?;
        return Ok(quote!(Number(#status)));
    }
    match input.parse::<Ident>()? {
        way if way == "code" => Ok(quote!(Code)),
        way if way == "abort" => Ok(quote!(Abort)),
        other => Err(syn::Error::new(other.span(), USAGE)),
    }
}

/// Expands `#[entry]`.
pub fn expand(function: ItemFn, error_status: TokenStream, errors: &mut Errors) -> TokenStream {
    let name = function.sig.ident.clone();
    let takes_slice =
        matches!(function.sig.inputs.first(), Some(FnArg::Typed(it)) if matches!(*it.ty, Type::Reference(_)));
    let first = if takes_slice { quote!(&::cuport_clib::c::process::arguments()) } else { quote!(_argc) };
    let arguments = [first, quote!(::cuport::memory::Pointer::from_raw(_argv.raw()))];
    if function.sig.inputs.len() > arguments.len() {
        errors.add(&function.sig.inputs, "`main` takes at most `argc` and `argv`");
    }
    let arguments = arguments.iter().take(function.sig.inputs.len());
    let program = super::host::expand(Item::Fn(function), errors);
    quote! {
        fn #name() {
            #program
            ::cuport::origins::set_crate(::core::option_env!("CARGO_MANIFEST_DIR").unwrap_or_default());
            ::cuport_clib::idiom::ErrorStatus::#error_status.choose();
            ::cuport_clib::c::process::run(|_argc, _argv| ::cuport_clib::idiom::Ending::status(#name(#(#arguments),*)))
        }
    }
}
