//! Says when a generic function, given an instance's arguments, is that instance.
//!
//! Both are brought to one form: without the conversions that these arguments make empty, and without
//! the promotions of small integers that cannot change a result.

use super::Merger;
use super::library::prints_floats;
use super::substitution::Binding;
use super::typing::is_number;
use crate::ir::constant;
use crate::ir::query::assigned_place;
use crate::ir::walk::*;
use crate::ir::*;
use crate::passes::likeness::{Renumber, declared, text_of};

impl Merger<'_> {
    /// Text that is equal for functions that do the same, and whose variables are placed alike.
    pub(super) fn fingerprint(
        &mut self,
        function: Function,
        placed_like: FunctionId,
        binding: &Binding,
    ) -> Option<String> {
        let mut body = function.body?.statements;
        let order: Vec<LocalId> = function.parameters.iter().copied().chain(declared(&body)).collect();
        let mut text =
            format!("{:?}{}", self.substituted(&function.result, binding), function.parameters.len());
        text += &self.placement.returns_vector(placed_like).to_string();
        let mut numbers = vec![LocalId(usize::MAX); function.locals.len()];
        for (number, &id) in order.iter().enumerate() {
            let Local { ty, kind, .. } = &function.locals[id.0];
            let ty = self.substituted(ty, binding);
            let placement = &self.placement;
            text += &format!(
                "{ty:?}{kind:?}{:?}{}",
                placement.holding(placed_like, id),
                placement.is_written(placed_like, id)
            );
            numbers[id.0] = LocalId(number);
        }
        Renumber(|local| numbers[local.0]).list(&mut body);
        let mut normal = Normal { merger: self, binding, is_exact: true };
        normal.list(&mut body);
        normal.is_exact.then(|| text + &text_of(body))
    }

    /// A number that is the same for callees that print the same and take the same.
    fn callee_number(&mut self, id: FunctionId, binding: &Binding) -> FunctionId {
        let text = if let Some(instance) = self.generics.of_function(id).cloned() {
            let arguments: Vec<_> =
                instance.arguments.iter().map(|it| self.substituted_argument(it, binding)).collect();
            format!("{:?}{arguments:?}", instance.generic)
        } else if let Some(mapping) = self.program[id].declaration.mapping.clone() {
            if prints_floats(&mapping) {
                return self.numbered(mapping.to_string());
            }
            let function = self.retyped(id, |this, ty| this.substituted(ty, binding));
            let named =
                function.declaration.template_arguments.iter().filter(|_| mapping::has(&mapping, &["T"]));
            let named: Vec<_> = named.map(|argument| self.substituted_argument(argument, binding)).collect();
            let parameters: Vec<_> = function.locals.iter().map(|local| (&local.ty, local.kind)).collect();
            let Function { role, result, returns_reference, .. } = &function;
            format!(
                "{}{role:?}{result:?}{returns_reference}{parameters:?}{named:?}",
                mapping.replace("wrapping_abs", "abs")
            )
        } else {
            format!("{id:?}")
        };
        self.numbered(text)
    }

    fn numbered(&mut self, text: String) -> FunctionId {
        let next = self.callees.len();
        FunctionId(*self.callees.entry(text).or_insert(next))
    }
}

struct Normal<'a, 'b> {
    merger: &'a mut Merger<'b>,
    binding: &'a Binding,
    /// False if a generic conversion would not do what the printer makes of the instance's.
    is_exact: bool,
}

impl VisitMut for Normal<'_, '_> {
    fn expr(&mut self, expr: &mut Expr) {
        let is_parameter = |ty: &Type| self.merger.generics.is_parameter(ty);
        let is_generic_cast =
            matches!(&expr.kind, ExprKind::Cast(inner) if is_parameter(&inner.ty) || is_parameter(&expr.ty));
        walk_expr_mut(self, expr);
        let (merger, binding) = (&mut *self.merger, self.binding);
        // By now nothing uses the value of an assignment.
        let has_value = match &expr.kind {
            ExprKind::Sequence(_, value) => value.ty != Type::Void,
            _ => assigned_place(expr).is_none(),
        };
        expr.ty = if has_value { merger.substituted(&expr.ty, binding) } else { Type::Void };
        match &mut expr.kind {
            ExprKind::Global(id) if merger.program.origins.is_parameter(&merger.program[*id].declaration) => {
                let name = &merger.program[*id].declaration.name;
                let value = match binding.0.iter().find(|(parameter, _)| parameter.written == *name) {
                    Some((_, TemplateArgument::Value(value))) => Some(*value),
                    _ => constant::integer(merger.program, expr),
                };
                expr.kind = ExprKind::Int(expr.ty.wrap(value.unwrap_or_default()), Radix::Decimal);
            }
            ExprKind::SizeOf(ty, size) => (*ty, *size) = (merger.substituted(ty, binding), 0),
            // An integer is never a NaN, which is all that `Fixed` is there for.
            ExprKind::Call(callee, arguments)
                if merger.program[*callee].declaration.mapping.as_deref() == Some(texts::FIXED)
                    && matches!(&arguments[0].kind, ExprKind::Cast(inner) if matches!(inner.ty, Type::Int(_))) =>
            {
                *expr = take(&mut arguments[0])
            }
            ExprKind::Call(callee, arguments) => {
                if merger.program[*callee].declaration.mapping.as_deref().is_some_and(prints_floats) {
                    let singles = arguments.iter_mut().filter(|argument| argument.ty == Type::F32);
                    singles.for_each(|argument| *argument = take(argument).cast(&Type::F64));
                }
                *callee = merger.callee_number(*callee, binding);
            }
            ExprKind::Launch(launch) => launch.kernel = merger.callee_number(launch.kernel, binding),
            ExprKind::Update(update) => update.computed_in = update.place.ty.clone(),
            _ => {}
        }
        simplify(expr);
        // The printer takes a float to a small or unsigned integer in two steps, as hardware does.
        if let (true, ExprKind::Cast(inner), Type::Int(int)) = (is_generic_cast, &expr.kind, &expr.ty) {
            self.is_exact &=
                !matches!(inner.ty, Type::F32 | Type::F64) || int.bits == 64 || int.bits == 32 && int.signed;
        }
    }
}

