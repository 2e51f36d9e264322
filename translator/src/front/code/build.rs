//! Builds well-typed IR expressions, without steps that do nothing.

use crate::front::lowering::{Lowering, Outcome};
use crate::ir::{
    BinaryOp, Block, Expr, ExprKind, FunctionId, LocalKind, Location, Loop, Radix, Stmt, StmtKind, Storage,
    Type, UnaryOp, Update,
};

/// Constructors for expressions; each takes its location from its first operand.
pub trait Build: Sized {
    fn int(value: i128, ty: Type, at: Location) -> Self;
    fn zero(ty: Type, at: Location) -> Self;
    fn sequence(statements: Vec<Stmt>, value: Self) -> Self;
    /// Applies C++'s conversion to a type.
    fn convert(self, ty: &Type) -> Self;
    fn unary(self, op: UnaryOp) -> Self;
    fn binary(self, op: BinaryOp, right: Self) -> Self;
    fn choose(self, then: Self, otherwise: Self) -> Self;
    fn pointee(self) -> Self;
    fn index(self, index: Self) -> Self;
    fn field(self, index: usize, ty: Type) -> Self;
    fn temporary(self) -> Self;
    fn assign(self, value: Self) -> Self;
    /// A pointer moved by a number of bytes, as another type.
    fn shifted(self, bytes: i64, ty: &Type) -> Self;
    fn statement(self) -> Stmt;
    /// Whether all of the value's bytes are zero.
    fn is_zero(&self) -> bool;
    /// Whether evaluating it twice, or not at all, changes nothing.
    fn is_pure(&self) -> bool;
}

impl Build for Expr {
    fn int(value: i128, ty: Type, at: Location) -> Expr {
        Expr::new(ExprKind::Int(ty.wrap(value), Radix::Decimal), ty, at)
    }

    fn zero(ty: Type, at: Location) -> Expr {
        let kind = match ty {
            Type::Bool | Type::Int(_) => ExprKind::Int(0, Radix::Decimal),
            Type::F32 | Type::F64 => ExprKind::Float(0.0),
            _ => ExprKind::Zero,
        };
        Expr::new(kind, ty, at)
    }

    fn sequence(statements: Vec<Stmt>, value: Expr) -> Expr {
        let Some(first) = statements.first() else { return value };
        let (ty, at) = (value.ty.clone(), first.at);
        Expr::new(ExprKind::Sequence(statements, Box::new(value)), ty, at)
    }

    fn convert(self, ty: &Type) -> Expr {
        let (at, origin) = (self.at, self.origin);
        let adds_const = self
            .ty
            .as_pointer()
            .zip(ty.as_pointer())
            .is_some_and(|(from, to)| from.pointee == to.pointee && to.is_const);
        let kind = match (self.kind, ty) {
            (kind, _) if self.ty == *ty => return Expr { kind, ..self },
            (ExprKind::Int(value, radix), Type::Int(_) | Type::Bool)
                if value >= 0 || ty.wrap(value) == value =>
            {
                ExprKind::Int(ty.wrap(value), if *ty == Type::Bool { Radix::Decimal } else { radix })
            }
            (ExprKind::Int(value, _), Type::F32) => ExprKind::Float((value as f32).into()),
            (ExprKind::Int(value, _), Type::F64) => ExprKind::Float(value as f64),
            (ExprKind::Float(value), Type::F32) => ExprKind::Float((value as f32).into()),
            (ExprKind::Float(value), Type::F64) => ExprKind::Float(value),
            (ExprKind::Zero | ExprKind::Int(0, _), Type::Pointer(_) | Type::Function(_)) => ExprKind::Zero,
            (ExprKind::Unary(UnaryOp::Negate, operand), Type::F32 | Type::F64)
                if matches!(operand.kind, ExprKind::Float(_))
                    || matches!((&operand.kind, &operand.ty), (ExprKind::Int(1.., _), &Type::I32)) =>
            {
                return operand.convert(ty).unary(UnaryOp::Negate);
            }
            (ExprKind::Cast(operand), Type::Bool) if operand.ty == Type::Bool => return *operand,
            (kind @ (ExprKind::AddressOf(_) | ExprKind::Decay(_)), _) if adds_const => kind,
            (ExprKind::Cast(operand), Type::Pointer(_))
                if operand.ty.as_pointer().is_some() && self.ty.as_pointer().is_some() =>
            {
                return operand.convert(ty);
            }
            (kind, _) if self.ty == Type::Void => {
                return Expr::sequence(vec![Expr { kind, ..self }.statement()], Expr::zero(ty.clone(), at));
            }
            (kind, _) => ExprKind::Cast(Box::new(Expr { kind, ..self })),
        };
        // A literal that is converted at once is still the macro's argument.
        let origin = origin.filter(|_| matches!(kind, ExprKind::Int(..) | ExprKind::Float(_)));
        Expr { origin, ..Expr::new(kind, ty.clone(), at) }
    }

