//! Declares local variables, and finds what a name stands for.

use crate::front::ast::Node;
use crate::front::items::Special;
use crate::front::lowering::{Lowering, Outcome};
use crate::front::types::Kind;
use crate::ir::{
    Block, Expr, ExprKind, FunctionId, LocalId, LocalKind, Location, Signature, Stmt, StmtKind, Storage,
    Type, UnaryOp,
};

/// Whether a variable lives in a call of its function, or in a block of a launch.
fn is_local(variable: Node) -> bool {
    let is_automatic =
        matches!(variable.text("storageClass"), "" | "register") && variable.get("tls").is_none();
    let in_block = variable.parent().is_some_and(|parent| !parent.kind().ends_with("Decl"));
    variable.is("ParmVarDecl")
        || (in_block
            && if variable.has("CUDASharedAttr") { !is_named_in_lambda(variable) } else { is_automatic })
}

/// A lambda does not capture a `__shared__` variable, so that has to stand outside the function.
fn is_named_in_lambda(variable: Node) -> bool {
    let lambdas = variable.scope().into_iter().flat_map(Node::subtree).filter(|node| node.is("LambdaExpr"));
    lambdas.flat_map(Node::subtree).any(|node| node.target("referencedDecl") == Some(variable))
}

impl<'a> Lowering<'a> {
    pub fn bind_variable(&mut self, variable: Node<'a>, local: LocalId) {
        let place = self.local_place(local, self.at(variable));
        let place =
            if self.frame.locals[local.0].kind == LocalKind::Reference { place.pointee() } else { place };
        self.frame.variables.insert(variable, Ok(place));
    }

    /// What a `DeclRefExpr` names.
    pub(super) fn reference(&mut self, node: Node<'a>) -> Outcome<Expr> {
        if let Some(declaration) = node.target("referencedDecl") {
            return self.named(declaration, node);
        }
        let name = node.get("referencedDecl").map_or("", |target| target.text("name"));
        self.capture(name, None)?.ok_or_else(|| self.unsupported_name(node, name))
    }

    /// The place of a variable, the value of an enumerator or the pointer to a function.
    pub fn named(&mut self, declaration: Node<'a>, user: Node<'a>) -> Outcome<Expr> {
        let at = self.at(user);
        if let Some(known) = self.frame.variables.get(&declaration) {
            return known.clone().map(|place| Expr { at, ..place });
        }
        if declaration.is_function() {
            return self.function(declaration).map(|id| self.function_pointer(id, at));
        }
        if declaration.is("BindingDecl") || is_local(declaration) {
            if let Some(capture) = self.capture(declaration.name(), Some(declaration))? {
                return Ok(capture);
            }
            if declaration.is("BindingDecl") {
                return self.place(declaration.last_child().unwrap_or(declaration));
            }
            return self.local_constant(declaration, user);
        }
        if !declaration.is_variable() && !declaration.is("EnumConstantDecl") {
            return Err(self.unsupported(user, format!("this use of `{}`", declaration.name())));
        }
        let place = match declaration.get("tls") {
            Some(_) => self.thread_variable(declaration)?,
            None => self.global(declaration).map(|id| self.global_place(id, user))?,
        };
        Ok(if declaration.is_variable() && self.ctype_of(declaration)?.is_reference() {
            place.pointee()
        } else {
            place
        })
    }

    pub fn function_pointer(&self, id: FunctionId, at: Location) -> Expr {
        let function = &self.program[id];
        let parameters =
            function.parameters.iter().map(|parameter| function[*parameter].ty.clone()).collect();
        let signature = Signature { parameters, result: function.result.clone() };
        Expr::new(ExprKind::Function(id), Type::Function(Box::new(signature)), at)
    }

