//! Scans. `combine` must be associative, and `target` is as long as `source` and may be the same.
//!
//! On a GPU a scan reads and writes each element once. Each block scans a tile, publishes the tile's
//! total, and takes its carry from the totals of the earlier tiles of its group. The last tile of a
//! group publishes the total of everything so far instead. So the order depends on the length alone,
//! and a sum of floats is the same in every run.

use cuport::prelude::*;
use cuport::{Closure, DeviceData};

use crate::plan::{BLOCK, is_gpu};
use crate::scan_chunks::scan_in_chunks;
use crate::span::Scratch;
use crate::warp::{Words, word_count};
use crate::{Span, block_reduce, block_scan};

/// The most elements of a thread. An odd number keeps the threads in different banks of shared memory.
const MAX_ITEMS: usize = 23;
/// The shared memory of a thread.
const THREAD_BYTES: u32 = 4 * MAX_ITEMS as u32;
const STAGE_VECTORS: usize = (BLOCK * THREAD_BYTES / 16) as usize;

/// Each thread reads the total of one earlier tile.
const GROUP: u32 = BLOCK;
/// Set beside each word of a published total.
const IS_READY: u64 = 1 << 32;

/// Sets each element of `target` to the combination of those of `source` up to it.
#[track_caller]
pub fn inclusive_scan<T, F>(
    source: impl Into<Span<T>>,
    target: impl Into<Span<T>>,
    combine: Closure<impl DeviceData, F>,
) -> Result<()>
where
    T: Device,
    F: Fn(T, T) -> T + Copy + 'static,
{
    let _line = cuport::CallSite::enter();
    scan(source.into(), target.into(), None, combine)
}

/// Sets each element of `target` to the combination of `initial` and those of `source` before it.
#[track_caller]
pub fn exclusive_scan<T, F>(
    source: impl Into<Span<T>>,
    target: impl Into<Span<T>>,
    initial: T,
    combine: Closure<impl DeviceData, F>,
) -> Result<()>
where
    T: Device,
    F: Fn(T, T) -> T + Copy + 'static,
{
    let _line = cuport::CallSite::enter();
    scan(source.into(), target.into(), Some(initial), combine)
}

/// An [`inclusive_scan`] that starts again at each element whose `heads` is set.
#[track_caller]
pub fn segmented_inclusive_scan<T, F>(
    source: impl Into<Span<T>>,
    heads: impl Into<Span<bool>>,
    target: impl Into<Span<T>>,
    combine: Closure<impl DeviceData, F>,
) -> Result<()>
where
    T: Device,
    F: Fn(T, T) -> T + Copy + 'static,
{
    let _line = cuport::CallSite::enter();
    let source = source.into();
    let (heads, target) =
        (heads.into().expect("heads", source.len)?, target.into().expect("target", source.len)?);
    scan_in_chunks(source, heads, target, None, combine)
}

/// An [`exclusive_scan`] that starts again at each element whose `heads` is set.
#[track_caller]
pub fn segmented_exclusive_scan<T, F>(
    source: impl Into<Span<T>>,
    heads: impl Into<Span<bool>>,
    target: impl Into<Span<T>>,
    initial: T,
    combine: Closure<impl DeviceData, F>,
) -> Result<()>
where
    T: Device,
    F: Fn(T, T) -> T + Copy + 'static,
{
    let _line = cuport::CallSite::enter();
    let source = source.into();
    let (heads, target) =
        (heads.into().expect("heads", source.len)?, target.into().expect("target", source.len)?);
    scan_in_chunks(source, heads, target, Some(initial), combine)
}

/// It is exclusive if there is an `initial`.
fn scan<T, F>(
    source: Span<T>,
    target: Span<T>,
    initial: Option<T>,
    combine: Closure<impl DeviceData, F>,
) -> Result<()>
where
    T: Device,
    F: Fn(T, T) -> T + Copy + 'static,
{
    let len = target.expect("target", source.len)?.count()?;
    let fits_a_tile = (1..=THREAD_BYTES.into()).contains(&sizeof::<T>());
    if len == 0 || !fits_a_tile || !is_gpu()? {
        return scan_in_chunks(source, Span::none(), target, initial, combine);
    }
    let tiles = len.div_ceil(BLOCK * items_per_thread::<T>());
    let totals = Scratch::<u64>::new((tiles * word_count::<T>()) as usize)?;
    totals.span.clear()?;
    scan_tiles(source.start, target.start, len, initial, totals.span.start, combine).launch(tiles, BLOCK)
}

/// For the sums that the other primitives take, which so share one kernel.
pub(crate) fn scan_counts(counts: Span<u32>, initial: Option<u32>) -> Result<()> {
    scan(counts, counts, initial, closure!(|a: u32, b: u32| a + b))
}

#[device]
fn items_per_thread<T: Device>() -> u32 {
    (THREAD_BYTES / (sizeof::<T>() as u32).max(4) - 1) | 1
}

