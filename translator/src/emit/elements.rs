//! `Vec`s, slices and owned buffers as arguments, and the numbers of their elements.

use quote::quote;

use super::code::{Binding, Code};
use super::function::Body;
use super::literal::{self, Context};
use super::place::Use;
use super::value::operator;
use crate::ir::forms::mapped_call;
use crate::ir::query::{referent, without_pointer_casts};
use crate::ir::*;
use crate::passes::heap;
use crate::passes::placement::{Elements, Holding};

impl Body<'_> {
    /// The `Buffer`, `Pinned` or `Managed` whose first element a pointer names.
    pub fn memory_owner(&self, pointer: &Expr) -> Option<Code> {
        let uncast = without_pointer_casts(pointer);
        match mapped_call(self.module.program, uncast)? {
            (texts::POINTER, [owner]) if referent(uncast).ty == referent(pointer).ty => {
                Some(self.receiver(owner))
            }
            _ => None,
        }
    }

    /// What can be indexed in place of a pointer: a `Vec`, a slice or an owner.
    pub fn indexable(&self, pointer: &Expr, usage: Use) -> Option<Code> {
        let program = self.module.program;
        if let Some(sequence) = self.module.analysis.placement.sequence(self.id?, pointer) {
            return Some(self.variable(sequence));
        }
        match &pointer.kind {
            ExprKind::Call(callee, this) if heap::is_vector_data(program, &program[*callee]) => {
                Some(self.container(&referent(&this[0]), Use::Address))
            }
            _ => self.memory_owner(pointer).filter(|_| usage != Use::Address),
        }
    }

    fn elements<'e>(&self, callee: FunctionId, argument: &'e Expr) -> Option<Elements<'e>> {
        self.module.analysis.placement.elements(self.module.program, self.id?, callee, argument)
    }

    /// The elements that an argument names, as a place.
    pub fn items(&self, callee: FunctionId, argument: &Expr, usage: Use) -> Option<Code> {
        let Elements { owner, place, offset } = self.elements(callee, argument)?;
        let whole = place.map_or(self.variable(owner), |place| self.container(place, usage));
        Some(match offset.map(|offset| self.length(offset).at_least(Binding::Or)) {
            Some(offset) => whole.then(quote!([#offset..])),
            None => whole,
        })
    }

    /// An argument for which a slice is wanted. A library function gets a pointer where there is none.
    pub fn slice(&self, callee: FunctionId, argument: &Expr, usage: Use) -> Code {
        let (Some(elements), Some(items)) =
            (self.elements(callee, argument), self.items(callee, argument, usage))
        else {
            let pointer = without_pointer_casts(argument);
            return self
                .memory_owner(pointer)
                .map_or_else(|| self.receiver(pointer), |it| it.unary(quote!(&)));
        };
        let borrow = if usage == Use::Write { quote!(&mut) } else { quote!(&) };
        let is_generic = self.module.program[callee].body.is_none();
        match (elements, self.holding(elements.owner)) {
            (Elements { place: Some(place), .. }, _) if !matches!(place.ty, Type::Array(..)) => {
                let value = self.place(place, usage).unary(borrow);
                Code::postfix(if usage == Use::Write {
                    quote!(std::slice::from_mut(#value))
                } else {
                    quote!(std::slice::from_ref(#value))
                })
            }
            (Elements { offset: Some(_), .. }, _) => items.unary(borrow),
            (Elements { place: Some(place), .. }, _) => self.place(place, usage).unary(borrow),
            (_, Holding::Owned) => items.unary(borrow),
            // A generic parameter would take the `&mut` away.
            (_, Holding::SliceMut | Holding::Growable) if is_generic => items.unary(quote!(*)).unary(borrow),
            _ => items,
        }
    }

    /// A number of elements, of whatever integer type it has before it is widened.
    pub fn count(&self, count: &Expr) -> Code {
        match &count.kind {
            ExprKind::Cast(inner)
                if count.ty == Type::U64 && matches!(inner.ty, Type::Int(int) if int.bits <= 64) =>
            {
                self.index(inner)
            }
            _ => self.index(count),
        }
    }

    /// A number of elements as a `usize`.
    pub fn length(&self, count: &Expr) -> Code {
        use BinaryOp::{Add, Mul};
        let is_wide = matches!(count.ty, Type::Int(IntType { bits: 64, .. }));
        match &count.kind {
            ExprKind::Int(value, _) if let Ok(value) = u64::try_from(*value) => literal::count(value),
            ExprKind::Cast(inner) if is_wide && matches!(inner.ty, Type::Int(_)) => self.length(inner),
            ExprKind::Binary(op @ (Add | Mul), left, right)
                if is_wide && [left, right].iter().any(|it| is_widened(it)) =>
            {
                let (symbol, binding) = operator(*op);
                self.length(left).binary(symbol, binding, self.length(right))
            }
            ExprKind::Call(callee, vector)
                if mapped_call(self.module.program, count).is_some_and(|(it, _)| it == texts::LENGTH)
                    && let Some(items) = self.items(*callee, &vector[0], Use::Read) =>
            {
                items.then(quote!(.len()))
            }
            _ => self.value(count, Context::Open).cast(quote!(usize)),
        }
    }
}

fn is_widened(operand: &Expr) -> bool {
    match &operand.kind {
        ExprKind::Binary(_, left, right) => is_widened(left) || is_widened(right),
        kind => matches!(kind, ExprKind::Cast(_)),
    }
}
