//! Joins the brackets of `kernel << < grid, block >> > ()`, which nvcc accepts and clang does not.

use std::io;
use std::path::{Path, PathBuf};

/// Writes a mended copy of each file that needs one, and gives the flags that make clang read those.
pub fn mend<'a>(files: impl Iterator<Item = &'a PathBuf>, prefix: &Path) -> io::Result<Vec<String>> {
    let mut flags = Vec::new();
    for (index, file) in files.enumerate() {
        let original = crate::project::read_source(file);
        let mended = joined(&original);
        if mended != original {
            let copy = format!("{}-{index}", prefix.display());
            std::fs::write(&copy, mended)?;
            flags.extend(
                ["-Xclang", "-remap-file", "-Xclang", &format!("{};{copy}", file.display())]
                    .map(String::from),
            );
        }
    }
    Ok(flags)
}

/// Only blanks move, so every other token keeps its offset.
pub fn joined(source: &[u8]) -> Vec<u8> {
    let mut text = source.to_vec();
    let (mut is_in_launch, mut is_in_string) = (false, false);
    for at in 0..source.len() {
        let (before, rest) = source.split_at(at);
        match rest[0] {
            b'"' if !before.ends_with(b"\\") && !before.ends_with(b"'") => is_in_string ^= true,
            b'\n' => is_in_string = false,
            b';' => is_in_launch = false,
            _ => {}
        }
        let Some(length) = three_brackets(rest).filter(|_| !is_in_string) else { continue };
        let opens = rest[0] == b'<' && !before.trim_ascii_end().ends_with(b"operator");
        let closes = rest[0] == b'>' && is_in_launch && rest[length..].trim_ascii_start().starts_with(b"(");
        if opens || closes {
            text[at..at + length].fill(b' ');
            text[at..at + 3].fill(rest[0]);
            is_in_launch = opens;
        }
    }
    text
}

/// The length of three equal angle brackets at the start, with the blanks between them.
fn three_brackets(text: &[u8]) -> Option<usize> {
    let bracket = *text.first().filter(|first| b"<>".contains(first))?;
    let marks = text.iter().enumerate().filter(|(_, byte)| !b" \t".contains(byte));
    marks.take_while(|(_, byte)| **byte == bracket).nth(2).map(|(at, _)| at + 1)
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_launches_are_joined() {
        let joined = |text: &str| String::from_utf8(super::joined(text.as_bytes())).unwrap();
        assert_eq!(joined("k<int> << < n >> 1, b >> > (x);"), "k<int> <<<  n >> 1, b >>>  (x);");
        for text in ["operator<< <T>(a, b);", "a<b<c<d> > >(x);", "puts(\"<< < >> > (\");", "k<<<1, 2>>>();"]
        {
            assert_eq!(joined(text), text);
        }
    }
}
