//! Splits C++ text into items by its brackets and semicolons.

use super::{Item, Kind};
use crate::lexer::{self, Token, TokenKind};

const MAX_SCOPES: usize = 256;

/// Words whose parentheses are no function's parameters.
const ATTRIBUTES: &str = "__attribute__ __declspec __launch_bounds__ __cluster_dims__ __maxnreg__ __align__ alignas \
                          decltype noexcept throw requires";

pub fn items(text: &[u8]) -> Vec<Item> {
    let mut parser =
        Parser { text, tokens: Vec::new(), partners: Vec::new(), scope: Vec::new(), items: Vec::new() };
    parser.read_lines();
    (parser.partners, _) = lexer::pair_brackets(parser.tokens.iter().map(|&token| parser.spelling(token)));
    parser.scope(0, parser.tokens.len(), false);
    parser.items
}

struct Parser<'a> {
    text: &'a [u8],
    /// The code, without directives and what `#if 0` hides.
    tokens: Vec<Token>,
    /// For an opening bracket, where it closes.
    partners: Vec<usize>,
    scope: Vec<String>,
    items: Vec<Item>,
}

/// What the tokens of an item have shown so far.
#[derive(Default)]
struct Head {
    words: Vec<String>,
    declared: Vec<String>,
    /// The name before the latest parameter list, and the classes that qualify it.
    function: Option<(String, Vec<String>)>,
    has_value: bool,
    has_initializers: bool,
}

