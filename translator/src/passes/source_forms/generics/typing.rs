//! Types one instance again, with the template's parameters in the place of its arguments.
//!
//! Declarations say which variables have a parameter's type, and expressions follow from those. Whatever
//! is not known here to work for a parameter must keep the type that it has.

use std::collections::HashSet;

use super::substitution::Binding;
use super::{Bound, Merger, Parameter, ParameterKind};
use crate::ir::query::needs_destroy;
use crate::ir::walk::*;
use crate::ir::*;
use crate::lexer::words;

/// A function whose types name parameters. Conversions from and to those are still casts.
pub struct Generic {
    pub function: Function,
    pub parameters: Vec<Parameter>,
}

pub struct Typing<'a, 'b> {
    pub merger: &'a mut Merger<'b>,
    /// The arguments of the instance.
    pub binding: Binding,
    pub parameters: Vec<Parameter>,
    /// Whether a cast that nothing else speaks for is taken to be one to a parameter.
    pub is_eager: bool,
    pub on_device: bool,
    /// The type of each variable that is declared by now.
    pub locals: Vec<Option<Type>>,
    written: Vec<Option<Option<Type>>>,
    pub originals: &'a [Local],
    result: Type,
    pub used: HashSet<String>,
    has_failed: bool,
}

pub fn is_number(ty: &Type) -> bool {
    matches!(ty, Type::Int(IntType { bits: ..=64, .. }) | Type::F32 | Type::F64)
}

/// Whether an expression takes its type from its surroundings.
pub fn is_flexible(expr: &Expr) -> bool {
    match &expr.kind {
        ExprKind::Unary(UnaryOp::Negate, inner) | ExprKind::Temporary(inner) | ExprKind::AddressOf(inner) => {
            is_flexible(inner)
        }
        ExprKind::Cast(_) => expr.ty.as_pointer().is_none(),
        kind => matches!(kind, ExprKind::Int(..) | ExprKind::Float(_) | ExprKind::Zero),
    }
}

impl Merger<'_> {
    /// The first `shared` parameters of the binding are those of the function's struct.
    pub(super) fn generalize(
        &mut self,
        model: FunctionId,
        template: &Template,
        binding: Binding,
        shared: usize,
        is_eager: bool,
    ) -> Option<Generic> {
        let mut function = self.program[model].clone();
        let class = function.role.record().map(|record| {
            let count = self.program[record].declaration.template_arguments.len();
            let own = binding.0.iter().filter(|(parameter, _)| parameter.position < count);
            Binding(own.cloned().collect())
        });
        let mut written_type = |name: &str, turn: usize, ty: &Type| match &class {
            Some(class) if name == "this" => Some(Some(self.abstracted(ty, class))),
            _ => {
                let text =
                    template.written_types.get(name).and_then(|texts| texts.get(turn).or(texts.last()))?;
                // A function without a result may have been given its out-parameter as one.
                let is_inferred =
                    text.trim() == "void" || words(text).any(|word| matches!(word, "auto" | "decltype"));
                (!is_inferred).then(|| self.as_written(ty, text, &binding))
            }
        };
        let result_name = if matches!(function.role, Role::Constructor(_)) { "this" } else { "" };
        let result = written_type(result_name, 0, &function.result);
        let object = function.role.record().and_then(|record| written_type("this", 0, &Type::Record(record)));
        let written = function.locals.iter().enumerate().map(|(index, local)| {
            let turn = function.locals[..index].iter().filter(|other| other.name == local.name).count();
            let is_added = local.name.is_empty() && !function.parameters.contains(&LocalId(index));
            written_type(&local.name, turn + usize::from(local.name.is_empty()), &local.ty)
                .filter(|_| !is_added)
        });
        let written = written.collect();

        let on_device = self.devices.runs(model);
        let mut parameters: Vec<Parameter> =
            binding.0.iter().map(|(parameter, _)| parameter.clone()).collect();
        for parameter in parameters.iter_mut().filter(|parameter| parameter.kind == ParameterKind::Type) {
            parameter.bounds.insert(if on_device { Bound::Device } else { Bound::Storable });
        }
        let result = result.unwrap_or_else(|| Some(self.abstracted(&function.result, &binding)))?;
        let (locals, originals) = (vec![None; function.locals.len()], &function.locals.clone());
        let used = parameters[..shared].iter().map(|parameter| parameter.name.clone()).collect();
        let mut typing = Typing {
            merger: self,
            binding,
            parameters,
            is_eager,
            on_device,
            locals,
            written,
            originals,
            result,
            used,
            has_failed: false,
        };
        typing.note(&typing.result.clone())?;
        for &parameter in &function.parameters {
            typing.declare(parameter, None)?;
        }
        typing.list(&mut function.body.as_mut()?.statements);
        let Typing { mut parameters, locals, result, used, has_failed, .. } = typing;

        for (local, ty) in function.locals.iter_mut().zip(locals) {
            if let Some(ty) = ty.filter(|ty| *ty != local.ty) {
                (local.ty, local.spelling) = (ty, Spelling::Canonical);
            }
        }
        if result != function.result {
            (function.result, function.result_spelling) = (result, Spelling::Canonical);
        }
        if let Some(Some(Type::Record(record))) = object {
            function.role = function.role.of_record(record);
        }
        parameters.retain(|parameter| used.contains(&parameter.name));
        let is_ambiguous = |it: &Parameter| {
            it.bounds.contains(&Bound::Extremes) && it.bounds.contains(&Bound::AtomicInteger)
        };
        (!has_failed && !parameters.is_empty() && !parameters.iter().any(is_ambiguous))
            .then_some(Generic { function, parameters })
    }
}

