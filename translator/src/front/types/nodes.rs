//! The types of declarations and expressions: from the tree where it has them, else from strings.

use super::{CType, Kind, Length, Scope};
use crate::front::ast::Node;
use crate::front::lowering::{Lowering, Outcome};
use crate::lexer;

/// The expression whose type an expression's type string was most likely copied from, or the
/// declaration that it names.
fn origin(node: Node) -> Option<Node> {
    match node.kind() {
        "DeclRefExpr" => node.target("referencedDecl"),
        "MemberExpr" => node.target("referencedMemberDecl"),
        "CStyleCastExpr" | "CXXStaticCastExpr" | "CXXReinterpretCastExpr" | "CXXNewExpr" => None,
        "ConditionalOperator" => node.child(1),
        _ if node.is_expression() => node.children().find(|child| child.is_expression()),
        _ => None,
    }
}

fn cannot_be_array(node: Node) -> bool {
    let is_pointer_value = |it: Node| {
        let computes =
            it.kind().ends_with("CallExpr") || it.kind().ends_with("Operator") || it.is("CXXNewExpr");
        !it.is_glvalue() && (it.get("castKind").is_some() || computes)
    };
    node.is("ParmVarDecl")
        || is_pointer_value(node)
        || (node.is_variable() && node.initializer().is_some_and(is_pointer_value))
}

/// Where a template argument is the array, clang prints `T (*)[3]` as `T *[3]`.
pub(super) fn pointer_to_array<'a>(misread: &CType<'a>) -> Option<CType<'a>> {
    let Kind::Array(element, length) = &*misread.kind else { return None };
    let Kind::Pointer(to) = &*pointer_to_array(element).unwrap_or_else(|| element.clone()).kind.clone()
    else {
        return None;
    };
    let array = to.clone().array(length.clone());
    // `T **[3]` is taken for `T (**)[3]`, as `cudaMalloc(&rows)` has it.
    Some(CType::new(Kind::Pointer(pointer_to_array(&array).unwrap_or(array))))
}

