//! Reads clang's JSON into an arena of nodes, borrowing its strings.

use std::borrow::Cow;

use super::{NodeData, Place, Position, Value};
use crate::limits::MAX_TREE_NESTING;

/// Why the text cannot be read.
pub enum ReadError {
    /// It is not what clang writes; the offset is in the JSON.
    Malformed(usize),
    /// The source nests too deeply at this file and line.
    TooDeep(String, u32),
}

impl ReadError {
    /// The cause, for the user.
    pub fn message(&self) -> String {
        match self {
            ReadError::Malformed(offset) => format!("clang's syntax tree is malformed at byte {offset}"),
            ReadError::TooDeep(..) => {
                format!("code nests more than {} levels deep; split the expression", MAX_TREE_NESTING / 2)
            }
        }
    }
}

type Read<T> = Result<T, ReadError>;

/// The nodes in document order, and the file names that their positions index.
pub fn read(text: &str) -> Read<(Vec<NodeData<'_>>, Vec<Cow<'_, str>>)> {
    let mut reader = Reader { text, at: 0, depth: 0, nodes: Vec::new(), files: Vec::new(), file: 0, line: 0 };
    reader.node(None)?;
    Ok((reader.nodes, reader.files))
}

struct Reader<'a> {
    text: &'a str,
    at: usize,
    depth: usize,
    nodes: Vec<NodeData<'a>>,
    files: Vec<Cow<'a, str>>,
    /// Clang leaves out a file or line that equals the last one it wrote.
    file: u32,
    line: u32,
}

impl<'a> Reader<'a> {
    fn malformed<T>(&self) -> Read<T> {
        Err(ReadError::Malformed(self.at))
    }

    fn peek(&mut self) -> u8 {
        let bytes = self.text.as_bytes();
        while self.at < bytes.len() {
            match bytes[self.at] {
                b' ' | b'\n' | b'\r' | b'\t' => self.at += 1,
                byte => return byte,
            }
        }
        0
    }

    fn eat(&mut self, byte: u8) -> bool {
        let found = self.peek() == byte;
        self.at += usize::from(found);
        found
    }

    fn expect(&mut self, byte: u8) -> Read<()> {
        if self.eat(byte) { Ok(()) } else { self.malformed() }
    }

