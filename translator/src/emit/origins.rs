//! Marks each statement with its place in the source, for the table through which reports name CUDA lines.
//!
//! A mark is a statement of one identifier, which is laid out on a line of its own.

use std::path::{Path, PathBuf};

use cuport::origins::{self, Starts};
use proc_macro2::{TokenStream, TokenTree};
use quote::{format_ident, quote};

use super::{File, Module};
use crate::ir::Location;

pub use cuport::origins::TABLE_NAME;

/// A letter that no translated name starts with.
const MARK: char = '\u{1c2}';

impl Module<'_> {
    /// A statement with its mark before it.
    pub(super) fn marked(&self, at: Location, code: TokenStream) -> TokenStream {
        if code.is_empty() { code } else { self.mark(at, "below").chain(code).collect() }
    }

    /// The body of an `if`, which starts with the mark of its condition.
    pub(super) fn marked_above(&self, at: Location, body: TokenStream) -> TokenStream {
        if body.is_empty() { body } else { self.mark(at, "above").chain(body).collect() }
    }

    fn mark(&self, at: Location, side: &str) -> proc_macro2::token_stream::IntoIter {
        if self.program[at.file].is_library || at.line == 0 {
            return TokenStream::new().into_iter();
        }
        let name = format_ident!("{MARK}{side}_{}_{}", at.file.0, at.line);
        quote!(#name;).into_iter()
    }

    /// Takes the marks out of a file's text.
    pub(super) fn unmark(&self, text: &str) -> (String, Starts) {
        let (mut plain, mut starts) = (String::with_capacity(text.len()), Starts::new());
        let (mut count, mut last_if, mut pending) = (0, 0, None);
        let names = self.source_names();
        for line in text.split_inclusive('\n') {
            let code = line.trim();
            if let Some((side, file, at)) = parse(code) {
                let origin = (names[file].clone(), at);
                if side == "above" {
                    _ = starts.insert(last_if, origin)
                } else {
                    pending = Some(origin)
                }
                continue;
            }
            // A mark at the start of a block has kept the empty line after it from being dropped.
            if code.is_empty() && plain.ends_with("{\n") {
                continue;
            }
            count += 1;
            plain += line;
            if code.starts_with("if ") || code.starts_with("} else if ") || code.contains(" = if ") {
                last_if = count;
            }
            // An arm without braces has no mark, and must not pass for the statement above it.
            if pending.is_none() && code.contains(" => ") && code.ends_with(',') {
                starts.extend(starts.last_key_value().map(|(_, (file, _))| (count, (file.clone(), 0))));
            }
            if !(code.is_empty() || code.starts_with("//")) {
                starts.extend(pending.take().map(|origin| (count, origin)));
            }
        }
        (plain, starts)
    }

    /// Each source's path from the folder that holds them all, so that the table is the same wherever they are.
    fn source_names(&self) -> Vec<String> {
        let files = || self.program.files.iter();
        let mut own = files().filter(|file| !file.is_library).map(|file| &*file.path);
        let first = own.next().unwrap_or(Path::new(""));
        let root = first.ancestors().skip(1).find(|root| own.clone().all(|path| path.starts_with(root)));
        let name = |path: &PathBuf| {
            root.and_then(|root| path.strip_prefix(root).ok()).unwrap_or(path).display().to_string()
        };
        files().map(|file| name(&file.path)).collect()
    }
}

/// A statement's tokens without the mark before it.
pub(super) fn without_mark(code: &TokenStream) -> Vec<TokenTree> {
    let mut tokens: Vec<_> = code.clone().into_iter().collect();
    if matches!(tokens.first(), Some(TokenTree::Ident(first)) if first.to_string().starts_with(MARK)) {
        tokens.drain(..2);
    }
    tokens
}

fn parse(code: &str) -> Option<(&str, usize, u32)> {
    let mut parts = code.strip_prefix(MARK)?.strip_suffix(';')?.split('_');
    Some((parts.next()?, parts.next()?.parse().ok()?, parts.next()?.parse().ok()?))
}

/// The table for the files of one program.
pub fn table(files: &[File]) -> Vec<u8> {
    origins::table(files.iter().map(|file| (&*file.text, &file.starts))).into_bytes()
}
