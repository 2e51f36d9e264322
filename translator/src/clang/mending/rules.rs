//! What to change for each error that nvcc, with its own headers, does not have.

use std::path::PathBuf;

use super::complaints::{Complaint, Position, Remark};
use crate::edits::Edits;
use crate::files::Files;
use crate::lexer::{Token, TokenKind, code_tokens};

const HOST: &str = "__attribute__((host)) ";
const DEVICE: &str = "__attribute__((device)) ";

/// Makes a variable shared, without clang's knowing. See `front/ast/reader.rs`.
const SHARED: &str = "__attribute__((deprecated(\"\", \"shared\")))";

/// Puts a text in place of the bytes from `start` to `end`.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Edit {
    start: usize,
    end: usize,
    text: String,
}

pub fn apply<'a>(text: &[u8], edits: impl Iterator<Item = &'a Edit>) -> Vec<u8> {
    let mut all = Edits::default();
    edits.for_each(|edit| all.replace(edit.start..edit.end, &edit.text));
    all.applied(text)
}

pub fn edits_for(complaint: &Complaint, texts: &Files) -> Vec<(PathBuf, Edit)> {
    let at = |remark: Option<&Remark>, rule: &dyn Fn(&Place) -> Option<Vec<Edit>>| {
        let edits = remark.and_then(|remark| Some((remark, rule(&Place::of(remark, texts)?)?)));
        edits
            .map_or(Vec::new(), |(remark, all)| all.into_iter().map(|it| (remark.file.clone(), it)).collect())
    };
    let spelled = complaint.spellings().into_iter().find(|remark| texts.contains_key(&remark.file));
    let here = |rule: &dyn Fn(&Place) -> Option<Vec<Edit>>| at(spelled, rule);
    // nvcc joins what the declarations of a function say of where it runs; clang takes them for overloads.
    let both = |other: &str, spaces: &[&str]| {
        let rule = |place: &Place| place.add_spaces(spaces);
        let earlier = at(complaint.note(other), &rule);
        complaint.note(other).map_or(Vec::new(), |_| earlier.into_iter().chain(here(&rule)).collect())
    };
    if complaint.says("cannot overload") && !complaint.says("__global__") {
        both("previous declaration", &[HOST, DEVICE])
    } else if complaint.says("out-of-line definition") {
        both("nearly matches", &[DEVICE])
    } else if complaint.note("target attributes do not match").is_some() && complaint.says("specialization") {
        here(&|place| place.add_spaces(&[DEVICE]).or_else(|| place.add_spaces(&[HOST])))
    } else if complaint.says("'template' keyword")
        || complaint.says("overloaded function could not be resolved")
    {
        here(&|place| place.add_template_keyword())
    } else if complaint.says("initialization is not supported for __shared__") {
        here(&|place| place.share_without_constructing())
    } else if complaint.says("__shared__ variable") && complaint.says("cannot be 'extern'") {
        here(&|place| Some(vec![place.replace(place.specifier(b"extern")?, "")]))
    } else if complaint.says("an attribute list cannot appear here") {
        here(&|place| place.align_first())
    } else if complaint.says("ordered comparison between pointer and zero") {
        here(&|place| place.compare_with_null())
    } else if complaint.says("arithmetic on") && complaint.says("to void") {
        here(&|place| place.step_in_bytes())
    } else if complaint.says("expression is not assignable") {
        here(&|place| place.step_from_end())
    } else if complaint.says("expected expression") {
        here(&|place| place.name_launch_sizes())
    } else if complaint.says("reference to __host__ function") && complaint.says("in __host__ __device__") {
        at(Some(&complaint.error), &|place| place.inline_caller())
    } else if complaint.says("variable-sized object may not be initialized") {
        here(&|place| place.drop_zeros())
    } else if complaint.says("cannot jump from") {
        let skipped =
            complaint.notes.iter().filter(|it| it.message == "jump bypasses variable initialization");
        skipped.flat_map(|note| at(Some(note), &|place| place.assign_after_declaring())).collect()
    } else {
        Vec::new()
    }
}

/// The token that a remark points at, among those of its file.
struct Place<'a> {
    remark: &'a Remark,
    text: &'a [u8],
    tokens: Vec<Token>,
    index: usize,
}

fn offset_of(text: &[u8], (line, column): Position) -> Option<usize> {
    let before: usize =
        text.split_inclusive(|byte| *byte == b'\n').take(line.checked_sub(1)?).map(<[u8]>::len).sum();
    Some(before + column.checked_sub(1)?).filter(|offset| *offset <= text.len())
}

