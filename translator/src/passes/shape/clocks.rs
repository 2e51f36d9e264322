//! Turns time points that are only subtracted, the earlier from the later, into `Instant`s.

use std::collections::HashMap;

use crate::ir::forms::{Forms, mapped_call};
use crate::ir::query::{as_local, referent};
use crate::ir::walk::*;
use crate::ir::*;

/// The template of the type.
pub const INSTANT: &str = "Instant";

// What the headers map the conversions between durations to.
const CONVERSION: &str = "duration_cast::<$T1, $C1, $C0>($0)";
const DURATION_CAST: &str = "duration_cast::<$T2, $T3, $R>($0)";

pub fn run(program: &mut Program, forms: &mut Forms) {
    each_body(program, |program, id, body| {
        let function = &program[id];
        let is_point = |local: &Local| is_named(program, &local.ty, "time_point");
        if !function.locals.iter().any(is_point) {
            return;
        }
        let mut survey = Survey { program, function, order: Vec::new(), reads: HashMap::new(), holds: true };
        survey.list(&body.statements);
        if !survey.holds || function.parameters.iter().any(|&parameter| is_point(&function[parameter])) {
            return;
        }
        let (reads, points): (_, Vec<bool>) = (survey.reads, function.locals.iter().map(is_point).collect());
        let instant = forms.ty(program, INSTANT, None, function.declaration.at);
        Rewrite { program, forms, instant: &instant, points: &points, reads, just_set: None }
            .list(&mut body.statements);
        for (local, _) in program[id].locals.iter_mut().zip(points).filter(|(_, is_point)| *is_point) {
            (local.ty, local.spelling) = (instant.clone(), Spelling::Canonical);
        }
    });
}

fn is_named(program: &Program, ty: &Type, name: &str) -> bool {
    matches!(ty, Type::Record(id) if program[*id].declaration.name == name && program[*id].declaration.mapping.is_some())
}

/// A value without the temporary that holds it.
fn bare(expr: &Expr) -> &Expr {
    match &expr.kind {
        ExprKind::Temporary(value) => bare(value),
        _ => expr,
    }
}

fn is_now(program: &Program, expr: &Expr) -> bool {
    matches!(mapped_call(program, bare(expr)), Some(("steady_clock_now()" | "system_clock_now()", _)))
}

/// The variable that a statement sets to the present time.
fn reading(program: &Program, stmt: &Stmt) -> Option<LocalId> {
    match &stmt.kind {
        StmtKind::Let(local, Some(value)) => is_now(program, value).then_some(*local),
        StmtKind::Expr(Expr { kind: ExprKind::Assign(place, value), .. }) if is_now(program, value) => {
            as_local(place)
        }
        _ => None,
    }
}

/// The variables of `later - earlier`; none for `now()`.
fn difference(program: &Program, expr: &Expr) -> Option<(Option<LocalId>, LocalId)> {
    let ("$self - $0", [later, earlier]) = mapped_call(program, bare(expr))? else { return None };
    let earlier = as_local(earlier).filter(|_| is_named(program, &earlier.ty, "time_point"))?;
    let later = referent(later);
    (tick(program, &expr.ty)?.1 == 1_000_000_000).then_some(())?;
    if is_now(program, &later) { Some((None, earlier)) } else { Some((Some(as_local(&later)?), earlier)) }
}

/// The type of a duration's count, and how many of its ticks make a second.
fn tick<'a>(program: &'a Program, duration: &Type) -> Option<(&'a Type, i128)> {
    use TemplateArgument as Argument;
    let Type::Record(record) = duration else { return None };
    let [Argument::Type(count), Argument::Type(Type::Record(period))] =
        &program[*record].declaration.template_arguments[..]
    else {
        return None;
    };
    match program[*period].declaration.template_arguments[..] {
        [Argument::Value(1), Argument::Value(per_second)] => Some((count, per_second)),
        _ => None,
    }
}

/// What follows a Rust `Duration` to give the count of a C++ one.
fn count_method(program: &Program, duration: &Type) -> Option<String> {
    Some(match tick(program, duration)? {
        (&Type::I64, 1) => "as_secs() as i64".into(),
        (&Type::I64, 1000) => "as_millis() as i64".into(),
        (&Type::I64, 1_000_000) => "as_micros() as i64".into(),
        (&Type::I64, 1_000_000_000) => "as_nanos() as i64".into(),
        (Type::F64, 1) => "as_secs_f64()".into(),
        (Type::F32, 1) => "as_secs_f32()".into(),
        (Type::F64, ticks) => format!("as_secs_f64() * {:e}", ticks as f64),
        (Type::F32, ticks) => format!("as_secs_f32() * {:e}", ticks as f64),
        _ => return None,
    })
}