    fn unary(self, op: UnaryOp) -> Expr {
        let (ty, at) = (self.ty.clone(), self.at);
        Expr::new(ExprKind::Unary(op, Box::new(self)), ty, at)
    }

    fn binary(self, op: BinaryOp, right: Expr) -> Expr {
        use BinaryOp::*;
        let (at, ty) = match op {
            Eq | Ne | Lt | Le | Gt | Ge => (self.at, Type::Bool),
            Sub if right.ty.as_pointer().is_some() => (self.at, Type::I64),
            _ => (self.at, self.ty.clone()),
        };
        Expr::new(ExprKind::Binary(op, Box::new(self), Box::new(right)), ty, at)
    }

    fn choose(self, then: Expr, otherwise: Expr) -> Expr {
        let (ty, at) = (then.ty.clone(), self.at);
        Expr::new(ExprKind::Conditional(Box::new(self), Box::new(then), Box::new(otherwise)), ty, at)
    }

    fn pointee(self) -> Expr {
        let (Some(pointer), at) = (self.ty.as_pointer(), self.at) else { return self };
        let ty = pointer.pointee.clone();
        match self.kind {
            ExprKind::AddressOf(place) => *place,
            _ => Expr::new(ExprKind::Deref(Box::new(self)), ty, at),
        }
    }

    fn index(self, index: Expr) -> Expr {
        let ty = match &self.ty {
            Type::Array(element, _) => (**element).clone(),
            other => other.as_pointer().map_or(Type::Void, |pointer| pointer.pointee.clone()),
        };
        let at = self.at;
        Expr::new(ExprKind::Index(Box::new(self), Box::new(index)), ty, at)
    }

    fn field(self, index: usize, ty: Type) -> Expr {
        let at = self.at;
        Expr::new(ExprKind::Field(Box::new(self), index), ty, at)
    }

    fn temporary(self) -> Expr {
        let (ty, at) = (self.ty.clone(), self.at);
        Expr::new(ExprKind::Temporary(Box::new(self)), ty, at)
    }

    fn assign(self, value: Expr) -> Expr {
        let (value, at) = (value.convert(&self.ty), self.at);
        let ty = self.ty.clone();
        Expr::new(ExprKind::Assign(Box::new(self), Box::new(value)), ty, at)
    }

    fn shifted(self, bytes: i64, ty: &Type) -> Expr {
        if bytes == 0 {
            return self.convert(ty);
        }
        let (by, is_const) =
            (Expr::int(bytes.into(), Type::I64, self.at), ty.as_pointer().is_some_and(|to| to.is_const));
        self.convert(&Type::int(8, false).pointer(is_const)).binary(BinaryOp::Add, by).convert(ty)
    }

    fn statement(self) -> Stmt {
        let at = self.at;
        Stmt::new(StmtKind::Expr(self), at)
    }

    fn is_zero(&self) -> bool {
        match &self.kind {
            ExprKind::Zero | ExprKind::Int(0, _) => true,
            ExprKind::Float(value) => value.to_bits() == 0,
            ExprKind::Aggregate(parts) => parts.iter().all(Build::is_zero),
            _ => false,
        }
    }

    fn is_pure(&self) -> bool {
        use ExprKind::*;
        !self.is_volatile
            && match &self.kind {
                Int(..) | Float(_) | String(_) | Zero | SizeOf(..) | Local(_) | Global(_) | Function(_) => {
                    true
                }
                Deref(inner)
                | Field(inner, _)
                | AddressOf(inner)
                | Decay(inner)
                | Unary(_, inner)
                | Cast(inner) => inner.is_pure(),
                Index(left, right) | Binary(_, left, right) => left.is_pure() && right.is_pure(),
                Conditional(condition, then, otherwise) => {
                    condition.is_pure() && then.is_pure() && otherwise.is_pure()
                }
                Aggregate(parts) => parts.iter().all(Build::is_pure),
                _ => false,
            }
    }
}

