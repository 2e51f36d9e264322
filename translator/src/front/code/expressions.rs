//! Lowers an expression for its value, for the object that it names, or for its effects.

use crate::front::ast::Node;
use crate::front::lowering::{Lowering, Outcome};
use crate::front::types::Kind;
use crate::ir::{BinaryOp, Block, Expr, ExprKind, LocalKind, Radix, Stmt, StmtKind, Type};
use crate::lexer::unescape;

/// What users call the constructs that clang's names do not explain.
fn construct_name(kind: &str) -> String {
    match kind {
        "AddrLabelExpr" | "IndirectGotoStmt" => "a computed `goto`".into(),
        "ImaginaryLiteral" => "a complex literal".into(),
        "TypeTraitExpr" => "a built-in type trait outside a template argument".into(),
        "AtomicExpr" => "a built-in atomic operation".into(),
        other => format!("this construct (clang's {other})"),
    }
}

impl<'a> Lowering<'a> {
    pub(super) fn unknown<T>(&self, node: Node<'a>) -> Outcome<T> {
        Err(self.unsupported(node, construct_name(node.kind())))
    }

    /// The value of an expression; for one that names an object, that object's bytes.
    pub fn value(&mut self, node: Node<'a>) -> Outcome<Expr> {
        let value = self.bare_value(node)?;
        Ok(self.with_origin(node, value))
    }

    fn bare_value(&mut self, node: Node<'a>) -> Outcome<Expr> {
        let at = self.enter(node);
        if let Some(id) = self.macro_of(node) {
            return self.macro_value(id, node);
        }
        if node.is("SubstNonTypeTemplateParmExpr") {
            return self.parameter_value(node);
        }
        let inner = node.unwrapped();
        if inner != node {
            return self.value(node.last_child().unwrap_or(inner));
        }
        match node.kind() {
            "IntegerLiteral" | "CharacterLiteral" | "CXXBoolLiteralExpr" | "FloatingLiteral" => {
                self.literal_value(node)
            }
            "CXXNullPtrLiteralExpr" | "GNUNullExpr" => Ok(Expr::zero(self.type_of(node)?, at)),
            "ConstantExpr" => {
                self.value(self.part(node, 0)?).or_else(|error| self.literal_value(node).or(Err(error)))
            }
            "UnaryOperator" => self.unary_operator(node),
            "BinaryOperator" | "CompoundAssignOperator" => self.binary_operator(node),
            "ConditionalOperator" | "BinaryConditionalOperator" => self.conditional(node, Self::value),
            "UnaryExprOrTypeTraitExpr" => self.size_or_alignment(node),
            "OffsetOfExpr" => self.offset_of(node),
            "SizeOfPackExpr" => match self.pack_length(node.name(), node) {
                Some(length) => Ok(Expr::int(length as i128, Type::U64, at)),
                None => self.unknown(node),
            },
            "CXXThisExpr" => self.this(node),
            "CUDAKernelCallExpr" => self.launch(node),
            "CXXOperatorCallExpr" if self.is_store(node) => self.store(node, None),
            "CXXNewExpr" => self.new_expression(node),
            "CXXDeleteExpr" => self.delete_expression(node),
            "LambdaExpr" => self.lambda(node),
            "StmtExpr" => self.statement_expression(node),
            "CXXThrowExpr" => {
                let object = node.child(0).map(|object| self.value(object).map(Box::new)).transpose()?;
                Ok(Expr::new(ExprKind::Throw(object), Type::Void, at))
            }
            "ArrayInitIndexExpr" => self.frame.array_index.clone().map_or_else(|| self.unknown(node), Ok),
            "MemberExpr" => self.member(node, true),
            _ if node.is_glvalue() => self.place(node).map(|place| self.read(place)),
            "DeclRefExpr" => self.reference(node),
            "CallExpr" | "CXXMemberCallExpr" | "CXXOperatorCallExpr" | "UserDefinedLiteral" => {
                self.call_expression(node)
            }
            _ if node.get("castKind").is_some() => self.cast(node),
            "InitListExpr"
            | "CXXConstructExpr"
            | "CXXTemporaryObjectExpr"
            | "ImplicitValueInitExpr"
            | "CXXScalarValueInitExpr"
            | "CXXStdInitializerListExpr"
            | "ArrayInitLoopExpr"
            | "CXXParenListInitExpr" => {
                let ty = self.type_of(node)?;
                self.initial(node, &ty)
            }
            "CompoundLiteralExpr" => self.value(self.part(node, 0)?),
            _ => self.unknown(node),
        }
    }

    /// A temporary that is only read need not be stored.
    pub(super) fn read(&self, place: Expr) -> Expr {
        match place.kind {
            ExprKind::Temporary(value) if !self.needs_destruction(&place.ty) => *value,
            _ => place,
        }
    }

