//! Reads the placeholders in the text of a mapping, such as `cuda_malloc($out0, $1)`.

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
