//! The translator's threads: one with a stack for deep input, and workers for independent steps.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, OnceLock};

use crate::codes::Code;
use crate::diagnostic::Diagnostic;
use crate::limits;

/// The results of `step` for each of `0..count`, in order.
pub fn map<T: Send + Sync>(count: usize, step: impl Fn(usize) -> T + Sync) -> Vec<T> {
    let slots: Vec<OnceLock<T>> = (0..count).map(|_| OnceLock::new()).collect();
    let next = AtomicUsize::new(0);
    let work = || {
        loop {
            let index = next.fetch_add(1, Ordering::Relaxed);
            let Some(slot) = slots.get(index) else { break };
            slot.get_or_init(|| step(index));
        }
    };
    let workers = limits::threads().min(count);
    std::thread::scope(|scope| {
        for _ in 1..workers {
            // This thread does the share of any that cannot start.
            let _ = std::thread::Builder::new().stack_size(limits::stack_bytes()).spawn_scoped(scope, work);
        }
        work();
    });
    slots.into_iter().filter_map(OnceLock::into_inner).collect()
}

/// Frees large values side by side.
pub fn drop_all<T: Send>(values: Vec<T>) {
    let values: Vec<_> = values.into_iter().map(|value| Mutex::new(Some(value))).collect();
    map(values.len(), |index| drop(values[index].lock().map(|mut value| value.take())));
}

/// Runs work that recurses over its input. A panic in it becomes an error.
pub fn on_big_stack<T: Send>(
    work: impl FnOnce() -> Result<T, Vec<Diagnostic>> + Send,
) -> Result<T, Vec<Diagnostic>> {
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().name("translator".into()).stack_size(limits::stack_bytes());
        let running = thread
            .spawn_scoped(scope, work)
            .map_err(|error| Diagnostic::general(format!("cannot start the translator's thread: {error}")))?;
        running.join().map_err(|_| {
            Diagnostic::general("internal error in cuport; please report it with this input")
                .with_code(Code::Fault)
        })?
    })
}
