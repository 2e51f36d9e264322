//! Signal handlers. A port's code may lock and allocate anywhere, so a thread of their own runs them.

use std::collections::BTreeMap;
use std::io::Read;
use std::os::fd::IntoRawFd;
use std::os::unix::net::UnixStream;
use std::sync::{Mutex, OnceLock};

use cuport::memory::FnPtr;

use super::errno::errno;
use crate::support::lock;

/// What a fault raises. A port stops with a message instead, so only `raise` reaches their handlers.
const FAULTS: [i32; 6] =
    [libc::SIGSEGV, libc::SIGBUS, libc::SIGFPE, libc::SIGILL, libc::SIGTRAP, libc::SIGABRT];

type Handler = FnPtr<fn(i32)>;

static HANDLERS: Mutex<BTreeMap<i32, Handler>> = Mutex::new(BTreeMap::new());

/// The descriptor that takes a signal's number to the thread.
static MAILBOX: OnceLock<Option<i32>> = OnceLock::new();

extern "C" fn post(number: i32) {
    let Some(&Some(mailbox)) = MAILBOX.get() else { return };
    // SAFETY: `write` may be called in a handler, and reads one live byte. The descriptor is never closed.
    unsafe { libc::write(mailbox, [number as u8].as_ptr().cast(), 1) };
}

fn start_thread() -> Option<i32> {
    let (sender, mut receiver) = UnixStream::pair().ok()?;
    sender.set_nonblocking(true).ok()?;
    let serve = move || {
        let mut number = [0];
        while receiver.read_exact(&mut number).is_ok() {
            raise_signal(number[0].into());
        }
    };
    std::thread::Builder::new().name("signals".to_owned()).spawn(serve).ok()?;
    Some(sender.into_raw_fd())
}

/// A signal's handler; null for its default action.
pub fn signal_handler(number: i32) -> FnPtr<fn(i32)> {
    lock(&HANDLERS).get(&number).copied().unwrap_or(FnPtr::null())
}

/// Gives a signal a handler, or with null its default action. Gives 0 or -1.
pub fn set_signal_handler(number: i32, handler: FnPtr<fn(i32)>) -> i32 {
    let action =
        if handler.is_null() { libc::SIG_DFL } else { post as extern "C" fn(i32) as libc::sighandler_t };
    // SAFETY: `post` only reads an atomic and calls `write`.
    let install = || unsafe { libc::signal(number, action) } != libc::SIG_ERR;
    let mut handlers = lock(&HANDLERS);
    if !(FAULTS.contains(&number) || MAILBOX.get_or_init(start_thread).is_some() && install()) {
        errno().write(libc::EINVAL);
        return -1;
    }
    handlers.remove(&number);
    handlers.extend((!handler.is_null()).then_some((number, handler)));
    0
}

/// C's `raise`.
pub fn raise_signal(number: i32) -> i32 {
    let handler = lock(&HANDLERS).get(&number).copied();
    let Some(handler) = handler else {
        // SAFETY: the calls take only numbers. Rust's own handler of faults would return to the program.
        return unsafe {
            libc::signal(number, libc::SIG_DFL);
            libc::raise(number)
        };
    };
    handler.function()(number);
    0
}
