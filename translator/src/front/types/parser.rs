//! Parses the type strings that clang prints.

use super::nodes::pointer_to_array;
use super::{Argument, CType, Kind, Length};
use crate::front::ast::Node;
use crate::front::lowering::{Lowering, Outcome};
use crate::lexer::is_word_byte;

/// Where the names in a type string are looked up.
#[derive(Clone)]
pub struct Scope<'a> {
    pub node: Node<'a>,
    /// The parameters of the template whose text this is.
    pub bindings: Vec<(&'a str, Argument<'a>)>,
    /// Whether clang printed the string from the type itself, so that names are qualified in full.
    pub is_canonical: bool,
}

impl<'a> Scope<'a> {
    pub fn at(node: Node<'a>) -> Scope<'a> {
        Scope { node, bindings: Vec::new(), is_canonical: false }
    }
}

/// One step of a qualified name.
pub enum Segment<'t> {
    /// A name with the texts of its template arguments.
    Named(&'t str, Option<Vec<&'t str>>),
    /// Such as `(lambda at file.cu:3:5)`.
    Unnamed(&'t str),
}

const BUILTIN_WORDS: [&str; 21] = [
    "void",
    "bool",
    "_Bool",
    "char",
    "short",
    "int",
    "long",
    "float",
    "double",
    "signed",
    "unsigned",
    "wchar_t",
    "char8_t",
    "char16_t",
    "char32_t",
    "__int128",
    "_Complex",
    "_Float16",
    "__float128",
    "__fp16",
    "__bf16",
];
const UNNAMED: [&str; 3] = ["(lambda at ", "(unnamed ", "(anonymous "];
const ANONYMOUS_NAMESPACE: &str = "(anonymous namespace)::";

/// The length of the name of an unnamed type at the start of the text.
fn unnamed_length(text: &str) -> Option<usize> {
    if !UNNAMED.iter().any(|start| text.starts_with(start)) {
        return None;
    }
    if text.starts_with(ANONYMOUS_NAMESPACE) {
        return Some(ANONYMOUS_NAMESPACE.len());
    }
    let is_number = |part: &str| part.parse::<u32>().is_ok();
    let ends_position = |end: &usize| text[..*end].rsplit(':').take(2).all(is_number);
    text.match_indices(')').map(|(end, _)| end).find(ends_position).map(|end| end + 1)
}

/// Splits what stands in the brackets that open the text at its commas; also gives the rest.
pub fn split_brackets(text: &str) -> Option<(Vec<&str>, &str)> {
    let bytes = text.as_bytes();
    let (mut parts, mut start, mut at, mut depth) = (Vec::new(), 1, 0, 0);
    while at < bytes.len() {
        if let Some(length) = (bytes[at] == b'(').then(|| unnamed_length(&text[at..])).flatten() {
            at += length;
            continue;
        }
        // Clang writes a space before an operator, and before a bracket only in `> >`.
        let before = &bytes[..at];
        let is_operator = |angle: u8| {
            let before = before.strip_suffix(&[angle]).filter(|it| it.ends_with(b" ")).unwrap_or(before);
            before.ends_with(b" ")
                && !(angle == b'>' && before.ends_with(b"> ") && !bytes[at..].starts_with(b">="))
        };
        match bytes[at] {
            angle @ (b'<' | b'>') if is_operator(angle) => {}
            b'>' if before.ends_with(b"-") => {}
            b'\'' => at += text[at + 1..].find('\'')? + 1,
            b'(' | b'[' | b'<' | b'{' => depth += 1,
            b')' | b']' | b'>' | b'}' => depth -= 1,
            b',' if depth == 1 => {
                parts.push(text[start..at].trim());
                start = at + 1;
            }
            _ => {}
        }
        if depth == 0 {
            parts.extend(text.get(start..at).map(str::trim).filter(|part| !part.is_empty()));
            return Some((parts, text.get(at + 1..)?));
        }
        at += 1;
    }
    None
}

fn word(text: &str) -> &str {
    &text[..text.bytes().position(|byte| !is_word_byte(byte)).unwrap_or(text.len())]
}

/// Reads a qualified name from the start of the text, and gives the rest.
pub fn qualified_name(mut text: &str) -> Option<(Vec<Segment<'_>>, &str)> {
    let mut segments = Vec::new();
    if text.starts_with("::") {
        segments.push(Segment::Named("", None));
        text = &text[2..];
    }
    loop {
        text = text.trim_start_matches(ANONYMOUS_NAMESPACE).trim_start_matches("template ");
        if let Some(length) = unnamed_length(text) {
            segments.push(Segment::Unnamed(&text[..length]));
            text = &text[length..];
        } else {
            let name = Some(word(text)).filter(|name| !name.is_empty())?;
            text = &text[name.len()..];
            let mut arguments = None;
            if text.starts_with('<') {
                let (parts, rest) = split_brackets(text)?;
                (arguments, text) = (Some(parts), rest);
            }
            segments.push(Segment::Named(name, arguments));
        }
        match text.strip_prefix("::") {
            Some(rest) if !rest.starts_with('*') => text = rest,
            _ => return Some((segments, text)),
        }
    }
}

/// Splits `auto (*)(int) -> long` into what stands around its arrow.
fn trailing_result(text: &str) -> Option<(&str, &str)> {
    let declarator = text.strip_prefix("auto ").filter(|it| it.starts_with('('))?;
    let mut rest = declarator;
    while !rest.starts_with("-> ") {
        rest = if rest.starts_with('(') { split_brackets(rest)?.1 } else { rest.get(1..)? };
    }
    Some((&declarator[..declarator.len() - rest.len()], &rest[3..]))
}

/// Reads `Class::*`.
fn member_pointer(text: &str) -> Option<(Vec<Segment<'_>>, &str)> {
    let (class, rest) = qualified_name(text)?;
    Some((class, rest.strip_prefix("::*")?))
}

/// Reads `const`, `volatile` and `restrict`.
fn qualifiers(text: &mut &str) -> (bool, bool) {
    let (mut is_const, mut is_volatile) = (false, false);
    loop {
        *text = text.trim_start();
        match word(text) {
            "const" => is_const = true,
            "volatile" => is_volatile = true,
            "restrict" | "__restrict" | "__restrict__" | "typename" => {}
            _ => return (is_const, is_volatile),
        }
        *text = &text[word(text).len()..];
    }
}

impl<'a> Lowering<'a> {
    pub fn parse_type(&mut self, text: &str, scope: &Scope<'a>) -> Outcome<CType<'a>> {
        if let Some(known) = self.tables.builtin_types.get(text) {
            return Ok(known.clone());
        }
        let parsed = self.nested(|this| this.read_type(text, scope, false));
        let parsed = parsed.ok_or_else(|| self.unsupported_type(scope.node, text))?;
        let mut words = text.split([' ', '*', '&']).filter(|word| !word.is_empty());
        if words.all(|word| word == "const" || BUILTIN_WORDS.contains(&word)) {
            self.tables.builtin_types.insert(text.to_owned(), parsed.clone());
        }
        Ok(parsed)
    }

    /// The result type in a function's type string, whose parameters are not looked at.
    pub fn parse_result_type(&mut self, text: &str, scope: &Scope<'a>) -> Option<CType<'a>> {
        let function = self.read_type(text, scope, true)?;
        let Kind::Function { result, .. } = &*function.kind else { return None };
        Some(result.clone())
    }

    fn read_type(&mut self, mut text: &str, scope: &Scope<'a>, only_result: bool) -> Option<CType<'a>> {
        if let Some((declarator, result)) = trailing_result(text) {
            let result = self.parse_type(result, scope).ok()?;
            return self.read_declarator(result, declarator, scope, only_result);
        }
        let (is_const, is_volatile) = qualifiers(&mut text);
        let base = self.read_specifier(&mut text, scope)?.qualified(is_const, is_volatile);
        let (is_const, is_volatile) = qualifiers(&mut text);
        self.read_declarator(base.qualified(is_const, is_volatile), text, scope, only_result)
    }

    fn read_specifier(&mut self, text: &mut &str, scope: &Scope<'a>) -> Option<CType<'a>> {
        let mut words = Vec::new();
        while BUILTIN_WORDS.contains(&word(text)) {
            words.push(word(text));
            *text = text[word(text).len()..].trim_start();
        }
        if let Some(rest) = ["std::nullptr_t", "nullptr_t"].iter().find_map(|name| text.strip_prefix(name)) {
            (words, *text) = (vec!["nullptr_t"], rest);
        }
        if !words.is_empty() {
            return Some(CType::new(Kind::Builtin(words.join(" "))));
        }
        if let Some(operand) = ["decltype", "typeof "]
            .iter()
            .find_map(|it| text.strip_prefix(it).filter(|it| it.starts_with('(')))
        {
            let (parts, rest) = split_brackets(operand)?;
            *text = rest;
            let pointee = parts.first()?.strip_prefix('&');
            let (name, _) =
                qualified_name(pointee.unwrap_or(parts[0])).filter(|(_, rest)| rest.is_empty())?;
            let named =
                self.look_up_value(&name, scope).filter(|it| pointee.is_none() || it.is_function())?;
            let ty = self.ctype_of(named).ok()?;
            return Some(if pointee.is_some() { CType::new(Kind::Pointer(ty)) } else { ty });
        }
        let is_tag = matches!(word(text), "struct" | "class" | "union" | "enum");
        if is_tag {
            *text = text[word(text).len()..].trim_start();
        }
        let (name, rest) = qualified_name(text)?;
        *text = rest;
        self.look_up_type(&name, is_tag, scope)
    }

    fn read_declarator(
        &mut self,
        mut ty: CType<'a>,
        mut text: &str,
        scope: &Scope<'a>,
        only_result: bool,
    ) -> Option<CType<'a>> {
        loop {
            text = text.trim_start();
            if let Some(rest) = text.strip_prefix('*') {
                text = rest;
                let (is_const, is_volatile) = qualifiers(&mut text);
                ty = CType::new(Kind::Pointer(ty)).qualified(is_const, is_volatile);
            } else if let Some(rest) = text.strip_prefix('&') {
                // Where a template argument is the array, clang omits the brackets of `T (&)[3]`.
                if text.trim_start_matches('&').starts_with('[') {
                    let array = self.read_suffixes(ty, text.trim_start_matches('&'), scope, false)?;
                    return Some(array.reference(rest.starts_with('&')));
                }
                ty = ty.reference(rest.starts_with('&'));
                text = rest.trim_start_matches('&');
            } else if let Some((class, rest)) = member_pointer(text) {
                text = rest;
                let class = self.look_up_type(&class, false, scope)?.record()?;
                let (is_const, is_volatile) = qualifiers(&mut text);
                ty = CType::new(Kind::Member { class, to: ty }).qualified(is_const, is_volatile);
            } else {
                break;
            }
        }
        let inside = text.trim_start_matches('(');
        if text.starts_with('(') && (inside.starts_with(['*', '&', '[']) || member_pointer(inside).is_some())
        {
            let (_, suffixes) = split_brackets(text)?;
            let inner = &text[1..text.len() - suffixes.len() - 1];
            let outer = self.read_suffixes(ty, suffixes, scope, false)?;
            return self.read_declarator(outer, inner, scope, only_result);
        }
        self.read_suffixes(ty, text, scope, only_result)
    }

    /// Clang prints a constant length as a number, except in the text of a template.
    fn read_length(&mut self, text: &str, scope: &Scope<'a>) -> Length {
        let in_template = || {
            let length = (!scope.bindings.is_empty()).then(|| self.text_expression(text, scope))??;
            self.integer(&length)?.try_into().ok()
        };
        text.parse()
            .ok()
            .or_else(in_template)
            .map_or_else(|| Length::Variable(text.to_owned()), Length::Known)
    }

    fn read_suffixes(
        &mut self,
        ty: CType<'a>,
        text: &str,
        scope: &Scope<'a>,
        only_result: bool,
    ) -> Option<CType<'a>> {
        let text = text.trim_start();
        if text.is_empty() {
            return Some(ty);
        }
        let (parts, rest) = split_brackets(text).filter(|_| text.starts_with(['[', '(']))?;
        if text.starts_with('[') {
            let length = match parts[..] {
                [] => Length::Unknown,
                [length] => self.read_length(length, scope),
                _ => return None,
            };
            return Some(self.read_suffixes(ty, rest, scope, only_result)?.array(length));
        }
        let is_variadic = parts.last() == Some(&"...");
        let listed = parts.iter().filter(|part| !only_result && !matches!(**part, "..." | "void"));
        let parameters =
            listed.map(|part| self.parse_type(part, scope).ok().map(|ty| CType { is_const: false, ..ty }));
        let parameters = parameters.collect::<Option<_>>()?;
        // No function returns an array, so these lengths belong to what the result points to.
        let result = match rest.starts_with('[') && matches!(*ty.kind, Kind::Pointer(_)) {
            true => pointer_to_array(&self.read_suffixes(ty, rest, scope, false)?)?,
            false => ty,
        };
        let is_const = rest.starts_with(" const");
        Some(CType { is_const, ..CType::new(Kind::Function { result, parameters, is_variadic }) })
    }
}

#[cfg(test)]
mod tests {
    use super::split_brackets;

    #[test]
    fn brackets_split_at_their_own_commas_only() {
        let cases: [(&str, &[&str], &str); 6] = [
            ("<pair<int, int>, 3>::type", &["pair<int, int>", "3"], "::type"),
            ("<vector<vector<int> > > &", &["vector<vector<int> >"], " &"),
            ("<(4 > 2), 1 << 3, 2 < 3, (8 >> 1)>", &["(4 > 2)", "1 << 3", "2 < 3", "(8 >> 1)"], ""),
            ("((lambda at a (1), b.cu:3:5), int) const", &["(lambda at a (1), b.cu:3:5)", "int"], " const"),
            ("<',', auto (int) -> int>", &["','", "auto (int) -> int"], ""),
            ("()", &[], ""),
        ];
        for (text, parts, rest) in cases {
            assert_eq!(split_brackets(text), Some((parts.to_vec(), rest)), "{text}");
        }
        assert_eq!(split_brackets("<int"), None);
    }
}
