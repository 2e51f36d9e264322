//! Times on a GPU's own clock: an event before and after each operation, read long after.

use std::collections::BTreeMap;

use super::Span;
use crate::driver::{CUevent, CUstream, Context, Owned, call};
use crate::error::Result;
use crate::schedule::lock;

/// Finished operations are looked for once this many are waiting.
const BATCH: usize = 1024;

#[derive(Default)]
pub(super) struct Timers {
    /// In the order of issue.
    waiting: Vec<(Span, Owned<CUevent>, Owned<CUevent>)>,
    /// How many were unfinished at the last look.
    left: usize,
    /// For each device, a reached event and its time. It moves on, as the driver's times have 24 bits.
    origins: BTreeMap<usize, (Owned<CUevent>, f64)>,
}

pub(super) fn time(span: Span, stream: CUstream, issue: impl FnOnce() -> Result<()>) -> Result<()> {
    let (tracer, device) = (span.tracer, span.device);
    let Some(context) = device.gpu().map(|gpu| gpu.context()).transpose()? else { return issue() };
    if let std::collections::btree_map::Entry::Vacant(origin) =
        lock(&tracer.gpu).origins.entry(device.ordinal)
    {
        origin.insert((reached_event(context)?, tracer.now()));
    }
    let start = Owned::recorded(context, stream, true)?;
    issue()?;
    let end = Owned::recorded(context, stream, true)?;
    let mut timers = lock(&tracer.gpu);
    timers.waiting.push((span, start, end));
    if timers.waiting.len() >= BATCH + 2 * timers.left {
        timers.collect();
        context.enter()?;
    }
    Ok(())
}

fn reached_event(context: Context) -> Result<Owned<CUevent>> {
    let stream = Owned::stream(context, true, 0)?;
    let event = Owned::recorded(context, stream.handle, true)?;
    // SAFETY: the event is live.
    unsafe { call!(context.driver(), cuEventSynchronize(event.handle)) }?;
    Ok(event)
}

impl Timers {
    /// Writes the spans that have finished. Those of a GPU that cannot answer are dropped.
    pub fn collect(&mut self) {
        // Asking from the newest back, whatever a finished operation waited for is found finished too.
        let answers: Vec<_> = self.waiting.iter().rev().map(|(_, _, end)| is_pending(end)).collect();
        for ((span, start, end), is_pending) in
            std::mem::take(&mut self.waiting).into_iter().zip(answers.iter().rev())
        {
            if *is_pending {
                self.waiting.push((span, start, end));
            } else if let Some(origin) = self.origins.get_mut(&span.device.ordinal)
                && let (Ok(since), Ok(length)) = (micros(&origin.0, &start), micros(&start, &end))
            {
                let time = origin.1 + since;
                span.write(time, time + length);
                if since > 1e6 {
                    *origin = (start, time);
                }
            }
        }
        self.left = self.waiting.len();
    }
}

fn is_pending(event: &Owned<CUevent>) -> bool {
    // SAFETY: the event is live.
    let answer =
        event.context.enter().and_then(|driver| unsafe { call!(driver, cuEventQuery(event.handle)) });
    answer.is_err_and(|error| error.code() == crate::Code::NOT_READY)
}

fn micros(from: &Owned<CUevent>, to: &Owned<CUevent>) -> Result<f64> {
    let (driver, mut millis) = (to.context.enter()?, 0.0);
    // SAFETY: the events are live, and the pointer is to a live number.
    unsafe { call!(driver, cuEventElapsedTime(&mut millis, from.handle, to.handle)) }?;
    Ok(f64::from(millis) * 1e3)
}
