//! Gives back the forms that the source had and clang took apart: macros, constructors, templates.

mod both_passes;
mod drops;
mod enums;
pub mod generics;
pub mod lambdas;
mod library_calls;
mod macro_functions;
mod macro_holes;
mod macro_shape;
mod struct_literals;
mod traits;
mod usage;

use std::collections::{BTreeSet, HashMap, HashSet};

pub use drops::place;
pub use enums::Enums;
pub use traits::{Implementation, Trait};
pub use usage::Item;

use super::devices::Devices;
use super::placement::Placement;
use crate::ir::*;

/// What the printer must know of the forms that have no place in the program itself.
#[derive(Debug)]
pub struct Restored {
    /// The generic items and their instances.
    pub generics: generics::Generics,
    /// The functions that are methods of Rust's traits.
    pub traits: HashMap<FunctionId, Implementation>,
    /// The structs that are not `Copy`, since Rust drops them.
    pub owners: BTreeSet<RecordId>,
    /// The destructors that are `Object::destroy` itself.
    pub destroyers: HashSet<FunctionId>,
    /// The lambdas that are closures, each with its function.
    pub closures: HashMap<RecordId, FunctionId>,
    /// The enums that are Rust's.
    pub enums: Enums,
    /// The items that rustc must be told are unused.
    pub unused: HashSet<Item>,
}

impl Restored {
    /// Whether a parameter that is only read must be a `&` all the same.
    pub fn is_lent(&self, program: &Program, function: FunctionId, parameter: LocalId) -> bool {
        let pointee = program[function][parameter].ty.as_pointer().map(|pointer| &pointer.pointee);
        matches!(pointee, Some(Type::Record(id)) if self.owners.contains(id))
            || self.traits.get(&function).is_some_and(|implementation| implementation.of == Trait::Equal)
    }

    /// Whether an item has a definition of its own in the port.
    pub fn is_printed(&self, program: &Program, item: Item) -> bool {
        let record = match item {
            Item::Record(id) => Some(id),
            Item::Function(id) if self.destroyers.contains(&id) => return false,
            Item::Function(id) => program[id].role.record(),
            Item::Global(id) if self.enums.variants.contains_key(&id) => return false,
            Item::Alias(_) | Item::Global(_) => None,
        };
        item.is_printed(program, &self.generics) && record.is_none_or(|id| !self.closures.contains_key(&id))
    }
}

/// Undoes what the preprocessor did. It runs first, while expressions still know their origin.
pub fn restore_macros(program: &mut Program) {
    both_passes::run(program);
    macro_functions::run(program);
}

/// Gives classes the forms that Rust has for them.
pub fn shape_classes(program: &mut Program) {
    struct_literals::run(program);
    lambdas::copy_steady_captures(program);
    library_calls::run(program);
}

/// Runs last, once it is known where variables live: instances only merge if theirs live alike.
pub fn finish(
    program: &mut Program,
    devices: &mut Devices,
    placement: &mut Placement,
    owners: BTreeSet<RecordId>,
) -> Restored {
    // An instance that nothing needs must not hold back the others.
    usage::run(program, &generics::Generics::default());
    let generics = generics::run(program, devices, placement, &owners);
    let mut traits = traits::run(program, placement, &generics);
    traits.extend(drops::implementations(program, &owners));
    let closures = lambdas::closures(program, devices, placement, &generics);
    let unused = usage::run(program, &generics);
    let destroyers = traits::destroyers(program, devices, &generics, &owners);
    let enums = enums::run(program, devices, placement, &generics);
    Restored { generics, traits, owners, destroyers, closures, enums, unused }
}
