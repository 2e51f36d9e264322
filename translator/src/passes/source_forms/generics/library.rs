//! The library's types and functions that take a type parameter, and what they ask of it.

use super::number_functions::number_function;
use super::typing::{Typing, is_flexible};
use super::{Bound, Merger, Parameter};
use crate::ir::query::without_pointer_casts;
use crate::ir::*;

/// Library types that hold any `Storable`.
const HOLDERS: [&str; 5] = [texts::BUFFER, texts::PINNED, texts::MANAGED, texts::VEC, texts::RESULT];

/// Placeholders that only stand in forms which move elements around.
const ELEMENT_PLACEHOLDERS: [&str; 7] = ["to", "from", "items", "changed", "Path", "work", "enqueue"];

/// Other forms that do.
const MOVING_FORMS: [&str; 13] = [
    texts::PROPAGATE,
    texts::OR_EXIT,
    texts::POINTER,
    texts::DROP,
    texts::COPY_FROM,
    texts::SWAP,
    texts::OK,
    texts::REPEATED_VEC,
    texts::REPEATED_ARRAY,
    texts::EMPTY_VEC,
    texts::FILL_BYTES,
    texts::EACH_VALUE,
    texts::TYPED,
];

/// Whether a form prints its arguments, which gives the same text for an `f32` as for its `f64`.
pub fn prints_floats(mapping: &str) -> bool {
    mapping::has(mapping, &["format"]) || [texts::FIXED, texts::SCIENTIFIC, texts::GENERAL].contains(&mapping)
}

impl Merger<'_> {
    /// Asks a trait of a type. Of a type that is made of parameters, only what memory needs can be asked.
    pub(super) fn require(&self, ty: &Type, bound: Bound, parameters: &mut [Parameter]) -> Option<()> {
        let is_passed_on = matches!(bound, Bound::Storable | Bound::Device);
        if !is_passed_on && !self.generics.is_parameter(ty) {
            return (!self.is_generic(ty)).then_some(());
        }
        let names = self.parameters_in(ty);
        let named = parameters
            .iter_mut()
            .filter(|it| it.kind == super::ParameterKind::Type && names.contains(&it.name));
        named.for_each(|parameter| _ = parameter.bounds.insert(bound));
        Some(())
    }

    /// Asks of the parameters in a type what the type asks of its arguments.
    pub(super) fn require_for_type(&self, ty: &Type, parameters: &mut [Parameter]) -> Option<()> {
        match ty {
            _ if self.generics.is_parameter(ty) || !self.is_generic(ty) => Some(()),
            Type::Pointer(pointer) => self.require_for_type(&pointer.pointee, parameters),
            Type::Array(element, _) => self.require_for_type(element, parameters),
            Type::Record(id) => {
                let taking = self.generics.record_parameters(self.generics.printed_record(*id));
                for (position, argument) in self.arguments_of(*id).iter().enumerate() {
                    let bounds: Vec<Bound> = match self.program[*id].declaration.mapping.as_deref() {
                        None => taking[position].bounds.iter().copied().collect(),
                        Some(texts::VECTOR) => vec![Bound::Object],
                        Some(mapping) => HOLDERS.contains(&mapping).then(|| vec![Bound::Storable])?,
                    };
                    if let TemplateArgument::Type(ty) = argument {
                        self.require_for_type(ty, parameters)?;
                        bounds.into_iter().try_for_each(|bound| self.require(ty, bound, parameters))?;
                    }
                }
                Some(())
            }
            _ => None,
        }
    }

    /// What a pointer points to, or an array or a library type holds; else the type itself.
    pub(super) fn element_of(&self, ty: &Type) -> Type {
        match ty {
            Type::Pointer(pointer) if matches!(pointer.pointee, Type::Array(..) | Type::Record(_)) => {
                self.element_of(&pointer.pointee)
            }
            Type::Pointer(pointer) => pointer.pointee.clone(),
            Type::Array(element, _) => self.element_of(element),
            Type::Record(id) if self.program[*id].declaration.mapping.is_some() => {
                match self.arguments_of(*id) {
                    [TemplateArgument::Type(element)] => self.element_of(element),
                    _ => ty.clone(),
                }
            }
            _ => ty.clone(),
        }
    }

    /// A type with another in the place of each `old` in it.
    fn exchanged(&mut self, ty: &Type, old: &Type, new: &Type) -> Type {
        match ty {
            _ if ty == old => new.clone(),
            Type::Pointer(pointer) => self.exchanged(&pointer.pointee, old, new).pointer(pointer.is_const),
            Type::Array(element, length) => Type::Array(Box::new(self.exchanged(element, old, new)), *length),
            Type::Record(id) if self.program[*id].declaration.mapping.is_some() => {
                match self.arguments_of(*id) {
                    [TemplateArgument::Type(element)] => {
                        let element = self.exchanged(&element.clone(), old, new);
                        Type::Record(self.with_arguments(*id, vec![TemplateArgument::Type(element)]))
                    }
                    _ => ty.clone(),
                }
            }
            _ => ty.clone(),
        }
    }
}

