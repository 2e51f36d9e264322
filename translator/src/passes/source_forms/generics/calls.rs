//! Types the calls in a generic function.

use super::substitution::Binding;
use super::typing::{Typing, is_flexible};
use super::{Instance, Merger, Parameter, ParameterKind};
use crate::ir::*;

impl Merger<'_> {
    /// A function with another signature.
    pub(super) fn retyped(
        &mut self,
        id: FunctionId,
        mut change: impl FnMut(&mut Self, &Type) -> Type,
    ) -> Function {
        let Function { declaration, parameters, locals, body, .. } = &self.program[id];
        let mut function = Function {
            declaration: declaration.clone(),
            parameters: parameters.clone(),
            locals: locals.clone(),
            body: body.as_ref().map(|_| self.deferring_to(id)),
            result: self.program[id].result.clone(),
            result_spelling: Spelling::Canonical,
            ..self.program[id]
        };
        function.locals.iter_mut().for_each(|local| local.ty = change(self, &local.ty));
        function.result = change(self, &function.result);
        if let Some(Type::Record(record)) =
            function.role.record().map(|record| change(self, &Type::Record(record)))
        {
            function.role = function.role.of_record(record);
        }
        function
    }

    fn function_for(&mut self, instance: Instance<FunctionId>) -> FunctionId {
        self.functions.get(&instance).copied().unwrap_or_else(|| {
            let binding =
                Binding::new(self.generics.function_parameters(instance.generic), &instance.arguments);
            let function = self.retyped(instance.generic, |this, ty| this.substituted(ty, &binding));
            let id = self.add_function(function, instance.generic);
            self.add_function_instance(id, instance);
            id
        })
    }

    /// Collects what a type has in the place of each parameter of a pattern.
    fn unify(&self, pattern: &Type, ty: &Type, found: &mut Vec<(String, TemplateArgument)>) {
        match (pattern, ty) {
            _ if let Some(name) = self.generics.parameter_name(pattern) => {
                found.push((name.clone(), TemplateArgument::Type(ty.clone())))
            }
            (Type::Pointer(pattern), Type::Pointer(pointer)) => {
                self.unify(&pattern.pointee, &pointer.pointee, found)
            }
            (Type::Array(pattern, symbol), Type::Array(element, length)) => {
                found.extend(
                    self.generics.length_name(*symbol).map(|it| (it.clone(), self.length_argument(*length))),
                );
                self.unify(pattern, element, found);
            }
            (Type::Record(pattern), Type::Record(id)) => {
                for pair in self.arguments_of(*pattern).iter().zip(self.arguments_of(*id)) {
                    match pair {
                        (TemplateArgument::Type(pattern), TemplateArgument::Type(ty)) => {
                            self.unify(pattern, ty, found)
                        }
                        (TemplateArgument::Name(name), argument) => {
                            found.push((name.clone(), argument.clone()))
                        }
                        _ => {}
                    }
                }
            }
            _ => {}
        }
    }
}

