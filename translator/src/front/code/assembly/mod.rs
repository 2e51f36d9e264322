//! Inline PTX without jumps, and x86's `rdtsc`.

mod instructions;
mod registers;
mod shared_addresses;
mod syntax;

use crate::codes::Code;
use crate::front::ast::Node;
use crate::front::lowering::{Lowering, Outcome};
use crate::ir::{BinaryOp, Expr, LocalKind, Stmt, Type};
use crate::lexer::{self, TokenKind, unescape};
use registers::{Assembler, type_named};
use syntax::Statement;

impl<'a> Lowering<'a> {
    /// Clang's tree has the operands but not the text.
    fn assembly_text(&self, node: Node<'a>) -> Option<String> {
        let begin = node.begin()?.spelling;
        let file = self.sources.file(node.ast, begin);
        let tokens = lexer::code_tokens(&file.text, begin.offset as usize)
            .skip_while(|token| file.spelling(*token) != b"(");
        let mut text = Vec::new();
        for token in tokens.skip(1) {
            match (token.kind, file.spelling(token)) {
                (TokenKind::String, literal) => text.extend(unescape(literal)?),
                (_, b":" | b"::" | b")") => return String::from_utf8(text).ok(),
                _ => return None,
            }
        }
        None
    }

    pub(super) fn assembly(&mut self, node: Node<'a>) -> Outcome<Vec<Stmt>> {
        let text = self.assembly_text(node).ok_or_else(|| {
            self.unsupported(node, "assembly whose text a macro builds").with_code(Code::Assembly)
        })?;
        if text.trim_matches(|it: char| !it.is_ascii_alphabetic()) == "rdtsc" {
            return self.read_cycles(node);
        }
        let text = syntax::without_comments(&text);
        let (parts, mut statements, mut given) = (syntax::statements(&text), Vec::new(), Vec::new());
        // Inputs are read before any output is written, and each operand is evaluated once.
        let is_simple = parts.len() == 1 && !text.contains(['{', '|']) && !text.contains(".cc");
        for operand in node.children() {
            given.push(if operand.is_glvalue() {
                let place = self.place(operand)?;
                if is_simple { place } else { self.pinned(place, &mut statements) }
            } else {
                let value = self.shared_address(operand)?.map_or_else(|| self.value(operand), Ok)?;
                let value = if value.ty == Type::Bool { value.convert(&Type::I32) } else { value };
                if is_simple {
                    value
                } else {
                    self.hold("input", value, LocalKind::Variable, &mut statements)
                }
            });
        }
        let (at, mut scopes) = (self.at(node), Vec::new());
        let mut assembler = Assembler { lowering: self, node, at, given, registers: Vec::new(), statements };
        for (text, part) in parts {
            if part.and_then(|part| assembler.statement(part, &mut scopes)).is_none() {
                let what = format!("the assembly instruction `{text}`");
                return Err(self.unsupported(node, what).with_code(Code::Assembly));
            }
        }
        Ok(assembler.statements)
    }

    /// Whether the function around a statement has an instruction that takes the carry flag.
    fn reads_carry(&self, node: Node<'a>) -> bool {
        let code = node.enclosing_function().into_iter().flat_map(Node::subtree);
        let mut texts = code.filter(|it| it.is("GCCAsmStmt")).filter_map(|it| self.assembly_text(it));
        texts.any(|text| ["addc", "subc", "madc"].iter().any(|name| text.contains(name)))
    }

    /// x86's `rdtsc`, which leaves the halves of its count in the registers `a` and `d`.
    fn read_cycles(&mut self, node: Node<'a>) -> Outcome<Vec<Stmt>> {
        let (at, mut statements) = (self.at(node), Vec::new());
        let function = self.library_function("__cuport_cycles", node)?;
        let count =
            self.hold("cycles", self.call(function, Vec::new(), at), LocalKind::Variable, &mut statements);
        let begin = node.begin().map_or_else(|| self.unknown(node), Ok)?.spelling;
        let file = self.sources.file(node.ast, begin);
        let tokens = lexer::code_tokens(&file.text, begin.offset as usize).map(|token| file.spelling(token));
        for (output, constraint) in node.children().zip(tokens.filter(|it| it.starts_with(b"\"="))) {
            let half = match constraint {
                b"\"=a\"" => count.clone(),
                b"\"=d\"" => count.clone().binary(BinaryOp::Shr, Expr::int(32, Type::I32, at)),
                _ => {
                    return Err(self
                        .unsupported(node, "`rdtsc` with these outputs")
                        .with_code(Code::Assembly));
                }
            };
            statements.push(self.place(output)?.assign(half.convert(&Type::int(32, false))).statement());
        }
        Ok(statements)
    }
}

impl Assembler<'_, '_> {
    /// `scopes` holds how many registers there were where each open block started.
    fn statement(&mut self, statement: Statement, scopes: &mut Vec<usize>) -> Option<()> {
        match statement {
            Statement::Open => scopes.push(self.registers.len()),
            Statement::Close => self.registers.truncate(scopes.pop()?),
            Statement::Registers(ty, names) => {
                for name in names {
                    let word = name.replace(|it: char| !it.is_ascii_alphanumeric(), "_");
                    let place = self.hold(&word, Expr::zero(type_named(ty)?, self.at));
                    self.registers.push((name, place));
                }
            }
            Statement::Instruction(instruction) => self.instruction(&instruction)?,
        }
        Some(())
    }
}
