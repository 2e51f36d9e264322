//! Expressions as values.

use proc_macro2::TokenStream;
use quote::quote;

use super::code::{Binding, Code};
use super::function::Body;
use super::literal::{self, Context};
use super::place::Use;
use super::types::primitive;
use crate::ir::forms::mapped_call;
use crate::ir::query::is_place;
use crate::ir::*;
use crate::passes::shape::FORMAT;

/// Whether Rust knows an expression's type without help from its surroundings.
pub fn is_anchored(expr: &Expr) -> bool {
    match &expr.kind {
        ExprKind::Int(..) | ExprKind::Float(_) | ExprKind::Zero => expr.ty == Type::Bool,
        ExprKind::Unary(_, operand)
        | ExprKind::Binary(BinaryOp::Shl | BinaryOp::Shr, operand, _)
        | ExprKind::Sequence(_, operand) => is_anchored(operand),
        ExprKind::Temporary(value) => is_anchored(value),
        ExprKind::Binary(_, left, right) | ExprKind::Conditional(_, left, right) => {
            expr.ty == Type::Bool || is_anchored(right) || is_anchored(left)
        }
        ExprKind::Aggregate(_) | ExprKind::String(_) => !matches!(expr.ty, Type::Array(..)),
        _ => true,
    }
}

pub fn operator(op: BinaryOp) -> (TokenStream, Binding) {
    match op {
        BinaryOp::Add => (quote!(+), Binding::Sum),
        BinaryOp::Sub => (quote!(-), Binding::Sum),
        BinaryOp::Mul => (quote!(*), Binding::Product),
        BinaryOp::Div => (quote!(/), Binding::Product),
        BinaryOp::Rem => (quote!(%), Binding::Product),
        BinaryOp::Shl => (quote!(<<), Binding::Shift),
        BinaryOp::Shr => (quote!(>>), Binding::Shift),
        BinaryOp::BitAnd => (quote!(&), Binding::BitAnd),
        BinaryOp::BitOr => (quote!(|), Binding::BitOr),
        BinaryOp::BitXor => (quote!(^), Binding::BitXor),
        BinaryOp::And => (quote!(&&), Binding::And),
        BinaryOp::Or => (quote!(||), Binding::Or),
        BinaryOp::Eq => (quote!(==), Binding::Comparison),
        BinaryOp::Ne => (quote!(!=), Binding::Comparison),
        BinaryOp::Lt => (quote!(<), Binding::Comparison),
        BinaryOp::Le => (quote!(<=), Binding::Comparison),
        BinaryOp::Gt => (quote!(>), Binding::Comparison),
        BinaryOp::Ge => (quote!(>=), Binding::Comparison),
    }
}

