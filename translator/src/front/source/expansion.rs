//! Expands one use of a macro as the preprocessor does, and keeps track of where its arguments go.
//!
//! Clang's tree says where each token is written, but not which use or argument brought it there.

use std::collections::HashSet;

use super::macros::{MacroId, Macros, TokenId};
use super::{Define, Sources};
use crate::ir::{FileId, MacroPart};
use crate::lexer::{Token, TokenKind};

/// A use that takes more steps than this, or nests deeper, is not followed.
const MAX_STEPS: usize = 200_000;
const MAX_DEPTH: usize = 32;

#[derive(Clone, Copy)]
enum Piece {
    Written(FileId, Token),
    /// What `#` or `##` makes.
    Made,
    Open(MacroPart),
    Close(MacroPart),
}

/// One token of an expansion.
#[derive(Clone, Copy)]
pub struct Expanded {
    /// Where it is written, if anywhere.
    pub id: Option<TokenId>,
    /// Whether the preprocessor may have put other text in its place.
    pub may_differ: bool,
    pub is_semicolon: bool,
}

/// What a use of a macro comes to.
#[derive(Default)]
pub struct Expansion {
    pub tokens: Vec<Expanded>,
    /// The function-like macros in it; a [`MacroPart`] counts these from the number given.
    pub uses: Vec<MacroId>,
    /// The uses that make a string or a name of an argument.
    pub quoting: Vec<usize>,
    /// The first and last token of each use and argument, innermost first.
    pub parts: Vec<((usize, usize), MacroPart)>,
}

struct Expander<'a> {
    sources: &'a Sources,
    macros: &'a Macros,
    spelled: &'a HashSet<TokenId>,
    first_use: usize,
    uses: Vec<MacroId>,
    quoting: Vec<usize>,
    open: Vec<&'a str>,
    steps: usize,
}

impl Expansion {
    /// Expands the macro whose name is at `start`. Of several definitions of a name, the one that holds
    /// one of the tokens `spelled` counts.
    pub fn of(
        sources: &Sources,
        macros: &Macros,
        start: TokenId,
        spelled: &HashSet<TokenId>,
        first_use: usize,
    ) -> Option<Expansion> {
        let file = &sources.files[start.0.0];
        let name = super::lexer::code_tokens(&file.text, start.1).next()?;
        let end = file.bracketed(name.end, b"(", b")").map_or(name.end, |(_, end)| end);
        let written = super::lexer::code_tokens(&file.text, start.1).take_while(|token| token.start < end);
        let written: Vec<Piece> = written.map(|token| Piece::Written(start.0, token)).collect();
        let mut expander = Expander {
            sources,
            macros,
            spelled,
            first_use,
            uses: Vec::new(),
            quoting: Vec::new(),
            open: Vec::new(),
            steps: 0,
        };
        let pieces = expander.expand(&written, 0)?;

        let (mut expansion, mut open) = (
            Expansion { uses: expander.uses, quoting: expander.quoting, ..Expansion::default() },
            Vec::new(),
        );
        for piece in pieces {
            let next = expansion.tokens.len();
            match piece {
                Piece::Written(file, token) => expansion.tokens.push(Expanded {
                    id: Some((file, token.start)),
                    may_differ: token.kind == TokenKind::Word,
                    is_semicolon: sources.files[file.0].spelling(token) == b";",
                }),
                Piece::Made => {
                    expansion.tokens.push(Expanded { id: None, may_differ: true, is_semicolon: false })
                }
                Piece::Open(part) => open.push((part, next)),
                Piece::Close(part) => {
                    let first = open.pop().filter(|&(opened, first)| opened == part && first < next);
                    expansion.parts.extend(first.map(|(_, first)| ((first, next - 1), part)));
                }
            }
        }
        Some(expansion)
    }
}

