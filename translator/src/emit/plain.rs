//! Which host functions are plain Rust, so that `#[host]` would change nothing in them.

use super::Module;
use super::function::Body;
use crate::ir::query::{as_local, is_place, root};
use crate::ir::walk::{EachExpr, Visit, any_stmt};
use crate::ir::*;
use crate::passes::placement::Holding;
use crate::passes::shape::same;

impl Module<'_> {
    /// Whether a function has no attribute.
    pub(super) fn is_plain(&self, id: FunctionId) -> bool {
        // A plain function may or may not name something of the prelude, so its import needs another user.
        let uses_prelude = || {
            let is_here = |declaration: &Declaration| self.files().contains(&declaration.at.file);
            (0..).map(FunctionId).zip(&self.program.functions).any(|(id, function)| {
                function.body.is_some()
                    && is_here(&function.declaration)
                    && !self.first_values.contains(&id)
                    && !self.could_be_plain(id)
            })
        };
        self.could_be_plain(id) && *self.has_attributes.get_or_init(uses_prelude)
    }

    fn could_be_plain(&self, id: FunctionId) -> bool {
        let id = self.analysis.restored.generics.printed_function(id);
        let (function, is_device_code) = (&self.program[id], self.analysis.devices.runs(id));
        let Some(body) = function.body.as_ref().filter(|_| !is_device_code && self.program.main != Some(id))
        else {
            return false;
        };
        let is_closure =
            |ty: &Type| matches!(ty, Type::Record(it) if self.analysis.restored.closures.contains_key(it));
        let code = Body { id: Some(id), ..Body::outside_functions(self) };
        let needs_macro = |stmt: &Stmt| match &stmt.kind {
            StmtKind::Loop(repeat) => repeat.is_buffered,
            kind => matches!(kind, StmtKind::Try(..)),
        };
        let mut is_plain = !any_stmt(&body.statements, needs_macro)
            && (0..).map(LocalId).zip(&function.locals).all(|(local, Local { ty, .. })| {
                !is_closure(ty) && !matches!(code.holding(local), Holding::Memory | Holding::Scoped)
            });
        EachExpr(|expr| is_plain = is_plain && code.means_the_same(expr)).list(&body.statements);
        is_plain
    }
}

impl Body<'_> {
    /// Whether the outermost operation of an expression has no cell, no integer that may wrap, and no
    /// index that Rust would refuse.
    fn means_the_same(&self, expr: &Expr) -> bool {
        use BinaryOp::*;
        use ExprKind::*;
        let is_float = |ty: &Type| matches!(ty, Type::F32 | Type::F64);
        let can_wrap = |op| matches!(op, Add | Sub | Mul | Div | Rem | Shl | Shr);
        match &expr.kind {
            _ if is_place(expr) && !self.is_private(expr) => false,
            String(_) | Zero | Cast(_) | Conditional(..) => true,
            Decay(array) => matches!(array.kind, String(_)),
            AddressOf(place) => !matches!(root(place).kind, Global(_)),
            _ if expr.ty.as_pointer().is_some() => {
                as_local(expr).is_some_and(|local| self.holding(local) != Holding::Plain)
            }
            Index(_, index) => matches!(index.kind, Int(0..=0x7fff_ffff, _)),
            Unary(UnaryOp::Negate, _) => is_float(&expr.ty),
            Binary(op, ..) => is_float(&expr.ty) || !can_wrap(*op),
            // Clippy would want `x += y` for `x = y + x`, whose order a kernel keeps.
            Assign(place, value) => !matches!(&value.kind, Binary(_, _, right) if same(place, right)),
            Update(update) => is_float(&expr.ty) || !can_wrap(update.op),
            Call(callee, _) => {
                let template =
                    self.module.program[*callee].declaration.mapping.as_deref().unwrap_or_default();
                !template.contains(['+', '-', '*', '/', '%', '[', '#'])
                    && !["<<", ">>", "&raw", "$this", "$pthis"].iter().any(|word| template.contains(word))
            }
            _ => true,
        }
    }
}
