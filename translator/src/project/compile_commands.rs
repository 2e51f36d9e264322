//! Takes each source's flags from a `compile_commands.json`.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::{Flags, found_in};
use crate::diagnostic::Diagnostic;
use crate::files::real;
use crate::limits::read_text;

const USUAL_PLACES: [&str; 2] = ["compile_commands.json", "build/compile_commands.json"];
const MAX_DATABASE_MIB: u64 = 64;

/// Which compilation database to use.
#[derive(Clone, Debug, Default)]
pub enum CompileCommands {
    /// The one in the input folder or in its `build` folder, if there is one.
    #[default]
    Search,
    /// This file.
    File(PathBuf),
    /// None.
    Ignore,
}

#[derive(Deserialize)]
struct Entry {
    directory: PathBuf,
    file: PathBuf,
    command: Option<String>,
    arguments: Option<Vec<String>>,
}

/// The entries of a database, by the real path of their source.
pub struct Database {
    path: PathBuf,
    entries: HashMap<PathBuf, Vec<Entry>>,
}

impl CompileCommands {
    pub(super) fn load(
        &self,
        input: &Path,
        notes: &mut Vec<Diagnostic>,
    ) -> Result<Option<Database>, Diagnostic> {
        let path = match self {
            Self::Search => USUAL_PLACES.iter().map(|place| input.join(place)).find(|path| path.is_file()),
            Self::File(path) => Some(std::path::absolute(path).unwrap_or_else(|_| path.clone())),
            Self::Ignore => None,
        };
        let Some(path) = path else { return Ok(None) };
        notes.push(Diagnostic::about(&path, "the sources and their flags come from this file"));
        Database::read(path).map(Some)
    }
}

impl Database {
    fn read(path: PathBuf) -> Result<Self, Diagnostic> {
        let text =
            read_text(&path, MAX_DATABASE_MIB).map_err(|error| Diagnostic::unreadable(&path, &error))?;
        let list: Vec<Entry> = serde_json::from_str(&text).map_err(|error| Diagnostic {
            line: error.line() as u32,
            column: error.column() as u32,
            ..Diagnostic::about(&path, format!("not a compilation database: {error}"))
        })?;
        let mut entries: HashMap<PathBuf, Vec<Entry>> = HashMap::new();
        for mut entry in list {
            entry.directory = path.parent().unwrap_or(&path).join(&entry.directory);
            entries.entry(real(&entry.directory.join(&entry.file))).or_default().push(entry);
        }
        Ok(Self { path, entries })
    }

    /// Keeps the sources that the database compiles.
    pub(super) fn select(
        &self,
        paths: &mut Vec<PathBuf>,
        notes: &mut Vec<Diagnostic>,
    ) -> Result<(), Diagnostic> {
        let (listed, unlisted): (Vec<_>, Vec<_>) =
            paths.drain(..).partition(|path| self.entries.contains_key(&real(path)));
        if listed.is_empty() {
            let cause = "lists none of the input's sources; generate it again, or pass --no-compile-commands";
            return Err(Diagnostic::about(&self.path, cause));
        }
        notes.extend(
            unlisted.iter().map(|path| Diagnostic::about(path, "skipped: not in the compilation database")),
        );
        *paths = listed;
        Ok(())
    }

    /// The flags of a source that [`Self::select`] kept.
    pub(super) fn flags(&self, source: &Path) -> Result<Flags, Vec<Diagnostic>> {
        let source = real(source);
        let mut all = Vec::new();
        for entry in self.entries.get(&source).into_iter().flatten() {
            all.push(entry.flags(&source).map_err(|errors| found_in(errors, &self.path))?);
        }
        all.dedup();
        if all.len() > 1 {
            let cause =
                format!("{} is compiled twice with different flags; keep one entry", source.display());
            return Err(Diagnostic::about(&self.path, cause).into());
        }
        Ok(all.pop().unwrap_or_default())
    }
}

impl Entry {
    fn flags(&self, source: &Path) -> Result<Flags, Vec<Diagnostic>> {
        let words = self.arguments.clone().or_else(|| shlex::split(self.command.as_deref()?));
        let words = words
            .ok_or_else(|| Diagnostic::general(format!("no usable command for {}", self.file.display())))?;
        // The compiler, and any launcher such as ccache, come before the first flag.
        let words: Vec<String> = words
            .into_iter()
            .skip_while(|word| !word.starts_with(['-', '@']))
            .filter(|word| {
                word != "--" && (word.starts_with('-') || real(&self.directory.join(word)) != source)
            })
            .collect();
        let mut flags = Flags::default();
        flags.apply(&words, &self.directory)?;
        Ok(flags)
    }
}
