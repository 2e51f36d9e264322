//! Kernels that treat each element on its own.

use cuport::prelude::*;
use cuport::{Closure, DeviceData};

use crate::Span;
use crate::plan::{launch_each, wide_index};

/// Sets every element.
#[track_caller]
pub fn fill<T: Device>(target: impl Into<Span<T>>, value: T) -> Result<()> {
    let _line = cuport::CallSite::enter();
    let target = target.into();
    launch_each(fill_elements(target.start, target.len, value), target.len)
}

/// Sets each element to a function of its index.
#[track_caller]
pub fn tabulate<T, F>(target: impl Into<Span<T>>, function: Closure<impl DeviceData, F>) -> Result<()>
where
    T: Device,
    F: Fn(usize) -> T + 'static,
{
    let _line = cuport::CallSite::enter();
    let target = target.into();
    launch_each(tabulate_elements(target.start, target.len, function), target.len)
}

/// Sets each element of `target` to a function of the same element of `source`, which is as long
/// and may be the same.
#[track_caller]
pub fn transform<T, U, F>(
    source: impl Into<Span<T>>,
    target: impl Into<Span<U>>,
    function: Closure<impl DeviceData, F>,
) -> Result<()>
where
    T: Device,
    U: Device,
    F: Fn(T) -> U + 'static,
{
    let _line = cuport::CallSite::enter();
    let source = source.into();
    let target = target.into().expect("target", source.len)?;
    launch_each(transform_elements(source.start, target.start, source.len, function), source.len)
}

/// `target[i] = source[indexes[i]]`. An index that is not within `source` is a fault.
#[track_caller]
pub fn gather<T: Device>(
    source: impl Into<Span<T>>,
    indexes: impl Into<Span<u32>>,
    target: impl Into<Span<T>>,
) -> Result<()> {
    let _line = cuport::CallSite::enter();
    let (source, indexes) = (source.into(), indexes.into());
    let target = target.into().expect("target", indexes.len)?;
    launch_each(
        gather_elements(source.start, source.len, indexes.start, target.start, target.len),
        target.len,
    )
}

/// `target[indexes[i]] = source[i]`. An index that is not within `target` is a fault.
#[track_caller]
pub fn scatter<T: Device>(
    source: impl Into<Span<T>>,
    indexes: impl Into<Span<u32>>,
    target: impl Into<Span<T>>,
) -> Result<()> {
    let _line = cuport::CallSite::enter();
    let (indexes, target) = (indexes.into(), target.into());
    let source = source.into().expect("source", indexes.len)?;
    launch_each(
        scatter_elements(source.start, source.len, indexes.start, target.start, target.len),
        source.len,
    )
}

#[kernel]
fn fill_elements<T: Storable>(target: PtrMut<T>, len: usize, value: T) {
    if wide_index() < len {
        target[wide_index()] = value;
    }
}

#[kernel]
fn tabulate_elements<T: Storable>(target: PtrMut<T>, len: usize, function: impl Fn(usize) -> T) {
    let i = wide_index();
    if i < len {
        target[i] = function(i);
    }
}

#[kernel]
fn transform_elements<T: Storable, U: Storable>(
    source: Ptr<T>,
    target: PtrMut<U>,
    len: usize,
    function: impl Fn(T) -> U,
) {
    let i = wide_index();
    if i < len {
        target[i] = function(source[i]);
    }
}

#[kernel]
fn gather_elements<T: Storable>(
    source: Ptr<T>,
    choices: usize,
    indexes: Ptr<u32>,
    target: PtrMut<T>,
    len: usize,
) {
    let i = wide_index();
    if i < len {
        let from = indexes[i];
        assert!((from as usize) < choices, "an index of `gather` is not within the source");
        target[i] = source[from];
    }
}

#[kernel]
fn scatter_elements<T: Storable>(
    source: Ptr<T>,
    len: usize,
    indexes: Ptr<u32>,
    target: PtrMut<T>,
    places: usize,
) {
    let i = wide_index();
    if i < len {
        let to = indexes[i];
        assert!((to as usize) < places, "an index of `scatter` is not within the target");
        target[to] = source[i];
    }
}