impl Lowering<'_> {
    fn is_read_only(&self, place: &Expr) -> bool {
        match &place.kind {
            ExprKind::Global(id) => self.program[*id].storage == Storage::Value,
            ExprKind::Deref(base) | ExprKind::Index(base, _) | ExprKind::Field(base, _) => {
                base.ty.as_pointer().map_or_else(|| self.is_read_only(base), |pointer| pointer.is_const)
            }
            _ => false,
        }
    }

    pub fn address_of(&self, place: Expr) -> Expr {
        let (ty, at) = (place.ty.clone().pointer(self.is_read_only(&place)), place.at);
        match place.kind {
            ExprKind::Deref(pointer) => *pointer,
            _ => Expr::new(ExprKind::AddressOf(Box::new(place)), ty, at),
        }
    }

    /// A last field of length 0, or in C's older idiom 1, has as many elements as were allocated.
    fn is_open_ended(&self, array: &Expr) -> bool {
        let (Type::Array(_, length), ExprKind::Field(object, index)) = (&array.ty, &array.kind) else {
            return false;
        };
        let (Type::Record(record), ExprKind::Deref(_)) = (&object.ty, &object.kind) else {
            return *length == 0;
        };
        let follows_others = *index > 0 && index + 1 == self.program[*record].fields.len();
        *length == 0 || (*length == 1 && follows_others && !self.record_node(*record).is_instantiated())
    }

    /// The pointer to an array's first element. Arrays without a fixed length are pointers already.
    pub fn decay(&self, array: Expr) -> Expr {
        let (Type::Array(element, _), at) = (&array.ty, array.at) else { return array };
        let ty = (**element).clone().pointer(self.is_read_only(&array));
        match array.kind {
            _ if self.is_open_ended(&array) => self.address_of(array).convert(&ty),
            ExprKind::Deref(pointer) if matches!(&pointer.kind, ExprKind::Cast(inner) if matches!(inner.kind, ExprKind::String(_))) => {
                pointer.convert(&ty)
            }
            _ => Expr::new(ExprKind::Decay(Box::new(array)), ty, at),
        }
    }

    /// A place that may be written although it is reached through a pointer to `const`.
    pub fn writable(&self, place: Expr) -> Expr {
        let ty = place.ty.clone().pointer(false);
        if self.is_read_only(&place) { self.address_of(place).convert(&ty).pointee() } else { place }
    }

    /// Calls a function, converting the arguments to its parameters' types.
    pub fn call(&self, id: FunctionId, arguments: Vec<Expr>, at: Location) -> Expr {
        let function = &self.program[id];
        let mut types = function.parameters.iter().map(|parameter| &function[*parameter].ty);
        let arguments = arguments.into_iter().map(|argument| match types.next() {
            Some(ty) => argument.convert(ty),
            None => argument,
        });
        Expr::new(ExprKind::Call(id, arguments.collect()), function.result.clone(), at)
    }

    /// Declares a local that holds a value.
    pub fn hold(&mut self, name: &str, value: Expr, kind: LocalKind, statements: &mut Vec<Stmt>) -> Expr {
        let (local, at) = (self.add_local(name, value.ty.clone(), kind), value.at);
        statements.push(Stmt::new(StmtKind::Let(local, Some(value)), at));
        self.local_place(local, at)
    }

    /// A value that may be used several times, evaluated once.
    pub fn reusable(&mut self, name: &str, value: Expr, statements: &mut Vec<Stmt>) -> Expr {
        if value.is_pure() { value } else { self.hold(name, value, LocalKind::Variable, statements) }
    }

    /// A place that stays the same whatever is stored meanwhile.
    pub fn pinned(&mut self, place: Expr, statements: &mut Vec<Stmt>) -> Expr {
        let mut root = &place;
        while let ExprKind::Field(object, _) = &root.kind {
            root = object;
        }
        let is_reference = |pointer: &Expr| matches!(pointer.kind, ExprKind::Local(id) if self.frame.locals[id.0].kind == LocalKind::Reference);
        if matches!(root.kind, ExprKind::Local(_) | ExprKind::Global(_))
            || matches!(&root.kind, ExprKind::Deref(pointer) if is_reference(pointer))
        {
            return place;
        }
        let is_volatile = place.is_volatile;
        Expr {
            is_volatile,
            ..self.hold("place", self.address_of(place), LocalKind::Reference, statements).pointee()
        }
    }

    /// A loop over the indices from `first` up to `end`.
    pub fn counted_loop(
        &mut self,
        first: u64,
        end: Expr,
        body: impl FnOnce(&mut Self, Expr) -> Outcome<Vec<Stmt>>,
    ) -> Outcome<Stmt> {
        let (at, mut setup) = (end.at, Vec::new());
        let index =
            self.hold("index", Expr::int(first.into(), Type::U64, at), LocalKind::Variable, &mut setup);
        let update = Update {
            place: index.clone(),
            op: BinaryOp::Add,
            value: Expr::int(1, Type::U64, at),
            computed_in: Type::U64,
            yields_old: false,
        };
        let step = Some(Expr::new(ExprKind::Update(Box::new(update)), Type::U64, at));
        let condition = Some(index.clone().binary(BinaryOp::Lt, end));
        let body = Block::new(body(self, index)?);
        Ok(Stmt::new(
            StmtKind::Loop(Box::new(Loop { setup, condition, step, body, tests_last: false, unroll: None })),
            at,
        ))
    }
}
