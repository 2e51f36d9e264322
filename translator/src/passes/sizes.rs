//! Sizes in bytes as numbers of elements, and which sizes are sure to be equal.

use std::collections::{HashMap, HashSet};

use crate::ir::constant;
use crate::ir::forms::Forms;
use crate::ir::query::{as_local, assigned_place, root, size_of};
use crate::ir::walk::*;
use crate::ir::*;
use crate::passes::likeness::text_of_expr;

/// Through how many variables a size is followed.
const DEEPEST_DEFINITION: usize = 4;

/// A product whose factors keep their values from some statement on.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Amount {
    constant: i128,
    factors: Vec<String>,
}

impl Amount {
    /// A number.
    pub fn of(constant: u64) -> Amount {
        Amount { constant: constant.into(), factors: Vec::new() }
    }
}

/// What is known of the integer variables of one function.
pub struct Sizes {
    /// The first values of variables, and where they get them.
    definitions: HashMap<LocalId, (Expr, Location)>,
    /// For a variable that changes, a place after which it no longer does; none if there is none.
    changes_until: HashMap<LocalId, Option<Location>>,
    /// The lengths of array types, as their declarations write them.
    lengths: HashMap<Type, Expr>,
}

impl Sizes {
    /// Analyses a function's body.
    pub fn of(program: &Program, function: &Function, body: &Block) -> Sizes {
        let (mut definitions, mut changes_until) = (HashMap::new(), HashMap::new());
        let has_labels = query::has_label(body);
        let mut latest = function.declaration.at;
        for outermost in &body.statements {
            EachStmt(|stmt| {
                latest = latest.max(stmt.at);
                if let StmtKind::Let(local, Some(value @ Expr { ty: Type::Int(_), .. })) = &stmt.kind {
                    definitions.insert(*local, (value.clone(), stmt.at));
                }
            })
            .stmt(outermost);
            Changes { program, until: &mut changes_until, end: Some(latest).filter(|_| !has_labels) }
                .stmt(outermost);
        }
        let variables = function.locals.iter().map(|local| (&local.ty, &local.spelling));
        let lengths = variables.filter_map(|(ty, spelling)| Some((ty.clone(), written_length(spelling)?)));
        let mut written: HashMap<Type, Option<Expr>> = HashMap::new();
        for (ty, length) in lengths {
            // Two arrays of one type may have their lengths from different constants.
            let first = written.entry(ty).or_insert_with(|| Some(length.clone()));
            first.take_if(|first| text_of_expr(first) != text_of_expr(&length));
        }
        let lengths = written.into_iter().filter_map(|(ty, length)| Some((ty, length?))).collect();
        Sizes { definitions, changes_until, lengths }
    }

    /// The variables that a body reads, that a size may stand in, and that may be left over when it is replaced.
    pub fn variables_in(&self, body: &Block) -> HashSet<LocalId> {
        let mut read = HashSet::new();
        EachExpr(|expr| read.extend(as_local(expr).filter(|it| self.definitions.contains_key(it))))
            .list(&body.statements);
        read
    }

    /// Whether an expression has one value from a statement on.
    pub fn is_settled(&self, program: &Program, expr: &Expr, at: Location) -> bool {
        use ExprKind::*;
        !any_expr(expr, |part| match &part.kind {
            Local(local) => self.changes_until.get(local).is_some_and(|end| end.is_none_or(|end| end >= at)),
            Global(global) => program[*global].storage != Storage::Value,
            Int(..) | Float(_) | SizeOf(..) | Field(..) | Unary(..) | Binary(..) | Cast(_)
            | Conditional(..) => false,
            _ => true,
        })
    }

    fn definition(&self, program: &Program, expr: &Expr) -> Option<&Expr> {
        let local = as_local(expr).filter(|local| !self.changes_until.contains_key(local))?;
        let (value, at) = self.definitions.get(&local)?;
        self.is_settled(program, value, *at).then_some(value)
    }

    /// The value that an expression has in the statement at `at` and ever after.
    pub fn amount(&self, program: &Program, expr: &Expr, at: Location) -> Option<Amount> {
        let mut amount = Amount::of(1);
        self.multiply(program, expr, &mut amount, DEEPEST_DEFINITION);
        amount.factors.sort();
        self.is_settled(program, expr, at).then_some(amount)
    }

    fn multiply(&self, program: &Program, expr: &Expr, amount: &mut Amount, depth: usize) {
        if let Some(product) = constant::integer(program, expr).and_then(|it| it.checked_mul(amount.constant))
        {
            amount.constant = product;
            return;
        }
        match &expr.kind {
            ExprKind::Binary(BinaryOp::Mul, left, right) => {
                [left, right].into_iter().for_each(|factor| self.multiply(program, factor, amount, depth));
            }
            ExprKind::Cast(inner) if keeps_size(inner, expr) => self.multiply(program, inner, amount, depth),
            _ if let Some(value) = self.definition(program, expr).filter(|_| depth > 0) => {
                self.multiply(program, value, amount, depth - 1);
            }
            _ => amount.factors.push(text_of_expr(expr)),
        }
    }

