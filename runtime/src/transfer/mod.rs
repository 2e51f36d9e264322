//! Copies and fills: their checks, and when they make the host wait.

mod copy;
mod fill;
mod region;
mod side;
mod slices;

pub(crate) use copy::Copy;
pub(crate) use fill::Fill;
pub use region::{Extent, Pitched};
pub(crate) use side::Side;
pub(crate) use slices::{download_slice, upload_slice};

use crate::device::DeviceState;
use crate::error::Result;
use crate::graph::{self, CaptureStatus};
use crate::memory::{Block, RawPtr, Space};
use crate::observe::Awaited;
use crate::stream::{Mark, Stream};

/// Which of CUDA's two forms of a call this is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Form {
    Blocking,
    Async,
}

/// `cudaMemcpy` and its kin. The call is done with pageable memory when it returns.
#[track_caller]
pub(crate) fn copy(
    target: Pitched,
    source: Pitched,
    extent: Extent,
    stream: &Stream,
    form: Form,
) -> Result<()> {
    stream.queue().device.check()?;
    let Some(mut copy) = Copy::new(target, source, extent)? else { return Ok(()) };
    let (to, from) = copy.spaces();
    let is_host = |space| !matches!(space, Space::Device | Space::Managed);
    let waits = match form {
        Form::Blocking => (to, from) != (Space::Device, Space::Device),
        // A GPU's driver stages pageable sources only on their way to device memory.
        Form::Async if !from.device_can_access() => to != Space::Device,
        Form::Async => !to.device_can_access() || is_host(to) && is_host(from),
    };
    if form == Form::Blocking {
        graph::refuse_on_stream(stream.queue(), "make a blocking copy on")?;
    }
    let is_captured = stream.capture_status() != CaptureStatus::None;
    if !waits && !from.device_can_access() && stream.queue().device.gpu().is_none() && !is_captured {
        copy.stage_source()?;
    }
    finish(stream.enqueue(copy.into_operation())?.filter(|_| waits))
}

/// Copies a block that nothing else has, which spares the CPU back end a second staging.
#[track_caller]
pub(crate) fn upload(target: RawPtr, staged: Block, stream: &Stream) -> Result<()> {
    let Some(copy) = Copy::from_staged(target, staged)? else { return Ok(()) };
    let waits = copy.spaces().0 != Space::Device;
    finish(stream.enqueue(copy.into_operation())?.filter(|_| waits))
}

/// `cudaMemset` and its kin. Even the blocking form does not wait for device memory.
#[track_caller]
pub(crate) fn fill(target: Pitched, byte: u8, extent: Extent, stream: &Stream, form: Form) -> Result<()> {
    stream.queue().device.check()?;
    let Some(fill) = Fill::new(target, byte, extent)? else { return Ok(()) };
    let waits = form == Form::Blocking && fill.space() != Space::Device;
    finish(stream.enqueue(fill.into_operation())?.filter(|_| waits))
}

#[track_caller]
fn finish(awaited: Option<Mark>) -> Result<()> {
    let Some(mark) = awaited else { return Ok(()) };
    Awaited::Transfer(&mark.queue).wait(|| Mark::wait_for_newest(std::slice::from_ref(&mark)));
    mark.queue.device.settle()
}

/// Zeroes memory that no work uses yet, and waits for that alone.
#[track_caller]
pub(crate) fn clear_unordered(device: &'static DeviceState, target: RawPtr, bytes: usize) -> Result<()> {
    if let Some(fill) = Fill::new(target.into(), 0, bytes.into())? {
        fill.into_operation().submit(device.service()?.queue())?.wait();
    }
    Ok(())
}

/// Copies outside the order of all the user's streams, and waits for that alone.
#[track_caller]
pub(crate) fn copy_unordered(
    device: &'static DeviceState,
    target: RawPtr,
    source: RawPtr,
    bytes: usize,
) -> Result<()> {
    match Copy::new(target.into(), source.into(), bytes.into())? {
        Some(copy) if device.gpu().is_none() => copy.run(),
        Some(copy) => copy.into_operation().submit(device.service()?.queue())?.wait(),
        None => {}
    }
    Ok(())
}
