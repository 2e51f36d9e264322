//! Ports around what cannot be ported: the items at fault are blanked out for clang, and the rest is tried again.
//!
//! Blanks take the place of bytes, so everything else keeps its offset.

mod stubs;

pub(crate) use stubs::start_with;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use crate::diagnostic::Diagnostic;
use crate::files::Files;
use crate::front::LeftOut;
use crate::lexer::{self, TokenKind};
use crate::outline::{Item, ItemId, Kind, Outlines, is_device_header};

/// A part of the source that a partial port lacks.
#[derive(Clone, Debug)]
pub struct Gap {
    /// The source file.
    pub file: PathBuf,
    /// Its first line, from 1.
    pub line: u32,
    /// The name of the function, header or declaration.
    pub name: String,
    /// The original text.
    pub text: String,
    /// Why it is not ported.
    pub causes: Vec<Diagnostic>,
}

/// What has been blanked out of a project.
pub(crate) struct Cuts<'a> {
    pub outlines: &'a Outlines,
    items: BTreeMap<ItemId, Cut>,
}

#[derive(Default)]
struct Cut {
    /// Whether a function's signature is gone too.
    is_whole: bool,
    /// None for what only kept kernels need.
    causes: Vec<Diagnostic>,
    is_kept_kernel: bool,
}

impl<'a> Cuts<'a> {
    pub fn new(outlines: &'a Outlines) -> Self {
        Cuts { outlines, items: BTreeMap::new() }
    }

    pub fn keep_kernel(&mut self, id: ItemId) {
        self.items.insert(id, Cut { is_kept_kernel: true, ..Cut::default() });
    }

    pub fn kept_kernels(&self) -> impl Iterator<Item = &ItemId> {
        self.items.iter().filter(|(_, cut)| cut.is_kept_kernel && !cut.is_whole).map(|(id, _)| id)
    }

    /// Leaves out an item with all of its name, so that no call can find another overload in its place.
    fn leave_to_kernels(&mut self, id: &ItemId) -> bool {
        let (outlines, item) = (self.outlines, self.outlines.item(id));
        let is_namesake = |other: &Item| other.kind != Kind::Directive && other.names == item.names;
        let namesakes: Vec<_> = outlines.items().filter(|(_, other)| is_namesake(other)).collect();
        let can_go = namesakes.iter().all(|(_, other)| self.is_for_kernels(other));
        if !can_go || self.items.get(id).is_some_and(|cut| cut.is_whole) {
            return false;
        }
        namesakes.into_iter().for_each(|(id, _)| self.items.entry(id).or_default().is_whole = true);
        true
    }

    /// Whether the host's code does the same without this item, or else no longer compiles.
    fn is_for_kernels(&self, item: &Item) -> bool {
        let is_type =
            |word: &String| ["using", "namespace", "typedef", "struct", "class"].contains(&word.as_str());
        match &item.kind {
            Kind::Include(target) => target.is_none() && is_device_header(item.name()),
            Kind::Directive => false,
            Kind::Function(_) => self.outlines.is_device_only(item),
            Kind::Declaration => self.outlines.is_device_only(item) || item.head.iter().take(2).any(is_type),
        }
    }

    /// Cuts out what these errors lie in: anything for a partial port, else only what kept kernels need.
    /// Tells whether there is something new to try.
    pub fn widen(&mut self, errors: &[Diagnostic], is_partial: bool) -> bool {
        let (outlines, keeps_kernels) = (self.outlines, self.items.values().any(|cut| cut.is_kept_kernel));
        let mut places: BTreeMap<ItemId, (usize, Vec<Diagnostic>)> = BTreeMap::new();
        for error in errors {
            if let Some((id, offset)) = outlines.at(&error.file, error.line, error.column) {
                let (first, causes) = places.entry(id).or_insert((offset, Vec::new()));
                *first = offset.min(*first);
                causes.push(error.clone());
            }
        }
        let mut is_wider = false;
        for (id, (offset, causes)) in places {
            if keeps_kernels && self.leave_to_kernels(&id) {
                is_wider = true;
            } else if is_partial && self.items.get(&id).is_none_or(|cut| !cut.is_whole) {
                let is_in_body = matches!(outlines.item(&id).kind, Kind::Function(body) if offset >= body);
                let is_whole = !is_in_body || self.items.contains_key(&id);
                let cut = self.items.entry(id).or_default();
                cut.is_whole = is_whole;
                cut.causes.extend(causes);
                is_wider = true;
            }
        }
        is_wider
    }

    /// The errors of the declarations that were left out as unused, and that a gap does use.
    pub fn needed_by_gaps(&self, left_out: &[LeftOut]) -> Vec<Diagnostic> {
        let gaps = self.items.iter().filter(|(_, cut)| !cut.causes.is_empty());
        let used: BTreeSet<String> =
            gaps.flat_map(|(id, _)| self.outlines.files[&id.file].words(self.outlines.item(id))).collect();
        left_out.iter().filter(|it| used.contains(&it.name)).map(|it| it.cause.clone()).collect()
    }

    /// The text that clang is to read, for each file with a cut.
    pub fn texts(&self) -> Files {
        let mut texts = Files::new();
        for (id, cut) in &self.items {
            let (outline, item) = (&self.outlines.files[&id.file], self.outlines.item(id));
            let text = texts.entry(id.file.clone()).or_insert_with(|| outline.text.clone());
            let range = match item.kind {
                Kind::Function(body) if !cut.is_whole => {
                    (body + 1).min(item.range.end - 1)..item.range.end - 1
                }
                _ => item.range.clone(),
            };
            // The directives inside may open or close an `#if` that reaches outside.
            let is_spared = |it: &&Item| {
                it.kind == Kind::Directive
                    && it.head[0] != "pragma"
                    && it.range != item.range
                    && range.contains(&it.range.start)
            };
            let spared: Vec<_> = outline.items.iter().filter(is_spared).collect();
            for token in lexer::code_tokens(&outline.text[..range.end], range.start) {
                if token.kind != TokenKind::Newline
                    && !spared.iter().any(|it| it.range.contains(&token.start))
                {
                    text[token.start..token.end]
                        .iter_mut()
                        .filter(|byte| **byte != b'\n')
                        .for_each(|it| *it = b' ');
                }
            }
        }
        texts
    }

    pub fn gaps(&self) -> Vec<Gap> {
        let gap = |(id, cut): (&ItemId, &Cut)| {
            let (outline, item) = (&self.outlines.files[&id.file], self.outlines.item(id));
            Gap {
                file: id.file.clone(),
                line: outline.lines(item).0,
                name: item.qualified_name(),
                text: outline.text_of(item),
                causes: cut.causes.clone(),
            }
        };
        let mut gaps: Vec<Gap> =
            self.items.iter().filter(|(_, cut)| !cut.causes.is_empty()).map(gap).collect();
        gaps.sort_by(|a, b| (&a.file, a.line).cmp(&(&b.file, b.line)));
        gaps
    }
}

/// The text of `GAPS.md`.
pub(crate) fn listing(gaps: &[Gap], root: &Path) -> String {
    let mut text = String::from(
        "# Gaps\n\nThe port lacks these parts of the source. `CUPORT GAP` marks each in `src/`.\n",
    );
    for Gap { file, line, name, text: original, causes } in gaps {
        text += &format!("\n## `{name}` in {}:{line}\n\n", file.strip_prefix(root).unwrap_or(file).display());
        text.extend(causes.iter().map(|cause| format!("- {}: {}\n", cause.code.number(), cause.message)));
        text += "\n";
        text.extend(original.lines().map(|line| format!("    {line}\n")));
    }
    text
}
