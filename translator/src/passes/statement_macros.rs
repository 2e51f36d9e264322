//! Turns the expansions of a checking macro, such as `CHECK(call)`, back into calls of one function.
//!
//! An expansion qualifies when all that it takes from its surroundings is the value that it computes
//! first. That value, and the literals in which the expansions differ, become the parameters.

use super::likeness::{text_of, text_of_expr};
use std::collections::{BTreeMap, HashMap};

use crate::ir::query::as_local;
use crate::ir::walk::*;
use crate::ir::*;

/// Stands for the first hole until the variables are numbered.
const SUBJECT: LocalId = LocalId(usize::MAX);

/// An expansion with its arguments cut out.
struct Shape {
    body: Stmt,
    locals: Vec<Local>,
    /// What stood in each hole. The holes are the locals after the expansion's own.
    holes: Vec<Expr>,
}

/// The expansions of one macro that have one shape.
struct Group {
    shape: Shape,
    uses: usize,
    varies: Vec<bool>,
    first_user: FunctionId,
}

pub fn run(program: &mut Program) {
    let mut groups: BTreeMap<(String, String), Group> = BTreeMap::new();
    for (index, function) in
        program.functions.iter().enumerate().filter(|(_, function)| function.space == Space::Host)
    {
        let mut collect = EachStmt(|stmt| {
            let Some((key, shape)) = shape_of(stmt, &function.locals, &program.macro_uses) else { return };
            let holes = shape.holes.clone();
            let varies = holes.iter().map(|hole| any_expr(hole, |part| as_local(part).is_some())).collect();
            let group =
                groups.entry(key).or_insert(Group { shape, uses: 0, varies, first_user: FunctionId(index) });
            group.uses += 1;
            for ((varies, first), this) in group.varies.iter_mut().zip(&group.shape.holes).zip(holes) {
                *varies |= text_of_expr(first) != text_of_expr(&this);
            }
        });
        function.body.iter().for_each(|body| collect.list(&body.statements));
    }
    groups.retain(|_, group| group.uses > 1);
    let callees: HashMap<_, _> =
        groups.keys().cloned().zip((program.functions.len()..).map(FunctionId)).collect();
    for Function { body, locals, .. } in
        program.functions.iter_mut().filter(|function| function.space == Space::Host)
    {
        let mut replace =
            Replace { locals, macro_uses: &program.macro_uses, groups: &groups, callees: &callees };
        body.iter_mut().for_each(|body| replace.list(&mut body.statements));
    }
    for ((name, _), group) in groups {
        program.functions.push(function_of(name, program[group.first_user].declaration.at, group));
    }
}

struct Replace<'a> {
    locals: &'a [Local],
    macro_uses: &'a HashMap<Location, String>,
    groups: &'a BTreeMap<(String, String), Group>,
    callees: &'a HashMap<(String, String), FunctionId>,
}

impl VisitMut for Replace<'_> {
    fn stmt(&mut self, stmt: &mut Stmt) {
        match shape_of(stmt, self.locals, self.macro_uses).filter(|(key, _)| self.groups.contains_key(key)) {
            Some((key, shape)) => {
                let arguments = shape
                    .holes
                    .into_iter()
                    .zip(&self.groups[&key].varies)
                    .filter_map(|(hole, &varies)| varies.then_some(hole));
                stmt.kind =
                    StmtKind::Expr(Expr::call(self.callees[&key], arguments.collect(), Type::Void, stmt.at));
            }
            None => walk_stmt_mut(self, stmt),
        }
    }
}

/// The expression that a statement evaluates before anything else.
fn subject(stmt: &mut Stmt) -> Option<&mut Expr> {
    fn leading(expr: &mut Expr) -> Option<&mut Expr> {
        let is_test = matches!(
            expr.kind,
            ExprKind::Cast(_) | ExprKind::Unary(..) | ExprKind::Binary(BinaryOp::Eq | BinaryOp::Ne, ..)
        );
        if !is_test || expr.ty != Type::Bool {
            return Some(expr);
        }
        let varies = |part: &Expr| {
            matches!(part.kind, ExprKind::Call(..) | ExprKind::Local(_) | ExprKind::CallPointer(..))
        };
        match &mut expr.kind {
            ExprKind::Binary(_, left, right) => Some(if any_expr(left, varies) { left } else { right }),
            ExprKind::Cast(operand) | ExprKind::Unary(_, operand) => leading(operand),
            _ => None,
        }
    }
    match &mut stmt.kind {
        StmtKind::Block(block) => subject(block.statements.first_mut()?),
        StmtKind::Let(_, Some(value)) => Some(value),
        StmtKind::If(condition, ..) => leading(condition),
        _ => None,
    }
}

