//! Facts about a module that decide how it is printed.

mod aliases;
mod calls;
mod escape;
mod loops;

pub(crate) use aliases::Aliases;
pub(crate) use calls::Calls;
pub(crate) use escape::escaping_storage;
pub(crate) use loops::{LoopGuard, loop_guards};

use crate::{Module, Operation, Path, Place, Statement, Type, Value, walk};

impl Module {
    /// Whether a pointer passes to or from memory or a number. Only then can the kernel reach an
    /// allocation that it was not given, or let another kernel do so.
    pub fn uses_addresses(&self) -> bool {
        let holds_address = |place: Place| {
            let place = &self.places[place];
            place.in_memory && self.types.contains(place.ty, |ty| matches!(ty, Type::Pointer(_)))
        };
        let mut found = false;
        for (_, function) in self.functions.iter() {
            walk(function.statements(), &mut |statement| {
                found |= match *statement {
                    Statement::Store(place, _) => holds_address(place),
                    Statement::Compute(value) => match self.values[value].operation {
                        Operation::Load(place) => holds_address(place),
                        Operation::Address(_) | Operation::FromAddress(_) => true,
                        _ => false,
                    },
                    _ => false,
                }
            });
        }
        found
    }
}

/// The first step of a place's path: a variable, or what something points to.
pub(crate) fn root(module: &Module, mut place: Place) -> Path {
    while let Some(outer) = module.places[place].path.outer() {
        place = outer;
    }
    module.places[place].path
}

/// The pointers and indexes that a place's path uses.
pub(crate) fn path_operands(module: &Module, mut place: Place) -> Vec<Value> {
    let mut values = Vec::new();
    loop {
        match module.places[place].path {
            Path::Field(outer, _) | Path::VariantField(outer, ..) => place = outer,
            Path::Index(outer, index) => {
                values.push(index);
                place = outer;
            }
            Path::Deref(pointer) => break values.push(pointer),
            Path::Element(pointer, index) => break values.extend([pointer, index]),
            Path::Variable(_) => break,
        }
    }
    values
}

/// The values that an operation uses.
pub(crate) fn operands(module: &Module, operation: &Operation) -> Vec<Value> {
    use Operation::*;
    match operation {
        Parameter(_) | Literal(_) | Zero | Storage(_) => Vec::new(),
        Repeat(a) | VariantIndex(a) | Unary(_, a) | Cast(a) | Bitcast(a) | Address(a) | FromAddress(a) => {
            vec![*a]
        }
        Binary(_, a, b) | Offset(a, b) | Distance(a, b) => vec![*a, *b],
        Aggregate(all) | Variant(_, all) | Call(_, all) | Intrinsic(_, all) | Print(_, all) => all.clone(),
        Load(place) | Borrow(place) | AddressOf(place) => path_operands(module, *place),
    }
}