    /// Lambdas, local classes and static locals may read a constant of the function around them.
    fn local_constant(&mut self, variable: Node<'a>, user: Node<'a>) -> Outcome<Expr> {
        let written = self.ctype_of(variable)?;
        let ty = self.ir_type(&written, variable)?;
        let initializer = variable.initializer().filter(|_| written.is_const && !variable.is("ParmVarDecl"));
        let value = initializer
            .and_then(|it| self.outside_function(|this| this.nested(|this| this.initial(it, &ty).ok())));
        let constant = value
            .and_then(|value| if self.is_plain_constant(&value) { Some(value) } else { self.folded(&value) });
        let constant =
            constant.ok_or_else(|| self.unsupported(user, format!("this use of `{}`", variable.name())))?;
        Ok(if matches!(constant.ty, Type::Array(..) | Type::Record(_)) {
            constant.temporary()
        } else {
            constant
        })
    }

    /// Lowers one declaration of a declaration statement.
    pub(super) fn declare(&mut self, node: Node<'a>, statements: &mut Vec<Stmt>) -> Outcome<()> {
        if !node.is_variable() {
            return Ok(());
        }
        let outcome = if is_local(node) {
            self.declare_local(node, statements)
        } else {
            self.declare_static(node, statements)
        };
        if let Err(error) = &outcome {
            self.frame.variables.entry(node).or_insert(Err(error.clone()));
        }
        outcome?;
        // A binding to a tuple's element has a hidden variable, which clang's tree leaves out.
        for binding in node.children_of("BindingDecl") {
            match binding.children().find(|child| child.is_variable()) {
                Some(holder) => self.declare_local(holder, statements)?,
                None if binding.has("DeclRefExpr") => self.bind_tuple_element(node, binding)?,
                None => {}
            }
        }
        Ok(())
    }

    /// The library's pairs and tuples have one field for each element, perhaps in nested parts.
    fn bind_tuple_element(&mut self, whole: Node<'a>, binding: Node<'a>) -> Outcome<()> {
        let position = whole.children_of("BindingDecl").position(|it| it == binding).unwrap_or(0);
        let (object, wanted) = (self.named(whole, binding)?, self.type_of(self.part(binding, 0)?)?);
        let element =
            self.tuple_elements(object)?.into_iter().nth(position).filter(|element| element.ty == wanted);
        let element = element
            .ok_or_else(|| self.unsupported(binding, "a structured binding through a user-defined `get`"))?;
        self.frame.variables.insert(binding, Ok(element));
        Ok(())
    }

    fn tuple_elements(&mut self, object: Expr) -> Outcome<Vec<Expr>> {
        let record = match object.ty {
            Type::Record(record) if self.is_library(self.record_node(record)) => record,
            _ => return Ok(Vec::new()),
        };
        let (node, mut elements) = (self.record_node(record), Vec::new());
        let fields: Vec<Node> = node.children_of("FieldDecl").collect();
        for (position, field) in fields.iter().enumerate() {
            let part = self.field_value(object.clone(), *field)?;
            match part.ty {
                Type::Array(_, length) if node.name() == "array" => {
                    elements.extend(
                        (0..length.min(256))
                            .map(|index| part.clone().index(Expr::int(index.into(), Type::I32, part.at))),
                    );
                }
                Type::Record(rest)
                    if node.name() == "tuple"
                        && position == 1
                        && self.record_node(rest).name() == "tuple" =>
                {
                    elements.extend(self.tuple_elements(part)?);
                }
                _ => elements.push(part),
            }
        }
        for &base in &self.layout(record)?.bases {
            elements.extend(self.tuple_elements(self.base_step(object.clone(), record, base))?);
        }
        Ok(elements)
    }

