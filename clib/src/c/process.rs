//! The start and the end of a program.

use std::ffi::{CStr, CString};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::process::ExitStatusExt;
use std::sync::Mutex;

use cuport::memory::{FnPtr, PtrMut, sizeof};
use cuport::printf::Text;

use super::errno::or_errno;
use super::{channel, heap::allocate, string::strdup};
use crate::support::{checked, lock, os_string};

/// Ports pass large arrays by value where C builds them in place. Only pages in use cost memory.
const STACK_BYTES: usize = 1 << 29;

static EXIT_HANDLERS: Mutex<Vec<fn()>> = Mutex::new(Vec::new());

/// Runs C's `main` with the program's arguments, and exits with its result.
pub fn run(main: fn(i32, PtrMut<PtrMut<i8>>) -> i32) -> ! {
    // Rust ignores the signal, and `println!` would then panic where a C program ends quietly.
    // SAFETY: the default action runs no code of ours.
    unsafe { libc::signal(libc::SIGPIPE, libc::SIG_DFL) };
    let program = move || {
        let arguments: Vec<_> = std::env::args_os().map(|argument| strdup(argument.as_bytes())).collect();
        let argv = allocate((arguments.len() as u64 + 1) * sizeof::<PtrMut<i8>>()).cast::<PtrMut<i8>>();
        checked(argv.write_from(&arguments));
        exit(main(arguments.len() as i32, argv))
    };
    match std::thread::Builder::new().name("main".to_owned()).stack_size(STACK_BYTES).spawn(program) {
        // The thread only ends by a panic, which has printed its message.
        Ok(thread) => _ = thread.join(),
        Err(error) => eprintln!("cannot start the main thread: {error}"),
    }
    abort()
}

/// The program's arguments, its own name first.
pub fn arguments() -> Vec<&'static CStr> {
    let strings = std::env::args_os().filter_map(|argument| CString::new(argument.as_bytes()).ok());
    strings.map(|argument| &*Box::leak(argument.into_boxed_c_str())).collect()
}

/// C's `exit`: runs the handlers of [`atexit`], last first, and flushes every file.
pub fn exit(status: i32) -> ! {
    crate::cpp::thread_variables::destroy_thread_variables();
    let next_handler = || lock(&EXIT_HANDLERS).pop();
    while let Some(handler) = next_handler() {
        handler();
    }
    channel::flush_all();
    exit_now(status)
}

/// POSIX's `_exit`.
pub fn exit_now(status: i32) -> ! {
    std::process::exit(status)
}

/// C's `abort`, except that what was printed is not lost.
pub fn abort() -> ! {
    channel::flush_all();
    std::process::abort()
}

/// C's `atexit`.
pub fn atexit(handler: FnPtr<fn()>) -> i32 {
    lock(&EXIT_HANDLERS).push(handler.function());
    0
}

/// C's `system`.
pub fn system(command: impl Text) -> i32 {
    let ended = std::process::Command::new("/bin/sh").arg("-c").arg(os_string(command)).status();
    or_errno(ended).map_or(-1, ExitStatusExt::into_raw)
}

/// POSIX's `getpid`.
pub fn getpid() -> i32 {
    std::process::id() as i32
}

/// POSIX's `sysconf`.
pub fn sysconf(name: i32) -> i64 {
    // SAFETY: the call takes any number and touches no memory of ours.
    unsafe { libc::sysconf(name) }
}