impl Typing<'_, '_> {
    /// The library function for these arguments: the same one, if it must be given what it always takes.
    pub fn library_callee(
        &mut self,
        id: FunctionId,
        arguments: &[Expr],
        hint: Option<&Type>,
    ) -> Option<FunctionId> {
        let Function { declaration, role, .. } = &self.merger.program[id];
        let mapping = declaration.mapping.clone().unwrap_or_default();
        let is_moving = mapping::has(&mapping, &ELEMENT_PLACEHOLDERS)
            || MOVING_FORMS.contains(&&*mapping)
            || MOVING_FORMS.contains(&mapping.trim_end_matches('?'));
        let is_vector = |record: RecordId| {
            self.merger.program[record].declaration.mapping.as_deref() == Some(texts::VECTOR)
        };
        let function = if mapping.is(Mark::Foreign) {
            None
        } else if role.record().is_some_and(is_vector) {
            self.vector_member(id, arguments, hint)
        } else if declaration.name.is_empty()
            && is_moving
            && !matches!(&*mapping, texts::SORT | texts::SORT_BY)
        {
            self.moving_form(id, &mapping, arguments, hint)?
        } else if prints_floats(&mapping) {
            self.printing(id, arguments)
        } else if declaration.is_cuda_runtime()
            && mapping.is(Mark::Allocates)
            && mapping::takes_as(&mapping, 0, &["out"])
        {
            self.allocating(id, arguments)
        } else if let Some((bounds, position)) = number_function(&mapping) {
            self.on_numbers(id, arguments, bounds, position)?
        } else {
            None
        };
        Some(function.map_or(id, |function| self.merger.add_function(function, id)))
    }

    fn with_parameters(&mut self, id: FunctionId, types: impl Iterator<Item = Option<Type>>) -> Function {
        let mut function = self.merger.program[id].clone();
        for (parameter, ty) in function.parameters.clone().into_iter().zip(types) {
            function[parameter].ty = ty.unwrap_or(function[parameter].ty.clone());
        }
        function
    }

    fn printing(&mut self, id: FunctionId, arguments: &[Expr]) -> Option<Function> {
        let is_float =
            |it: &Expr| self.is_parameter(&it.ty) && matches!(self.concrete(&it.ty), Type::F32 | Type::F64);
        let are_floats: Vec<bool> = arguments.iter().map(is_float).collect();
        are_floats
            .contains(&true)
            .then(|| self.with_parameters(id, are_floats.iter().map(|it| it.then_some(Type::F64))))
    }

    /// The pointer that `cudaMalloc` sets may be of any type.
    fn allocating(&mut self, id: FunctionId, arguments: &[Expr]) -> Option<Function> {
        let out = arguments.first().filter(|out| self.merger.is_generic(&out.ty))?;
        Some(self.with_parameters(id, [Some(out.ty.clone())].into_iter()))
    }

    fn on_numbers(
        &mut self,
        id: FunctionId,
        arguments: &[Expr],
        bounds: &[Bound],
        position: Option<usize>,
    ) -> Option<Option<Function>> {
        let has_it = |at: usize| position.is_none_or(|position| position == at);
        let subjects = arguments.iter().enumerate().filter(|(at, _)| has_it(*at));
        let mut subjects = subjects.map(|(_, argument)| self.merger.element_of(&argument.ty));
        let Some(ty) = subjects.find(|ty| self.is_parameter(ty)) else { return Some(None) };
        // Beside a `double`, an instance for `float` would call the function for `double`.
        let is_wider = |argument: &Expr| argument.ty == Type::F64 && !is_flexible(argument);
        if position.is_none() && arguments[0].ty.as_pointer().is_none() && arguments.iter().any(is_wider) {
            return Some(None);
        }
        bounds.iter().try_for_each(|&bound| self.require(&ty, bound))?;
        let (concrete, mut function) = (self.concrete(&ty), self.merger.program[id].clone());
        for (_, local) in function.locals.iter_mut().enumerate().filter(|(at, _)| has_it(*at)) {
            local.ty = self.merger.exchanged(&local.ty, &concrete, &ty);
        }
        function.result = self.merger.exchanged(&function.result, &concrete, &ty);
        function.declaration.mapping =
            function.declaration.mapping.map(|it| it.with_text(it.replace("wrapping_abs", "abs")));
        Some(Some(function))
    }

