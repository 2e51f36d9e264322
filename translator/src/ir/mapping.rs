//! Reads the syntax of a mapping, such as `cuda_malloc($out0, $1)`: its placeholders, and what it does with errors.

use super::texts;

/// One use of a placeholder.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Placeholder<'a> {
    /// Its letters: `out` in `$out1`.
    pub kind: &'a str,
    /// Its number, if it has one.
    pub number: Option<usize>,
}

impl<'a> Placeholder<'a> {
    /// The placeholder at the start of the text that follows a `$`.
    pub fn parse(text: &'a str) -> Self {
        let name = text.split(|c: char| !c.is_ascii_alphanumeric()).next().unwrap_or_default();
        let kind = name.trim_end_matches(|c: char| c.is_ascii_digit());
        Placeholder { kind, number: name[kind.len()..].parse().ok() }
    }
}

fn placeholders(mapping: &str) -> impl Iterator<Item = Placeholder<'_>> {
    mapping.split('$').skip(1).map(Placeholder::parse)
}

/// Whether a mapping has a placeholder of one of these kinds.
pub fn has(mapping: &str, kinds: &[&str]) -> bool {
    placeholders(mapping).any(|found| kinds.contains(&found.kind))
}

/// Whether a mapping takes the argument with this number as one of these kinds.
pub fn takes_as(mapping: &str, number: usize, kinds: &[&str]) -> bool {
    placeholders(mapping).any(|found| found.number == Some(number) && kinds.contains(&found.kind))
}

/// Whether a mapping evaluates the argument with this number at all.
pub fn takes(mapping: &str, number: usize) -> bool {
    placeholders(mapping).any(|found| match found.kind {
        "launch" => true,
        "T" | "C" => false,
        _ => found.number == Some(number),
    })
}

/// Whether a mapping names the object of its method in memory.
pub fn takes_this(mapping: &str) -> bool {
    has(mapping, &["this", "pthis"])
}

/// Whether a mapping is a place behind a pointer.
pub fn is_dereference(mapping: &str) -> bool {
    mapping.starts_with('*')
}

/// Whether a mapping is a statement under an attribute.
pub fn is_annotated(mapping: &str) -> bool {
    mapping.starts_with("#[")
}

/// Whether a mapping has a `?`, or an attribute that expands to one, as `after =` and `record =` do.
pub fn propagates(mapping: &str) -> bool {
    mapping.contains(")?") || mapping.ends_with('?') || is_annotated(mapping) && mapping.contains('=')
}

/// A mapping without what it does with its error at the end, and that ending.
pub fn split_handling(mapping: &str) -> (&str, &str) {
    let call = mapping.strip_suffix('?').or_else(|| mapping.strip_suffix(texts::IGNORED)).unwrap_or(mapping);
    mapping.split_at(call.len())
}

/// A mapping that ends the program where it had a `?`.
pub fn exiting(mapping: &str) -> String {
    let inner = mapping.replace(")?", ").or_exit()");
    inner.strip_suffix('?').map_or_else(|| inner.clone(), |call| format!("{call}.or_exit()"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_placeholder_is_matched_as_a_whole() {
        let mapping = "scan::<$T0>($out12, $s1, $outs)";
        assert!(takes_as(mapping, 12, &["out"]) && !takes_as(mapping, 1, &["out"]));
        assert!(takes(mapping, 1) && !takes(mapping, 0));
        assert!(has(mapping, &["outs"]) && !has(mapping, &["o"]));
    }
}
