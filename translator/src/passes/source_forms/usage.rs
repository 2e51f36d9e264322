//! Finds the items that nothing leads to from `main`.
//!
//! Those that the program's authors wrote stay, and are marked for rustc. Those that came from the
//! headers, or from a template, are left out.

use std::collections::{HashMap, HashSet};

use super::generics::Generics;
use crate::ir::walk::{EachExpr, EachStmt, Visit};
use crate::ir::*;
use crate::passes::{needs_startup_initializer, objects};

/// Anything that a module declares.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Item {
    Record(RecordId),
    Alias(AliasId),
    Global(GlobalId),
    Function(FunctionId),
}

impl Item {
    /// Every item of a program.
    pub fn all(program: &Program) -> impl Iterator<Item = Item> + use<> {
        ((0..program.records.len()).map(|index| Item::Record(RecordId(index))))
            .chain((0..program.aliases.len()).map(|index| Item::Alias(AliasId(index))))
            .chain((0..program.globals.len()).map(|index| Item::Global(GlobalId(index))))
            .chain((0..program.functions.len()).map(|index| Item::Function(FunctionId(index))))
    }

    /// Its name and place.
    pub fn declaration(self, program: &Program) -> &Declaration {
        match self {
            Item::Record(id) => &program[id].declaration,
            Item::Alias(id) => &program[id].declaration,
            Item::Global(id) => &program[id].declaration,
            Item::Function(id) => &program[id].declaration,
        }
    }

    /// Whether a port has a definition of it, rather than a mapping or a generic that stands for it.
    pub fn is_printed(self, program: &Program, generics: &Generics) -> bool {
        self.declaration(program).mapping.is_none()
            && match self {
                Item::Record(id) => generics.printed_record(id) == id,
                Item::Function(id) => generics.printed_function(id) == id,
                Item::Alias(_) | Item::Global(_) => true,
            }
    }
}

/// Collects what one item names.
struct References<'a> {
    program: &'a Program,
    found: Vec<Item>,
}

impl References<'_> {
    fn ty(&mut self, ty: &Type) {
        match ty {
            Type::Pointer(pointer) => self.ty(&pointer.pointee),
            Type::Array(element, _) => self.ty(element),
            Type::Record(record) => self.found.push(Item::Record(*record)),
            Type::Function(signature) => {
                signature.parameters.iter().chain([&signature.result]).for_each(|it| self.ty(it))
            }
            _ => {}
        }
    }

    fn spelled(&mut self, ty: &Type, spelling: &Spelling) {
        match (spelling, ty) {
            (Spelling::Alias(alias), _) if self.program[*alias].ty == *ty => {
                self.found.push(Item::Alias(*alias))
            }
            (Spelling::Pointer(inner), Type::Pointer(pointer)) => self.spelled(&pointer.pointee, inner),
            (Spelling::Array(inner, length), Type::Array(element, _)) => {
                length.iter().for_each(|length| EachExpr(|part| self.part(part)).expr(length));
                self.spelled(element, inner);
            }
            _ => self.ty(ty),
        }
    }

    fn arguments(&mut self, arguments: &[TemplateArgument]) {
        for argument in arguments {
            if let TemplateArgument::Type(ty) = argument {
                self.ty(ty);
            }
        }
    }

    fn part(&mut self, expr: &Expr) {
        self.ty(&expr.ty);
        match &expr.kind {
            ExprKind::Call(callee, _) | ExprKind::Function(callee) => {
                self.found.push(Item::Function(*callee))
            }
            ExprKind::Launch(launch) => self.found.push(Item::Function(launch.kernel)),
            ExprKind::Global(global) => self.found.push(Item::Global(*global)),
            ExprKind::SizeOf(ty, _) => self.ty(ty),
            _ => {}
        }
    }

    fn function(&mut self, function: &Function) {
        // The class of a mapped static function was only its namespace.
        let names_class = function.body.is_some() || !matches!(function.role, Role::Static(_));
        self.found.extend(function.role.record().filter(|_| names_class).map(Item::Record));
        self.spelled(&function.result, &function.result_spelling);
        let mut declared = function.parameters.clone();
        if let Some(body) = &function.body {
            EachExpr(|expr| self.part(expr)).list(&body.statements);
            EachStmt(|stmt| match &stmt.kind {
                StmtKind::Let(local, _) => declared.push(*local),
                StmtKind::Try(_, handlers) => {
                    handlers.iter().flat_map(|it| it.catches.iter().flatten()).for_each(|(ty, _)| self.ty(ty))
                }
                _ => {}
            })
            .list(&body.statements);
        }
        declared.into_iter().for_each(|local| self.spelled(&function[local].ty, &function[local].spelling));
    }
}