    fn vector_member(&mut self, id: FunctionId, arguments: &[Expr], hint: Option<&Type>) -> Option<Function> {
        let is_constructor = matches!(self.merger.program[id].role, Role::Constructor(_));
        let element = self.merger.element_of(if is_constructor { hint? } else { &arguments.first()?.ty });
        let concrete = self.concrete(&element);
        // A size or an answer could not be told from an element.
        let is_clear = !matches!(concrete, Type::Bool | Type::Int(IntType { bits: 64, .. }));
        (is_clear
            && self.is_parameter(&element)
            && self.merger.program[id].declaration.template_arguments.is_empty())
        .then(|| self.merger.retyped(id, |merger, ty| merger.exchanged(ty, &concrete, &element)))
    }

    fn moving_form(
        &mut self,
        id: FunctionId,
        mapping: &str,
        arguments: &[Expr],
        hint: Option<&Type>,
    ) -> Option<Option<Function>> {
        let is_used_as = |kinds: &[&str], at: usize| mapping::takes_as(mapping, at, kinds);
        let is_count = |at: usize| {
            is_used_as(&["len", "count"], at)
                || mapping::split_handling(mapping).0 == texts::FILL_BYTES && at == 1
        };
        let is_value = |at: usize| is_used_as(&["typed", "listed", "suffixed", "type"], at);
        // The length of an array cannot be computed from a parameter.
        if mapping.starts_with('[') && self.merger.is_generic_constant(arguments.last()?, &self.parameters) {
            return None;
        }
        let holders = arguments.iter().enumerate().filter(|(at, _)| !is_count(*at) && !is_value(*at));
        let holders = holders.map(|(_, argument)| &without_pointer_casts(argument).ty).chain(hint);
        let elements: Vec<Type> = holders.map(|ty| self.merger.element_of(ty)).collect();
        let result = self.merger.program[id].result.clone();
        let fallback = (hint.is_none() && elements.is_empty()).then(|| self.guess(&result));
        let fallback = fallback.map(|ty| self.merger.element_of(&ty));
        let element = elements.iter().chain(&fallback).find(|ty| self.merger.is_generic(ty)).cloned();
        let concrete = element.as_ref().map(|element| self.concrete(element));
        // Two sides that are of one type only in this instance.
        if elements
            .iter()
            .any(|other| Some(other) != element.as_ref() && Some(self.concrete(other)) == concrete)
        {
            return None;
        }
        let mut function = self.merger.program[id].clone();
        for (at, (local, argument)) in function.locals.iter_mut().zip(arguments).enumerate() {
            match element.as_ref().zip(concrete.as_ref()) {
                _ if is_count(at) => {}
                Some((element, concrete)) if is_value(at) => {
                    local.ty = self.merger.exchanged(&local.ty, concrete, element)
                }
                _ if !is_value(at) && self.concrete(&argument.ty) == local.ty => {
                    local.ty = argument.ty.clone()
                }
                _ => {}
            }
        }
        let passed_on = arguments
            .first()
            .filter(|_| matches!(mapping, texts::PROPAGATE | texts::OR_EXIT))
            .map(|it| &it.ty);
        function.result = match (passed_on.or(hint), element.as_ref().zip(concrete.as_ref())) {
            _ if matches!(mapping, texts::LENGTH | texts::IS_EMPTY) => result,
            (Some(ty), _) if self.concrete(ty) == result => ty.clone(),
            (_, Some((element, concrete))) => self.merger.exchanged(&result, concrete, element),
            _ => result,
        };
        let has_open_length =
            matches!(function.result, Type::Array(_, it) if self.merger.generics.length_name(it).is_some());
        (!has_open_length || !mapping.starts_with('[')).then_some(Some(function))
    }
}
