//! What a mapping declares about its function, so that no pass has to guess from its text.

use std::ops::Deref;

/// A fact about a library function. A header writes it before the Rust: `RUST("@ends exit($0)")`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mark {
    /// It never returns, and its Rust has the type `!`.
    Ends,
    /// It may end the program or throw, though the program is correct.
    Stops,
    /// It waits for other threads of its warp, block or grid.
    Collective,
    /// Device code may call it, and it depends on or changes more than its arguments show.
    Stateful,
    /// It asks for memory, or how much is left.
    Allocates,
    /// An atomic operation, whose numbers have the type that its first argument points to.
    Atomic,
    /// It leaves empty the object that it is given, and yields what that held.
    Takes,
    /// It joins its two operands, which may be any text.
    Joins,
    /// It compares its two operands, which may be any text.
    Compares,
    /// It writes its operand to a stream under that stream's settings, and a string may be any text.
    Puts,
    /// On a class: its Rust type has `elements` and `elements_mut`, which go from `begin` to `end`.
    Elements,
    /// On a class template: a container that has it as an argument calls the static members of its argument.
    Calls,
    /// It is the user's own, from `[api]`, and may do anything.
    Foreign,
}

const SPELLINGS: [(&str, Mark); 12] = [
    ("@ends ", Mark::Ends),
    ("@stops ", Mark::Stops),
    ("@collective ", Mark::Collective),
    ("@stateful ", Mark::Stateful),
    ("@allocates ", Mark::Allocates),
    ("@atomic ", Mark::Atomic),
    ("@takes ", Mark::Takes),
    ("@joins ", Mark::Joins),
    ("@compares ", Mark::Compares),
    ("@puts ", Mark::Puts),
    ("@elements ", Mark::Elements),
    ("@calls ", Mark::Calls),
];

/// The Rust that stands for a declaration. It dereferences to its text, without the marks.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Mapping {
    text: String,
    marks: u16,
}

impl Mapping {
    /// Reads a header's annotation. An unknown mark stays in the text, which is then no valid Rust.
    pub fn parse(annotation: &str) -> Mapping {
        let first =
            SPELLINGS.iter().find_map(|(spelling, mark)| Some((annotation.strip_prefix(spelling)?, *mark)));
        first.map_or_else(|| annotation.into(), |(rest, mark)| Mapping::parse(rest).marked(mark))
    }

    /// The mapping of a call that never happens.
    pub fn unreachable() -> Mapping {
        Mapping::from("unreachable!()").marked(Mark::Ends)
    }

    /// The same with one more mark.
    pub fn marked(self, mark: Mark) -> Mapping {
        Mapping { marks: self.marks | 1 << mark as u16, ..self }
    }

    /// Whether it has a mark.
    pub fn is(&self, mark: Mark) -> bool {
        self.marks & 1 << mark as u16 != 0
    }

    /// Other Rust for the same function.
    pub fn with_text(&self, text: String) -> Mapping {
        Mapping { text, marks: self.marks }
    }
}

impl<T: Into<String>> From<T> for Mapping {
    fn from(text: T) -> Mapping {
        Mapping { text: text.into(), marks: 0 }
    }
}

impl PartialEq<str> for Mapping {
    fn eq(&self, text: &str) -> bool {
        self.text == text
    }
}

impl Deref for Mapping {
    type Target = str;

    fn deref(&self) -> &str {
        &self.text
    }
}

/// Every string literal in the headers, read as a mapping.
#[cfg(test)]
pub fn mappings_in_headers() -> Vec<Mapping> {
    let literal = regex_lite::Regex::new(r#""((?:[^"\\\n]|\\.)*)""#).unwrap();
    let entries = walkdir::WalkDir::new(concat!(env!("CARGO_MANIFEST_DIR"), "/headers")).into_iter();
    let files = entries.map(Result::unwrap).filter(|entry| entry.file_type().is_file());
    let mappings =
        |text: String| Vec::from_iter(literal.captures_iter(&text).map(|it| Mapping::parse(&it[1])));
    files.flat_map(|file| mappings(std::fs::read_to_string(file.path()).unwrap())).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn marks_are_read_off_the_front() {
        let mapping = Mapping::parse("@stops @allocates grow($0)");
        assert_eq!(&*mapping, "grow($0)");
        assert_eq!(
            [Mark::Stops, Mark::Allocates, Mark::Ends].map(|mark| mapping.is(mark)),
            [true, true, false]
        );
    }

    #[test]
    fn the_headers_use_only_marks_that_exist_and_the_manual_lists_each() {
        let manual = include_str!("../../../docs/internals/mappings.md");
        assert!(SPELLINGS.iter().all(|(spelling, _)| manual.contains(&format!("| `{}` |", spelling.trim()))));
        assert_eq!(mappings_in_headers().iter().find(|mapping| mapping.starts_with('@')), None);
    }
}
