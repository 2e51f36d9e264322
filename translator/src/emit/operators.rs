//! Calls of the methods of operator traits, written as operators.

use proc_macro2::TokenStream;
use quote::quote;

use super::code::{Binding, Code};
use super::function::Body;
use super::literal::Context;
use super::place::Use;
use super::value::{is_anchored, operator};
use crate::ir::query::referent;
use crate::ir::*;
use crate::passes::source_forms::Trait;

impl Body<'_> {
    /// The operator that a call stands for, if it does.
    pub fn operator_call(&self, callee: FunctionId, values: &[Expr]) -> Option<Code> {
        let operand = |position: usize| self.operand(callee, position, &values[position]);
        Some(match self.module.analysis.restored.traits.get(&callee)?.of {
            Trait::Binary(op) => operand(0).binary(operator(op).0, operator(op).1, operand(1)),
            Trait::Equal => operand(0).binary(quote!(==), Binding::Comparison, operand(1)),
            Trait::Unary(UnaryOp::Negate) => operand(0).unary(quote!(-)),
            Trait::Unary(UnaryOp::Not) => operand(0).unary(quote!(!)),
            Trait::Assign(op) => {
                let symbol: Option<TokenStream> = format!("{}=", operator(op).0).parse().ok();
                let (place, value) = (self.place(&referent(&values[0]), Use::Write), operand(1));
                Code::loose(quote!(#place #symbol #value))
            }
            Trait::Default | Trait::Drop => return None,
        })
    }

    /// `a != b`, if a call is `a == b`.
    pub fn unequal(&self, call: &Expr) -> Option<Code> {
        let ExprKind::Call(callee, values) = &call.kind else { return None };
        let operand = |position: usize| self.operand(*callee, position, &values[position]);
        (self.module.analysis.restored.traits.get(callee)?.of == Trait::Equal)
            .then(|| operand(0).binary(quote!(!=), Binding::Comparison, operand(1)))
    }

    fn operand(&self, callee: FunctionId, position: usize, value: &Expr) -> Code {
        let function = &self.module.program[callee];
        let (value, ty) = match &function[function.parameters[position]].ty {
            Type::Pointer(pointer) => (&referent(value), &pointer.pointee),
            ty => (value, ty),
        };
        // A struct may have the operator for several types of number.
        self.converted(value, ty, if is_anchored(value) { Context::Open } else { Context::Receiver })
    }
}
