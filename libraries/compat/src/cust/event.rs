//! Events.

use std::time::Duration;

use super::error::{CudaResult, DropResult};
use super::stream::Stream;

super::flags!(EventFlags { DEFAULT = 0, BLOCKING_SYNC = 1, DISABLE_TIMING = 2 });

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EventStatus {
    Ready,
    NotReady,
}

#[derive(Debug)]
pub struct Event(cuport::Event);

impl Event {
    pub fn new(flags: EventFlags) -> CudaResult<Event> {
        let is_timed = !flags.contains(EventFlags::DISABLE_TIMING);
        Ok(Event(if is_timed { cuport::Event::new() } else { cuport::Event::without_timing() }?))
    }

    pub fn record(&self, stream: &Stream) -> CudaResult<()> {
        Ok(stream.native().record(&self.0)?)
    }

    pub fn query(&self) -> CudaResult<EventStatus> {
        Ok(if self.0.query()? { EventStatus::Ready } else { EventStatus::NotReady })
    }

    pub fn synchronize(&self) -> CudaResult<()> {
        Ok(self.0.synchronize()?)
    }

    pub fn elapsed_time_f32(&self, start: &Event) -> CudaResult<f32> {
        Ok(self.0.millis_since(&start.0)? as f32)
    }

    pub fn elapsed(&self, start: &Event) -> CudaResult<Duration> {
        Ok(self.0.elapsed_since(&start.0)?)
    }

    pub fn drop(_: Event) -> DropResult<Event> {
        Ok(())
    }

    /// The same event, for cuport's own API.
    pub fn native(&self) -> &cuport::Event {
        &self.0
    }
}
