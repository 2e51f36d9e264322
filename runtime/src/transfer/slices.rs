//! Blocking copies that a GPU makes straight from or to a slice, with no block in between.

use std::any::TypeId;

use super::region::Region;
use crate::builtins::{Double2, Float2, Float3, Float4, Int2, Int4, Uchar4, Uint2, Uint4};
use crate::driver::{Driver, call};
use crate::error::Result;
use crate::memory::{RawPtr, Space};
use crate::stream::Stream;
use crate::{graph, observe};

/// Whether a `T` has the same bytes in Rust as in memory, none of them padding, and is valid for any.
fn is_plain<T: 'static>() -> bool {
    macro_rules! among {
        ($($ty:ty),*) => { $(TypeId::of::<T>() == TypeId::of::<$ty>())||* };
    }
    among!(i8, u8, i16, u16, i32, u32, i64, u64, isize, usize, f32, f64)
        || among!(Float2, Float3, Float4, Double2, Int2, Int4, Uint2, Uint4, Uchar4)
}

/// False if the values need staging instead.
pub(crate) fn upload_slice<T: 'static>(target: RawPtr, values: &[T], stream: &Stream) -> Result<bool> {
    let (host, bytes) = (values.as_ptr().expose_provenance() as u64, size_of_val(values));
    // SAFETY: the slice has no padding, and is borrowed until the call returns.
    Ok(is_plain::<T>()
        && unsafe { copy("copy's destination", target, bytes, stream, |device| (device, host)) }?)
}

/// False if the values need staging instead.
pub(crate) fn download_slice<T: 'static>(values: &mut [T], source: RawPtr, stream: &Stream) -> Result<bool> {
    let (host, bytes) = (values.as_mut_ptr().expose_provenance() as u64, size_of_val(values));
    // SAFETY: the slice is valid for any bytes, and is borrowed mutably until the call returns.
    Ok(is_plain::<T>() && unsafe { copy("copy's source", source, bytes, stream, |device| (host, device)) }?)
}

/// # Safety
///
/// Given the address of `memory`, `sides` gives the target and the source. The driver must be free to use `bytes`
/// at the other one until this returns.
unsafe fn copy(
    role: &str,
    memory: RawPtr,
    bytes: usize,
    stream: &Stream,
    sides: impl FnOnce(u64) -> (u64, u64),
) -> Result<bool> {
    let queue = stream.queue();
    if bytes == 0
        || queue.device.gpu().is_none()
        || memory.space() != Ok(Space::Device)
        || observe::is_active()
    {
        return Ok(false);
    }
    queue.device.check()?;
    let region = Region::new(role, memory.into(), bytes.into())?;
    graph::refuse_on_stream(queue, "make a blocking copy on")?;
    let (target, source) = sides(region.address);
    // SAFETY: the region lies in its allocation, and the stream has finished with the other side below.
    let issue =
        |driver: &Driver, stream| unsafe { call!(driver, cuMemcpyAsync(target, source, bytes, stream)) };
    let submitted = queue.submit(region.allocation.as_slice(), || (), issue);
    queue.synchronize().and(submitted)?;
    queue.device.settle().map(|()| true)
}