#[device]
fn publish<T: Device>(totals: PtrMut<u64>, tile: u32, value: T) {
    let copy: Local<Words<T>> = Local::new(Words { value });
    #[unroll]
    for word in 0..word_count::<T>() {
        let bits = (copy.ptr().cast::<u32>() + word).read();
        write_volatile(totals + (tile * word_count::<T>() + word), IS_READY | bits as u64);
    }
}

/// Waits for an earlier tile, whose block has started since blocks start in order.
#[device]
fn published<T: Device>(totals: PtrMut<u64>, tile: u32) -> T {
    let copy: Local<Words<T>> = Local::zeroed();
    #[unroll]
    for word in 0..word_count::<T>() {
        let mut bits = 0u64;
        while bits < IS_READY {
            bits = read_volatile(totals + (tile * word_count::<T>() + word));
        }
        (copy.ptr().cast::<u32>() + word).write(bits as u32);
    }
    copy.ptr().read().value
}

/// The combination of all earlier tiles, for a tile that is not the first. `total` is the tile's own.
#[device]
fn carry_of<T: Device>(totals: PtrMut<u64>, total: T, combine: impl Fn(T, T) -> T + Copy) -> T {
    let carry: Shared<[T; 1]> = shared();
    let (tile, rank) = (block_idx().x, thread_idx().x);
    let first = (tile / GROUP * GROUP).max(1) - 1;
    let part: T = if first + rank < tile { published::<T>(totals, first + rank) } else { zeroed() };
    let earlier = block_reduce(part, tile - first, combine);
    if rank == 0 {
        carry[0] = earlier;
        if tile % GROUP == GROUP - 1 {
            publish(totals, tile, combine(earlier, total));
        }
    }
    sync_threads();
    carry[0]
}

#[kernel]
fn scan_tiles<T: Device>(
    source: Ptr<T>,
    target: PtrMut<T>,
    len: u32,
    initial: Option<T>,
    totals: PtrMut<u64>,
    combine: impl Fn(T, T) -> T + Copy,
) {
    let space: Shared<[Uint4; STAGE_VECTORS]> = shared();
    let stage = space.ptr().cast::<T>();
    let size = BLOCK * items_per_thread::<T>();
    let start = block_idx().x * size;
    if start + size <= len {
        scan_tile::<T, true, _>(source, target, stage, size, initial, totals, combine);
    } else {
        scan_tile::<T, false, _>(source, target, stage, len - start, initial, totals, combine);
    }
}

/// A full tile has code of its own, without a test for each element.
#[device]
fn scan_tile<T: Device, const IS_FULL: bool, F: Fn(T, T) -> T + Copy>(
    source: Ptr<T>,
    target: PtrMut<T>,
    stage: PtrMut<T>,
    count: u32,
    initial: Option<T>,
    totals: PtrMut<u64>,
    combine: F,
) {
    let (tile, rank, items) = (block_idx().x, thread_idx().x, items_per_thread::<T>());
    let start = tile * BLOCK * items;

    // Neighbours load neighbouring elements, and each thread then takes a row of the staged tile.
    let mut loaded: [T; MAX_ITEMS] = zeroed();
    #[unroll]
    for item in 0..items {
        let place = item * BLOCK + rank;
        loaded[item] = source[start + if IS_FULL { place } else { place.min(count - 1) }];
    }
    #[unroll]
    for item in 0..items {
        stage[item * BLOCK + rank] = loaded[item];
    }
    sync_threads();
    let row = rank * items;
    let mut row_total: T = stage[row];
    #[unroll]
    for item in 1..items {
        if IS_FULL || row + item < count {
            row_total = combine(row_total, stage[row + item]);
        }
    }

    let scanned = block_scan(row_total, (count + items - 1) / items, combine);
    let mut before = initial;
    if rank == 0 && tile % GROUP != GROUP - 1 {
        let total = match initial {
            Some(first) if tile == 0 => combine(first, scanned.total),
            _ => scanned.total,
        };
        publish(totals, tile, total);
    }
    if tile > 0 {
        before = Some(carry_of(totals, scanned.total, combine));
    }

    if IS_FULL || row < count {
        if rank > 0 {
            before = Some(match before {
                Some(carry) => combine(carry, scanned.exclusive),
                None => scanned.exclusive,
            });
        }
        let is_exclusive = initial.is_some();
        let mut running: T = stage[row];
        if let Some(carry) = before {
            running = combine(carry, running);
            stage[row] = if is_exclusive { carry } else { running };
        }
        #[unroll]
        for item in 1..items {
            if IS_FULL || row + item < count {
                let next = combine(running, stage[row + item]);
                stage[row + item] = if is_exclusive { running } else { next };
                running = next;
            }
        }
    }
    sync_threads();
    #[unroll]
    for item in 0..items {
        let place = item * BLOCK + rank;
        let value = stage[place];
        if IS_FULL || place < count {
            target[start + place] = value;
        }
    }
}
