//! The CUDA that NVRTC is given: one text with what some kernels need, and no host code.

use std::collections::{BTreeSet, HashMap};
use std::fmt::Write;
use std::path::{Path, PathBuf};

use crate::lexer::{self, TokenKind};
use crate::outline::{Item, ItemId, Kind, Outlines, is_device_header, roots};
use crate::project::Source;

/// What the C headers would declare, which NVRTC lacks: a word, and the line that it needs.
const FROM_C: &str = "\
int8_t typedef signed char int8_t;
uint8_t typedef unsigned char uint8_t;
int16_t typedef short int16_t;
uint16_t typedef unsigned short uint16_t;
int32_t typedef int int32_t;
uint32_t typedef unsigned int uint32_t;
int64_t typedef long int64_t;
uint64_t typedef unsigned long uint64_t;
uintptr_t typedef unsigned long uintptr_t;
uint typedef unsigned int uint;
ushort typedef unsigned short ushort;
ulong typedef unsigned long ulong;
INT_MAX #define INT_MAX 2147483647
INT_MIN #define INT_MIN (-2147483647 - 1)
UINT_MAX #define UINT_MAX 4294967295U
FLT_MAX #define FLT_MAX 3.40282347e+38F
FLT_MIN #define FLT_MIN 1.17549435e-38F
FLT_EPSILON #define FLT_EPSILON 1.19209290e-7F
DBL_MAX #define DBL_MAX 1.7976931348623157e+308
DBL_MIN #define DBL_MIN 2.2250738585072014e-308
DBL_EPSILON #define DBL_EPSILON 2.2204460492503131e-16
INFINITY #define INFINITY __int_as_float(0x7f800000)
NAN #define NAN __int_as_float(0x7fc00000)
M_PI #define M_PI 3.14159265358979323846
NULL #define NULL 0";

/// The text for these kernels of a source, and the words that they and all that they need use.
pub fn device_source<'a>(
    outlines: &Outlines,
    source: &Source,
    kernels: impl Iterator<Item = &'a ItemId>,
) -> (String, BTreeSet<String>) {
    let files = outlines.reached_from(source);
    let mut pending: Vec<ItemId> = kernels.cloned().collect();
    let mut by_name: HashMap<&str, Vec<ItemId>> = HashMap::new();
    for (id, item) in outlines.items().filter(|(id, item)| files.contains(&id.file) && !item.is_member) {
        let opens_namespace = item.head.starts_with(&["using".into(), "namespace".into()]);
        if !is_for_device(outlines, item) {
            continue;
        } else if item.name().starts_with("operator")
            || (opens_namespace && item.head.get(2).is_some_and(|it| it != "std"))
        {
            pending.push(id);
        } else {
            item.names.iter().for_each(|name| by_name.entry(name).or_default().push(id.clone()));
        }
    }
    let (mut needed, mut words) = (BTreeSet::new(), BTreeSet::new());
    while let Some(id) = pending.pop() {
        let (outline, item) = (&outlines.files[&id.file], outlines.item(&id));
        if needed.insert(id) {
            for word in outline.words(item) {
                pending.extend(by_name.remove(word.as_str()).unwrap_or_default());
                words.insert(word);
            }
        }
    }

    let name = source.path.file_name().unwrap_or_default().to_string_lossy().replace(char::is_control, " ");
    let mut writer =
        Writer { outlines, needed, open: Vec::new(), text: format!("// The device code of {name}.\n") };
    let declared: BTreeSet<&str> =
        outlines.items().flat_map(|(_, item)| &item.names).map(String::as_str).collect();
    for (word, line) in FROM_C.lines().filter_map(|line| line.split_once(' ')) {
        if words.contains(word) && (!declared.contains(word) || line.starts_with('#')) {
            let _ = writeln!(writer.text, "{line}");
        }
    }
    for (flag, definition) in source.flags.macros.iter().map(|flag| flag.split_at(2)) {
        let (name, value) = definition.split_once('=').unwrap_or((definition, "1"));
        let line = if flag == "-D" { format!("#define {name} {value}") } else { format!("#undef {name}") };
        let _ = writeln!(writer.text, "{}", line.replace('\n', " "));
    }
    roots(source).iter().for_each(|file| writer.file(file));
    (tidied(&writer.text), words)
}

