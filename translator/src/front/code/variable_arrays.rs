//! Variable-length arrays. One is a pointer to its first element of a fixed type, and so are its rows
//! and pointers to them; a subscript multiplies by the lengths.

use crate::front::ast::Node;
use crate::front::lowering::{Lowering, Outcome};
use crate::front::types::{CType, Kind, Length, Scope};
use crate::ir::forms::Forms;
use crate::ir::{BinaryOp, Expr, LocalKind, Stmt, StmtKind, TemplateArgument, Type};

/// The variable whose type an expression's type is a part of.
fn origin(node: Node) -> Option<Node> {
    match node.kind() {
        "DeclRefExpr" => node.target("referencedDecl"),
        "CStyleCastExpr" | "CXXReinterpretCastExpr" => None,
        _ if node.is_expression() => origin(node.children().find(|it| it.type_text().contains('['))?),
        _ => Some(node),
    }
}

impl<'a> Lowering<'a> {
    fn length(&mut self, length: &Length, node: Node<'a>) -> Outcome<Expr> {
        let text = match length {
            Length::Known(length) => return Ok(Expr::int((*length).into(), Type::I32, self.at(node))),
            Length::Variable(text) => text.as_str(),
            Length::Unknown => "",
        };
        let kept =
            origin(node).and_then(|variable| self.frame.lengths.get(&(variable, text.to_owned()))).cloned();
        kept.or_else(|| self.text_expression(text, &Scope::at(node)))
            .ok_or_else(|| self.unsupported(node, format!("the array length `{text}`")))
    }

    /// How many elements of a fixed type a variable-length array has.
    pub(super) fn element_count(&mut self, array: &CType<'a>, node: Node<'a>) -> Outcome<Expr> {
        let Kind::Array(element, length) = &*array.kind else { return self.unknown(node) };
        let length = self.length(length, node)?;
        if element.fixed_element().is_none() {
            return Ok(length);
        }
        Ok(length
            .convert(&Type::I64)
            .binary(BinaryOp::Mul, self.element_count(element, node)?.convert(&Type::I64)))
    }

    /// Keeps the lengths of the rows of an array, or of those that a pointer steps over, as they are now.
    pub fn keep_row_lengths(&mut self, variable: Node<'a>, statements: &mut Vec<Stmt>) -> Outcome<()> {
        let mut ty = self.ctype_of(variable)?;
        while let Kind::Array(row, _) | Kind::Pointer(row) = &*ty.kind.clone() {
            if let Kind::Array(_, length @ Length::Variable(text)) = &*row.kind {
                let (name, value) = (format!("{}_length", variable.name()), self.length(length, variable)?);
                let kept = self.hold(&name, value, LocalKind::Variable, statements);
                self.frame.lengths.insert((variable, text.clone()), kept);
            }
            ty = row.clone();
        }
        Ok(())
    }

    /// The variable-length rows that an expression points to, if it does.
    pub(super) fn rows_behind(&mut self, pointer: Node<'a>) -> Option<CType<'a>> {
        let ty = pointer.type_text().contains('[').then(|| self.ctype_of(pointer).ok())??;
        if let Kind::Pointer(row) = &*ty.kind { row.fixed_element().map(|_| row.clone()) } else { None }
    }

    /// A number of steps of a pointer, as a number of the elements that it points to in the IR.
    pub(super) fn scaled_steps(&mut self, steps: Expr, pointer: Node<'a>) -> Outcome<Expr> {
        let Some(row) = self.rows_behind(pointer) else { return Ok(steps) };
        Ok(steps
            .convert(&Type::I64)
            .binary(BinaryOp::Mul, self.element_count(&row, pointer)?.convert(&Type::I64)))
    }

    /// Gives the elements of a new array their values, and sees to their destruction.
    pub(super) fn construct_elements(
        &mut self,
        array: Node<'a>,
        first: Expr,
        count: Expr,
    ) -> Outcome<Vec<Stmt>> {
        let (element, mut statements) = (first.clone().pointee().ty, Vec::new());
        if let Some(value) = self.variable_initializer(array, &element)? {
            let store = |_: &mut Self, index| Ok(vec![first.clone().index(index).assign(value).statement()]);
            statements.push(self.counted_loop(0, count.clone(), store)?);
        }
        if self.needs_destruction(&element) {
            self.schedule_elements(&[TemplateArgument::Type(element)]);
            let (template, at) = ("VariableArray::own($0, $1)", first.at);
            let call = Forms::default().call(&mut self.program, template, vec![first, count], Type::Void, at);
            statements.push(call.statement());
        }
        Ok(statements)
    }

    /// `alloca`, whose memory goes with an array that lasts as long as the function.
    pub(super) fn stack_memory(&mut self, call: Node<'a>, bytes: Node<'a>) -> Outcome<Expr> {
        if self.frame.function.is_none() {
            return Err(self.unsupported(call, "`alloca` outside a function"));
        }
        let (at, function) = (self.at(call), self.library_function("__cuport_alloca", call)?);
        let frame = self.add_local("frame", Type::int(8, false).pointer(false), LocalKind::VariableArray);
        self.frame.prologue.push(Stmt::new(StmtKind::Let(frame, Some(Expr::int(1, Type::I32, at))), at));
        let arguments = vec![self.local_place(frame, at), self.value(bytes)?];
        Ok(self.call(function, arguments, at))
    }

    /// `sizeof`, if its operand is a variable-length array.
    pub(super) fn variable_size(&mut self, ty: &CType<'a>, node: Node<'a>) -> Outcome<Option<Expr>> {
        let Some(element) = ty.fixed_element().filter(|_| node.name() == "sizeof") else { return Ok(None) };
        let operand = node.child(0).filter(|_| node.get("argType").is_none()).map(Node::unwrapped);
        if let Some(variable) = operand.filter(|it| it.is("DeclRefExpr")) {
            let (array, function) =
                (self.place(variable)?, self.library_function("__cuport_allocation_size", node)?);
            return Ok(Some(self.call(function, vec![array], self.at(node))));
        }
        let (count, element) =
            (self.element_count(ty, operand.unwrap_or(node))?, self.ir_type(element, node)?);
        Ok(Some(count.convert(&Type::U64).binary(BinaryOp::Mul, self.size_of(element, node)?)))
    }
}
