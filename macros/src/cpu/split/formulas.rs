//! Finds the variables that follow from the thread's index and the kernel's arguments alone.
//!
//! Any section can compute such a variable again, which is cheaper than carrying it, and shows LLVM what
//! is the same for a whole run of threads.

use syn::visit::{self, Visit};
use syn::visit_mut::VisitMut;
use syn::{BinOp, Block, Expr, Lit, Local, Member, Stmt, Type, UnOp};

use super::choice::expression;
use super::summary::called_name;
use super::versions::{Versions, reassigned};
use super::{Kernel, Source, lone_binding};
use crate::support::{POINTERS, bare, bare_type, is_primitive, last_name};

/// A variable that takes more operations than this is carried, not computed again.
const MAX_COST: usize = 48;

/// How a value differs along a run of threads, in which `thread_idx().x` rises by one.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Spread {
    Same,
    /// It rises by one too, unless it wraps.
    Rising,
    Other,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Number,
    Pointer,
    Shared,
    /// Its fields may be in memory, and its operators the user's.
    Unknown,
}

/// What is known of an expression that reads no memory and has no effect.
#[derive(Clone, Copy)]
pub(super) struct Formula {
    pub spread: Spread,
    pub kind: Kind,
    /// Whether its type follows from itself. Otherwise a copy could be inferred differently.
    is_typed: bool,
    /// Whether it divides by what may be zero.
    pub can_fault: bool,
    /// Whether it depends on the counter of a loop that may run in lockstep.
    pub is_per_round: bool,
    cost: usize,
}

impl Formula {
    const NUMBER: Formula = Formula {
        spread: Spread::Same,
        kind: Kind::Number,
        is_typed: true,
        can_fault: false,
        is_per_round: false,
        cost: 0,
    };
    pub const COUNTER: Formula = Formula { is_per_round: true, ..Formula::NUMBER };
    pub const SHARED: Formula = Formula { kind: Kind::Shared, ..Formula::NUMBER };

    pub fn of_parameter(ty: &Type) -> Formula {
        let kind = match type_name(ty).as_str() {
            name if POINTERS.contains(&name) => Kind::Pointer,
            name if is_primitive(name) => Kind::Number,
            _ => Kind::Unknown,
        };
        Formula { kind, ..Formula::NUMBER }
    }

    pub fn is_same(self) -> bool {
        self.spread == Spread::Same
    }

    pub fn is_repeatable(self) -> bool {
        self.is_typed && self.cost <= MAX_COST
    }

    /// The same with one more operation, which does not keep a rise.
    fn scrambled(self) -> Formula {
        let spread = if self.is_same() { Spread::Same } else { Spread::Other };
        Formula { spread, cost: self.cost + 1, ..self }
    }
}

pub(super) fn type_name(ty: &Type) -> String {
    match bare_type(ty) {
        Type::Path(ty) if ty.qself.is_none() => last_name(&ty.path),
        _ => String::new(),
    }
}

/// Whether a path is written like a constant or a static.
pub(super) fn is_constant(expr: &Expr) -> bool {
    matches!(bare(expr), Expr::Path(path) if !last_name(&path.path).contains(char::is_lowercase))
}

pub(super) fn integer(expr: &Expr) -> Option<u128> {
    match bare(expr) {
        Expr::Lit(syn::ExprLit { lit: Lit::Int(literal), .. }) => literal.base10_parse().ok(),
        _ => None,
    }
}

