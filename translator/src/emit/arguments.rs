//! The arguments of library calls: Rust's formats, and which numbers need their type written.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};

use super::code::{Code, ident};
use super::format::MACRO_BANG;
use super::function::Body;
use super::literal::{self, Context};
use super::value::is_anchored;
use crate::ir::forms::mapped_call;
use crate::ir::*;

impl Body<'_> {
    /// The length of a `Vec` or a slice, without its conversion to C's `size_t`.
    pub fn length_as_usize(&self, value: &Expr) -> Option<Code> {
        mapped_call(self.module.program, value).filter(|call| call.0 == texts::LENGTH)?;
        let converted: syn::ExprCast = syn::parse2(self.value(value, Context::Open).tokens).ok()?;
        Some(Code::postfix(converted.expr.into_token_stream()))
    }

    /// A macro such as `println!`. A value that is just a name goes into the format.
    pub fn formatting_macro(&self, name: &str, arguments: &[Expr]) -> Code {
        let name = ident(&format!("{name}{MACRO_BANG}"));
        let (format, values) = match arguments {
            [Expr { kind: ExprKind::String(format), .. }, values @ ..] if !format.is_empty() => {
                (format, values)
            }
            _ => return Code::postfix(quote!(#name())),
        };
        let (mut values, mut listed) = (values.iter(), Vec::<TokenStream>::new());
        let (mut text, mut bytes) = (Vec::new(), format.iter().copied().peekable());
        while let Some(byte) = bytes.next() {
            text.push(byte);
            if byte != b'{' {
                continue;
            }
            if let Some(escaped) = bytes.next_if_eq(&b'{') {
                text.push(escaped);
            } else if let Some(value) = values.next() {
                let code =
                    self.length_as_usize(value).unwrap_or_else(|| self.value(value, Context::Open)).tokens;
                match syn::parse2::<syn::Ident>(code.clone()) {
                    Ok(name) => text.extend(name.to_string().bytes()),
                    Err(_) => listed.push(code),
                }
            }
        }
        let format = literal::string(&text);
        Code::postfix(quote!(#name(#format #(, #listed)*)))
    }
}

/// The template and values for a vote that is given a `bool`, which C makes an `int` and the template a
/// `bool` again.
pub fn with_truth(template: &str, values: &[Expr]) -> Option<(String, Vec<Expr>)> {
    let (last, others) = values.split_last().filter(|_| !mapping::takes_this(template))?;
    let ExprKind::Cast(truth) = &last.kind else { return None };
    let test = format!("${} != 0)", others.len());
    let are_numbers = others.iter().all(|value| matches!(value.ty, Type::Int(_)));
    (truth.ty == Type::Bool && are_numbers && template.contains(&test)).then(|| {
        let values = others.iter().chain([&**truth]).cloned().collect();
        (template.replace(&test, &format!("$typed{})", others.len())), values)
    })
}

/// Whether the Rust side of a mapping fixes the type of a number that it is given.
pub fn fixes_type(program: &Program, function: &Function, values: &[Expr], position: usize) -> bool {
    let (Declaration { scope, template_arguments, mapping, .. }, Some(value)) =
        (&function.declaration, values.get(position))
    else {
        return false;
    };
    let template = mapping.as_deref().unwrap_or_default();
    let is_one_call = template.matches('(').count() == 1 && template.ends_with(')');
    let shares_type = |first: &Expr| {
        position > 0
            && is_anchored(first)
            && first.ty.as_pointer().map_or(&first.ty, |pointer| &pointer.pointee) == &value.ty
    };
    is_one_call
        && !function.declaration.is(Mark::Foreign)
        && matches!(value.ty, Type::Int(_) | Type::F32 | Type::F64)
        && match function.role {
            Role::Constructor(record) => {
                program[record].declaration.scope.is_empty() && template == texts::DIM3
            }
            Role::Free if template.starts_with("$0.") || function.declaration.is(Mark::Atomic) => {
                shares_type(&values[0])
            }
            // C has no overloads, so these functions are not generic in their numbers.
            Role::Free => {
                function.space == Space::Host
                    && scope.is_empty()
                    && (template_arguments.is_empty() || function.declaration.is_cuda_runtime())
                    && (function.declaration.is_cuda_runtime()
                        || template.starts_with(&format!("{}(", function.declaration.name)))
            }
            _ => false,
        }
}