    /// How many elements make exactly this many bytes, if that can be told.
    pub fn count(&self, program: &Program, bytes: &Expr, element: &Type) -> Option<Expr> {
        let size = size_of(program, element);
        self.divided(program, bytes, size, DEEPEST_DEFINITION).or_else(|| {
            let mut amount = Amount::of(1);
            self.multiply(program, bytes, &mut amount, DEEPEST_DEFINITION);
            let divisor = Expr::new(ExprKind::SizeOf(element.clone(), size), Type::U64, bytes.at);
            match size {
                1 => Some(bytes.clone()),
                _ if let ExprKind::Int(whole, radix) = bytes.kind => {
                    let kind = ExprKind::Int(whole.checked_div(size.into())?, radix);
                    (whole % i128::from(size) == 0).then(|| Expr { kind, ..bytes.clone() })
                }
                _ => (amount.constant.checked_rem(size.into())? == 0)
                    .then(|| binary(BinaryOp::Div, bytes.clone(), divisor)),
            }
        })
    }

    /// How many elements hold this many bytes.
    pub fn count_or_more(
        &self,
        program: &mut Program,
        forms: &mut Forms,
        bytes: &Expr,
        element: &Type,
    ) -> Expr {
        self.count(program, bytes, element).unwrap_or_else(|| {
            let size =
                Expr::new(ExprKind::SizeOf(element.clone(), size_of(program, element)), Type::U64, bytes.at);
            forms.pure_call(program, "$0.div_ceil($1)", vec![bytes.clone(), size], Type::U64, bytes.at)
        })
    }

    fn divided(&self, program: &Program, bytes: &Expr, size: u64, depth: usize) -> Option<Expr> {
        let divided = |part: &Expr| self.divided(program, part, size, depth);
        let is_one = |part: &Expr| matches!(part.kind, ExprKind::Int(1, _));
        let times = |left: Expr, right: Expr| match (is_one(&left), is_one(&right)) {
            (true, _) => right,
            (_, true) => left,
            _ => binary(BinaryOp::Mul, left, right),
        };
        match &bytes.kind {
            ExprKind::SizeOf(ty, whole) if whole.checked_rem(size)? == 0 => {
                let count = i32::try_from(whole / size).ok()?;
                let written =
                    self.lengths.get(ty).filter(|it| constant::integer(program, it) == Some(count.into()));
                Some(written.cloned().unwrap_or(Expr::int(count.into(), Type::I32, bytes.at)))
            }
            ExprKind::Binary(BinaryOp::Mul, left, right) => match divided(right) {
                Some(count) => Some(times((**left).clone(), count)),
                None => Some(times(divided(left)?, (**right).clone())),
            },
            ExprKind::Binary(op @ (BinaryOp::Add | BinaryOp::Sub), left, right) => {
                Some(binary(*op, divided(left)?, divided(right)?))
            }
            ExprKind::Cast(inner) if keeps_size(inner, bytes) => divided(inner),
            _ => self.divided(program, self.definition(program, bytes)?, size, depth.checked_sub(1)?),
        }
    }
}

/// The length of an array as its declaration writes it.
fn written_length(spelling: &Spelling) -> Option<Expr> {
    if let Spelling::Array(_, Some(length)) = spelling { Some((**length).clone()) } else { None }
}

/// An operator on two sizes.
pub fn binary(op: BinaryOp, left: Expr, right: Expr) -> Expr {
    let widened = |operand: Expr| match operand.kind {
        ExprKind::Int(0.., _) => Expr { ty: Type::U64, ..operand },
        _ => operand.cast(&Type::U64),
    };
    let (at, [left, right]) = (left.at, [left, right].map(|operand| Box::new(widened(operand))));
    Expr::new(ExprKind::Binary(op, left, right), Type::U64, at)
}

/// A program whose sizes overflow an `int` is broken, so these conversions change nothing.
fn keeps_size(from: &Expr, to: &Expr) -> bool {
    matches!((&from.ty, &to.ty), (Type::Int(_), Type::Int(to)) if to.bits >= 32)
}

/// Notes the variables that one outermost statement may change.
struct Changes<'a> {
    program: &'a Program,
    until: &'a mut HashMap<LocalId, Option<Location>>,
    end: Option<Location>,
}

impl Changes<'_> {
    fn note(&mut self, place: &Expr, end: Option<Location>) {
        if let Some(local) = as_local(root(place)) {
            self.until.entry(local).and_modify(|until| *until = until.and(end)).or_insert(end);
        }
    }
}

impl Visit for Changes<'_> {
    fn expr(&mut self, expr: &Expr) {
        match &expr.kind {
            // The library keeps no pointer to a number that it is given to fill.
            ExprKind::Call(callee, arguments)
                if self.program[*callee]
                    .declaration
                    .mapping
                    .as_ref()
                    .is_some_and(|it| mapping::has(it, &["out", "outs"])) =>
            {
                for argument in arguments {
                    match &argument.kind {
                        ExprKind::AddressOf(place) if as_local(place).is_some() => self.note(place, self.end),
                        _ => self.expr(argument),
                    }
                }
                return;
            }
            ExprKind::AddressOf(place) | ExprKind::Decay(place) => self.note(place, None),
            _ => assigned_place(expr).into_iter().for_each(|place| self.note(place, self.end)),
        }
        walk_expr(self, expr);
    }
}
