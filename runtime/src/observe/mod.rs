//! Tells the trace and the checks what streams and the host do. With both off, each hook is one test.

mod site;
mod work;

use std::sync::Arc;

pub use site::CallSite;
pub(crate) use site::{Site, site};
pub(crate) use work::{StreamName, Work, WorkKind};

use crate::allocation::Allocation;
use crate::device::DeviceState;
use crate::driver::{CUstream, Driver};
use crate::error::Result;
use crate::stream::{Action, Mark, Queue};
use crate::{check, trace};

#[inline]
pub(crate) fn is_active() -> bool {
    check::is_on() || trace::is_on()
}

/// [`Queue::submit`], observed. `action` is what the two closures carry out, if it is one.
pub(crate) fn submit(
    queue: &Arc<Queue>,
    work: Work,
    action: Option<&Action>,
    touched: &[Arc<Allocation>],
    on_cpu: impl FnOnce() + Send + 'static,
    on_gpu: impl FnOnce(&Driver, CUstream) -> Result<()>,
) -> Result<Mark> {
    let ticket = check::streams::enqueue(queue, work, action, touched);
    let span = trace::enqueue(queue, work);
    let (cpu_span, gpu_span) = if queue.device.gpu().is_some() { (None, span) } else { (span, None) };
    let on_cpu = move || {
        let timed = || match cpu_span {
            Some(span) => span.run(on_cpu),
            None => on_cpu(),
        };
        match ticket {
            Some(ticket) => ticket.run(timed),
            None => timed(),
        }
    };
    let on_gpu = |driver: &Driver, stream| match gpu_span {
        Some(span) => span.issue(stream, || on_gpu(driver, stream)),
        None => on_gpu(driver, stream),
    };
    match work.kind {
        WorkKind::Kernel | WorkKind::Graph => queue.submit_kernels(touched, on_cpu, on_gpu),
        _ => queue.submit(touched, on_cpu, on_gpu),
    }
}

/// The work that a record of an event stands for.
#[derive(Clone, Default)]
pub(crate) struct Moment(Option<Arc<(check::streams::Clock, trace::Sources)>>);

impl Moment {
    pub fn of(queue: &Arc<Queue>) -> Moment {
        Moment(is_active().then(|| Arc::new((check::streams::record(queue), trace::record(queue)))))
    }

    /// Notes that the later work of `queue` follows it.
    pub fn hold_back(&self, queue: &Arc<Queue>) {
        if let Some((clock, sources)) = self.0.as_deref() {
            check::streams::wait(queue, clock);
            trace::wait(queue, sources);
        }
    }

    pub fn clock(&self) -> Option<&check::streams::Clock> {
        self.0.as_deref().map(|(clock, _)| clock)
    }
}

/// What the host waits for, or finds finished.
#[derive(Clone, Copy)]
pub(crate) enum Awaited<'a> {
    Stream(&'a Queue),
    /// The copy or fill that the stream has just been given.
    Transfer(&'a Queue),
    Event(&'a Moment),
    Device(&'a DeviceState),
    Memory(&'a Allocation),
}

impl Awaited<'_> {
    /// Notes that the host has found it finished.
    pub fn is_over(self) {
        if check::is_on() {
            check::streams::host_follows(self);
        }
    }

    /// Whether the checks want a query to answer "not ready", so that their verdict does not depend on timing.
    pub fn is_asked_too_soon(self) -> bool {
        check::is_on() && check::streams::is_asked_too_soon(self)
    }

    /// Runs the host's wait for it.
    #[track_caller]
    pub fn wait<T>(self, wait: impl FnOnce() -> T) -> T {
        if !is_active() {
            return wait();
        }
        let name = match self {
            Awaited::Stream(_) => "wait for a stream",
            Awaited::Transfer(_) => "wait for a blocking copy",
            Awaited::Event(_) => "wait for an event",
            Awaited::Device(_) => "wait for the device",
            Awaited::Memory(_) => "wait for a buffer",
        };
        let result = trace::on_host("host", name, Some(site()), wait);
        self.is_over();
        result
    }
}

/// The end of the process.
pub(crate) fn finish() {
    trace::finish();
    check::finish();
}