impl Typing<'_, '_> {
    /// Types a call, changes its callee to one that takes those types, and gives the result's type.
    pub fn call(
        &mut self,
        callee: &mut FunctionId,
        arguments: &mut [Expr],
        original: &Type,
        hint: Option<&Type>,
    ) -> Option<Type> {
        let originals: Vec<Type> = arguments.iter().map(|argument| argument.ty.clone()).collect();
        arguments.iter_mut().try_for_each(|argument| self.infer(argument, None))?;
        let before = self.merger.program[*callee].result.clone();
        if let Some(instance) = self.merger.generics.of_function(*callee).cloned() {
            *callee = self.instance_for(instance, arguments, hint)?;
        } else if self.merger.program[*callee].body.is_none() {
            *callee = self.library_callee(*callee, arguments, hint)?;
        }
        let function = &self.merger.program[*callee];
        // Another instance of a template that is not merged would be another function.
        let class = function.role.record().map(|record| &self.merger.program[record].declaration);
        let is_instance =
            class.into_iter().chain([&function.declaration]).any(|it| !it.template_arguments.is_empty());
        let may_convert = function.body.is_none() || !is_instance;
        let parameters = function.parameters.iter().map(|&parameter| function[parameter].ty.clone());
        let wanted: Vec<Type> =
            parameters.chain(originals.into_iter().skip(function.parameters.len())).collect();
        // The call of a function that has gained a `Result` keeps the type that it had.
        let result = match (&function.result, before == *original) {
            (result, true) => result.clone(),
            (result, false) if !self.merger.is_generic(result) => original.clone(),
            (Type::Record(wrapper), false)
                if let [TemplateArgument::Type(ty)] = self.merger.arguments_of(*wrapper) =>
            {
                ty.clone()
            }
            _ => return None,
        };
        arguments
            .iter_mut()
            .zip(&wanted)
            .try_for_each(|(argument, ty)| self.settle(argument, ty, may_convert))?;
        Some(result)
    }

    fn instance_for(
        &mut self,
        instance: Instance<FunctionId>,
        values: &[Expr],
        hint: Option<&Type>,
    ) -> Option<FunctionId> {
        let (generic, mut found) = (&self.merger.program[instance.generic], Vec::new());
        for (&parameter, value) in generic.parameters.iter().zip(values) {
            if !is_flexible(value) || self.merger.is_generic(&value.ty) {
                self.merger.unify(&generic[parameter].ty, &value.ty, &mut found);
            }
        }
        let from_arguments = found.len();
        hint.inspect(|hint| self.merger.unify(&generic.result, hint, &mut found));

        let mut arguments = Vec::new();
        let parameters = self.merger.generics.function_parameters(instance.generic).to_vec();
        for (parameter, concrete) in parameters.iter().zip(instance.arguments) {
            let own = |list: &[(String, TemplateArgument)]| {
                let own = list
                    .iter()
                    .filter(|(name, _)| *name == parameter.name)
                    .map(|(_, argument)| argument.clone());
                own.max_by_key(|argument| self.merger.parameters_in_argument(argument).len())
            };
            let known = own(&found[..from_arguments]).or_else(|| own(&found[from_arguments..]));
            let argument = known.unwrap_or_else(|| self.guess_argument(parameter, &concrete));
            let is_same = self.merger.substituted_argument(&argument, &self.binding) == concrete;
            is_same.then(|| self.hand_over(&argument, parameter))??;
            arguments.push(argument);
        }
        Some(self.merger.function_for(Instance { generic: instance.generic, arguments }))
    }

    /// An argument that was written out: most likely a parameter of the caller, and one of the same name.
    fn guess_argument(&mut self, taker: &Parameter, concrete: &TemplateArgument) -> TemplateArgument {
        let equal = self.binding.0.iter().filter(|(_, argument)| argument == concrete).map(|(own, _)| own);
        match (equal.min_by_key(|own| own.name != taker.name), concrete) {
            (Some(own), _) => self.merger.symbol(own),
            (None, TemplateArgument::Type(ty)) => TemplateArgument::Type(self.guess(ty)),
            (None, _) => concrete.clone(),
        }
    }

    fn hand_over(&mut self, argument: &TemplateArgument, taker: &Parameter) -> Option<()> {
        match argument {
            TemplateArgument::Type(ty) => {
                self.note(ty)?;
                taker.bounds.iter().try_for_each(|&bound| self.require(ty, bound))
            }
            TemplateArgument::Name(name) => {
                self.used.insert(name.clone());
                let is_it = |own: &Parameter| {
                    own.name == *name && own.kind == taker.kind && own.kind != ParameterKind::Type
                };
                self.parameters.iter().any(is_it).then_some(())
            }
            TemplateArgument::Value(_) => Some(()),
        }
    }
}
