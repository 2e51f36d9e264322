//! The streams that a thread uses without naming one.

use std::cell::RefCell;
use std::marker::PhantomData;
use std::sync::atomic::{AtomicBool, Ordering};

use super::Stream;
use crate::device::DeviceHandle;
use crate::error::Result;
use crate::schedule::Kind;

thread_local! {
    /// This thread's per-thread stream on each device that it has used one on.
    static PER_THREAD: RefCell<Vec<Stream>> = const { RefCell::new(Vec::new()) };
    /// The entered streams, innermost last, each with the number of its guard.
    static ENTERED: RefCell<Vec<(u64, Stream)>> = const { RefCell::new(Vec::new()) };
}

static DEFAULT_IS_PER_THREAD: AtomicBool = AtomicBool::new(false);

/// Makes each thread's own stream its default, as nvcc's `--default-stream per-thread` does.
pub fn use_per_thread_default_stream() {
    DEFAULT_IS_PER_THREAD.store(true, Ordering::Relaxed);
}

/// Keeps a stream current on this thread until it is dropped.
#[must_use = "the stream is current only while the guard lives"]
pub struct StreamGuard {
    number: u64,
    on_one_thread: PhantomData<*const ()>,
}

impl Stream {
    /// The current device's legacy default stream. Its work waits for all earlier work in blocking
    /// streams, and their later work waits for it.
    pub fn legacy() -> Result<Stream> {
        DeviceHandle::current()?.0.legacy()
    }

    /// This thread's own blocking stream on the current device.
    pub fn per_thread() -> Result<Stream> {
        let device = DeviceHandle::current()?;
        let find = |streams: &RefCell<Vec<Stream>>| {
            streams.borrow().iter().find(|it| it.device() == device).cloned()
        };
        match PER_THREAD.try_with(find) {
            Ok(Some(stream)) => Ok(stream),
            Ok(None) => {
                device.0.check()?;
                let stream = Stream::create(device.0, Kind::Blocking, 0)?;
                PER_THREAD.with_borrow_mut(|streams| streams.push(stream.clone()));
                Ok(stream)
            }
            // The thread is ending. The legacy stream still follows what its own stream was given.
            Err(_) => Stream::legacy(),
        }
    }

    /// Where launches and copies go that name no stream: the innermost [entered](Self::enter) stream,
    /// else the default stream: the legacy one, unless [`use_per_thread_default_stream`] was called.
    pub fn current() -> Result<Stream> {
        match entered() {
            Some(stream) => Ok(stream),
            None if DEFAULT_IS_PER_THREAD.load(Ordering::Relaxed) => Stream::per_thread(),
            None => Stream::legacy(),
        }
    }

    /// Makes this the thread's [current](Self::current) stream. Do not hold the guard across `await`.
    pub fn enter(&self) -> StreamGuard {
        let push = |entered: &RefCell<Vec<(u64, Stream)>>| {
            let mut entered = entered.borrow_mut();
            let number = entered.last().map_or(0, |(number, _)| number + 1);
            entered.push((number, self.clone()));
            number
        };
        StreamGuard { number: ENTERED.try_with(push).unwrap_or(0), on_one_thread: PhantomData }
    }
}

pub(crate) fn entered() -> Option<Stream> {
    ENTERED.try_with(|entered| entered.borrow().last().map(|(_, stream)| stream.clone())).ok().flatten()
}

impl Drop for StreamGuard {
    fn drop(&mut self) {
        let _ = ENTERED.try_with(|entered| entered.borrow_mut().retain(|(number, _)| *number != self.number));
    }
}
