//! The scan without barriers: each thread totals a chunk, the totals are scanned, and each thread
//! scans its chunk. It serves the CPU, segments and large elements.

use cuport::prelude::*;
use cuport::{Closure, DeviceData};

use crate::Span;
use crate::plan::{index, is_gpu, launch_each};
use crate::span::Scratch;

const GPU_CHUNK: u32 = 16;
const CPU_CHUNK: u32 = 1 << 15;

/// It is exclusive if there is an `initial`, and has one segment if `heads` is null.
pub fn scan_in_chunks<T, F>(
    source: Span<T>,
    heads: Span<bool>,
    target: Span<T>,
    initial: Option<T>,
    combine: Closure<impl DeviceData, F>,
) -> Result<()>
where
    T: Device,
    F: Fn(T, T) -> T + Copy + 'static,
{
    let (len, chunk) = (source.count()?, if is_gpu()? { GPU_CHUNK } else { CPU_CHUNK });
    // Nothing follows the last chunk, so it needs no total.
    let full = (len.saturating_sub(1) / chunk) as usize;
    let (scratch, has_heads) = (Scratch::<T>::new(full)?, Scratch::<bool>::new(full)?);
    let totals = scratch.span;
    if full > 0 {
        let kernel = total_chunks(
            source.start,
            heads.start,
            full as u32,
            chunk,
            totals.start,
            has_heads.span.start,
            combine,
        );
        launch_each(kernel, full)?;
        scan_in_chunks(totals, has_heads.span, totals, None, combine)?;
    }
    let kernel =
        scan_chunks(source.start, heads.start, target.start, len, chunk, initial, totals.start, combine);
    launch_each(kernel, len.div_ceil(chunk) as usize)
}

/// A chunk's total starts at its last head.
#[kernel]
fn total_chunks<T: Device>(
    source: Ptr<T>,
    heads: Ptr<bool>,
    chunks: u32,
    chunk: u32,
    totals: PtrMut<T>,
    has_heads: PtrMut<bool>,
    combine: impl Fn(T, T) -> T,
) {
    if index() < chunks {
        let (start, is_segmented) = (index() * chunk, !heads.is_null());
        let mut total: T = source[start];
        let mut has_head = is_segmented && heads[start];
        for i in start + 1..start + chunk {
            let is_head = is_segmented && heads[i];
            total = if is_head { source[i] } else { combine(total, source[i]) };
            has_head |= is_head;
        }
        totals[index()] = total;
        has_heads[index()] = has_head;
    }
}

#[kernel]
fn scan_chunks<T: Device>(
    source: Ptr<T>,
    heads: Ptr<bool>,
    target: PtrMut<T>,
    len: u32,
    chunk: u32,
    initial: Option<T>,
    totals: Ptr<T>,
    combine: impl Fn(T, T) -> T,
) {
    if index() as u64 * chunk as u64 >= len as u64 {
        return;
    }
    let (start, is_segmented) = (index() * chunk, !heads.is_null());
    let mut running: T = if start > 0 { totals[index() - 1] } else { zeroed() };
    for i in start..len.min(start + chunk) {
        let is_head = i == 0 || is_segmented && heads[i];
        let next = if is_head { source[i] } else { combine(running, source[i]) };
        target[i] = match initial {
            Some(first) if is_head => first,
            Some(first) => combine(first, running),
            None => next,
        };
        running = next;
    }
}
