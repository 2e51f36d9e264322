//! Built-in operators.

use super::members::applies_member_pointer;
use crate::front::ast::Node;
use crate::front::lowering::{Lowering, Outcome};
use crate::ir::{BinaryOp, Expr, ExprKind, LocalKind, Stmt, Type, UnaryOp, Update};

const OPERATORS: [(&str, BinaryOp); 18] = {
    use BinaryOp::*;
    [
        ("+", Add),
        ("-", Sub),
        ("*", Mul),
        ("/", Div),
        ("%", Rem),
        ("<<", Shl),
        (">>", Shr),
        ("&", BitAnd),
        ("|", BitOr),
        ("^", BitXor),
        ("&&", And),
        ("||", Or),
        ("==", Eq),
        ("!=", Ne),
        ("<", Lt),
        ("<=", Le),
        (">", Gt),
        (">=", Ge),
    ]
};

pub(super) fn spelling(op: BinaryOp) -> &'static str {
    OPERATORS.iter().find(|operator| operator.1 == op).map_or("", |operator| operator.0)
}

pub fn binary_operator(spelling: &str) -> Option<BinaryOp> {
    OPERATORS.iter().find(|operator| operator.0 == spelling).map(|operator| operator.1)
}

/// Gives two operands one type. Clang has done so, except for qualifiers that lowering leaves open.
fn unified(left: Expr, right: Expr) -> (Expr, Expr) {
    let ty = match (left.ty.as_pointer(), right.ty.as_pointer()) {
        _ if left.ty == Type::Void || (matches!(left.kind, ExprKind::Zero) && right.ty != Type::Void) => {
            right.ty.clone()
        }
        (Some(first), Some(second)) => first.pointee.clone().pointer(first.is_const || second.is_const),
        _ => left.ty.clone(),
    };
    (left.convert(&ty), right.convert(&ty))
}

/// The type of an integer before a conversion that keeps different values different.
fn widened_from(expr: &Expr) -> Option<&Type> {
    let ExprKind::Cast(operand) = &expr.kind else { return None };
    matches!((&operand.ty, &expr.ty), (Type::Int(from), Type::Int(to)) if from.bits <= to.bits)
        .then_some(&operand.ty)
}

fn uncast(expr: Expr) -> Expr {
    if let ExprKind::Cast(operand) = expr.kind { *operand } else { expr }
}

/// GNU C counts in bytes on a `void*`.
fn offset_pointer(pointer: Expr, op: BinaryOp, by: Expr) -> Expr {
    match pointer.ty.as_pointer().filter(|to| to.pointee == Type::Void) {
        Some(to) => {
            let (ty, bytes) = (pointer.ty.clone(), Type::int(8, false).pointer(to.is_const));
            pointer.convert(&bytes).binary(op, by).convert(&ty)
        }
        None => pointer.binary(op, by),
    }
}

impl<'a> Lowering<'a> {
    /// C gives comparisons and logic the type `int`.
    fn truth(&self, value: Expr, node: Node<'a>) -> Expr {
        if node.type_text() == "int" && value.ty == Type::Bool { value.convert(&Type::I32) } else { value }
    }

    pub(super) fn unary_operator(&mut self, node: Node<'a>) -> Outcome<Expr> {
        let operand = self.part(node, 0)?;
        match node.text("opcode") {
            "++" | "--" => self.store(node, None),
            "*" if node.is_glvalue() => self.place(node),
            "*" | "+" => self.value(operand),
            "&" if let Some(member) = self.member_pointer(node)? => Ok(member),
            "&" if !operand.is_glvalue() => self.value(operand),
            "&" => self.address(operand).map(|pointer| self.past_the_end(pointer, node)),
            "-" => Ok(self.value(operand)?.unary(UnaryOp::Negate)),
            "~" => Ok(self.value(operand)?.unary(UnaryOp::Not)),
            "!" => self.condition(operand).map(|operand| self.truth(operand.unary(UnaryOp::Not), node)),
            other => Err(self.unsupported(node, format!("the operator `{other}`"))),
        }
    }

