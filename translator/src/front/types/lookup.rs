//! Finds what the names in a type string stand for.

use super::parser::Segment;
use super::{Argument, CType, Kind, Scope};
use crate::front::ast::Node;
use crate::front::lowering::Lowering;
use crate::lexer::code_tokens;

/// What sort of declaration a lookup wants.
#[derive(Clone, Copy, PartialEq)]
enum Wanted {
    /// A type or a namespace.
    Type,
    /// A struct, union or enum, after its keyword.
    Tag,
    Template,
    Value,
}

impl Wanted {
    fn accepts(self, node: Node) -> bool {
        let is_tag = matches!(node.kind(), "CXXRecordDecl" | "RecordDecl" | "EnumDecl");
        match self {
            Wanted::Type => is_tag || node.is_typedef() || node.kind().starts_with("Namespace"),
            Wanted::Tag => is_tag,
            Wanted::Template => matches!(node.kind(), "ClassTemplateDecl" | "TypeAliasTemplateDecl"),
            Wanted::Value => {
                matches!(
                    node.kind(),
                    "VarDecl" | "ParmVarDecl" | "EnumConstantDecl" | "FieldDecl" | "FunctionDecl"
                )
            }
        }
    }
}

impl<'a> Lowering<'a> {
    pub(super) fn look_up_type(
        &mut self,
        name: &[Segment],
        is_tag: bool,
        scope: &Scope<'a>,
    ) -> Option<CType<'a>> {
        let (last, qualifier) = name.split_last()?;
        if let Segment::Unnamed(text) = last {
            let owner = self.look_up_scope(qualifier, scope).flatten();
            return self.unnamed_type(text, owner, scope.node);
        }
        let owner = self.look_up_scope(qualifier, scope)?;
        let tag = is_tag.then(|| self.segment_type(last, owner, Wanted::Tag, scope)).flatten();
        tag.or_else(|| self.segment_type(last, owner, Wanted::Type, scope))
    }

    pub(super) fn look_up_value(&mut self, name: &[Segment], scope: &Scope<'a>) -> Option<Node<'a>> {
        let (Segment::Named(last, None), qualifier) = name.split_last()? else { return None };
        let owner = self.look_up_scope(qualifier, scope)?;
        self.find(last, owner, Wanted::Value, scope)
    }

    /// The namespace or class that a qualifier names; `Some(None)` for an empty one.
    fn look_up_scope(&mut self, qualifier: &[Segment], scope: &Scope<'a>) -> Option<Option<Node<'a>>> {
        let mut owner = None;
        for segment in qualifier {
            let namespace = match segment {
                Segment::Named("", _) => Some(scope.node.ast.root()),
                Segment::Named(name, None) => self.find(name, owner, Wanted::Type, scope).and_then(namespace),
                _ => None,
            };
            owner = Some(match namespace {
                Some(namespace) => namespace,
                None => match *self.segment_type(segment, owner, Wanted::Type, scope)?.kind {
                    Kind::Record(tag) | Kind::Enum(tag) => tag,
                    _ => return None,
                },
            });
        }
        Some(owner)
    }

    fn segment_type(
        &mut self,
        segment: &Segment,
        owner: Option<Node<'a>>,
        wanted: Wanted,
        scope: &Scope<'a>,
    ) -> Option<CType<'a>> {
        match segment {
            Segment::Unnamed(text) => self.unnamed_type(text, owner, scope.node),
            Segment::Named(name, Some(arguments)) => {
                let template = self.find(name, owner, Wanted::Template, scope);
                let template = template
                    .or_else(|| scope.node.ast.named(name).find(|it| Wanted::Template.accepts(*it)))?;
                self.instance(template, arguments, scope).or_else(|| own_class(name, arguments, scope.node))
            }
            Segment::Named(name, None) => {
                if owner.is_none() {
                    if let Some((_, Argument::Type(ty))) =
                        scope.bindings.iter().find(|binding| binding.0 == *name)
                    {
                        return Some(ty.clone());
                    }
                    let argument = argument_printed_as(name, scope.node).next();
                    if let Some(argument) =
                        argument.filter(|_| scope.is_canonical || !self.spells(scope.node, name))
                    {
                        return Some(CType::of_tag(argument));
                    }
                }
                match self.find(name, owner, wanted, scope) {
                    Some(found) => self.declared_type(found),
                    None if owner.is_none() && wanted == Wanted::Type => {
                        self.only_type_named(name, scope.node)
                    }
                    None => in_unnamed_member(name, owner?).map(CType::of_tag),
                }
            }
        }
    }

    /// Whether a node's own text has a name, which is then not a substituted template argument.
    fn spells(&self, node: Node<'a>, name: &str) -> bool {
        let Some((begin, end)) = node.begin().zip(node.name_place().or(node.end())) else { return false };
        let file = self.sources.file(node.ast, begin.spelling);
        let tokens = code_tokens(&file.text, begin.spelling.offset as usize);
        tokens
            .take_while(|token| token.start <= end.spelling.offset as usize)
            .any(|token| file.spelling(token) == name.as_bytes())
    }

    fn declared_type(&mut self, declaration: Node<'a>) -> Option<CType<'a>> {
        if declaration.is_typedef() {
            return Some(CType { alias: Some(declaration), ..self.ctype_of(declaration).ok()? });
        }
        Wanted::Tag.accepts(declaration).then(|| CType::of_tag(declaration))
    }

    /// Clang prints a name as it was written somewhere else. It is safe to take it for the type
    /// that all declarations of that name agree on.
    fn only_type_named(&mut self, name: &str, near: Node<'a>) -> Option<CType<'a>> {
        let candidates = near.ast.named(name).filter(|it| Wanted::Type.accepts(*it) && !it.is_dependent());
        let types: Vec<CType> = candidates.filter_map(|it| self.declared_type(it)).collect();
        types.first().filter(|first| types.iter().all(|other| other == *first)).cloned()
    }

    fn find(
        &mut self,
        name: &str,
        owner: Option<Node<'a>>,
        wanted: Wanted,
        scope: &Scope<'a>,
    ) -> Option<Node<'a>> {
        if let Some(owner) = owner {
            return self.find_member(owner, name, wanted, None, &mut Vec::new());
        }
        let is_named_scope = |it: &Node| it.is_record() || it.is("NamespaceDecl");
        let mut search = |skips_named: bool| {
            let mut scopes = scope.node.scopes().filter(|it| !(skips_named && is_named_scope(it)));
            scopes.find_map(|it| self.find_member(it, name, wanted, Some(scope.node), &mut Vec::new()))
        };
        scope.is_canonical.then(|| search(true)).flatten().or_else(|| search(false))
    }

    fn find_member(
        &mut self,
        owner: Node<'a>,
        name: &str,
        wanted: Wanted,
        user: Option<Node<'a>>,
        seen: &mut Vec<Node<'a>>,
    ) -> Option<Node<'a>> {
        if seen.contains(&owner) {
            return None;
        }
        seen.push(owner);
        let is_block = !owner.kind().ends_with("Decl");
        // A typedef cannot be written in terms of itself, nor a local in terms of a later one.
        let is_visible = |it: &Node<'a>| {
            user.is_none_or(|user| (*it != user || it.is_record()) && (!is_block || it.precedes(user)))
        };
        let members = owner.members(name).filter(is_visible);
        let mut members =
            members.filter_map(|it| if it.is("UsingShadowDecl") { it.target("target") } else { Some(it) });
        if let Some(found) = members.find(|it| wanted.accepts(*it)) {
            return Some(found);
        }
        // A base's own name is looked up outside the class.
        let bases = if user == Some(owner) { Vec::new() } else { self.bases(owner).unwrap_or_default() };
        bases
            .into_iter()
            .chain(owner.used_namespaces())
            .find_map(|it| self.find_member(it, name, wanted, None, seen))
    }

    /// The lambda or unnamed type at the position that the text gives. Each instance of a template
    /// has its own, so the nearest to `user` counts.
    fn unnamed_type(&mut self, text: &str, owner: Option<Node<'a>>, user: Node<'a>) -> Option<CType<'a>> {
        if let Some(argument) = only(argument_printed_as(text, user)) {
            return Some(CType::of_tag(argument));
        }
        let mut parts = text.strip_suffix(')')?.split_once(" at ")?.1.rsplitn(3, ':');
        let (column, line, file): (u32, u32, &str) =
            (parts.next()?.parse().ok()?, parts.next()?.parse().ok()?, parts.next()?);
        let is_here = |node: &Node| {
            let at = node.name_place().map(|place| place.expansion);
            at.is_some_and(|at| {
                (at.line, at.column) == (line, column) && node.ast.files[at.file as usize] == file
            })
        };
        let candidates: Vec<Node> =
            user.ast.named("").filter(|it| is_here(it) && !it.is_dependent()).collect();
        let within = |around: Node<'a>| {
            let inside: Vec<Node> = candidates.iter().copied().filter(|it| around.contains(*it)).collect();
            // Of several that one macro declares, the last before the user is meant.
            inside.iter().rev().find(|it| it.precedes(user)).or(inside.first()).copied()
        };
        let nearest =
            owner.and_then(|owner| only(candidates.iter().copied().filter(|it| it.scope() == Some(owner))));
        let outwards = std::iter::successors(Some(user), |node| node.parent());
        let mut outwards =
            outwards.take_while(|it| it.parent().is_some() && !it.kind().ends_with("TemplateDecl"));
        nearest
            .or_else(|| outwards.find_map(within))
            .or_else(|| only(candidates.iter().copied()))
            .map(CType::of_tag)
    }
}

