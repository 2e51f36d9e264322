//! Pointers to kernels. Such a pointer can only name a kernel whose address the program takes, so each
//! use is a choice among those.

use crate::front::ast::Node;
use crate::front::lowering::{Lowering, Outcome};
use crate::ir::{BinaryOp, Block, Expr, ExprKind, Stmt, StmtKind, Type};

impl<'a> Lowering<'a> {
    pub(super) fn launch_through_pointer(&mut self, callee: Node<'a>, node: Node<'a>) -> Outcome<Expr> {
        let (pointer, at, mut statements) = (self.value(callee)?, self.at(node), Vec::new());
        let pointer = self.reusable("kernel", pointer, &mut statements);
        let trap = self.library_function("__cuport_unreachable", node)?;
        let mut choice = self.call(trap, Vec::new(), at).statement();
        for candidate in self.kernels_of_type(&pointer.ty, node)? {
            if let ExprKind::Function(id) = candidate.kind {
                let launch = Block::new(vec![self.launch_of(id, node)?.statement()]);
                let is_it = pointer.clone().binary(BinaryOp::Eq, candidate);
                choice = Stmt::new(StmtKind::If(is_it, launch, Some(Block::new(vec![choice]))), at);
            }
        }
        statements.push(choice);
        Ok(Expr::sequence(statements, Expr::zero(Type::Void, at)))
    }

    /// Converts a value, which may be a pointer to a kernel on its way to or from `void *`.
    pub(super) fn convert_kernel_pointer(&mut self, value: Expr, ty: &Type, node: Node<'a>) -> Outcome<Expr> {
        let typed = match (&value.kind, &value.ty, ty) {
            (ExprKind::Function(_), ..) => return Ok(value.convert(ty)),
            (_, typed @ Type::Function(_), Type::Pointer(_))
            | (_, Type::Pointer(_), typed @ Type::Function(_)) => typed,
            _ => return Ok(value.convert(ty)),
        };
        let (candidates, mut statements) = (self.kernels_of_type(typed, node)?, Vec::new());
        let value =
            if candidates.is_empty() { value } else { self.reusable("kernel", value, &mut statements) };
        let choice = candidates.into_iter().fold(value.clone().convert(ty), |otherwise, candidate| {
            let is_it = value.clone().binary(BinaryOp::Eq, candidate.clone().convert(&value.ty));
            is_it.choose(candidate.convert(ty), otherwise)
        });
        Ok(Expr::sequence(statements, choice))
    }

    /// The kernels of a type that are named other than to be launched, last first.
    fn kernels_of_type(&mut self, ty: &Type, user: Node<'a>) -> Outcome<Vec<Expr>> {
        let is_launched = |name: Node<'a>| {
            let launch =
                std::iter::successors(Some(name), |it| it.parent()).find(|it| it.is("CUDAKernelCallExpr"));
            launch.and_then(|launch| launch.child(0)).is_some_and(|callee| callee.uncast() == name)
        };
        let mut kernels = Vec::new();
        for name in self.linked.trees.iter().flat_map(|ast| ast.root().subtree()) {
            let kernel = name.target("referencedDecl").filter(|it| it.has("CUDAGlobalAttr"));
            let kernel = kernel
                .filter(|_| !is_launched(name) && !name.is_dependent())
                .map(|it| self.linked.resolve(it));
            kernels.extend(kernel.filter(|kernel| !kernels.contains(kernel)));
        }
        let named = kernels.into_iter().rev().map(|kernel| self.named(kernel, user));
        named.filter(|it| it.as_ref().map_or(true, |it| it.ty == *ty)).collect()
    }
}
