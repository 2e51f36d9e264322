//! Statements, values and places.

use crate::{Failure, FunctionId, Id, Intrinsic, MessageId, StorageId, Ty, Variable};

/// Names a [`ValueInfo`]. It is usable until the end of the block that computes it.
pub type Value = Id<ValueInfo>;
/// Names a [`PlaceInfo`].
pub type Place = Id<PlaceInfo>;
/// Statements that run in order.
pub type Block = Vec<Statement>;

/// The target of a `break` or `continue`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Label(pub(crate) u32);

/// One step of a function.
#[derive(Clone, Debug)]
pub enum Statement {
    /// Carries out the operation of a value.
    Compute(Value),
    /// Brings a variable into scope, zeroed.
    Declare(Variable),
    /// Writes a value to a place.
    Store(Place, Value),
    /// Runs the first block if the condition holds, else the second.
    If(Value, Block, Block),
    /// A block that `Break` can leave.
    Labelled(Label, Block),
    /// Repeats until left.
    Loop(Label, Unroll, Block),
    /// Leaves a loop or labelled block.
    Break(Label),
    /// Starts the next round of a loop.
    Continue(Label),
    /// Leaves the function.
    Return(Value),
    /// Ends the thread with a fault that shows the message.
    Fail(Failure, MessageId, Vec<Value>),
}

/// What `#[unroll]` asks of a loop.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Unroll {
    /// The compiler decides.
    #[default]
    Auto,
    /// `#[unroll]`.
    Full,
    /// `#[unroll(N)]`.
    Times(u32),
}

/// A value: its type, and the operation that gives it.
#[derive(Clone, Debug)]
pub struct ValueInfo {
    /// Its type.
    pub ty: Ty,
    /// How it is computed.
    pub operation: Operation,
}

/// How a value is computed.
#[derive(Clone, Debug)]
pub enum Operation {
    /// Parameter N of the function.
    Parameter(usize),
    /// A scalar with these bits.
    Literal(u128),
    /// All zeros; a null pointer.
    Zero,
    /// A struct, tuple or array from all its parts.
    Aggregate(Vec<Value>),
    /// An array of copies.
    Repeat(Value),
    /// Variant N of an enum.
    Variant(usize, Vec<Value>),
    /// The position of an enum value's variant, as `u32`.
    VariantIndex(Value),
    /// A built-in operator with one operand.
    Unary(UnaryOp, Value),
    /// A built-in operator with two operands.
    Binary(BinaryOp, Value, Value),
    /// Rust's `as` between scalars, or from an enum; also from one pointer or handle type to another.
    Cast(Value),
    /// The same bits as another scalar of the same size.
    Bitcast(Value),
    /// The contents of a place.
    Load(Place),
    /// A reference to a value place.
    Borrow(Place),
    /// A pointer or handle to a memory place. Neither the pointer nor a last array index is checked.
    AddressOf(Place),
    /// A pointer moved by a number of elements.
    Offset(Value, Value),
    /// The number of elements from the second pointer to the first, as `i64`.
    Distance(Value, Value),
    /// The eight bytes that stand for a pointer in memory.
    Address(Value),
    /// The pointer that eight such bytes stand for.
    FromAddress(Value),
    /// A pointer or handle to memory that the module names.
    Storage(StorageId),
    /// The result of a function.
    Call(FunctionId, Vec<Value>),
    /// The result of a piece of CUDA.
    Intrinsic(Intrinsic, Vec<Value>),
    /// Prints a message; the value is the `i32` that `printf` returns.
    Print(MessageId, Vec<Value>),
}

/// A built-in operator with one operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UnaryOp {
    /// `-`, wrapping.
    Neg,
    /// `!` on integers and `bool`.
    Not,
}

/// A built-in operator with two operands. Integers wrap; division by zero is a fault.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum BinaryOp {
    Add,
    Sub,
    Mul,
    Div,
    Rem,
    And,
    Or,
    Xor,
    Shl,
    Shr,
    Eq,
    Ne,
    Lt,
    Le,
    Gt,
    Ge,
}

impl BinaryOp {
    /// Whether the result is a `bool` that compares the operands.
    pub fn is_comparison(self) -> bool {
        matches!(self, Self::Eq | Self::Ne | Self::Lt | Self::Le | Self::Gt | Self::Ge)
    }
}

/// A place: its type, and the path to it.
#[derive(Clone, Debug)]
pub struct PlaceInfo {
    /// The type of its contents.
    pub ty: Ty,
    /// Whether it lies behind a pointer or handle, and so has the layout of a cell.
    pub in_memory: bool,
    /// How it is reached.
    pub path: Path,
}

/// The last step to a place.
#[derive(Clone, Copy, Debug)]
pub enum Path {
    /// A variable.
    Variable(Variable),
    /// What a pointer, handle or reference points to.
    Deref(Value),
    /// The element so many steps from where a pointer points.
    Element(Value, Value),
    /// Field N of a struct or tuple.
    Field(Place, usize),
    /// An element of an array. The index is checked.
    Index(Place, Value),
    /// Of an enum, the variant and the field with these positions.
    VariantField(Place, usize, usize),
}

impl Path {
    /// The place that this is a part of.
    pub(crate) fn outer(self) -> Option<Place> {
        match self {
            Path::Field(outer, _) | Path::Index(outer, _) | Path::VariantField(outer, ..) => Some(outer),
            Path::Variable(_) | Path::Deref(_) | Path::Element(..) => None,
        }
    }
}

impl Statement {
    /// The blocks directly inside this statement.
    pub fn blocks(&self) -> Vec<&Block> {
        match self {
            Self::If(_, then, otherwise) => vec![then, otherwise],
            Self::Labelled(_, body) | Self::Loop(_, _, body) => vec![body],
            _ => Vec::new(),
        }
    }
}

/// Calls `visit` on every statement of `block`, outer ones first.
pub fn walk<'a>(block: &'a [Statement], visit: &mut impl FnMut(&'a Statement)) {
    for statement in block {
        visit(statement);
        for inner in statement.blocks() {
            walk(inner, visit);
        }
    }
}
