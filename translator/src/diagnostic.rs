//! What the translator says about a place that it cannot port.

use std::io;
use std::path::PathBuf;

use crate::codes::Code;

/// A problem in the input, with its place.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Diagnostic {
    /// The source file.
    pub file: PathBuf,
    /// The line, from 1; 0 when the whole file is meant.
    pub line: u32,
    /// The column, from 1; 0 when the whole line is meant.
    pub column: u32,
    /// The cause, and the remedy where there is one.
    pub message: String,
    /// The kind of error. A note has one too, which nothing shows.
    pub code: Code,
}

impl Diagnostic {
    /// A problem with a whole file or folder, of the kind [`Code::Input`].
    pub fn about(file: impl Into<PathBuf>, message: impl Into<String>) -> Self {
        Self { file: file.into(), line: 0, column: 0, message: message.into(), code: Code::Input }
    }

    /// A problem that has no place, such as a bad flag. Its `file` is empty.
    pub fn general(message: impl Into<String>) -> Self {
        Self::about(PathBuf::new(), message)
    }

    /// A file that could not be read.
    pub(crate) fn unreadable(file: impl Into<PathBuf>, error: &io::Error) -> Self {
        Self::about(file, format!("cannot read this file: {error}")).with_code(crate::limits::code_of(error))
    }

    /// The same problem as another kind of error.
    #[must_use]
    pub fn with_code(self, code: Code) -> Self {
        Diagnostic { code, ..self }
    }

    /// The first thing that the message quotes, such as a header or a function.
    pub fn subject(&self) -> Option<&str> {
        let quote = self.message.chars().find(|c| matches!(c, '`' | '\''))?;
        let mut parts = self.message.splitn(3, quote);
        parts.nth(1).filter(|_| parts.next().is_some())
    }

    /// The same problem at a byte of its file's text.
    pub(crate) fn at_offset(self, text: &str, offset: usize) -> Diagnostic {
        let before = &text.as_bytes()[..offset.min(text.len())];
        let mut lines = before.split(|&byte| byte == b'\n');
        let (line, column) =
            (lines.clone().count() as u32, lines.next_back().map_or(0, <[u8]>::len) as u32 + 1);
        Diagnostic { line, column, ..self }
    }
}

impl From<Diagnostic> for Vec<Diagnostic> {
    fn from(diagnostic: Diagnostic) -> Self {
        vec![diagnostic]
    }
}

/// In the order of their places, each once.
pub fn sorted(mut diagnostics: Vec<Diagnostic>) -> Vec<Diagnostic> {
    diagnostics.sort();
    diagnostics.dedup();
    diagnostics
}