fn shape_of(
    stmt: &Stmt,
    locals: &[Local],
    macro_uses: &HashMap<Location, String>,
) -> Option<((String, String), Shape)> {
    use StmtKind::*;
    let name = macro_uses.get(&stmt.at).filter(|_| matches!(stmt.kind, Block(_) | If(..)))?;
    // A statement from elsewhere is the program's own, as after `#define IF_MAIN if (rank == 0)`.
    let is_unsuitable =
        |part: &Stmt| part.at != stmt.at || !matches!(part.kind, Let(..) | Expr(_) | Block(_) | If(..));
    if any_stmt(std::slice::from_ref(stmt), is_unsuitable) {
        return None;
    }
    let mut body = Stmt::new(stmt.kind.clone(), stmt.at);
    let subject = subject(&mut body).filter(|subject| matches!(subject.ty, Type::Int(_) | Type::Bool))?;
    let hole = crate::ir::Expr::new(ExprKind::Local(SUBJECT), subject.ty.clone(), subject.at);
    let first = std::mem::replace(subject, hole);

    let mut own = Vec::new();
    EachStmt(|part| own.extend(if let Let(local, _) = part.kind { Some(local) } else { None })).stmt(&body);
    let mut cutter = Cutter { own: &own, holes: vec![first], is_closed: true };
    cutter.stmt(&mut body);
    let Cutter { holes, is_closed, .. } = cutter;
    let parameter = |(position, hole): (usize, &crate::ir::Expr)| {
        let name = match (position, &hole.kind) {
            (0, _) => "result",
            (_, ExprKind::Int(line, _)) if *line == i128::from(stmt.at.line) => "line",
            (_, ExprKind::Int(..)) => "number",
            _ => "message",
        };
        Local {
            name: name.into(),
            ty: hole.ty.clone(),
            spelling: Spelling::Canonical,
            kind: LocalKind::Variable,
        }
    };
    let locals: Vec<Local> = own
        .iter()
        .map(|local| locals[local.0].clone())
        .chain(holes.iter().enumerate().map(parameter))
        .collect();
    is_closed.then(|| ((name.clone(), text_of(vec![body.clone()])), Shape { body, locals, holes }))
}

/// Cuts out the literals, and numbers the variables from 0.
struct Cutter<'a> {
    own: &'a [LocalId],
    holes: Vec<Expr>,
    is_closed: bool,
}

impl Cutter<'_> {
    fn renumber(&mut self, local: &mut LocalId) {
        match self.own.iter().position(|own| own == local) {
            Some(position) => *local = LocalId(position),
            None if *local == SUBJECT => *local = LocalId(self.own.len()),
            None => self.is_closed = false,
        }
    }
}

impl VisitMut for Cutter<'_> {
    fn stmt(&mut self, stmt: &mut Stmt) {
        if let StmtKind::Let(local, _) = &mut stmt.kind {
            self.renumber(local);
        }
        walk_stmt_mut(self, stmt);
    }

    fn expr(&mut self, expr: &mut Expr) {
        let is_string = match &expr.kind {
            ExprKind::Decay(array) => matches!(array.kind, ExprKind::String(_)),
            kind => matches!(kind, ExprKind::String(_)) && expr.ty.as_pointer().is_some(),
        };
        match &mut expr.kind {
            ExprKind::Local(local) => self.renumber(local),
            kind if is_string || matches!(kind, ExprKind::Int(..)) => {
                let hole = Expr::local(LocalId(self.own.len() + self.holes.len()), expr.ty.clone(), expr.at);
                self.holes.push(std::mem::replace(expr, hole));
            }
            _ => walk_expr_mut(self, expr),
        }
    }
}

fn function_of(name: String, first_user: Location, group: Group) -> Function {
    let Shape { mut body, locals, holes } = group.shape;
    let own = locals.len() - holes.len();
    RewriteExprs(|expr| {
        if let Some(hole) =
            as_local(expr).and_then(|local| local.0.checked_sub(own)).filter(|&hole| !group.varies[hole])
        {
            *expr = holes[hole].clone();
        }
    })
    .stmt(&mut body);
    let mut parameters: Vec<LocalId> =
        (0..holes.len()).filter(|&hole| group.varies[hole]).map(|hole| LocalId(own + hole)).collect();
    let mut body = match body.kind {
        StmtKind::Block(block) => block,
        _ => Block::new(vec![body]),
    };
    // A variable that only holds the first argument is that parameter.
    if let Some(&StmtKind::Let(variable, Some(ref value))) = body.statements.first().map(|first| &first.kind)
        && as_local(value) == Some(LocalId(own))
        && locals[variable.0].ty == value.ty
    {
        parameters[0] = variable;
        body.statements.remove(0);
    }
    let at = Location { column: 0, ..first_user };
    let declaration = Declaration::synthetic(&name, Vec::new(), at);
    Function { parameters, body: Some(body), ..Function::new(declaration, locals, Type::Void) }
}
