//! `#[kernel]`: a function that takes the kernel's arguments and gives a `Launch`.

use proc_macro2::{Span, TokenStream};
use quote::{quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{FnArg, Ident, ItemFn, Pat, PatType, ReturnType, Type, parse_quote};

use super::{check_signature, generics, split_body};
use crate::cpu::{self, split};
use crate::probe::{self, Body, Parameter};
use crate::support::{Errors, POINTERS, bare_type, generated, last_name, private, turbofish};

/// How the launcher takes one parameter and hands it on.
struct Passed {
    name: Ident,
    /// Its type in the launcher.
    accepted: TokenStream,
    /// Its type once converted.
    held: TokenStream,
    conversion: TokenStream,
}

/// Expands `#[kernel]`.
pub fn expand(function: ItemFn, errors: &mut Errors) -> TokenStream {
    let ItemFn { attrs, vis, sig: mut signature, block: mut body } = function;
    check_kernel(&mut signature, errors);
    generics::name_impl_traits(&mut signature);
    let closures = generics::closure_parameters(&signature.generics);
    signature.generics = generics::for_device(&signature.generics, quote!(::cuport::DeviceData));
    for parameter in signature.generics.type_params_mut() {
        parameter.bounds.push(parse_quote!('static));
    }
    let inputs = signature.inputs.iter().filter_map(|input| match input {
        FnArg::Typed(typed) => Some(typed),
        FnArg::Receiver(_) => None,
    });
    let (mut passed, mut parameters, mut on_cpu) = (Vec::new(), Vec::new(), Vec::new());
    for (position, input) in inputs.enumerate() {
        let is_closure = generics::is_closure(&input.ty, &closures);
        passed.push(pass(position, input, is_closure));
        let (pattern, ty) = ((*input.pat).clone(), (*input.ty).clone());
        let argument = private(&format!("__argument_{position}"), input.ty.span());
        on_cpu.push(split::Parameter { pattern: pattern.clone(), ty: ty.clone(), argument, is_closure });
        parameters.push(Parameter { pattern, ty, is_closure });
    }
    let described = split_body(&signature, &mut body, errors);
    let name = &signature.ident;
    let text = name.to_string();
    let (probe, slots) = probe::function_and_slots(
        &text,
        parameters,
        &parse_quote!(()),
        Body::Code(described.clone()),
        errors,
    );

    let (generics, _, bounds) = signature.generics.split_for_impl();
    let turbofish = turbofish(&signature.generics);
    let names: Vec<_> = passed.iter().map(|passed| &passed.name).collect();
    let accepted = passed.iter().map(|passed| &passed.accepted);
    let held: Vec<_> = passed.iter().map(|passed| &passed.held).collect();
    let conversions = passed.iter().map(|passed| &passed.conversion);
    let span = generated(signature.paren_token.span.join());
    let list = names.iter().rev().fold(quote!(()), |rest, name| quote_spanned!(span=> (#name, #rest)));
    let (inputs, allowances) = (&signature.inputs, cpu::allowances());
    let output = &signature.output;
    let thread = quote_spanned! {Span::mixed_site()=>
        #allowances
        #[inline]
        fn __thread #generics(#inputs) #output #bounds #body
    };
    let (for_cpu, launch) = if errors.count() > 0 {
        (thread, quote!(::cuport::describe::never()))
    } else {
        let arguments: Vec<_> = on_cpu.iter().map(|parameter| &parameter.argument).collect();
        let values = on_cpu.iter().map(split::Parameter::value);
        let whole = quote_spanned!(Span::mixed_site()=> __thread #turbofish(#(#values),*));
        let split::Output { plan, code, needs_whole } = split::kernel(&on_cpu, &described, &slots, &whole);
        // Where the body is there as written too, lints need not see it twice.
        let (thread, quiet) = (
            needs_whole.then_some(thread),
            needs_whole.then(|| quote!(warnings, overflowing_literals, clippy::all, clippy::pedantic,)),
        );
        let for_cpu = quote_spanned! {Span::mixed_site()=>
            #thread
            #allowances
            #[allow(#quiet non_shorthand_field_patterns, clippy::redundant_field_names)]
            fn __blocks #generics(#(#arguments: &#held,)* __worker: ::cuport::cpu::Worker<'_>) #bounds { #code }
        };
        let run = quote_spanned!(span=> |#list, __worker| __blocks #turbofish(#(#names,)* __worker));
        (for_cpu, quote_spanned!(span=> ::cuport::lang::launch(#text, #list, #run, #plan, #probe)))
    };
    // The inner functions are not generic in the launcher's `impl Argument`, so each instance is made once.
    quote_spanned! {Span::mixed_site()=>
        #(#attrs)*
        #[allow(clippy::too_many_arguments)]
        #vis fn #name #generics(#(#names: #accepted),*) -> ::cuport::Launch #bounds {
            #for_cpu
            #[allow(unused_variables)]
            fn __call #generics(#(#names: #held),*) -> ::cuport::Launch #bounds { #launch }
            __call #turbofish(#(#conversions),*)
        }
    }
}

fn pass(position: usize, input: &PatType, is_closure: bool) -> Passed {
    let name = match &*input.pat {
        Pat::Ident(binding) => binding.ident.clone(),
        pattern => private(&format!("argument{position}"), pattern.span()),
    };
    let (ty, span) = (&input.ty, generated(input.ty.span()));
    let is_pointer = matches!(
        bare_type(ty),
        Type::Path(ty) if POINTERS.contains(&last_name(&ty.path).as_str())
    );
    if is_pointer {
        let argument = quote_spanned!(span=> ::cuport::call::Argument);
        let conversion = quote_spanned!(span=> #argument::into_argument(#name));
        return Passed { name, accepted: quote!(impl #argument<#ty>), held: quote!(#ty), conversion };
    }
    let held = match is_closure {
        true => quote_spanned!(span=> ::cuport::Closure<impl ::cuport::DeviceData, #ty>),
        false => quote!(#ty),
    };
    Passed { conversion: quote!(#name), name, accepted: held.clone(), held }
}

fn check_kernel(signature: &mut syn::Signature, errors: &mut Errors) {
    check_signature(signature, errors);
    if let Some(keyword) = signature.constness.take() {
        errors.add(keyword, "a kernel runs when it is launched; remove `const`");
    }
    if let ReturnType::Type(_, ty) = &signature.output {
        errors.add(ty, "a kernel returns nothing; write its result through a `PtrMut` parameter");
    }
    for input in &signature.inputs {
        match input {
            FnArg::Receiver(receiver) => {
                errors.add(receiver, "a kernel is a free function; take the value as a parameter");
            }
            FnArg::Typed(typed) if matches!(bare_type(&typed.ty), Type::Reference(_) | Type::Ptr(_)) => errors.add(
                &typed.ty,
                "a kernel cannot reach host memory; take a `Ptr<T>` or `PtrMut<T>` and pass a `&Buffer<T>`",
            ),
            FnArg::Typed(_) => {}
        }
    }
}
