//! A sum of several `std::string`s as one list, without a temporary for each step.

use quote::quote;

use super::code::{Code, ident};
use super::format::MACRO_BANG;
use super::function::Body;
use super::literal::Context;
use crate::ir::forms::mapped_call;
use crate::ir::query::referent;
use crate::ir::*;
use crate::passes::effects::{is_pure_library_function, may_act_but};

impl Body<'_> {
    /// `cpp_string!(..)`, if a call adds strings and one of them is a temporary that this saves.
    pub fn joined(&self, callee: FunctionId, operands: &[Expr]) -> Option<Code> {
        let mut parts = Vec::new();
        let saves = self.add_operands(callee, operands, &mut parts)?;
        let name = ident(&format!("cpp_string{MACRO_BANG}"));
        saves.then(|| {
            let parts = parts.iter().map(|(part, is_text)| match is_text {
                true => self.text(part),
                false => self.value(part, Context::Open),
            });
            Code::postfix(quote!(#name(#(#parts),*)))
        })
    }

    /// Collects the parts, each with whether it is C's text, and says whether any came from a temporary.
    /// A list copies each part before it computes the next, so none may change anything.
    fn add_operands(
        &self,
        callee: FunctionId,
        operands: &[Expr],
        parts: &mut Vec<(Expr, bool)>,
    ) -> Option<bool> {
        let template =
            self.module.program[callee].declaration.mapping.as_ref().filter(|it| it.is(Mark::Joins))?;
        let mut saves = false;
        for (position, operand) in operands.iter().enumerate() {
            let is_text = mapping::takes_as(template, position, &["s"]);
            let is_reference = !is_text && operand.ty.as_pointer().is_some();
            let part = if is_reference { referent(operand) } else { operand.clone() };
            let made = match &part.kind {
                ExprKind::Temporary(value) => Some(value),
                _ => None,
            };
            let call = made.and_then(|value| mapped_call(self.module.program, value));
            saves |= call.is_some();
            match call {
                Some((texts::TO_STRING, [number]))
                    if matches!(number.ty, Type::Int(IntType { bits: 32 | 64, .. })) =>
                {
                    parts.push((self.only_reads(number).then(|| number.clone())?, false))
                }
                Some((texts::STRING_OF_TEXT, [text])) => {
                    parts.push((self.only_reads(text).then(|| text.clone())?, true))
                }
                Some((_, operands)) => {
                    let ExprKind::Call(callee, _) = made?.kind else { return None };
                    self.add_operands(callee, operands, parts)?;
                }
                None => parts.push((self.only_reads(&part).then_some(part)?, is_text)),
            }
        }
        Some(saves)
    }

    fn only_reads(&self, expr: &Expr) -> bool {
        let program = self.module.program;
        !may_act_but(expr, |callee| is_pure_library_function(program, &program[callee]))
    }
}
