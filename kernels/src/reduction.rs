//! Reductions of a range, and of its segments.
//!
//! `combine` must be associative and commutative. The order depends only on the length and the kind of
//! device, so a sum of floats is the same in every run.

use cuport::prelude::*;
use cuport::{Closure, DeviceData};

use crate::plan::{BLOCK, Chunks, is_gpu};
use crate::span::Scratch;
use crate::{Span, block_reduce};

/// Loads that a thread has in flight.
const BATCH: usize = 16;

/// Combines all elements, and waits for the result; none if there are none.
#[track_caller]
pub fn reduce<T, F>(source: impl Into<Span<T>>, combine: Closure<impl DeviceData, F>) -> Result<Option<T>>
where
    T: Device,
    F: Fn(T, T) -> T + Copy + 'static,
{
    let _line = cuport::CallSite::enter();
    let source = source.into();
    if source.len == 0 {
        return Ok(None);
    }
    let result = Buffer::<T>::zeroed_on(&Stream::current()?, 1)?;
    reduce_into(source, &result, None, combine)?;
    Ok(result.to_vec()?.pop())
}

/// The sum of the elements. Integers wrap.
#[track_caller]
pub fn sum<T: Number>(source: impl Into<Span<T>>) -> Result<T> {
    Ok(reduce(source, closure!(|a: T, b: T| a + b))?.unwrap_or(zeroed()))
}

/// The least element; none if there are none. NaNs are passed over, as by `f32::min`.
#[track_caller]
pub fn min<T: Number>(source: impl Into<Span<T>>) -> Result<Option<T>> {
    reduce(source, closure!(|a: T, b: T| a.min(b)))
}

/// The greatest element; none if there are none. NaNs are passed over, as by `f32::max`.
#[track_caller]
pub fn max<T: Number>(source: impl Into<Span<T>>) -> Result<Option<T>> {
    reduce(source, closure!(|a: T, b: T| a.max(b)))
}

/// Combines `initial` and all elements into the one element of `result`, without waiting.
/// If there is nothing to combine, `result` stays as it is.
#[track_caller]
pub fn reduce_into<T, F>(
    source: impl Into<Span<T>>,
    result: impl Into<Span<T>>,
    initial: Option<T>,
    combine: Closure<impl DeviceData, F>,
) -> Result<()>
where
    T: Device,
    F: Fn(T, T) -> T + Copy + 'static,
{
    transform_reduce_into(source, result, initial, unchanged::<T>(), combine)
}

/// Like [`reduce_into`], for a function of each element.
#[track_caller]
pub fn transform_reduce_into<S, T, M, F>(
    source: impl Into<Span<S>>,
    result: impl Into<Span<T>>,
    initial: Option<T>,
    function: Closure<impl DeviceData, M>,
    combine: Closure<impl DeviceData, F>,
) -> Result<()>
where
    S: Device,
    T: Device,
    M: Fn(S) -> T + Copy + 'static,
    F: Fn(T, T) -> T + Copy + 'static,
{
    let _line = cuport::CallSite::enter();
    let (source, result) = (source.into(), result.into().expect("result", 1)?.start);
    let len = source.count()?;
    let chunks = Chunks::of(len)?;
    if chunks.count == 1 {
        return chunks.launch(reduce_chunks(source.start, len, len, result, initial, function, combine));
    }
    let scratch = Scratch::<T>::new(chunks.count as usize)?;
    let (partials, count) = (scratch.span.start, chunks.count);
    chunks.launch(reduce_chunks(source.start, len, chunks.len, partials, None, function, combine))?;
    reduce_chunks(partials, count, count, result, initial, unchanged::<T>(), combine)
        .launch(1, chunks.threads)
}

/// Sets `results[i]` to the combination of `initial` and `source[offsets[i]..offsets[i + 1]]`.
///
/// Offsets that fall or that pass the source's end are a fault. Each segment gets one block.
#[track_caller]
pub fn segmented_reduce<T, F>(
    source: impl Into<Span<T>>,
    offsets: impl Into<Span<u32>>,
    results: impl Into<Span<T>>,
    initial: T,
    combine: Closure<impl DeviceData, F>,
) -> Result<()>
where
    T: Device,
    F: Fn(T, T) -> T + Copy + 'static,
{
    let _line = cuport::CallSite::enter();
    let (source, results) = (source.into(), results.into());
    let offsets = offsets.into().expect("offsets", results.len + 1)?;
    let (len, segments) = (source.count()?, results.count()?);
    if segments == 0 {
        return Ok(());
    }
    let threads = if is_gpu()? { (len / segments).next_power_of_two().clamp(WARP_SIZE, BLOCK) } else { 1 };
    reduce_segments(source.start, len, offsets.start, results.start, initial, combine)
        .launch(segments, threads)
}

fn unchanged<T: Device>() -> Closure<impl DeviceData, impl Fn(T) -> T + Copy> {
    closure!(|value: T| value)
}

/// Gives thread 0 the combination of the elements from `start` to `end`, of which there must be one.
#[device]
fn reduce_range<T: Device>(
    start: u32,
    end: u32,
    load: impl Fn(u32) -> T,
    combine: impl Fn(T, T) -> T + Copy,
) -> T {
    let threads = block_dim().x;
    let first = start + thread_idx().x;
    let mut value: T = zeroed();
    let mut next = first;
    while next + (BATCH as u32 - 1) * threads < end {
        let mut batch: [T; BATCH] = zeroed();
        #[unroll]
        for item in 0..BATCH {
            batch[item] = load(next + item as u32 * threads);
        }
        let mut part = batch[0];
        #[unroll]
        for item in 1..BATCH {
            part = combine(part, batch[item]);
        }
        value = if next == first { part } else { combine(value, part) };
        next += BATCH as u32 * threads;
    }
    while next < end {
        value = if next == first { load(next) } else { combine(value, load(next)) };
        next += threads;
    }
    if threads == 1 { value } else { block_reduce(value, (end - start).min(threads), combine) }
}

#[kernel]
fn reduce_chunks<S: Device, T: Device>(
    source: Ptr<S>,
    len: u32,
    chunk: u32,
    results: PtrMut<T>,
    initial: Option<T>,
    function: impl Fn(S) -> T + Copy,
    combine: impl Fn(T, T) -> T + Copy,
) {
    let start = block_idx().x * chunk;
    let mut result = initial;
    if start < len {
        let value = reduce_range(start, len.min(start + chunk), |i: u32| function(source[i]), combine);
        result = Some(match initial {
            Some(first) if thread_idx().x == 0 => combine(first, value),
            _ => value,
        });
    }
    if let (Some(value), 0) = (result, thread_idx().x) {
        results[block_idx().x] = value;
    }
}

#[kernel]
fn reduce_segments<T: Device>(
    source: Ptr<T>,
    len: u32,
    offsets: Ptr<u32>,
    results: PtrMut<T>,
    initial: T,
    combine: impl Fn(T, T) -> T + Copy,
) {
    let segment = block_idx().x;
    let (start, end) = (offsets[segment], offsets[segment + 1]);
    assert!(start <= end && end <= len, "the offsets of segments must rise, and stay within the source");
    let value = if start < end { reduce_range(start, end, |i: u32| source[i], combine) } else { initial };
    if thread_idx().x == 0 {
        results[segment] = if start < end { combine(initial, value) } else { initial };
    }
}
