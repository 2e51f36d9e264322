//! Runs constant expressions, `constexpr` functions included; clang's tree has few values.
//!
//! It lowers a function's body when a call needs it. The arithmetic is that of [`constant`].

mod sources;

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use super::lowering::Lowering;
use crate::ir::{
    BinaryOp, Expr, ExprKind, LocalId, Location, Stmt, StmtKind, Storage, Type, UnaryOp, constant,
};

/// An evaluation that takes more steps than this is left to run time.
const MAX_STEPS: u64 = 1 << 18;

#[derive(Clone, Debug)]
enum Value {
    Int(i128),
    Float(f64),
    Aggregate(Vec<Value>),
    Pointer(Address),
}

/// A variable, and the elements and fields that lead to a part of it.
#[derive(Clone, Debug)]
struct Address(Rc<RefCell<Value>>, Vec<usize>);

impl Address {
    fn of(value: Value) -> Address {
        Address(Rc::new(RefCell::new(value)), Vec::new())
    }

    fn with<T>(&self, access: impl FnOnce(&mut Value) -> T) -> Option<T> {
        let mut whole = self.0.borrow_mut();
        let step = |value, index: &usize| {
            if let &mut Value::Aggregate(ref mut parts) = value { parts.get_mut(*index) } else { None }
        };
        self.1.iter().try_fold(&mut *whole, step).map(access)
    }

    fn part(mut self, index: usize) -> Address {
        self.1.push(index);
        self
    }

    fn offset(mut self, by: i128) -> Option<Address> {
        let last = self.1.last_mut()?;
        *last = usize::try_from(*last as i128 + by).ok()?;
        Some(self)
    }
}

enum Flow {
    Next,
    Break,
    Continue,
    Return(Value),
}

struct Evaluator<'l, 'a> {
    lowering: &'l mut Lowering<'a>,
    locals: HashMap<LocalId, Address>,
    steps: u64,
    depth: usize,
}

impl Lowering<'_> {
    /// The value of an integer constant expression.
    pub fn integer(&mut self, expr: &Expr) -> Option<i128> {
        if let ExprKind::Int(value, _) = self.folded(expr)?.kind { Some(value) } else { None }
    }

    /// A constant expression as a literal, or an aggregate of literals.
    pub fn folded(&mut self, expr: &Expr) -> Option<Expr> {
        let value = self.nested(|lowering| {
            Evaluator { lowering, locals: HashMap::new(), steps: 0, depth: 0 }.value(expr)
        })?;
        self.literal(value, &expr.ty, expr.at)
    }

    fn literal(&self, value: Value, ty: &Type, at: Location) -> Option<Expr> {
        let kind = match (value, ty) {
            (Value::Int(value), Type::Int(_) | Type::Bool) => return Some(Expr::int(value, ty.clone(), at)),
            (Value::Float(value), _) => ExprKind::Float(value),
            (Value::Aggregate(parts), _) => {
                let part_type = |index: usize| match ty {
                    Type::Array(element, _) => Some(&**element),
                    Type::Record(id) => self.program[*id].fields.get(index).map(|field| &field.ty),
                    _ => None,
                };
                let parts = parts
                    .into_iter()
                    .enumerate()
                    .map(|(index, part)| self.literal(part, part_type(index)?, at));
                ExprKind::Aggregate(parts.collect::<Option<_>>()?)
            }
            _ => return None,
        };
        Some(Expr::new(kind, ty.clone(), at))
    }

    /// Whether the expression is made of literals, named constants and operators alone.
    pub fn is_plain_constant(&self, expr: &Expr) -> bool {
        let is_plain = |expr: &Expr| self.is_plain_constant(expr);
        match &expr.kind {
            ExprKind::Int(..)
            | ExprKind::Float(_)
            | ExprKind::String(_)
            | ExprKind::Zero
            | ExprKind::SizeOf(..) => true,
            ExprKind::Global(id) => self.program[*id].storage == Storage::Value,
            _ if expr.ty.as_pointer().is_some() => false,
            ExprKind::Unary(_, operand) | ExprKind::Cast(operand) => is_plain(operand),
            ExprKind::Binary(_, left, right) => is_plain(left) && is_plain(right),
            ExprKind::Conditional(condition, then, otherwise) => {
                is_plain(condition) && is_plain(then) && is_plain(otherwise)
            }
            ExprKind::Aggregate(parts) => parts.iter().all(is_plain),
            _ => false,
        }
    }
}

