//! Gives the names of object-like macros, such as `#define Real float`, to the number types that they spell.
//!
//! A name stands for exactly the type found, so a wrong guess is never more than a name.

use crate::front::ast::Node;
use crate::front::lowering::Lowering;
use crate::front::source::macros::MacroId;
use crate::front::types::{CType, Kind, Scope};
use crate::ir::{Alias, AliasId, Declaration, Location, Spelling, Type};
use crate::lexer::code_tokens;

/// What may stand before the type of a declaration.
const SPECIFIERS: &str = "const constexpr volatile static extern inline register \
    __shared__ __constant__ __device__ __host__ __managed__ __forceinline__ __inline__";
const TYPE_WORDS: &str = "unsigned signed char short int long float double";

fn is_among(words: &str, word: &[u8]) -> bool {
    words.split(' ').any(|known| known.as_bytes() == word)
}

impl<'a> Lowering<'a> {
    /// The spelling of a declared type, with the name of the macro that the declaration starts with.
    pub fn with_macro_name(&mut self, declaration: Node<'a>, ty: &CType<'a>, spelling: Spelling) -> Spelling {
        match self.leading_macros(declaration) {
            macros if macros.is_empty() => spelling,
            macros => self.spelled_by_macro(declaration, &macros, ty, spelling),
        }
    }

    /// The definitions of the word that spells a declaration's type, if that is a macro.
    fn leading_macros(&self, declaration: Node<'a>) -> Vec<MacroId> {
        let Some(begin) = declaration.begin().filter(|_| !self.is_library(declaration)) else {
            return Vec::new();
        };
        let file = self.sources.file(declaration.ast, begin.expansion);
        let mut words = code_tokens(&file.text, begin.expansion.offset as usize).map(|it| file.spelling(it));
        words
            .find(|word| !is_among(SPECIFIERS, word))
            .map_or(Vec::new(), |word| self.macros.all_named(word).to_vec())
    }

    fn spelled_by_macro(
        &mut self,
        declaration: Node<'a>,
        macros: &[MacroId],
        ty: &CType<'a>,
        spelling: Spelling,
    ) -> Spelling {
        match (&*ty.kind, spelling) {
            (Kind::Pointer(to) | Kind::Reference { to, .. }, Spelling::Canonical) => {
                match self.spelled_by_macro(declaration, macros, to, Spelling::Canonical) {
                    Spelling::Canonical => Spelling::Canonical,
                    inner => Spelling::Pointer(Box::new(inner)),
                }
            }
            (Kind::Array(element, _), Spelling::Array(inner, length)) => {
                Spelling::Array(Box::new(self.spelled_by_macro(declaration, macros, element, *inner)), length)
            }
            (Kind::Builtin(_), Spelling::Canonical) => {
                let lowered = self.ir_type(ty, declaration).ok();
                let alias =
                    macros.iter().find_map(|&id| self.macro_alias(declaration, id, lowered.as_ref()?));
                alias.map_or(Spelling::Canonical, Spelling::Alias)
            }
            (_, spelling) => spelling,
        }
    }

    /// The alias for a macro, if it spells this type.
    fn macro_alias(&mut self, user: Node<'a>, id: MacroId, ty: &Type) -> Option<AliasId> {
        let (define, file) = (self.sources.define(id), &self.sources.files[id.0.0]);
        let key = format!("#{}={ty:?}", define.name);
        if let Some(known) = self.tables.aliases.get(&key) {
            return Some(*known);
        }
        let (start, end) = (define.start, define.body.last()?.end);
        let is_type = define.body.iter().all(|&word| is_among(TYPE_WORDS, file.spelling(word)));
        (is_type && define.parameters.is_none() && !file.is_library && !file.text.is_empty()).then_some(())?;
        let words: Vec<_> =
            define.body.iter().map(|&word| String::from_utf8_lossy(file.spelling(word))).collect();
        let at = Location { file: id.0, line: file.line_of(start), column: 1 };
        let (text, mut declaration) = (words.join(" "), Declaration::synthetic(&define.name, Vec::new(), at));
        let spelled = self.parse_type(&text, &Scope::at(user)).ok()?;
        (self.ir_type(&spelled, user).ok()? == *ty && matches!(ty, Type::Int(_) | Type::F32 | Type::F64))
            .then_some(())?;
        declaration.comments = self.comments_around(id.0, start, end);
        self.program.aliases.push(Alias { declaration, ty: ty.clone(), spelling: Spelling::Canonical });
        let alias = AliasId(self.program.aliases.len() - 1);
        self.tables.aliases.insert(key, alias);
        Some(alias)
    }
}
