//! Default, copy and move constructors and destructors, declared here when the class does not write them.
//!
//! Clang gives implicit members a body only where the source uses them, but the library's
//! containers use them too.

use super::FunctionKey;
use super::functions::reference_local;
use crate::front::ast::Node;
use crate::front::lowering::{Lowering, Outcome, Task};
use crate::front::types::Kind;
use crate::ir::Mapping;
use crate::ir::{
    Declaration, Expr, Function, FunctionId, Local, LocalKind, Location, RecordId, Role, Space,
    TemplateArgument, Type,
};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Special {
    Default,
    Copy,
    Move,
    Destructor,
}

/// Copying stands in for a move constructor that the class lacks.
fn effective(record: Node, special: Special) -> Special {
    let has_move = record
        .get("definitionData")
        .and_then(|data| data.get("moveCtor"))
        .is_some_and(|it| it.flag("exists"));
    if special == Special::Move && !has_move { Special::Copy } else { special }
}

pub fn is_trivial(record: Node, special: Special) -> bool {
    record.has_trivial(match effective(record, special) {
        Special::Default => "defaultCtor",
        Special::Copy => "copyCtor",
        Special::Move => "moveCtor",
        Special::Destructor => "dtor",
    })
}

impl<'a> Lowering<'a> {
    pub fn needs_destruction(&self, ty: &Type) -> bool {
        ty.record().is_some_and(|id| !is_trivial(self.record_node(id), Special::Destructor))
    }

    pub fn is_trivial(&self, record: RecordId, special: Special) -> bool {
        is_trivial(self.record_node(record), special)
    }

    /// Which special member a constructor is.
    pub fn special_kind(&mut self, constructor: Node<'a>) -> Option<Special> {
        let has_default = |parameter: Node| parameter.get("init").is_some();
        if constructor.parent()?.is("FunctionTemplateDecl")
            || !constructor.parameters().skip(1).all(has_default)
        {
            return None;
        }
        let Some(first) = constructor.parameters().next().filter(|first| !has_default(*first)) else {
            return Some(Special::Default);
        };
        match &*self.ctype_of(first).ok()?.kind {
            Kind::Reference { to, is_rvalue } if to.record() == constructor.scope() => {
                Some(if *is_rvalue { Special::Move } else { Special::Copy })
            }
            _ => None,
        }
    }

    pub(super) fn special_declaration(&mut self, record: Node<'a>, special: Special) -> Option<Node<'a>> {
        match effective(record, special) {
            Special::Destructor => record.children_of("CXXDestructorDecl").next(),
            special => {
                record.children_of("CXXConstructorDecl").find(|it| self.special_kind(*it) == Some(special))
            }
        }
    }

    /// Whether the special member exists and has code to run.
    pub(super) fn is_available(&mut self, id: RecordId, special: Special) -> bool {
        let record = self.record_node(id);
        let declared = self.special_declaration(record, special);
        if declared.is_some_and(Node::is_deleted) {
            return false;
        }
        if is_trivial(record, special) {
            return true;
        }
        match declared.map(|it| self.linked.resolve(it)) {
            Some(written) if !written.is_defaulted() => {
                return written.body().is_some() || self.mapping(written).is_some();
            }
            None if special == Special::Default && record.constructors().any(|it| !it.flag("isImplicit")) => {
                return false;
            }
            _ => {}
        }
        let Ok(layout) = self.layout(id) else { return false };
        let has_value = |field: Node| special == Special::Default && field.flag("hasInClassInitializer");
        let mut parts: Vec<RecordId> = layout.bases.iter().map(|base| base.0).collect();
        for (field, slot) in record.children_of("FieldDecl").zip(&layout.slots) {
            if has_value(field) && field.initializer().is_none() {
                return false;
            }
            parts.extend(
                slot.as_ref()
                    .filter(|_| !has_value(field))
                    .and_then(|slot| self.program[id].fields[slot.index].ty.record()),
            );
        }
        parts.into_iter().all(|part| self.is_available(part, special))
    }

    /// Whether destroying an object does nothing, as with `~Point() {}`.
    fn destructor_is_idle(&mut self, id: RecordId) -> bool {
        let record = self.record_node(id);
        let written = record.children_of("CXXDestructorDecl").next().map(|it| self.linked.resolve(it));
        let is_empty = |it: Node<'a>| {
            it.body().is_some_and(|body| body.children().len() == 0) && self.mapping(it).is_none()
        };
        if is_trivial(record, Special::Destructor) {
            return true;
        }
        let Some(layout) = written
            .is_none_or(|it| it.is_defaulted() || is_empty(it))
            .then(|| self.layout(id).ok())
            .flatten()
        else {
            return false;
        };
        let fields = self.program[id].fields.iter().filter_map(|field| field.ty.record());
        let parts: Vec<RecordId> = fields.chain(layout.bases.iter().map(|base| base.0)).collect();
        parts.into_iter().all(|part| self.destructor_is_idle(part))
    }

