//! Places, and pointers to them.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};

use super::closures::Capture;
use super::code::{Binding, Code, ident};
use super::function::Body;
use super::literal::{self, Context};
use super::template::Template;
use crate::ir::query::{as_local, needs_destroy, root};
use crate::ir::*;
use crate::passes::placement::Holding;

/// What is done with a place.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Use {
    Read,
    Write,
    /// It is pointed to, so it must be in cells.
    Address,
}

/// A place as Rust names it.
enum Named {
    /// An expression that is the place.
    Direct(Code),
    /// An expression that dereferences to it, also under `.` and `[]`.
    Variable(Code),
    /// A pointer, which dereferences to it under `.` but not under `[]`.
    Pointer(Code),
}

impl Body<'_> {
    pub fn is_private(&self, place: &Expr) -> bool {
        self.id.is_none_or(|id| self.module.analysis.placement.is_private(self.module.program, id, place))
    }

    /// Whether a parameter that could be a copy is a `&` instead.
    pub fn is_lent(&self, local: LocalId) -> bool {
        self.id.is_some_and(|id| self.module.analysis.restored.is_lent(self.module.program, id, local))
    }

    /// On the host, every cell is already read and written each time.
    pub fn is_volatile(&self, place: &Expr) -> bool {
        place.is_volatile
            && self.on_device
            && !self.is_private(place)
            && (!matches!(place.ty, Type::Record(_) | Type::Array(..))
                || self.module.analysis.restored.generics.is_parameter(&place.ty))
    }

    pub fn place(&self, place: &Expr, usage: Use) -> Code {
        match self.named(place, usage) {
            Named::Direct(code) => code,
            Named::Variable(code) | Named::Pointer(code) => code.unary(quote!(*)),
        }
    }

    /// A place that an index or a method call follows.
    pub fn container(&self, place: &Expr, usage: Use) -> Code {
        match self.named(place, usage) {
            Named::Direct(code) | Named::Variable(code) => code,
            Named::Pointer(code) => code.unary(quote!(*)),
        }
    }

    fn named(&self, place: &Expr, usage: Use) -> Named {
        match &place.kind {
            ExprKind::Deref(field)
                if let Some(Capture { variable, is_referred_to: true }) = self.captured(field) =>
            {
                Named::Variable(variable.clone())
            }
            ExprKind::Field(..) if let Some(Capture { variable, is_referred_to }) = self.captured(place) => {
                match place.ty.as_pointer().filter(|_| *is_referred_to) {
                    Some(wanted) => {
                        let own = PointerType { is_const: false, ..wanted.clone() };
                        Named::Direct(self.retyped(variable.clone().then(quote!(.ptr())), &own, wanted))
                    }
                    None => Named::Direct(variable.clone()),
                }
            }
            ExprKind::Local(local) => match self.holding(*local) {
                Holding::Memory | Holding::Scoped => Named::Variable(self.variable(*local)),
                _ => Named::Direct(self.variable(*local)),
            },
            ExprKind::Global(global) => self.global(*global, place, usage),
            ExprKind::Deref(pointer)
                if self.is_private(place)
                    && let Some(items) = self.indexable(pointer, usage) =>
            {
                Named::Direct(items.then(quote!([0])))
            }
            ExprKind::Deref(pointer) => {
                match (as_local(pointer).map(|local| (local, self.holding(local))), &pointer.kind) {
                    (Some((local, Holding::Copied)), _) if !self.is_lent(local) => {
                        Named::Direct(self.variable(local))
                    }
                    (Some((local, Holding::Copied | Holding::Borrowed)), _) => {
                        Named::Variable(self.variable(local))
                    }
                    (_, ExprKind::Call(callee, arguments)) if self.is_place_mapping(*callee) => {
                        Named::Direct(self.call(*callee, arguments, Context::Open))
                    }
                    _ => Named::Pointer(self.base_pointer(pointer, usage)),
                }
            }
            ExprKind::Index(base, index) => {
                let base = if base.ty.as_pointer().is_some() {
                    self.indexable(base, usage).unwrap_or_else(|| self.base_pointer(base, usage))
                } else {
                    self.container(base, usage)
                };
                let index = self.index(index);
                Named::Direct(base.then(quote!([#index])))
            }
            ExprKind::Field(base, position) => {
                let (Named::Direct(code) | Named::Variable(code) | Named::Pointer(code)) =
                    self.named(base, usage);
                let Type::Record(record) = base.ty else {
                    return Named::Direct(self.refused(place.at, "a field of this type is not supported"));
                };
                let name: Option<TokenStream> = self.module.names.fields[record.0][*position].parse().ok();
                Named::Direct(code.then(quote!(.#name)))
            }
            ExprKind::Temporary(value) if needs_destroy(self.module.program, &value.ty) => {
                let value = self.receiver(value);
                Named::Variable(Code::postfix(quote!(Scoped::new(#value))))
            }
            ExprKind::Temporary(value) => {
                self.in_memory_if(usage, self.converted(value, &place.ty, Context::Receiver))
            }
            ExprKind::String(bytes) if usage != Use::Write => {
                let (literal, ty) = (literal::string(bytes), self.module.ty(&place.ty));
                Named::Pointer(Code::postfix(quote!(text(#literal).cast::<#ty>())))
            }
            _ => self.in_memory_if(usage, self.receiver(place)),
        }
    }

    fn in_memory_if(&self, usage: Use, value: Code) -> Named {
        if usage == Use::Address {
            Named::Variable(Code::postfix(quote!(Local::new(#value))))
        } else {
            Named::Direct(value)
        }
    }

    /// C++ can write through a pointer to `const`: to a `mutable` member, say.
    fn base_pointer(&self, pointer: &Expr, usage: Use) -> Code {
        match pointer.ty.as_pointer() {
            Some(ty) if usage == Use::Write => {
                self.pointer(pointer, &PointerType { is_const: false, ..ty.clone() })
            }
            // Reading needs no `cast_mut`.
            Some(ty)
                if usage == Use::Read
                    && let ExprKind::Cast(inner) = &pointer.kind
                    && inner.ty.as_pointer().is_some_and(|from| from.is_const)
                    && matches!(inner.kind, ExprKind::Local(_))
                    && matches!(ty.pointee, Type::Int(_) | Type::F32 | Type::F64) =>
            {
                self.pointer(pointer, &PointerType { is_const: true, ..ty.clone() })
            }
            _ => self.receiver(pointer),
        }
    }

    fn global(&self, id: GlobalId, place: &Expr, usage: Use) -> Named {
        let global = &self.module.program[id];
        if let Some(variant) = self.module.variant(id) {
            return Named::Direct(Code::postfix(variant));
        }
        if let Some(text) = &global.declaration.mapping {
            let Some(template) = Template::parse(text) else {
                return Named::Direct(self.module.refuse_mapping(place.at, "is not valid Rust"));
            };
            let code = template.expression_with(&mut |found| {
                self.module.template_argument(&global.declaration, found.number)
            });
            let mut tokens = code.tokens.clone().into_iter();
            return match mapping::is_dereference(text) && tokens.next().is_some() {
                true => Named::Pointer(Code::postfix(tokens.collect())),
                false => self.in_memory_if(usage, code),
            };
        }
        if global.storage == Storage::DynamicShared {
            return Named::Direct(self.dynamic_shared(&global.ty));
        }
        let name = self.module.refer(&self.module.names.globals[id.0]);
        match global.storage {
            Storage::Value => self.in_memory_if(usage, Code::postfix(quote!(#name))),
            Storage::Shared => Named::Pointer(Code::postfix(quote!(#name()))),
            _ => Named::Variable(Code::postfix(quote!(#name))),
        }
    }

    pub fn dynamic_shared(&self, pointer: &Type) -> Code {
        let element = pointer.as_pointer().map(|pointer| self.module.ty(&pointer.pointee));
        let code = Code::postfix(quote!(dynamic_shared::<#element>()));
        if pointer.as_pointer().is_some_and(|pointer| pointer.is_const) {
            code.then(quote!(.cast_const()))
        } else {
            code
        }
    }

    pub fn variable(&self, local: LocalId) -> Code {
        Code::postfix(if self.receiver == Some(local) {
            quote!(self)
        } else {
            ident(self.names.get(local)).into_token_stream()
        })
    }

    /// Whether the cells of a place are reached through a `Ptr`.
    fn is_read_only(&self, place: &Expr) -> bool {
        match &root(place).kind {
            ExprKind::Deref(pointer) | ExprKind::Index(pointer, _) => {
                pointer.ty.as_pointer().is_some_and(|pointer| pointer.is_const)
            }
            ExprKind::String(_) => true,
            ExprKind::Global(global) => self.module.program[*global].storage == Storage::Constant,
            _ => false,
        }
    }

    /// A pointer to a place, of the type wanted or else of the place's own.
    pub fn address(&self, place: &Expr, wanted: Option<&PointerType>) -> Code {
        let own = PointerType { pointee: place.ty.clone(), is_const: self.is_read_only(place) };
        let wanted = wanted.unwrap_or(&own);
        if let ExprKind::Index(base, index) = &place.kind
            && base.ty.as_pointer().is_some()
        {
            let pointer = match index.kind {
                ExprKind::Int(0, _) => self.receiver(base),
                _ => self.receiver(base).binary(quote!(+), Binding::Sum, self.index(index)),
            };
            return self.retyped(pointer, &own, wanted);
        }
        match self.named(place, Use::Address) {
            Named::Pointer(pointer) => self.retyped(pointer, &own, wanted),
            Named::Variable(variable) => self.retyped(variable.then(quote!(.ptr())), &own, wanted),
            Named::Direct(code) => self.raw_address(code, own.clone(), wanted),
        }
    }

    pub fn raw_address(&self, place: Code, own: PointerType, wanted: &PointerType) -> Code {
        let is_const = own.is_const || wanted.is_const;
        let pointer = place.unary(if is_const { quote!(&raw const) } else { quote!(&raw mut) });
        self.retyped(pointer, &PointerType { is_const, ..own }, wanted)
    }

    /// A pointer expression as a pointer of the type wanted.
    pub fn pointer(&self, expr: &Expr, wanted: &PointerType) -> Code {
        match (&expr.kind, expr.ty.as_pointer()) {
            (ExprKind::AddressOf(place), _) => self.address(place, Some(wanted)),
            (ExprKind::String(bytes), _) => {
                let literal = literal::string(bytes);
                let own = PointerType { pointee: Type::int(8, true), is_const: true };
                self.retyped(Code::postfix(quote!(text(#literal))), &own, wanted)
            }
            (ExprKind::Decay(array), _) if matches!(array.kind, ExprKind::String(_)) => {
                self.pointer(array, wanted)
            }
            (ExprKind::Decay(array), _) if matches!(array.kind, ExprKind::Deref(_)) => {
                self.address(array, Some(wanted))
            }
            (ExprKind::Decay(array), Some(first)) => {
                let own = PointerType { pointee: first.pointee.clone(), is_const: self.is_read_only(array) };
                self.raw_address(self.container(array, Use::Address).then(quote!([0])), own, wanted)
            }
            (ExprKind::Cast(inner), _) if inner.ty.as_pointer().is_some() => self.pointer(inner, wanted),
            (ExprKind::Binary(BinaryOp::Add, base, offset), Some(own))
                if own.pointee == wanted.pointee && self.memory_owner(base).is_some() =>
            {
                self.pointer(base, wanted).binary(quote!(+), Binding::Sum, self.index(offset))
            }
            (ExprKind::Zero, _) => {
                self.module.zero(&wanted.pointee.clone().pointer(wanted.is_const), Context::Receiver)
            }
            (_, Some(own))
                if wanted.is_const
                    && let Some(owner) = self.memory_owner(expr) =>
            {
                self.retyped(
                    owner.then(quote!(.ptr())),
                    &PointerType { is_const: true, ..own.clone() },
                    wanted,
                )
            }
            (_, Some(own)) => self.retyped(self.receiver(expr), own, wanted),
            (_, None) => self.refused(expr.at, "this conversion to a pointer is not supported"),
        }
    }

    fn retyped(&self, mut pointer: Code, own: &PointerType, wanted: &PointerType) -> Code {
        // Several classes of the library, such as its streams, may be one type in Rust.
        let mapping = |ty: &Type| match ty {
            Type::Record(id) => {
                self.module.program[*id].declaration.mapping.as_ref().filter(|it| !it.contains('$'))
            }
            _ => None,
        };
        let is_one_type = mapping(&own.pointee).is_some_and(|own| Some(own) == mapping(&wanted.pointee));
        if own.pointee != wanted.pointee && !is_one_type {
            let pointee = self.module.pointee(&wanted.pointee, &Spelling::Canonical);
            pointer = pointer.then(quote!(.cast::<#pointee>()));
        }
        match (own.is_const, wanted.is_const) {
            (false, true) => pointer.then(quote!(.cast_const())),
            (true, false) => pointer.then(quote!(.cast_mut())),
            _ => pointer,
        }
    }
}
