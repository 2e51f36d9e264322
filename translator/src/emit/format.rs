//! Lays tokens out as text, with the comments and empty lines that tokens cannot hold.
//!
//! Those travel through the formatter as numbered markers, each on a line of its own. Users' words
//! go in last, and only ever behind `//`.

use std::cell::RefCell;

use proc_macro2::{Literal, TokenStream};
use quote::quote;

use crate::ir::Comments;

/// Stands for `!` in a macro's name, so that its arguments are laid out like a function's. It is a
/// letter, and is escaped in every literal.
pub const MACRO_BANG: char = '\u{1c3}';

enum Marker {
    Blank,
    Lines(Vec<String>),
    /// The comment lines above an item or a field.
    Documentation(Vec<String>),
    /// A comment that ends the line above.
    Trailing(String),
    /// A comment that ends the line below.
    Leading(String),
}

/// The comments of one file.
#[derive(Default)]
pub struct Markers(RefCell<Vec<Marker>>);

impl Markers {
    fn add(&self, marker: Marker) -> Literal {
        let mut markers = self.0.borrow_mut();
        markers.push(marker);
        Literal::usize_unsuffixed(markers.len() - 1)
    }

    fn standalone(&self, marker: Marker) -> TokenStream {
        let number = self.add(marker);
        quote!(__marker!(#number);)
    }

    /// An empty line between items or statements.
    pub fn blank(&self) -> TokenStream {
        self.standalone(Marker::Blank)
    }

    /// Comment lines between items or statements.
    pub fn lines(&self, lines: &[String]) -> Option<TokenStream> {
        (!lines.is_empty()).then(|| self.standalone(Marker::Lines(lines.to_vec())))
    }

    /// The comments that open a file.
    pub fn heading(&self, lines: Vec<String>) -> TokenStream {
        let (lines, gap) = (self.lines(&lines), self.blank());
        quote!(#lines #gap)
    }

    /// An item or statement with its comments around it.
    pub fn around(&self, comments: &Comments, code: TokenStream) -> TokenStream {
        let blank = comments.blank_before.then(|| self.blank());
        let before = self.lines(&comments.before);
        let after = comments.after.clone().map(|comment| match code.is_empty() {
            true => self.standalone(Marker::Lines(vec![comment])),
            false => self.standalone(Marker::Trailing(comment)),
        });
        quote!(#blank #before #code #after)
    }

    /// An item with its comments around it, those above as its documentation.
    pub fn documented(&self, comments: &Comments, code: TokenStream) -> TokenStream {
        let above = (!comments.before.is_empty())
            .then(|| self.standalone(Marker::Documentation(comments.before.clone())));
        self.around(&Comments { before: Vec::new(), ..comments.clone() }, quote!(#above #code))
    }

    /// An empty line before a method, as an attribute.
    pub fn gap_attribute(&self) -> TokenStream {
        let number = self.add(Marker::Blank);
        quote!(#[__marker(#number)])
    }

    /// The comments of a field or method, as an attribute.
    pub fn attribute(&self, comments: &Comments) -> TokenStream {
        let before = (!comments.before.is_empty()).then(|| Marker::Documentation(comments.before.clone()));
        let markers = before.into_iter().chain(comments.after.clone().map(Marker::Leading));
        let numbers = markers.map(|marker| self.add(marker));
        quote!(#(#[__marker(#numbers)])*)
    }

    /// The text of a file.
    pub fn format(&self, tokens: TokenStream) -> syn::Result<String> {
        let laid_out = with_macros(&prettyplease::unparse(&syn::parse2(tokens)?));
        let markers = self.0.borrow();
        let mut lines: Vec<String> = Vec::new();
        let (mut wants_blank, mut pending) = (false, None);
        // Whether the last line opens a block; a trailing comment hides that from its text.
        let mut is_at_start = true;
        for line in laid_out.lines() {
            let code = line.trim_start();
            let indent = &line[..line.len() - code.len()];
            let number = code.strip_prefix("__marker!(").or_else(|| code.strip_prefix("#[__marker("));
            let marker = number.and_then(|rest| markers.get(rest.split(')').next()?.parse::<usize>().ok()?));
            let new_lines = match marker {
                None => vec![pending.take().map_or(line.to_owned(), |comment| format!("{line} {comment}"))],
                Some(Marker::Documentation(lines)) if is_prose(lines) => {
                    lines.iter().map(|text| format!("{indent}/{}", comment(text))).collect()
                }
                Some(Marker::Lines(lines) | Marker::Documentation(lines)) => {
                    lines.iter().map(|text| format!("{indent}{}", comment(text))).collect()
                }
                Some(Marker::Trailing(text)) => {
                    lines.last_mut().into_iter().for_each(|last| *last = format!("{last} {}", comment(text)));
                    continue;
                }
                Some(Marker::Leading(text)) => {
                    pending = Some(comment(text));
                    continue;
                }
                Some(Marker::Blank) => {
                    wants_blank = true;
                    continue;
                }
            };
            if std::mem::take(&mut wants_blank) && !is_at_start && !code.starts_with('}') {
                lines.push(String::new());
            }
            is_at_start = code.ends_with('{');
            lines.extend(new_lines);
        }
        Ok(lines.into_iter().map(|line| line + "\n").collect())
    }
}

/// Gives macros their `!`, and drops the comma after their last argument, which rustfmt would keep.
fn with_macros(text: &str) -> String {
    let mut result = String::with_capacity(text.len());
    let mut open_calls = Vec::new();
    for line in text.lines() {
        if line.trim_start().starts_with(')') && open_calls.pop() == Some(true) && result.ends_with(",\n") {
            result.remove(result.len() - 2);
        }
        open_calls.extend(line.strip_suffix('(').map(|callee| callee.ends_with(MACRO_BANG)));
        result.extend(line.chars().map(|c| if c == MACRO_BANG { '!' } else { c }).chain(['\n']));
    }
    result
}

/// Whether lines read the same as Markdown: no lists, rules, indented blocks or code that was put aside.
fn is_prose(lines: &[String]) -> bool {
    let is_plain = |line: &String| {
        let is_numbered = line.trim_start_matches(|c: char| c.is_ascii_digit()).starts_with(['.', ')']);
        let is_code = line.ends_with([';', '{', '}'])
            || line.contains('\t')
            || line.contains("``")
            || line.matches('`').count() % 2 == 1
            || line.contains("fn main");
        line.starts_with(|c: char| c.is_alphanumeric() || "@\\(\"'_".contains(c)) && !is_numbered && !is_code
    };
    [lines.first(), lines.last()].into_iter().all(|line| line.is_some_and(is_plain))
        && lines.iter().all(|line| line.is_empty() || is_plain(line))
}

/// One comment line, whatever the text: never a doc comment, a line break or a direction override.
fn comment(text: &str) -> String {
    let is_unsafe = |c: char| {
        c.is_control() && c != '\t' || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
    };
    let text = text.replace(is_unsafe, " ");
    let gap = if ["\t", "--", "=="].iter().any(|start| text.starts_with(start)) { "" } else { " " };
    format!("//{gap}{text}").trim_end().to_owned()
}
