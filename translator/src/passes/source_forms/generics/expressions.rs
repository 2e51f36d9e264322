//! Types the expressions of a generic function, from the inside out.

use super::Bound;
use super::typing::{Typing, is_flexible, is_number};
use crate::ir::walk::*;
use crate::ir::*;

impl Typing<'_, '_> {
    /// Gives two operands one type, as C++ would in an instance where theirs differ.
    fn balance(&mut self, left: &mut Expr, right: &mut Expr) -> Option<Type> {
        let (generic, other) =
            if self.merger.is_generic(&left.ty) { (&*left, &*right) } else { (&*right, &*left) };
        let is_wider = other.ty == Type::F64 && !is_flexible(other);
        let ty = if is_wider { Type::F64 } else { generic.ty.clone() };
        self.settle(left, &ty, true).and(self.settle(right, &ty, true)).map(|()| ty)
    }

    /// An index or an offset, which may be any integer.
    fn index(&mut self, index: &mut Expr) -> Option<()> {
        self.infer(index, None)?;
        self.require(&index.ty.clone(), Bound::Integer)
    }

    fn operate(&mut self, op: BinaryOp, ty: &Type) -> Option<()> {
        use BinaryOp::*;
        match op {
            _ if ty.as_pointer().is_some() => Some(()),
            Rem | Shl | Shr | BitAnd | BitOr | BitXor => self.require(ty, Bound::Integer),
            _ => self.require(ty, Bound::Number),
        }
    }

    /// The right operand of a shift. Generic code counts in a `u32`.
    fn count(&mut self, count: &mut Expr, shifted: &Type) -> Option<()> {
        self.keep(count)?;
        let is_narrow = matches!(count.ty, Type::Int(int) if int.bits <= 32);
        (is_narrow || !self.is_parameter(shifted)).then_some(())
    }

