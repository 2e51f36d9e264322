//! Functions, methods and kernels.

use std::cell::RefCell;
use std::collections::HashSet;
use std::rc::Rc;

use proc_macro2::TokenStream;
use quote::quote;

use super::Module;
use super::closures::Capture;
use super::code::{Code, ident};
use super::control::{Target, jumps_back};
use super::ending::Ending;
use super::literal::Context;
use super::local_names::LocalNames;
use super::names::owner;
use super::statement::Declarations;
use crate::ir::query::ends;
use crate::ir::*;
use crate::passes::placement::{Holding, element_type};
use crate::passes::source_forms::Trait;

/// The code of one function, or of a constant, while it is printed.
pub struct Body<'a> {
    pub module: &'a Module<'a>,
    /// The function; none in a constant.
    pub id: Option<FunctionId>,
    pub on_device: bool,
    pub names: LocalNames,
    pub declarations: Declarations,
    /// The parameter that is printed as `self`.
    pub receiver: Option<LocalId>,
    /// In a closure, what each field of its `this` stands for.
    pub captures: Vec<Capture>,
    pub targets: RefCell<Vec<Rc<Target>>>,
}

impl<'a> Body<'a> {
    pub fn outside_functions(module: &'a Module<'a>) -> Body<'a> {
        Body {
            module,
            id: None,
            on_device: false,
            names: LocalNames::none(),
            declarations: Declarations::default(),
            receiver: None,
            captures: Vec::new(),
            targets: RefCell::default(),
        }
    }

    pub fn of(module: &'a Module<'a>, id: FunctionId) -> Body<'a> {
        let function = &module.program[id];
        let is_method = matches!(function.role, Role::Method(_)) && owner(module.program, function).is_some();
        let is_self = |this: &LocalId| {
            module.analysis.restored.traits.contains_key(&id)
                || is_method
                    && matches!(
                        module.analysis.placement.holding(id, *this),
                        Holding::Copied | Holding::Borrowed
                    )
        };
        Body {
            id: Some(id),
            on_device: module.analysis.devices.runs(id),
            names: LocalNames::of(module, id, HashSet::new()),
            declarations: Declarations::of(module.program, function),
            receiver: function.parameters.first().copied().filter(is_self),
            ..Body::outside_functions(module)
        }
    }

    /// The function. Only statements and variables ask, and a constant has neither.
    pub fn function(&self) -> &'a Function {
        &self.module.program[self.id.unwrap_or(FunctionId(0))]
    }

    pub fn holding(&self, local: LocalId) -> Holding {
        self.id.map_or(Holding::Plain, |id| self.module.analysis.placement.holding(id, local))
    }

    pub fn mutability(&self, local: LocalId) -> Option<TokenStream> {
        let is_written = self.id.is_some_and(|id| self.module.analysis.placement.is_written(id, local));
        (is_written && matches!(self.holding(local), Holding::Plain | Holding::Owned)).then(|| quote!(mut))
    }

    /// Reports a place, and gives something to print there meanwhile.
    pub fn refused(&self, at: Location, message: impl Into<String>) -> Code {
        self.module.refuse(at, message);
        Code::postfix(quote!(()))
    }

    pub fn parameter(&self, id: LocalId) -> TokenStream {
        let (Local { ty, spelling, .. }, name) = (&self.function()[id], self.variable(id));
        let referent = || {
            let spelling = if let Spelling::Pointer(inner) = spelling { inner } else { &Spelling::Canonical };
            ty.as_pointer().map(|pointer| self.module.spelled(&pointer.pointee, spelling))
        };
        let element = || match element_type(self.module.program, ty) {
            element if ty.as_pointer().is_some_and(|pointer| pointer.pointee == *element) => referent(),
            element => Some(self.module.ty(element)),
        };
        let implemented = self.id.and_then(|function| self.module.analysis.restored.traits.get(&function));
        let lent = self.is_lent(id).then(|| quote!(&));
        match (self.holding(id), self.receiver == Some(id)) {
            _ if implemented.is_some_and(|it| it.of == Trait::Drop) => quote!(&mut self),
            (Holding::Copied | Holding::Plain, true) => {
                let mutable = self.mutability(id);
                quote!(#lent #mutable self)
            }
            (Holding::Borrowed, true) => quote!(&mut self),
            (holding @ (Holding::Slice | Holding::SliceMut | Holding::Growable), _) => {
                match (holding, element()) {
                    (Holding::Slice, element) => quote!(#name: &[#element]),
                    (Holding::SliceMut, element) => quote!(#name: &mut [#element]),
                    (_, element) => quote!(#name: &mut Vec<#element>),
                }
            }
            (Holding::Copied, false) => {
                let referent = referent();
                quote!(#name: #lent #referent)
            }
            (Holding::Borrowed, false) => {
                let referent = referent();
                quote!(#name: &mut #referent)
            }
            _ => {
                let (mutable, ty) = (self.mutability(id), self.module.spelled(ty, spelling));
                quote!(#mutable #name: #ty)
            }
        }
    }

    pub fn contents(&self, body: &Block) -> TokenStream {
        let function = self.function();
        let in_memory = function
            .parameters
            .iter()
            .filter(|&&parameter| matches!(self.holding(parameter), Holding::Memory | Holding::Scoped));
        let mut code: TokenStream =
            in_memory.map(|&parameter| self.binding(parameter, self.variable(parameter), false)).collect();
        let statements = &body.statements;
        let ending = if function.result == Type::Void || self.ends_by_returning(statements) {
            Ending::Result
        } else {
            Ending::Plain
        };
        code.extend(self.ended(statements, &body.closing_comments, ending));
        if function.result != Type::Void
            && (jumps_back(statements) || ending == Ending::Plain && !ends(self.module.program, statements))
        {
            code.extend(self.module.zero(&function.result, Context::Typed).tokens);
        }
        code
    }
}

impl Module<'_> {
    /// How a function is named in a call.
    pub(super) fn function_path(&self, id: FunctionId) -> TokenStream {
        let (path, arguments) = (self.generic_path(id), self.turbofish(id));
        quote!(#path #arguments)
    }

    /// The same without the arguments of an instance.
    pub(super) fn generic_path(&self, id: FunctionId) -> TokenStream {
        let name = &self.names.functions[id.0];
        match owner(self.program, &self.program[id]) {
            _ if self.program.main == Some(id) => quote!(main),
            Some(record) => {
                let (record, name) = (self.path_of(self.record_type(record)), ident(&name.text));
                quote!(#record::#name)
            }
            None => {
                let name = self.refer(name);
                quote!(#name)
            }
        }
    }

    /// The attribute that gives a function's places and arithmetic their meaning.
    pub(super) fn function_attribute(&self, id: FunctionId) -> TokenStream {
        match self.program[id].space {
            Space::Kernel => quote!(#[kernel]),
            _ if self.program.main == Some(id) => self.entry_attribute(&self.program[id]),
            _ if self.analysis.devices.runs(id) => quote!(#[device]),
            _ if self.is_plain(id) => TokenStream::new(),
            _ => quote!(#[host]),
        }
    }

    /// A function without its attribute.
    pub(super) fn function(&self, id: FunctionId, visibility: &TokenStream) -> TokenStream {
        let (function, body) = (&self.program[id], Body::of(self, id));
        let is_main = self.program.main == Some(id);
        let name = ident(if is_main { "main" } else { &self.names.functions[id.0].text });
        let setup = is_main.then(|| self.setup());
        let parameters = function.parameters.iter().map(|&parameter| body.parameter(parameter));
        let result = (function.result != Type::Void)
            .then(|| self.spelled(&function.result, &function.result_spelling))
            .into_iter();
        let contents = function.body.as_ref().map(|block| body.contents(block)).unwrap_or_default();
        let attributes = super::lints::attributes(self.program, function, &contents);
        let generics = self.own_parameters(id);
        quote!(#attributes #visibility fn #name #generics(#(#parameters),*) #(-> #result)* { #setup #contents })
    }
}