impl Body<'_> {
    /// A value where Rust expects this type.
    pub fn typed(&self, expr: &Expr, ty: &Type) -> Code {
        self.converted(expr, ty, Context::Typed)
    }

    /// A value as another type, which may be the same.
    pub fn converted(&self, expr: &Expr, ty: &Type, context: Context) -> Code {
        match (&expr.ty, ty, &expr.kind) {
            (from, to, _) if from == to || *to == Type::Void => self.value(expr, context),
            (_, _, ExprKind::Zero) => self.module.zero(ty, context),
            (Type::Pointer(_), Type::Pointer(_), ExprKind::Cast(inner))
                if inner.ty.as_pointer().is_some() =>
            {
                self.converted(inner, ty, context)
            }
            (Type::Pointer(_), Type::Pointer(to), _) => self.pointer(expr, to),
            _ => self.cast(expr, ty),
        }
    }

    pub fn value(&self, expr: &Expr, context: Context) -> Code {
        let module = self.module;
        match &expr.kind {
            ExprKind::Int(value, radix) => literal::integer(*value, *radix, &expr.ty, context),
            ExprKind::Float(value) => literal::float(*value, &expr.ty, context),
            ExprKind::Zero => module.zero(&expr.ty, context),
            ExprKind::String(bytes) if let Type::Array(element, length) = &expr.ty => {
                self.characters(bytes, element, *length, expr.at, context)
            }
            ExprKind::String(bytes) if let Type::Record(_) = expr.ty => Code::postfix(literal::string(bytes)),
            ExprKind::SizeOf(ty, size) => match ty {
                Type::Void => literal::integer((*size).into(), Radix::Decimal, &expr.ty, Context::Receiver),
                _ => {
                    let ty = module.ty(ty);
                    Code::postfix(quote!(sizeof::<#ty>()))
                }
            },
            ExprKind::Function(function) => self.function_pointer(*function, expr),
            ExprKind::Temporary(value) if self.is_private(expr) => self.converted(value, &expr.ty, context),
            _ if is_place(expr) && self.is_volatile(expr) => {
                let pointer = self.address(expr, None);
                if matches!(expr.ty, Type::Pointer(_)) {
                    let path = self.module.path_of(self.module.ty(&expr.ty));
                    let bits = pointer.then(quote!(.cast::<u64>()));
                    return Code::postfix(quote!(#path::from_address(read_volatile(#bits))));
                }
                Code::postfix(quote!(read_volatile(#pointer)))
            }
            ExprKind::Local(_)
            | ExprKind::Global(_)
            | ExprKind::Deref(_)
            | ExprKind::Index(..)
            | ExprKind::Field(..)
            | ExprKind::Temporary(_) => self.place(expr, Use::Read),
            ExprKind::AddressOf(_) | ExprKind::Decay(_) | ExprKind::String(_) => match expr.ty.as_pointer() {
                Some(wanted) => self.pointer(expr, wanted),
                None => self.refused(expr.at, "an address that is not a pointer is not supported"),
            },
            ExprKind::Unary(UnaryOp::Negate, operand) if matches!(expr.ty, Type::Int(int) if !int.signed) => {
                self.receiver(operand).then(quote!(.wrapping_neg()))
            }
            ExprKind::Unary(UnaryOp::Negate, operand) => self.value(operand, context).unary(quote!(-)),
            ExprKind::Unary(UnaryOp::Not, operand) if expr.ty == Type::Bool => self.negated(operand),
            ExprKind::Unary(UnaryOp::Not, operand) => self.value(operand, context).unary(quote!(!)),
            ExprKind::Binary(op, left, right) => self.binary(*op, left, right, &expr.ty, context),
            ExprKind::Conditional(condition, then, otherwise) => {
                let context =
                    if context == Context::Open && is_anchored(expr) { Context::Typed } else { context };
                let condition = self.condition(condition);
                let (first, second) =
                    (self.tail(then, &expr.ty, context), self.tail(otherwise, &expr.ty, Context::Typed));
                let is_chain = matches!(otherwise.kind, ExprKind::Conditional(..)) && otherwise.ty == expr.ty;
                Code::loose(if is_chain {
                    quote!(if #condition { #first } else #second)
                } else {
                    quote!(if #condition { #first } else { #second })
                })
            }
            ExprKind::Cast(inner) if expr.ty == Type::Void => {
                let effect = self.effect(inner);
                Code::loose(quote!({ #effect }))
            }
            ExprKind::Cast(inner) => self.converted(inner, &expr.ty, context),
            ExprKind::Aggregate(parts) => self.aggregate(parts, expr, context),
            ExprKind::Call(_, arguments)
                if let Some(name) =
                    mapped_call(module.program, expr).and_then(|call| call.0.strip_suffix(FORMAT)) =>
            {
                self.formatting_macro(name, arguments)
            }
            ExprKind::Call(callee, arguments) => self.call_value(*callee, arguments, expr, context),
            ExprKind::CallPointer(callee, arguments) => self.call_pointer(callee, arguments),
            ExprKind::Launch(launch) => self.launch(launch),
            ExprKind::Sequence(..) => {
                let contents = self.tail(expr, &expr.ty, context);
                Code::loose(quote!({ #contents }))
            }
            ExprKind::Assign(..) | ExprKind::Update(_) => {
                let effect = self.effect(expr);
                Code::loose(quote!({ #effect }))
            }
            ExprKind::Throw(None) => Code::postfix(quote!(rethrow())),
            ExprKind::Throw(Some(object)) => {
                let object = self.value(object, Context::Open);
                Code::postfix(quote!(throw(#object)))
            }
        }
    }

    /// The contents of a block that ends in this value.
    fn tail(&self, expr: &Expr, ty: &Type, context: Context) -> TokenStream {
        match &expr.kind {
            ExprKind::Sequence(statements, value) => {
                let (statements, value) = (self.statements(statements), self.tail(value, ty, context));
                quote!(#statements #value)
            }
            ExprKind::Conditional(..) | ExprKind::Throw(_) => self.value(expr, context).tokens,
            _ if *ty == Type::Void => self.effect(expr),
            _ => self.converted(expr, ty, context).tokens,
        }
    }

    /// A value to call a method on.
    pub fn receiver(&self, expr: &Expr) -> Code {
        self.value(expr, if is_anchored(expr) { Context::Open } else { Context::Receiver })
    }

    /// A `bool` where a struct literal or a block would be misread.
    pub fn condition(&self, expr: &Expr) -> TokenStream {
        self.typed(expr, &Type::Bool).at_least(Binding::Or)
    }

    /// The opposite of a `bool`.
    pub fn negated(&self, expr: &Expr) -> Code {
        use BinaryOp::*;
        match &expr.kind {
            ExprKind::Unary(UnaryOp::Not, operand) => self.value(operand, Context::Typed),
            ExprKind::Cast(inner) if matches!(inner.ty, Type::Pointer(_) | Type::Function(_)) => {
                self.receiver(inner).then(quote!(.is_null()))
            }
            ExprKind::Cast(inner) if inner.ty != Type::Bool => self.compared_with_zero(inner, Eq),
            _ if let Some(test) = self.unequal(expr).or_else(|| self.opposite_call(expr)) => test,
            // With a NaN, both `a < b` and `a >= b` are false.
            ExprKind::Binary(op @ (Eq | Ne | Lt | Le | Gt | Ge), left, right)
                if matches!(op, Eq | Ne)
                    || matches!(left.ty, Type::Bool | Type::Int(_) | Type::Pointer(_)) =>
            {
                let opposite = [(Eq, Ne), (Ne, Eq), (Lt, Ge), (Ge, Lt), (Gt, Le), (Le, Gt)]
                    .into_iter()
                    .find(|pair| pair.0 == *op);
                self.binary(opposite.map_or(*op, |pair| pair.1), left, right, &Type::Bool, Context::Typed)
            }
            _ => self.typed(expr, &Type::Bool).unary(quote!(!)),
        }
    }

    fn compared_with_zero(&self, expr: &Expr, op: BinaryOp) -> Code {
        let (symbol, binding) = operator(op);
        self.value(expr, Context::Open).binary(symbol, binding, self.module.zero(&expr.ty, Context::Typed))
    }

    fn binary(&self, op: BinaryOp, left: &Expr, right: &Expr, ty: &Type, context: Context) -> Code {
        use BinaryOp::*;
        let (symbol, binding) = operator(op);
        if let (Type::Pointer(_) | Type::Function(_), Eq | Ne) = (&left.ty, op)
            && let Some(pointer) = [(left, right), (right, left)]
                .into_iter()
                .find_map(|(pointer, other)| matches!(other.kind, ExprKind::Zero).then_some(pointer))
        {
            let is_null = self.receiver(pointer).then(quote!(.is_null()));
            return if op == Eq { is_null } else { is_null.unary(quote!(!)) };
        }
        if let Some(pointer) = left.ty.as_pointer() {
            return match right.ty.as_pointer() {
                Some(other) => {
                    let same_pointee =
                        PointerType { pointee: pointer.pointee.clone(), is_const: other.is_const };
                    self.receiver(left).binary(symbol, binding, self.pointer(right, &same_pointee))
                }
                None => self.converted(left, ty, Context::Open).binary(symbol, binding, self.index(right)),
            };
        }
        let context = if binding == Binding::Comparison { Context::Open } else { context };
        match op {
            Shl | Shr => self.value(left, context).binary(symbol, binding, self.value(right, Context::Open)),
            _ => {
                let left_context =
                    if is_anchored(right) && context != Context::Receiver { Context::Typed } else { context };
                self.value(left, left_context).binary(symbol, binding, self.typed(right, &left.ty))
            }
        }
    }

    /// An index or a pointer offset, which may be any integer but the widest.
    pub fn index(&self, index: &Expr) -> Code {
        match (&index.ty, &index.kind) {
            (_, ExprKind::Int(value, radix)) if i32::try_from(*value).is_ok() => {
                literal::integer(*value, *radix, &Type::I32, Context::Typed)
            }
            // A negative offset and its 64 bits lead to the same place.
            (Type::Int(IntType { bits: 64, .. }), ExprKind::Cast(inner))
                if matches!(inner.ty, Type::Int(IntType { bits: ..=64, .. })) =>
            {
                self.index(inner)
            }
            (Type::Int(int), _) if int.bits <= 64 => self.value(index, Context::Open),
            _ => self.converted(index, &Type::I64, Context::Open),
        }
    }

    fn cast(&self, expr: &Expr, to: &Type) -> Code {
        let is_number = |ty: &Type| matches!(ty, Type::Int(_) | Type::F32 | Type::F64);
        let address = || self.receiver(expr).then(quote!(.address()));
        match (&expr.ty, to) {
            (Type::Pointer(_) | Type::Function(_), Type::Bool) => {
                self.receiver(expr).then(quote!(.is_null())).unary(quote!(!))
            }
            (Type::Pointer(_) | Type::Function(_), &Type::U64) => address(),
            (Type::Pointer(_) | Type::Function(_), Type::Int(_)) => address().cast(primitive(to)),
            (from, Type::Pointer(_) | Type::Function(_))
                if !matches!(from, Type::Record(_) | Type::Array(..)) =>
            {
                let (ty, bits) = (self.module.ty(to), self.typed(expr, &Type::U64));
                let path = self.module.path_of(ty);
                Code::postfix(quote!(#path::from_address(#bits)))
            }
            (from, Type::Bool) if is_number(from) => self.compared_with_zero(expr, BinaryOp::Ne),
            (Type::Bool, Type::F32 | Type::F64) => {
                self.value(expr, Context::Open).cast(quote!(i32)).cast(primitive(to))
            }
            // Hardware converts to a wider integer and then drops bits, where `as` would saturate.
            (Type::F32 | Type::F64, Type::Int(int))
                if int.bits < 32 || int.bits == 32 && !int.signed && !self.on_device =>
            {
                let wide = if int.bits == 32 {
                    quote!(i64)
                } else if self.on_device && !int.signed {
                    quote!(u32)
                } else {
                    quote!(i32)
                };
                self.receiver(expr).cast(wide).cast(primitive(to))
            }
            (Type::Bool | Type::Int(_) | Type::F32 | Type::F64, _) if is_number(to) => {
                self.length_as_usize(expr).unwrap_or_else(|| self.receiver(expr)).cast(primitive(to))
            }
            _ => self.refused(expr.at, "this conversion is not supported"),
        }
    }
}