impl<'a> Parser<'a> {
    fn spelling(&self, token: Token) -> &'a str {
        str::from_utf8(&self.text[token.start..token.end]).unwrap_or_default()
    }

    fn at(&self, position: usize) -> &'a str {
        self.tokens.get(position).map_or("", |token| self.spelling(*token))
    }

    fn is_word(&self, position: usize) -> bool {
        self.tokens.get(position).is_some_and(|token| token.kind == TokenKind::Word)
    }

    fn read_lines(&mut self) {
        let start = if self.text.starts_with("\u{feff}".as_bytes()) { 3 } else { 0 };
        let tokens: Vec<Token> =
            lexer::tokens(self.text, start).filter(|it| it.kind != TokenKind::Comment).collect();
        let mut hidden = 0;
        for line in tokens.split(|token| token.kind == TokenKind::Newline) {
            let word = |position| line.get(position).map_or("", |token| self.spelling(*token));
            if word(0) != "#" {
                self.tokens.extend(line.iter().filter(|_| hidden == 0));
                continue;
            }
            let range = line[0].start..line[line.len() - 1].end;
            let (mut kind, mut names) = (Kind::Directive, Vec::new());
            match word(1) {
                "if" | "ifdef" | "ifndef" if hidden > 0 || (word(2) == "0" && line.len() == 3) => hidden += 1,
                "endif" if hidden > 0 => hidden -= 1,
                "else" | "elif" if hidden == 1 => hidden = 0,
                "define" => names.push(word(2).to_owned()),
                "include" if hidden == 0 => {
                    let text = String::from_utf8_lossy(&self.text[range.clone()]);
                    if let Some(name) = text.split(['"', '<', '>']).nth(1) {
                        (kind, names) = (Kind::Include(None), vec![name.to_owned()]);
                    }
                }
                _ => {}
            }
            let head = vec![word(1).to_owned(), word(2).to_owned()];
            self.items.push(Item {
                kind,
                range,
                names,
                scope: Vec::new(),
                is_member: false,
                has_parameters: false,
                head,
            });
        }
    }

    fn scope(&mut self, mut position: usize, end: usize, is_class: bool) {
        while position < end {
            position = match self.at(position) {
                "public" | "protected" | "private" if self.at(position + 1) == ":" => position + 2,
                ";" | "}" => position + 1,
                _ => self.item(position, end, is_class),
            };
        }
    }

    fn inner_scope(&mut self, brace: usize, names: Vec<String>, is_class: bool) {
        let depth = self.scope.len();
        if depth < MAX_SCOPES {
            // An empty name still counts towards the depth.
            self.scope.extend(names.into_iter().chain([String::new()]));
            self.scope(brace + 1, self.partners[brace], is_class);
            self.scope.truncate(depth);
        }
    }

    /// Reads one item, and gives the position after it.
    fn item(&mut self, first: usize, end: usize, is_member: bool) -> usize {
        let (mut head, mut position, mut kind) = (Head::default(), first, Kind::Declaration);
        while position < end {
            let before = if position > first { self.at(position - 1) } else { "" };
            let has = |word: &str| head.words.iter().take(8).any(|it| it == word);
            match self.at(position) {
                ";" => break,
                "<" if before == "template" => position = self.closing_angle(position, end),
                "operator" if !head.has_value => {
                    let parameters = (position + 2..end).find(|&it| self.at(it) == "(").unwrap_or(end - 1);
                    let name = (position..parameters).map(|it| self.at(it)).collect();
                    head.function = Some((name, self.qualifiers(position)));
                    position = self.partners[parameters];
                }
                "=" => head.has_value = true,
                ":" if head.function.is_some() => head.has_initializers = true,
                "(" | "[" => {
                    self.note_parentheses(position, before, &mut head);
                    position = self.partners[position];
                }
                "{" if has("namespace") || (has("extern") && before.starts_with('"')) => {
                    head.words.retain(|word| !["namespace", "inline", "extern"].contains(&word.as_str()));
                    self.inner_scope(position, head.words, false);
                    return self.partners[position] + 1;
                }
                "{" => {
                    let follows_name = (position > first && self.is_word(position - 1) || before == ">")
                        && !["const", "noexcept", "override", "try"].contains(&before);
                    let is_record = ["struct", "class", "union"].into_iter().any(has)
                        && (head.function.is_none() || follows_name);
                    if has("enum") && head.function.is_none() {
                        let inside = (position..self.partners[position]).filter(|&it| self.is_word(it));
                        head.declared.extend(inside.map(|it| self.at(it).to_owned()));
                    } else if is_record && !head.has_value {
                        head.function = None;
                        self.inner_scope(position, head.declared.iter().take(1).cloned().collect(), true);
                    } else if head.function.is_some()
                        && !head.has_value
                        && !(head.has_initializers && follows_name)
                    {
                        kind = Kind::Function(self.tokens[position].start);
                        position = self.partners[position];
                        break;
                    }
                    position = self.partners[position];
                }
                word if self.is_word(position) => {
                    let is_declared = [";", ",", "=", "[", "{", ":", "final"]
                        .contains(&self.at(position + 1))
                        || ["struct", "class", "union"].contains(&before) && self.at(position + 1) == "<";
                    if is_declared && (!head.has_value || before == ",") {
                        head.declared.push(word.to_owned());
                    }
                    head.words.push(word.to_owned());
                }
                _ => {}
            }
            position += 1;
        }
        let mut scope: Vec<String> = self.scope.iter().filter(|name| !name.is_empty()).cloned().collect();
        let has_parameters = head.function.is_some();
        let names = match head.function {
            Some((name, qualifiers)) => {
                scope.extend(qualifiers);
                vec![name]
            }
            None => head.declared,
        };
        let range = self.tokens[first].start..self.tokens[position.min(end - 1)].end;
        self.items.push(Item { kind, range, names, scope, is_member, has_parameters, head: head.words });
        position + 1
    }

    fn note_parentheses(&self, position: usize, before: &str, head: &mut Head) {
        let is_attribute = ATTRIBUTES.split_whitespace().any(|it| it == before);
        if self.at(position) != "(" || head.has_value || head.has_initializers || is_attribute {
            return;
        }
        if self.at(position + 1) == "*" {
            return head.declared.push(self.at(position + 2).to_owned());
        }
        let name = match before {
            // An explicit specialisation.
            ">" => (position.saturating_sub(64)..position)
                .rfind(|&it| self.at(it + 1) == "<" && self.is_word(it)),
            _ => position.checked_sub(1).filter(|&it| !before.is_empty() && self.is_word(it)),
        };
        if let Some(name) = name {
            let tilde = if name > 0 && self.at(name - 1) == "~" { "~" } else { "" };
            head.function = Some((format!("{tilde}{}", self.at(name)), self.qualifiers(name - tilde.len())));
        }
    }

    /// The `A` and `B` of `A::B::name`.
    fn qualifiers(&self, mut name: usize) -> Vec<String> {
        let mut qualifiers = Vec::new();
        while name >= 2 && self.at(name - 1) == "::" && self.is_word(name - 2) {
            name -= 2;
            qualifiers.push(self.at(name).to_owned());
        }
        qualifiers.reverse();
        qualifiers
    }

    fn closing_angle(&self, mut position: usize, end: usize) -> usize {
        let mut depth = 0;
        while position < end {
            match self.at(position) {
                "<" => depth += 1,
                ">" => depth -= 1,
                ">>" => depth -= 2,
                "(" => position = self.partners[position],
                _ => {}
            }
            if depth <= 0 {
                break;
            }
            position += 1;
        }
        position
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn functions_are_told_from_what_else_has_braces() {
        let text = r#"
            #include "a.h"
            #if 0
            don't {
            #endif
            namespace n { extern "C" { __global__ void __launch_bounds__(2) k(int* p) { if (p) { } } } }
            template <class T = int> struct __align__(8) S : B<T> {
            public:
                S(int a) : x{a}, y(a) { }
                bool operator()(int) const { return "}"; }
                ~S() { }
            };
            void S::f() { }
            template <> void g<int>() { }
            int table[] = { f(1) }, (*pointer)(int);
            enum E { A };
            struct S make(void) { }
        "#;
        let found = items(text.as_bytes());
        let names = |test: fn(&&Item) -> bool| {
            found.iter().filter(test).map(Item::qualified_name).collect::<Vec<_>>()
        };
        assert_eq!(
            names(|it| it.is_function()),
            ["n::k", "S::S", "S::operator()", "S::~S", "S::f", "g", "make"]
        );
        assert_eq!(names(|it| it.kind == Kind::Declaration), ["S", "table", "E"]);
    }

    #[test]
    fn any_prefix_of_a_text_has_an_outline() {
        let text = "template<class T> struct A { T operator()(int) { } A() : a{1} {} }; } ) operator ( { namespace {";
        for end in 0..=text.len() {
            assert!(items(&text.as_bytes()[..end]).iter().all(|item| item.range.end <= end));
        }
    }
}