impl Typing<'_, '_> {
    /// The type in the instance.
    pub fn concrete(&mut self, ty: &Type) -> Type {
        self.merger.substituted(ty, &self.binding)
    }

    pub fn is_parameter(&self, ty: &Type) -> bool {
        self.merger.generics.is_parameter(ty)
    }

    /// Asks a trait of a type. Only a parameter, or a type that names none, can be asked.
    pub fn require(&mut self, ty: &Type, bound: Bound) -> Option<()> {
        self.merger.require(ty, bound, &mut self.parameters)
    }

    /// Notes that the function names a type.
    pub fn note(&mut self, ty: &Type) -> Option<()> {
        self.used.extend(self.merger.parameters_in(ty));
        self.merger.require_for_type(ty, &mut self.parameters)
    }

    /// A type of which nothing is known but that it may name the parameters.
    pub fn guess(&mut self, ty: &Type) -> Type {
        let locals = self.locals.iter().zip(self.originals).filter(|_| matches!(ty, Type::Array(..)));
        let known = locals.filter(|(_, original)| original.ty == *ty).find_map(|(known, _)| known.clone());
        known.unwrap_or_else(|| self.merger.abstracted(ty, &self.binding))
    }

    /// Only each instance of a struct has its special members as an `Object`.
    pub fn can_own(&self, ty: &Type) -> bool {
        let is_mapped =
            matches!(ty, Type::Record(id) if self.merger.program[*id].declaration.mapping.is_some());
        is_mapped || !self.merger.is_generic(ty) || !needs_destroy(self.merger.program, ty)
    }

    fn declare(&mut self, local: LocalId, value: Option<&mut Expr>) -> Option<()> {
        let Local { ty: original, kind, .. } = &self.originals[local.0];
        let ty = match (self.written[local.0].clone(), value) {
            (Some(ty), Some(length)) if *kind == LocalKind::VariableArray => self.keep(length).and(ty)?,
            (Some(ty), value) => {
                let ty = ty?;
                value.map_or(Some(()), |value| self.check(value, &ty, true))?;
                ty
            }
            (None, Some(value)) if value.ty == *original => {
                self.infer(value, None).map(|()| value.ty.clone())?
            }
            (None, Some(value)) => self.check(value, original, true).map(|()| original.clone())?,
            (None, None) if is_number(original) && !self.is_eager => original.clone(),
            (None, None) => self.guess(original),
        };
        self.note(&ty)?;
        let is_fine = *kind != LocalKind::Variable || self.can_own(&ty);
        self.locals[local.0] = Some(ty);
        is_fine.then_some(())
    }

    /// Types an expression that must keep the type that it has.
    pub fn keep(&mut self, expr: &mut Expr) -> Option<()> {
        let ty = expr.ty.clone();
        self.check(expr, &ty, true)
    }

    pub fn check(&mut self, expr: &mut Expr, wanted: &Type, may_convert: bool) -> Option<()> {
        self.infer(expr, Some(wanted))?;
        self.settle(expr, wanted, may_convert)
    }

