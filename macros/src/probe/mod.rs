//! Describes a body twice over: as syntax, and as a probe from which rustc gives the types.
//!
//! The probe is a copy of the body that is never run, with expressions passed through typed slots.
//! The syntax is static data of `cuport::describe::syntax` that names the slots by number. What a kernel
//! cannot do is reported here.

mod calls;
mod control;
mod expressions;
mod messages;
mod paths;
mod patterns;

use std::collections::HashMap;

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use syn::{Block, Expr, ExprMethodCall, Ident, Pat, Type, parse_quote};

use crate::cpu;
use crate::support::{Errors, generated, private, take};

/// The longest tuple that implements `Facts`.
const TUPLE_LENGTH: usize = 8;

/// How many slots a block gathers before it ties them to the prologue.
const GROUP_SIZE: usize = 64;

/// A parameter as the probe declares it.
pub struct Parameter {
    /// The names that it binds.
    pub pattern: Pat,
    /// Its type.
    pub ty: Type,
    /// Whether it is a closure, whose type only the caller can describe.
    pub is_closure: bool,
}

/// What a function does on the GPU.
pub enum Body {
    /// Desugared device code.
    Code(Block),
    /// An expression of type `cuport::describe::syntax::Body`.
    Given(TokenStream),
}

/// The closure that describes a function to a `Probe`.
pub fn function(
    name: &str,
    parameters: Vec<Parameter>,
    result: &Type,
    body: Body,
    errors: &mut Errors,
) -> TokenStream {
    function_and_slots(name, parameters, result, body, errors).0
}

