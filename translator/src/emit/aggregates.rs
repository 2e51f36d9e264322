//! Arrays and structs that are written out part by part.

use proc_macro2::Literal;
use quote::quote;

use super::code::{Code, ident};
use super::function::Body;
use super::literal::{self, Context};
use crate::ir::*;

impl Body<'_> {
    /// A list in braces. The parts that it leaves out are zero.
    pub fn aggregate(&self, parts: &[Expr], whole: &Expr, context: Context) -> Code {
        let is_zero = |part: &Expr| {
            matches!(part.kind, ExprKind::Zero | ExprKind::Int(0, _))
                || matches!(part.kind, ExprKind::Float(value) if value.to_bits() == 0)
        };
        match &whole.ty {
            _ if parts.iter().all(is_zero) => self.module.zero(&whole.ty, context),
            Type::Array(element, length) => self.array(parts, element, *length, context),
            Type::Record(record) => {
                let fields = &self.module.program[*record].fields;
                let given = parts.iter().zip(fields).zip(&self.module.names.fields[record.0]).map(
                    |((part, field), name)| {
                        let (name, value) = (ident(name), self.typed(part, &field.ty));
                        if name == value.tokens.to_string() { quote!(#name) } else { quote!(#name: #value) }
                    },
                );
                let rest = (parts.len() < fields.len()).then(|| quote!(..zeroed()));
                let name = self.module.path_of(self.module.ty(&whole.ty));
                Code::loose(quote!(#name { #(#given,)* #rest }))
            }
            _ => self.converted(&parts[0], &whole.ty, context),
        }
    }

    /// An array whose element type is known where it goes, but not its length.
    pub fn listed(&self, array: &Expr) -> Code {
        match (&array.kind, &array.ty) {
            (ExprKind::Aggregate(parts), Type::Array(element, length)) => {
                self.array(parts, element, *length, Context::Typed)
            }
            _ => self.value(array, Context::Open),
        }
    }

    /// An array that a string literal fills.
    pub fn characters(
        &self,
        bytes: &[u8],
        element: &Type,
        length: u64,
        at: Location,
        context: Context,
    ) -> Code {
        if *element == Type::int(8, true) && context == Context::Typed && !self.on_device {
            let bytes = Literal::byte_string(bytes);
            return Code::postfix(quote!(char_array(#bytes)));
        }
        let character = |&byte: &u8| {
            Expr::new(ExprKind::Int(element.wrap(byte.into()), Radix::Character), element.clone(), at)
        };
        self.array(&bytes.iter().map(character).collect::<Vec<_>>(), element, length, context)
    }

    fn array(&self, parts: &[Expr], element: &Type, length: u64, context: Context) -> Code {
        let missing = length.saturating_sub(parts.len() as u64);
        let given = parts.iter().take(length as usize).enumerate().map(|(index, part)| {
            self.converted(part, element, if index == 0 { context } else { Context::Typed })
        });
        if missing <= 16 {
            let zeros = (0..missing).map(|_| self.module.zero(element, Context::Typed));
            let elements = given.chain(zeros);
            return Code::postfix(quote!([#(#elements),*]));
        }
        let name = ident(&self.names.unused("elements"));
        let (zero, length) = (self.module.zero(element, Context::Receiver), literal::count(length));
        let indexes = (0..).map(literal::count);
        Code::loose(quote!({ let mut #name = [#zero; #length]; #(#name[#indexes] = #given;)* #name }))
    }
}