    pub(super) fn binary_operator(&mut self, node: Node<'a>) -> Outcome<Expr> {
        use BinaryOp::*;
        let (left, right, spelling) = (self.part(node, 0)?, self.part(node, 1)?, node.text("opcode"));
        if self.is_store(node) {
            return self.store(node, None);
        }
        if applies_member_pointer(node) {
            return self.pointed_field(node);
        }
        if spelling == "," {
            return Ok(Expr::sequence(self.effects_before_comma(left)?.0, self.value(right)?));
        }
        let op = binary_operator(spelling)
            .ok_or_else(|| self.unsupported(node, format!("the operator `{spelling}`")))?;
        if matches!(op, Add | Sub) && self.rows_behind(right).is_some() {
            return Err(self.unsupported(node, "this arithmetic on a pointer to variable-length arrays"));
        }
        let (pointer, left, right) = (left, self.value(left)?, self.value(right)?);
        let right = if matches!(op, Add | Sub) { self.scaled_steps(right, pointer)? } else { right };
        self.check_folding(node, op, [&left, &right])?;
        let value = match (op, left.ty.as_pointer().is_some(), right.ty.as_pointer().is_some()) {
            (And | Or, ..) => left.convert(&Type::Bool).binary(op, right.convert(&Type::Bool)),
            (Add | Sub, true, false) => offset_pointer(left, op, right),
            (Add, false, true) => offset_pointer(right, op, left),
            (Shl | Shr, ..) => left.binary(op, right),
            (Eq | Ne, false, false)
                if widened_from(&left).is_some() && widened_from(&left) == widened_from(&right) =>
            {
                uncast(left).binary(op, uncast(right))
            }
            _ => {
                let (left, right) = unified(left, right);
                left.binary(op, right)
            }
        };
        Ok(self.truth(value, node))
    }