    /// The function for a special member; none when it is trivial.
    pub fn special(&mut self, id: RecordId, special: Special) -> Outcome<Option<FunctionId>> {
        let record = self.record_node(id);
        let (special, declared) = (effective(record, special), self.special_declaration(record, special));
        if is_trivial(record, special) || (special == Special::Destructor && self.destructor_is_idle(id)) {
            return Ok(None);
        }
        let declared = declared.map(|it| self.linked.resolve(it));
        let written =
            declared.filter(|it| !it.is_defaulted() || (special == Special::Default && it.body().is_some()));
        let usual_arguments = usize::from(matches!(special, Special::Copy | Special::Move));
        if let Some(written) = written.filter(|it| it.parameters().count() == usual_arguments) {
            return self.function(written).map(Some);
        }
        let key = FunctionKey::Special(id, special);
        if let Some(known) = self.tables.functions.get(&key) {
            return Ok(Some(*known));
        }
        let (ty, of_record) = (Type::Record(id), &self.program[id].declaration);
        let scope = [of_record.scope.clone(), vec![of_record.name.clone()]].concat();
        let name = format!("{}{}", if special == Special::Destructor { "~" } else { "" }, of_record.name);
        let (role, result, locals) = match special {
            Special::Default => (Role::Constructor(id), ty, Vec::new()),
            Special::Destructor => {
                (Role::Method(id), Type::Void, vec![reference_local("this", ty.pointer(false))])
            }
            _ => (
                Role::Constructor(id),
                ty.clone(),
                vec![reference_local("other", ty.pointer(special == Special::Copy))],
            ),
        };
        let function = Function {
            space: declared.map_or(Space::Host, |it| self.space_of(it)),
            role,
            ..Function::new(Declaration::synthetic(&name, scope, of_record.at), locals, result)
        };
        let function = self.add_function(key, function);
        self.schedule(Task::Special(function, id, special));
        Ok(Some(function))
    }

    /// The bytes of a variable, which then no longer destroys them. Until then it does, so an
    /// exception still destroys a named result.
    pub fn disown(&mut self, variable: Expr) -> Outcome<Expr> {
        let (Type::Record(record), at) = (variable.ty.clone(), variable.at) else { return Ok(variable) };
        if self.special(record, Special::Destructor)?.is_none() {
            return Ok(variable);
        }
        let id = self.owner_method(record, "@takes $this.disown()", None, Type::Record(record), at);
        Ok(self.call(id, vec![self.address_of(variable)], at))
    }

    /// Gives a disowned variable a new object, and points to that.
    pub fn adopt(&mut self, record: RecordId, variable: Expr, value: Expr) -> Expr {
        let (ty, at) = (Type::Record(record), value.at);
        let id = self.owner_method(record, "$this.adopt($0)", Some(ty.clone()), ty.pointer(false), at);
        self.call(id, vec![self.address_of(variable), value], at)
    }

    /// A method of the Rust variable that owns an object.
    fn owner_method(
        &mut self,
        record: RecordId,
        mapping: &'static str,
        parameter: Option<Type>,
        result: Type,
        at: Location,
    ) -> FunctionId {
        let key = FunctionKey::Owner(record, mapping);
        self.tables.functions.get(&key).copied().unwrap_or_else(|| {
            let name = if parameter.is_some() { "adopt" } else { "disown" };
            let mut locals = vec![reference_local("this", Type::Record(record).pointer(false))];
            locals.extend(
                parameter.map(|ty| Local { kind: LocalKind::Variable, ..reference_local("value", ty) }),
            );
            let function = Function {
                role: Role::Method(record),
                ..Function::new(
                    Declaration {
                        mapping: Some(Mapping::parse(mapping)),
                        ..Declaration::synthetic(name, Vec::new(), at)
                    },
                    locals,
                    result,
                )
            };
            self.add_function(key, function)
        })
    }

    pub fn complete_record(&mut self, id: RecordId) -> Outcome<()> {
        self.layout(id)?;
        if self.is_available(id, Special::Destructor) {
            self.program[id].destructor = self.special(id, Special::Destructor)?;
        }
        Ok(())
    }

    /// Mapped templates create, copy and move objects of the types that they are given.
    pub fn schedule_elements(&mut self, arguments: &[TemplateArgument]) {
        for argument in arguments {
            if let Some(id) = if let TemplateArgument::Type(ty) = argument { ty.record() } else { None } {
                self.schedule(Task::Element(id));
            }
        }
    }

    pub fn complete_element(&mut self, id: RecordId) -> Outcome<()> {
        let is_mapped = self.program[id].declaration.mapping.is_some();
        let mut member = |special| {
            if !is_mapped && self.is_available(id, special) { self.special(id, special) } else { Ok(None) }
        };
        let members = (member(Special::Default)?, member(Special::Copy)?, member(Special::Move)?);
        let record = &mut self.program[id];
        (record.default_constructor, record.copy_constructor, record.move_constructor) = members;
        Ok(())
    }
}
