//! The macros that flags such as `-DN=48` define.
//!
//! Clang reads them from a buffer of its own, as lines of `#define`. Its tree gives their tokens only by column and length
//! there, which is enough to find them in a file of the same lines.

use super::macros::TokenId;
use super::{File, Sources};
use crate::front::Unit;
use crate::front::ast::{Ast, Position};
use crate::ir::FileId;

/// The different definitions among a project's flags.
#[derive(Default)]
pub struct Flags {
    file: Option<FileId>,
    /// For each, the units that have it.
    units: Vec<Vec<usize>>,
}

impl Sources {
    pub fn add_flags(&mut self, units: &[Unit]) {
        let mut lines: Vec<(String, Vec<usize>)> = Vec::new();
        for (position, unit) in units.iter().enumerate() {
            let definitions = unit.macros.iter().filter_map(|flag| flag.strip_prefix("-D")?.split_once('='));
            let is_plain = |c: char| c.is_ascii_alphanumeric() || "_. +-*<>()".contains(c);
            for (name, value) in definitions.filter(|(name, value)| {
                name.starts_with(char::is_alphabetic)
                    && !name.contains('(')
                    && name.chars().chain(value.chars()).all(is_plain)
            }) {
                let line = format!("#define {name} {value}\n");
                match lines.iter_mut().find(|known| known.0 == line) {
                    Some((_, units)) => units.push(position),
                    None => lines.push((line, vec![position])),
                }
            }
        }
        let (text, units): (String, _) = lines.into_iter().unzip();
        self.flags = Flags { file: Some(FileId(self.files.len())), units };
        self.files.push(File::new("<flags>".into(), true, text.into()));
    }

    /// Whether a file is the one that holds the flags.
    pub fn is_of_flags(&self, file: FileId) -> bool {
        self.flags.file == Some(file)
    }

    /// The token at a position. Where several flags fit, `used_name` may decide.
    pub fn token_id(&self, ast: &Ast, at: Position, used_name: &[u8]) -> TokenId {
        let own = (self.id(ast, at), at.offset as usize);
        let Some(file) = self.flags.file.filter(|_| self.file(ast, at).path.as_os_str() == "<built-in>")
        else {
            return own;
        };
        let defines = self.files[file.0].defines.iter().zip(&self.flags.units);
        let fitting = Vec::from_iter(defines.filter(|(_, units)| units.contains(&ast.unit)).filter_map(
            |(define, _)| {
                let start = define.start + (at.column as usize).checked_sub(1)?;
                let fits =
                    define.body.iter().any(|it| (it.start, it.end) == (start, start + at.length as usize));
                fits.then_some((define.name.as_bytes(), start))
            },
        ));
        let found = fitting.iter().find(|(name, _)| *name == used_name || fitting.len() == 1);
        found.map_or(own, |&(_, start)| (file, start))
    }
}
