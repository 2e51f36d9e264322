//! A stable sort by any comparison. Each pass merges pairs of runs, and each thread finds its own
//! part of a merge by a binary search.

use cuport::prelude::*;
use cuport::{Closure, DeviceData};

use crate::Span;
use crate::plan::{index, is_gpu, launch_each};
use crate::span::Scratch;

const GPU_GRAIN: u32 = 8;
const CPU_GRAIN: u32 = 1 << 13;

/// Sorts elements so that none is `less` than an earlier one. Equal ones keep their order.
#[track_caller]
pub fn sort_by<K, F>(keys: impl Into<Span<K>>, less: Closure<impl DeviceData, F>) -> Result<()>
where
    K: Device,
    F: Fn(K, K) -> bool + Copy + 'static,
{
    let _line = cuport::CallSite::enter();
    sort(keys.into(), Span::<u8>::none(), less)
}

/// Like [`sort_by`], and moves a value with each key.
#[track_caller]
pub fn sort_pairs_by<K, V, F>(
    keys: impl Into<Span<K>>,
    values: impl Into<Span<V>>,
    less: Closure<impl DeviceData, F>,
) -> Result<()>
where
    K: Device,
    V: Device,
    F: Fn(K, K) -> bool + Copy + 'static,
{
    let _line = cuport::CallSite::enter();
    let keys = keys.into();
    sort(keys, values.into().expect("values", keys.len)?, less)
}

fn sort<K, V, F>(keys: Span<K>, values: Span<V>, less: Closure<impl DeviceData, F>) -> Result<()>
where
    K: Device,
    V: Device,
    F: Fn(K, K) -> bool + Copy + 'static,
{
    let (len, grain) = (keys.count()?, if is_gpu()? { GPU_GRAIN } else { CPU_GRAIN });
    let scratch = (Scratch::<K>::new(keys.len)?, Scratch::<V>::new(values.len)?);
    let (mut from, mut to) = ((keys, values), (scratch.0.span, scratch.1.span));
    let mut width = 1;
    while width < len {
        let kernel = merge_runs(from.0.start, from.1.start, to.0.start, to.1.start, len, width, grain, less);
        launch_each(kernel, len.div_ceil(grain) as usize)?;
        (from, to, width) = (to, from, 2 * width);
    }
    keys.copy_from(from.0).and_then(|()| values.copy_from(from.1))
}

/// What remains of two neighbouring runs.
#[derive(Clone, Copy, Device)]
pub(crate) struct Merge {
    left: u32,
    middle: u32,
    right: u32,
    end: u32,
}

/// The merge of runs of `width` keys that is about to give the key for `place`.
#[device]
pub(crate) fn merge_at<K: Device>(
    keys: Ptr<K>,
    len: u32,
    width: u32,
    place: u32,
    less: impl Fn(K, K) -> bool,
) -> Merge {
    let start = place & !(2 * width - 1);
    let middle = len.min(start + width);
    let end = len.min(middle + width);
    let taken = place - start;
    let mut low = taken - taken.min(end - middle);
    let mut high = taken.min(middle - start);
    while low < high {
        let guess = (low + high) / 2;
        if less(keys[middle + taken - 1 - guess], keys[start + guess]) {
            high = guess;
        } else {
            low = guess + 1;
        }
    }
    Merge { left: start + low, middle, right: middle + taken - low, end }
}

/// The index of the merge's next key.
#[device]
pub(crate) fn take_next<K: Device>(merge: &mut Merge, keys: Ptr<K>, less: impl Fn(K, K) -> bool) -> u32 {
    if merge.left == merge.middle || merge.right < merge.end && less(keys[merge.right], keys[merge.left]) {
        merge.right += 1;
        merge.right - 1
    } else {
        merge.left += 1;
        merge.left - 1
    }
}

#[kernel]
fn merge_runs<K: Device, V: Device>(
    keys: Ptr<K>,
    values: Ptr<V>,
    merged_keys: PtrMut<K>,
    merged_values: PtrMut<V>,
    len: u32,
    width: u32,
    grain: u32,
    less: impl Fn(K, K) -> bool + Copy,
) {
    let mut place = index() * grain;
    let stop = len.min(place + grain);
    while place < stop {
        let mut merge = merge_at(keys, len, width, place, less);
        while place < stop.min(merge.end) {
            let from = take_next(&mut merge, keys, less);
            merged_keys[place] = keys[from];
            if !values.is_null() {
                merged_values[place] = values[from];
            }
            place += 1;
        }
    }
}
