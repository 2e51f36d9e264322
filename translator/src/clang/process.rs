//! Runs one clang process within limits of time and output.

use std::io::{self, BufRead, BufReader, Read, Seek};
use std::process::{ChildStdout, Command, ExitStatus, Stdio};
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
    Stopped(io::Error),
}

/// What `command` prints, without its indentation.
pub fn run(command: Command) -> Result<Vec<u8>, Failure> {
    supervise(command).unwrap_or_else(|error| Err(Failure::Stopped(error)))
}

fn supervise(mut command: Command) -> io::Result<Result<Vec<u8>, Failure>> {
    // A file rather than a second pipe, which could fill up while the first is being read.
    let mut messages = tempfile::tempfile()?;
    let mut child =
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(messages.try_clone()?).spawn()?;
    limits::cap_memory(&child);
    let stdout = child.stdout.take().ok_or(io::ErrorKind::BrokenPipe)?;
    let (sender, receiver) = mpsc::channel();
    std::thread::spawn(move || sender.send(read_tree(Batches::of(stdout))));

    let tree = receiver
        .recv_timeout(Duration::from_secs(MAX_SECONDS))
        .unwrap_or_else(|_| Err(limits::passed(format!("it passed the limit of {MAX_SECONDS} s a file"))));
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
        return Err(limits::passed(format!("it ran out of memory, within the limit of {MAX_CLANG_GIB} GiB")));
    }
    if status.code().is_some() && lacks_only_bodies(&text) {
        return Ok(Ok(tree));
    }
    Ok(Err(Failure::Rejected(status, text)))
}

/// Our headers' templates need no body, but clang wants one when an argument is a function's own type.
///
/// It says so after the last declaration, so the tree is whole. The front end reports a body that is really missing.
fn lacks_only_bodies(messages: &str) -> bool {
    let mut errors = messages.lines().filter(|line| line.contains("error: ")).peekable();
    errors.peek().is_some() && errors.all(|line| line.ends_with("because its type does not have linkage"))
}

/// clang writes 4 KiB at a time, and waking the reader for each takes a fifth of the time. This lets the pipe fill.
struct Batches {
    pipe: ChildStdout,
    /// A pipe of the usual size would hold clang up during a pause.
    is_roomy: bool,
    is_drained: bool,
}

impl Batches {
    fn of(pipe: ChildStdout) -> Self {
        #[cfg(target_os = "linux")]
        let is_roomy = rustix::pipe::fcntl_setpipe_size(&pipe, 512 << 10).is_ok();
        #[cfg(not(target_os = "linux"))]
        let is_roomy = false;
        Batches { pipe, is_roomy, is_drained: false }
    }
}

impl Read for Batches {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.is_roomy && self.is_drained {
            std::thread::sleep(Duration::from_millis(1));
        }
        let length = self.pipe.read(buffer)?;
        self.is_drained = length < buffer.len();
        Ok(length)
    }
}

#[derive(PartialEq, Eq)]
enum Ending {
    Whole,
    TooDeep,
}

/// Most of what clang prints is indentation, and each position's including file. Both are dropped on the way in.
fn read_tree(output: impl Read) -> io::Result<(Vec<u8>, Ending)> {
    let mut reader = BufReader::with_capacity(1 << 16, output.take(MAX_TREE_GIB << 30));
    let (mut tree, mut includer_start, mut indent, mut start) = (Vec::new(), None, 0, 0);
    loop {
        let mut rest = reader.fill_buf()?;
        let length = rest.len();
        if length == 0 {
            break;
        }
        let full = |_| limits::passed("its syntax tree passes the limit of this process's memory");
        tree.try_reserve(length).map_err(full)?;
        loop {
            if tree.len() == start {
                let blanks = indentation(rest);
                (rest, indent) = (&rest[blanks..], indent + blanks);
                if indent > 2 * (MAX_TREE_NESTING + 8) && tree.starts_with(b"{") {
                    return Ok((tree, Ending::TooDeep));
                }
            }
            let Some(end) = memchr::memchr(b'\n', rest) else { break tree.extend_from_slice(rest) };
            tree.extend_from_slice(&rest[..=end]);
            if tree[start..] == *b"\"includedFrom\": {\n" && tree[..start].ends_with(b",\n") {
                includer_start = Some(start - 2);
            } else if let Some(comma) = includer_start.take_if(|_| tree[start] == b'}') {
                tree.drain(comma..=start);
            }
            (rest, indent, start) = (&rest[end + 1..], 0, tree.len());
        }
        reader.consume(length);
    }
    if reader.into_inner().limit() == 0 {
        return Err(limits::passed(format!(
            "the syntax tree passes the limit of {MAX_TREE_GIB} GiB of JSON"
        )));
    }
    Ok((tree, Ending::Whole))
}

fn indentation(text: &[u8]) -> usize {
    let whole = 8 * text.as_chunks().0.iter().take_while(|chunk| **chunk == [b' '; 8]).count();
    whole + text[whole..].iter().take_while(|byte| **byte == b' ').count()
}