    /// `?:`, with its branches lowered by `branch`.
    pub(super) fn conditional(
        &mut self,
        node: Node<'a>,
        branch: fn(&mut Self, Node<'a>) -> Outcome<Expr>,
    ) -> Outcome<Expr> {
        if node.is("BinaryConditionalOperator") {
            let (mut statements, first) = (Vec::new(), self.value(self.part(node, 0)?)?);
            let (first, otherwise) =
                (self.reusable("first", first, &mut statements), self.value(self.part(node, 3)?)?);
            let choice = first.clone().convert(&Type::Bool).choose(first.convert(&otherwise.ty), otherwise);
            return Ok(Expr::sequence(statements, choice));
        }
        let condition = self.condition(self.part(node, 0)?)?;
        let (then, otherwise) = (branch(self, self.part(node, 1)?)?, branch(self, self.part(node, 2)?)?);
        let (then, otherwise) = unified(then, otherwise);
        Ok(condition.choose(then, otherwise))
    }

    /// Whether the expression is an assignment of bytes, `op=`, `++` or `--`.
    pub(super) fn is_store(&mut self, node: Node<'a>) -> bool {
        match node.kind() {
            "CompoundAssignOperator" => true,
            "BinaryOperator" | "UnaryOperator" => matches!(node.text("opcode"), "=" | "++" | "--"),
            "CXXOperatorCallExpr" => node
                .child(0)
                .and_then(|callee| callee.uncast().target("referencedDecl"))
                .is_some_and(is_trivial_assignment),
            _ => false,
        }
    }

    pub(super) fn store_target(&self, node: Node<'a>) -> Outcome<Node<'a>> {
        self.part(node, usize::from(node.is("CXXOperatorCallExpr")))
    }

    /// Lowers a store for its value; `target` is its left side if that is lowered already.
    pub(super) fn store(&mut self, node: Node<'a>, target: Option<Expr>) -> Outcome<Expr> {
        let left = self.store_target(node)?;
        if let Some((storage, bits)) = self.bit_field(left)? {
            let mut statements = Vec::new();
            let storage = self.pinned(storage, &mut statements);
            let (old, is_postfix) = (self.read_bits(storage.clone(), &bits), node.flag("isPostfix"));
            let old =
                if is_postfix { self.hold("old", old, LocalKind::Variable, &mut statements) } else { old };
            let new = match self.change(node, &old.ty)? {
                (None, value) => value,
                (Some((op, ty)), value) => {
                    let value = self.reusable("operand", value, &mut statements);
                    old.clone().convert(&ty).binary(op, value)
                }
            };
            let new = self.reusable("value", new.convert(&old.ty), &mut statements);
            let stored = self.write_bits(storage, &bits, new);
            statements.extend(is_postfix.then(|| stored.clone().statement()));
            return Ok(Expr::sequence(
                statements,
                if is_postfix { old } else { self.read_bits(stored, &bits) },
            ));
        }
        let place = target.map_or_else(|| self.place(left), Ok)?;
        let (ty, at) = (place.ty.clone(), self.at(node));
        Ok(match self.change(node, &ty)? {
            (None, value) => self.assign_bytes(place, value),
            (Some(_), _) if ty.as_pointer().is_some_and(|to| to.pointee == Type::Void) => {
                return Err(self.unsupported(node, "changing a `void*` by arithmetic in place"));
            }
            (Some((op, computed_in)), value) => {
                let update = Update { place, op, value, computed_in, yields_old: node.flag("isPostfix") };
                Expr::new(ExprKind::Update(Box::new(update)), ty, at)
            }
        })
    }

    /// An update as a read of the `old` value and a `store` of the new one.
    pub(super) fn update_in_steps(
        &mut self,
        update: &Update,
        old: Expr,
        statements: &mut Vec<Stmt>,
        store: impl FnOnce(&mut Self, Expr) -> Expr,
    ) -> Expr {
        let (operand, ty) = (self.reusable("operand", update.value.clone(), statements), old.ty.clone());
        let old =
            if update.yields_old { self.hold("old", old, LocalKind::Variable, statements) } else { old };
        let stored =
            store(self, old.clone().convert(&update.computed_in).binary(update.op, operand).convert(&ty));
        if !update.yields_old {
            return stored;
        }
        statements.push(stored.statement());
        old
    }

    /// An empty class has nothing to copy, and as a base shares its byte with other data.
    pub(super) fn assign_bytes(&mut self, place: Expr, value: Expr) -> Expr {
        if !matches!(place.ty, Type::Record(id) if self.record_node(id).is_empty_class()) {
            return place.assign(value);
        }
        let zero = Expr::zero(place.ty.clone(), place.at);
        Expr::sequence(
            [value, self.address_of(place)]
                .into_iter()
                .filter(|it| !it.is_pure())
                .map(Expr::statement)
                .collect(),
            zero,
        )
    }

    /// The operator of a store with the type it computes in, and its right operand.
    fn change(&mut self, node: Node<'a>, target: &Type) -> Outcome<(Option<(BinaryOp, Type)>, Expr)> {
        let spelling = node.text("opcode");
        let (op, value, computed_in) = if node.is("UnaryOperator") {
            let is_narrow = matches!(target, Type::Int(int) if int.bits < 32) || *target == Type::Bool;
            (
                binary_operator(&spelling[1..]),
                Expr::int(1, Type::I32, self.at(node)),
                if is_narrow { Type::I32 } else { target.clone() },
            )
        } else {
            let value = self.value(node.last_child().unwrap_or(node))?;
            if !node.is("CompoundAssignOperator") {
                return Ok((None, value));
            }
            let computed_in = if target.as_pointer().is_some() {
                target.clone()
            } else {
                let written = self.written_type(node, "computeResultType")?;
                self.computed_type(&written, node)?
            };
            (binary_operator(spelling.trim_end_matches('=')), value, computed_in)
        };
        let op = op.ok_or_else(|| self.unsupported(node, format!("the operator `{spelling}`")))?;
        let keeps_type = matches!(op, BinaryOp::Shl | BinaryOp::Shr) || target.as_pointer().is_some();
        let value = match keeps_type {
            true if value.ty == Type::Bool => value.convert(&Type::I32),
            true => self.scaled_steps(value, self.store_target(node)?)?,
            false => value.convert(&computed_in),
        };
        Ok((Some((op, computed_in)), value))
    }
}

/// Whether the function is an `operator=` that copies bytes.
pub(super) fn is_trivial_assignment(function: Node) -> bool {
    let moves = function.parameters().any(|parameter| parameter.type_text().ends_with("&&"));
    let is_trivial = |record: Node| record.has_trivial(if moves { "moveAssign" } else { "copyAssign" });
    function.name() == "operator=" && function.is_defaulted() && function.scope().is_some_and(is_trivial)
}
