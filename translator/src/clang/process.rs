//! Runs one clang process within limits of time and output.

use std::io::{self, BufRead, BufReader, Read, Seek};
use std::process::{Command, ExitStatus, Stdio};
use std::sync::mpsc;
use std::time::Duration;

use crate::limits::{self, MAX_CLANG_GIB, MAX_TREE_NESTING};

const MAX_TREE_GIB: u64 = 4;
const MAX_MESSAGE_BYTES: u64 = 4 << 20;
const MAX_SECONDS: u64 = 300;

/// Why there is no tree.
pub enum Failure {
    /// clang ended with this status and these messages.
    Rejected(ExitStatus, String),
    /// clang could not be run to its end.
    Stopped(String),
}

/// What `command` prints, without its indentation.
pub fn run(command: Command) -> Result<Vec<u8>, Failure> {
    supervise(command).unwrap_or_else(|error| Err(Failure::Stopped(error.to_string())))
}

fn supervise(mut command: Command) -> io::Result<Result<Vec<u8>, Failure>> {
    // A file rather than a second pipe, which could fill up while the first is being read.
    let mut messages = tempfile::tempfile()?;
    let mut child =
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(messages.try_clone()?).spawn()?;
    limits::cap_memory(&child);
    let stdout = child.stdout.take().ok_or(io::ErrorKind::BrokenPipe)?;
    let (sender, receiver) = mpsc::channel();
    std::thread::spawn(move || sender.send(read_tree(stdout)));

    let tree = receiver
        .recv_timeout(Duration::from_secs(MAX_SECONDS))
        .unwrap_or_else(|_| Err(io::Error::other(format!("it passed the limit of {MAX_SECONDS} s a file"))));
    if !matches!(tree, Ok((_, Ending::Whole))) {
        let _ = child.kill();
    }
    let (status, (tree, ending)) = (child.wait()?, tree?);
    // The reader of a tree that is too deep stops at the same place, and names its line.
    if status.success() || ending == Ending::TooDeep {
        return Ok(Ok(tree));
    }
    let mut text = Vec::new();
    messages.rewind()?;
    messages.take(MAX_MESSAGE_BYTES).read_to_end(&mut text)?;
    let text = String::from_utf8_lossy(&text).into_owned();
    if ["LLVM ERROR: out of memory", "std::bad_alloc"].iter().any(|sign| text.contains(sign)) {
        return Err(io::Error::other(format!(
            "it ran out of memory, within the limit of {MAX_CLANG_GIB} GiB"
        )));
    }
    Ok(Err(Failure::Rejected(status, text)))
}

#[derive(PartialEq, Eq)]
enum Ending {
    Whole,
    TooDeep,
}

/// Most of what clang prints is indentation, and each position's including file. Both are dropped on the way in.
fn read_tree(output: impl Read) -> io::Result<(Vec<u8>, Ending)> {
    let mut reader = BufReader::with_capacity(1 << 16, output.take(MAX_TREE_GIB << 30));
    let (mut tree, mut includer_start, mut indent) = (Vec::new(), None, 0);
    loop {
        let buffered = reader.fill_buf()?;
        let (blanks, length) = (indentation(buffered), buffered.len());
        reader.consume(blanks);
        indent += blanks;
        if length == 0 {
            break;
        } else if blanks == length {
            continue;
        } else if std::mem::take(&mut indent) > 2 * (MAX_TREE_NESTING + 8) && tree.starts_with(b"{") {
            return Ok((tree, Ending::TooDeep));
        }
        if tree.capacity() - tree.len() < length {
            let full = |_| io::Error::other("its syntax tree passes the limit of this process's memory");
            tree.try_reserve(length).map_err(full)?;
        }
        let start = tree.len();
        reader.read_until(b'\n', &mut tree)?;
        if tree[start..] == *b"\"includedFrom\": {\n" && tree[..start].ends_with(b",\n") {
            includer_start = Some(start - 2);
        } else if let Some(comma) = includer_start.take_if(|_| tree[start] == b'}') {
            tree.drain(comma..=start);
        }
    }
    if reader.into_inner().limit() == 0 {
        return Err(io::Error::other(format!(
            "the syntax tree passes the limit of {MAX_TREE_GIB} GiB of JSON"
        )));
    }
    Ok((tree, Ending::Whole))
}

fn indentation(text: &[u8]) -> usize {
    let whole = 8 * text.as_chunks().0.iter().take_while(|chunk| **chunk == [b' '; 8]).count();
    whole + text[whole..].iter().take_while(|byte| **byte == b' ').count()
}
