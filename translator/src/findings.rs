//! What a run learns of its input beside the port. An assessment is made from this.

use std::path::PathBuf;

use crate::diagnostic::Diagnostic;
use crate::gaps::Gap;
use crate::kept;
use crate::outline::Outlines;

#[derive(Default)]
pub struct Findings {
    pub root: PathBuf,
    pub functions: Vec<Definition>,
    pub problems: Vec<Diagnostic>,
    pub notes: Vec<Diagnostic>,
    pub is_incomplete: bool,
}

/// A function of the input, in C++ or in Rust.
pub struct Definition {
    pub file: PathBuf,
    pub name: String,
    /// `kernel`, `device` or `host`.
    pub kind: &'static str,
    /// Its first and its last.
    pub lines: (u32, u32),
}

impl Findings {
    /// Adds the functions of C++ sources, and what a partial port of them met.
    pub fn add_sources(&mut self, outlines: &Outlines, gaps: Vec<Gap>) {
        self.problems.extend(gaps.into_iter().flat_map(|gap| gap.causes));
        for (id, item) in outlines.items().filter(|(_, item)| item.is_function()) {
            let kind = match item {
                _ if outlines.is_kernel(item) => "kernel",
                _ if outlines.is_marked(item, "__device__") => "device",
                _ => "host",
            };
            let lines = outlines.files[&id.file].lines(item);
            self.functions.push(Definition { file: id.file, name: item.qualified_name(), kind, lines });
        }
        self.notes.extend(kept::offer(outlines, &self.problems));
    }
}
