//! GCC's `__sync_` atomics, which clang names with their size in bytes.

use crate::front::ast::Node;
use crate::front::lowering::{Lowering, Outcome};
use crate::ir::{BinaryOp, Expr, LocalKind, Type};

/// What a builtin gives back.
enum Answer {
    Old,
    New(BinaryOp),
    WhetherSwapped,
}

/// The header's name for a builtin's operation, and its answer.
fn operation(builtin: &str) -> Option<(&str, Answer)> {
    let operator = |name| match name {
        "add" => Some(BinaryOp::Add),
        "sub" => Some(BinaryOp::Sub),
        "and" => Some(BinaryOp::BitAnd),
        "or" => Some(BinaryOp::BitOr),
        "xor" => Some(BinaryOp::BitXor),
        _ => None,
    };
    match (builtin, builtin.strip_prefix("fetch_and_"), builtin.strip_suffix("_and_fetch")) {
        ("val_compare_and_swap", ..) => Some(("cas", Answer::Old)),
        ("bool_compare_and_swap", ..) => Some(("cas", Answer::WhetherSwapped)),
        ("lock_test_and_set" | "lock_release", ..) => Some(("exch", Answer::Old)),
        (_, Some(name), _) => operator(name).map(|_| (name, Answer::Old)),
        (_, _, Some(name)) => operator(name).map(|op| (name, Answer::New(op))),
        _ => None,
    }
}

impl<'a> Lowering<'a> {
    /// A call of the builtin with this name, less its prefix.
    pub(super) fn sync_builtin(
        &mut self,
        name: &str,
        node: Node<'a>,
        arguments: &[Node<'a>],
    ) -> Outcome<Expr> {
        let (at, fence) = (self.at(node), self.library_function("__cuport_sync_fence", node)?);
        let fence = self.call(fence, Vec::new(), at);
        if name == "synchronize" {
            return Ok(fence);
        }
        let known = name.rsplit_once('_').and_then(|(builtin, size)| Some((operation(builtin)?, size)));
        let (Some(((operation, answer), size @ ("4" | "8"))), [target, written @ ..]) = (known, arguments)
        else {
            return Err(self.unsupported_name(node, format!("__sync_{name}")));
        };
        let function = self.library_function(&format!("__cuport_sync_{operation}_{size}"), node)?;
        let (word, mut statements) = (self.program[function].result.clone(), Vec::new());
        let target = self.value(*target)?;
        let mut operands = vec![self.reusable("target", target, &mut statements)];
        for operand in written {
            let value = self.value(*operand)?.convert(&word);
            operands.push(self.hold("operand", value, LocalKind::Variable, &mut statements));
        }
        if written.is_empty() {
            operands.push(Expr::zero(word, at));
        }
        let first = operands[1].clone();
        statements.push(fence.clone().statement());
        let old = self.hold("old", self.call(function, operands, at), LocalKind::Variable, &mut statements);
        statements.push(fence.statement());
        let ty = self.type_of(node)?;
        let value = match answer {
            _ if ty == Type::Void => Expr::zero(Type::Void, at),
            Answer::Old => old,
            Answer::New(op) => old.binary(op, first),
            Answer::WhetherSwapped => old.binary(BinaryOp::Eq, first),
        };
        Ok(Expr::sequence(statements, value.convert(&ty)))
    }
}
