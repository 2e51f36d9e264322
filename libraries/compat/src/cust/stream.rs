//! Streams.

use cuport::StreamOptions;

use super::error::{CudaError, CudaResult, DropResult};
use super::event::Event;

super::flags!(StreamFlags { DEFAULT = 0, NON_BLOCKING = 1 });
super::flags!(StreamWaitEventFlags { DEFAULT = 0 });

type Callback<'a> = Box<dyn FnOnce(CudaResult<()>) + Send + 'a>;

#[derive(Debug)]
pub struct Stream(cuport::Stream);

impl Stream {
    /// As in cust, `NON_BLOCKING` is dropped: programs count on their blocking copies following this stream's work.
    pub fn new(flags: StreamFlags, priority: Option<i32>) -> CudaResult<Stream> {
        Stream::with_flags(flags - StreamFlags::NON_BLOCKING, priority)
    }

    pub(crate) fn with_flags(flags: StreamFlags, priority: Option<i32>) -> CudaResult<Stream> {
        let options = StreamOptions { non_blocking: !flags.is_empty(), priority: priority.unwrap_or(0) };
        Ok(Stream(cuport::Stream::with_options(options)?))
    }

    pub fn get_flags(&self) -> CudaResult<StreamFlags> {
        Ok(StreamFlags::from_bits_truncate(self.0.options().non_blocking.into()))
    }

    pub fn get_priority(&self) -> CudaResult<i32> {
        Ok(self.0.options().priority)
    }

    pub fn synchronize(&self) -> CudaResult<()> {
        Ok(self.0.synchronize()?)
    }

    /// The wait outlives the event that it consumes.
    pub fn wait_event(&self, event: Event, _: StreamWaitEventFlags) -> CudaResult<()> {
        Ok(self.0.wait(event.native())?)
    }

    pub fn add_callback<F: FnOnce() + Send + 'static>(&self, callback: Box<F>) -> CudaResult<()> {
        // SAFETY: it borrows nothing.
        unsafe { self.add_borrowing_callback(callback) }
    }

    /// What cust's `add_callback` allows, though nothing there keeps the borrowed values alive.
    ///
    /// # Safety
    ///
    /// What the callback borrows must live until it has run.
    pub unsafe fn add_borrowing_callback<F: FnOnce() + Send>(&self, callback: Box<F>) -> CudaResult<()> {
        let unless_failed = move |earlier: CudaResult<()>| earlier.map_or((), |()| callback());
        // SAFETY: the caller's promise.
        unsafe { self.call_back(Box::new(unless_failed)) }
    }

    /// # Safety
    ///
    /// What the callback borrows must live until it has run.
    pub(crate) unsafe fn call_back(&self, callback: Callback<'_>) -> CudaResult<()> {
        // SAFETY: only the lifetime changes, for which the caller vouches.
        let callback = unsafe { std::mem::transmute::<Callback<'_>, Callback<'static>>(callback) };
        Ok(self
            .0
            .add_callback(move |earlier| callback(earlier.map_err(|error| CudaError::from(error.code()))))?)
    }

    pub fn drop(_: Stream) -> DropResult<Stream> {
        Ok(())
    }

    /// The same stream, for cuport's own API.
    pub fn native(&self) -> &cuport::Stream {
        &self.0
    }
}
