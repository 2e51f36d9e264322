//! Prints diagnostics as compilers do, with the source line under each.

use std::collections::{HashMap, HashSet};
use std::fmt::Write;
use std::path::{Path, PathBuf};

use crate::codes::Code;
use crate::diagnostic::Diagnostic;

/// A longer source line is not quoted.
const MAX_QUOTED_BYTES: usize = 400;

/// Renders each diagnostic as `file:line:column: severity: cause`, with paths relative to `base`.
pub fn render(diagnostics: &[Diagnostic], severity: &str, base: &Path) -> String {
    rendered(diagnostics, severity, base, false)
}

/// The same for errors, each with its code, and the first of each code with the remedy.
pub fn render_errors(errors: &[Diagnostic], base: &Path) -> String {
    rendered(errors, "error", base, true)
}

/// "1 file" or "2 files".
pub fn count(number: usize, noun: &str) -> String {
    let ending = if noun.ends_with("ch") { "es" } else { "s" };
    format!("{number} {noun}{}", if number == 1 { "" } else { ending })
}

fn rendered(diagnostics: &[Diagnostic], severity: &str, base: &Path, has_codes: bool) -> String {
    let mut explained = HashSet::new();
    let mut sources: HashMap<&PathBuf, Vec<u8>> = HashMap::new();
    let mut text = String::new();
    for diagnostic in diagnostics {
        let code = has_codes.then_some(diagnostic.code);
        let number = code.map(|code| format!(" [{}]", code.number())).unwrap_or_default();
        let (first, rest) =
            diagnostic.message.split_at(diagnostic.message.find('\n').unwrap_or(diagnostic.message.len()));
        let _ = writeln!(text, "{}{severity}: {first}{number}{}", place(diagnostic, base), rest.trim_end());
        if diagnostic.line > 0 {
            let source = sources
                .entry(&diagnostic.file)
                .or_insert_with(|| crate::project::read_source(&diagnostic.file));
            text += &quote(source, diagnostic).unwrap_or_default();
        }
        let says_more = |code: &Code| *code != Code::Input && !diagnostic.message.contains(code.remedy());
        if let Some(code) = code.filter(says_more).filter(|code| explained.insert(*code)) {
            let _ = writeln!(text, "      = help: {}", code.remedy());
        }
    }
    text
}

pub(crate) fn place(diagnostic: &Diagnostic, base: &Path) -> String {
    let Diagnostic { file, line, column, .. } = diagnostic;
    if file.as_os_str().is_empty() {
        return String::new();
    }
    let relative = file.strip_prefix(base).unwrap_or(file);
    let file = if relative.as_os_str().is_empty() { Path::new(".") } else { relative }.display();
    match (line, column) {
        (0, _) => format!("{file}: "),
        (_, 0) => format!("{file}:{line}: "),
        _ => format!("{file}:{line}:{column}: "),
    }
}

fn quotable_line(source: &[u8], number: u32) -> Option<&[u8]> {
    let line = source.split(|&byte| byte == b'\n').nth((number as usize).checked_sub(1)?)?.trim_ascii_end();
    (line.len() <= MAX_QUOTED_BYTES && !line.contains(&0)).then_some(line)
}

/// The text of a line, from 1.
pub(crate) fn excerpt(source: &[u8], number: u32) -> Option<String> {
    quotable_line(source, number).map(printable)
}

fn quote(source: &[u8], diagnostic: &Diagnostic) -> Option<String> {
    let line = quotable_line(source, diagnostic.line)?;
    let mut text = format!("{:>5} | {}\n", diagnostic.line, printable(line));
    // Columns count bytes.
    if let Some(before) = (diagnostic.column as usize).checked_sub(1).and_then(|end| line.get(..end)) {
        let indent: String = printable(before).chars().map(|c| if c == '\t' { c } else { ' ' }).collect();
        let _ = writeln!(text, "      | {indent}^");
    }
    Some(text)
}

/// The text without what would steer a terminal.
fn printable(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).replace(|c: char| (c.is_control() && c != '\t') || c == '\u{feff}', "")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_caret_stands_under_a_column_counted_in_bytes() {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("a.cu");
        std::fs::write(&file, "int a;\r\n\t/* é */ oops;\r\n").unwrap();
        let diagnostic = Diagnostic { line: 2, column: 11, ..Diagnostic::about(file, "bad") };
        assert_eq!(
            render(&[diagnostic, Diagnostic::general("no place")], "error", folder.path()),
            "a.cu:2:11: error: bad\n    2 | \t/* é */ oops;\n      | \t        ^\nerror: no place\n"
        );
    }
}