/// The same, with the number of each slot and the span of what it stands for.
pub fn function_and_slots(
    name: &str,
    parameters: Vec<Parameter>,
    result: &Type,
    body: Body,
    errors: &mut Errors,
) -> (TokenStream, Vec<(usize, Span)>) {
    let mut describer = Describer::new(errors);
    let (mut declarations, mut described) = (Vec::new(), Vec::new());
    for Parameter { mut pattern, ty, is_closure } in parameters {
        let slot = optional((!is_closure).then(|| describer.known_type(&ty)));
        let syntax = describer.irrefutable_pattern(&mut pattern);
        described.push(quote!(Parameter { pattern: #syntax, ty: #slot }));
        declarations.push(quote!(let #pattern: #ty = ::cuport::describe::never();));
    }
    let result_slot = describer.known_type(result);
    let (body, copy) = match body {
        Body::Given(body) => (body, None),
        Body::Code(mut block) => {
            let syntax = describer.block(&mut block);
            cpu::rewrite(cpu::Mode::Probe, None, &mut block);
            let label = body_label();
            (quote!(Body::Code(#syntax)), Some(quote!(#(#declarations)* let _: #result = #label: #block;)))
        }
    };
    let syntax =
        quote!(Function { name: #name, parameters: &[#(#described),*], result: #result_slot, body: #body });
    let slots =
        describer.reported.iter().chain(&describer.untied).map(|slot| (slot.number, slot.span)).collect();
    let code = describer.finish(quote!(function), syntax, copy);
    let probe = probe_name();
    (quote!(|#probe: &mut ::cuport::describe::Probe| #code), slots)
}

/// For a closure made on the host: the variables that it captures, and the closure that describes it.
pub fn host_closure(closure: &syn::ExprClosure, errors: &mut Errors) -> (Vec<Ident>, TokenStream) {
    let captures = paths::free_variables(closure);
    let mut describer = Describer::new(errors);
    let names = captures.iter().map(|name| describer.declare_variable(name)).collect();
    let mut closure = closure.clone();
    let syntax = describer.closure(&mut closure, Some(names));
    let mut block: Block = parse_quote!({ #closure });
    cpu::rewrite(cpu::Mode::Probe, None, &mut block);
    let (probe, make) = (probe_name(), private("__make", Span::call_site()));
    let arguments: Vec<_> =
        (0..closure.inputs.len()).map(|n| private(&format!("__argument{n}"), Span::call_site())).collect();
    // Both copies are called alike, so that they have the same types.
    let copy = quote! {
        let (#(#captures,)*) = ::cuport::describe::never();
        #(let #arguments = ::cuport::describe::never();)*
        let _ = [#make((#(#captures,)*))(#(#arguments),*), (#block)(#(#arguments),*)];
    };
    let code = describer.finish(quote!(closure), syntax, Some(copy));
    (captures, quote!(|#probe, #make| #code))
}

fn probe_name() -> Ident {
    private("__probe", Span::call_site())
}

fn body_label() -> syn::Lifetime {
    syn::Lifetime::new("'__body", Span::mixed_site())
}

fn optional(value: Option<impl ToTokens>) -> TokenStream {
    match value {
        Some(value) => quote!(Some(#value)),
        None => quote!(None),
    }
}

/// A slot: its number in the syntax, and its variable in the probe.
#[derive(Clone, Copy)]
struct Slot {
    number: usize,
    span: Span,
}

impl Slot {
    fn variable(self) -> Ident {
        private(&format!("__slot{}", self.number), self.span)
    }

    fn facts(self) -> Ident {
        private(&format!("__facts{}", self.number), self.span)
    }

    /// Passes `expr` through a method of the slot.
    fn wrap(self, method: &str, expr: &mut Expr) {
        let (variable, span) = (self.variable(), generated(self.span));
        *expr = Expr::MethodCall(ExprMethodCall {
            attrs: Vec::new(),
            receiver: Box::new(Expr::Verbatim(variable.into_token_stream())),
            dot_token: syn::Token![.](span),
            method: Ident::new(method, span),
            turbofish: None,
            paren_token: syn::token::Paren(span),
            args: std::iter::once(take(expr)).collect(),
        });
    }
}

impl ToTokens for Slot {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        proc_macro2::Literal::usize_unsuffixed(self.number).to_tokens(tokens);
    }
}

/// Each method gives the syntax of what it is passed, and turns that into the probe in place.
struct Describer<'a> {
    errors: &'a mut Errors,
    /// How many slots there are.
    slots: usize,
    /// The statements that run, and report the slots.
    prologue: Vec<TokenStream>,
    /// The slots that the prologue reports, in its order.
    reported: Vec<Slot>,
    /// The slots of the current block that it does not report yet.
    untied: Vec<Slot>,
    /// Slots that depend only on their own text.
    known: HashMap<String, Slot>,
    /// The variables in scope, innermost last.
    scope: Vec<String>,
    /// For each spelling, the macro expansions in which it names a variable.
    expansions: HashMap<String, Vec<String>>,
    /// The names of items declared inside the body, which the prologue cannot see.
    local_items: Vec<String>,
    /// Statements to put before the current one.
    pending: Vec<TokenStream>,
    /// For each open closure, how much of `scope` is outside it, and what it uses of that.
    closures: Vec<(usize, Vec<String>)>,
}

impl<'a> Describer<'a> {
    fn new(errors: &'a mut Errors) -> Self {
        Describer {
            errors,
            slots: 0,
            prologue: Vec::new(),
            reported: Vec::new(),
            untied: Vec::new(),
            known: HashMap::new(),
            scope: Vec::new(),
            expansions: HashMap::new(),
            local_items: Vec::new(),
            pending: Vec::new(),
            closures: Vec::new(),
        }
    }

    fn new_slot(&mut self, span: Span) -> Slot {
        self.slots += 1;
        Slot { number: self.slots - 1, span }
    }

    /// A new slot, made before the current statement by this call into `cuport::describe::slots`.
    fn slot(&mut self, span: Span, call: TokenStream) -> Slot {
        let slot = self.new_slot(span);
        let (variable, facts) = (slot.variable(), slot.facts());
        self.pending.push(
            quote_spanned!(generated(span)=> let (#variable, #facts) = ::cuport::describe::slots::#call;),
        );
        self.untied.push(slot);
        slot
    }

    /// Has the prologue report the slots made since the last time.
    fn tie_slots(&mut self) {
        let slots = std::mem::take(&mut self.untied);
        let Some(first) = slots.first() else { return };
        let (group, probe) = (private(&format!("__group{}", first.number), first.span), probe_name());
        let mut facts: Vec<_> = slots.iter().map(|slot| slot.facts().into_token_stream()).collect();
        while facts.len() > 1 {
            facts = facts.chunks(TUPLE_LENGTH).map(|chunk| quote!((#(#chunk,)*))).collect();
        }
        self.prologue.push(quote!(let #group = #probe.group();));
        self.reported.extend(slots);
        self.pending.push(quote!(#group.value(#(#facts)*);));
    }

    /// A slot that inference fills; `kind` is the function that makes it.
    fn inferred(&mut self, kind: &str, span: Span) -> Slot {
        let kind = private(kind, span);
        self.slot(span, quote_spanned!(generated(span)=> #kind()))
    }

    /// A slot with the type of `expr`.
    fn type_of(&mut self, expr: &mut Expr, span: Span) -> Slot {
        let slot = self.inferred("ty", span);
        slot.wrap("value", expr);
        slot
    }

    /// A slot that this call of a method of `Probe` fills. Equal calls share one.
    fn shared_slot(&mut self, span: Span, call: TokenStream) -> Slot {
        let key = call.to_string();
        if let Some(&known) = self.known.get(&key) {
            return known;
        }
        let (slot, probe) = (self.new_slot(span), private("__probe", span));
        self.prologue.push(quote_spanned!(generated(span)=> #probe.#call;));
        self.reported.push(slot);
        self.known.insert(key, slot);
        slot
    }

    fn known_type(&mut self, ty: impl ToTokens) -> Slot {
        let span = syn::spanned::Spanned::span(&ty);
        self.shared_slot(span, quote_spanned!(generated(span)=> ty::<#ty>()))
    }

    /// Reports what a kernel cannot do, and gives syntax to go on with.
    fn refuse(&mut self, tokens: impl ToTokens, message: impl std::fmt::Display) -> TokenStream {
        self.errors.add(tokens, message);
        TokenStream::new()
    }

    /// The probe's code. The copy follows a `return`, so rustc infers its types and does nothing else.
    fn finish(mut self, kind: TokenStream, syntax: TokenStream, copy: Option<TokenStream>) -> TokenStream {
        if self.errors.count() > 0 {
            return quote!({});
        }
        self.tie_slots();
        let (probe, Describer { prologue, reported, pending, .. }) = (probe_name(), self);
        let ty = if kind.to_string() == "closure" { quote!(Closure) } else { quote!(Function) };
        quote! {{
            #[allow(warnings, clippy::all, clippy::pedantic, clippy::nursery, overflowing_literals)]
            {
                use ::cuport::lang::twins::traits::*;
                // The block is the macro's, so `forbid(unsafe_code)` allows it, and the static is outside it.
                unsafe {
                    #probe.#kind({
                        use ::cuport::describe::syntax::*;
                        static SYNTAX: #ty = #syntax;
                        &SYNTAX
                    })
                };
                #(#prologue)*
                #probe.arrange(&[#(#reported),*]);
                return;
                #(#pending)*
                #copy
            }
        }}
    }
}