fn references(
    program: &Program,
    generics: &Generics,
    is_object: impl Fn(RecordId) -> bool,
    item: Item,
) -> Vec<Item> {
    let mut references = References { program, found: Vec::new() };
    if let Declaration { mapping: Some(_), template_arguments, .. } = item.declaration(program) {
        references.arguments(template_arguments);
    }
    match item {
        Item::Record(id) => {
            let Record {
                fields, default_constructor, copy_constructor, move_constructor, destructor, ..
            } = &program[id];
            fields.iter().for_each(|field| references.spelled(&field.ty, &field.spelling));
            let special = [default_constructor, copy_constructor, move_constructor, destructor];
            references.found.extend(
                special.into_iter().flatten().filter(|_| is_object(id)).map(|it| Item::Function(*it)),
            );
            if let Some(instance) = generics.of_record(id).filter(|instance| instance.generic != id) {
                references.arguments(&instance.arguments);
                references.found.push(Item::Record(instance.generic));
            }
        }
        Item::Alias(id) => references.spelled(&program[id].ty, &program[id].spelling),
        Item::Global(id) => {
            references.spelled(&program[id].ty, &program[id].spelling);
            program[id]
                .initializer
                .iter()
                .for_each(|value| EachExpr(|part| references.part(part)).expr(value));
        }
        Item::Function(id) => match generics.of_function(id).filter(|instance| instance.generic != id) {
            Some(instance) => {
                references.arguments(&instance.arguments);
                references.found.extend(program[id].role.record().map(Item::Record));
                references.found.push(Item::Function(instance.generic));
            }
            None => references.function(&program[id]),
        },
    }
    references.found.retain(|other| *other != item);
    references.found.dedup();
    references.found
}

/// Leaves out what nobody wrote or needs, and gives the items that need `#[allow(dead_code)]`.
pub fn run(program: &mut Program, generics: &Generics) -> HashSet<Item> {
    let objects = objects::managed_records(program);
    let edges: HashMap<Item, Vec<Item>> = Item::all(program)
        .map(|item| (item, references(program, generics, |id| objects.contains(&id), item)))
        .collect();
    let mut reached = HashSet::new();
    // Says whether the root was new.
    let mut reach = |root: Item| {
        let (count, mut pending) = (reached.len(), vec![root]);
        while let Some(item) = pending.pop() {
            if reached.insert(item) {
                pending.extend(&edges[&item]);
            }
        }
        reached.len() > count
    };
    let started =
        (0..program.globals.len()).map(GlobalId).filter(|&id| needs_startup_initializer(&program[id]));
    started.map(Item::Global).chain(program.main.map(Item::Function)).for_each(|root| _ = reach(root));

    let is_written = |item: &Item| {
        let declaration = item.declaration(program);
        let is_instance = match *item {
            Item::Record(id) => {
                generics.of_record(id).is_some() || !declaration.template_arguments.is_empty()
            }
            Item::Global(_) => program.origins.is_parameter(declaration),
            Item::Function(_) | Item::Alias(_) => false,
        };
        item.is_printed(program, generics) && !program[declaration.at.file].is_library && !is_instance
    };
    // rustc takes what an allowed item names for used, so those that nothing names come first.
    let named: HashSet<Item> = edges.values().flatten().copied().collect();
    let (inner, outer): (Vec<Item>, Vec<Item>) =
        Item::all(program).filter(is_written).partition(|it| named.contains(it));
    let mut unused: HashSet<Item> = outer.into_iter().chain(inner).filter(|&item| reach(item)).collect();
    unused.retain(|_| program.main.is_some());

    for item in Item::all(program).filter(|item| !reached.contains(item)) {
        let declaration = match item {
            Item::Record(id) => &mut program[id].declaration,
            Item::Alias(_) => continue,
            Item::Global(id) => &mut program[id].declaration,
            Item::Function(id) => {
                program[id].body = None;
                &mut program[id].declaration
            }
        };
        declaration.mapping.get_or_insert_default();
    }
    unused
}
