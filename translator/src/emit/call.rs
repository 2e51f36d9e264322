//! Calls of ported functions, of library mappings and of kernels.

use proc_macro2::TokenStream;
use quote::quote;

use super::arguments::{fixes_type, with_truth};
use super::code::{Code, ident};
use super::function::Body;
use super::literal::{self, Context};
use super::names::owner;
use super::place::Use;
use super::template::{Placeholder, Template};
use super::value::is_anchored;
use crate::ir::query::{as_local, borrowed_place, referent, without_pointer_casts};
use crate::ir::walk::any_expr;
use crate::ir::*;
use crate::passes::placement::{Demand, Holding};

/// The arguments of one call, and the statements that must come before it.
struct Arguments<'a> {
    callee: FunctionId,
    values: &'a [Expr],
    /// The variables that the call borrows mutably.
    borrowed: Vec<LocalId>,
    /// Those that it borrows to read.
    shared: Vec<LocalId>,
    earlier: Vec<TokenStream>,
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

    fn demand(&self, callee: FunctionId, position: usize) -> Demand {
        self.module.analysis.placement.demand(self.module.program, callee, position)
    }

    /// Evaluates a value before the call if it reads a variable that the call borrows.
    fn clear_of_borrows(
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

    fn borrow(&self, place: &Expr) -> Code {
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

    fn mapped_call(&self, text: &str, arguments: &mut Arguments, context: Context) -> Code {
        let function = &self.module.program[arguments.callee];
        if let (true, Some(this)) = (text.is_empty(), arguments.values.first()) {
            let this = self.pointer(this, &PointerType { pointee: referent(this).ty, is_const: false });
            return Code::postfix(quote!(Object::destroy(#this)));
        }
        if let Some((text, values)) = with_truth(text, arguments.values) {
            let (borrowed, shared, earlier) = Default::default();
            let mut arguments =
                Arguments { callee: arguments.callee, values: &values, borrowed, shared, earlier };
            return self.mapped_call(&text, &mut arguments, context);
        }
        let Some(template) = Template::parse(text) else {
            return self.module.refuse_mapping(function.declaration.at, "is not valid Rust");
        };
        // A generic function whose arguments are all bare numbers has no result type to call a method on.
        let needs_suffixes = context == Context::Receiver
            || !arguments.values.iter().any(is_anchored)
                && function.role == Role::Free
                && function.parameters.first().is_some_and(|&first| function[first].ty == function.result);
        template.expression_with(&mut |found| {
            let context = if found.is_receiver || needs_suffixes { Context::Receiver } else { Context::Open };
            self.placeholder(&found, arguments, context).unwrap_or_else(|| {
                self.module
                    .refuse_mapping(function.declaration.at, format!("has no meaning for `${}`", found.kind))
            })
        })
    }

    fn placeholder(&self, found: &Placeholder, arguments: &mut Arguments, context: Context) -> Option<Code> {
        let (module, values) = (self.module, arguments.values);
        let function = &module.program[arguments.callee];
        let position =
            found.number.map_or(0, |number| number + usize::from(matches!(function.role, Role::Method(_))));
        let parameter = || Some((values.get(position)?, &function[*function.parameters.get(position)?]));
        let list = |items: Vec<Code>| Code::postfix(quote!(#(#items),*));
        Some(match found.kind.as_str() {
            "T" => module.template_argument(&function.declaration, found.number),
            "C" => match function.role {
                Role::Static(record) | Role::Method(record) | Role::Constructor(record) => {
                    module.template_argument(&module.program[record].declaration, found.number)
                }
                Role::Free => return None,
            },
            "R" => Code::postfix(module.ty(&function.result)),
            "this" if found.is_receiver => self.container(&referent(values.first()?), Use::Address),
            "this" => self.place(&referent(values.first()?), Use::Address),
            "self" => self.value(&referent(values.first()?), context),
            "pthis" | "p" => self.converted(parameter()?.0, &parameter()?.1.ty, Context::Open),
            "s" => self.text(parameter()?.0),
            "out" => self.out(parameter()?.0),
            "symbol" => self.receiver(without_pointer_casts(parameter()?.0)),
            "rest" => {
                list(values.get(function.parameters.len()..)?.iter().map(|value| self.text(value)).collect())
            }
            "outs" => {
                list(values.get(function.parameters.len()..)?.iter().map(|value| self.out(value)).collect())
            }
            "from" => self.slice(arguments.callee, parameter()?.0, Use::Read),
            "to" => self.slice(arguments.callee, parameter()?.0, Use::Write),
            "items" => self.items(arguments.callee, parameter()?.0, Use::Read)?,
            "changed" => self.items(arguments.callee, parameter()?.0, Use::Write)?,
            // A method's receiver is borrowed only after its arguments have been read.
            "len" => self.length(parameter()?.0),
            "typed" => self.value(parameter()?.0, Context::Typed),
            "count" | "suffixed" => {
                let (value, is_count) = (parameter()?.0, found.kind == "count");
                let print = |_| if is_count { self.count(value) } else { self.receiver(value) };
                self.clear_of_borrows(arguments, value, print, context)
            }
            "type" => Code::postfix(module.ty(&parameter()?.1.ty)),
            "Path" => {
                let created =
                    if let Type::Array(element, _) = &function.result { element } else { &function.result };
                Code::postfix(module.path_of(module.ty(created)))
            }
            "static" => self.container(&referent(parameter()?.0), Use::Address),
            "work" => Code::postfix(self.value(parameter()?.0, Context::Typed).tokens),
            "enqueue" if let ExprKind::Launch(launch) = &parameter()?.0.kind => self.typed_launch(launch),
            "launch" => self.launch_from_table(values.first()?, values.get(3)?),
            "kernel" => self.kernel_argument(parameter()?.0),
            "" => {
                let (value, Local { ty, kind, .. }) = parameter()?;
                let print = |context| match ty.as_pointer() {
                    Some(pointer) if *kind == LocalKind::Reference => {
                        self.converted(&referent(value), &pointer.pointee, context)
                    }
                    None if function.declaration.mapping.as_deref() == Some("$this[$0]") => self.count(value),
                    Some(PointerType { pointee: Type::Void, .. }) => {
                        self.receiver(without_pointer_casts(value))
                    }
                    _ if (context == Context::Open
                        || !found.is_receiver && function.space == Space::Host)
                        && fixes_type(module.program, function, values, position) =>
                    {
                        self.typed(value, ty)
                    }
                    _ => self.converted(value, ty, context),
                };
                self.clear_of_borrows(arguments, value, print, context)
            }
            _ => return None,
        })
    }

    /// A value, or a string literal as it stands.
    pub fn text(&self, value: &Expr) -> Code {
        match &without_pointer_casts(value).kind {
            ExprKind::String(bytes) => Code::postfix(literal::string(bytes)),
            ExprKind::Decay(array) if let ExprKind::String(bytes) = &array.kind => {
                Code::postfix(literal::string(bytes))
            }
            ExprKind::Cast(inner) if inner.ty == Type::F32 && value.ty == Type::F64 => {
                self.value(inner, Context::Open)
            }
            _ => match &value.kind {
                ExprKind::Cast(inner)
                    if inner.ty.as_pointer().map(|from| &from.pointee)
                        == value.ty.as_pointer().map(|to| &to.pointee)
                        && inner.ty.as_pointer().is_some() =>
                {
                    self.receiver(inner)
                }
                _ => self.value(value, Context::Open),
            },
        }
    }

    fn out(&self, value: &Expr) -> Code {
        if value.ty.as_pointer().is_none() {
            return self.value(value, Context::Open);
        }
        let place = borrowed_place(value);
        match self.is_private(&place) {
            true => self.place(&place, Use::Write).unary(quote!(&mut)),
            false => self.address(&place, Some(&PointerType { pointee: place.ty.clone(), is_const: false })),
        }
    }

    pub fn function_pointer(&self, function: FunctionId, pointer: &Expr) -> Code {
        match &pointer.ty {
            Type::Pointer(_) => self.kernel_address(function),
            Type::Function(signature) if self.module.program[function].space != Space::Kernel => {
                let (path, signature) =
                    (self.module.function_path(function), self.module.signature(signature));
                Code::postfix(quote!(FnPtr::<#signature>::new(#path)))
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

    pub(super) fn kernel_call(&self, kernel: FunctionId, arguments: &[Expr]) -> Code {
        let function = &self.module.program[kernel];
        let (path, generics) =
            (self.module.generic_path(kernel), self.module.turbofish_for(kernel, arguments));
        let arguments = arguments.iter().zip(&function.parameters).map(|(argument, &parameter)| {
            let ty = &function[parameter].ty;
            let is_written_out = !matches!(function[parameter].spelling, Spelling::Alias(_));
            // A kernel takes a buffer for any pointer, and a `PtrMut` for a `Ptr`, as it is.
            match (&argument.kind, ty.as_pointer()) {
                (_, Some(_)) if is_written_out && let Some(owner) = self.memory_owner(argument) => {
                    owner.unary(quote!(&))
                }
                (ExprKind::Cast(inner), Some(wanted))
                    if inner.ty == wanted.pointee.clone().pointer(false) && is_written_out =>
                {
                    self.receiver(inner)
                }
                (_, Some(_)) => self.converted(argument, ty, Context::Open),
                _ => self.typed(argument, ty),
            }
        });
        Code::postfix(quote!(#path #generics(#(#arguments),*)))
    }

    pub fn launch(&self, launch: &Launch) -> Code {
        let call = self.kernel_call(launch.kernel, &launch.arguments);
        let (grid, block) = (self.extent(&launch.grid), self.extent(&launch.block));
        if launch.shared_bytes.is_none() && launch.stream.is_none() {
            return Code::postfix(quote!(launch(#call, #grid, #block)));
        }
        let shared_bytes =
            launch.shared_bytes.as_ref().map_or(literal::count(0), |bytes| self.typed(bytes, &Type::U64));
        let stream = launch
            .stream
            .as_ref()
            .map_or(Code::postfix(quote!(PtrMut::null())), |stream| self.value(stream, Context::Typed));
        Code::postfix(quote!(launch_with(#call, #grid, #block, #shared_bytes, #stream)))
    }

    /// A launch on the current stream, which gives a `Result`.
    fn typed_launch(&self, launch: &Launch) -> Code {
        let (grid, block) = (self.extent(&launch.grid), self.extent(&launch.block));
        let bytes = launch
            .shared_bytes
            .iter()
            .filter(|bytes| !matches!(bytes.kind, ExprKind::Int(0, _) | ExprKind::Zero));
        let bytes = bytes.map(|bytes| self.length(bytes));
        self.kernel_call(launch.kernel, &launch.arguments)
            .then(quote!(#(.shared_bytes(#bytes))*.launch(#grid, #block)))
    }

    /// A `dim3`, or just its `x` when it is built in place with nothing else.
    fn extent(&self, extent: &Expr) -> Code {
        match &extent.kind {
            ExprKind::Call(constructor, arguments)
                if matches!(self.module.program[*constructor].role, Role::Constructor(_))
                    && let [x, y, z] = &arguments[..]
                    && matches!((&y.kind, &z.kind), (ExprKind::Int(1, _), ExprKind::Int(1, _))) =>
            {
                match &x.kind {
                    ExprKind::Int(..) => self.index(x),
                    // A negative extent is refused with or without the conversion.
                    ExprKind::Cast(signed) if signed.ty == Type::I32 => self.value(signed, Context::Open),
                    _ => self.value(x, Context::Open),
                }
            }
            _ => self.value(extent, Context::Open),
        }
    }
}
