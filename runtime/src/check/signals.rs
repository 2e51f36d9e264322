//! How a ported host function and the host order each other: one reads a variable that the other has written.
//!
//! A port has no `volatile` on the host, and its atomics and locks are cells too, so any variable may be a flag.
//! That a function happened to run early or late orders nothing, or it would hide races in some runs.

use std::cell::{Cell, RefCell};
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::SeqCst};

use super::order::Operation;
use super::{Manner, flags, host, streams};

/// A longer access is taken for data.
const MAX_FLAG_BYTES: usize = 64;

/// The number of an operation for each word, by a hash of its address. A collision can only hide a race.
struct Marks([AtomicU64; 1 << 16]);

impl Marks {
    fn of(&self, bytes: Range<usize>) -> impl Iterator<Item = &AtomicU64> {
        (bytes.start / 4..bytes.end.div_ceil(4)).map(|word| &self.0[(word ^ word >> 16) % self.0.len()])
    }

    fn raise(&self, bytes: Range<usize>, number: u64) {
        self.of(bytes)
            .filter(|mark| mark.load(SeqCst) < number)
            .for_each(|mark| _ = mark.fetch_max(number, SeqCst));
    }

    fn highest(&self, bytes: Range<usize>) -> u64 {
        self.of(bytes).map(|mark| mark.load(SeqCst)).max().unwrap_or(0)
    }
}

/// The newest function that had been enqueued when the host wrote the word.
static BY_HOST: Marks = Marks([const { AtomicU64::new(0) }; _]);
/// The newest function that has written it.
static BY_FUNCTIONS: Marks = Marks([const { AtomicU64::new(0) }; _]);

/// The newest function; 0 until there is one.
pub(super) static NEWEST: AtomicU64 = AtomicU64::new(0);
/// No older function has a signal that the host has yet to take. It changes under the lock of [`streams`].
pub(super) static OLDEST_OFFER: AtomicU64 = AtomicU64::new(u64::MAX);

thread_local! {
    /// The number of the function that this thread runs.
    static RUNNING: Cell<Option<u64>> = const { Cell::new(None) };
    /// That function, until it has written something.
    static SILENT: RefCell<Option<Arc<Operation>>> = const { RefCell::new(None) };
    /// A read is announced before it is made, so what it saw is only settled at the thread's next step.
    static LAST_READ: Cell<Range<usize>> = const { Cell::new(0..0) };
}

/// Runs a host function that reaches other threads only through cells.
pub(super) fn observe<T>(operation: Arc<Operation>, function: impl FnOnce() -> T) -> T {
    RUNNING.set(Some(operation.number));
    SILENT.set(Some(operation));
    let result = function();
    settle();
    RUNNING.set(None);
    SILENT.set(None);
    result
}

/// This thread is about to make an access, which `log` notes. A signal orders only what follows its read.
#[inline]
pub(super) fn access(address: usize, len: usize, manner: Manner, log: impl FnOnce()) {
    if NEWEST.load(SeqCst) == 0 {
        return log();
    }
    settle();
    log();
    if len <= MAX_FLAG_BYTES && (RUNNING.get().is_some() || host::is_host()) {
        if !matches!(manner, Manner::Write | Manner::VolatileWrite) {
            flags::note_read(address, len);
            receive(address..address + len);
            LAST_READ.set(address..address + len);
        }
        if manner.writes() {
            send(address..address + len);
        }
    }
}

/// Takes the signal that this thread's last read may have seen.
pub(super) fn settle() {
    receive(LAST_READ.take());
}

fn send(bytes: Range<usize>) {
    let Some(number) = RUNNING.get() else { return BY_HOST.raise(bytes, NEWEST.load(SeqCst)) };
    SILENT.take().inspect(streams::offer_signal);
    BY_FUNCTIONS.raise(bytes, number);
}

fn receive(bytes: Range<usize>) {
    if let Some(number) = RUNNING.get() {
        if BY_HOST.highest(bytes) >= number {
            flags::note_look();
        }
    } else {
        // Older functions count too, as several may add to one counter.
        let sender = BY_FUNCTIONS.highest(bytes);
        if sender >= OLDEST_OFFER.load(SeqCst) {
            streams::accept_signals(sender);
        }
    }
}
