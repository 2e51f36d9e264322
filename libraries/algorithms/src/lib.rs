//! What ports of Thrust and CUB call: `cuport-kernels` behind CUDA's pointers and streams.
//!
//! A failure stops the program with its cause, as an exception of Thrust does when nothing catches it.

use cuport::memory::{Access, Pointer};
use cuport::prelude::*;
use cuport::{Code, intrinsic, raw};
use cuport_clib::cuda::{CudaStream, stream_of};
use cuport_kernels::{
    RadixKey, RadixSort, Span, exclusive_scan, inclusive_scan, reduce_into, transform_reduce_into,
};

type StreamHandle = PtrMut<CudaStream>;

/// Runs `work` with the stream current.
#[track_caller]
fn on<R>(stream: StreamHandle, work: impl FnOnce() -> Result<R>) -> R {
    let _line = cuport::CallSite::enter();
    let entered = stream_of(stream).map(|stream| stream.enter());
    match entered.and_then(|_guard| work()) {
        Ok(result) => result,
        Err(error) => panic!("a parallel algorithm failed: {error}"),
    }
}

fn span<T: Storable, A: Access>(start: Pointer<T, A>, len: i64) -> Span<T> {
    Span::new(start.cast_mut(), len.max(0) as usize)
}

/// Stops the program unless a CUDA call has succeeded.
#[track_caller]
pub fn expect_success(code: u32) {
    assert!(code == 0, "a parallel algorithm failed: {}", Code(code).string());
}

/// Reads an element of device memory, from the host or in a kernel.
#[device]
pub fn read_element<T: Storable>(source: Ptr<T>) -> T {
    if on_device() { source.read() } else { downloaded::<T>(source.cast::<u8>()) }
}

/// Writes an element of device memory, from the host or in a kernel.
#[device]
pub fn write_element<T: Storable>(target: PtrMut<T>, value: T) {
    if on_device() { target.write(value) } else { upload(target.cast::<u8>(), value) }
}

#[intrinsic(unsafe "{R}()")]
fn downloaded<T: Storable>(source: Ptr<u8>) -> T {
    let copy = Local::<T>::zeroed();
    on(PtrMut::null(), || {
        raw::copy(copy.ptr().raw(), source.raw(), sizeof::<T>() as usize, &Stream::current()?)
    });
    copy.ptr().read()
}

#[intrinsic(unsafe "0")]
fn upload<T: Storable>(target: PtrMut<u8>, value: T) {
    let copy = Local::new(value);
    on(PtrMut::null(), || {
        raw::copy(target.raw(), copy.ptr().raw(), sizeof::<T>() as usize, &Stream::current()?)
    });
}

/// Stores the sum of `initial` and the elements, each converted to its type.
#[track_caller]
pub fn device_sum<S: Number, T: Number>(
    source: Ptr<S>,
    len: i64,
    result: PtrMut<T>,
    initial: T,
    stream: StreamHandle,
) {
    let (convert, add) = (closure!(|value: S| T::of(value)), closure!(|a: T, b: T| a + b));
    on(stream, || transform_reduce_into(span(source, len), span(result, 1), Some(initial), convert, add));
}

/// Stores the least of `initial` and the elements.
#[track_caller]
pub fn device_min<T: Number>(source: Ptr<T>, len: i64, result: PtrMut<T>, initial: T, stream: StreamHandle) {
    let lesser = closure!(|a: T, b: T| if b < a { b } else { a });
    on(stream, || reduce_into(span(source, len), span(result, 1), Some(initial), lesser));
}

/// Stores the greatest of `initial` and the elements.
#[track_caller]
pub fn device_max<T: Number>(source: Ptr<T>, len: i64, result: PtrMut<T>, initial: T, stream: StreamHandle) {
    let greater = closure!(|a: T, b: T| if a < b { b } else { a });
    on(stream, || reduce_into(span(source, len), span(result, 1), Some(initial), greater));
}

/// Stores for each element the sum of those up to it.
#[track_caller]
pub fn device_inclusive_sum<T: Number>(source: Ptr<T>, len: i64, target: PtrMut<T>, stream: StreamHandle) {
    on(stream, || inclusive_scan(span(source, len), span(target, len), closure!(|a: T, b: T| a + b)));
}

/// Stores for each element the sum of `initial` and those before it.
#[track_caller]
pub fn device_exclusive_sum<T: Number>(
    source: Ptr<T>,
    len: i64,
    target: PtrMut<T>,
    initial: T,
    stream: StreamHandle,
) {
    on(stream, || {
        exclusive_scan(span(source, len), span(target, len), initial, closure!(|a: T, b: T| a + b))
    });
}

fn by_bits(descending: bool, (first, end): (i32, i32)) -> RadixSort {
    RadixSort { descending, bits: Some(first as u32..end as u32) }
}

/// Sorts numbers by their bits from the first of `bits` to before the second.
#[track_caller]
pub fn device_sort_keys<K: RadixKey>(
    (keys, sorted): (Ptr<K>, PtrMut<K>),
    len: i64,
    descending: bool,
    bits: (i32, i32),
    stream: StreamHandle,
) {
    on(stream, || by_bits(descending, bits).keys(span(keys, len), span(sorted, len)));
}

/// Like [`device_sort_keys`], and moves a value with each key.
#[track_caller]
pub fn device_sort_pairs<K: RadixKey, V: Device>(
    (keys, sorted_keys): (Ptr<K>, PtrMut<K>),
    (values, sorted_values): (Ptr<V>, PtrMut<V>),
    len: i64,
    descending: bool,
    bits: (i32, i32),
    stream: StreamHandle,
) {
    let sort = by_bits(descending, bits);
    on(stream, || {
        sort.pairs(span(keys, len), span(sorted_keys, len), span(values, len), span(sorted_values, len))
    });
}
