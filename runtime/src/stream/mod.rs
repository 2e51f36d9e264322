//! Streams: in-order queues of launches, copies and host functions.

mod current;
mod gpu_queue;
mod host_function;
mod interop;
mod notifier;
mod operation;
mod queue;

use std::fmt;
use std::sync::Arc;

pub(crate) use current::entered;
pub use current::{StreamGuard, use_per_thread_default_stream};
pub(crate) use gpu_queue::GpuEvent;
pub(crate) use host_function::{guarded, in_host_function};
pub(crate) use interop::no_gpu;
pub(crate) use operation::{Action, Operation};
pub(crate) use queue::{Engine, Mark, Queue, no_thread};

use crate::device::{DeviceHandle, DeviceState, refuse_in_host_function};
use crate::error::Result;
use crate::observe::Awaited;
use crate::schedule::Kind;
use crate::{allocation, graph};

/// An in-order queue of work on one device. Clones name the same stream.
///
/// Dropping the last clone does not wait: the work still runs, and `device_synchronize` covers it.
#[derive(Clone)]
pub struct Stream(Arc<Open>);

struct Open(Arc<Queue>);

/// How to make a stream.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct StreamOptions {
    /// Whether the stream stays out of the legacy default stream's ordering.
    pub non_blocking: bool,
    /// A hint to the GPU's scheduler; lower runs sooner. It is clamped to the device's range.
    pub priority: i32,
}

impl Stream {
    /// A blocking stream on the current device: it is ordered with the legacy default stream.
    pub fn new() -> Result<Stream> {
        Stream::with_options(StreamOptions::default())
    }

    /// A stream on the current device that is ordered with no other.
    pub fn non_blocking() -> Result<Stream> {
        Stream::with_options(StreamOptions { non_blocking: true, priority: 0 })
    }

    /// A stream on the current device.
    pub fn with_options(options: StreamOptions) -> Result<Stream> {
        let device = DeviceHandle::current()?;
        device.0.check()?;
        let (least, greatest) = device.priority_range()?;
        let kind = if options.non_blocking { Kind::NonBlocking } else { Kind::Blocking };
        Stream::create(device.0, kind, options.priority.min(least).max(greatest))
    }

    pub(crate) fn create(device: &'static DeviceState, kind: Kind, priority: i32) -> Result<Stream> {
        Ok(Stream(Arc::new(Open(Queue::open(device, kind, priority)?))))
    }

    pub(crate) fn queue(&self) -> &Arc<Queue> {
        &self.0.0
    }

    /// The device that runs the stream's work.
    pub fn device(&self) -> DeviceHandle {
        DeviceHandle(self.queue().device)
    }

    /// The options in effect.
    pub fn options(&self) -> StreamOptions {
        StreamOptions {
            non_blocking: self.queue().kind == Kind::NonBlocking,
            priority: self.queue().priority,
        }
    }

    /// Waits for the stream's work. The legacy default stream covers the blocking streams too.
    #[track_caller]
    pub fn synchronize(&self) -> Result<()> {
        let queue = self.queue();
        refuse_in_host_function()?;
        graph::refuse_on_stream(queue, "synchronize")?;
        Awaited::Stream(queue).wait(|| queue.synchronize())?;
        allocation::reclaim_in_passing();
        queue.device.settle()?;
        queue.device.health.take_failure(Some(queue.id))
    }

    /// Whether [`synchronize`](Self::synchronize) would return at once.
    pub fn query(&self) -> Result<bool> {
        let queue = self.queue();
        queue.device.check()?;
        graph::refuse_on_stream(queue, "query")?;
        let idle = !Awaited::Stream(queue).is_asked_too_soon() && queue.is_idle()?;
        if idle {
            Awaited::Stream(queue).is_over();
            queue.device.settle()?;
            queue.device.health.take_failure(Some(queue.id))?;
        }
        Ok(idle)
    }

    /// Submits `operation`; or captures it, and then there is nothing to wait for.
    pub(crate) fn enqueue(&self, operation: Operation) -> Result<Option<Mark>> {
        let queue = self.queue();
        queue.device.check()?;
        if graph::capture_operation(queue, &operation)? {
            Ok(None)
        } else {
            operation.submit(queue).map(Some)
        }
    }
}

impl Drop for Open {
    fn drop(&mut self) {
        graph::abandon_capture(&self.0);
        self.0.close();
    }
}

impl PartialEq for Stream {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Eq for Stream {}

impl fmt::Debug for Stream {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?} stream {} of {:?}", self.queue().kind, self.queue().id, self.device())
    }
}
