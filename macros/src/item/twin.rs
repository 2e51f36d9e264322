//! Twins: beside each device function, one with the same parameters that gives its description.

use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{Attribute, FnArg, Ident, ReturnType, Signature, Type, parse_quote};

use super::generics;
use crate::probe::{self, Body, Parameter};
use crate::support::{Errors, bare_type, private};

/// A device function's signature, prepared for describing it.
pub struct Twin {
    signature: Signature,
    closures: Vec<Ident>,
    /// Statements that are only there to be type-checked.
    pub checks: Option<TokenStream>,
}

impl Twin {
    /// Checks a signature. `closures` are the closure parameters of the impl around it.
    pub fn new(signature: &Signature, closures: &[Ident], errors: &mut Errors) -> Twin {
        super::check_signature(signature, errors);
        let mut signature = signature.clone();
        if let ReturnType::Type(_, ty) = &mut signature.output {
            let advice = match bare_type(ty) {
                Type::Never(_) => Some("a device function cannot return `!`; return `()`"),
                Type::ImplTrait(_) => Some("a device function cannot return `impl Trait`; name the type"),
                _ => None,
            };
            if let Some(advice) = advice {
                errors.add(&ty, advice);
                **ty = parse_quote!(());
            }
        }
        generics::name_impl_traits(&mut signature);
        let closures = [closures, &generics::closure_parameters(&signature.generics)].concat();
        signature.generics = generics::for_device(&signature.generics, quote!(::cuport::DeviceValue));
        Twin { signature, closures, checks: None }
    }

    fn result(&self) -> Type {
        match &self.signature.output {
            ReturnType::Default => parse_quote!(()),
            ReturnType::Type(_, ty) => (**ty).clone(),
        }
    }

    /// The closure that describes the function.
    pub fn probe(&self, body: Body, errors: &mut Errors) -> TokenStream {
        let parameters = self.signature.inputs.iter().map(|input| match input {
            FnArg::Receiver(receiver) => {
                let name = private("self_", receiver.self_token.span);
                Parameter { pattern: parse_quote!(#name), ty: (*receiver.ty).clone(), is_closure: false }
            }
            FnArg::Typed(typed) => Parameter {
                pattern: (*typed.pat).clone(),
                ty: (*typed.ty).clone(),
                is_closure: generics::is_closure(&typed.ty, &self.closures),
            },
        });
        probe::function(&self.signature.ident.to_string(), parameters.collect(), &self.result(), body, errors)
    }

    /// The twin itself, called `name`. Without a `probe` it is only declared.
    pub fn function(
        &self,
        name: &Ident,
        attributes: &[Attribute],
        visibility: &syn::Visibility,
        probe: Option<TokenStream>,
    ) -> TokenStream {
        let inputs = self.signature.inputs.iter().map(|input| match input {
            FnArg::Receiver(receiver) => {
                let (name, ty) = (receiver.self_token, &receiver.ty);
                quote!(#name: #ty)
            }
            FnArg::Typed(syn::PatType { ty, .. }) => quote!(_: #ty),
        });
        let (generics, _, bounds) = self.signature.generics.split_for_impl();
        let (result, conditions) = (self.result(), conditions(attributes));
        let inline = probe.is_some().then(|| quote!(#[inline]));
        let checks = &self.checks;
        let body = match probe {
            Some(probe) => quote!({ #checks (::cuport::describe::never(), #probe) }),
            None => quote!(;),
        };
        let describer = quote_spanned!(name.span()=> impl ::cuport::describe::Describer);

        quote_spanned! {crate::support::generated(result.span())=>
            #(#conditions)*
            #[doc(hidden)]
            #[allow(warnings, clippy::all, clippy::pedantic, clippy::nursery)]
            #inline
            #visibility fn #name #generics(#(#inputs),*) -> (#result, #describer) #bounds #body
        }
    }
}

/// The `#[cfg]` attributes, which whatever stands beside an item must share.
pub fn conditions(attributes: &[Attribute]) -> Vec<&Attribute> {
    attributes.iter().filter(|attribute| attribute.path().is_ident("cfg")).collect()
}