    /// The object that an expression names; for a value, a temporary that holds it.
    pub fn place(&mut self, written: Node<'a>) -> Outcome<Expr> {
        let node = written.unwrapped();
        let mut place = self.unqualified_place(node).map(|place| self.with_origin(written, place))?;
        if node.type_text().contains("volatile") && !matches!(place.ty, Type::Array(..)) {
            place.is_volatile = self.ctype_of(node)?.is_volatile;
        }
        Ok(place)
    }

    fn unqualified_place(&mut self, node: Node<'a>) -> Outcome<Expr> {
        let at = self.enter(node);
        if !node.is_glvalue() {
            return self.value(node).map(Expr::temporary);
        }
        if self.is_store(node) {
            let (mut statements, target) = (Vec::new(), self.place(self.store_target(node)?)?);
            let target = self.pinned(target, &mut statements);
            statements.push(self.store(node, Some(target.clone()))?.statement());
            return Ok(Expr::sequence(statements, self.address_of(target)).pointee());
        }
        match (node.kind(), node.text("opcode")) {
            ("DeclRefExpr", _) => self.reference(node),
            ("MemberExpr", _) => self.member(node, false),
            ("ArraySubscriptExpr", _) => self.subscript(node),
            ("UnaryOperator", "*") if self.rows_behind(self.part(node, 0)?).is_some() => {
                self.value(self.part(node, 0)?)
            }
            ("UnaryOperator", "*") => Ok(self.value(self.part(node, 0)?)?.pointee()),
            ("BinaryOperator", ",") => {
                let effects = self.effects(self.part(node, 0)?)?;
                Ok(Expr::sequence(effects, self.address(self.part(node, 1)?)?).pointee())
            }
            ("BinaryOperator", ".*" | "->*") => self.pointed_field(node),
            ("ConditionalOperator", _) => self.conditional(node, Self::address).map(Expr::pointee),
            ("CallExpr" | "CXXMemberCallExpr" | "CXXOperatorCallExpr", _) => self.call_expression(node),
            ("CXXTypeidExpr", _) => self.type_info(node),
            ("MaterializeTemporaryExpr", _) => self.materialize(node),
            ("CompoundLiteralExpr", _) => {
                let value = self.value(self.part(node, 0)?)?;
                Ok(self.extend_lifetime(value, node))
            }
            ("StringLiteral", _) => {
                let bytes = self.string_bytes(node)?;
                let array = Type::Array(Box::new(Type::int(8, true)), bytes.len() as u64 + 1);
                Ok(Expr::new(ExprKind::String(bytes), Type::int(8, true).pointer(true), at)
                    .convert(&array.pointer(true))
                    .pointee())
            }
            ("InitListExpr" | "ConstantExpr", _) => self.place(self.part(node, 0)?),
            _ if node.get("castKind").is_some() => self.cast_place(node),
            _ => self.unknown(node),
        }
    }

    /// The pointer that binds a reference to an expression.
    pub fn address(&mut self, node: Node<'a>) -> Outcome<Expr> {
        if node.unwrapped().is("CXXThrowExpr") {
            return self.value(node);
        }
        let place = self.place(node)?;
        let is_function = matches!(place.ty, Type::Function(_))
            && !matches!(*self.ctype_of(node)?.kind, Kind::Pointer(_) | Kind::Member { .. });
        let is_unsized_array = place.ty.as_pointer().is_some()
            && node.type_text().ends_with(']')
            && !node.type_text().contains("(*");
        Ok(if is_function || is_unsized_array { place } else { self.address_of(place) })
    }

    pub fn condition(&mut self, node: Node<'a>) -> Outcome<Expr> {
        Ok(self.value(node)?.convert(&Type::Bool))
    }

    /// The statements that an expression comes to when its value is not used.
    pub fn effects(&mut self, node: Node<'a>) -> Outcome<Vec<Stmt>> {
        let node = node.unwrapped();
        if node.text("castKind") == "ToVoid" {
            return self.effects(self.part(node, 0)?);
        }
        if node.is("BinaryOperator") && node.text("opcode") == "," {
            let (mut statements, has_owners) = self.effects_before_comma(self.part(node, 0)?)?;
            statements.extend(self.effects(self.part(node, 1)?)?);
            let is_whole = node.parent().is_none_or(|it| it.text("opcode") != ",");
            let at = self.at(node);
            return Ok(if has_owners && is_whole {
                vec![Stmt::new(StmtKind::Block(Block::new(statements)), at)]
            } else {
                statements
            });
        }
        let mut value = self.value(node)?;
        if node.is_glvalue() && matches!(value.kind, ExprKind::Deref(_)) && !value.is_volatile {
            value = self.address_of(value);
        } else if !node.is_glvalue() && self.needs_destruction(&value.ty) {
            value = value.temporary();
        }
        Ok(if value.is_pure() { Vec::new() } else { vec![value.statement()] })
    }