fn convert(value: Value, ty: &Type) -> Option<Value> {
    Some(match (value, ty) {
        (Value::Int(value), Type::Bool | Type::Int(_)) => Value::Int(ty.wrap(value)),
        (Value::Float(value), Type::Bool) => Value::Int((value != 0.0).into()),
        (Value::Float(value), Type::Int(_)) => {
            Value::Int(Some(value as i128).filter(|&int| ty.wrap(int) == int)?)
        }
        (Value::Int(value), Type::F32) => Value::Float((value as f32).into()),
        (Value::Int(value), Type::F64) => Value::Float(value as f64),
        (Value::Float(value), Type::F32) => Value::Float((value as f32).into()),
        (value @ Value::Float(_), Type::F64)
        | (value @ Value::Pointer(_), Type::Pointer(_))
        | (value, Type::Void) => value,
        _ => return None,
    })
}

fn operate(op: BinaryOp, left: Value, right: Value, ty: &Type) -> Option<Value> {
    use BinaryOp::*;
    let exact = match (left, right) {
        (Value::Pointer(address), Value::Int(by)) if op == Add => Value::Pointer(address.offset(by)?),
        (Value::Int(left), Value::Int(right)) => Value::Int(constant::binary(op, left, right)?),
        (Value::Float(left), Value::Float(right)) => Value::Float(match op {
            Add => left + right,
            Sub => left - right,
            Mul => left * right,
            Div => left / right,
            _ => return Some(Value::Int(constant::compare(op, left, right)?.into())),
        }),
        _ => return None,
    };
    convert(exact, ty)
}

impl Evaluator<'_, '_> {
    fn step(&mut self) -> Option<()> {
        self.steps += 1;
        (self.steps <= MAX_STEPS).then_some(())
    }

    fn zero(&mut self, ty: &Type) -> Option<Value> {
        self.step()?;
        Some(match ty {
            Type::F32 | Type::F64 => Value::Float(0.0),
            Type::Array(element, length) => {
                Value::Aggregate((0..*length).map(|_| self.zero(element)).collect::<Option<_>>()?)
            }
            Type::Record(id) => {
                self.lowering.layout(*id).ok()?;
                let record = Some(&self.lowering.program[*id]).filter(|record| !record.is_union)?;
                let types: Vec<Type> = record.fields.iter().map(|field| field.ty.clone()).collect();
                Value::Aggregate(types.iter().map(|ty| self.zero(ty)).collect::<Option<_>>()?)
            }
            _ => Value::Int(0),
        })
    }

    fn int(&mut self, expr: &Expr) -> Option<i128> {
        if let Value::Int(value) = self.value(expr)? { Some(value) } else { None }
    }

    fn pointer(&mut self, expr: &Expr) -> Option<Address> {
        if let Value::Pointer(address) = self.value(expr)? { Some(address) } else { None }
    }

    fn place(&mut self, expr: &Expr) -> Option<Address> {
        match &expr.kind {
            ExprKind::Local(id) => self.locals.get(id).cloned(),
            ExprKind::Global(id) => {
                let initializer = self.lowering.constant_initializer(*id)?;
                self.value(&initializer).map(Address::of)
            }
            ExprKind::Deref(pointer) => self.pointer(pointer),
            ExprKind::Index(base, index) => {
                let first = if base.ty.as_pointer().is_some() {
                    self.pointer(base)?
                } else {
                    self.place(base)?.part(0)
                };
                first.offset(self.int(index)?)
            }
            ExprKind::Field(object, index) => Some(self.place(object)?.part(*index)),
            ExprKind::Temporary(value) => self.value(value).map(Address::of),
            _ => None,
        }
    }

