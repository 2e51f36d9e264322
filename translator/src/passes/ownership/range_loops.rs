//! Turns a range `for` over an array or a vector, which clang gives as two pointers, into a counted loop.

use super::vector_members;
use crate::ir::forms::Forms;
use crate::ir::query::*;
use crate::ir::walk::*;
use crate::ir::*;
use crate::passes::heap::{listed, vector_element};

/// What the name of such a loop's counter ends with. No C++ name has a space.
pub const COUNTER: &str = " index";

pub fn run(program: &mut Program, forms: &mut Forms, id: FunctionId, body: &mut Block) {
    put_before(program, id, body, |program, repeat| count(program, forms, id, repeat));
}

/// Rewrites loops. What `rewrite` gives goes before the loop, and lives no longer than it.
pub fn put_before(
    program: &mut Program,
    id: FunctionId,
    body: &mut Block,
    mut rewrite: impl FnMut(&mut Program, &mut Loop) -> Option<Vec<Stmt>>,
) {
    RewriteLists(|list| {
        for mut stmt in std::mem::take(list) {
            let before = match &mut stmt.kind {
                StmtKind::Loop(repeat) => rewrite(program, repeat),
                _ => None,
            };
            let Some(mut statements) = before.filter(|before| !before.is_empty()) else {
                list.push(stmt);
                continue;
            };
            let (comments, at) = (std::mem::take(&mut stmt.comments), stmt.at);
            let is_object = |it: &Stmt| matches!(it.kind, StmtKind::Let(local, _) if needs_destroy(program, &program[id][local].ty));
            let needs_scope = statements.iter().any(is_object);
            statements.push(stmt);
            let statements = if needs_scope { vec![Stmt::new(StmtKind::Block(Block::new(statements)), at)] } else { statements };
            splice(list, comments, statements, at);
        }
    })
    .list(&mut body.statements);
}

/// The variable that a statement declares, with its value.
pub fn declaration(stmt: &Stmt) -> Option<(LocalId, &Expr)> {
    if let StmtKind::Let(local, Some(value)) = &stmt.kind { Some((*local, value)) } else { None }
}

/// The variables that clang gives a range `for`, with their values: the range, its start and its end.
pub fn ends_of<'a>(function: &Function, setup: &'a [Stmt]) -> Option<[(LocalId, &'a Expr); 3]> {
    let [.., range, begin, end] = setup else { return None };
    let found = [declaration(range)?, declaration(begin)?, declaration(end)?];
    let [(_, bound), (_, first), (_, last)] = found;
    // One declaration of a program's own could give such pointers only with a reference to an array, and not at one place.
    if matches!(referent(bound).ty, Type::Array(..)) && first.at != last.at {
        return None;
    }
    let mut named = found.iter().zip(["range", "begin", "end"]);
    (function[found[0].0].kind == LocalKind::Reference
        && named.all(|((local, _), name)| function[*local].name.contains(name)))
    .then_some(found)
}

/// The array or vector that holds a range's elements, and how many statements before `range` stay.
fn container(program: &Program, earlier: &[Stmt], range: Expr) -> Option<(Expr, usize)> {
    let Type::Record(record) = range.ty else {
        return matches!(range.ty, Type::Array(..)).then_some((range, earlier.len()));
    };
    let Record { declaration: class, fields, .. } = &program[record];
    match (class.name.as_str(), &fields[..]) {
        _ if vector_element(program, &range.ty).is_some() => Some((range, earlier.len())),
        _ if !program[class.at.file].is_library => None,
        ("array", [Field { ty: ty @ Type::Array(..), .. }]) => {
            let at = range.at;
            Some((Expr::new(ExprKind::Field(Box::new(range), 0), ty.clone(), at), earlier.len()))
        }
        ("initializer_list", _) => {
            let (list, value) = declaration(earlier.last()?)?;
            let array = listed(value).filter(|_| as_local(&range) == Some(list))?;
            as_local(array).map(|_| (array.clone(), earlier.len() - 1))
        }
        _ => None,
    }
}

/// Rewrites a loop if it is one, and gives the statements that go before it.
fn count(program: &mut Program, forms: &mut Forms, id: FunctionId, repeat: &mut Loop) -> Option<Vec<Stmt>> {
    let function = &program[id];
    let [(_, bound), (begin, _), _] = ends_of(function, &repeat.setup)?;
    let earlier = &repeat.setup[..repeat.setup.len() - 3];
    let element = function[begin].ty.as_pointer()?.pointee.clone();
    let (container, kept) =
        container(program, earlier, referent(bound)).filter(|(it, _)| is_fixed_place(function, it))?;
    let (variable, _) = declaration(repeat.body.statements.first()?)?;
    let (name, at) = (format!("{}{COUNTER}", function[variable].name), container.at);
    let (base, length) = match container.ty {
        Type::Array(_, length) => {
            (container, Expr::new(ExprKind::Int(length.into(), Radix::Decimal), Type::U64, at))
        }
        _ => {
            let pointer = container.ty.clone().pointer(true);
            let this = match container.kind {
                ExprKind::Deref(reference) => (*reference).cast(&pointer),
                _ => container.address(true),
            };
            (
                vector_members::data(program, forms, this.clone(), element.clone().pointer(false)),
                vector_members::size(program, forms, this),
            )
        }
    };
    let (counter, index) = add_local(&mut program[id].locals, &name, Type::U64, at);
    program[id][counter].kind = LocalKind::Variable;
    let place = Expr::new(ExprKind::Index(Box::new(base), Box::new(index.clone())), element, at);
    substitute(&mut repeat.body, begin, &place);
    // A reference to the element is the element, for as long as the loop's turn lasts.
    if program[id][variable].kind == LocalKind::Reference
        && declaration(&repeat.body.statements[0]).is_some_and(|(_, value)| matches!(referent(value), Expr { kind: ExprKind::Index(..), ty, .. } if ty == place.ty))
    {
        repeat.body.statements.remove(0);
        substitute(&mut repeat.body, variable, &place);
    }
    let number = |value| Expr::new(ExprKind::Int(value, Radix::Decimal), Type::U64, at);
    let step = Update {
        place: index.clone(),
        op: BinaryOp::Add,
        value: number(1),
        computed_in: Type::U64,
        yields_old: false,
    };
    repeat.condition =
        Some(Expr::new(ExprKind::Binary(BinaryOp::Lt, Box::new(index), Box::new(length)), Type::Bool, at));
    repeat.step = Some(Expr::new(ExprKind::Update(Box::new(step)), Type::U64, at));
    let mut before =
        std::mem::replace(&mut repeat.setup, vec![Stmt::new(StmtKind::Let(counter, Some(number(0))), at)]);
    before.truncate(kept);
    Some(before)
}

/// Puts the address of a place where a pointer stood.
fn substitute(body: &mut Block, pointer: LocalId, place: &Expr) {
    RewriteExprs(|expr| match &mut expr.kind {
        ExprKind::Local(local) if *local == pointer => *expr = place.clone().address(false).cast(&expr.ty),
        ExprKind::Deref(address) => *expr = Expr { is_volatile: expr.is_volatile, ..referent(address) },
        _ => {}
    })
    .list(&mut body.statements);
}
