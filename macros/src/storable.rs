//! `#[derive(Storable)]`: the mirror of a struct whose leaves are cells.

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{Attribute, Data, DeriveInput, Error, Fields, Ident, Result, parse_quote};

/// Implements `Storable` for a struct.
pub fn expand(input: &DeriveInput) -> Result<TokenStream> {
    let Data::Struct(data) = &input.data else {
        return Err(Error::new(input.ident.span(), "only a struct can derive `Storable`"));
    };
    let memory = quote!(::cuport::memory);
    let (name, visibility) = (&input.ident, &input.vis);
    let named_cell = cell_name(&input.attrs)?;
    let cell = named_cell.clone().unwrap_or_else(|| Ident::new("__Cell", Span::call_site()));
    let alignments = alignments(&input.attrs)?;

    let mut generics = input.generics.clone();
    let parameters: Vec<Ident> = generics.type_params().map(|parameter| parameter.ident.clone()).collect();
    for parameter in parameters {
        generics.make_where_clause().predicates.push(parse_quote!(#parameter: #memory::Storable));
    }
    let (value_impl, value_arguments, bounds) = generics.split_for_impl();
    let mut cell_generics = generics.clone();
    cell_generics.params.push(parse_quote!(__A: #memory::Access = #memory::ReadWrite));
    let (cell_impl, cell_arguments, _) = cell_generics.split_for_impl();
    let value = quote!(#name #value_arguments);

    let members: Vec<_> = data.fields.members().collect();
    let fields = data.fields.iter().map(|field| {
        let (visibility, name, ty) = (&field.vis, field.ident.iter(), replace_self(&field.ty, &value));
        quote_spanned!(field.ty.span()=> #visibility #(#name:)* <#ty as #memory::Storable>::Cell<__A>,)
    });
    let marker = quote!(::core::marker::PhantomData<fn() -> (__A, #value)>);
    // C++ gives a struct without fields one byte.
    let filler = data.fields.is_empty().then(|| quote!(__filler: ::core::sync::atomic::AtomicU8,));
    let body = match &data.fields {
        Fields::Unnamed(unnamed) if !unnamed.unnamed.is_empty() => quote!((#(#fields)* #marker) #bounds;),
        _ => quote!(#bounds { #(#fields)* #filler __access: #marker }),
    };
    let doc = format!("A [`{name}`] in memory.");
    let definition = quote! {
        #[doc = #doc]
        #[repr(C #(, align(#alignments))*)]
        #[allow(missing_docs, dead_code, non_snake_case, clippy::type_complexity)]
        #visibility struct #cell #cell_generics #body
    };
    let (outside, inside) =
        if named_cell.is_some() { (Some(definition), None) } else { (None, Some(definition)) };

    Ok(quote! {
        #outside
        const _: () = {
            #inside

            #[automatically_derived]
            impl #value_impl #memory::Storable for #value #bounds {
                type Cell<__A: #memory::Access> = #cell #cell_arguments;
                const ZERO: Self = Self { #(#members: #memory::Storable::ZERO,)* };
            }

            // SAFETY: every field is a cell or a marker.
            #[automatically_derived]
            unsafe impl #cell_impl #memory::MemoryCell for #cell #cell_arguments #bounds {
                type Value = #value;
                type Access = __A;

                #[inline]
                fn fetch(&self) -> #value {
                    #name { #(#members: #memory::MemoryCell::fetch(&self.#members),)* }
                }

                #[inline]
                fn overwrite(&self, __value: #value) {
                    #(#memory::MemoryCell::overwrite(&self.#members, __value.#members);)*
                }
            }
        };
    })
}

/// The name in `#[storable(cell = Name)]`.
fn cell_name(attributes: &[Attribute]) -> Result<Option<Ident>> {
    let mut name = None;
    for attribute in attributes.iter().filter(|attribute| attribute.path().is_ident("storable")) {
        attribute.parse_nested_meta(|meta| {
            if !meta.path.is_ident("cell") {
                return Err(meta.error("write `#[storable(cell = Name)]`"));
            }
            name = Some(meta.value()?.parse()?);
            Ok(())
        })?;
    }
    Ok(name)
}

/// The numbers in `#[repr(align(N))]`.
pub fn alignments(attributes: &[Attribute]) -> Result<Vec<syn::LitInt>> {
    let mut alignments = Vec::new();
    for attribute in attributes.iter().filter(|attribute| attribute.path().is_ident("repr")) {
        attribute.parse_nested_meta(|meta| {
            if meta.path.is_ident("packed") {
                return Err(meta.error("memory cannot hold a packed struct; store its fields as byte arrays"));
            }
            if meta.path.is_ident("align") {
                let content;
                syn::parenthesized!(content in meta.input);
                alignments.push(content.parse()?);
            }
            Ok(())
        })?;
    }
    Ok(alignments)
}

/// A field's type as the mirror must write it, where `Self` is another type.
fn replace_self(ty: &syn::Type, value: &TokenStream) -> TokenStream {
    struct Replace<'a>(&'a TokenStream);
    impl syn::visit_mut::VisitMut for Replace<'_> {
        fn visit_type_mut(&mut self, ty: &mut syn::Type) {
            match ty {
                syn::Type::Path(path) if path.path.is_ident("Self") => {
                    *ty = syn::Type::Verbatim(self.0.clone())
                }
                _ => syn::visit_mut::visit_type_mut(self, ty),
            }
        }
    }
    let mut ty = ty.clone();
    syn::visit_mut::VisitMut::visit_type_mut(&mut Replace(value), &mut ty);
    ty.into_token_stream()
}