    fn declare_local(&mut self, node: Node<'a>, statements: &mut Vec<Stmt>) -> Outcome<()> {
        self.check_attributes(node)?;
        if self.declare_shared_address(node, statements)? {
            return Ok(());
        }
        self.keep_row_lengths(node, statements)?;
        let (written, mut length) = (self.ctype_of(node)?, None);
        let (ty, kind) = match &*written.kind {
            _ if let Some(element) = written.fixed_element() => {
                length = Some(self.element_count(&written, node)?);
                (self.ir_type(element, node)?.pointer(false), LocalKind::VariableArray)
            }
            Kind::Array(element, _) if node.text("storageClass") == "extern" => {
                (self.ir_type(element, node)?.pointer(false), LocalKind::DynamicShared)
            }
            _ if node.text("storageClass") == "extern" => {
                return Err(self.unsupported(node, "`extern __shared__` on anything but an array"));
            }
            _ if node.has("CUDASharedAttr") => (self.ir_type(&written, node)?, LocalKind::Shared),
            _ if written.is_reference() => (self.ir_type(&written, node)?, LocalKind::Reference),
            _ => (self.ir_type(&written, node)?, LocalKind::Variable),
        };
        let name = if node.flag("isImplicit") {
            node.name().trim_matches(|it: char| it == '_' || it.is_ascii_digit())
        } else {
            node.name()
        };
        let local = self.add_local(name, ty.clone(), kind);
        if !matches!(kind, LocalKind::VariableArray | LocalKind::DynamicShared) && !node.flag("isImplicit") {
            self.frame.locals[local.0].spelling = self.spelling_of(node, &written);
        }
        self.bind_variable(node, local);
        if let Some(length) = length.clone()
            && (node.initializer().is_some_and(|it| !it.is("CXXConstructExpr"))
                || self.needs_construction(node, &ty)?)
        {
            let first = self.local_place(local, length.at);
            let is_of_objects = matches!(first.clone().pointee().ty, Type::Record(_));
            if !is_of_objects || !node.initializer().is_some_and(|it| it.unwrapped().is("CXXConstructExpr")) {
                return Err(
                    self.unsupported(node, "a variable-length array with an initialiser or rows of objects")
                );
            }
            let count = self.hold("count", length.convert(&Type::U64), LocalKind::Variable, statements);
            statements.push(Stmt::new(StmtKind::Let(local, Some(count.clone())), self.at(node)));
            return self.construct_elements(node, first, count).map(|steps| statements.extend(steps));
        }
        let value = match kind {
            LocalKind::VariableArray => length,
            LocalKind::Shared | LocalKind::DynamicShared => None,
            _ => self.variable_initializer(node, &ty)?,
        };
        statements.append(&mut self.frame.extended);
        statements.push(Stmt::new(StmtKind::Let(local, value), self.at(node)));
        Ok(())
    }

    fn needs_construction(&mut self, array: Node<'a>, pointer: &Type) -> Outcome<bool> {
        let element = pointer.as_pointer().map_or(Type::Void, |pointer| pointer.pointee.clone());
        Ok(self.needs_destruction(&element) || self.variable_initializer(array, &element)?.is_some())
    }

    /// Whether the variable is built in its function's result, as GCC decides it.
    pub(super) fn is_named_result(&self, variable: Node<'a>, ty: &Type) -> bool {
        let copying_shows = matches!(ty, Type::Record(id) if !self.is_trivial(*id, Special::Copy) || !self.is_trivial(*id, Special::Move));
        let in_outermost_block = variable.scope().and_then(Node::parent).is_some_and(Node::is_function);
        variable.flag("nrvo") && in_outermost_block && (copying_shows || self.needs_destruction(ty))
    }

    /// A static local with a dynamic value gets it the first time that control passes.
    fn declare_static(&mut self, node: Node<'a>, statements: &mut Vec<Stmt>) -> Outcome<()> {
        if node.text("storageClass") == "extern" {
            return Ok(());
        }
        if node.get("tls").is_some() {
            return self.start_thread_variable(node).map(|start| statements.extend(start));
        }
        let id = self.global(node)?;
        if self.program[id].storage == Storage::Shared {
            return Ok(());
        }
        let (place, at) = (self.global_place(id, node), self.at(node));
        if self.program[id].initializer.is_some() {
            return Ok(());
        }
        let Some(value) = self.variable_initializer(node, &place.ty)? else { return Ok(()) };
        let is_set = self.companion_global(node, "is_set", Type::Bool);
        let mut steps = vec![place.clone().assign(value).statement()];
        steps.push(is_set.clone().assign(Expr::int(1, Type::Bool, at)).statement());
        if self.program[id].storage == Storage::Host {
            steps.extend(self.destroy_later(id, place, "__cuport_at_exit", node)?);
        }
        statements.push(Stmt::new(StmtKind::If(is_set.unary(UnaryOp::Not), Block::new(steps), None), at));
        Ok(())
    }
}
