//! Device functions that the lanes of a warp call together. Every lane that has not exited must.

use cuport::prelude::*;

/// A value that can be taken apart into 32-bit words.
#[derive(Clone, Copy, Device)]
#[repr(C, align(4))]
pub(crate) struct Words<T> {
    pub value: T,
}

#[device]
pub(crate) fn word_count<T: Device>() -> u32 {
    (sizeof::<T>() as u32 + 3) / 4
}

/// The value of the lane `source`, whatever its type.
#[device]
pub fn shuffle<T: Device>(value: T, source: u32) -> T {
    shuffle_among(FULL_MASK, value, source)
}

/// Like [`shuffle`], where only the lanes of the mask take part.
#[device]
pub fn shuffle_among<T: Device>(mask: u32, value: T, source: u32) -> T {
    let copy: Local<Words<T>> = Local::new(Words { value });
    let words = copy.ptr().cast::<u32>();
    #[unroll]
    for word in 0..word_count::<T>() {
        let moved = shfl_sync(mask, (words + word).read(), source as i32);
        (words + word).write(moved);
    }
    copy.ptr().read().value
}

/// Combines the values of the first `count` lanes, in their order, and gives lane 0 the result.
///
/// `combine` must be associative.
#[device]
pub fn warp_reduce<T: Device>(value: T, count: u32, combine: impl Fn(T, T) -> T) -> T {
    let mut result = value;
    #[unroll]
    for step in 0..5 {
        let source: u32 = lane_id() + (1 << step);
        let other = shuffle(result, source);
        if source < count.min(WARP_SIZE) {
            result = combine(result, other);
        }
    }
    result
}

/// Gives lane 0 the sum of the values of the first `count` lanes, added in the order that CUB has.
#[device]
pub fn warp_sum<T: Word + Number>(value: T, count: u32) -> T {
    let mut result = value;
    #[unroll]
    for step in 0..5 {
        let distance: u32 = 1 << step;
        let other = shfl_down_sync(FULL_MASK, result, distance);
        if lane_id() + distance < count.min(WARP_SIZE) {
            result += other;
        }
    }
    result
}

/// Gives each of the first `count` lanes the combination of the values up to its own.
///
/// `combine` must be associative.
#[device]
pub fn warp_scan<T: Device>(value: T, count: u32, combine: impl Fn(T, T) -> T) -> T {
    let mut result = value;
    #[unroll]
    for step in 0..5 {
        let distance: u32 = 1 << step;
        let earlier = shuffle(result, lane_id() - distance);
        if lane_id() >= distance && lane_id() < count {
            result = combine(earlier, result);
        }
    }
    result
}

/// Sorts the values of a full warp, and gives lane `n` the `n`th. Equal values may change places.
#[device]
pub fn warp_sort<T: Device>(value: T, less: impl Fn(T, T) -> bool) -> T {
    let mut result = value;
    #[unroll]
    for stage in 0..5 {
        #[unroll]
        for step in 0..stage + 1 {
            // A bitonic network whose first step mirrors, so that every comparison sorts upwards.
            let bits: u32 = if step == 0 { (2 << stage) - 1 } else { 1 << (stage - step) };
            let partner = lane_id() ^ bits;
            let other = shuffle(result, partner);
            if if lane_id() < partner { less(other, result) } else { less(result, other) } {
                result = other;
            }
        }
    }
    result
}
