//! `if`, `switch` and loops.

use crate::front::ast::Node;
use crate::front::lowering::{Lowering, Outcome};
use crate::ir::{Block, Expr, ExprKind, Loop, Stmt, StmtKind, Type, UnaryOp};

/// The most values in a GNU `case low ... high`.
const MAX_CASE_RANGE: i128 = 1024;

/// The `switch` of a `case` or `default` that stands inside another of its statements.
fn switch_around_nested(case: Node) -> Option<Node> {
    let is_case = |it: &Node| matches!(it.kind(), "CaseStmt" | "DefaultStmt");
    let mut around = std::iter::successors(Some(case).filter(is_case), |it| it.parent())
        .filter(|it| !is_case(it) && !matches!(it.kind(), "LabelStmt" | "AttributedStmt"));
    let (holder, switch) = (around.clone().next()?, around.find(|it| it.is("SwitchStmt"))?);
    (holder != switch && !(holder.is("CompoundStmt") && holder.parent() == Some(switch))).then_some(switch)
}

fn nested_label(case: Node, switch: Node) -> String {
    let code = switch.enclosing_function().unwrap_or(switch).subtree();
    let earlier =
        code.filter(|it| matches!(it.kind(), "CaseStmt" | "DefaultStmt")).take_while(|it| *it != case);
    format!("nested case {}", earlier.count() + 1)
}

/// Takes off the promotion of an enum and its enumerators, since a pattern has no casts.
fn keep_names(selector: &mut Expr, body: &mut Block) {
    let ExprKind::Cast(value) = &mut selector.kind else { return };
    let unpromoted = |label: &Expr| match &label.kind {
        ExprKind::Cast(name) if name.ty == value.ty && matches!(name.kind, ExprKind::Global(_)) => {
            Some((**name).clone())
        }
        _ => None,
    };
    let labels = body.statements.iter_mut().filter_map(|stmt| match &mut stmt.kind {
        StmtKind::Case(label) => label.as_mut(),
        _ => None,
    });
    let changes: Option<Vec<_>> = labels.map(|label| Some((unpromoted(label)?, label))).collect();
    if let (Some(changes), Type::Int(from), Type::Int(to)) = (changes, &value.ty, &selector.ty)
        && from.bits <= to.bits
    {
        changes.into_iter().for_each(|(name, label)| *label = name);
        *selector = (**value).clone();
    }
}

impl<'a> Lowering<'a> {
    /// A condition; after an error, which is reported, a placeholder so that the branches are checked.
    fn checked_condition(&mut self, node: Node<'a>) -> Expr {
        let condition = self.condition(node);
        self.report(condition).unwrap_or_else(|| Expr::zero(Type::Bool, self.at(node)))
    }

    /// `if` and `switch`, in a scope with what they declare.
    pub(super) fn selection(&mut self, node: Node<'a>, statements: &mut Vec<Stmt>) -> Outcome<()> {
        let (at, mut scope) = (self.at(node), Vec::new());
        let first = usize::from(node.flag("hasInit")) + usize::from(node.flag("hasVar"));
        for declaration in node.children().take(first) {
            self.statement(declaration, &mut scope)?;
        }
        let (subject, body, otherwise) =
            (self.part(node, first)?, self.part(node, first + 1)?, node.child(first + 2));
        if node.is("SwitchStmt") {
            let subject = self.value(subject)?;
            let mut subject = if subject.ty == Type::Bool { subject.convert(&Type::I32) } else { subject };
            let (mut body, mut jumps) = (self.block(body), Vec::new());
            // A case inside a nested statement stands at the top instead, and jumps to its place.
            for case in node.subtree().filter(|it| switch_around_nested(*it) == Some(node)) {
                self.cases(case, &mut jumps)?;
                jumps.push(Stmt::new(StmtKind::Goto(nested_label(case, node)), self.at(case)));
            }
            body.statements.splice(0..0, jumps);
            keep_names(&mut subject, &mut body);
            for statement in &mut body.statements {
                if let StmtKind::Case(Some(value)) = &mut statement.kind {
                    *value = self.case_value(value, &subject.ty);
                }
            }
            scope.push(Stmt::new(StmtKind::Switch(subject, body), at));
        } else if node.flag("isConstexpr") {
            let chosen = if self.constant(subject)? != 0 { Some(body) } else { otherwise };
            let chosen = chosen.map(|branch| self.block(branch)).unwrap_or_default();
            if chosen.statements.iter().any(|statement| matches!(statement.kind, StmtKind::Let(..))) {
                scope.push(Stmt::new(StmtKind::Block(chosen), at));
            } else {
                scope.extend(chosen.statements);
            }
        } else {
            let (condition, then) = (self.checked_condition(subject), self.block(body));
            scope.push(Stmt::new(
                StmtKind::If(condition, then, otherwise.map(|branch| self.block(branch))),
                at,
            ));
        }
        if first == 0 {
            statements.append(&mut scope);
        } else {
            statements.push(Stmt::new(StmtKind::Block(Block::new(scope)), at));
        }
        Ok(())
    }