/// In a class's own members clang prints it as it was first written, so its template arguments may lack
/// their scopes. In those that it declares itself, no other instance can be meant.
fn own_class<'a>(name: &str, arguments: &[&str], user: Node<'a>) -> Option<CType<'a>> {
    let member = std::iter::successors(Some(user), |node| node.parent()).find(|it| it.is_function())?;
    let class = member.scope().filter(|class| class.is_record() && class.name() == name)?;
    let actual: Vec<Node> = class.children_of("TemplateArgument").collect();
    let is_same = |(written, actual): (&&str, &Node)| *written == without_scopes(actual.type_text());
    let is_own = arguments.len() == actual.len() && arguments.iter().zip(&actual).all(is_same);
    (member.flag("isImplicit") || is_own).then(|| CType::of_tag(class))
}

/// `b<d>` for `a::b<c<1>::d>`.
fn without_scopes(text: &str) -> String {
    let mut kept = String::new();
    let mut parts = text.split("::").peekable();
    while let Some(part) = parts.next() {
        kept.push_str(part);
        let mut depth = 0;
        let is_outside = |character| {
            depth += i32::from(character == '>') - i32::from(character == '<');
            depth < 0 || depth == 0 && " ,(".contains(character)
        };
        if parts.peek().is_some() {
            kept.truncate(kept.rfind(is_outside).map_or(0, |last| last + 1));
        }
    }
    kept
}

