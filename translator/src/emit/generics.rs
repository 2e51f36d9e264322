//! The parameters of generic items, and the arguments of their instances.

use proc_macro2::{Group, TokenStream, TokenTree};
use quote::{ToTokens, quote};

use super::Module;
use super::code::ident;
use super::literal::{self, Context};
use super::names::owner;
use crate::ir::query::{referent, without_pointer_casts};
use crate::ir::*;
use crate::passes::source_forms::generics::{Bound, Parameter, ParameterKind};

fn bracketed(items: Vec<TokenStream>) -> Option<TokenStream> {
    (!items.is_empty()).then(|| quote!(<#(#items),*>))
}

impl Module<'_> {
    fn bound(&self, bound: Bound, parameter: &Parameter) -> TokenStream {
        let name = format!("{bound:?}");
        let is_hidden = self.names.type_names().any(|own| own == name);
        let module: Option<TokenStream> = (is_hidden || bound == Bound::Neg)
            .then(|| format!("{}::", bound.module()).parse().ok())
            .flatten();
        let (name, ty) = (ident(&name), ident(&parameter.name));
        if bound == Bound::Neg { quote!(#module #name<Output = #ty>) } else { quote!(#module #name) }
    }

    /// `<T: Number, const N: usize>`, if there are parameters.
    pub(super) fn parameter_list(&self, parameters: &[Parameter]) -> Option<TokenStream> {
        let declared = |parameter: &Parameter| {
            let name = ident(&parameter.name);
            let bounds: Vec<_> =
                Bound::fewest(&parameter.bounds).map(|it| self.bound(it, parameter)).collect();
            match &parameter.kind {
                ParameterKind::Type if bounds.is_empty() => quote!(#name),
                ParameterKind::Type => quote!(#name: #(#bounds)+*),
                ParameterKind::Length => quote!(const #name: usize),
                ParameterKind::Value(ty) => {
                    let ty = self.ty(ty);
                    quote!(const #name: #ty)
                }
            }
        };
        bracketed(parameters.iter().map(declared).collect())
    }

    fn argument_list(&self, parameters: &[Parameter], arguments: &[TemplateArgument]) -> Option<TokenStream> {
        let printed =
            |(parameter, argument): (&Parameter, &TemplateArgument)| match (argument, &parameter.kind) {
                (TemplateArgument::Type(ty), _) => self.ty(ty),
                (TemplateArgument::Name(name), _) => ident(name).into_token_stream(),
                (TemplateArgument::Value(value), kind) => {
                    let ty = if let ParameterKind::Value(ty) = kind { ty } else { &Type::U64 };
                    literal::integer(*value, Radix::Decimal, ty, Context::Typed).tokens
                }
            };
        bracketed(parameters.iter().zip(arguments).map(printed).collect())
    }

    /// One of the port's own structs, with its arguments.
    pub(super) fn record_type(&self, id: RecordId) -> TokenStream {
        if self.implementor.get() == Some(id) {
            return quote!(Self);
        }
        let generics = &self.analysis.restored.generics;
        let name = self.refer(&self.names.records[id.0]);
        let arguments = generics
            .of_record(id)
            .and_then(|it| self.argument_list(generics.record_parameters(it.generic), &it.arguments));
        quote!(#name #arguments)
    }

    /// How many of a generic function's parameters are those of its `impl`.
    pub(super) fn shared_parameters(&self, id: FunctionId) -> usize {
        let generics = &self.analysis.restored.generics;
        let class = owner(self.program, &self.program[id]).filter(|_| generics.of_function(id).is_some());
        class.map_or(0, |record| generics.record_parameters(generics.printed_record(record)).len())
    }

    /// The parameters that stand after a function's name.
    pub(super) fn own_parameters(&self, id: FunctionId) -> Option<TokenStream> {
        self.parameter_list(
            &self.analysis.restored.generics.function_parameters(id)[self.shared_parameters(id)..],
        )
    }

    /// `::<f32, 256>` for an instance of a generic function.
    pub(super) fn turbofish(&self, id: FunctionId) -> Option<TokenStream> {
        let (generics, shared) = (&self.analysis.restored.generics, self.shared_parameters(id));
        let instance = generics.of_function(id)?;
        let parameters = &generics.function_parameters(instance.generic)[shared..];
        self.argument_list(parameters, &instance.arguments[shared..]).map(|list| quote!(::#list))
    }

    /// The same for a call, unless its arguments tell rustc as much.
    pub(super) fn turbofish_for(&self, callee: FunctionId, values: &[Expr]) -> Option<TokenStream> {
        if self.is_implied(callee, values) { None } else { self.turbofish(callee) }
    }

    fn is_implied(&self, callee: FunctionId, values: &[Expr]) -> bool {
        let generics = &self.analysis.restored.generics;
        let Some(instance) = generics.of_function(callee) else { return true };
        // A variable or a literal may itself be typed only by this call.
        let is_settled = |value: &Expr| match without_pointer_casts(value) {
            Expr {
                kind:
                    ExprKind::Zero
                    | ExprKind::Aggregate(_)
                    | ExprKind::Conditional(..)
                    | ExprKind::AddressOf(_)
                    | ExprKind::Decay(_),
                ..
            } => false,
            Expr { ty: Type::Record(_), .. } => true,
            pointer @ Expr { ty: Type::Pointer(_), .. } => referent(pointer).ty == referent(value).ty,
            Expr { kind, .. } => {
                matches!(kind, ExprKind::Cast(_) | ExprKind::Field(..) | ExprKind::Global(_))
            }
        };
        let generic = &self.program[instance.generic];
        let settled = generic.parameters.iter().zip(values).filter(|(_, value)| is_settled(value));
        let shown = settled
            .map(|(&it, _)| generic[it].ty.as_pointer().map_or(&generic[it].ty, |pointer| &pointer.pointee));
        let shown: Vec<_> = shown.filter_map(|ty| generics.parameter_name(ty)).collect();
        generics.function_parameters(instance.generic)[self.shared_parameters(callee)..]
            .iter()
            .all(|it| shown.contains(&&it.name))
    }

    /// Code with const parameters in the place of the array lengths that stand for them.
    pub(super) fn with_named_lengths(&self, tokens: TokenStream) -> TokenStream {
        let named = |token: TokenTree| match &token {
            TokenTree::Group(group) => {
                Group::new(group.delimiter(), self.with_named_lengths(group.stream())).into()
            }
            TokenTree::Literal(number) => {
                let length = number.to_string().replace('_', "").parse().ok();
                length
                    .and_then(|it| self.analysis.restored.generics.length_name(it))
                    .map_or(token, |it| ident(it).into())
            }
            _ => token,
        };
        tokens.into_iter().map(named).collect()
    }
}