    /// A label as a named constant of the subject's type, or else as a number.
    fn case_value(&mut self, value: &Expr, ty: &Type) -> Expr {
        match (&value.kind, self.integer(value)) {
            (ExprKind::Global(_), _) if value.ty == *ty => value.clone(),
            (ExprKind::Int(0.., _), _) | (_, None) => value.clone().convert(ty),
            (_, Some(number)) => Expr::int(number, ty.clone(), value.at),
        }
    }

    pub(super) fn labels(&mut self, node: Node<'a>, statements: &mut Vec<Stmt>) -> Outcome<()> {
        let at = self.at(node);
        let label = match switch_around_nested(node) {
            Some(switch) => nested_label(node, switch),
            None if node.is("LabelStmt") => node.name().to_owned(),
            None => return self.cases(node, statements),
        };
        statements.push(Stmt::new(StmtKind::Label(label), at));
        Ok(())
    }

    fn cases(&mut self, node: Node<'a>, statements: &mut Vec<Stmt>) -> Outcome<()> {
        let at = self.at(node);
        if node.is("DefaultStmt") {
            statements.push(Stmt::new(StmtKind::Case(None), at));
            return Ok(());
        }
        let label = self.part(node, 0)?;
        let (low, ty) = (self.constant(label)?, self.type_of(label)?);
        let high = if node.flag("isGNURange") { self.constant(self.part(node, 1)?)? } else { low };
        if high - low >= MAX_CASE_RANGE {
            return Err(
                self.unsupported(node, format!("a `case` range of more than {MAX_CASE_RANGE} values"))
            );
        }
        let written = self.value(label).ok().filter(|value| low == high && self.is_plain_constant(value));
        let values =
            (low..=high).map(|value| written.clone().unwrap_or_else(|| Expr::int(value, ty.clone(), at)));
        statements.extend(values.map(|value| Stmt::new(StmtKind::Case(Some(value)), at)));
        Ok(())
    }

    pub(super) fn loop_statement(&mut self, node: Node<'a>) -> Outcome<StmtKind> {
        let part = |position: usize| node.child(position).filter(|part| !part.kind().is_empty());
        // What comes before the loop, before each test, the test, the step, and the start of each turn.
        let (before, variable, test, step, each) = match node.kind() {
            "ForStmt" => (0..1, part(1), part(2), part(3), None),
            "CXXForRangeStmt" => (0..4, None, part(4), part(5), part(6)),
            "WhileStmt" if node.flag("hasVar") => (0..0, part(0), part(1), None, None),
            "WhileStmt" => (0..0, None, part(0), None, None),
            _ => (0..0, None, part(1), None, None),
        };
        let (at, tests_last, mut setup, mut start) =
            (self.at(node), node.is("DoStmt"), Vec::new(), Vec::new());
        for declaration in before.filter_map(part) {
            self.statement(declaration, &mut setup)?;
        }
        variable.map(|variable| self.statement(variable, &mut start)).transpose()?;
        let mut condition = test.map(|test| self.checked_condition(test));
        if let Some(test) = condition.take_if(|_| variable.is_some()) {
            start.push(Stmt::new(
                StmtKind::If(
                    test.unary(UnaryOp::Not),
                    Block::new(vec![Stmt::new(StmtKind::Break, at)]),
                    None,
                ),
                at,
            ));
        }
        let step = step.map(|step| self.effect(step)).transpose()?;
        each.map(|variable| self.statement(variable, &mut start)).transpose()?;
        let mut body =
            self.block(if tests_last { self.part(node, 0)? } else { node.last_child().unwrap_or(node) });
        start.append(&mut body.statements);
        let body = Block { statements: start, ..body };
        Ok(StmtKind::Loop(Box::new(Loop {
            setup,
            condition,
            step,
            body,
            tests_last,
            unroll: None,
            is_buffered: false,
        })))
    }

    /// A statement under `#pragma unroll` or another hint.
    pub(super) fn attributed(&mut self, node: Node<'a>, statements: &mut Vec<Stmt>) -> Outcome<()> {
        self.statement(node.last_child().unwrap_or(node), statements)?;
        for hint in node.children_of("LoopHintAttr") {
            let Some(begin) = hint.begin().map(|begin| begin.spelling) else { continue };
            let rest =
                self.sources.file(node.ast, begin).text.get(begin.offset as usize..).unwrap_or_default();
            let line = String::from_utf8_lossy(rest.split(|byte| *byte == b'\n').next().unwrap_or_default());
            let count = hint
                .child(0)
                .filter(|count| count.is_expression())
                .and_then(|count| self.constant(count).ok());
            if let Some(StmtKind::Loop(it)) =
                statements.last_mut().map(|last| &mut last.kind).filter(|_| !line.contains("loop "))
            {
                it.unroll = Some(if line.contains("nounroll") {
                    Some(1)
                } else {
                    count.and_then(|count| count.try_into().ok())
                });
            }
        }
        Ok(())
    }
}