/// A literal as another type of number.
fn converted(literal: &ExprKind, ty: &Type) -> Option<ExprKind> {
    Some(match (literal, ty) {
        (&ExprKind::Int(value, _), Type::Int(_) | Type::Bool) => {
            ExprKind::Int(ty.wrap(value), Radix::Decimal)
        }
        (&ExprKind::Int(value, _), Type::F32) => ExprKind::Float((value as f32).into()),
        (&ExprKind::Int(value, _), Type::F64) => ExprKind::Float(value as f64),
        (&ExprKind::Float(value), Type::F32) => ExprKind::Float((value as f32).into()),
        (&ExprKind::Float(value), Type::F64) => ExprKind::Float(value),
        (&ExprKind::Float(value), Type::Int(_))
            if value.is_finite() && ty.wrap(value as i128) == value as i128 =>
        {
            ExprKind::Int(value as i128, Radix::Decimal)
        }
        _ => return None,
    })
}

/// An `int` expression as one of a smaller type: with the same value, or with the same low bits.
fn narrowed(expr: &Expr, ty: &Type, may_wrap: bool) -> Option<Expr> {
    use BinaryOp::*;
    let part = |part: &Expr| narrowed(part, ty, may_wrap).map(Box::new);
    let kind = match &expr.kind {
        _ if expr.ty != Type::I32 || !matches!(ty, Type::Int(int) if int.bits < 32) => return None,
        ExprKind::Cast(inner) if inner.ty == *ty => return Some((**inner).clone()),
        ExprKind::Int(value, radix) if may_wrap || ty.wrap(*value) == *value => {
            ExprKind::Int(ty.wrap(*value), *radix)
        }
        ExprKind::Binary(op @ (Add | Sub | Mul | BitAnd | BitOr | BitXor), left, right) if may_wrap => {
            ExprKind::Binary(*op, part(left)?, part(right)?)
        }
        ExprKind::Conditional(test, then, otherwise) => {
            ExprKind::Conditional(test.clone(), part(then)?, part(otherwise)?)
        }
        _ if may_wrap => ExprKind::Cast(Box::new(expr.clone())),
        _ => return None,
    };
    Some(Expr::new(kind, ty.clone(), expr.at))
}

fn simplify(expr: &mut Expr) {
    use ExprKind::*;
    let ty = expr.ty.clone();
    match &mut expr.kind {
        Int(_, radix) => *radix = Radix::Decimal,
        Zero if is_number(&ty) => expr.kind = converted(&Int(0, Radix::Decimal), &ty).unwrap_or(Zero),
        Cast(inner) if inner.ty == ty => *expr = take(inner),
        Cast(inner) if let Some(literal) = converted(&inner.kind, &ty) => expr.kind = literal,
        Cast(inner) if let Some(narrow) = narrowed(inner, &ty, true) => *expr = narrow,
        Unary(UnaryOp::Negate, inner) => match inner.kind {
            Int(value, radix) => expr.kind = Int(ty.wrap(value.wrapping_neg()), radix),
            Float(value) => expr.kind = Float(-value),
            _ => {}
        },
        Binary(_, left, right) if ty == Type::Bool => {
            let small = [&left, &right]
                .into_iter()
                .find_map(|side| if let Cast(it) = &side.kind { Some(&it.ty) } else { None });
            if let Some(both) = small.and_then(|ty| narrowed(left, ty, false).zip(narrowed(right, ty, false)))
            {
                (**left, **right) = both;
            }
        }
        Update(update)
            if !any_expr(&update.place, |part| {
                matches!(part.kind, Call(..) | CallPointer(..) | Sequence(..))
            }) =>
        {
            let (place, value) = (take(&mut update.place), take(&mut update.value));
            let (ty, at) = (place.ty.clone(), place.at);
            let sum = Expr::new(Binary(update.op, Box::new(place.clone()), Box::new(value)), ty, at);
            expr.kind = Assign(Box::new(place), Box::new(sum));
        }
        _ => {}
    }
}
