//! Makes a [`Module`], one operation at a time, in the order of evaluation.

mod control;
mod places;
mod values;

use std::collections::HashMap;

use crate::*;

/// Makes a [`Module`].
///
/// Each call appends to the innermost open block of the innermost open function, and works out the
/// type of its result. No call fails: the first mistake is kept, and [`Builder::finish`] reports it.
/// A function may be begun while another is open, so callees are described where they are met.
///
/// ```
/// use cuport_ir::{BinaryOp, Builder, Scalar, Type};
///
/// // fn double(p: PtrMut<f32>, i: i32) { p[i] += p[i]; }
/// let mut b = Builder::new();
/// let (float, int, unit) = (b.scalar(Scalar::F32), b.scalar(Scalar::I32), b.unit_type());
/// let pointer = b.ty(Type::Pointer(float));
/// let kernel = b.declare_function("double", &[pointer, int], unit);
/// let parameters = b.begin_function(kernel);
/// let element = b.element(parameters[0], parameters[1]);
/// let old = b.load(element);
/// let new = b.binary(BinaryOp::Add, old, old);
/// b.store(element, new);
/// b.end_function();
/// assert_eq!(b.finish(kernel).unwrap().name(), "double");
/// ```
#[derive(Default)]
pub struct Builder {
    types: Types,
    interned: HashMap<Type, Ty>,
    functions: Arena<Function>,
    values: Arena<ValueInfo>,
    places: Arena<PlaceInfo>,
    variables: Arena<VariableInfo>,
    storage: Arena<Storage>,
    messages: Arena<Message>,
    open: Vec<(Open, Block)>,
    labels: u32,
    lines: Vec<(usize, Option<SourceLine>)>,
    error: Option<String>,
}

/// What an unfinished block belongs to.
enum Open {
    Function(FunctionId),
    Then(Value),
    Else(Value, Block),
    Labelled(Label),
    Loop(Label, Unroll),
}

impl Builder {
    /// An empty builder.
    pub fn new() -> Self {
        Self::default()
    }

    /// The module whose entry point is `kernel`, or the first mistake made or limit passed.
    pub fn finish(mut self, kernel: FunctionId) -> Result<Module, String> {
        if !self.open.is_empty() {
            self.error("a block is still open");
        }
        let Builder { types, functions, values, places, variables, storage, messages, lines, error, .. } =
            self;
        match error {
            Some(error) => Err(error),
            None => {
                let module =
                    Module { types, functions, values, places, variables, storage, messages, kernel, lines };
                crate::validate::validate(&module).map(|()| module)
            }
        }
    }

    /// Makes [`Builder::finish`] fail with `message`, unless an earlier mistake does.
    pub fn error(&mut self, message: impl Into<String>) {
        if self.error.is_none() {
            let message = message.into();
            self.error = Some(match self.current_function() {
                Some(function) => format!("in `{}`: {message}", self.functions[function].name),
                None => message,
            });
        }
    }

    /// Tells where the code that follows was written, and gives the line until now.
    pub fn set_line(&mut self, line: Option<SourceLine>) -> Option<SourceLine> {
        let before = self.lines.last().and_then(|last| last.1);
        self.lines.push((self.values.len(), line));
        before
    }

    /// The handle of a type.
    pub fn ty(&mut self, ty: Type) -> Ty {
        *self.interned.entry(ty).or_insert_with_key(|ty| self.types.list.add(ty.clone()))
    }

    /// The handle of a scalar type.
    pub fn scalar(&mut self, scalar: Scalar) -> Ty {
        self.ty(Type::Scalar(scalar))
    }

    /// The handle of `()`.
    pub fn unit_type(&mut self) -> Ty {
        self.ty(Type::Tuple(Vec::new()))
    }

    /// A new struct type with no fields yet, so that its fields can point to it.
    pub fn declare_struct(&mut self, name: &str) -> Ty {
        let id = self.types.structs.add(Struct { name: name.into(), fields: Vec::new(), align: 1 });
        self.ty(Type::Struct(id))
    }

