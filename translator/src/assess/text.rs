//! An assessment for people.

use std::fmt::Write;
use std::path::Path;

use super::{Assessment, Problem, Status};
use crate::codes::Code;
use crate::report::{count, render_errors};

/// More problems of one function are only counted.
const SHOWN: usize = 3;

impl Assessment {
    /// The report, with the paths of excerpts relative to `base`.
    pub fn render(&self, base: &Path) -> String {
        let mut text = String::new();
        for file in &self.files {
            let _ = writeln!(text, "{}", file.path.display());
            text += &listed(&file.problems, "  ");
            for function in &file.functions {
                let status = match function.status {
                    Status::Ports => "ports",
                    Status::Blocked => "BLOCKED",
                    Status::LeftOut => "left out",
                    Status::Unknown => "unknown",
                };
                let _ = writeln!(
                    text,
                    "  {status:<8}  {:<6}  {} (line {})",
                    function.kind, function.name, function.line
                );
                text += &listed(&function.problems, "            ");
            }
        }
        if !self.blockers.is_empty() {
            text += "\nWhat blocks most:\n";
        }
        for (rank, blocker) in (1..).zip(&self.blockers) {
            let (functions, places) = (count(blocker.functions, "function"), count(blocker.places, "place"));
            let _ =
                writeln!(text, "\n{rank}. {}: {} ({functions}, {places})", blocker.title, blocker.subject);
            text += &render_errors(std::slice::from_ref(&blocker.example), base);
        }
        text += "\n";
        text.extend(self.notes.iter().map(|note| format!("note: {note}\n")));
        let functions = || self.files.iter().flat_map(|file| &file.functions);
        let porting = functions().filter(|function| function.status == Status::Ports).count();
        let verdict = match (self.ports, self.complete) {
            (true, _) => "Nothing blocks `cuport translate`.",
            (false, true) if self.blockers.iter().any(|it| it.code == Code::NoCounterpart.number()) => {
                "Change the Rust above first."
            }
            (false, true) => "`cuport translate --partial` writes a crate anyway, and marks the rest.",
            (false, false) => "A problem above stopped the assessment; mend it and assess again.",
        };
        let _ =
            writeln!(text, "{porting} of {} will port. {verdict}", count(functions().count(), "function"));
        text.replace(|c: char| c.is_control() && c != '\n' && c != '\t', "")
    }
}

fn listed(problems: &[Problem], indent: &str) -> String {
    let line = |it: &Problem| format!("{indent}line {}: {} [{}]\n", it.line, it.message, it.code);
    let rest = (problems.len() > SHOWN).then(|| format!("{indent}and {} more\n", problems.len() - SHOWN));
    problems.iter().take(SHOWN).map(line).chain(rest).collect()
}
