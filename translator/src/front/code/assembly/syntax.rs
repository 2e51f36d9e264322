//! The text of inline PTX, as blocks, declarations and instructions.

use std::sync::LazyLock;

use regex_lite::Regex;

#[derive(Debug, PartialEq)]
pub enum Operand<'t> {
    /// `%0`.
    Given(usize),
    /// One that the text declares, or one of the machine's, such as `laneid`.
    Register(&'t str),
    Int(i128),
    Single(f32),
    Double(f64),
    /// `[base + bytes]`.
    Address(Box<Operand<'t>>, i64),
    /// `{a, b}`.
    Vector(Vec<Operand<'t>>),
    /// `value|predicate`.
    Pair(Box<[Operand<'t>; 2]>),
}

#[derive(Debug, PartialEq)]
pub struct Instruction<'t> {
    /// The predicate after `@`, and the value at which the instruction runs.
    pub guard: Option<(&'t str, bool)>,
    /// The name, split at its dots.
    pub words: Vec<&'t str>,
    pub operands: Vec<Operand<'t>>,
}

#[derive(Debug, PartialEq)]
pub enum Statement<'t> {
    Open,
    Close,
    /// A type and names.
    Registers(&'t str, Vec<String>),
    Instruction(Instruction<'t>),
}

/// The most registers that `name<count>` declares.
const MAX_REGISTERS: usize = 1024;

pub fn without_comments(text: &str) -> String {
    static COMMENT: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"//[^\n]*|(?s)/\*.*?\*/").expect("the pattern is valid"));
    COMMENT.replace_all(text, " ").into_owned()
}

/// Each statement's text, and what it says if that is understood.
pub fn statements(text: &str) -> Vec<(&str, Option<Statement<'_>>)> {
    let mut all = Vec::new();
    for mut part in text.split(';').map(str::trim) {
        while let Some(rest) = part.strip_prefix(['{', '}']) {
            all.push((
                &part[..1],
                Some(if part.starts_with('{') { Statement::Open } else { Statement::Close }),
            ));
            part = rest.trim_start();
        }
        all.extend((!part.is_empty()).then(|| (part, statement(part))));
    }
    all
}

fn first_word(text: &str) -> (&str, &str) {
    let (word, rest) = text.split_at(text.find([' ', '\t', '\n', '\r', '{', '[', '%']).unwrap_or(text.len()));
    (word, rest.trim_start())
}

fn statement(text: &str) -> Option<Statement<'_>> {
    if let Some(declaration) = text.strip_prefix(".reg") {
        let (ty, list) = first_word(declaration.trim_start().strip_prefix('.')?);
        let mut names = Vec::new();
        for name in list.split(',').map(|name| name.trim().trim_start_matches('%')) {
            match name.strip_suffix('>').and_then(|it| it.split_once('<')) {
                Some((stem, count)) => {
                    let count = count.parse().ok().filter(|count| *count <= MAX_REGISTERS)?;
                    names.extend((0..count).map(|number| format!("{stem}{number}")));
                }
                None => names.push(name.to_owned()),
            }
        }
        return Some(Statement::Registers(ty, names));
    }
    let (guard, text) = match text.strip_prefix('@') {
        Some(rest) => {
            let (name, after) = first_word(rest.trim_start_matches(['!', '%']));
            (Some((name, !rest.starts_with('!'))), after)
        }
        None => (None, text),
    };
    let (name, rest) = first_word(text);
    Some(Statement::Instruction(Instruction {
        guard,
        words: name.split('.').collect(),
        operands: list(rest)?,
    }))
}

fn list(text: &str) -> Option<Vec<Operand<'_>>> {
    let mut is_inside = false;
    let ends_operand = |character| {
        is_inside = character == '{' || is_inside && character != '}';
        character == ',' && !is_inside
    };
    text.split(ends_operand).map(str::trim).filter(|part| !part.is_empty()).map(operand).collect()
}

fn integer(text: &str) -> Option<i128> {
    if let Some(magnitude) = text.strip_prefix('-') {
        return integer(magnitude.trim_start()).map(|value| -value);
    }
    let digits = text.trim_end_matches('U').to_ascii_lowercase();
    let prefixed =
        [("0x", 16), ("0b", 2)].iter().find_map(|(it, radix)| Some((digits.strip_prefix(it)?, *radix)));
    let (digits, radix) = prefixed.unwrap_or((&digits, if digits.starts_with('0') { 8 } else { 10 }));
    u64::from_str_radix(digits, radix).ok().map(i128::from)
}

fn operand(text: &str) -> Option<Operand<'_>> {
    let between = |open, close| text.strip_prefix(open)?.strip_suffix(close);
    if let Some(inside) = between('{', '}').filter(|inside| !inside.contains('{')) {
        return list(inside).map(Operand::Vector);
    }
    if let Some(inside) = between('[', ']').filter(|inside| !inside.contains('[')) {
        let (base, bytes) = inside.split_once('+').unwrap_or((inside, "0"));
        return Some(Operand::Address(
            Box::new(operand(base.trim())?),
            integer(bytes.trim())?.try_into().ok()?,
        ));
    }
    if let Some((value, predicate)) = text.split_once('|').filter(|(_, rest)| !rest.contains('|')) {
        return Some(Operand::Pair(Box::new([operand(value.trim())?, operand(predicate.trim())?])));
    }
    let name = text.trim_start_matches('%');
    Some(match text.as_bytes() {
        [b'%', b'0'..=b'9', ..] => Operand::Given(name.parse().ok()?),
        [b'0', b'f' | b'F', ..] => Operand::Single(f32::from_bits(u32::from_str_radix(&text[2..], 16).ok()?)),
        [b'0', b'd' | b'D', ..] => Operand::Double(f64::from_bits(u64::from_str_radix(&text[2..], 16).ok()?)),
        [b'0'..=b'9' | b'-', ..] if text.contains('.') => Operand::Double(text.parse().ok()?),
        [b'0'..=b'9' | b'-', ..] => Operand::Int(integer(text)?),
        _ => Operand::Register(name),
    })
}

#[cfg(test)]
mod tests {
    use super::Operand::*;
    use super::*;

    #[test]
    fn braces_are_blocks_before_a_name_and_vectors_after_it() {
        let read = statements("{ .reg .b32 t<2>; @!p st.v2.b32 [%1+-8], {t0, 010}; }");
        let operands = vec![Address(Box::new(Given(1)), -8), Vector(vec![Register("t0"), Int(8)])];
        let store = Instruction { guard: Some(("p", false)), words: vec!["st", "v2", "b32"], operands };
        let registers = Statement::Registers("b32", vec!["t0".into(), "t1".into()]);
        let wanted = [Statement::Open, registers, Statement::Instruction(store), Statement::Close];
        assert_eq!(read.into_iter().flat_map(|(_, statement)| statement).collect::<Vec<_>>(), wanted);
    }
}
