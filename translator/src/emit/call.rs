//! Calls, and the order in which their arguments are evaluated and borrowed.

use proc_macro2::TokenStream;
use quote::quote;

use super::code::{Code, ident};
use super::function::Body;
use super::literal::Context;
use super::names::owner;
use super::place::Use;
use super::template::Template;
use crate::ir::query::{as_local, referent};
use crate::ir::walk::any_expr;
use crate::ir::*;
use crate::passes::placement::{Demand, Holding};

/// The arguments of one call, and the statements that must come before it.
pub(super) struct Arguments<'a> {
    pub callee: FunctionId,
    pub values: &'a [Expr],
    /// The variables that the call borrows mutably.
    pub borrowed: Vec<LocalId>,
    /// Those that it borrows to read.
    pub shared: Vec<LocalId>,
    pub earlier: Vec<TokenStream>,
}

impl Body<'_> {
    /// Whether a library function's template is the place that its reference result names.
    pub fn is_place_mapping(&self, callee: FunctionId) -> bool {
        let function = &self.module.program[callee];
        function.returns_reference
            && function
                .declaration
                .mapping
                .as_deref()
                .and_then(Template::parse)
                .is_some_and(|template| template.is_place())
    }

    pub fn call_value(&self, callee: FunctionId, arguments: &[Expr], call: &Expr, context: Context) -> Code {
        let code = self.call(callee, arguments, context);
        match call.ty.as_pointer() {
            Some(wanted) if self.is_place_mapping(callee) => self.raw_address(code, wanted.clone(), wanted),
            _ => code,
        }
    }

    pub fn call(&self, callee: FunctionId, values: &[Expr], context: Context) -> Code {
        let (earlier, code) = self.call_in_steps(callee, values, context);
        if earlier.is_empty() { code } else { Code::loose(quote!({ #earlier #code })) }
    }

    /// The statements that must come before a call, and the call.
    pub fn call_in_steps(
        &self,
        callee: FunctionId,
        values: &[Expr],
        context: Context,
    ) -> (TokenStream, Code) {
        let function = &self.module.program[callee];
        let (program, placement) = (self.module.program, &self.module.analysis.placement);
        let changed =
            |(position, value)| placement.changed_through(program, self.id?, (callee, position), value);
        let read = |(position, value)| {
            (self.demand(callee, position) == Demand::Elements)
                .then(|| placement.elements(program, self.id?, callee, value))?
        };
        let borrowed = values.iter().enumerate().filter_map(changed).collect();
        let shared = values.iter().enumerate().filter_map(read).map(|elements| elements.owner).collect();
        let mut arguments = Arguments { callee, values, borrowed, shared, earlier: Vec::new() };
        let code = match &function.declaration.mapping {
            Some(_) if let Some(sum) = self.joined(callee, values) => sum,
            Some(template) => self.mapped_call(template, &mut arguments, context),
            None => self.operator_call(callee, values).unwrap_or_else(|| self.ported_call(&mut arguments)),
        };
        (arguments.earlier.into_iter().collect(), code)
    }

    /// The opposite of a call whose template compares a number with zero.
    pub fn opposite_call(&self, call: &Expr) -> Option<Code> {
        let ExprKind::Call(callee, values) = &call.kind else { return None };
        let template =
            self.module.program[*callee].declaration.mapping.as_ref().filter(|it| it.is(Mark::Compares))?;
        let (number, op) = template.strip_suffix(" 0")?.rsplit_once(' ')?;
        let pairs = [("==", "!="), ("<", ">="), (">", "<=")].into_iter().flat_map(|(a, b)| [(a, b), (b, a)]);
        let (_, op) = { pairs }.find(|pair| pair.0 == op)?;
        let (borrowed, shared, earlier) = Default::default();
        let mut arguments = Arguments { callee: *callee, values, borrowed, shared, earlier };
        Some(self.mapped_call(&format!("{number} {op} 0"), &mut arguments, Context::Typed))
    }

    pub(super) fn demand(&self, callee: FunctionId, position: usize) -> Demand {
        self.module.analysis.placement.demand(self.module.program, callee, position)
    }

    /// Evaluates a value before the call if it reads a variable that the call borrows.
    pub(super) fn clear_of_borrows(
        &self,
        arguments: &mut Arguments,
        value: &Expr,
        print: impl FnOnce(Context) -> Code,
        context: Context,
    ) -> Code {
        let names = |variables: &[LocalId]| {
            !variables.is_empty()
                && any_expr(value, |part| as_local(part).is_some_and(|it| variables.contains(&it)))
        };
        let can_change = |part: &Expr| match part.kind {
            ExprKind::Call(callee, _) => self.module.program[callee].body.is_some(),
            ref kind => matches!(kind, ExprKind::Sequence(..)),
        };
        if !(names(&arguments.borrowed) || names(&arguments.shared) && any_expr(value, can_change)) {
            return print(context);
        }
        let stem = match arguments.earlier.len() {
            0 if self.length_as_usize(value).is_some() => "count".to_owned(),
            earlier => format!("argument{}", earlier + 1),
        };
        let name = ident(&self.names.unused(&stem));
        let value = print(Context::Open);
        arguments.earlier.push(quote!(let #name = #value;));
        Code::postfix(quote!(#name))
    }

    pub(super) fn borrow(&self, place: &Expr) -> Code {
        match &place.kind {
            ExprKind::Deref(pointer)
                if as_local(pointer).is_some_and(|local| self.holding(local) == Holding::Borrowed) =>
            {
                self.container(place, Use::Write)
            }
            _ => self.place(place, Use::Write).unary(quote!(&mut)),
        }
    }

    fn ported_call(&self, arguments: &mut Arguments) -> Code {
        let (callee, values) = (arguments.callee, arguments.values);
        let function = &self.module.program[callee];
        if values.len() > function.parameters.len() {
            return self.refused(
                values[0].at,
                "calling a function of your own with `...` parameters is not supported",
            );
        }
        let takes_self = owner(self.module.program, function).is_some()
            && matches!(function.role, Role::Method(_))
            && self.demand(callee, 0) != Demand::Value
            && self.is_private(&referent(&values[0]));
        let mut printed = Vec::new();
        for (position, (value, &parameter)) in values.iter().zip(&function.parameters).enumerate() {
            let ty = &function[parameter].ty;
            printed.push(match self.demand(callee, position) {
                Demand::Value => self.clear_of_borrows(
                    arguments,
                    value,
                    |context| self.converted(value, ty, context),
                    Context::Typed,
                ),
                Demand::Borrow if position == 0 && takes_self => self.container(&referent(value), Use::Write),
                Demand::Borrow => self.borrow(&referent(value)),
                Demand::Elements => self.slice(callee, value, Use::Read),
                Demand::ElementsMut => self.slice(callee, value, Use::Write),
                Demand::Referent
                    if self.module.analysis.restored.is_lent(self.module.program, callee, parameter) =>
                {
                    let place = referent(value);
                    let object = self.container(&place, Use::Read);
                    let is_reference = matches!(place.kind, ExprKind::Deref(_));
                    if is_reference || position == 0 && takes_self { object } else { object.unary(quote!(&)) }
                }
                Demand::Referent => {
                    let (place, pointee) =
                        (referent(value), ty.as_pointer().map_or(ty, |pointer| &pointer.pointee));
                    self.clear_of_borrows(
                        arguments,
                        value,
                        |context| self.converted(&place, pointee, context),
                        if position == 0 && takes_self { Context::Receiver } else { Context::Typed },
                    )
                }
            });
        }
        if takes_self {
            let (receiver, name) = (printed.remove(0), ident(&self.module.names.functions[callee.0].text));
            let is_closure = self.closure_function(&referent(&values[0]).ty).is_some();
            let (generics, method) =
                (self.module.turbofish_for(callee, values), (!is_closure).then(|| quote!(.#name)));
            return receiver.then(quote!(#method #generics(#(#printed),*)));
        }
        let (path, generics) = (self.module.generic_path(callee), self.module.turbofish_for(callee, values));
        Code::postfix(quote!(#path #generics(#(#printed),*)))
    }

    pub fn function_pointer(&self, function: FunctionId, pointer: &Expr) -> Code {
        match &pointer.ty {
            Type::Pointer(_) => self.kernel_address(function),
            Type::Function(signature) if self.module.program[function].space != Space::Kernel => {
                let (path, signature) =
                    (self.module.function_path(function), self.module.signature(signature));
                Code::postfix(match self.module.analysis.compares_functions {
                    true => quote!(FnPtr::<#signature>::distinct(#path, #path)),
                    false => quote!(FnPtr::<#signature>::new(#path)),
                })
            }
            _ => self.refused(
                pointer.at,
                "this use of a kernel's address is not supported; launch the kernel by name",
            ),
        }
    }

    pub fn call_pointer(&self, callee: &Expr, arguments: &[Expr]) -> Code {
        match &callee.ty {
            Type::Function(signature) if signature.parameters.len() == arguments.len() => {
                let arguments = arguments
                    .iter()
                    .zip(&signature.parameters)
                    .map(|(argument, ty)| self.typed(argument, ty));
                let callee = self.receiver(callee);
                Code::postfix(quote!(FnPtr::function(#callee)(#(#arguments),*)))
            }
            _ => self.refused(callee.at, "this call through a pointer is not supported"),
        }
    }
}
