//! Copies of some elements, in their order.
//!
//! `target` is other memory than `source`, and too little room in it is a fault. The one element of
//! `count` gets how many were copied.

use cuport::prelude::*;
use cuport::{Closure, DeviceData};

use crate::plan::{index, launch_each};
use crate::scan::scan_counts;
use crate::span::Scratch;
use crate::{Span, transform};

/// Copies the elements that `is_wanted`.
#[track_caller]
pub fn select<T, F>(
    source: impl Into<Span<T>>,
    target: impl Into<Span<T>>,
    count: impl Into<Span<u32>>,
    is_wanted: Closure<impl DeviceData, F>,
) -> Result<()>
where
    T: Device,
    F: Fn(T) -> bool + 'static,
{
    let _line = cuport::CallSite::enter();
    let source = source.into();
    let len = source.count()?;
    compact(source, target.into(), count.into(), |marks| {
        launch_each(mark_wanted(source.start, len, marks.start, is_wanted), source.len)
    })
}

/// Copies the elements whose flag is set.
#[track_caller]
pub fn select_flagged<T: Device>(
    source: impl Into<Span<T>>,
    flags: impl Into<Span<bool>>,
    target: impl Into<Span<T>>,
    count: impl Into<Span<u32>>,
) -> Result<()> {
    let _line = cuport::CallSite::enter();
    let source = source.into();
    let flags = flags.into().expect("flags", source.len)?;
    compact(source, target.into(), count.into(), |marks| {
        transform(flags, marks, closure!(|flag: bool| flag as u32))
    })
}

/// Copies the first of each run of elements that are `equal` to their predecessors.
#[track_caller]
pub fn unique<T, F>(
    source: impl Into<Span<T>>,
    target: impl Into<Span<T>>,
    count: impl Into<Span<u32>>,
    equal: Closure<impl DeviceData, F>,
) -> Result<()>
where
    T: Device,
    F: Fn(T, T) -> bool + 'static,
{
    let _line = cuport::CallSite::enter();
    let source = source.into();
    let len = source.count()?;
    compact(source, target.into(), count.into(), |marks| {
        launch_each(mark_changes(source.start, len, marks.start, equal), source.len)
    })
}

/// `mark` writes 1 for each element to copy, and 0 for the others.
fn compact<T: Device>(
    source: Span<T>,
    target: Span<T>,
    count: Span<u32>,
    mark: impl FnOnce(Span<u32>) -> Result<()>,
) -> Result<()> {
    let (len, count) = (source.count()?, count.expect("count", 1)?);
    if len == 0 {
        return count.clear();
    }
    let marks = Scratch::<u32>::new(source.len)?;
    mark(marks.span)?;
    scan_counts(marks.span, None)?;
    launch_each(
        copy_marked(source.start, len, marks.span.start, target.start, target.len, count.start),
        source.len,
    )
}

#[kernel]
fn mark_wanted<T: Device>(source: Ptr<T>, len: u32, marks: PtrMut<u32>, is_wanted: impl Fn(T) -> bool) {
    let i = index();
    if i < len {
        marks[i] = is_wanted(source[i]) as u32;
    }
}

#[kernel]
fn mark_changes<T: Device>(source: Ptr<T>, len: u32, marks: PtrMut<u32>, equal: impl Fn(T, T) -> bool) {
    let i = index();
    if i < len {
        marks[i] = (i == 0 || !equal(source[i - 1], source[i])) as u32;
    }
}

/// `counts` holds how many elements are marked up to each.
#[kernel]
fn copy_marked<T: Device>(
    source: Ptr<T>,
    len: u32,
    counts: Ptr<u32>,
    target: PtrMut<T>,
    room: usize,
    count: PtrMut<u32>,
) {
    let i = index();
    if i < len {
        let place = if i > 0 { counts[i - 1] } else { 0 };
        if counts[i] != place {
            assert!((place as usize) < room, "the target has no room for all that is selected");
            target[place] = source[i];
        }
        if i == len - 1 {
            count[0] = counts[i];
        }
    }
}
