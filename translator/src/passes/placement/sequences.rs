//! Which `Vec`, slice or array a pointer expression points into.

use super::Placement;
use crate::ir::query::{as_local, without_const_casts, without_pointer_casts};
use crate::ir::*;
use crate::passes::heap;

/// The elements that a pointer argument names, outside cell memory.
#[derive(Clone, Copy, Debug)]
pub struct Elements<'a> {
    /// The variable or parameter that holds them.
    pub owner: LocalId,
    /// The place within it: an array, or a single value. None if the owner is a `Vec` or a slice.
    pub place: Option<&'a Expr>,
    /// The index of the first, unless it is 0.
    pub offset: Option<&'a Expr>,
}

/// The type of the elements of a variable that is held as a `Vec` or a slice.
pub fn element_type<'a>(program: &'a Program, ty: &'a Type) -> &'a Type {
    let pointee = ty.as_pointer().map_or(ty, |pointer| &pointer.pointee);
    heap::vector_element(program, pointee).unwrap_or(pointee)
}

impl Placement {
    /// The `Vec` or slice whose first element a pointer names.
    pub fn sequence(&self, function: FunctionId, pointer: &Expr) -> Option<LocalId> {
        match &without_const_casts(pointer).kind {
            ExprKind::Local(local) => Some(*local).filter(|&it| self.holding(function, it).is_sequence()),
            ExprKind::Call(callee, this) if self.is_vector_data.get(callee.0) == Some(&true) => {
                self.vector(function, &this[0])
            }
            _ => None,
        }
    }

    /// The `Vec` or slice that stands for the `std::vector` that a pointer names.
    pub fn vector(&self, function: FunctionId, pointer: &Expr) -> Option<LocalId> {
        let pointer = without_const_casts(pointer);
        let variable = match &pointer.kind {
            ExprKind::AddressOf(place) => as_local(place).filter(|_| place.ty.as_pointer().is_none()),
            _ => as_local(pointer),
        };
        variable.filter(|&variable| self.holding(function, variable).is_sequence())
    }

    /// What `function` passes to `callee` with a pointer, if that is outside cell memory.
    pub fn elements<'a>(
        &self,
        program: &Program,
        function: FunctionId,
        callee: FunctionId,
        argument: &'a Expr,
    ) -> Option<Elements<'a>> {
        // A library function takes bytes, and keeps to the number that it is given.
        let is_library = program[callee].body.is_none();
        let pointer =
            if is_library { without_pointer_casts(argument) } else { without_const_casts(argument) };
        if heap::vector_element(program, &pointer.ty.as_pointer()?.pointee).is_some() {
            return self.vector(function, pointer).map(|owner| Elements { owner, place: None, offset: None });
        }
        let (base, offset) = match &pointer.kind {
            ExprKind::Binary(BinaryOp::Add, base, offset) => (&**base, Some(&**offset)),
            ExprKind::AddressOf(place) => match &place.kind {
                ExprKind::Index(base, offset) => (&**base, Some(&**offset)),
                ExprKind::Local(_) if is_library && matches!(place.ty, Type::Array(..)) => (&**place, None),
                ExprKind::Local(_) if is_library => {
                    return self.owner(function, place).map(|owner| Elements {
                        owner,
                        place: Some(place),
                        offset: None,
                    });
                }
                _ => return None,
            },
            _ => (pointer, None),
        };
        let offset = offset.filter(|offset| !matches!(offset.kind, ExprKind::Int(0, _)));
        if let Some(owner) = self.sequence(function, base) {
            return Some(Elements { owner, place: None, offset });
        }
        let array = match &without_const_casts(base).kind {
            ExprKind::Decay(array) => array,
            _ => base,
        };
        // Programs run on from one row of an array into the next, so a row is no slice.
        let is_whole = matches!(array.kind, ExprKind::Local(_) | ExprKind::Field(..));
        let owner =
            self.owner(function, array).filter(|_| is_whole && matches!(array.ty, Type::Array(..)))?;
        Some(Elements { owner, place: Some(array), offset })
    }
}