impl<'a> Lowering<'a> {
    /// The type of an expression, variable, field or typedef.
    pub fn ctype_of(&mut self, node: Node<'a>) -> Outcome<CType<'a>> {
        if let Some(known) =
            self.tables.builtin_types.get(node.type_text()).or(self.tables.node_types.get(&node))
        {
            return Ok(known.clone());
        }
        let ty = self.nested(|this| Some(this.uncached_type(node)));
        let ty = ty.unwrap_or_else(|| Err(self.unsupported_type(node, node.type_text())))?;
        self.tables.node_types.insert(node, ty.clone());
        Ok(ty)
    }

    fn uncached_type(&mut self, node: Node<'a>) -> Outcome<CType<'a>> {
        if let Some(ty) = node.child(0).filter(|ty| node.is_typedef() && ty.kind().ends_with("Type")) {
            return self.read_type_node(ty);
        }
        if let Some(record) = node.child(0).filter(|_| node.is("LambdaExpr")) {
            return Ok(CType::of_tag(node.ast.declaration(record.id()).unwrap_or(record)));
        }
        if let Some(deduced) = self.is_deduced(node).then(|| self.initializer_type(node)).flatten() {
            return Ok(deduced);
        }
        if let Some(array) = self.backing_array(node) {
            return Ok(array);
        }
        if let Some(copied) = self.type_of_origin(node) {
            return Ok(copied);
        }
        let written = self.written_type(node, "type");
        let written =
            written.map(|ty| if cannot_be_array(node) { pointer_to_array(&ty).unwrap_or(ty) } else { ty });
        written.or_else(|error| self.initializer_type(node).or_else(|| self.captured_type(node)).ok_or(error))
    }

    /// The array behind an `initializer_list`. clang 22 spells its elements as the callee does, in names of that scope.
    fn backing_array(&mut self, node: Node<'a>) -> Option<CType<'a>> {
        let list = Some(node).filter(|it| it.is("InitListExpr") && it.type_text().ends_with(']'))?;
        let mut users = std::iter::successors(list.parent(), |it| it.parent());
        users
            .find(|it| !it.kind().ends_with("TemporaryExpr"))
            .filter(|it| it.is("CXXStdInitializerListExpr"))?;
        let element = self.ctype_of(list.child(0)?).ok()?.qualified(true, false);
        Some(element.array(Length::Known(list.children().len() as u64)))
    }

    /// Parses one of a node's type attributes.
    pub fn written_type(&mut self, node: Node<'a>, key: &str) -> Outcome<CType<'a>> {
        let text = node.get(key).map_or("", |ty| ty.desugared());
        let is_canonical =
            !text.ends_with(['*', '&', ']', ')']) && !text.ends_with("const") && !text.ends_with("restrict");
        let lexical = self.parse_type(text, &Scope { is_canonical, ..Scope::at(node) });
        lexical.or_else(|error| {
            let users = node.parent().filter(|parent| parent.is_expression()).into_iter().chain([node]);
            let origins = users.flat_map(|user| {
                std::iter::successors(Some(user), |it| origin(*it).or(it.initializer())).take(32)
            });
            let mut declarations = origins.filter(|it| !it.is_expression());
            declarations.find_map(|it| self.parse_type(text, &Scope::at(it)).ok()).ok_or(error)
        })
    }

    /// An expression that spells its type as its operand or declaration does has that one's type,
    /// whatever the names mean where it stands.
    fn type_of_origin(&mut self, node: Node<'a>) -> Option<CType<'a>> {
        let is_call = matches!(node.kind(), "CallExpr" | "CXXMemberCallExpr" | "CXXOperatorCallExpr");
        if is_call && node.type_text().ends_with('*') {
            let callee = origin(node.child(0)?.uncast()).filter(|callee| callee.is_function())?;
            let result = self.parse_result_type(callee.type_text(), &Scope::at(callee))?;
            return Some(result.referent().cloned().unwrap_or(result));
        }
        let source = origin(node).filter(|source| !source.is_function())?;
        let (own, other) = (node.type_text(), source.type_text().trim_end_matches([' ', '&']));
        if own.trim_start_matches("const ") != other.trim_start_matches("const ")
            || (own != other && own.contains('*'))
        {
            return None;
        }
        let ty = self.ctype_of(source).ok()?;
        let ty = ty.referent().cloned().unwrap_or(ty);
        Some(if own == other {
            ty
        } else {
            CType { is_const: false, ..ty }.qualified(own.starts_with("const "), false)
        })
    }

    /// Whether a variable takes its type from its initialiser.
    fn is_deduced(&self, node: Node<'a>) -> bool {
        if !node.is_variable() {
            return false;
        }
        let (Some(begin), Some(name)) = (node.begin(), node.name_place()) else { return false };
        let file = self.sources.file(node.ast, begin.spelling);
        let mut tokens = lexer::code_tokens(&file.text, begin.spelling.offset as usize).take(4);
        let is_auto = tokens
            .any(|token| token.start < name.spelling.offset as usize && file.spelling(token) == b"auto");
        is_auto || node.flag("isImplicit") || node.is("DecompositionDecl")
    }

    fn initializer_type(&mut self, variable: Node<'a>) -> Option<CType<'a>> {
        let initializer = variable.initializer().filter(|_| variable.is_variable())?;
        let ty = self.ctype_of(initializer).ok()?;
        let text = variable.type_text();
        if initializer.is_glvalue() && !initializer.is("StringLiteral")
            || text.ends_with('&')
            || text.contains("(&")
        {
            return Some(ty.reference(text.ends_with("&&")));
        }
        let is_const = if text.contains('*') { text.ends_with("const") } else { text.starts_with("const ") };
        Some(ty.qualified(is_const, false))
    }

    /// The type of a lambda's field, from what it captures.
    fn captured_type(&mut self, field: Node<'a>) -> Option<CType<'a>> {
        let record = field.parent().filter(|record| record.is_lambda())?;
        let position = record.children_of("FieldDecl").position(|it| it == field)?;
        let source = record.parent()?.child(position + 1)?;
        let ty = self.ctype_of(source).ok()?;
        Some(if source.is_glvalue() { ty.reference(false) } else { ty })
    }

    /// Reads a type that clang dumped as a tree, which names records by id.
    pub(super) fn read_type_node(&mut self, node: Node<'a>) -> Outcome<CType<'a>> {
        let inner = node.children().rev().find(|child| child.kind().ends_with("Type"));
        let declaration = node.target("decl");
        Ok(match (node.kind(), inner, declaration) {
            ("RecordType" | "EnumType", _, Some(declaration)) => CType::of_tag(declaration),
            ("PointerType", Some(inner), _) => CType::new(Kind::Pointer(self.read_type_node(inner)?)),
            ("LValueReferenceType", Some(inner), _) => self.read_type_node(inner)?.reference(false),
            ("RValueReferenceType", Some(inner), _) => self.read_type_node(inner)?.reference(true),
            ("ConstantArrayType", Some(inner), _) => self
                .read_type_node(inner)?
                .array(node.text("size").parse().map_or(Length::Unknown, Length::Known)),
            ("QualType", Some(inner), _) => {
                let qualifiers = node.text("qualifiers");
                self.read_type_node(inner)?
                    .qualified(qualifiers.contains("const"), qualifiers.contains("volatile"))
            }
            ("TypedefType", Some(inner), alias) => CType { alias, ..self.read_type_node(inner)? },
            (
                "ElaboratedType"
                | "SubstTemplateTypeParmType"
                | "TemplateSpecializationType"
                | "ParenType"
                | "DecltypeType"
                | "UsingType"
                | "AutoType"
                | "TypeOfExprType"
                | "TypeOfType"
                | "UnaryTransformType"
                | "DecayedType",
                Some(inner),
                _,
            ) => self.read_type_node(inner)?,
            _ => self.written_type(node, "type")?,
        })
    }

    /// The result type of a function. Where the declaration computes it, as `enable_if` does, a
    /// call or a `return` shows what came out.
    pub fn result_type(&mut self, function: Node<'a>) -> Outcome<CType<'a>> {
        if let Some(result) = self.parse_result_type(function.type_text(), &Scope::at(function)) {
            return Ok(result);
        }
        let own_return =
            |node: &Node<'a>| node.is("ReturnStmt") && node.enclosing_function() == Some(function);
        let calls_it = |node: &Node<'a>| {
            let callee = node
                .child(0)
                .filter(|_| node.kind().ends_with("CallExpr"))
                .and_then(|it| origin(it.uncast()));
            callee.is_some_and(|callee| callee.first_declaration() == function.first_declaration())
        };
        let sample = match function.body() {
            Some(body) => body.subtree().filter(own_return).find_map(|statement| statement.child(0)),
            None => Some(function.ast.root().subtree().find(calls_it).ok_or_else(|| {
                self.unsupported(function, format!("the function type `{}`", function.type_text()))
            })?),
        };
        let Some(sample) = sample else { return Ok(CType::new(Kind::Builtin("void".into()))) };
        let ty = self.ctype_of(sample)?;
        Ok(if sample.is_glvalue() { ty.reference(sample.text("valueCategory") == "xvalue") } else { ty })
    }

    /// The direct base classes, in the order written.
    pub fn bases(&mut self, record: Node<'a>) -> Outcome<Vec<Node<'a>>> {
        let mut bases = Vec::new();
        for base in record.bases() {
            let text = base.get("type").map_or("", |ty| ty.desugared());
            let ty = self.parse_type(text, &Scope { is_canonical: true, ..Scope::at(record) })?;
            match ty.record() {
                Some(node) if !base.flag("isVirtual") && node != record => bases.push(node),
                _ => return Err(self.unsupported(record, format!("the virtual base class `{text}`"))),
            }
        }
        Ok(bases)
    }
}
