//! Lambdas as closures.

use proc_macro2::TokenStream;
use quote::quote;

use super::code::Code;
use super::function::Body;
use super::local_names::LocalNames;
use crate::ir::query::as_local;
use crate::ir::*;
use crate::passes::source_forms::lambdas::{capture, referred_variable};

/// A variable from around a closure.
pub struct Capture {
    pub variable: Code,
    /// Whether the lambda holds a pointer to the variable, which is then in memory.
    pub is_referred_to: bool,
}

impl Body<'_> {
    /// The function of a lambda that is a closure.
    pub fn closure_function(&self, ty: &Type) -> Option<FunctionId> {
        let Type::Record(lambda) = ty else { return None };
        self.module.analysis.restored.closures.get(lambda).copied()
    }

    /// The closure that a variable starts as, if it does.
    pub fn closure(&self, value: &Expr) -> Option<TokenStream> {
        let (module, id) = (self.module, self.closure_function(&value.ty)?);
        let parts = if let ExprKind::Aggregate(parts) = &value.kind { &parts[..] } else { &[] };
        let captures = parts.iter().filter_map(|part| {
            let variable = self.variable(as_local(part).or_else(|| referred_variable(part))?);
            Some(Capture { variable, is_referred_to: as_local(part).is_none() })
        });
        let captures: Vec<Capture> = captures.collect();
        let outer = captures.iter().map(|capture| capture.variable.tokens.to_string()).collect();
        let (function, names) = (&module.program[id], LocalNames::of(module, id, outer));
        let body = Body { names, captures, ..Body::of(module, id) };
        let parameters = function.parameters[1..].iter().map(|&parameter| body.parameter(parameter));
        let result = (function.result != Type::Void)
            .then(|| module.spelled(&function.result, &function.result_spelling));
        let (result, contents) = (result.into_iter(), body.contents(function.body.as_ref()?));
        Some(quote!(|#(#parameters),*| #(-> #result)* { #contents }))
    }

    /// The variable that a field of a closure's `this` stands for.
    pub fn captured(&self, field: &Expr) -> Option<&Capture> {
        let lambda = self.module.program[self.id?].role.record()?;
        self.captures.get(capture(field, lambda)?)
    }
}
