//! Gives each comment to the declaration or statement that it stands by.

use super::ast::{Node, Place};
use super::lowering::Lowering;
use super::source::File;
use crate::ir::{Comments, FileId};
use crate::lexer::Token;

fn is_blank(text: &[u8]) -> bool {
    text.iter().all(u8::is_ascii_whitespace)
}

fn line_breaks(text: &[u8]) -> usize {
    text.iter().filter(|byte| **byte == b'\n').count()
}

fn follows_empty_line(file: &File, offset: usize) -> bool {
    let before = file.slice(0, offset);
    line_breaks(&before[before.trim_ascii_end().len()..]) > 1
}

fn comments_in(file: &File, start: usize, end: usize) -> &[Token] {
    let index = |offset: usize| file.comments.partition_point(|comment| comment.start < offset);
    file.comments.get(index(start)..index(end)).unwrap_or_default()
}

/// The offset after a node's last token; for a macro, after its arguments.
fn end_offset(file: &File, end: Place) -> usize {
    let after = (end.expansion.offset + end.expansion.length) as usize;
    file.bracketed(after, b"(", b")").filter(|_| end.is_from_macro()).map_or(after, |(_, end)| end)
}

/// Whether a comment after this text speaks of what a port lacks, as `} // namespace gpu` does.
fn is_about_vanished(before: &[u8]) -> bool {
    let directive = before.trim_ascii().strip_prefix(b"#").map(<[u8]>::trim_ascii_start);
    let is_structure =
        |word: &[u8]| [&b"endif"[..], b"else", b"include"].iter().any(|it| word.starts_with(it));
    before.trim_ascii() == b"}"
        || before.starts_with(b"extern ") && before.trim_ascii().ends_with(b";")
        || directive.is_some_and(is_structure)
}

/// The comment that follows an offset on its line.
fn trailing(file: &File, offset: usize) -> Option<Token> {
    let comment = *comments_in(file, offset, usize::MAX).first()?;
    file.slice(offset, comment.start).iter().all(|byte| b" \t;,".contains(byte)).then_some(comment)
}

/// The comments that open a class and that an empty line parts from its first member.
fn opening_comments<'a>(file: &'a File, class: Node, start: usize) -> &'a [Token] {
    let members = class.children().filter(|it| !it.flag("isImplicit") && it.kind().ends_with("Decl"));
    let offset = |place: Option<Place>| place.map_or(0, |it| it.expansion.offset as usize);
    let first = offset(members.filter_map(Node::begin).next()).min(offset(class.end()));
    let comments = comments_in(file, start, first);
    let is_parted = |comment: &Token| {
        let after = file.slice(comment.end, first);
        line_breaks(&after[..after.len() - after.trim_ascii_start().len()]) > 1
    };
    &comments[..comments.iter().rposition(is_parted).map_or(0, |last| last + 1)]
}

impl<'a> Lowering<'a> {
    fn take_comments(&mut self, file: FileId, comments: &[Token]) -> Vec<String> {
        self.tables.used_comments.extend(comments.iter().map(|comment| (file, comment.start)));
        comments.iter().flat_map(|comment| self.sources.files[file.0].comment_lines(*comment)).collect()
    }

    /// The comments directly above and behind a range of a user's file.
    pub fn comments_around(&mut self, id: FileId, mut start: usize, end: usize) -> Comments {
        let file = &self.sources.files[id.0];
        if file.is_library {
            return Comments::default();
        }
        let earlier = comments_in(file, 0, start);
        let mut first = earlier.len();
        while let Some(comment) = earlier[..first].last() {
            let gap = file.slice(comment.end, start);
            if !is_blank(gap) || line_breaks(gap) > 1 || !is_blank(file.line_before(comment.start)) {
                break;
            }
            (first, start) = (first - 1, comment.start);
        }
        Comments {
            blank_before: follows_empty_line(file, start),
            before: self.take_comments(id, &earlier[first..]),
            after: trailing(file, end).map(|comment| self.take_comments(id, &[comment]).join(" ")),
        }
    }

