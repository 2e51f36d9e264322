//! Histograms.

use cuport::prelude::*;
use cuport::{Closure, DeviceData};

use crate::Span;
use crate::plan::Chunks;

/// The first bins, which each block counts in its shared memory.
const SHARED_BINS: u32 = 2048;

/// Sets each bin to the number of elements for which `bin_of` gives its index. Other indexes count nowhere.
#[track_caller]
pub fn histogram<T, F>(
    source: impl Into<Span<T>>,
    bins: impl Into<Span<u32>>,
    bin_of: Closure<impl DeviceData, F>,
) -> Result<()>
where
    T: Device,
    F: Fn(T) -> u32 + 'static,
{
    let _line = cuport::CallSite::enter();
    let (source, bins) = (source.into(), bins.into());
    let (len, bin_count) = (source.count()?, bins.count()?);
    let chunks = Chunks::of(len)?;
    bins.clear()?;
    chunks.launch(count_chunks(source.start, len, chunks.len, bins.start, bin_count, bin_of))
}

#[kernel]
fn count_chunks<T: Device>(
    source: Ptr<T>,
    len: u32,
    chunk: u32,
    bins: PtrMut<u32>,
    bin_count: u32,
    bin_of: impl Fn(T) -> u32,
) {
    let tally: Shared<[u32; SHARED_BINS as usize]> = shared();
    expect_zeroed_shared();
    let (threads, start) = (block_dim().x as usize, block_idx().x * chunk);
    for i in (start + thread_idx().x..len.min(start + chunk)).step_by(threads) {
        let bin = bin_of(source[i]);
        if bin < bin_count.min(SHARED_BINS) {
            atomic_add(&raw mut tally[bin], 1);
        } else if bin < bin_count {
            atomic_add(bins + bin, 1);
        }
    }
    sync_threads();
    for bin in (thread_idx().x..bin_count.min(SHARED_BINS)).step_by(threads) {
        if tally[bin] > 0 {
            atomic_add(bins + bin, tally[bin]);
        }
    }
}