fn is_for_device(outlines: &Outlines, item: &Item) -> bool {
    let is_marked = |marks: &[&str]| marks.iter().any(|mark| outlines.is_marked(item, mark));
    let is_device = is_marked(&["__device__", "__constant__", "__shared__", "__managed__", "constexpr"]);
    match item.kind {
        Kind::Function(_) => is_device,
        Kind::Directive => true,
        Kind::Include(_) => false,
        Kind::Declaration if is_marked(&["__global__"]) => false,
        Kind::Declaration => {
            let is_type = is_marked(&["typedef", "using", "namespace", "struct", "class", "union", "enum"]);
            is_device || is_type || (is_marked(&["const"]) && !item.has_parameters)
        }
    }
}

struct Writer<'a> {
    outlines: &'a Outlines,
    needed: BTreeSet<ItemId>,
    /// The files that are being written, and those with a guard that have been.
    open: Vec<PathBuf>,
    text: String,
}

impl Writer<'_> {
    /// Writes a file with its own headers in place of its `#include`s.
    fn file(&mut self, path: &Path) {
        let outlines = self.outlines;
        let Some(outline) = outlines.files.get(path).filter(|_| !self.open.iter().any(|open| open == path))
        else {
            return;
        };
        let first_directive = outline.items.first().filter(|item| item.kind == Kind::Directive);
        let is_guarded =
            first_directive.is_some_and(|it| it.head == ["pragma", "once"] || it.head[0] == "ifndef");
        self.open.push(path.to_owned());

        let mut is_dropped = vec![false; outline.text.len()];
        let (mut includes, mut directives) = (HashMap::new(), Vec::new());
        for (index, item) in outline.items.iter().enumerate() {
            let stays = match &item.kind {
                Kind::Include(None) => is_device_header(item.name()),
                Kind::Include(Some(target)) => includes.insert(item.range.start, target).is_some(),
                Kind::Directive if item.head[0] == "pragma" => item.head[1] != "once",
                Kind::Directive => {
                    directives.push(item.range.clone());
                    true
                }
                _ if item.is_member => !item.has_parameters || is_for_device(outlines, item),
                _ => self.needed.contains(&ItemId { file: path.to_owned(), index }),
            };
            if !stays {
                is_dropped[item.range.clone()].fill(true);
            }
        }
        directives.into_iter().for_each(|range| is_dropped[range].fill(false));

        let tokens: Vec<_> = lexer::tokens(&outline.text, 0).collect();
        // A comment goes with the code after it.
        let mut is_next_dropped = true;
        for token in tokens.iter().rev().filter(|token| token.kind != TokenKind::Newline) {
            is_dropped[token.start] |= token.kind == TokenKind::Comment && is_next_dropped;
            is_next_dropped = is_dropped[token.start];
        }
        let mut end = 0;
        for token in tokens {
            if let Some(target) = includes.get(&token.start) {
                self.file(target);
            } else if token.kind == TokenKind::Newline {
                self.text.push('\n');
            } else if !is_dropped[token.start] {
                self.text +=
                    &String::from_utf8_lossy(&outline.text[end..token.end]).replace(['\r', '\u{feff}'], "");
            }
            end = token.end;
        }
        self.text.push('\n');
        if !is_guarded {
            self.open.retain(|open| open != path);
        }
    }
}

/// Without runs of empty lines.
fn tidied(text: &str) -> String {
    let mut lines: Vec<&str> = text.lines().collect();
    lines.dedup_by(|line, before| line.is_empty() && before.is_empty());
    lines.join("\n").trim_end().to_owned() + "\n"
}
