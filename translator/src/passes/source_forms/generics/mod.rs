//! Merges the instances of a template into one generic function or struct.
//!
//! One instance is typed again with the parameters in the place of its arguments, which finds the bounds
//! or an operation that no bound gives (`typing`). The result stands for each instance that it equals
//! once that instance's arguments are put back (`compare`). All other instances stay as they are.

mod bounds;
mod calls;
mod compare;
mod expressions;
mod functions;
mod leftovers;
mod library;
mod number_functions;
mod parameters;
mod records;
mod spelling;
mod substitution;
mod typing;

use std::collections::{BTreeSet, HashMap, HashSet};

pub use bounds::Bound;

use crate::ir::*;
use crate::passes::devices::Devices;
use crate::passes::placement::Placement;

/// Array lengths from here on stand for const parameters.
const FIRST_PARAMETER_LENGTH: u64 = 0x7fff_0000_0000_0000;

/// How many instances of a template are tried as the model of its generic.
const MOST_MODELS: usize = 3;

/// A parameter of a generic item.
#[derive(Clone, Debug, PartialEq)]
pub struct Parameter {
    /// Its name in Rust.
    pub name: String,
    /// What it takes.
    pub kind: ParameterKind,
    /// The traits that a type must have.
    pub bounds: BTreeSet<Bound>,
    /// Its name in C++.
    written: String,
    /// Its position among the template's.
    position: usize,
}

/// What a parameter takes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ParameterKind {
    /// A type.
    Type,
    /// A `usize`, as the length of an array must be.
    Length,
    /// A constant of this type.
    Value(Type),
}

/// A generic item with arguments. One that is a const parameter is a [`TemplateArgument::Name`].
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Instance<Id> {
    /// The item that is printed.
    pub generic: Id,
    /// One for each of its parameters.
    pub arguments: Vec<TemplateArgument>,
}

/// The generic items of a program. Each is also an instance of itself.
#[derive(Debug, Default)]
pub struct Generics {
    records: HashMap<RecordId, Instance<RecordId>>,
    functions: HashMap<FunctionId, Instance<FunctionId>>,
    record_parameters: HashMap<RecordId, Vec<Parameter>>,
    function_parameters: HashMap<FunctionId, Vec<Parameter>>,
    /// The mapped records that stand for type parameters, with their names.
    type_parameters: HashMap<RecordId, String>,
    /// The instances of generic structs whose arguments name parameters.
    open_records: HashSet<RecordId>,
    /// The const parameters that are lengths of arrays.
    lengths: Vec<String>,
}

impl Generics {
    /// What a record is an instance of, if anything.
    pub fn of_record(&self, id: RecordId) -> Option<&Instance<RecordId>> {
        self.records.get(&id)
    }

    /// What a function is an instance of, if anything.
    pub fn of_function(&self, id: FunctionId) -> Option<&Instance<FunctionId>> {
        self.functions.get(&id)
    }

    /// The record that is printed for this one.
    pub fn printed_record(&self, id: RecordId) -> RecordId {
        self.of_record(id).map_or(id, |instance| instance.generic)
    }

    /// The function that is printed for this one.
    pub fn printed_function(&self, id: FunctionId) -> FunctionId {
        self.of_function(id).map_or(id, |instance| instance.generic)
    }

    /// The parameters of a generic record; none for any other.
    pub fn record_parameters(&self, id: RecordId) -> &[Parameter] {
        self.record_parameters.get(&id).map_or(&[], Vec::as_slice)
    }

    /// The parameters of a generic function, with those of its struct first; none for any other.
    pub fn function_parameters(&self, id: FunctionId) -> &[Parameter] {
        self.function_parameters.get(&id).map_or(&[], Vec::as_slice)
    }

    /// Whether a record's arguments, if it has any, name no parameter.
    pub fn is_closed(&self, id: RecordId) -> bool {
        !self.open_records.contains(&id)
    }

    /// Whether a type is a type parameter.
    pub fn is_parameter(&self, ty: &Type) -> bool {
        self.parameter_name(ty).is_some()
    }

    /// The const parameter that the length of an array stands for, if it does.
    pub fn length_name(&self, length: u64) -> Option<&String> {
        self.lengths.get(usize::try_from(length.checked_sub(FIRST_PARAMETER_LENGTH)?).ok()?)
    }

    /// The name of a type that is a parameter.
    pub fn parameter_name(&self, ty: &Type) -> Option<&String> {
        if let Type::Record(id) = ty { self.type_parameters.get(id) } else { None }
    }
}

/// The program while its instances are merged.
struct Merger<'a> {
    program: &'a mut Program,
    devices: &'a mut Devices,
    placement: &'a mut Placement,
    generics: Generics,
    records: HashMap<Instance<RecordId>, RecordId>,
    functions: HashMap<Instance<FunctionId>, FunctionId>,
    /// Library types, by their mapping and arguments.
    mapped_records: HashMap<(Mapping, Vec<TemplateArgument>), RecordId>,
    /// A number for each callee that fingerprints have named.
    callees: HashMap<String, usize>,
    naming: parameters::Naming,
}

/// Merges what can be merged, and tells the analyses of the functions and records that it adds.
pub fn run(
    program: &mut Program,
    devices: &mut Devices,
    placement: &mut Placement,
    owners: &BTreeSet<RecordId>,
) -> Generics {
    let mut generics = Generics::default();
    if !program.origins.templates.is_empty() {
        let mapped = program.records.iter().enumerate().rev().filter_map(|(index, record)| {
            let Declaration { mapping, template_arguments, .. } = &record.declaration;
            Some(((mapping.clone()?, template_arguments.clone()), RecordId(index)))
        });
        let mut merger = Merger {
            mapped_records: mapped.collect(),
            naming: parameters::Naming::of(program),
            program,
            devices,
            placement,
            generics,
            records: HashMap::new(),
            functions: HashMap::new(),
            callees: HashMap::new(),
        };
        merger.merge_records(owners);
        merger.merge_functions();
        generics = merger.generics;
    }
    leftovers::run(program, &generics);
    generics
}

impl Merger<'_> {
    /// Adds a function that is placed like another.
    fn add_function(&mut self, function: Function, like: FunctionId) -> FunctionId {
        let id = FunctionId(self.program.functions.len());
        self.placement.copy(like, id);
        self.devices.copy(like, id);
        self.program.functions.push(function);
        id
    }

    fn add_record(&mut self, record: Record) -> RecordId {
        self.program.records.push(record);
        RecordId(self.program.records.len() - 1)
    }
}

/// The items of one template, by its place and name, in the order of their first instances.
fn families<Id>(items: impl Iterator<Item = (Id, Location, String)>) -> Vec<Vec<Id>> {
    let (mut families, mut positions) = (Vec::new(), HashMap::new());
    for (id, at, name) in items {
        let position = *positions.entry((at, name)).or_insert(families.len());
        families.resize_with(families.len().max(position + 1), Vec::new);
        families[position].push(id);
    }
    families
}

/// Items in groups with equal keys, in the order of their first members.
fn grouped<T: Copy, K: PartialEq>(items: &[T], key: impl Fn(T) -> K) -> Vec<Vec<T>> {
    let mut groups: Vec<(K, Vec<T>)> = Vec::new();
    for &item in items {
        let key = key(item);
        match groups.iter_mut().find(|group| group.0 == key) {
            Some(group) => group.1.push(item),
            None => groups.push((key, vec![item])),
        }
    }
    groups.into_iter().map(|group| group.1).collect()
}
