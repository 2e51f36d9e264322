//! Lists the `#if` branches that no pass compiled, since the port does not have them.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use super::messages::unescaped;
use crate::diagnostic::Diagnostic;

/// The lines of the user's files that the preprocessor let through.
#[derive(Default)]
pub struct CompiledLines(BTreeMap<PathBuf, BTreeSet<u32>>);

impl CompiledLines {
    /// Adds the lines in the output of `clang -E`, which says where they are from with `# 12 "file"`.
    pub fn add(&mut self, preprocessed: &[u8], headers: &Path) {
        let (mut lines, mut number) = (None, 0);
        for line in String::from_utf8_lossy(preprocessed).lines() {
            if let Some((start, file)) = line_marker(line) {
                let file = Some(file)
                    .filter(|file| !file.starts_with(headers))
                    .and_then(|file| file.canonicalize().ok());
                (lines, number) = (file.map(|file| self.0.entry(file).or_default()), start);
                continue;
            }
            if let Some(lines) = lines.as_mut().filter(|_| !line.trim().is_empty()) {
                lines.insert(number);
            }
            number = number.saturating_add(1);
        }
    }

    /// Adds the lines that another unit compiled.
    pub fn merge(&mut self, other: CompiledLines) {
        other.0.into_iter().for_each(|(file, lines)| self.0.entry(file).or_default().extend(lines));
    }

    /// A note at the start of each outermost branch that has text, none of it compiled.
    pub fn notes(&self) -> Vec<Diagnostic> {
        let mut notes = Vec::new();
        for (file, compiled) in &self.0 {
            let source = crate::project::read_source(file);
            notes.extend(left_out(&String::from_utf8_lossy(&source), compiled).into_iter().map(|line| {
                Diagnostic {
                    line,
                    ..Diagnostic::about(file, "not ported: this branch is inactive with these flags")
                }
            }));
        }
        notes
    }
}

/// Whether a file has a condition other than its include guard.
pub fn may_have_any(file: &Path) -> bool {
    let bytes = crate::project::read_source(file);
    let text = String::from_utf8_lossy(&bytes);
    let lines = text.trim_start_matches('\u{feff}').lines();
    let directives = lines.filter_map(|line| line.trim_start().strip_prefix('#'));
    let directives: Vec<Vec<&str>> =
        directives.map(|line| line.split_whitespace().take(2).collect()).collect();
    let has_guard = matches!(&directives[..], [test, define, ..]
        if matches!((&test[..], &define[..]), (["ifndef", guard], ["define", name]) if guard == name));
    let mut names = directives.iter().skip(usize::from(has_guard)).filter_map(|words| words.first());
    names.any(|name| name.starts_with("if") || name.starts_with("el"))
}

fn line_marker(line: &str) -> Option<(u32, PathBuf)> {
    let (number, rest) = line.strip_prefix("# ")?.split_once(" \"")?;
    Some((number.parse().ok()?, unescaped(rest.rsplit_once('"')?.0)))
}

struct Branch {
    start: u32,
    has_text: bool,
}

fn left_out(source: &str, compiled: &BTreeSet<u32>) -> Vec<u32> {
    let (mut open, mut found) = (Vec::<Branch>::new(), Vec::new());
    let mut is_continued = false;
    for (number, line) in (1..).zip(source.trim_start_matches('\u{feff}').lines().map(str::trim)) {
        if std::mem::replace(&mut is_continued, line.ends_with('\\')) {
            continue;
        }
        // A compiled line that looks like a condition is inside a comment.
        let directive =
            line.strip_prefix('#').filter(|_| !compiled.contains(&number)).unwrap_or_default().trim_start();
        let (opens, closes) = match directive.split(|c: char| !c.is_ascii_alphabetic()).next() {
            Some("if" | "ifdef" | "ifndef") => (true, false),
            Some("elif" | "elifdef" | "elifndef" | "else") => (true, true),
            Some("endif") => (false, true),
            // The markers no longer count this file's lines.
            Some("line") => return Vec::new(),
            _ => {
                if !line.is_empty() && directive != "pragma once" {
                    open.iter_mut().for_each(|branch| branch.has_text = true);
                }
                continue;
            }
        };
        if closes
            && let Some(Branch { start, has_text: true }) = open.pop()
            && compiled.range(start..number).next().is_none()
        {
            found.retain(|&inner| inner < start);
            found.push(start);
        }
        if opens {
            open.push(Branch { start: number, has_text: false });
        }
    }
    found
}