/// Clang leaves an unnamed struct or union out of the name of a type that is declared in it.
fn in_unnamed_member<'a>(name: &str, owner: Node<'a>) -> Option<Node<'a>> {
    let is_named = |scope: &Node| !scope.is_record() || !scope.name().is_empty();
    let tags = owner.ast.named(name).filter(|it| Wanted::Tag.accepts(*it) && it.is_definition());
    only(tags.filter(|it| it.scopes().skip(1).find(is_named) == Some(owner)))
}

fn namespace(declaration: Node) -> Option<Node> {
    match declaration.kind() {
        "NamespaceDecl" => Some(declaration.original_namespace()),
        "NamespaceAliasDecl" => namespace(declaration.target("aliasedNamespace")?),
        _ => None,
    }
}

fn only<'a>(mut nodes: impl Iterator<Item = Node<'a>>) -> Option<Node<'a>> {
    let first = nodes.next()?;
    nodes.all(|other| other == first).then_some(first)
}

/// The records and enums that print as `text` among the template arguments around a node, at any depth.
fn argument_printed_as<'a>(text: &str, user: Node<'a>) -> impl Iterator<Item = Node<'a>> {
    let mut pending: Vec<Node> =
        user.scopes().flat_map(|scope| scope.children_of("TemplateArgument")).collect();
    let mut found = Vec::new();
    while let Some(argument) = pending.pop() {
        for node in argument.subtree().filter(|node| matches!(node.kind(), "RecordType" | "EnumType")) {
            let Some(declaration) = node.target("decl") else { continue };
            if node.type_text() == text {
                found.push(declaration);
            } else if node.type_text().contains(text) {
                pending.extend(declaration.children_of("TemplateArgument"));
            }
        }
    }
    found.into_iter()
}