    /// Gives a typed expression another type that is the same in the instance.
    pub fn settle(&mut self, expr: &mut Expr, wanted: &Type, may_convert: bool) -> Option<()> {
        let pointees = expr
            .ty
            .as_pointer()
            .zip(wanted.as_pointer())
            .map(|(from, to)| (from.pointee.clone(), &to.pointee));
        // An assignment is a statement, whatever its type.
        if expr.ty == *wanted
            || matches!(expr.kind, ExprKind::Assign(..) | ExprKind::Update(_))
            || !self.merger.is_generic(&expr.ty) && !self.merger.is_generic(wanted)
            || pointees.as_ref().is_some_and(|(from, to)| from == *to || **to == Type::Void)
        {
            return Some(());
        }
        self.note(wanted)?;
        let (is_numeric, is_flexible) = (is_number(&self.concrete(wanted)), is_flexible(expr));
        match &mut expr.kind {
            ExprKind::Zero if !is_numeric => {}
            ExprKind::Cast(inner) if inner.ty == *wanted => *expr = take(inner),
            ExprKind::Cast(inner) => {
                let from = inner.ty.clone();
                self.allow_cast(&from, wanted)?
            }
            ExprKind::Temporary(value) | ExprKind::Sequence(_, value) => {
                self.settle(value, wanted, may_convert)?
            }
            ExprKind::AddressOf(place) if matches!(place.kind, ExprKind::Temporary(_)) => {
                self.settle(place, pointees?.1, may_convert)?
            }
            ExprKind::Conditional(_, then, otherwise) => {
                self.settle(then, wanted, may_convert).and(self.settle(otherwise, wanted, may_convert))?
            }
            ExprKind::Aggregate(parts) => {
                let types = self.part_types(wanted, parts.len())?;
                parts.iter_mut().zip(&types).try_for_each(|(part, ty)| self.settle(part, ty, may_convert))?;
            }
            _ if is_numeric && (may_convert || is_flexible) => {
                self.allow_cast(&expr.ty.clone(), wanted)?;
                // `0.1f` was most likely written `0.1`; the comparison tells.
                if let (ExprKind::Float(value), Type::F32) = (&mut expr.kind, &expr.ty) {
                    (*value, expr.ty) = (format!("{:?}", *value as f32).parse().ok()?, Type::F64);
                }
                let at = expr.at;
                *expr = Expr::new(ExprKind::Cast(Box::new(take(expr))), wanted.clone(), at);
            }
            _ => return None,
        }
        expr.ty = wanted.clone();
        Some(())
    }

    pub fn allow_cast(&mut self, from: &Type, to: &Type) -> Option<()> {
        let is_scalar = |ty: &Type| is_number(ty) || *ty == Type::Bool || self.is_parameter(ty);
        if is_scalar(from) && is_scalar(to) {
            return self.require(from, Bound::Number).and(self.require(to, Bound::Number));
        }
        // Adding `const` to a reference must not turn a parameter into the type that it has in this instance.
        if let (Some(from), Some(to)) = (from.as_pointer(), to.as_pointer())
            && (from.is_const != to.is_const && from.pointee != to.pointee)
            && self.concrete(&from.pointee) == self.concrete(&to.pointee)
        {
            return None;
        }
        let is_address = |ty: &Type| !self.merger.is_generic(ty) || ty.as_pointer().is_some();
        (*to == Type::Void || is_address(from) && is_address(to)).then_some(())
    }

    pub fn part_types(&self, whole: &Type, count: usize) -> Option<Vec<Type>> {
        match whole {
            Type::Array(_, length) if self.merger.generics.length_name(*length).is_some() && count > 0 => {
                None
            }
            Type::Array(element, _) => Some(vec![(**element).clone(); count]),
            Type::Record(id)
                if self.merger.program[*id].declaration.mapping.is_none()
                    || !self.merger.is_generic(whole) =>
            {
                Some(self.merger.program[*id].fields.iter().map(|field| field.ty.clone()).collect())
            }
            _ => (!self.merger.is_generic(whole)).then(|| vec![whole.clone(); count]),
        }
    }
}

impl VisitMut for Typing<'_, '_> {
    fn expr(&mut self, expr: &mut Expr) {
        self.has_failed = self.has_failed || self.keep(expr).is_none();
    }

    fn stmt(&mut self, stmt: &mut Stmt) {
        let outcome = match &mut stmt.kind {
            _ if self.has_failed => None,
            StmtKind::Let(local, value) => self.declare(*local, value.as_mut()),
            StmtKind::Expr(expr) => self.infer(expr, None),
            StmtKind::Return(Some(value)) => self.check(value, &self.result.clone(), true),
            _ => return walk_stmt_mut(self, stmt),
        };
        self.has_failed |= outcome.is_none();
    }
}
