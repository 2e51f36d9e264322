//! Which object-like macros could have produced an expression, judged by its first and last token.

use std::collections::{HashMap, HashSet};

use super::{Define, Sources};
use crate::ir::FileId;
use crate::lexer::{Token, TokenKind};

/// Macros that expand through more levels than this keep no name.
const MAX_EXPANSION_DEPTH: usize = 16;
/// Nor do those that expand to more literals than this.
const MAX_LITERALS: usize = 256;

/// A `#define`, by its file and its position among that file's.
pub type MacroId = (FileId, usize);

/// A token, by its file and offset.
pub type TokenId = (FileId, usize);

/// What a macro's full expansion looks like.
#[derive(Clone, Copy)]
struct Expansion {
    first: TokenId,
    last: TokenId,
    literals: usize,
}

/// The macros of a project.
#[derive(Default)]
pub struct Macros {
    by_name: HashMap<String, Vec<MacroId>>,
    /// Those of flags, which only give constants their names.
    of_flags: HashMap<Vec<u8>, MacroId>,
    /// Those that are object-like and not empty.
    values: HashSet<MacroId>,
    by_ends: HashMap<(TokenId, TokenId), Vec<(MacroId, usize)>>,
}

impl Sources {
    pub fn define(&self, id: MacroId) -> &Define {
        &self.files[id.0.0].defines[id.1]
    }
}

impl Macros {
    pub fn of(sources: &Sources) -> Macros {
        let mut macros = Macros::default();
        let files = sources.files.iter().enumerate();
        let ids: Vec<MacroId> =
            files.flat_map(|(id, file)| (0..file.defines.len()).map(move |at| (FileId(id), at))).collect();
        for &id in &ids {
            let define = sources.define(id);
            match sources.is_of_flags(id.0) {
                true => _ = macros.of_flags.insert(define.name.clone().into(), id),
                false => macros.by_name.entry(define.name.clone()).or_default().push(id),
            }
            macros.values.extend((define.parameters.is_none() && !define.body.is_empty()).then_some(id));
        }
        let mut known = HashMap::new();
        for id in ids {
            if macros.values.contains(&id)
                && let Some(Expansion { first, last, literals }) =
                    macros.expansion(sources, id, 0, &mut known)
            {
                macros.by_ends.entry((first, last)).or_default().push((id, literals));
            }
        }
        macros
    }

    /// The macros whose expansion runs from one token to another, each with its number of literals.
    pub fn spanning(&self, first: TokenId, last: TokenId) -> &[(MacroId, usize)] {
        self.by_ends.get(&(first, last)).map_or(&[], Vec::as_slice)
    }

    /// Every definition of a name.
    pub fn all_named(&self, name: &[u8]) -> &[MacroId] {
        std::str::from_utf8(name).ok().and_then(|name| self.by_name.get(name)).map_or(&[], Vec::as_slice)
    }

    /// The object-like definition that a name most likely has in a file; users of the answer check its value.
    pub fn named(&self, name: &[u8], file: FileId) -> Option<MacroId> {
        let is_value = |id: &&MacroId| self.values.contains(id);
        let mut ids = self.all_named(name).iter().filter(is_value);
        self.of_flags
            .get(name)
            .filter(is_value)
            .or(ids.clone().find(|id| id.0 == file))
            .or(ids.next())
            .copied()
    }

    fn expansion(
        &self,
        sources: &Sources,
        id: MacroId,
        depth: usize,
        known: &mut HashMap<MacroId, Option<Expansion>>,
    ) -> Option<Expansion> {
        if let Some(expansion) = known.get(&id) {
            return *expansion;
        }
        known.insert(id, None);
        let mut part = |token: &Token| match self.named(sources.files[id.0.0].spelling(*token), id.0) {
            Some(_) if depth == MAX_EXPANSION_DEPTH => None,
            Some(inner) => self.expansion(sources, inner, depth + 1, known),
            None => {
                let literals = usize::from(matches!(token.kind, TokenKind::Number | TokenKind::Character));
                Some(Expansion { first: (id.0, token.start), last: (id.0, token.start), literals })
            }
        };
        let parts: Vec<Expansion> = sources.define(id).body.iter().map(&mut part).collect::<Option<_>>()?;
        let literals = parts.iter().map(|part| part.literals).sum();
        let expansion = Expansion { first: parts.first()?.first, last: parts.last()?.last, literals };
        known.insert(id, (literals <= MAX_LITERALS).then_some(expansion));
        known[&id]
    }
}
