//! Gives a port the layout of the user's own rustfmt, so that `cargo fmt` changes nothing.

use std::io;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use proc_macro2::{Delimiter, TokenStream, TokenTree};

use super::File;
use crate::diagnostic::Diagnostic;

/// The `rustfmt.toml` of a port.
pub const RUSTFMT_SETTINGS: &str = "max_width = 110\nuse_small_heuristics = \"Max\"\n";

const TIME_LIMIT: Duration = Duration::from_secs(60);

/// rustfmt's time doubles, or worse, with each long bracket inside another.
const DEEPEST_NESTING: usize = 7;
const LONG_BRACKET_TOKENS: usize = 5;

/// Formats the files of one program. If that fails they stay as they are, and the result is a note.
pub fn rustfmt(files: &mut [File]) -> Result<(), Diagnostic> {
    let texts = formatted(files).map_err(|error| {
        Diagnostic::general(format!(
            "rustfmt did not lay out the port ({error}); run `rustup component add rustfmt`, then `cargo fmt` there"
        ))
    })?;
    files.iter_mut().zip(texts).for_each(|(file, text)| file.text = text);
    Ok(())
}

fn formatted(files: &[File]) -> io::Result<Vec<String>> {
    let folder = tempfile::tempdir()?;
    std::fs::write(folder.path().join("rustfmt.toml"), RUSTFMT_SETTINGS)?;
    for file in files {
        let path = folder.path().join(&file.path);
        path.parent().map_or(Ok(()), std::fs::create_dir_all)?;
        std::fs::write(path, &file.text)?;
    }
    // rustfmt follows the `mod` lines of the crate root.
    let roots = files.iter().filter(|file| matches!(file.path.to_str(), Some("main.rs" | "lib.rs")));
    let mut child = Command::new(std::env::var_os("RUSTFMT").unwrap_or("rustfmt".into()))
        .args(["--edition", "2024"])
        .args(roots.map(|root| folder.path().join(&root.path)))
        .stdin(Stdio::null())
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()?;
    let start = Instant::now();
    let status = loop {
        match child.try_wait()? {
            Some(status) => break status,
            None if start.elapsed() > TIME_LIMIT => child.kill()?,
            None => std::thread::sleep(Duration::from_millis(2)),
        }
    };
    if !status.success() {
        return Err(io::Error::other(status.to_string()));
    }
    files.iter().map(|file| std::fs::read_to_string(folder.path().join(&file.path))).collect()
}

/// Whether rustfmt would take too long over some code, such as a long polynomial in Horner's form.
pub fn is_too_nested(code: TokenStream) -> bool {
    /// The number of tokens, and how deeply long brackets nest.
    fn measure(code: TokenStream) -> (usize, usize) {
        code.into_iter().fold((0, 0), |(length, depth), token| match token {
            TokenTree::Group(group) => {
                let (inner_length, inner_depth) = measure(group.stream());
                let counts = group.delimiter() != Delimiter::Brace && inner_length >= LONG_BRACKET_TOKENS;
                (length + inner_length + 2, depth.max(inner_depth + usize::from(counts)))
            }
            _ => (length + 1, depth),
        })
    }
    measure(code).1 > DEEPEST_NESTING
}