    /// [`Lowering::effects`] as one expression.
    pub(super) fn effect(&mut self, node: Node<'a>) -> Outcome<Expr> {
        let mut statements = self.effects(node)?;
        if let [Stmt { kind: StmtKind::Expr(only), .. }] = &mut statements[..] {
            return Ok(std::mem::replace(only, Expr::zero(Type::Void, self.at(node))));
        }
        Ok(Expr::sequence(statements, Expr::zero(Type::Void, self.at(node))))
    }

    /// The value of an integer constant expression.
    pub fn constant(&mut self, node: Node<'a>) -> Outcome<i128> {
        let known = node.is("ConstantExpr").then(|| self.literal_value(node).ok()).flatten();
        let value = known.map_or_else(|| self.value(node), Ok)?;
        self.integer(&value).ok_or_else(|| self.unsupported(node, "this constant expression"))
    }

    pub(super) fn string_bytes(&self, node: Node<'a>) -> Outcome<Vec<u8>> {
        unescape(node.text("value").as_bytes()).ok_or_else(|| self.unsupported(node, "a wide string literal"))
    }

    fn literal_value(&mut self, node: Node<'a>) -> Outcome<Expr> {
        let (ty, text) = (self.type_of(node)?, node.text("value"));
        let written = node.begin().map_or(&[][..], |begin| self.sources.token(node.ast, begin.spelling));
        let radix = match written {
            _ if node.is("CharacterLiteral") => Radix::Character,
            [b'0', b'x' | b'X', ..] => Radix::Hexadecimal,
            _ => Radix::Decimal,
        };
        let kind = match ty {
            Type::F32 => text.parse::<f32>().ok().map(|value| ExprKind::Float(value.into())),
            Type::Record(_) if node.is("FloatingLiteral") => {
                let written = written.to_vec();
                return self.long_double_literal(node, &written);
            }
            Type::F64 => text.parse().ok().map(ExprKind::Float),
            Type::Bool | Type::Int(_) => {
                let value = text.parse::<bool>().map(i128::from).or_else(|_| text.parse()).ok();
                value.map(|value| ExprKind::Int(ty.wrap(value), radix))
            }
            _ => None,
        };
        kind.map(|kind| Expr::new(kind, ty, self.at(node)))
            .ok_or_else(|| self.unsupported(node, format!("the literal `{text}`")))
    }

    fn subscript(&mut self, node: Node<'a>) -> Outcome<Expr> {
        let (mut base, mut index) = (self.value(self.part(node, 0)?)?, self.value(self.part(node, 1)?)?);
        if base.ty.as_pointer().is_none() {
            std::mem::swap(&mut base, &mut index);
        }
        if base.ty.as_pointer().is_none() {
            return Err(self.unsupported(node, "a subscript on this type"));
        }
        if let Some(rows) = node.children().find(|it| self.rows_behind(*it).is_some()) {
            return Ok(base.binary(BinaryOp::Add, self.scaled_steps(index, rows)?));
        }
        if index.ty == Type::Bool {
            index = index.convert(&Type::I32);
        }
        Ok(match base.kind {
            ExprKind::Decay(array) => array.index(index),
            _ => base.index(index),
        })
    }

    fn materialize(&mut self, node: Node<'a>) -> Outcome<Expr> {
        let value = self.value(self.part(node, 0)?)?;
        Ok(if node.get("extendingDecl").is_some() {
            self.extend_lifetime(value, node)
        } else {
            value.temporary()
        })
    }

    /// Puts a value in a variable that is declared just before the current statement.
    fn extend_lifetime(&mut self, value: Expr, node: Node<'a>) -> Expr {
        let extending = node.target("extendingDecl").filter(|it| it.is_variable());
        if node.text("storageDuration") == "static" || self.frame.function.is_none() {
            let global = self.companion_global(extending.unwrap_or(node), "value", value.ty.clone());
            return Expr::sequence(vec![global.clone().assign(value).statement()], self.address_of(global))
                .pointee();
        }
        let mut statements = std::mem::take(&mut self.frame.extended);
        let place = if node.is("CompoundLiteralExpr") {
            let variable = self.hold(
                "literal",
                Expr::zero(value.ty.clone(), value.at),
                LocalKind::Variable,
                &mut statements,
            );
            Expr::sequence(vec![variable.clone().assign(value).statement()], self.address_of(variable))
                .pointee()
        } else {
            self.hold(
                &format!("{}_value", extending.map_or("", Node::name)),
                value,
                LocalKind::Variable,
                &mut statements,
            )
        };
        self.frame.extended = statements;
        place
    }

    fn statement_expression(&mut self, node: Node<'a>) -> Outcome<Expr> {
        let parts: Vec<Node> = self.part(node, 0)?.children().collect();
        let result = parts.last().filter(|last| last.is_expression() && node.type_text() != "void");
        let mut statements = Vec::new();
        for part in &parts[..parts.len() - usize::from(result.is_some())] {
            self.push_statement(*part, &mut statements);
        }
        let value = result.map_or(Ok(Expr::zero(Type::Void, self.at(node))), |result| self.value(*result))?;
        Ok(Expr::sequence(statements, value))
    }
}
