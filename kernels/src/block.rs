//! Device functions that all threads of a block call together, with the same counts.

use cuport::prelude::*;

use crate::{shuffle, warp_reduce, warp_scan, warp_sum};

/// The thread's number in its block, whatever the block's shape.
#[device]
pub fn thread_rank() -> u32 {
    thread_idx().x + block_dim().x * (thread_idx().y + block_dim().y * thread_idx().z)
}

/// How many of the block's first `count` threads are in this thread's warp or a later one.
#[device]
fn from_this_warp(count: u32) -> u32 {
    count - count.min(thread_rank() / WARP_SIZE * WARP_SIZE)
}

/// Combines the values of the first `count` threads, in their order, and gives thread 0 the result.
///
/// `combine` must be associative.
#[device]
pub fn block_reduce<T: Device>(value: T, count: u32, combine: impl Fn(T, T) -> T + Copy) -> T {
    let partials: Shared<[T; 32]> = shared();
    let rank = thread_rank();
    let mut result = warp_reduce(value, from_this_warp(count), combine);
    if lane_id() == 0 {
        partials[rank / WARP_SIZE] = result;
    }
    sync_threads();
    if rank == 0 {
        for warp in 1..(count + WARP_SIZE - 1) / WARP_SIZE {
            result = combine(result, partials[warp]);
        }
    }
    // The next call must not overwrite the partial results before they have been read.
    sync_threads();
    result
}

/// Gives thread 0 the sum of the values of the first `count` threads, added in the order that CUB has.
///
/// `partials` is shared memory for a value from each warp. A barrier must come before its next use.
#[device]
pub fn block_sum<T: Word + Number>(value: T, count: u32, partials: PtrMut<T>) -> T {
    let rank = thread_rank();
    let mut result = warp_sum(value, from_this_warp(count));
    if lane_id() == 0 {
        partials[rank / WARP_SIZE] = result;
    }
    sync_threads();
    if rank == 0 {
        for warp in 1..(count + WARP_SIZE - 1) / WARP_SIZE {
            result += partials[warp];
        }
    }
    result
}

/// What [`block_scan`] gives a thread.
#[derive(Clone, Copy, Debug, Device)]
pub struct Scanned<T> {
    /// The combination of the values before its own. It means nothing in thread 0.
    pub exclusive: T,
    /// The combination of the values up to its own.
    pub inclusive: T,
    /// The combination of all the values.
    pub total: T,
}

/// Scans the values of the first `count` threads, of which there is at least one.
///
/// `combine` must be associative.
#[device]
pub fn block_scan<T: Device>(value: T, count: u32, combine: impl Fn(T, T) -> T + Copy) -> Scanned<T> {
    let totals: Shared<[T; 32]> = shared();
    let rank = thread_rank();
    let own_warp = rank / WARP_SIZE;
    let mut inclusive = warp_scan(value, from_this_warp(count), combine);
    let mut exclusive = shuffle(inclusive, lane_id() - 1);
    if lane_id() == WARP_SIZE - 1 && rank < count || rank + 1 == count {
        totals[own_warp] = inclusive;
    }
    sync_threads();
    let mut total: T = totals[0];
    let mut before = total;
    for warp in 1..(count + WARP_SIZE - 1) / WARP_SIZE {
        if warp == own_warp {
            before = total;
        }
        total = combine(total, totals[warp]);
    }
    if own_warp > 0 && rank < count {
        exclusive = if lane_id() == 0 { before } else { combine(before, exclusive) };
        inclusive = combine(before, inclusive);
    }
    sync_threads();
    Scanned { exclusive, inclusive, total }
}

/// Gives each thread its `N` consecutive elements of the `count` at `source`, and `filler` for the rest.
#[device]
pub fn block_load<T: Device, const N: usize>(source: Ptr<T>, count: u32, filler: T) -> [T; N] {
    let mut items = [filler; N];
    #[unroll]
    for item in 0..N {
        let index = thread_rank() * N as u32 + item as u32;
        if index < count {
            items[item] = source[index];
        }
    }
    items
}

/// The reverse of [`block_load`]: stores the first `count` of the block's items.
#[device]
pub fn block_store<T: Device, const N: usize>(target: PtrMut<T>, count: u32, items: [T; N]) {
    #[unroll]
    for item in 0..N {
        let index = thread_rank() * N as u32 + item as u32;
        if index < count {
            target[index] = items[item];
        }
    }
}

/// Sorts the first `count` of the block's items, arranged as by [`block_load`]. Equal ones keep their order.
///
/// `space` is shared memory for `count` elements. It is free again on return.
#[device]
pub fn block_sort<T: Device, const N: usize>(
    items: [T; N],
    count: u32,
    space: PtrMut<T>,
    less: impl Fn(T, T) -> bool + Copy,
) -> [T; N] {
    let mut sorted = items;
    let mut width = 1u32;
    while width < count {
        block_store(space, count, sorted);
        sync_threads();
        #[unroll]
        for item in 0..N {
            let place = thread_rank() * N as u32 + item as u32;
            if place < count {
                let mut merge = crate::merge_sort::merge_at(space.cast_const(), count, width, place, less);
                sorted[item] = space[crate::merge_sort::take_next(&mut merge, space.cast_const(), less)];
            }
        }
        sync_threads();
        width *= 2;
    }
    sorted
}