    /// Gives a declared struct its fields and its least alignment (1 if it has none of its own).
    pub fn define_struct(&mut self, ty: Ty, fields: Vec<(String, Ty)>, align: u64) {
        match self.types[ty] {
            Type::Struct(id) if align.is_power_of_two() => {
                let definition = &mut self.types.structs[id];
                (definition.fields, definition.align) = (fields, align);
            }
            _ => self.mismatch("a struct with an alignment that is a power of two", ty),
        }
    }

    /// The types made so far.
    pub fn types(&self) -> &Types {
        &self.types
    }

    /// The type of a value.
    pub fn type_of(&self, value: Value) -> Ty {
        self.values[value].ty
    }

    /// The type of a place, and whether it is in memory.
    pub fn place_info(&self, place: Place) -> &PlaceInfo {
        &self.places[place]
    }

    /// The signature of a function.
    pub fn function(&self, function: FunctionId) -> &Function {
        &self.functions[function]
    }

    /// A new function, which can be called at once. Memoise it by instance, or recursion never ends.
    pub fn declare_function(&mut self, name: &str, parameters: &[Ty], result: Ty) -> FunctionId {
        self.functions.add(Function {
            name: name.into(),
            parameters: parameters.to_vec(),
            result,
            body: None,
        })
    }

    /// Opens the body of a declared function, and gives its parameters.
    pub fn begin_function(&mut self, function: FunctionId) -> Vec<Value> {
        self.open.push((Open::Function(function), Block::new()));
        let parameters = self.functions[function].parameters.clone();
        parameters.into_iter().enumerate().map(|(n, ty)| self.compute(ty, Operation::Parameter(n))).collect()
    }

    /// Closes the body. A function with a result gives it with [`Builder::return_value`].
    pub fn end_function(&mut self) {
        match self.open.pop() {
            Some((Open::Function(function), body)) => self.functions[function].body = Some(body),
            _ => self.error("`end_function` does not close a function"),
        }
    }

    fn current_function(&self) -> Option<FunctionId> {
        self.open.iter().rev().find_map(|(open, _)| match open {
            Open::Function(function) => Some(*function),
            _ => None,
        })
    }

    fn emit(&mut self, statement: Statement) {
        match self.open.last_mut() {
            None => self.error("code outside a function"),
            Some((_, block)) => block.push(statement),
        }
    }

    fn compute(&mut self, ty: Ty, operation: Operation) -> Value {
        let value = self.values.add(ValueInfo { ty, operation });
        self.emit(Statement::Compute(value));
        value
    }

    /// Records that `found` is not what was wanted. Code that has a `!` never runs, so it may be wrong.
    fn mismatch(&mut self, wanted: &str, found: Ty) {
        if self.types[found] != Type::Never {
            self.error(format!("expected {wanted}, found `{}`", self.types.describe(found)));
        }
    }

    /// Like `mismatch`, and gives a value to go on with.
    fn wrong_value(&mut self, wanted: &str, found: Ty) -> Value {
        self.mismatch(wanted, found);
        self.never()
    }

    /// `value` as a `ty`, which it must already be unless it is `!`.
    fn expect(&mut self, value: Value, ty: Ty) -> Value {
        let found = self.type_of(value);
        if found == ty {
            return value;
        }
        self.mismatch(&format!("`{}`", self.types.describe(ty)), found);
        self.zero(ty)
    }

    fn expect_all(&mut self, values: &[Value], types: &[Ty]) -> Vec<Value> {
        if values.len() != types.len() {
            self.error(format!("expected {} values, found {}", types.len(), values.len()));
        }
        values.iter().zip(types).map(|(&value, &ty)| self.expect(value, ty)).collect()
    }

    fn expect_integer(&mut self, value: Value) -> Value {
        let ty = self.type_of(value);
        if self.types.scalar(ty).is_some_and(Scalar::is_integer) {
            return value;
        }
        self.mismatch("an integer", ty);
        self.literal(Scalar::I32, 0)
    }
}