fn insertion(at: usize, text: &str) -> Edit {
    Edit { start: at, end: at, text: text.to_owned() }
}

impl<'a> Place<'a> {
    fn of(remark: &'a Remark, texts: &'a Files) -> Option<Self> {
        let text = texts.get(&remark.file)?;
        let (offset, tokens): (_, Vec<Token>) =
            (offset_of(text, remark.position)?, code_tokens(text, 0).collect());
        let index = tokens.binary_search_by_key(&offset, |token| token.start).ok()?;
        Some(Place { remark, text, tokens, index })
    }

    fn word(&self, index: usize) -> &'a [u8] {
        self.tokens.get(index).map_or(&[], |token| &self.text[token.start..token.end])
    }

    fn before(&self, index: usize, text: &str) -> Edit {
        insertion(self.tokens[index].start, text)
    }

    fn replace(&self, index: usize, text: &str) -> Edit {
        Edit { start: self.tokens[index].start, end: self.tokens[index].end, text: text.to_owned() }
    }

    /// A word before the name, in the same declaration.
    fn specifier(&self, word: &[u8]) -> Option<usize> {
        let earlier = (0..self.index).rev().take_while(|&at| !matches!(self.word(at), b";" | b"{" | b"}"));
        earlier.into_iter().find(|&at| self.word(at) == word)
    }

    /// Where the classes and namespaces before a name start.
    fn start_of_name(&self) -> Option<usize> {
        let mut start = self.index;
        while start > 1 && self.word(start - 1) == b"::" {
            let mut depth = 0;
            start = (0..start - 1).rev().find(|&at| {
                let count = |angle| self.word(at).iter().filter(|byte| **byte == angle).count() as isize;
                depth += count(b'>') - count(b'<');
                depth == 0 && self.tokens[at].kind == TokenKind::Word
            })?;
        }
        Some(start)
    }

    fn add_spaces(&self, spaces: &[&str]) -> Option<Vec<Edit>> {
        let start = self.start_of_name()?;
        let line = self.text[..self.tokens[start].start].rsplit(|byte| b"\n;{}".contains(byte)).next()?;
        let lacking = spaces.iter().filter(|space| !String::from_utf8_lossy(line).contains(**space));
        Some(lacking.map(|space| self.before(start, space)).collect()).filter(|all: &Vec<_>| !all.is_empty())
    }

    fn add_template_keyword(&self) -> Option<Vec<Edit>> {
        let is_member = |at: usize| at > 0 && matches!(self.word(at - 1), b"::" | b"." | b"->");
        let mut name =
            (self.index..self.tokens.len()).take_while(|&at| !matches!(self.word(at), b";" | b"("));
        let found = name.find(|&at| is_member(at) && self.word(at + 1) == b"<")?;
        Some(vec![self.before(found, "template ")])
    }

    /// clang takes `alignas` only before the other specifiers.
    fn align_first(&self) -> Option<Vec<Edit>> {
        let specifiers =
            ["__shared__", "__device__", "__constant__", "__managed__", "static", "extern", "const"];
        let is_specifier = |at: &usize| specifiers.iter().any(|word| word.as_bytes() == self.word(*at));
        let first = (0..self.index).rev().take_while(is_specifier).last()?;
        let mut depth = 0;
        let last = (self.index + 1..self.tokens.len()).find(|&at| {
            depth += i32::from(self.word(at) == b"(") - i32::from(self.word(at) == b")");
            depth == 0
        })?;
        let (start, end) = (self.tokens[self.index].start, self.tokens[last].end);
        let text = str::from_utf8(&self.text[start..end]).ok()?;
        (text.starts_with("alignas") && !text.contains('\n'))
            .then(|| vec![self.before(first, &format!("{text} ")), Edit { start, end, text: String::new() }])
    }

    /// nvcc runs no constructor for a shared variable.
    fn share_without_constructing(&self) -> Option<Vec<Edit>> {
        let after =
            (self.index + 1..self.tokens.len()).map(|at| self.word(at)).take_while(|word| *word != b";");
        if after.into_iter().any(|word| matches!(word, b"=" | b"{")) {
            return None;
        }
        let others = [&b"static"[..], b"__device__"].into_iter().filter_map(|word| self.specifier(word));
        let marked = self.replace(self.specifier(b"__shared__")?, SHARED);
        Some(others.map(|at| self.replace(at, "")).chain([marked]).collect())
    }

    fn compare_with_null(&self) -> Option<Vec<Edit>> {
        let zero = self.index + 1;
        let is_whole = matches!(self.word(zero + 1), b")" | b";" | b"&&" | b"||" | b"?" | b",");
        (is_whole && matches!(self.word(zero), b"0" | b"NULL")).then(|| vec![self.replace(zero, "(void *)0")])
    }

    fn step_in_bytes(&self) -> Option<Vec<Edit>> {
        let mut edits = Vec::new();
        for &(start, end) in
            self.remark.ranges.iter().filter(|_| matches!(self.word(self.index), b"+" | b"-"))
        {
            edits.push(insertion(offset_of(self.text, start)?, "__in_bytes("));
            edits.push(insertion(offset_of(self.text, end)?, ")"));
        }
        Some(edits)
    }

    /// `--v.end()`. Our iterators of vectors and strings are pointers, which only a variable lets one step.
    fn step_from_end(&self) -> Option<Vec<Edit>> {
        let &[(start, end)] = &self.remark.ranges[..] else { return None };
        let (step, start, end) =
            (self.tokens[self.index].start, offset_of(self.text, start)?, offset_of(self.text, end)?);
        let (operator, operand) = (self.text.get(step..start)?.trim_ascii_end(), self.text.get(start..end)?);
        let rest = [(b"++", " + 1)"), (b"--", " - 1)")].into_iter().find(|it| it.0 == operator)?.1;
        (operand.ends_with(b"begin()") || operand.ends_with(b"end()"))
            .then(|| vec![Edit { start: step, end: start, text: "(".into() }, insertion(end, rest)])
    }

    /// nvcc only warns if a function for both sides calls the host's. clang says nothing of an inline one that no
    /// kernel reaches.
    fn inline_caller(&self) -> Option<Vec<Edit>> {
        let start = (1..self.index).rev().find(|&at| self.word(at) == b"__host__")?;
        let body = (start..self.index).find(|&at| matches!(self.word(at), b"{" | b";"))?;
        let mut depth = 0;
        let is_around = (body..self.index).all(|at| {
            depth += i32::from(self.word(at) == b"{") - i32::from(self.word(at) == b"}");
            depth > 0
        });
        (is_around && self.word(start - 1) != b"inline").then(|| vec![self.before(start, "inline ")])
    }

    /// `kernel<<<{2, 3}, {8, 8}>>>`.
    fn name_launch_sizes(&self) -> Option<Vec<Edit>> {
        let is_in_launch = |at: usize| self.text[..self.tokens[at].start].trim_ascii_end().ends_with(b"<<<");
        let mut earlier = (0..=self.index).rev().take_while(|&at| self.word(at) != b";");
        let starts_size = is_in_launch(self.index) || self.word(self.index.checked_sub(1)?) == b",";
        (self.word(self.index) == b"{" && starts_size && earlier.any(is_in_launch))
            .then(|| vec![self.before(self.index, "dim3")])
    }

    /// `int counts[n] = {0}`. In a port such an array starts as zeros anyway.
    fn drop_zeros(&self) -> Option<Vec<Edit>> {
        let open = (self.index..self.tokens.len()).find(|&at| matches!(self.word(at), b"{" | b";"))?;
        let is_zero =
            |word: &[u8]| word.starts_with(b"0") && word.iter().all(|byte| b"0.fFuUlL".contains(byte));
        let fits = |at: &usize| matches!(self.word(*at), b"{" | b"}" | b"false") || is_zero(self.word(*at));
        let list: Vec<usize> = (open..self.tokens.len()).take_while(fits).collect();
        let sign = (self.word(open.checked_sub(1)?) == b"=").then_some(open - 1);
        let count = |brace: &[u8]| list.iter().filter(|&&at| self.word(at) == brace).count();
        (count(b"{") > 0 && count(b"{") == count(b"}"))
            .then(|| sign.iter().chain(&list).map(|&at| self.replace(at, "")).collect())
    }

    /// `int x = 1;`, which a jump passes, as `int x; x = 1;`.
    fn assign_after_declaring(&self) -> Option<Vec<Edit>> {
        let mut depth = 0;
        let end = (self.index..self.tokens.len()).map(|at| self.word(at)).find(|word| {
            depth += i32::from(matches!(*word, b"(" | b"[" | b"{"))
                - i32::from(matches!(*word, b")" | b"]" | b"}"));
            depth <= 0 && matches!(*word, b";" | b",")
        })?;
        let is_plain =
            [&b"const"[..], b"static", b"auto", b"&", b"("].iter().all(|it| self.specifier(it).is_none());
        let name = std::str::from_utf8(self.word(self.index)).ok()?;
        (end == b";" && is_plain && self.word(self.index + 1) == b"=")
            .then(|| vec![self.before(self.index, &format!("{name}; "))])
    }
}
