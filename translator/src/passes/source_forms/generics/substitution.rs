//! Puts arguments in the place of parameters in a type, and parameters in the place of arguments.

use super::parameters::dimensions;
use super::{FIRST_PARAMETER_LENGTH, Instance, Merger, Parameter, ParameterKind};
use crate::ir::*;
use crate::lexer::words;

/// Parameters, each with an argument.
#[derive(Clone, Default)]
pub struct Binding(pub Vec<(Parameter, TemplateArgument)>);

impl Binding {
    pub fn new(parameters: &[Parameter], arguments: &[TemplateArgument]) -> Binding {
        Binding(parameters.iter().cloned().zip(arguments.iter().cloned()).collect())
    }

    pub fn get(&self, name: &str) -> Option<&TemplateArgument> {
        self.0.iter().find(|(parameter, _)| parameter.name == name).map(|(_, argument)| argument)
    }

    /// Those that a type's text names, in the order and as often as it does.
    fn named_in(&self, text: &str) -> Binding {
        let named =
            words(text).filter_map(|word| self.0.iter().find(|(parameter, _)| parameter.written == word));
        Binding(named.cloned().collect())
    }
}

impl Merger<'_> {
    /// What a parameter is as an argument.
    pub(super) fn symbol(&mut self, parameter: &Parameter) -> TemplateArgument {
        if parameter.kind != ParameterKind::Type {
            return TemplateArgument::Name(parameter.name.clone());
        }
        let known = self.generics.type_parameters.iter().find(|(_, name)| **name == parameter.name);
        let id = known.map(|(id, _)| *id).unwrap_or_else(|| {
            let at = Location { file: FileId(0), line: 0, column: 0 };
            let declaration = Declaration::synthetic(&parameter.name, Vec::new(), at);
            let id = self.add_record(Record::opaque(Declaration {
                mapping: Some(parameter.name.as_str().into()),
                ..declaration
            }));
            self.generics.type_parameters.insert(id, parameter.name.clone());
            id
        });
        TemplateArgument::Type(Type::Record(id))
    }

    fn length(&mut self, argument: &TemplateArgument) -> u64 {
        let lengths = &mut self.generics.lengths;
        match argument {
            TemplateArgument::Value(value) => *value as u64,
            TemplateArgument::Name(name) => {
                let position = lengths.iter().position(|known| known == name).unwrap_or(lengths.len());
                lengths.extend((position == lengths.len()).then(|| name.clone()));
                FIRST_PARAMETER_LENGTH + position as u64
            }
            TemplateArgument::Type(_) => 0,
        }
    }

    pub(super) fn length_argument(&self, length: u64) -> TemplateArgument {
        let name = self.generics.length_name(length).cloned();
        name.map_or(TemplateArgument::Value(length.into()), TemplateArgument::Name)
    }

    /// The arguments of a generic struct or of a library template.
    pub(super) fn arguments_of(&self, id: RecordId) -> &[TemplateArgument] {
        match (self.generics.of_record(id), &self.program[id].declaration) {
            (Some(instance), _) => &instance.arguments,
            (None, Declaration { mapping: Some(mapping), template_arguments, .. })
                if mapping::has(mapping, &["C"]) =>
            {
                template_arguments
            }
            _ => &[],
        }
    }

    /// The same struct or library template with other arguments.
    pub(super) fn with_arguments(&mut self, id: RecordId, arguments: Vec<TemplateArgument>) -> RecordId {
        if let Some(mapping) = self.program[id].declaration.mapping.clone() {
            let key = (mapping, arguments);
            return self.mapped_records.get(&key).copied().unwrap_or_else(|| {
                let mut record = self.program[id].clone();
                record.declaration.template_arguments = key.1.clone();
                let id = self.add_record(record);
                self.mapped_records.insert(key, id);
                id
            });
        }
        let instance = Instance { generic: self.generics.printed_record(id), arguments };
        self.records.get(&instance).copied().unwrap_or_else(|| {
            let binding =
                Binding::new(self.generics.record_parameters(instance.generic), &instance.arguments);
            let mut record = self.program[instance.generic].clone();
            record.fields.iter_mut().for_each(|field| field.ty = self.substituted(&field.ty, &binding));
            let id = self.add_record(record);
            self.add_record_instance(id, instance);
            id
        })
    }

    pub(super) fn add_record_instance(&mut self, id: RecordId, instance: Instance<RecordId>) {
        self.records.insert(instance.clone(), id);
        self.generics.records.insert(id, instance);
        if self.is_generic(&Type::Record(id)) {
            self.generics.open_records.insert(id);
        }
    }

    /// The names of the parameters in a type.
    pub(super) fn parameters_in(&self, ty: &Type) -> Vec<String> {
        match ty {
            _ if let Some(name) = self.generics.parameter_name(ty) => vec![name.clone()],
            Type::Pointer(pointer) => self.parameters_in(&pointer.pointee),
            Type::Array(element, length) => self
                .parameters_in(element)
                .into_iter()
                .chain(self.generics.length_name(*length).cloned())
                .collect(),
            Type::Record(id) => {
                self.arguments_of(*id).iter().flat_map(|it| self.parameters_in_argument(it)).collect()
            }
            _ => Vec::new(),
        }
    }

    pub(super) fn parameters_in_argument(&self, argument: &TemplateArgument) -> Vec<String> {
        match argument {
            TemplateArgument::Type(ty) => self.parameters_in(ty),
            TemplateArgument::Name(name) => vec![name.clone()],
            TemplateArgument::Value(_) => Vec::new(),
        }
    }

    pub(super) fn is_generic(&self, ty: &Type) -> bool {
        !self.parameters_in(ty).is_empty()
    }

    pub(super) fn substituted_argument(
        &mut self,
        argument: &TemplateArgument,
        binding: &Binding,
    ) -> TemplateArgument {
        match argument {
            TemplateArgument::Type(ty) => TemplateArgument::Type(self.substituted(ty, binding)),
            TemplateArgument::Name(name) => binding.get(name).unwrap_or(argument).clone(),
            TemplateArgument::Value(_) => argument.clone(),
        }
    }

    /// A type with arguments in the place of its parameters.
    pub(super) fn substituted(&mut self, ty: &Type, binding: &Binding) -> Type {
        match ty {
            _ if let Some(TemplateArgument::Type(ty)) =
                self.generics.parameter_name(ty).and_then(|it| binding.get(it)) =>
            {
                ty.clone()
            }
            Type::Pointer(pointer) => self.substituted(&pointer.pointee, binding).pointer(pointer.is_const),
            Type::Array(element, length) => {
                let length = self.substituted_argument(&self.length_argument(*length), binding);
                Type::Array(Box::new(self.substituted(element, binding)), self.length(&length))
            }
            Type::Record(id) if !self.arguments_of(*id).is_empty() => {
                let arguments = self.arguments_of(*id).to_vec();
                let arguments = arguments.iter().map(|it| self.substituted_argument(it, binding)).collect();
                Type::Record(self.with_arguments(*id, arguments))
            }
            _ => ty.clone(),
        }
    }

    /// A type with parameters in the place of the arguments that a binding gives them.
    pub(super) fn abstracted(&mut self, ty: &Type, binding: &Binding) -> Type {
        self.abstracted_in_turn(ty, &mut binding.clone(), &mut std::iter::empty())
    }

    /// The type that a declaration's text spells, if the parameters that it names can stand in it.
    pub(super) fn as_written(&mut self, ty: &Type, text: &str, binding: &Binding) -> Option<Type> {
        let named = binding.named_in(text);
        let result = self.abstracted_in_turn(ty, &mut named.clone(), &mut dimensions(text));
        let found = self.parameters_in(&result);
        // An array that has become a `Vec` has lost its length.
        let may_vanish = |parameter: &Parameter| dimensions(text).any(|length| length == parameter.written);
        named
            .0
            .iter()
            .all(|(parameter, _)| found.contains(&parameter.name) || may_vanish(parameter))
            .then_some(result)
    }

    /// The first parameter with this argument. It then goes last, so that `Matrix<2, 2>` names two.
    fn take_turn(
        &mut self,
        binding: &mut Binding,
        fits: impl Fn(&Parameter, &TemplateArgument) -> bool,
    ) -> Option<TemplateArgument> {
        let position = binding.0.iter().position(|(parameter, argument)| fits(parameter, argument))?;
        let symbol = self.symbol(&binding.0[position].0);
        binding.0[position..].rotate_left(1);
        Some(symbol)
    }

    fn abstracted_in_turn(
        &mut self,
        ty: &Type,
        binding: &mut Binding,
        lengths: &mut dyn Iterator<Item = &str>,
    ) -> Type {
        let is_it = |_: &Parameter, argument: &TemplateArgument| matches!(argument, TemplateArgument::Type(it) if it == ty);
        match ty {
            _ if let Some(TemplateArgument::Type(symbol)) = self.take_turn(binding, is_it) => symbol,
            Type::Pointer(pointer) => {
                self.abstracted_in_turn(&pointer.pointee, binding, lengths).pointer(pointer.is_const)
            }
            Type::Array(element, length) => {
                let (written, value) = (lengths.next(), TemplateArgument::Value((*length).into()));
                let symbol = self.take_turn(binding, |parameter, argument| {
                    parameter.kind == ParameterKind::Length
                        && Some(&*parameter.written) == written
                        && *argument == value
                });
                let length = self.length(&symbol.unwrap_or(value));
                Type::Array(Box::new(self.abstracted_in_turn(element, binding, lengths)), length)
            }
            Type::Record(id) if !self.arguments_of(*id).is_empty() => {
                let mut arguments = self.arguments_of(*id).to_vec();
                let taking = self.generics.record_parameters(self.generics.printed_record(*id)).to_vec();
                for (position, slot) in arguments.iter_mut().enumerate() {
                    let kind = taking.get(position).map(|parameter| &parameter.kind);
                    *slot = match &*slot {
                        TemplateArgument::Type(ty) => {
                            TemplateArgument::Type(self.abstracted_in_turn(ty, binding, lengths))
                        }
                        value => {
                            let symbol = self.take_turn(binding, |it, argument| {
                                Some(&it.kind) == kind && argument == value
                            });
                            symbol.unwrap_or_else(|| value.clone())
                        }
                    };
                }
                Type::Record(self.with_arguments(*id, arguments))
            }
            _ => ty.clone(),
        }
    }
}
