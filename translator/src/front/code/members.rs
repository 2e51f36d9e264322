//! Pointers to members. One to a method is a function pointer that takes `this`; one to a field is
//! the field's offset plus one, so that null is zero.

use crate::front::ast::Node;
use crate::front::lowering::{Lowering, Outcome};
use crate::front::types::Kind;
use crate::ir::{BinaryOp, Expr, ExprKind, RecordId, Type};

/// Whether the expression is `object.*pointer` or `object->*pointer`.
pub(super) fn applies_member_pointer(node: Node) -> bool {
    node.is("BinaryOperator") && matches!(node.text("opcode"), ".*" | "->*")
}

impl<'a> Lowering<'a> {
    /// `&Class::member`, if that is what a `&` is.
    pub(super) fn member_pointer(&mut self, node: Node<'a>) -> Outcome<Option<Expr>> {
        let member =
            node.child(0).filter(|it| it.is("DeclRefExpr")).and_then(|it| it.target("referencedDecl"));
        let at = self.at(node);
        match member {
            Some(field) if field.is("FieldDecl") => {
                let (record, slot) = self.slot(field)?;
                Ok(Some(Expr::int(i128::from(self.layout(record)?.offsets[slot.index]) + 1, Type::I64, at)))
            }
            Some(method) if method.takes_this() => {
                let function = self.method(method, false)?;
                Ok(Some(self.function_pointer(function, at)))
            }
            _ => Ok(None),
        }
    }

    fn member_class(&mut self, pointer: Node<'a>) -> Outcome<RecordId> {
        match *self.ctype_of(pointer)?.kind {
            Kind::Member { class, .. } => self.declare_record(class),
            _ => self.unknown(pointer),
        }
    }

    /// The pointer to the object on the left of `.*` or `->*`.
    pub(super) fn member_owner(&mut self, node: Node<'a>) -> Outcome<Expr> {
        let object = self.part(node, 0)?;
        if node.text("opcode") == ".*" { self.address(object) } else { self.value(object) }
    }

    /// The field that `.*` or `->*` names.
    pub(super) fn pointed_field(&mut self, node: Node<'a>) -> Outcome<Expr> {
        let (object, member) = (self.member_owner(node)?, self.value(self.part(node, 1)?)?);
        let (is_const, one) = (self.ctype_of(node)?.is_const, Expr::int(1, Type::I64, member.at));
        let bytes = object.convert(&Type::int(8, false).pointer(is_const));
        let field = bytes.binary(BinaryOp::Add, member.binary(BinaryOp::Sub, one));
        // Through `void`, since the field is aligned.
        let untyped = Expr::new(ExprKind::Cast(Box::new(field)), Type::Void.pointer(is_const), self.at(node));
        Ok(Expr::new(ExprKind::Cast(Box::new(untyped)), self.type_of(node)?.pointer(is_const), self.at(node))
            .pointee())
    }

    /// A pointer to a member of a base as one to a member of the derived class.
    pub(super) fn inherited_member(&mut self, node: Node<'a>) -> Outcome<Expr> {
        let operand = self.part(node, 0)?;
        let (base, derived, value) =
            (self.member_class(operand)?, self.member_class(node)?, self.value(operand)?);
        let offset = self.base_offset(derived, base).filter(|_| value.ty == Type::I64);
        let offset =
            offset.ok_or_else(|| self.unsupported(node, "converting a pointer to a base's method"))?;
        let (mut statements, at) = (Vec::new(), value.at);
        let value = self.reusable("member", value, &mut statements);
        let moved = value.clone().binary(BinaryOp::Add, Expr::int(offset.into(), Type::I64, at));
        Ok(Expr::sequence(statements, value.convert(&Type::Bool).choose(moved, Expr::zero(Type::I64, at))))
    }
}