    fn string(&mut self) -> Read<Cow<'a, str>> {
        self.expect(b'"')?;
        let (bytes, start) = (self.text.as_bytes(), self.at);
        let mut has_escapes = false;
        while self.at < bytes.len() {
            match bytes[self.at] {
                b'"' => {
                    self.at += 1;
                    if !has_escapes {
                        return Ok(Cow::Borrowed(&self.text[start..self.at - 1]));
                    }
                    let unescaped = serde_json::from_str::<String>(&self.text[start - 1..self.at]);
                    return unescaped.map(Cow::Owned).or_else(|_| self.malformed());
                }
                b'\\' => {
                    has_escapes = true;
                    self.at += 2;
                }
                _ => self.at += 1,
            }
        }
        self.malformed()
    }

    fn list(&mut self, open: u8, close: u8, mut item: impl FnMut(&mut Self) -> Read<()>) -> Read<()> {
        self.expect(open)?;
        self.depth += 1;
        if self.depth > MAX_TREE_NESTING {
            let file = self.files.get(self.file as usize).map(|name| name.to_string());
            return Err(ReadError::TooDeep(file.unwrap_or_default(), self.line));
        }
        if !self.eat(close) {
            item(self)?;
            while self.eat(b',') {
                item(self)?;
            }
            self.expect(close)?;
        }
        self.depth -= 1;
        Ok(())
    }

    fn object(&mut self, mut member: impl FnMut(&mut Self, &'a str) -> Read<()>) -> Read<()> {
        self.list(b'{', b'}', |reader| {
            let Cow::Borrowed(key) = reader.string()? else { return reader.malformed() };
            reader.expect(b':')?;
            member(reader, key)
        })
    }

    fn value(&mut self) -> Read<Value<'a>> {
        match self.peek() {
            b'"' => self.string().map(Value::Text),
            b'{' => {
                let mut members = Vec::new();
                self.object(|reader, key| reader.value().map(|value| members.push((key, value))))?;
                Ok(Value::Object(members.into()))
            }
            b'[' => {
                let mut items = Vec::new();
                self.list(b'[', b']', |reader| reader.value().map(|value| items.push(value)))?;
                Ok(Value::List(items.into()))
            }
            _ => self.bare().map(|text| Value::Text(Cow::Borrowed(text))),
        }
    }

    /// A number, `true`, `false` or `null`.
    fn bare(&mut self) -> Read<&'a str> {
        self.peek();
        let (bytes, start) = (self.text.as_bytes(), self.at);
        while self.at < bytes.len()
            && matches!(bytes[self.at], b'0'..=b'9' | b'a'..=b'z' | b'-' | b'+' | b'.')
        {
            self.at += 1;
        }
        if self.at == start { self.malformed() } else { Ok(&self.text[start..self.at]) }
    }

    fn number(&mut self) -> Read<u32> {
        self.bare()?.parse().or_else(|_| self.malformed())
    }

    fn place(&mut self) -> Read<Option<Place>> {
        let (mut offset, mut column, mut length) = (None, 0, 0);
        let (mut spelling, mut expansion) = (None, None);
        self.object(|reader, key| {
            match key {
                "offset" => offset = Some(reader.number()?),
                "col" => column = reader.number()?,
                "tokLen" => length = reader.number()?,
                "line" => reader.line = reader.number()?,
                "file" => reader.enter_file()?,
                "spellingLoc" => spelling = reader.place()?,
                "expansionLoc" => expansion = reader.place()?,
                _ => drop(reader.value()?),
            }
            Ok(())
        })?;
        if let (Some(spelling), Some(expansion)) = (spelling, expansion) {
            return Ok(Some(Place { spelling: spelling.spelling, expansion: expansion.expansion }));
        }
        Ok(offset.map(|offset| {
            let position = Position { file: self.file, offset, line: self.line, column, length };
            Place { spelling: position, expansion: position }
        }))
    }

    fn enter_file(&mut self) -> Read<()> {
        let name = self.string()?;
        let known = self.files.iter().position(|file| *file == name);
        self.file = known.unwrap_or(self.files.len()) as u32;
        if known.is_none() {
            self.files.push(name);
        }
        Ok(())
    }

    /// Turns `_Generic` and `__builtin_choose_expr` into parentheses around what they choose.
    fn settle_choice(&mut self, data: &mut NodeData<'a>, index: u32) {
        let says = |node: u32, key: &str, texts: &[&str]| {
            self.nodes[node as usize]
                .attributes
                .iter()
                .any(|it| it.0 == key && texts.contains(&it.1.as_text()))
        };
        let chosen = match (data.kind, &data.children[..]) {
            ("ChooseExpr", &[test, _, second]) if says(test, "value", &["0", "false"]) => Some(second),
            ("ChooseExpr", &[test, first, _]) if says(test, "value", &["1", "-1", "true"]) => Some(first),
            ("GenericSelectionExpr", cases) => {
                (cases.iter().find(|&&case| says(case, "selected", &["true"])))
                    .and_then(|&case| self.nodes[case as usize].children.last().copied())
            }
            _ => None,
        };
        let Some(chosen) = chosen else { return };
        let node = &mut self.nodes[chosen as usize];
        if node.kind == "OffsetOfExpr" && data.kind == "ChooseExpr" {
            // The member that the headers' `offsetof` puts beside it.
            node.children = data.children[2..].to_vec();
        }
        (node.parent, data.kind, data.children) = (Some(index), "ParenExpr", vec![chosen]);
    }

    fn node(&mut self, parent: Option<u32>) -> Read<u32> {
        let index = self.nodes.len() as u32;
        self.nodes.push(NodeData::default());
        let mut data = NodeData { parent, ..NodeData::default() };
        self.object(|reader, key| {
            match key {
                "id" => data.id = super::parse_id(&reader.string()?).unwrap_or(0),
                "kind" => {
                    let Cow::Borrowed(kind) = reader.string()? else { return reader.malformed() };
                    data.kind = kind;
                }
                "loc" => data.name_place = reader.place()?,
                "range" => reader.object(|reader, key| {
                    *(if key == "begin" { &mut data.begin } else { &mut data.end }) = reader.place()?;
                    Ok(())
                })?,
                "inner" | "array_filler" => {
                    data.has_filler |= key == "array_filler";
                    let children = &mut data.children;
                    reader.list(b'[', b']', |reader| {
                        reader.node(Some(index)).map(|node| children.push(node))
                    })?;
                }
                _ => data.attributes.push((key, reader.value()?)),
            }
            Ok(())
        })?;
        self.settle_choice(&mut data, index);
        // How `clang/mending` writes a `__shared__` that clang would refuse.
        let says_shared = |(key, value): &(&str, Value)| *key == "replacement" && value.as_text() == "shared";
        if data.kind == "DeprecatedAttr" && data.attributes.iter().any(says_shared) {
            data.kind = "CUDASharedAttr";
        }
        data.subtree_end = self.nodes.len() as u32;
        self.nodes[index as usize] = data;
        Ok(index)
    }
}