    pub fn declaration_comments(&mut self, node: Node<'a>) -> Comments {
        let whole = node.parent().filter(|parent| parent.kind().ends_with("TemplateDecl")).unwrap_or(node);
        let (Some(begin), Some(end)) = (whole.begin(), node.end()) else { return Comments::default() };
        let id = self.sources.id(node.ast, begin.expansion);
        let file = &self.sources.files[id.0];
        if node.flag("isImplicit") || file.is_library || node.enclosing_function().is_some() {
            return Comments::default();
        }
        let mut start = begin.expansion.offset as usize;
        if file.line_before(start).trim_ascii() == b"typedef" {
            start -= file.line_before(start).trim_ascii_start().len();
        }
        let mut comments = self.comments_around(id, start, end_offset(file, end));
        if node.is_record() {
            let lines = self.take_comments(id, opening_comments(file, node, start));
            comments.before.extend(lines);
        }
        if let Some(body) = node.body().and_then(Node::begin) {
            let named = |it: Node<'a>| Some((trailing(file, end_offset(file, it.end()?))?.start, it.name()));
            let parameters: Vec<_> =
                node.parameters().filter(|it| !it.name().is_empty()).filter_map(named).collect();
            for comment in comments_in(file, start, body.expansion.offset as usize) {
                let mut lines = self.take_comments(id, std::slice::from_ref(comment));
                // Away from its parameter, a comment must say which it means.
                if let Some((_, name)) = parameters.iter().find(|it| it.0 == comment.start)
                    && let Some(first) = lines.first_mut().filter(|line| !line.contains(name))
                {
                    *first = format!("{name}: {}", first.trim_start());
                }
                comments.before.extend(lines);
            }
        }
        comments
    }

    /// Starts handing out the comments in a function's body.
    pub fn open_body_comments(&mut self, body: Node<'a>) {
        let begin = body.begin().filter(|begin| !begin.is_from_macro() && !self.is_library(body));
        self.frame.comment_cursor =
            begin.map(|at| (self.sources.id(body.ast, at.expansion), at.expansion.offset as usize));
    }

    /// The comments from the last statement up to a place of this function.
    fn comments_until(
        &mut self,
        node: Node<'a>,
        place: Place,
        offset: usize,
    ) -> Option<(FileId, &'a [Token])> {
        let (id, cursor) = self
            .frame
            .comment_cursor
            .filter(|&(id, cursor)| cursor <= offset && id == self.sources.id(node.ast, place.expansion))?;
        self.frame.comment_cursor = Some((id, offset + 1));
        Some((id, comments_in(&self.sources.files[id.0], cursor, offset)))
    }

    /// The comments above a statement; none for the later statements of one macro.
    pub fn comments_before(&mut self, statement: Node<'a>) -> Option<Comments> {
        let begin = statement.begin()?;
        let offset = begin.expansion.offset as usize;
        let (id, comments) = self.comments_until(statement, begin, offset)?;
        let blank_before =
            follows_empty_line(&self.sources.files[id.0], comments.first().map_or(offset, |it| it.start));
        Some(Comments { blank_before, before: self.take_comments(id, comments), after: None })
    }

    /// Adds the comments inside and behind a statement that its parts have not taken.
    pub fn add_comments_after(&mut self, statement: Node<'a>, comments: &mut Comments) -> Option<()> {
        let end = statement.end()?;
        let file = self.sources.file(statement.ast, end.expansion);
        let offset = end_offset(file, end);
        let (id, inside) = self.comments_until(statement, end, offset)?;
        comments.before.extend(self.take_comments(id, inside));
        self.frame.comment_cursor = Some((id, offset));
        let comment = trailing(file, offset)?;
        self.frame.comment_cursor = Some((id, comment.end));
        comments.after = Some(self.take_comments(id, &[comment]).join(" "));
        Some(())
    }

    /// The comments between a block's last statement and its brace.
    pub fn closing_comments(&mut self, block: Node<'a>) -> Vec<String> {
        let end = block.end().filter(|end| !end.is_from_macro());
        let found = end.and_then(|end| self.comments_until(block, end, end.expansion.offset as usize));
        found.map_or_else(Vec::new, |(id, comments)| self.take_comments(id, comments))
    }

    /// Keeps the comments that nothing has taken with their files.
    pub fn collect_loose_comments(&mut self) {
        let ids = self.linked.trees.iter().flat_map(|ast| self.sources.files_of(ast));
        for &id in ids.collect::<std::collections::BTreeSet<_>>() {
            let file = &self.sources.files[id.0];
            let mut heading_end = 0;
            for comment in file
                .comments
                .iter()
                .filter(|it| !file.is_library && !self.tables.used_comments.contains(&(id, it.start)))
            {
                let (lines, line) = (file.comment_lines(*comment), file.line_of(comment.start));
                if is_about_vanished(file.line_before(comment.start)) {
                    continue;
                }
                if is_blank(file.slice(heading_end, comment.start)) {
                    heading_end = comment.end;
                    self.program[id].heading.extend(lines);
                } else {
                    self.program[id].loose_comments.extend((line..).zip(lines));
                }
            }
        }
    }
}
