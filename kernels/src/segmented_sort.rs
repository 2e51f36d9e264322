//! Stable sorts within segments. All keys are sorted as one range, and a stable sort by segment then
//! parts them again, so the time does not depend on how even the segments are.

use cuport::prelude::*;
use cuport::{Closure, DeviceData};

use crate::plan::{index, launch_each};
use crate::span::Scratch;
use crate::{RadixKey, RadixSort, Span, gather, radix_sort_pairs, sort_pairs_by, tabulate};

/// Sorts each `keys[offsets[i]..offsets[i + 1]]` upwards. Keys outside the segments stay where they are.
///
/// Offsets that fall or that pass the keys' end are a fault.
#[track_caller]
pub fn segmented_radix_sort<K: RadixKey>(
    keys: impl Into<Span<K>>,
    offsets: impl Into<Span<u32>>,
) -> Result<()> {
    let _line = cuport::CallSite::enter();
    sort_segments(keys.into(), Span::<u8>::none(), offsets.into(), radix_sort_pairs::<K, u32>)
}

/// Like [`segmented_radix_sort`], and moves a value with each key.
#[track_caller]
pub fn segmented_radix_sort_pairs<K: RadixKey, V: Device>(
    keys: impl Into<Span<K>>,
    values: impl Into<Span<V>>,
    offsets: impl Into<Span<u32>>,
) -> Result<()> {
    let _line = cuport::CallSite::enter();
    let keys = keys.into();
    sort_segments(keys, values.into().expect("values", keys.len)?, offsets.into(), radix_sort_pairs::<K, u32>)
}

/// Like [`segmented_radix_sort`], for any elements: in a segment, none is `less` than an earlier one.
#[track_caller]
pub fn segmented_sort_by<K, F>(
    keys: impl Into<Span<K>>,
    offsets: impl Into<Span<u32>>,
    less: Closure<impl DeviceData, F>,
) -> Result<()>
where
    K: Device,
    F: Fn(K, K) -> bool + Copy + 'static,
{
    let _line = cuport::CallSite::enter();
    sort_segments(keys.into(), Span::<u8>::none(), offsets.into(), |keys, order| {
        sort_pairs_by(keys, order, less)
    })
}

/// Like [`segmented_sort_by`], and moves a value with each key.
#[track_caller]
pub fn segmented_sort_pairs_by<K, V, F>(
    keys: impl Into<Span<K>>,
    values: impl Into<Span<V>>,
    offsets: impl Into<Span<u32>>,
    less: Closure<impl DeviceData, F>,
) -> Result<()>
where
    K: Device,
    V: Device,
    F: Fn(K, K) -> bool + Copy + 'static,
{
    let _line = cuport::CallSite::enter();
    let keys = keys.into();
    let values = values.into().expect("values", keys.len)?;
    sort_segments(keys, values, offsets.into(), |keys, order| sort_pairs_by(keys, order, less))
}

fn sort_segments<K: Device, V: Device>(
    keys: Span<K>,
    values: Span<V>,
    offsets: Span<u32>,
    sort_pairs: impl FnOnce(Span<K>, Span<u32>) -> Result<()>,
) -> Result<()> {
    let (len, bounds) = (keys.count()?, offsets.count()?);
    launch_each(check_offsets(offsets.start, bounds, len), offsets.len)?;
    if len == 0 || bounds < 2 {
        return Ok(());
    }
    let scratch =
        (Scratch::<K>::new(keys.len)?, Scratch::<u32>::new(keys.len)?, Scratch::<u32>::new(keys.len)?);
    let (copies, order, groups) = (scratch.0.span, scratch.1.span, scratch.2.span);
    copies.copy_from(keys)?;
    tabulate(order, closure!(|i: usize| i as u32))?;
    sort_pairs(copies, order)?;

    launch_each(find_groups(order.start, len, offsets.start, bounds, groups.start), keys.len)?;
    let by_group = RadixSort { descending: false, bits: Some(0..bounds.ilog2() + 1) };
    by_group.pairs(groups, groups, order, order)?;
    launch_each(keep_outsiders(order.start, len, offsets.start, bounds), keys.len)?;
    permute(keys, order).and_then(|()| permute(values, order))
}

fn permute<T: Device>(elements: Span<T>, order: Span<u32>) -> Result<()> {
    if elements.len == 0 {
        return Ok(());
    }
    let copies = Scratch::<T>::new(elements.len)?;
    copies.span.copy_from(elements)?;
    gather(copies.span, order, elements)
}

#[kernel]
fn check_offsets(offsets: Ptr<u32>, bounds: u32, len: u32) {
    let i = index();
    if i < bounds {
        let limit = if i + 1 < bounds { offsets[i + 1] } else { len };
        assert!(offsets[i] <= limit, "the offsets of segments must rise, and stay within the keys");
    }
}

/// An element's group is the number of offsets up to where it came from.
#[kernel]
fn find_groups(order: Ptr<u32>, len: u32, offsets: Ptr<u32>, bounds: u32, groups: PtrMut<u32>) {
    let i = index();
    if i < len {
        let origin = order[i];
        let mut low = 0;
        let mut high = bounds;
        while low < high {
            let guess = (low + high) / 2;
            if offsets[guess] <= origin {
                low = guess + 1;
            } else {
                high = guess;
            }
        }
        groups[i] = low;
    }
}

#[kernel]
fn keep_outsiders(order: PtrMut<u32>, len: u32, offsets: Ptr<u32>, bounds: u32) {
    let i = index();
    if i < len && (i < offsets[0] || i >= offsets[bounds - 1]) {
        order[i] = i;
    }
}
