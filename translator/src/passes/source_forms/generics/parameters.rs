//! Which parameters of a template Rust can have, and what they are called.

use std::collections::{BTreeSet, HashSet};

use heck::{ToShoutySnakeCase, ToUpperCamelCase};

use super::{Merger, Parameter, ParameterKind};
use crate::ir::query::needs_destroy;
use crate::ir::*;
use crate::lexer::words;

/// Names that generic code uses for something else.
const TAKEN_TYPES: &str = "Self Ptr PtrMut Void Local Shared Scoped Device Storable Object Number Integer Float Real \
    Word Vec Vector Buffer Result Option String Box Dim3 Stream Event Global Constant Copy Clone Default Ok Err Some None";

/// What parameters cannot be called, and which are lengths.
pub struct Naming {
    taken: HashSet<String>,
    /// A constant can only be handed to a parameter of its own type, so namesakes have one type.
    lengths: HashSet<String>,
}

/// What stands between the brackets of an array type, outermost first.
pub fn dimensions(text: &str) -> impl Iterator<Item = &str> {
    text.split('[').skip(1).map(|rest| rest.split(']').next().unwrap_or(rest).trim())
}

fn written_dimensions(template: &Template) -> impl Iterator<Item = &str> {
    template.written_types.values().flatten().flat_map(|text| dimensions(text))
}

impl Naming {
    pub fn of(program: &Program) -> Naming {
        let types = program.records.iter().map(|record| &record.declaration);
        let types = types.chain(program.aliases.iter().map(|alias| &alias.declaration));
        let constants = program.globals.iter().map(|global| &global.declaration);
        let constants = constants.filter(|declaration| !program.origins.is_parameter(declaration));
        let taken = (types.map(|declaration| declaration.name.to_upper_camel_case()))
            .chain(constants.map(|declaration| declaration.name.to_shouty_snake_case()))
            .chain(words(TAKEN_TYPES).map(String::from));
        let lengths = program.origins.templates.values().flat_map(written_dimensions).map(String::from);
        Naming { taken: taken.collect(), lengths: lengths.collect() }
    }
}

impl Merger<'_> {
    /// The parameters that could be generic for all of these lists of arguments.
    pub(super) fn candidates(&self, template: &Template, lists: &[Vec<TemplateArgument>]) -> Vec<Parameter> {
        let mut parameters: Vec<Parameter> = Vec::new();
        for (position, TemplateParameter { name: written, value_type }) in
            template.parameters.iter().enumerate()
        {
            let all =
                |test: &dyn Fn(&TemplateArgument) -> bool| lists.iter().all(|list| test(&list[position]));
            let is_plain_type = |argument: &TemplateArgument| {
                matches!(argument, TemplateArgument::Type(ty)
                    if !matches!(ty, Type::Void | Type::Array(..) | Type::Function(_)) && !needs_destroy(self.program, ty))
            };
            // Stable Rust has no `[T; N + 1]`.
            let is_computed_with =
                |length: &str| length != written && words(length).any(|word| word == written);
            let (kind, mut name, suffix) = match value_type {
                _ if written_dimensions(template).any(is_computed_with) => continue,
                None if all(&is_plain_type) => (ParameterKind::Type, written.to_upper_camel_case(), "Type"),
                Some(ty) if all(&|argument| matches!(argument, TemplateArgument::Value(_))) => {
                    let is_length =
                        self.naming.lengths.contains(written) && *ty != Type::Bool && all(&is_length);
                    let kind =
                        if is_length { ParameterKind::Length } else { ParameterKind::Value(ty.clone()) };
                    (kind, written.to_shouty_snake_case(), "_VALUE")
                }
                _ => continue,
            };
            if name.is_ascii() && name.starts_with(char::is_alphabetic) {
                while self.naming.taken.contains(&name) || parameters.iter().any(|other| other.name == name) {
                    name += suffix;
                }
                parameters.push(Parameter {
                    name,
                    kind,
                    bounds: BTreeSet::new(),
                    written: written.clone(),
                    position,
                });
            }
        }
        parameters
    }
}

/// The same parameters with each that could be a `usize` as one, as a length that is handed on must be.
pub fn as_lengths(parameters: &[Parameter], lists: &[Vec<TemplateArgument>]) -> Vec<Parameter> {
    let mut parameters = parameters.to_vec();
    for Parameter { kind, position, .. } in &mut parameters {
        if matches!(kind, ParameterKind::Value(Type::Int(_)))
            && lists.iter().all(|list| is_length(&list[*position]))
        {
            *kind = ParameterKind::Length;
        }
    }
    parameters
}

fn is_length(argument: &TemplateArgument) -> bool {
    matches!(argument, TemplateArgument::Value(0..=0x7fff_ffff))
}

/// The arguments that an instance gives some parameters. Clang writes every value as a signed one.
pub fn arguments_for(parameters: &[Parameter], all: &[TemplateArgument]) -> Vec<TemplateArgument> {
    let argument = |parameter: &Parameter| match (&parameter.kind, &all[parameter.position]) {
        (ParameterKind::Value(ty), TemplateArgument::Value(value)) => {
            TemplateArgument::Value(ty.wrap(*value))
        }
        (_, argument) => argument.clone(),
    };
    parameters.iter().map(argument).collect()
}

/// The arguments of an instance that these parameters do not take.
pub fn other_arguments(parameters: &[Parameter], all: &[TemplateArgument]) -> Vec<TemplateArgument> {
    let is_fixed = |position: usize| parameters.iter().all(|parameter| parameter.position != position);
    all.iter().enumerate().filter(|(position, _)| is_fixed(*position)).map(|(_, it)| it.clone()).collect()
}
