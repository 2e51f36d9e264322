//! Joins a user's edits of a file with a new translation of it.

use diffy::{DiffOptions, Line};

const OPENING: &[u8] = b"<<<<<<< ours";
const CLOSING: &[u8] = b">>>>>>> theirs";

/// The merged text; as an error if it has conflict markers. Without a base, every difference is a conflict.
pub fn merge(base: Option<&[u8]>, ours: &[u8], theirs: &[u8]) -> Result<Vec<u8>, Vec<u8>> {
    let restored = |text: Vec<u8>| if has_crlf(ours) { with_crlf(&text) } else { text };
    let (ours, theirs) = (with_lf(ours), with_lf(theirs));
    match base {
        Some(base) => diffy::merge_bytes(&with_lf(base), &ours, &theirs).map(restored).map_err(restored),
        None => Err(restored(differences_marked(&ours, &theirs))),
    }
}

fn differences_marked(ours: &[u8], theirs: &[u8]) -> Vec<u8> {
    let whole = ours.len() + theirs.len();
    let patch = DiffOptions::new().set_context_len(whole).create_patch_bytes(ours, theirs);
    let lines: Vec<_> = patch.hunks().iter().flat_map(|hunk| hunk.lines()).collect();
    let is_shared = |line: &Line<'_, [u8]>| matches!(line, Line::Context(_));
    let mut text = Vec::new();
    for run in lines.chunk_by(|a, b| is_shared(a) == is_shared(b)) {
        let (mut removed, mut added) = (Vec::new(), Vec::new());
        for line in run {
            match line {
                Line::Context(line) => text.extend_from_slice(line),
                Line::Delete(line) => removed.extend_from_slice(line),
                Line::Insert(line) => added.extend_from_slice(line),
            }
        }
        if !is_shared(run[0]) {
            for part in [OPENING, &removed, b"=======", &added, CLOSING] {
                text.extend_from_slice(part);
                text.extend((!part.is_empty() && !part.ends_with(b"\n")).then_some(b'\n'));
            }
        }
    }
    text
}

/// The line, from 1, on which each conflict starts.
pub fn conflict_lines(text: &[u8]) -> impl Iterator<Item = u32> {
    (1..).zip(text.split(|&byte| byte == b'\n')).filter(|(_, line)| line.starts_with(OPENING)).map(|it| it.0)
}

fn has_crlf(text: &[u8]) -> bool {
    text.windows(2).any(|pair| pair == b"\r\n")
}

/// A checkout may have changed the line ends, which is no edit.
pub fn with_lf(text: &[u8]) -> Vec<u8> {
    let is_kept = |&(at, &byte): &(usize, &u8)| byte != b'\r' || text.get(at + 1) != Some(&b'\n');
    text.iter().enumerate().filter(is_kept).map(|(_, &byte)| byte).collect()
}

fn with_crlf(text: &[u8]) -> Vec<u8> {
    text.split(|&byte| byte == b'\n').collect::<Vec<_>>().join(&b"\r\n"[..])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn line_ends_are_the_users() {
        let merged = merge(Some(b"a\nb\nc\n"), b"A\r\nb\r\nc\r\n", b"a\nb\nC\n");
        assert_eq!(merged.unwrap(), b"A\r\nb\r\nC\r\n");
    }

    #[test]
    fn without_a_base_only_what_differs_is_marked() {
        let marked = merge(None, b"a\nmine\nb\nend", b"a\nb\nEND\n").unwrap_err();
        assert_eq!(
            str::from_utf8(&marked).unwrap(),
            "a\n<<<<<<< ours\nmine\n=======\n>>>>>>> theirs\nb\n<<<<<<< ours\nend\n=======\nEND\n>>>>>>> theirs\n"
        );
        assert_eq!(conflict_lines(&marked).collect::<Vec<_>>(), [2, 7]);
    }
}
