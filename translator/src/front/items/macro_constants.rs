//! Gives the names of object-like macros to the constants that they expand to.
//!
//! Clang's tree says only where an expression's first and last token are written. A name is
//! therefore a guess, and never more than a name: each stands for exactly the value found.

use crate::front::ast::Node;
use crate::front::lowering::{Lowering, Outcome};
use crate::front::source::macros::MacroId;
use crate::ir::{Declaration, Expr, ExprKind, Location, Storage, Type};

impl<'a> Lowering<'a> {
    /// The macro whose whole expansion the expression is.
    pub fn macro_of(&self, node: Node<'a>) -> Option<MacroId> {
        let (begin, end) = node
            .begin()
            .zip(node.end())
            .filter(|(begin, end)| begin.is_from_macro() && begin.expansion == end.expansion)?;
        let is_written = matches!(
            node.kind(),
            "ParenExpr"
                | "UnaryOperator"
                | "BinaryOperator"
                | "ConditionalOperator"
                | "CStyleCastExpr"
                | "UnaryExprOrTypeTraitExpr"
        );
        if node.is_glvalue() || !(is_written || node.kind().ends_with("Literal")) {
            return None;
        }
        let used_name = self.sources.token(node.ast, begin.expansion);
        let token = |at| self.sources.token_id(node.ast, at, used_name);
        let candidates = self.macros.spanning(token(begin.spelling), token(end.spelling));
        let is_literal =
            |node: &Node| matches!(node.kind(), "IntegerLiteral" | "FloatingLiteral" | "CharacterLiteral");
        let fits = |(id, literals): &&(MacroId, usize)| {
            !self.frame.open_macros.contains(id) && *literals == node.subtree().filter(is_literal).count()
        };
        let mut candidates = candidates.iter().filter(fits).map(|candidate| candidate.0);
        let as_used = candidates.clone().find(|id| self.sources.define(*id).name.as_bytes() == used_name);
        let holds_token = |id: &MacroId| {
            self.sources.define(*id).body.iter().any(|it| (id.0, it.start) == token(begin.spelling))
        };
        let is_one_token = begin.spelling == end.spelling;
        let id = as_used
            .or_else(|| candidates.clone().find(holds_token))
            .or_else(|| candidates.next().filter(|_| !is_one_token))?;
        (!self.sources.define(id).name.starts_with('_') || !self.sources.files[id.0.0].is_library)
            .then_some(id)
    }

    pub fn macro_value(&mut self, id: MacroId, node: Node<'a>) -> Outcome<Expr> {
        self.frame.open_macros.push(id);
        let value = self.value(node);
        self.frame.open_macros.pop();
        Ok(self.macro_constant(id, value?))
    }

    /// The named constant for a macro's value, or the value itself when it is not a constant number.
    pub fn macro_constant(&mut self, id: MacroId, value: Expr) -> Expr {
        let is_number =
            matches!(value.ty, Type::Int(_) | Type::F32 | Type::F64) && self.is_plain_constant(&value);
        let Some(literal) = is_number.then(|| self.folded(&value)).flatten() else { return value };
        let (ty, at) = (value.ty.clone(), value.at);
        let key = (id, format!("{:?}{ty:?}", literal.kind));
        let global = self.tables.macro_constants.get(&key).copied().unwrap_or_else(|| {
            let (define, file) = (self.sources.define(id), &self.sources.files[id.0.0]);
            // A flag's constant opens the file that first uses it.
            let (file, line) = if self.sources.is_of_flags(id.0) {
                (at.file, 1)
            } else {
                (id.0, file.line_of(define.start))
            };
            let mut declaration =
                Declaration::synthetic(&define.name, Vec::new(), Location { file, line, column: 1 });
            declaration.comments =
                self.comments_around(id.0, define.start, define.body.last().map_or(0, |last| last.end));
            self.add_global(declaration, ty.clone(), Storage::Value, Some(value))
        });
        self.tables.macro_constants.insert(key, global);
        Expr::new(ExprKind::Global(global), ty, at)
    }
}