    fn value(&mut self, expr: &Expr) -> Option<Value> {
        self.step()?;
        if matches!(expr.ty, Type::Int(int) if int.bits > 64) {
            return None;
        }
        match &expr.kind {
            ExprKind::Int(value, _) => Some(Value::Int(*value)),
            ExprKind::Float(value) => Some(Value::Float(*value)),
            ExprKind::SizeOf(_, size) => Some(Value::Int((*size).into())),
            ExprKind::Zero => self.zero(&expr.ty),
            ExprKind::AddressOf(place) => self.place(place).map(Value::Pointer),
            ExprKind::Decay(array) => Some(Value::Pointer(self.place(array)?.part(0))),
            ExprKind::Cast(operand) => {
                let pointees = operand.ty.as_pointer().zip(expr.ty.as_pointer());
                convert(self.value(operand)?, &expr.ty)
                    .filter(|_| pointees.is_none_or(|(from, to)| from.pointee == to.pointee))
            }
            ExprKind::Unary(op, operand) => match (op, self.value(operand)?) {
                (UnaryOp::Negate, Value::Float(value)) => Some(Value::Float(-value)),
                (_, Value::Int(value)) => {
                    convert(Value::Int(constant::unary(*op, value, &expr.ty)), &expr.ty)
                }
                _ => None,
            },
            ExprKind::Binary(op, left, right) => match (op, self.value(left)?) {
                (BinaryOp::And, decided @ Value::Int(0)) | (BinaryOp::Or, decided @ Value::Int(1)) => {
                    Some(decided)
                }
                (_, left) => operate(*op, left, self.value(right)?, &expr.ty),
            },
            ExprKind::Conditional(condition, then, otherwise) => {
                let chosen = if self.int(condition)? != 0 { then } else { otherwise };
                self.value(chosen)
            }
            ExprKind::Assign(place, value) => {
                let value = self.value(value)?;
                self.place(place)?.with(|stored| *stored = value.clone()).map(|()| value)
            }
            ExprKind::Update(update) => {
                let (operand, address) = (self.value(&update.value)?, self.place(&update.place)?);
                let old = address.with(|stored| stored.clone())?;
                let new = operate(
                    update.op,
                    convert(old.clone(), &update.computed_in)?,
                    operand,
                    &update.computed_in,
                )?;
                let new = convert(new, &update.place.ty)?;
                address
                    .with(|stored| *stored = new.clone())
                    .map(|()| if update.yields_old { old } else { new })
            }
            ExprKind::Aggregate(parts) => {
                let Value::Aggregate(mut values) = self.zero(&expr.ty)? else { return None };
                for (value, part) in values.iter_mut().zip(parts) {
                    *value = self.value(part)?;
                }
                Some(Value::Aggregate(values))
            }
            ExprKind::Sequence(statements, value) => {
                matches!(self.run(statements)?, Flow::Next).then_some(())?;
                self.value(value)
            }
            ExprKind::Call(id, arguments) if self.depth < 512 => {
                let arguments: Vec<Value> =
                    arguments.iter().map(|argument| self.value(argument)).collect::<Option<_>>()?;
                let body = self.lowering.body_to_evaluate(*id)?;
                let function = &self.lowering.program[*id];
                let locals =
                    function.parameters.iter().copied().zip(arguments.into_iter().map(Address::of)).collect();
                let outer = std::mem::replace(&mut self.locals, locals);
                self.depth += 1;
                let flow = self.run(&body.statements)?;
                (self.locals, self.depth) = (outer, self.depth - 1);
                Some(if let Flow::Return(value) = flow { value } else { Value::Int(0) })
            }
            _ => self.place(expr)?.with(|stored| stored.clone()),
        }
    }

    fn run(&mut self, statements: &[Stmt]) -> Option<Flow> {
        for statement in statements {
            match self.statement(statement)? {
                Flow::Next => {}
                flow => return Some(flow),
            }
        }
        Some(Flow::Next)
    }

    fn statement(&mut self, statement: &Stmt) -> Option<Flow> {
        match &statement.kind {
            StmtKind::Let(id, value) => {
                let value = value.as_ref().map_or(Some(Value::Int(0)), |value| self.value(value))?;
                self.locals.insert(*id, Address::of(value));
            }
            StmtKind::Expr(expr) => drop(self.value(expr)?),
            StmtKind::Block(block) => return self.run(&block.statements),
            StmtKind::If(condition, then, otherwise) => {
                let chosen = if self.int(condition)? != 0 { Some(then) } else { otherwise.as_ref() };
                return self.run(chosen.map_or(&[], |block| &block.statements));
            }
            StmtKind::Loop(it) => {
                self.run(&it.setup)?;
                let mut skips_test = it.tests_last;
                while std::mem::take(&mut skips_test)
                    || it.condition.as_ref().map_or(Some(1), |test| self.int(test))? != 0
                {
                    self.step()?;
                    match self.run(&it.body.statements)? {
                        Flow::Break => break,
                        flow @ Flow::Return(_) => return Some(flow),
                        Flow::Next | Flow::Continue => {
                            drop(it.step.as_ref().map_or(Some(Value::Int(0)), |step| self.value(step))?)
                        }
                    }
                }
            }
            StmtKind::Break => return Some(Flow::Break),
            StmtKind::Continue => return Some(Flow::Continue),
            StmtKind::Return(value) => {
                return value
                    .as_ref()
                    .map_or(Some(Value::Int(0)), |value| self.value(value))
                    .map(Flow::Return);
            }
            _ => return None,
        }
        Some(Flow::Next)
    }
}