impl<'a> Expander<'a> {
    fn text(&self, piece: Option<&Piece>) -> &'a [u8] {
        match piece {
            Some(Piece::Written(file, token)) => self.sources.files[file.0].spelling(*token),
            _ => b"",
        }
    }

    fn definition(&self, name: &[u8]) -> Option<(MacroId, &'a Define)> {
        let all = self.macros.all_named(name).iter().map(|&id| (id, self.sources.define(id)));
        let is_used = |(id, define): &(MacroId, &Define)| {
            define.body.iter().any(|token| self.spelled.contains(&(id.0, token.start)))
        };
        let found = all.clone().find(is_used).or(all.clone().next_back());
        found.filter(|(_, define)| !self.open.contains(&define.name.as_str()))
    }

    /// The arguments that start at a parenthesis, and how many pieces they span.
    fn arguments<'p>(&self, pieces: &'p [Piece], most: usize) -> Option<(Vec<&'p [Piece]>, usize)> {
        let (mut arguments, mut start, mut depth) = (Vec::new(), 1, 0);
        for (at, piece) in pieces.iter().enumerate() {
            match (self.text(Some(piece)), depth) {
                (b"(", _) => depth += 1,
                (_, 0) => return None,
                (b")", 1) => {
                    arguments.push(&pieces[start..at]);
                    return Some((arguments, at + 1));
                }
                (b")", _) => depth -= 1,
                (b",", 1) if arguments.len() + 1 < most => {
                    arguments.push(&pieces[start..at]);
                    start = at + 1;
                }
                _ => {}
            }
        }
        None
    }

    fn expand(&mut self, mut pieces: &[Piece], depth: usize) -> Option<Vec<Piece>> {
        self.steps += pieces.len();
        if self.steps > MAX_STEPS || depth > MAX_DEPTH {
            return None;
        }
        let mut result = Vec::new();
        while let Some((first, rest)) = pieces.split_first() {
            pieces = rest;
            let found = self.definition(self.text(Some(first))).and_then(|(id, define)| {
                let (arguments, length) = match &define.parameters {
                    Some(parameters) => self.arguments(rest, parameters.len())?,
                    None => (Vec::new(), 0),
                };
                Some((id, define, arguments, length))
            });
            let Some((id, define, arguments, length)) = found else {
                result.push(*first);
                continue;
            };
            pieces = &rest[length..];
            let body = self.substitute(id, define, &arguments, depth)?;
            self.open.push(&define.name);
            result.extend(self.expand(&body, depth + 1)?);
            self.open.pop();
        }
        Some(result)
    }

    fn substitute(
        &mut self,
        id: MacroId,
        define: &Define,
        arguments: &[&[Piece]],
        depth: usize,
    ) -> Option<Vec<Piece>> {
        let written: Vec<Piece> = define.body.iter().map(|&token| Piece::Written(id.0, token)).collect();
        let Some(parameters) = &define.parameters else { return Some(written) };
        let this = self.first_use + self.uses.len();
        self.uses.push(id);
        let arguments: Vec<Vec<Piece>> =
            arguments.iter().map(|argument| self.expand(argument, depth + 1)).collect::<Option<_>>()?;
        let mut body = vec![Piece::Open(MacroPart::Whole(this))];
        let mut rest = written.iter().peekable();
        while let Some(piece) = rest.next() {
            let text = self.text(Some(piece));
            if text == b"#" || self.text(rest.peek().copied()) == b"##" {
                if text == b"#" {
                    rest.next();
                }
                while rest.next_if(|next| self.text(Some(next)) == b"##").is_some() {
                    rest.next();
                }
                body.push(Piece::Made);
                self.quoting.push(this);
            } else if let Some(position) = parameters.iter().position(|name| name.as_bytes() == text) {
                body.push(Piece::Open(MacroPart::Argument(this, position)));
                body.extend(arguments.get(position).into_iter().flatten());
                body.push(Piece::Close(MacroPart::Argument(this, position)));
            } else {
                body.push(*piece);
            }
            if body.len() > MAX_STEPS {
                return None;
            }
        }
        body.push(Piece::Close(MacroPart::Whole(this)));
        Some(body)
    }
}
