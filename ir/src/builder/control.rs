//! Control flow. A construct that has a value stores it to a variable declared before it.

use super::{Builder, Open};
use crate::*;

impl Builder {
    /// Opens the block that runs if `condition` holds.
    pub fn begin_if(&mut self, condition: Value) {
        let boolean = self.scalar(Scalar::Bool);
        let condition = self.expect(condition, boolean);
        self.open.push((Open::Then(condition), Block::new()));
    }

    /// Closes the block of `begin_if` and opens the other one.
    pub fn begin_else(&mut self) {
        match self.open.pop() {
            Some((Open::Then(condition), then)) => {
                self.open.push((Open::Else(condition, then), Block::new()))
            }
            _ => self.error("`begin_else` does not follow `begin_if`"),
        }
    }

    /// Opens a block that [`Builder::break_to`] can leave.
    pub fn begin_block(&mut self) -> Label {
        let label = self.new_label();
        self.open.push((Open::Labelled(label), Block::new()));
        label
    }

    /// Opens an endless loop.
    pub fn begin_loop(&mut self, unroll: Unroll) -> Label {
        let label = self.new_label();
        self.open.push((Open::Loop(label, unroll), Block::new()));
        label
    }

    /// Closes the innermost `if`, block or loop.
    pub fn end(&mut self) {
        let statement = match self.open.pop() {
            Some((Open::Then(condition), then)) => Statement::If(condition, then, Block::new()),
            Some((Open::Else(condition, then), otherwise)) => Statement::If(condition, then, otherwise),
            Some((Open::Labelled(label), body)) => Statement::Labelled(label, body),
            Some((Open::Loop(label, unroll), body)) => Statement::Loop(label, unroll, body),
            Some((Open::Function(_), _)) | None => return self.error("`end` has nothing to close"),
        };
        self.emit(statement);
    }

    /// Leaves a loop or block.
    pub fn break_to(&mut self, label: Label) {
        self.emit(Statement::Break(label));
    }

    /// Leaves a loop or block unless `condition` holds: the test of a `while`.
    pub fn break_unless(&mut self, condition: Value, label: Label) {
        self.begin_if(condition);
        self.begin_else();
        self.break_to(label);
        self.end();
    }

    /// Starts the next round of a loop.
    pub fn continue_to(&mut self, label: Label) {
        self.emit(Statement::Continue(label));
    }

    /// Leaves the function.
    pub fn return_value(&mut self, value: Value) {
        let Some(function) = self.current_function() else {
            return self.error("a return outside a function");
        };
        let value = self.expect(value, self.functions[function].result);
        self.emit(Statement::Return(value));
    }

    /// Ends the thread with a failed assertion of no known place.
    pub fn fail(&mut self, message: Message, arguments: &[Value]) {
        self.fail_with(Failure::default(), message, arguments);
    }

    /// Ends the thread with a fault: a failed assertion, a panic, a trap.
    pub fn fail_with(&mut self, failure: Failure, message: Message, arguments: &[Value]) {
        let message = self.messages.add(message);
        self.emit(Statement::Fail(failure, message, arguments.to_vec()));
    }

    /// Prints a message, and gives the `i32` that `printf` returns.
    pub fn print(&mut self, message: Message, arguments: &[Value]) -> Value {
        let (message, int) = (self.messages.add(message), self.scalar(Scalar::I32));
        self.compute(int, Operation::Print(message, arguments.to_vec()))
    }

    /// Calls a function.
    pub fn call(&mut self, function: FunctionId, arguments: &[Value]) -> Value {
        let Function { parameters, result, .. } = &self.functions[function];
        let (parameters, result) = (parameters.clone(), *result);
        let arguments = self.expect_all(arguments, &parameters);
        self.compute(result, Operation::Call(function, arguments))
    }

    /// Evaluates a piece of CUDA.
    pub fn intrinsic(&mut self, intrinsic: Intrinsic, arguments: &[Value], result: Ty) -> Value {
        self.compute(result, Operation::Intrinsic(intrinsic, arguments.to_vec()))
    }

    fn new_label(&mut self) -> Label {
        self.labels += 1;
        Label(self.labels)
    }
}