/// Checks that a function's time points are used in no other way.
struct Survey<'a> {
    program: &'a Program,
    function: &'a Function,
    /// The variables that are known to be set, earliest first.
    order: Vec<LocalId>,
    /// How many more times each is read than set.
    reads: HashMap<LocalId, i32>,
    holds: bool,
}

impl Visit for Survey<'_> {
    fn list(&mut self, list: &[Stmt]) {
        let at_entry = self.order.clone();
        for stmt in list {
            let program = self.program;
            EachStmt(|inner| {
                let set = reading(program, inner);
                self.order.retain(|&local| Some(local) != set);
            })
            .stmt(stmt);
            match (&stmt.kind, reading(program, stmt)) {
                (_, Some(local)) => {
                    self.order.push(local);
                    *self.reads.entry(local).or_default() -= 1;
                }
                (StmtKind::Case(_), _) => self.order.retain(|local| at_entry.contains(local)),
                (StmtKind::Label(_), _) => self.holds = false,
                (StmtKind::Let(local, value), _)
                    if is_named(program, &self.function[*local].ty, "time_point") =>
                {
                    let is_default = |value: &Expr| matches!(mapped_call(program, value), Some((_, [])));
                    self.holds &= value.as_ref().is_none_or(is_default);
                    self.order.retain(|other| other != local);
                }
                _ => walk_stmt(self, stmt),
            }
        }
        self.order = at_entry;
    }

    fn expr(&mut self, expr: &Expr) {
        let Some((later, earlier)) = difference(self.program, expr) else {
            self.holds &= as_local(expr).is_none() || !is_named(self.program, &expr.ty, "time_point");
            return walk_expr(self, expr);
        };
        let position = |local| self.order.iter().position(|&set| set == local);
        self.holds &=
            position(earlier).is_some() && later.is_none_or(|later| position(later) > position(earlier));
        later.into_iter().chain([earlier]).for_each(|local| *self.reads.entry(local).or_default() += 1);
    }
}

struct Rewrite<'a> {
    program: &'a mut Program,
    forms: &'a mut Forms,
    instant: &'a Type,
    points: &'a [bool],
    reads: HashMap<LocalId, i32>,
    /// The variable that was set a moment ago, so that `elapsed` can stand for it.
    just_set: Option<LocalId>,
}

impl VisitMut for Rewrite<'_> {
    fn list(&mut self, list: &mut Vec<Stmt>) {
        let mut previous = None;
        for stmt in list {
            let set = reading(self.program, stmt);
            let mut now = || {
                self.forms.pure_call(
                    self.program,
                    "Instant::now()",
                    Vec::new(),
                    self.instant.clone(),
                    stmt.at,
                )
            };
            match &mut stmt.kind {
                StmtKind::Let(local, value) if self.points[local.0] => *value = Some(now()),
                StmtKind::Expr(Expr { kind: ExprKind::Assign(place, value), ty, .. }) if set.is_some() => {
                    (**value, place.ty, *ty) = (now(), self.instant.clone(), self.instant.clone());
                }
                StmtKind::Let(_, Some(value)) | StmtKind::Expr(value) => {
                    let takes_time = |part: &Expr| match part.kind {
                        ExprKind::Call(callee, _) => {
                            let Declaration { scope, name, .. } = &self.program[callee].declaration;
                            !scope.iter().any(|scope| scope == "chrono") && name != "printf"
                        }
                        _ => matches!(part.kind, ExprKind::Sequence(..) | ExprKind::CallPointer(..)),
                    };
                    self.just_set =
                        previous.filter(|local| self.reads[local] <= 0 && !any_expr(value, takes_time));
                    self.expr(value);
                    self.just_set = None;
                }
                _ => walk_stmt_mut(self, stmt),
            }
            previous = set;
        }
    }

    fn expr(&mut self, expr: &mut Expr) {
        let operand = match mapped_call(self.program, expr) {
            Some((CONVERSION | DURATION_CAST, [span])) => span,
            _ => &*expr,
        };
        let found =
            difference(self.program, operand).filter(|_| !matches!(expr.kind, ExprKind::Temporary(_)));
        let Some(((later, earlier), method)) = found.zip(count_method(self.program, &expr.ty)) else {
            return walk_expr_mut(self, expr);
        };
        let later = later.filter(|_| later != self.just_set);
        let template =
            if later.is_some() { format!("($0 - $1).{method}") } else { format!("$0.elapsed().{method}") };
        let variable = |local| Expr::local(local, self.instant.clone(), expr.at);
        let arguments = later.into_iter().chain([earlier]).map(variable).collect();
        *expr = self.forms.pure_call(self.program, &template, arguments, expr.ty.clone(), expr.at);
    }
}
