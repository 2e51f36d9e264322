//! Reads what clang says beside the tree: its errors, and the files that it included.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::kinds;
use super::process::Failure;
use crate::codes::Code;
use crate::diagnostic::Diagnostic;

const HOST_ONLY: &str = "; this is device code, and the function is only there for the host";
const MAX_SEARCHED_FILES: usize = 20_000;

/// The errors behind a failed run on `source`. Never empty.
pub fn explain(failure: Failure, source: &Path, root: &Path, headers: &Path) -> Vec<Diagnostic> {
    let (cause, code) = match failure {
        Failure::Rejected(status, text) => match errors(&text, source, headers) {
            errors if errors.is_empty() => {
                let hint = if status.code().is_none() {
                    ", as it does on code that nests thousands deep"
                } else {
                    ""
                };
                (format!("it ended with {status}{hint}"), Code::Input)
            }
            errors => return errors.into_iter().map(|error| with_header_folder(error, root)).collect(),
        },
        Failure::Stopped(error) => (error.to_string(), crate::limits::code_of(&error)),
    };
    vec![Diagnostic::about(source, format!("clang could not parse this file: {cause}")).with_code(code)]
}

fn errors(text: &str, source: &Path, headers: &Path) -> Vec<Diagnostic> {
    let is_users = |diagnostic: &Diagnostic| diagnostic.line > 0 && !diagnostic.file.starts_with(headers);
    let mut errors: Vec<Diagnostic> = Vec::new();
    for line in text.lines() {
        if let Some((place, message)) =
            line.split_once(" error: ").filter(|(place, _)| !place.contains(": note:"))
        {
            errors.push(located(place.trim_end_matches(" fatal"), with_remedy(message)));
        } else if let Some((place, note)) = line.split_once(" note: ") {
            if let Some(error) = errors.last_mut().filter(|error| !error.message.ends_with(HOST_ONLY))
                && note.contains("call to __host__ function from")
            {
                error.message.push_str(HOST_ONLY);
            }
            // An error inside our headers is shown where the user's code leads to it.
            if let Some(error) = errors.last_mut().filter(|error| !is_users(error)) {
                let moved = located(place, error.message.clone());
                if is_users(&moved) {
                    *error = moved;
                }
            }
        }
    }
    for error in errors.iter_mut().filter(|error| !is_users(error)) {
        let inside =
            error.file.strip_prefix(headers).map(|name| format!(" (in cuport's <{}>)", name.display()));
        *error = Diagnostic::about(source, format!("{}{}", error.message, inside.unwrap_or_default()));
    }
    errors.iter_mut().for_each(|error| error.code = kinds::of(error));
    errors
}

/// Reads `file:line:column:`. Anything else, such as `<command line>:1:9:`, has no line.
fn located(place: &str, message: String) -> Diagnostic {
    let mut parts = place.trim_end_matches(':').rsplitn(3, ':');
    let mut number = || parts.next()?.parse().ok();
    match (number(), number(), parts.next()) {
        (Some(column), Some(line), Some(file)) if !file.starts_with('<') => {
            Diagnostic { line, column, ..Diagnostic::about(file, message) }
        }
        _ => Diagnostic::general(message),
    }
}

fn with_remedy(message: &str) -> String {
    if message.ends_with("file not found") {
        format!(
            "{message}: pass its folder with `-- -I<folder>`; if it is a library's header, cuport does not support it"
        )
    } else if message.starts_with("use of undeclared identifier")
        || message.starts_with("unknown type name")
        || message.ends_with("in namespace 'std'")
    {
        format!("{message}; if a library declares it, cuport does not support it")
    } else {
        message.to_owned()
    }
}

/// Says where a header that clang did not find is, if the project has one of its name.
fn with_header_folder(error: Diagnostic, root: &Path) -> Diagnostic {
    let found = error.message.strip_prefix('\'').and_then(|it| it.split_once("' file not found"));
    let Some((name, _)) = found else { return error };
    let is_shown = |entry: &walkdir::DirEntry| !entry.file_name().as_encoded_bytes().starts_with(b".");
    let walk =
        walkdir::WalkDir::new(root).min_depth(1).sort_by_file_name().into_iter().filter_entry(is_shown);
    let header = walk.flatten().take(MAX_SEARCHED_FILES).find(|entry| entry.path().ends_with(name));
    let folder = header.as_ref().and_then(|it| it.path().ancestors().nth(Path::new(name).iter().count()));
    let place = match folder.and_then(|folder| folder.strip_prefix(root).ok()) {
        Some(folder) if folder == "" => "own folder".into(),
        Some(folder) => format!("folder `{}`", folder.display()),
        None => return error,
    };
    let message =
        format!("'{name}' file not found: the input's {place} has one; pass that with `-- -I<folder>`");
    Diagnostic { message, ..error }
}

/// The real paths in a list that `-header-include-file` wrote, but for our headers.
pub fn included_files(list: &Path, headers: &Path) -> HashSet<PathBuf> {
    let bytes = std::fs::read(list).unwrap_or_default();
    String::from_utf8_lossy(&bytes)
        .lines()
        .map(unescaped)
        .filter(|path| !path.starts_with(headers))
        .filter_map(|path| path.canonicalize().ok())
        .collect()
}

/// A path that clang has written as the inside of a string literal.
pub fn unescaped(text: &str) -> PathBuf {
    let (mut bytes, mut rest) = (Vec::new(), text.as_bytes());
    loop {
        let (byte, after) = match rest {
            [b'\\', a @ b'0'..=b'3', b @ b'0'..=b'7', c @ b'0'..=b'7', after @ ..] => {
                ((a - b'0') << 6 | (b - b'0') << 3 | (c - b'0'), after)
            }
            [b'\\', b't', after @ ..] => (b'\t', after),
            [b'\\', byte, after @ ..] | [byte, after @ ..] => (*byte, after),
            [] => return String::from_utf8_lossy(&bytes).into_owned().into(),
        };
        bytes.push(byte);
        rest = after;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_error_in_our_headers_moves_to_the_users_line() {
        let text = "In file included from /p/a:b.cu:1:\n/h/vector:9:3: error: no match\n\
                    /h/vector:4:1: note: in instantiation\n/p/a:b.cu:7:5: note: requested here\n\
                    /h/vector:2:2: fatal error: lost\nclang: error: no place\n2 errors generated.\n";
        let found = errors(text, Path::new("/p/a:b.cu"), Path::new("/h"));
        let found: Vec<_> =
            found.iter().map(|e| (e.file.to_str().unwrap(), e.line, e.column, &*e.message)).collect();
        assert_eq!(
            found,
            [
                ("/p/a:b.cu", 7, 5, "no match"),
                ("/p/a:b.cu", 0, 0, "lost (in cuport's <vector>)"),
                ("/p/a:b.cu", 0, 0, "no place")
            ]
        );
    }
}
