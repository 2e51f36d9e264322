//! Chooses the generic functions that stand for the most instances of each function template.

use std::collections::HashMap;

use super::parameters::{arguments_for, as_lengths, other_arguments};
use super::substitution::Binding;
use super::typing::Generic;
use super::{Instance, MOST_MODELS, Merger, Parameter, ParameterKind, families, grouped};
use crate::ir::walk::{EachExpr, Visit};
use crate::ir::*;

/// A generic function and the instances that it stands for.
struct Plan {
    generic: Generic,
    model: FunctionId,
    members: Vec<FunctionId>,
}

impl Merger<'_> {
    /// The arguments of an instance, with those of its class first.
    fn all_arguments(&self, id: FunctionId) -> Vec<TemplateArgument> {
        let class = self.program[id].role.record().map(|record| &self.program[record].declaration);
        class
            .into_iter()
            .chain([&self.program[id].declaration])
            .flat_map(|it| it.template_arguments.clone())
            .collect()
    }

    fn binding(&self, id: FunctionId, parameters: &[Parameter]) -> Binding {
        Binding::new(parameters, &arguments_for(parameters, &self.all_arguments(id)))
    }

    /// The struct in whose `impl` a function stands.
    fn class(&self, id: FunctionId) -> Option<RecordId> {
        self.program[id].role.record().filter(|&record| self.program[record].declaration.mapping.is_none())
    }

    pub(super) fn merge_functions(&mut self) {
        let instances = (0..self.program.functions.len()).map(FunctionId).filter(|&id| {
            let template = self.program.origins.templates.get(&self.program[id].declaration.at);
            self.program[id].body.is_some()
                && template.is_some_and(|it| it.parameters.len() == self.all_arguments(id).len())
        });
        let mut families = families(instances.map(|id| {
            let Declaration { at, name, .. } = &self.program[id].declaration;
            // A constructor is named after its class, with the arguments.
            (id, *at, name.split('<').next().unwrap_or(name).to_owned())
        }));
        let positions =
            families.iter().enumerate().flat_map(|(at, family)| family.iter().map(move |&id| (id, at)));
        let positions: HashMap<FunctionId, usize> = positions.collect();
        for position in 0..families.len() {
            self.merge_with_callees(position, &mut families, &positions);
        }
    }

    fn merge_with_callees(
        &mut self,
        position: usize,
        families: &mut [Vec<FunctionId>],
        positions: &HashMap<FunctionId, usize>,
    ) {
        let (family, mut callees) = (std::mem::take(&mut families[position]), Vec::new());
        for body in family.iter().flat_map(|&id| &self.program[id].body) {
            EachExpr(|expr| match &expr.kind {
                ExprKind::Call(callee, _) => callees.extend(positions.get(callee).copied()),
                ExprKind::Launch(launch) => callees.extend(positions.get(&launch.kernel).copied()),
                _ => {}
            })
            .list(&body.statements);
        }
        callees.into_iter().for_each(|callee| self.merge_with_callees(callee, families, positions));
        let key = |id: FunctionId| self.class(id).map(|record| self.generics.printed_record(record));
        let is_alone = family.len() == 1;
        for group in grouped(&family, key) {
            self.best_plans(&group, is_alone).into_iter().for_each(|plan| self.carry_out(plan));
        }
    }

    /// The sets of parameters to try, the most general first. Those of a generic struct are in each.
    fn parameter_sets(&self, group: &[FunctionId], template: &Template) -> (usize, Vec<Vec<Parameter>>) {
        let lists: Vec<_> = group.iter().map(|&id| self.all_arguments(id)).collect();
        let class = self.class(group[0]);
        let shared =
            class.map_or(&[][..], |it| self.generics.record_parameters(self.generics.printed_record(it)));
        let first_own = class.map_or(0, |record| self.program[record].declaration.template_arguments.len());
        let mut own = self.candidates(template, &lists);
        own.retain(|it| it.position >= first_own && shared.iter().all(|other| other.name != it.name));
        let is_constant = |it: &Parameter| it.kind != ParameterKind::Type;
        let is_number = |it: &Parameter| {
            lists.iter().all(|list| {
                matches!(list[it.position], TemplateArgument::Type(Type::Int(_) | Type::F32 | Type::F64))
            })
        };
        let tests: [&dyn Fn(&Parameter) -> bool; 5] =
            [&|_| true, &|it| is_constant(it) || is_number(it), &is_constant, &is_number, &|_| false];
        let mut sets: Vec<Vec<Parameter>> = Vec::new();
        let choices = [as_lengths(&own, &lists), own];
        for (test, own) in tests.iter().flat_map(|test| choices.iter().rev().map(move |own| (test, own))) {
            let set: Vec<Parameter> =
                shared.iter().chain(own.iter().filter(|it| test(it))).cloned().collect();
            if !set.is_empty() && !sets.contains(&set) {
                sets.push(set);
            }
        }
        (shared.len(), sets)
    }

    fn best_plans(&mut self, group: &[FunctionId], is_alone: bool) -> Vec<Plan> {
        let at = self.program[group[0]].declaration.at;
        let template = self.program.origins.templates[&at].clone();
        let (shared, sets) = self.parameter_sets(group, &template);
        // Generic code for one instance is worth having if it is the program's own template.
        let fewest = if shared > 0 || is_alone && !self.program[at.file].is_library { 1 } else { 2 };
        let saved = |plans: &[Plan]| plans.iter().map(|plan| plan.members.len() - 1).sum::<usize>();
        let (mut best, mut fingerprints) = (Vec::new(), HashMap::new());
        for parameters in sets {
            let mut plans = Vec::new();
            for mut rest in grouped(group, |id| other_arguments(&parameters, &self.all_arguments(id))) {
                let fewest = if group.len() == 1 { fewest } else { 2 };
                while rest.len() >= fewest
                    && let Some(plan) = self.plan(&rest, &template, &parameters, shared, &mut fingerprints)
                    && plan.members.len() >= fewest
                {
                    rest.retain(|id| !plan.members.contains(id));
                    plans.push(plan);
                }
            }
            if best.is_empty() || saved(&plans) > saved(&best) {
                best = plans;
            }
            if matches!(&best[..], [only] if only.members.len() == group.len()) {
                break;
            }
        }
        best
    }

    /// The generic function that stands for the most of a group.
    fn plan(
        &mut self,
        group: &[FunctionId],
        template: &Template,
        parameters: &[Parameter],
        shared: usize,
        fingerprints: &mut HashMap<FunctionId, Option<String>>,
    ) -> Option<Plan> {
        // `float` shows the most conversions, and `int` is the most easily taken for a parameter.
        let rank = |argument: &TemplateArgument| match argument {
            TemplateArgument::Type(Type::F32) => 0,
            TemplateArgument::Type(Type::Int(_)) | TemplateArgument::Value(..=1) => 2,
            _ => 1,
        };
        let mut models = group.to_vec();
        models.sort_by_cached_key(|&id| {
            (!self.devices.runs(id), self.all_arguments(id).iter().map(rank).sum::<u32>())
        });
        let mut best: Option<Plan> = None;
        for (model, is_eager) in models.into_iter().take(MOST_MODELS).flat_map(|id| [(id, false), (id, true)])
        {
            let binding = self.binding(model, parameters);
            let Some(generic) = self.generalize(model, template, binding, shared, is_eager) else { continue };
            let mut members = group.to_vec();
            members.retain(|&id| {
                let (binding, runs) = (self.binding(id, &generic.parameters), |id| self.devices.runs(id));
                if runs(id) && !runs(model) || !self.meets_bounds(&binding) {
                    return false;
                }
                let own = fingerprints
                    .entry(id)
                    .or_insert_with(|| self.fingerprint(self.program[id].clone(), id, &Binding::default()));
                own.is_some() && *own == self.fingerprint(generic.function.clone(), model, &binding)
            });
            if members.contains(&model) && best.as_ref().is_none_or(|best| members.len() > best.members.len())
            {
                best = Some(Plan { generic, model, members });
            }
            if best.as_ref().is_some_and(|best| best.members.len() == group.len()) {
                break;
            }
        }
        best
    }

    fn carry_out(&mut self, Plan { generic: Generic { mut function, parameters }, model, members }: Plan) {
        self.spell(&mut function, &parameters);
        let first_own = self.all_arguments(model).len() - function.declaration.template_arguments.len();
        let mut position = first_own..;
        function.declaration.template_arguments.retain(|_| {
            let position = position.next();
            parameters.iter().all(|parameter| Some(parameter.position) != position)
        });
        let id = self.add_function(function, model);
        let symbols = parameters.iter().map(|parameter| self.symbol(parameter)).collect();
        self.add_function_instance(id, Instance { generic: id, arguments: symbols });
        for member in members {
            let arguments = arguments_for(&parameters, &self.all_arguments(member));
            self.add_function_instance(member, Instance { generic: id, arguments });
            self.program[member].body = Some(self.deferring_to(id));
        }
        self.generics.function_parameters.insert(id, parameters);
    }

    /// The body of an instance, which is not printed, but tells analyses that it does what the generic does.
    pub(super) fn deferring_to(&self, generic: FunctionId) -> Block {
        let call = Expr::call(generic, Vec::new(), Type::Void, self.program[generic].declaration.at);
        Block::new(vec![call.statement()])
    }

    pub(super) fn add_function_instance(&mut self, id: FunctionId, instance: Instance<FunctionId>) {
        self.functions.entry(instance.clone()).or_insert(id);
        self.generics.functions.insert(id, instance);
    }
}
