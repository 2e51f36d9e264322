//! Turns a range `for` that still steps a pointer or a cursor into a loop over an iterator.

use crate::ir::forms::{Forms, mapped_call};
use crate::ir::query::*;
use crate::ir::walk::*;
use crate::ir::*;
use crate::passes::ownership::range_loops::{declaration, ends_of, put_before};
use crate::passes::placement::{Holding, Placement};

pub fn run(
    program: &mut Program,
    forms: &mut Forms,
    placement: &mut Placement,
    id: FunctionId,
    body: &mut Block,
) {
    if !placement.runs_on_device(id) {
        put_before(program, id, body, |program, repeat| walk(program, forms, placement, id, repeat));
    }
}

/// Rewrites a loop if it can be, and gives the statements that go before it.
fn walk(
    program: &mut Program,
    forms: &mut Forms,
    placement: &mut Placement,
    id: FunctionId,
    repeat: &mut Loop,
) -> Option<Vec<Stmt>> {
    let [(range, bound), (begin, first), (end, last)] = ends_of(&program[id], &repeat.setup)?;
    let is_cursor = is_member(program, first, "begin") && first.ty.record().is_some();
    let is_pointer = first.ty.as_pointer().is_some() && placement.holding(id, begin) == Holding::Plain;
    let body = &repeat.body.statements;
    if !is_cursor && !is_pointer || [range, end].into_iter().any(|local| list_mentions(body, local)) {
        return None;
    }
    // What gives a pointer to the turn's element.
    let is_turn = |program: &Program, expr: &Expr| match &expr.kind {
        ExprKind::Call(_, arguments) if is_cursor => {
            is_member(program, expr, "operator*") && as_local(&referent(&arguments[0])) == Some(begin)
        }
        _ => is_pointer && as_local(expr) == Some(begin),
    };
    let (mut ty, mut turns, mut mentions) = (None, 0, 0);
    EachExpr(|expr| {
        mentions += usize::from(as_local(expr) == Some(begin));
        if is_turn(program, expr) {
            (ty, turns) = (Some(expr.ty.clone()), turns + 1);
        }
    })
    .list(body);
    let ty = ty.filter(|_| turns == mentions)?;
    let (pointer, at) = (ty.as_pointer()?.clone(), first.at);

    let is_whole =
        is_member(program, first, "begin") && is_member(program, last, "end") && has_elements(program, bound);
    let is_own = |&(variable, value): &(LocalId, &Expr)| {
        turns == 1
            && program[id][variable].ty == value.ty
            && placement.holding(id, variable) == Holding::Plain
            && !placement.is_written(id, variable)
    };
    // The loop's variable, and whether it is a copy of the element rather than a pointer to it.
    let variable =
        body.first().and_then(declaration).filter(is_own).and_then(|(variable, value)| match &value.kind {
            _ if is_turn(program, value) => Some((variable, false)),
            ExprKind::Cast(turn) if is_whole && value.ty == pointer.pointee.clone().pointer(true) => {
                is_turn(program, turn).then_some((variable, false))
            }
            ExprKind::Deref(turn) if !value.is_volatile && !needs_destroy(program, &value.ty) => {
                is_turn(program, turn).then_some((variable, true))
            }
            _ => None,
        });
    let is_read = variable.is_some_and(|(_, is_read)| is_read);
    let is_const = match variable {
        Some((variable, _)) if is_whole => is_read || program[id][variable].ty.as_pointer()?.is_const,
        _ => pointer.is_const,
    };
    let (mut template, mut arguments) = ("$0.up_to($1)".to_owned(), vec![first.clone(), last.clone()]);
    let mut kept = repeat.setup.len() - 2;
    if is_whole {
        // A temporary in the loop's head would live as long as the loop.
        let is_plain =
            !any_expr(bound, |it| matches!(it.kind, ExprKind::Temporary(_) | ExprKind::Sequence(..)));
        let this = if is_plain { bound.clone() } else { Expr::local(range, bound.ty.clone(), at) };
        kept -= usize::from(is_plain);
        let suffix = if is_const { "" } else { "_mut" };
        template = format!("$this.elements{suffix}{}()", if is_cursor { "::<$type1>" } else { "" });
        arguments = vec![this, Expr::zero(pointer.pointee, at)];
    } else if is_cursor {
        return None;
    }
    if is_read {
        template += if is_const { ".map(Ptr::read)" } else { ".map(PtrMut::read)" };
    }

    let variable = match variable {
        Some((variable, _)) => {
            let first = repeat.body.statements.remove(0);
            let mut rest = Vec::new();
            splice(&mut rest, first.comments, std::mem::take(&mut repeat.body.statements), first.at);
            repeat.body.statements = rest;
            variable
        }
        None => {
            RewriteExprs(|expr| {
                if is_turn(program, expr) {
                    *expr = Expr::local(begin, ty.clone(), expr.at);
                }
            })
            .list(&mut repeat.body.statements);
            (program[id][begin].name, program[id][begin].ty) = ("element".into(), ty);
            placement.hold(id, begin, Holding::Plain);
            begin
        }
    };
    let ty = program[id][variable].ty.clone();
    let turns = forms.call(program, &template, arguments, ty.clone(), at);
    let turns = forms.call(program, texts::EACH_VALUE, vec![turns], ty, at);
    (repeat.condition, repeat.step) = (Some(Expr::int(1, Type::Bool, at)), None);
    let mut before =
        std::mem::replace(&mut repeat.setup, vec![Stmt::new(StmtKind::Let(variable, Some(turns)), at)]);
    before.truncate(kept);
    Some(before)
}

/// Whether an expression calls the mapped method of this name.
fn is_member(program: &Program, expr: &Expr, name: &str) -> bool {
    let is_named =
        |function: &Function| matches!(function.role, Role::Method(_)) && function.declaration.name == name;
    mapped_call(program, expr).is_some()
        && matches!(expr.kind, ExprKind::Call(id, _) if is_named(&program[id]))
}

/// Whether what a pointer points to has the methods `elements` and `elements_mut` in Rust.
fn has_elements(program: &Program, pointer: &Expr) -> bool {
    let class = pointer.ty.as_pointer().and_then(|pointer| pointer.pointee.record());
    class.is_some_and(|class| program[class].declaration.is(Mark::Elements))
}
