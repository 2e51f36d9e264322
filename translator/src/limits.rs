//! What bounds the memory that an input can claim. `docs/limits.md` states each limit.

use std::io;
use std::path::Path;
use std::process::Child;

use rustix::process::{Resource, getrlimit};

use crate::codes::Code;

/// The deepest nesting of objects and arrays in clang's JSON. A level of C++ takes two.
pub const MAX_TREE_NESTING: usize = 4000;

pub const MAX_CLANG_GIB: u64 = 2;

/// The translator recurses over syntax trees. Only the pages that it touches are ever committed.
const STACK_BYTES: u64 = 1 << 30;

/// The error for a limit that reading a file or a process has passed.
pub fn passed(cause: impl Into<String>) -> io::Error {
    io::Error::new(io::ErrorKind::QuotaExceeded, cause.into())
}

/// The kind of an error in reading.
pub fn code_of(error: &io::Error) -> Code {
    if error.kind() == io::ErrorKind::QuotaExceeded { Code::Limit } else { Code::Input }
}

/// The bytes of a regular file of at most so many MiB. A pipe or a device might never end.
pub fn read_file(path: &Path, mebibytes: u64) -> io::Result<Vec<u8>> {
    let metadata = path.metadata()?;
    if !metadata.is_file() {
        return Err(io::Error::other("it is not a regular file"));
    } else if metadata.len() > mebibytes << 20 {
        return Err(passed(format!("it is larger than the limit of {mebibytes} MiB")));
    }
    std::fs::read(path)
}

/// The same for UTF-8 text, without its byte-order mark.
pub fn read_text(path: &Path, mebibytes: u64) -> io::Result<String> {
    let text = String::from_utf8(read_file(path, mebibytes)?).map_err(|error| {
        let lines = error.as_bytes()[..error.utf8_error().valid_up_to()].split(|&byte| byte == b'\n');
        io::Error::other(format!("line {} is not UTF-8; save the file as UTF-8", lines.count()))
    })?;
    Ok(text.trim_start_matches('\u{feff}').to_owned())
}

/// What `ulimit -v` or `-d` allows. Both count the whole of a stack, touched or not.
fn memory_cap() -> u64 {
    [Resource::As, Resource::Data]
        .into_iter()
        .filter_map(|it| getrlimit(it).current)
        .min()
        .unwrap_or(u64::MAX)
}

/// The stack of a thread that translates.
pub fn stack_bytes() -> usize {
    STACK_BYTES.min(memory_cap() / 8) as usize
}

/// How many such threads may run. Their stacks get a quarter of a cap.
pub fn threads() -> usize {
    let fitting = memory_cap() / 4 / stack_bytes().max(1) as u64;
    std::thread::available_parallelism().map_or(1, |count| count.get()).min(fitting as usize)
}

/// Keeps macros or templates that expand without end from taking the machine's memory.
pub fn cap_memory(clang: &Child) {
    #[cfg(target_os = "linux")]
    {
        use rustix::process::{Pid, Rlimit, prlimit};
        let bytes = Some(memory_cap().min(MAX_CLANG_GIB << 30));
        // It fails only for a process that has ended.
        let _ =
            prlimit(Some(Pid::from_child(clang)), Resource::Data, Rlimit { current: bytes, maximum: bytes });
    }
}