    /// Types an expression. One that has no type of its own takes the hint.
    pub fn infer(&mut self, expr: &mut Expr, hint: Option<&Type>) -> Option<()> {
        use ExprKind::*;
        let original = expr.ty.clone();
        let hint = hint.filter(|hint| self.concrete(hint) == self.concrete(&original));
        let pointee = |ty: &Type| ty.as_pointer().map(|pointer| pointer.pointee.clone());
        let pointer_to =
            |ty: &Type| original.as_pointer().map(|pointer| ty.clone().pointer(pointer.is_const));
        let element = |ty: &Type| {
            if let Type::Array(element, _) = ty { Some((**element).clone()) } else { pointee(ty) }
        };
        let ty = match &mut expr.kind {
            Local(local) if original == self.originals[local.0].ty => match &self.locals[local.0] {
                Some(ty) => ty.clone(),
                None => original.clone(),
            },
            Local(local) => {
                self.locals[local.0].iter().all(|ty| !self.merger.is_generic(ty)).then(|| original.clone())?
            }
            Global(global) => {
                self.used.extend(
                    self.merger.constant_parameter(*global, &self.parameters).map(|it| it.name.clone()),
                );
                original.clone()
            }
            Zero if !is_number(&original) => hint.unwrap_or(&original).clone(),
            SizeOf(ty, _) => {
                *ty = self.guess(ty);
                self.note(ty).map(|()| original.clone())?
            }
            Deref(pointer) if pointee(&pointer.ty) == Some(original.clone()) => {
                self.infer(pointer, None).and_then(|()| pointee(&pointer.ty))?
            }
            Index(base, index) if element(&base.ty) == Some(original.clone()) => {
                self.infer(base, None).and(self.index(index)).and_then(|()| element(&base.ty))?
            }
            Field(base, position) => {
                self.infer(base, None)?;
                match self.merger.is_generic(&base.ty) {
                    true => self.part_types(&base.ty, 0)?.get(*position)?.clone(),
                    false => original.clone(),
                }
            }
            Temporary(value) if value.ty == original => {
                self.infer(value, hint)?;
                self.can_own(&value.ty).then(|| value.ty.clone())?
            }
            AddressOf(place) if pointee(&original) == Some(place.ty.clone()) => {
                self.infer(place, hint.and_then(pointee).as_ref()).and_then(|()| pointer_to(&place.ty))?
            }
            Decay(array) if pointee(&original) == element(&array.ty) => {
                self.infer(array, None).and_then(|()| pointer_to(&element(&array.ty)?))?
            }
            Unary(op, operand) => {
                self.infer(operand, None)?;
                self.require(&operand.ty, if *op == UnaryOp::Not { Bound::Integer } else { Bound::Number })?;
                if *op == UnaryOp::Negate {
                    self.require(&operand.ty, Bound::Neg)?;
                }
                operand.ty.clone()
            }
            Binary(op, left, right) => {
                self.infer(left, None)?;
                let ty = if matches!(op, BinaryOp::Shl | BinaryOp::Shr) {
                    self.count(right, &left.ty).map(|()| left.ty.clone())?
                } else if left.ty.as_pointer().is_some() && right.ty.as_pointer().is_none() {
                    self.index(right).map(|()| left.ty.clone())?
                } else {
                    self.infer(right, None).and_then(|()| self.balance(left, right))?
                };
                self.operate(*op, &ty)?;
                match (pointee(&ty), original.as_pointer()) {
                    (Some(pointee), Some(_)) => pointer_to(&pointee)?,
                    _ if self.is_parameter(&ty) && original != Type::Bool => ty,
                    _ => original.clone(),
                }
            }
            Assign(place, value) => {
                self.infer(place, None).and_then(|()| self.check(value, &place.ty, true))?;
                original.clone()
            }
            Update(update) => {
                let crate::ir::Update { place, op, value, computed_in, .. } = &mut **update;
                self.infer(place, None).and_then(|()| self.operate(*op, &place.ty))?;
                match op {
                    _ if place.ty.as_pointer().is_some() => self.index(value)?,
                    BinaryOp::Shl | BinaryOp::Shr => self.count(value, &place.ty)?,
                    _ => self.check(value, &place.ty, true)?,
                }
                *computed_in = place.ty.clone();
                original.clone()
            }
            Conditional(condition, then, otherwise) if then.ty == original && otherwise.ty == original => {
                self.keep(condition).and(self.infer(then, hint)).and(self.infer(otherwise, hint))?;
                self.balance(then, otherwise)?
            }
            Cast(inner) => {
                let keeps_pointee = pointee(&inner.ty).is_some() && pointee(&inner.ty) == pointee(&original);
                self.infer(inner, None)?;
                let ty = match hint {
                    _ if keeps_pointee => pointer_to(&pointee(&inner.ty)?)?,
                    Some(hint) => hint.clone(),
                    None if self.is_eager || original.as_pointer().is_some() => self.guess(&original),
                    None => original.clone(),
                };
                self.allow_cast(&inner.ty, &ty).map(|()| ty)?
            }
            Aggregate(parts) => {
                let ty = hint.cloned().unwrap_or_else(|| self.guess(&original));
                let types = self.part_types(&ty, parts.len())?;
                parts
                    .iter_mut()
                    .zip(&types)
                    .try_for_each(|(part, ty)| self.check(part, ty, true))
                    .map(|()| ty)?
            }
            Call(callee, arguments) => self.call(callee, arguments, &original, hint)?,
            Launch(launch) => {
                let crate::ir::Launch { kernel, arguments, grid, block, shared_bytes, stream, .. } =
                    &mut **launch;
                [grid, block]
                    .into_iter()
                    .chain(shared_bytes)
                    .chain(stream)
                    .try_for_each(|part| self.keep(part))?;
                self.call(kernel, arguments, &Type::Void, None).map(|_| original.clone())?
            }
            Sequence(statements, value) if value.ty == original => {
                self.list(statements);
                self.infer(value, hint).map(|()| value.ty.clone())?
            }
            _ => {
                walk_expr_mut(self, expr);
                original.clone()
            }
        };
        if expr.is_volatile && self.on_device && self.is_parameter(&ty) {
            self.require(&ty, Bound::Word)?;
        }
        self.note(&ty)?;
        expr.ty = ty;
        Some(())
    }
}
