//! PTX wants a place in shared memory as a number. A port has none, so the pointer takes its way to the `asm`.

use crate::codes::Code;
use crate::front::ast::Node;
use crate::front::lowering::{Lowering, Outcome};
use crate::ir::{BinaryOp, Expr, LocalKind, Stmt, Type};

const CONVERSION: &str = "__cvta_generic_to_shared";

fn without_casts(node: Node) -> Node {
    let node = node.unwrapped();
    let is_cast = matches!(node.text("castKind"), "IntegralCast" | "NoOp" | "LValueToRValue" | "BitCast");
    node.child(0).filter(|_| is_cast).map_or(node, without_casts)
}

/// The argument of a call of the conversion.
fn converted(node: Node) -> Option<Node> {
    let call = Some(without_casts(node)).filter(|it| it.is("CallExpr") && it.children().len() == 2)?;
    let callee = call.child(0)?.uncast().target("referencedDecl")?;
    call.child(1).filter(|_| callee.name() == CONVERSION)
}

/// The same, also for a function that does nothing but convert its parameter.
fn converted_by_any(node: Node) -> Option<Node> {
    converted(node).or_else(|| {
        let call = Some(without_casts(node)).filter(|it| it.is("CallExpr") && it.children().len() == 2)?;
        let callee = call.child(0)?.uncast().target("referencedDecl")?.definition()?;
        let only = callee.body()?.child(0).filter(|it| it.is("ReturnStmt"))?;
        let parameter = without_casts(converted(only.child(0)?)?).target("referencedDecl")?;
        call.child(1).filter(|_| parameter.is("ParmVarDecl"))
    })
}

impl<'a> Lowering<'a> {
    /// The pointer that a number stands for, if it is made from one.
    pub(super) fn shared_address(&mut self, node: Node<'a>) -> Outcome<Option<Expr>> {
        if let Some(pointer) = converted_by_any(node) {
            return Ok(Some(self.value(pointer)?.convert(&Type::int(8, false).pointer(false))));
        }
        let node = without_casts(node);
        if !node.is("BinaryOperator") || node.text("opcode") != "+" {
            return Ok(node
                .target("referencedDecl")
                .and_then(|it| self.frame.shared_addresses.get(&it))
                .cloned());
        }
        let Some(base) = self.shared_address(self.part(node, 0)?)? else { return Ok(None) };
        Ok(Some(base.binary(BinaryOp::Add, self.value(self.part(node, 1)?)?.convert(&Type::I32))))
    }

    /// Declares a variable as the pointer that its number stands for, if it is such a one.
    pub fn declare_shared_address(
        &mut self,
        variable: Node<'a>,
        statements: &mut Vec<Stmt>,
    ) -> Outcome<bool> {
        let Some(initializer) = variable.initializer().filter(|it| !it.is_glvalue()) else {
            return Ok(false);
        };
        let Some(pointer) = self.shared_address(initializer)? else { return Ok(false) };
        let place = self.hold(variable.name(), pointer, LocalKind::Variable, statements);
        self.frame.shared_addresses.insert(variable, place);
        let refusal =
            self.unsupported(variable, "a shared address that is more than an operand of inline PTX");
        self.frame.variables.insert(variable, Err(refusal.with_code(Code::Assembly)));
        Ok(true)
    }
}