impl Kernel {
    pub(super) fn find_formulas(&mut self, body: &mut Block) {
        struct Find<'a>(&'a mut Kernel);
        impl VisitMut for Find<'_> {
            fn visit_block_mut(&mut self, block: &mut Block) {
                let mut versions = Versions::of(self.0, block);
                for position in 0..block.stmts.len() {
                    let (before, [statement, ..]) = block.stmts.split_at_mut(position) else { return };
                    let declared = versions.before(self.0, statement);
                    if let Some(repeat) = expression(statement) {
                        self.0.find_common_counter(repeat, before);
                    }
                    self.visit_stmt_mut(statement);
                    if let Stmt::Local(local) = statement {
                        self.0.study(local);
                        if declared.is_some_and(|first| versions.after(self.0, first, local)) {
                            self.0.study(local);
                        }
                    }
                }
            }
        }
        Find(self).visit_block_mut(body);
    }

    fn study(&mut self, local: &Local) {
        let value = local.init.as_ref().map(|init| &*init.expr);
        let lone = lone_binding(&local.pat);
        let is_tied_down = match value {
            Some(value) => self.may_borrow(value),
            None => !lone.and_then(|lone| lone.1).is_some_and(|ty| is_primitive(&type_name(ty))),
        };
        let counts_threads = value.is_some_and(|value| self.summary_of(value).counts_threads);
        for name in super::summary::bound_names(&local.pat) {
            if let Some(variable) = self.variables.get_mut(&name) {
                variable.is_tied_down |= is_tied_down;
                variable.is_mutable |= value.is_none();
                variable.counts_threads = counts_threads;
            }
        }
        let (Some((binding, ty)), Some(value)) = (lone, value) else { return };
        let is_plain = local.init.as_ref().is_some_and(|init| init.diverge.is_none());
        let formula = self.formula(value).filter(|_| is_plain);
        let Some(variable) = self.variables.get_mut(&binding.ident.to_string()) else { return };
        variable.is_array = matches!(bare(value), Expr::Repeat(_) | Expr::Array(_))
            || matches!(ty.map(bare_type), Some(Type::Array(_)));
        // A parameter's value is not written out, and is known already.
        let formula = if matches!(value, Expr::Verbatim(_)) { variable.start } else { formula };
        let is_annotated = ty.is_some_and(|ty| is_primitive(&type_name(ty)));
        let formula =
            formula.map(|formula| Formula { is_typed: formula.is_typed || is_annotated, ..formula });
        variable.start = formula;
        let Some(formula) = formula.filter(|formula| !variable.is_mutable && formula.cost <= MAX_COST) else {
            return;
        };
        // A copy that stands beside the only use is inferred like the original.
        if formula.is_typed || variable.mentions == 1 {
            variable.formula = Some(formula);
            variable.source = Source::Again(Box::new(local.clone()));
        }
    }

    /// Whether a value may be a closure or a reference, other than by what a call returns.
    fn may_borrow(&self, value: &Expr) -> bool {
        struct Find<'a>(&'a Kernel, bool);
        impl Visit<'_> for Find<'_> {
            fn visit_expr(&mut self, expr: &Expr) {
                match expr {
                    Expr::Call(call)
                        if called_name(expr, self.0)
                            .is_none_or(|name| name.starts_with(char::is_uppercase)) =>
                    {
                        let is_closure = self.0.variable(&call.func).is_some();
                        call.args
                            .iter()
                            .filter(|_| !is_closure)
                            .for_each(|argument| self.visit_expr(argument));
                    }
                    Expr::Call(_)
                    | Expr::MethodCall(_)
                    | Expr::Cast(_)
                    | Expr::Binary(_)
                    | Expr::Macro(_) => {}
                    Expr::Field(_) | Expr::Index(_) | Expr::Unary(_)
                        if self.1 || super::summary::is_dereferenced(expr) => {}
                    Expr::Closure(_) | Expr::Reference(_) => self.1 = true,
                    Expr::Lit(literal) => self.1 |= matches!(literal.lit, Lit::CStr(_)),
                    Expr::Path(_) => {
                        self.1 |= self.0.variable(expr).is_some_and(|variable| variable.is_tied_down)
                    }
                    _ => visit::visit_expr(self, expr),
                }
            }
        }
        let mut find = Find(self, false);
        find.visit_expr(value);
        find.1
    }

    pub(super) fn formula(&self, expr: &Expr) -> Option<Formula> {
        if let Some(variable) = self.variable(expr) {
            return variable.formula;
        }
        match bare(expr) {
            Expr::Lit(literal) => match &literal.lit {
                Lit::Int(_) | Lit::Float(_) => {
                    Some(Formula { is_typed: !literal.lit.suffix().is_empty(), ..Formula::NUMBER })
                }
                Lit::Bool(_) => Some(Formula::NUMBER),
                _ => None,
            },
            Expr::Path(_) if is_constant(expr) => Some(Formula::NUMBER),
            Expr::Field(field) => {
                let is_x = matches!(&field.member, Member::Named(name) if name == "x");
                match called_name(&field.base, self)?.as_str() {
                    "thread_idx" if is_x => Some(Formula { spread: Spread::Rising, ..Formula::NUMBER }),
                    "thread_idx" | "block_idx" | "block_dim" | "grid_dim" => Some(Formula::NUMBER),
                    _ => None,
                }
            }
            Expr::Call(call) if call.args.is_empty() => match called_name(expr, self)?.as_str() {
                "lane_id" => Some(Formula { spread: Spread::Other, ..Formula::NUMBER }),
                "dynamic_shared" => {
                    let is_typed = matches!(bare(&call.func), Expr::Path(path)
                        if path.path.segments.last().is_some_and(|last| !last.arguments.is_none()));
                    Some(Formula { kind: Kind::Pointer, is_typed, ..Formula::NUMBER })
                }
                _ => None,
            },
            Expr::MethodCall(call) if call.args.is_empty() => {
                let receiver = self.formula(&call.receiver)?;
                match (receiver.kind, call.method.to_string().as_str()) {
                    (Kind::Shared, "ptr") | (Kind::Pointer, "cast_const" | "cast_mut") => {}
                    (Kind::Pointer, "cast") if call.turbofish.is_some() => {}
                    _ => return None,
                }
                Some(Formula { kind: Kind::Pointer, ..receiver.scrambled() })
            }
            Expr::Cast(cast) => {
                let (value, ty) = (self.formula(&cast.expr)?, type_name(&cast.ty));
                let is_wide = ["i32", "u32", "i64", "u64", "isize", "usize"].contains(&ty.as_str());
                let value = if is_wide { value } else { value.scrambled() };
                (!matches!(*cast.ty, Type::Infer(_))).then_some(Formula {
                    kind: Kind::Number,
                    is_typed: true,
                    ..value
                })
            }
            Expr::Unary(unary) if !matches!(unary.op, UnOp::Deref(_)) => {
                self.formula(&unary.expr).filter(|value| value.kind == Kind::Number).map(Formula::scrambled)
            }
            Expr::Binary(binary) => self.binary(binary),
            other if let Some((old, value)) = reassigned(other) => {
                let (old, value) = (self.formula(old)?, self.formula(value)?);
                // Wherever it is computed again, the old value is too.
                let (can_fault, is_per_round) =
                    (old.can_fault || value.can_fault, old.is_per_round || value.is_per_round);
                let is_at_hand = old.spread <= value.spread;
                is_at_hand.then_some(Formula {
                    is_typed: true,
                    can_fault,
                    is_per_round,
                    cost: old.cost + value.cost,
                    ..value
                })
            }
            _ => None,
        }
    }

    fn binary(&self, binary: &syn::ExprBinary) -> Option<Formula> {
        use BinOp::*;
        let (left, right) = (self.formula(&binary.left)?, self.formula(&binary.right)?);
        let moves_pointer = left.kind == Kind::Pointer && matches!(binary.op, Add(_) | Sub(_));
        if right.kind != Kind::Number || left.kind != Kind::Number && !moves_pointer {
            return None;
        }
        let both = Formula {
            spread: left.spread.max(right.spread),
            kind: left.kind,
            is_typed: left.is_typed || right.is_typed && !moves_pointer,
            can_fault: left.can_fault || right.can_fault,
            is_per_round: left.is_per_round || right.is_per_round,
            cost: left.cost + right.cost,
        };
        Some(match binary.op {
            Add(_) if left.is_same() || right.is_same() => Formula { cost: both.cost + 1, ..both },
            Sub(_) if right.is_same() => Formula { cost: both.cost + 1, ..both },
            Add(_) | Sub(_) | Mul(_) | BitAnd(_) | BitOr(_) | BitXor(_) | And(_) | Or(_) => both.scrambled(),
            Shl(_) | Shr(_) => Formula { is_typed: left.is_typed, ..both.scrambled() },
            Eq(_) | Ne(_) | Lt(_) | Le(_) | Gt(_) | Ge(_) => Formula { is_typed: true, ..both.scrambled() },
            Div(_) | Rem(_) if integer(&binary.right).is_some_and(|divisor| divisor > 0) => both.scrambled(),
            // A real division for each thread costs more than carrying its result.
            Div(_) | Rem(_) if both.is_same() || is_constant(uncast(&binary.right)) => {
                Formula { can_fault: true, ..both.scrambled() }
            }
            _ => return None,
        })
    }
}

pub(super) fn uncast(expr: &Expr) -> &Expr {
    match bare(expr) {
        Expr::Cast(cast) => uncast(&cast.expr),
        other => other,
    }
}
