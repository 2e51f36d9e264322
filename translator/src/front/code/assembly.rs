//! Inline PTX. Each instruction calls the function of cuport's headers that is named after it:
//! `bfe.u32 d, a, b, c;` is `d = __ptx_bfe_u32(a, b, c)`.

use crate::codes::Code;
use crate::front::ast::Node;
use crate::front::lowering::{Lowering, Outcome};
use crate::ir::{BinaryOp, Expr, LocalKind, Stmt, Type};
use crate::lexer::{self, TokenKind, unescape};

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
        let instructions =
            text.split(';').map(|it| it.trim_matches(|it: char| it.is_whitespace() || "{}".contains(it)));
        let instructions: Vec<&str> = instructions.filter(|instruction| !instruction.is_empty()).collect();
        let mut operands = Vec::new();
        for operand in node.children() {
            operands.push(if operand.is_glvalue() { self.place(operand)? } else { self.value(operand)? });
        }
        // Inputs are read before any output is written, and each operand is evaluated once.
        let mut statements = Vec::new();
        for (operand, written) in operands.iter_mut().zip(node.children()).filter(|_| instructions.len() > 1)
        {
            let value = operand.clone();
            *operand = if written.is_glvalue() {
                self.pinned(value, &mut statements)
            } else {
                self.hold("input", value, LocalKind::Variable, &mut statements)
            };
        }
        for instruction in instructions {
            let lowered = self.instruction(instruction, &operands, node);
            statements.push(lowered.ok_or_else(|| {
                self.unsupported(node, format!("the assembly instruction `{instruction}`"))
                    .with_code(Code::Assembly)
            })??);
        }
        Ok(statements)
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

    fn instruction(&mut self, text: &str, operands: &[Expr], node: Node<'a>) -> Option<Outcome<Stmt>> {
        let (opcode, rest) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
        let mut name = format!("__ptx_{}", opcode.replace('.', "_"));
        let (at, mut values) = (self.at(node), Vec::new());
        for operand in rest.split(',').map(str::trim).filter(|operand| !operand.is_empty()) {
            let number = |text: &str| {
                text.strip_prefix("0x")
                    .map_or_else(|| text.parse().ok(), |digits| i128::from_str_radix(digits, 16).ok())
            };
            let operand = operand.strip_prefix('[').and_then(|it| it.strip_suffix(']')).unwrap_or(operand);
            match operand.strip_prefix('%') {
                None => values.push(Expr::int(number(operand)?, Type::I64, at)),
                Some(position) if position.starts_with(|first: char| first.is_ascii_digit()) => {
                    values.push(operands.get(position.parse::<usize>().ok()?)?.clone())
                }
                Some(register) => {
                    name = format!("{name}_{}", register.trim_start_matches('%').replace('.', "_"))
                }
            }
        }
        let declaration = node.ast.root().members(&name).find(|it| it.is_function())?;
        let function = match self.function(declaration) {
            Ok(function) => function,
            Err(error) => return Some(Err(error)),
        };
        let signature = &self.program[function];
        let target = (signature.result != Type::Void && !values.is_empty()).then(|| values.remove(0));
        // A register holds bits, so an integer cannot stand for a float or the reverse.
        let is_float = |ty: &Type| matches!(ty, Type::F32 | Type::F64);
        let wanted = signature
            .parameters
            .iter()
            .map(|it| is_float(&signature[*it].ty))
            .chain(target.iter().map(|_| is_float(&signature.result)));
        if !wanted.eq(values.iter().chain(&target).map(|value| is_float(&value.ty))) {
            return None;
        }
        let call = self.call(function, values, at);
        Some(Ok(if let Some(target) = target { target.assign(call) } else { call }.statement()))
    }
}
