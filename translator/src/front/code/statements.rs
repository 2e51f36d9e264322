//! Blocks and simple statements.

use crate::front::ast::Node;
use crate::front::lowering::{Lowering, Outcome};
use crate::ir::{Block, Stmt, StmtKind, Type};

impl<'a> Lowering<'a> {
    /// Lowers a statement as a scope. Errors are reported, and the other statements still lowered.
    pub fn block(&mut self, node: Node<'a>) -> Block {
        let mut statements = Vec::new();
        if !node.is("CompoundStmt") {
            self.push_statement(node, &mut statements);
            return Block::new(statements);
        }
        node.children().for_each(|child| self.push_statement(child, &mut statements));
        Block { statements, closing_comments: self.closing_comments(node) }
    }

    pub(super) fn push_statement(&mut self, node: Node<'a>, statements: &mut Vec<Stmt>) {
        let (first, at) = (statements.len(), self.enter(node));
        let mut comments = self.comments_before(node);
        if let Some(begin) = node.begin().filter(|begin| begin.is_from_macro() && !self.is_library(node)) {
            let name = String::from_utf8_lossy(self.sources.token(node.ast, begin.expansion)).into_owned();
            self.program.macro_uses.insert(at, name);
        }
        let outer = std::mem::take(&mut self.frame.extended);
        let outcome = self.statement(node, statements);
        self.report(outcome);
        statements.splice(first..first, std::mem::replace(&mut self.frame.extended, outer));
        let Some(mut comments) = comments.take() else { return };
        self.add_comments_after(node, &mut comments);
        if statements.len() == first && (!comments.before.is_empty() || comments.after.is_some()) {
            // Nothing is left of the statement, so its comments join those of the file.
            let lines = comments.before.into_iter().chain(comments.after);
            return self.program[at.file].loose_comments.extend(lines.map(|line| (at.line, line)));
        }
        if let Some(last) = statements[first..].last_mut() {
            last.comments.after = last.comments.after.take().or(comments.after);
            statements[first].comments.before.splice(0..0, comments.before);
            statements[first].comments.blank_before = comments.blank_before;
        }
    }

    pub(super) fn statement(&mut self, node: Node<'a>, statements: &mut Vec<Stmt>) -> Outcome<()> {
        let at = self.at(node);
        let kind = match node.kind() {
            "NullStmt" | "" => return Ok(()),
            "CompoundStmt" => StmtKind::Block(self.block(node)),
            "DeclStmt" => {
                for declaration in node.children() {
                    let outcome = self.declare(declaration, statements);
                    self.report(outcome);
                }
                return Ok(());
            }
            "IfStmt" | "SwitchStmt" => return self.selection(node, statements),
            "ForStmt" | "WhileStmt" | "DoStmt" | "CXXForRangeStmt" => self.loop_statement(node)?,
            "AttributedStmt" => return self.attributed(node, statements),
            "CaseStmt" | "DefaultStmt" | "LabelStmt" => {
                self.labels(node, statements)?;
                self.push_statement(node.last_child().unwrap_or(node), statements);
                return Ok(());
            }
            "GotoStmt" => StmtKind::Goto(self.label_name(node)?),
            "BreakStmt" => StmtKind::Break,
            "ContinueStmt" => StmtKind::Continue,
            "ReturnStmt" => self.return_statement(node, statements)?,
            "CXXTryStmt" => {
                let body = self.block(self.part(node, 0)?);
                StmtKind::Try(
                    body,
                    node.children().skip(1).map(|handler| self.handler(handler)).collect::<Outcome<_>>()?,
                )
            }
            "GCCAsmStmt" => return self.assembly(node).map(|lowered| statements.extend(lowered)),
            _ if node.is_expression() => return self.effects(node).map(|effects| statements.extend(effects)),
            _ => return self.unknown(node),
        };
        statements.push(Stmt::new(kind, at));
        Ok(())
    }

    fn label_name(&self, goto: Node<'a>) -> Outcome<String> {
        let mut labels = goto.enclosing_function().into_iter().flat_map(Node::subtree);
        let label =
            labels.find(|node| node.is("LabelStmt") && node.text("declId") == goto.text("targetLabelDeclId"));
        label.map_or_else(|| self.unknown(goto), |label| Ok(label.name().to_owned()))
    }

    fn return_statement(&mut self, node: Node<'a>, statements: &mut Vec<Stmt>) -> Outcome<StmtKind> {
        let result = self.frame.function.map_or(Type::Void, |(id, _)| self.program[id].result.clone());
        let Some(value) = node.child(0).filter(|_| result != Type::Void) else {
            statements.extend(node.child(0).map_or(Ok(Vec::new()), |value| self.effects(value))?);
            return Ok(self.bare_return());
        };
        let copied = value.unwrapped().child(0).filter(|_| value.unwrapped().is("CXXConstructExpr"));
        let variable = copied.and_then(|source| source.uncast().target("referencedDecl"));
        let value = match variable.filter(|variable| self.is_named_result(*variable, &result)) {
            Some(variable) => self.named(variable, value).and_then(|object| self.disown(object))?,
            None => self.initial(value, &result)?,
        };
        Ok(StmtKind::Return(Some(value)))
    }
}
