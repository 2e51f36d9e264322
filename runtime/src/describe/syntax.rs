//! A device function's syntax, without types. The macros write it as static data.
#![allow(missing_docs)]

pub use std::option::Option::{None, Some};

pub use cuport_ir::{BinaryOp, Intrinsic, Meaning, UnaryOp, Unroll};
use cuport_ir::{Builder, Ty, Value};

/// The position of an [`Entry`](super::Entry) in the function's probe.
pub type SlotId = usize;
pub type Name = &'static str;
pub type Child = &'static Expr;
pub type Children = &'static [Expr];

/// Computes a function's result from its arguments and its result type.
pub type Lower = fn(&mut Builder, &[Value], Ty) -> Value;

pub struct Function {
    pub name: Name,
    pub parameters: &'static [Parameter],
    pub result: SlotId,
    pub body: Body,
}

pub struct Parameter {
    pub pattern: Pattern,
    /// A closure has none: its type comes from the argument.
    pub ty: Option<SlotId>,
}

pub enum Body {
    Code(Expr),
    Intrinsic(Intrinsic),
    Builtin(Lower),
}

pub struct Closure {
    pub captures: &'static [Name],
    /// Whether it holds copies of its captures, rather than references.
    pub moves: bool,
    pub parameters: &'static [Pattern],
    pub body: Expr,
}

#[derive(Clone, Copy)]
pub enum Number {
    /// Also a `bool` or a `char`.
    Integer(u128),
    /// Its bits as `f32` and as `f64`; rounding one to get the other could differ.
    Float(u32, u64),
}

pub enum Expr {
    /// Under `as`, the slot is the type cast to, which the literal takes only if it is of that kind.
    Literal(Number, SlotId),
    Text(&'static [u8]),
    Variable(Name),
    /// A constant or a device global.
    Constant(SlotId),
    Field(Child, Name),
    Index(Child, Child),
    Deref(Child),
    Borrow(Child),
    AddressOf(Child),
    /// An operator on a literal has no slot.
    Unary(UnaryOp, Option<SlotId>, Child),
    Binary(BinaryOp, SlotId, Child, Child),
    And(Child, Child),
    Or(Child, Child),
    Assign(Child, Child),
    /// A compound assignment.
    Update(BinaryOp, SlotId, Child, Child),
    Cast(Child, SlotId),
    Tuple(Children),
    Array(SlotId, Children),
    Repeat(SlotId, Child),
    /// A struct, or the variant `name` of an enum.
    Construct {
        ty: SlotId,
        name: Name,
        fields: &'static [(Name, Expr)],
        rest: Option<Child>,
    },
    Call(SlotId, Children),
    Method(SlotId, Child, Children),
    Closure(&'static Closure),
    CallClosure(Child, Children),
    /// Statements, and the value.
    Block(Children, Option<Child>),
    /// A statement, with its file and line.
    At(Name, u32, Child),
    Labelled(Name, Child),
    Let(&'static Pattern, Option<Child>),
    LetElse(&'static Pattern, Child, Child),
    /// The `let` in a condition.
    Matches(&'static Pattern, Child),
    If(Child, Child, Option<Child>),
    Match(Child, &'static [Arm]),
    Loop(&'static Loop),
    Break(Option<Name>, Option<Child>),
    Continue(Option<Name>),
    Return(Option<Child>),
    Printf(Children),
    Print(SlotId, Children),
    /// A panic, with its `file:line`.
    Fail(SlotId, Children, Name),
}

pub struct Arm {
    pub pattern: Pattern,
    pub guard: Option<Child>,
    pub body: Expr,
}

pub struct Loop {
    pub label: Option<Name>,
    pub unroll: Unroll,
    pub kind: LoopKind,
    pub body: Expr,
}

pub enum LoopKind {
    Forever,
    While(Expr),
    For(Pattern, Sequence),
}

pub enum Sequence {
    Range {
        start: Child,
        end: Option<Child>,
        inclusive: bool,
    },
    /// An array, or a reference to one.
    Array(Child),
    Reversed(&'static Sequence),
    Stepped(&'static Sequence, Child),
    Enumerated(&'static Sequence),
}

pub enum Pattern {
    Any,
    /// `..` among positional parts.
    Rest,
    Bind(Name, &'static Pattern),
    Equal(Bound),
    Range {
        start: Option<Bound>,
        end: Option<Bound>,
        inclusive: bool,
    },
    Or(&'static [Pattern]),
    Deref(&'static Pattern),
    /// A tuple, an array, a tuple struct, or the tuple variant of that name.
    Positional(Name, &'static [Pattern]),
    /// A struct, or the variant of that name.
    Named(Name, &'static [(Name, Pattern)]),
}

pub enum Bound {
    Literal(Number),
    Constant(SlotId),
}
