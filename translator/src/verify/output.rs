//! Compares what two programs printed.

use std::sync::LazyLock;

use regex_lite::Regex;

use super::Tolerance;
use crate::report::count;

const SHOWN_LINES: usize = 5;
const SHOWN_CHARACTERS: usize = 200;

/// Without a point or a signed exponent a number is a count or a checksum, and has to be exact.
static NUMBER: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"-?(\d+\.\d+|\d+|\.\d+)([eE][-+]\d+)?").expect("the pattern is valid"));

/// How the outputs agree, or where they do not.
pub fn compare(
    original: &[u8],
    port: &[u8],
    masks: &[Regex],
    tolerance: Tolerance,
) -> Result<String, String> {
    let [original, port] =
        [original, port].map(|text| Vec::from_iter(text.split_inclusive(|&byte| byte == b'\n')));
    let pairs =
        (0..original.len().max(port.len())).map(|index| (index + 1, original.get(index), port.get(index)));
    let unequal: Vec<_> = pairs.filter(|(_, a, b)| a != b).collect();
    let agrees = |a: Option<&&[u8]>, b: Option<&&[u8]>| {
        a.zip(b).is_some_and(|(a, b)| lines_agree(a, b, masks, tolerance))
    };
    let different: Vec<_> = unequal.iter().filter(|(_, a, b)| !agrees(*a, *b)).collect();
    if different.is_empty() {
        let loosely = format!(", {} of them within the tolerance or masks", unequal.len());
        return Ok(format!(
            "the same in {}{}",
            count(original.len(), "line"),
            if unequal.is_empty() { "" } else { &loosely }
        ));
    }
    let examples = different.iter().take(SHOWN_LINES).map(|(number, a, b)| {
        let alike = a.zip(*b).map_or(0, |(a, b)| a.iter().zip(*b).take_while(|(a, b)| a == b).count());
        let skipped = if alike < SHOWN_CHARACTERS { 0 } else { alike - SHOWN_CHARACTERS / 2 };
        let [a, b] = [a, b].map(|line| line.map_or("(the output has ended)".into(), |it| shown(it, skipped)));
        format!("\n  line {number}\n    original: {a}\n    port:     {b}")
    });
    Err(count(different.len(), "line") + &examples.collect::<String>())
}

/// A line without its first bytes, in which every difference can be seen.
fn shown(line: &[u8], skipped: usize) -> String {
    let (line, end) = line.strip_suffix(b"\n").map_or((line, " (no line break)"), |line| (line, ""));
    let line = String::from_utf8_lossy(line.get(skipped..).unwrap_or_default());
    let visible = |c: char| if c.is_control() { c.escape_debug().to_string() } else { c.into() };
    let start = if skipped > 0 { "..." } else { "" };
    format!("{start}{}{end}", line.chars().take(SHOWN_CHARACTERS).map(visible).collect::<String>())
}

/// The text without a byte-order mark, and with LF at the end of every line.
pub fn with_plain_lines(text: &[u8]) -> Vec<u8> {
    let lines =
        text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(text).split_inclusive(|&byte| byte == b'\n');
    let plain = lines.map(|line| line.strip_suffix(b"\r\n").or(line.strip_suffix(b"\n")).unwrap_or(line));
    plain.flat_map(|line| line.iter().chain(b"\n")).copied().collect()
}

/// Whether two unequal lines differ only in what is masked, in close floats, and in the padding around those.
fn lines_agree(original: &[u8], port: &[u8], masks: &[Regex], tolerance: Tolerance) -> bool {
    // Escaped where it is not UTF-8, so that no two bytes read alike.
    let text =
        |bytes: &[u8]| str::from_utf8(bytes).map_or_else(|_| bytes.escape_ascii().to_string(), String::from);
    let masked = |text: &String| {
        masks.iter().fold(text.clone(), |text, mask| mask.replace_all(&text, "\0").into_owned())
    };
    let (whole_a, whole_b) = (text(original), text(port));
    let (a, b) = (masked(&whole_a), masked(&whole_b));
    let [numbers_a, numbers_b] =
        [&a, &b].map(|text| Vec::from_iter(NUMBER.find_iter(text).map(|it| it.as_str())));
    let words =
        |text: &str| Vec::from_iter(NUMBER.replace_all(text, " \0 ").split_whitespace().map(String::from));
    let are_close = |(a, b): (&&str, &&str)| {
        let is_float = [a, b].iter().any(|number| number.contains(['.', 'e', 'E']));
        a == b || is_float && a.parse().ok().zip(b.parse().ok()).is_some_and(|(a, b)| tolerance.accepts(a, b))
    };
    (numbers_a != numbers_b || a != whole_a)
        && numbers_a.len() == numbers_b.len()
        && numbers_a.iter().zip(&numbers_b).all(are_close)
        && words(&a) == words(&b)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn floats_have_a_tolerance_and_nothing_else_has() {
        let (masks, tolerance) =
            ([Regex::new(r"[\d.]+ ms").unwrap()], Tolerance { relative: 1e-4, absolute: 1e-6 });
        let agree = |a: &[u8], b: &[u8]| compare(a, b, &masks, tolerance).is_ok();
        assert!(agree(b"sum=1000.01, 1e-09\n", b"sum=1000.02, 0\n"));
        assert!(agree(b"x  0.000000\n", b"x -0.000000\n"));
        assert!(agree(b"took  9.5 ms\n", b"took 12.25 ms\n"));
        assert!(!agree(b"sum=1.01\n", b"sum=1.02\n"));
        assert!(!agree(b"count 1000000.\n", b"count 1000001.\n"));
        assert!(!agree(b"1.5\n", b"nan\n"));
        assert!(!agree(b"a b\n", b"a  b\n"));
        assert!(!agree(b"PASS in 1 ms\n", b"FAIL in 1 ms\n"));
        assert!(!agree(b"\xff 1.00000\n", b"\xfe 1.00001\n"));
        assert!(!agree(b"a\n", b"a\nb\n"));
    }

    #[test]
    fn a_difference_is_shown_even_if_it_is_invisible_or_far_out() {
        let report = |a: &str, b: &str| {
            compare(a.as_bytes(), b.as_bytes(), &[], Tolerance { relative: 0.0, absolute: 0.0 }).unwrap_err()
        };
        assert!(report("a\r\n", "a").ends_with("original: a\\r\n    port:     a (no line break)"));
        let long = "x".repeat(500);
        assert!(report(&format!("{long}a\n"), &format!("{long}b\n")).contains("xa\n    port:     ...x"));
    }
}
