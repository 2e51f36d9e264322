//! Walks a folder for source files, and checks that each is text of a sane size.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use super::Language;
use crate::codes::Code;
use crate::diagnostic::Diagnostic;
use crate::files::{RECORD_NAME, real};
use crate::limits::read_file;

const MAX_SOURCES: usize = 10_000;
const MAX_DEPTH: usize = 64;
const MAX_SOURCE_MIB: u64 = 16;
/// clang itself takes less.
const MAX_HEADER_MIB: u64 = 2048;

/// The source files below `root`, sorted, each once however many links lead to it.
pub fn find(root: &Path, out: &Path, notes: &mut Vec<Diagnostic>) -> Result<Vec<PathBuf>, Diagnostic> {
    let out = out.canonicalize().ok();
    let mut seen = HashSet::new();
    let mut found = Vec::new();
    let mut walk = WalkDir::new(root).follow_links(true).sort_by_file_name().into_iter();
    while let Some(entry) = walk.next() {
        let entry = match entry {
            Ok(entry) => entry,
            Err(error) => {
                notes.extend(unreachable_entry(root, &error)?);
                continue;
            }
        };
        let path = entry.path();
        let real = real(path);
        if entry.file_type().is_dir() {
            if entry.depth() > MAX_DEPTH {
                return Err(Diagnostic::about(path, format!("folders nest more than {MAX_DEPTH} deep"))
                    .with_code(Code::Limit));
            }
            let is_output = out.as_ref() == Some(&real);
            if !seen.insert(real) || (entry.depth() > 0 && (is_output || is_not_for_sources(&entry))) {
                walk.skip_current_dir();
            }
        } else if Language::of(path).is_some() {
            if is_hidden(&entry) {
                notes.push(Diagnostic::about(path, "skipped: a hidden file"));
            } else if seen.insert(real) {
                found.push(path.to_owned());
            }
        }
        if found.len() > MAX_SOURCES {
            let cause = format!("more than {MAX_SOURCES} source files; translate one program's folder");
            return Err(Diagnostic::about(root, cause).with_code(Code::Limit));
        }
    }
    if found.is_empty() {
        return Err(Diagnostic::about(root, "no source files (.cu, .cpp, .cc, .cxx, .c) in this folder"));
    }
    Ok(found)
}

/// A link that loops, or that dangles and is not named like a source, cannot hide anything to port.
fn unreachable_entry(root: &Path, error: &walkdir::Error) -> Result<Option<Diagnostic>, Diagnostic> {
    let path = error.path().unwrap_or(root);
    let hidden =
        path != root && path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
    match error.io_error() {
        _ if hidden => Ok(None),
        None => Ok(Some(Diagnostic::about(path, "skipped: a link to a folder that holds it"))),
        Some(_) if path.is_symlink() && Language::of(path).is_none() => {
            Ok(Some(Diagnostic::about(path, "skipped: a link that leads nowhere")))
        }
        Some(cause) => Err(Diagnostic::about(path, format!("cannot read this: {cause}"))),
    }
}

fn is_hidden(entry: &DirEntry) -> bool {
    entry.file_name().as_encoded_bytes().starts_with(b".")
}

/// Hidden folders, earlier ports, caches, and the folders where CMake keeps its compiler probes.
fn is_not_for_sources(folder: &DirEntry) -> bool {
    is_hidden(folder)
        || folder.file_name() == "CMakeFiles"
        || [RECORD_NAME, "CACHEDIR.TAG"].iter().any(|marker| folder.path().join(marker).exists())
}

/// Refuses what clang would only choke on.
pub fn check_text(path: &Path) -> Result<(), Diagnostic> {
    if path.to_str().is_none_or(|text| text.contains('\n')) {
        return Err(Diagnostic::about(path, "the path is not one line of UTF-8; rename it"));
    }
    let bytes = read_file(path, MAX_SOURCE_MIB).map_err(|error| Diagnostic::unreadable(path, &error))?;
    match bytes.iter().position(|&byte| byte == 0) {
        None => Ok(()),
        Some(offset) => Err(Diagnostic {
            line: bytes[..offset].iter().filter(|&&byte| byte == b'\n').count() as u32 + 1,
            ..Diagnostic::about(
                path,
                "a NUL byte: this is a binary or UTF-16 file; sources must be saved as UTF-8",
            )
        }),
    }
}

/// A source's bytes, or none if it cannot be read. As for clang, a lone CR ends a line: it becomes an
/// LF, which moves no offset.
pub fn read_source(path: &Path) -> Vec<u8> {
    let mut text = read_file(path, MAX_HEADER_MIB).unwrap_or_default();
    for at in 0..text.len() {
        if text[at] == b'\r' && text.get(at + 1) != Some(&b'\n') {
            text[at] = b'\n';
        }
    }
    text
}
