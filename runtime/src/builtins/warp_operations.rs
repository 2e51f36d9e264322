//! Operations among the lanes of a warp.
//!
//! Each waits for the lanes of its mask that have not exited. They must all call the same operation
//! with the same mask; on the CPU anything else is a fault.

use std::panic::Location;

use cuport_macros::{device, intrinsic};

use super::Word;
use crate::cpu::thread::{self, Collective, lanes_of};
use crate::memory::PtrMut;

/// The mask that names every lane.
pub const FULL_MASK: u32 = u32::MAX;

/// Waits for the lanes of the mask, whose earlier writes are then visible: `__syncwarp`.
#[intrinsic("__syncwarp({0})", warp)]
#[inline]
pub fn sync_warp(mask: u32) {
    thread::exchange(Collective::Sync, mask, 0);
}

/// The lanes that are running this call together.
#[intrinsic("__activemask()", warp)]
#[inline]
#[track_caller]
pub fn active_mask() -> u32 {
    thread::converge(Location::caller(), false)
}

/// `source` maps the lane, and the bits that number lanes within a segment, to the lane to read.
/// A lane that takes no part gives zero, where CUDA leaves the value open.
#[inline]
#[track_caller]
fn shuffle<T: Word>(mask: u32, value: T, width: i32, source: impl Fn(u32, u32) -> u32) -> T {
    let group = thread::exchange(Collective::Shuffle, mask, value.word_bits());
    let source = source(thread::lane(), width.wrapping_sub(1) as u32 & 31);
    if group >> source & 1 == 0 {
        crate::check::kernel::absent_lane(source, group);
        return T::from_word_bits(0);
    }
    T::from_word_bits(thread::value_of(source))
}

macro_rules! shuffles {
    ($($doc:literal, $name:ident $cuda:literal, $segmented:ident $segmented_cuda:literal,
       |$lane:ident, $inner:ident, $operand:ident: $ty:ty| $source:expr;)*) => {$(
        #[doc = $doc]
        #[intrinsic($cuda, warp)]
        #[inline]
        #[track_caller]
        pub fn $name<T: Word>(mask: u32, value: T, $operand: $ty) -> T {
            shuffle(mask, value, 32, |$lane, $inner| $source)
        }

        #[doc = $doc]
        ///
        /// The warp is divided into segments of `width` lanes, which is a power of two.
        #[intrinsic($segmented_cuda, warp)]
        #[inline]
        #[track_caller]
        pub fn $segmented<T: Word>(mask: u32, value: T, $operand: $ty, width: i32) -> T {
            shuffle(mask, value, width, |$lane, $inner| $source)
        }
    )*};
}

shuffles! {
    "The value of the source lane.",
    shfl_sync "({R})__shfl_sync({0}, {1}, {2})",
    shfl_sync_width "({R})__shfl_sync({0}, {1}, {2}, {3})",
    |lane, inner, source: i32| lane & !inner | source as u32 & inner;

    "The value of the lane `delta` below, or the caller's if there is none.",
    shfl_up_sync "({R})__shfl_up_sync({0}, {1}, {2})",
    shfl_up_sync_width "({R})__shfl_up_sync({0}, {1}, {2}, {3})",
    |lane, inner, delta: u32| if delta % 32 <= lane & inner { lane - delta % 32 } else { lane };

    "The value of the lane `delta` above, or the caller's if there is none.",
    shfl_down_sync "({R})__shfl_down_sync({0}, {1}, {2})",
    shfl_down_sync_width "({R})__shfl_down_sync({0}, {1}, {2}, {3})",
    |lane, inner, delta: u32| if lane + delta % 32 <= lane | inner { lane + delta % 32 } else { lane };

    "The value of the lane whose number differs in these bits, unless that is in a later segment.",
    shfl_xor_sync "({R})__shfl_xor_sync({0}, {1}, {2})",
    shfl_xor_sync_width "({R})__shfl_xor_sync({0}, {1}, {2}, {3})",
    |lane, inner, bits: i32| Some(lane ^ bits as u32 & 31).filter(|&other| other <= lane | inner).unwrap_or(lane);
}

/// The lanes that took part, and those of them that brought `wanted`.
#[inline]
fn poll(kind: Collective, mask: u32, value: u64, wanted: u64) -> (u32, u32) {
    let group = thread::exchange(kind, mask, value);
    let agrees = |lane: usize| u32::from(thread::value_of(lane as u32) == wanted) << lane;
    (group, lanes_of(group).map(agrees).sum())
}

/// The lanes whose predicate holds.
#[intrinsic("__ballot_sync({0}, {1})", warp)]
#[inline]
pub fn ballot_sync(mask: u32, predicate: bool) -> u32 {
    poll(Collective::Vote, mask, predicate.into(), 1).1
}

/// Whether every lane's predicate holds.
#[intrinsic("(__all_sync({0}, {1}) != 0)", warp)]
#[inline]
pub fn all_sync(mask: u32, predicate: bool) -> bool {
    poll(Collective::Vote, mask, predicate.into(), 0).1 == 0
}

/// Whether any lane's predicate holds.
#[intrinsic("(__any_sync({0}, {1}) != 0)", warp)]
#[inline]
pub fn any_sync(mask: u32, predicate: bool) -> bool {
    poll(Collective::Vote, mask, predicate.into(), 1).1 != 0
}

/// Whether the lanes' predicates are all the same.
#[intrinsic("(__uni_sync({0}, {1}) != 0)", warp)]
#[inline]
pub fn uni_sync(mask: u32, predicate: bool) -> bool {
    poll(Collective::Vote, mask, predicate.into(), (!predicate).into()).1 == 0
}

/// The lanes whose value has the same bits as the caller's.
#[intrinsic("__match_any_sync({0}, {1})", warp)]
#[inline]
pub fn match_any_sync<T: Word>(mask: u32, value: T) -> u32 {
    poll(Collective::Match, mask, value.word_bits(), value.word_bits()).1
}

/// The mask if every lane's value has the same bits, else 0.
#[intrinsic(
    "match_all({0}, {1})",
    warp,
    helper = "template <class T> __device__ inline unsigned match_all(unsigned mask, T value) {
    int same;
    __match_all_sync(mask, value, &same);
    return same ? mask : 0;
}"
)]
#[inline]
pub fn match_all_sync<T: Word>(mask: u32, value: T) -> u32 {
    let (group, same) = poll(Collective::Match, mask, value.word_bits(), value.word_bits());
    if same == group { mask } else { 0 }
}

/// [`match_all_sync`] as CUDA has it: it also stores 1 or 0 in `same`.
#[device]
pub fn match_all_sync_flag<T: Word>(mask: u32, value: T, same: PtrMut<i32>) -> u32 {
    let lanes = match_all_sync(mask, value);
    same.write((lanes != 0) as i32);
    lanes
}

/// What the `reduce_*_sync` functions take: `i32` and `u32`.
pub trait Reducible: super::AtomicInteger {}
impl Reducible for i32 {}
impl Reducible for u32 {}

/// GPUs before compute capability 8.0 have no instruction for this, and use shuffles.
const REDUCE_LANES: &str = "\
#if __CUDA_ARCH__ >= 800
#define REDUCE_LANES(native, mask, value, combined) native(mask, value)
#else
#define REDUCE_LANES(native, mask, value, combined) \\
    fold_lanes(mask, value, [](decltype(+value) a, decltype(+value) b) { return combined; })
template <class T, class F> __device__ inline T fold_lanes(unsigned mask, T value, F combine) {
    unsigned lanes = __ballot_sync(mask, 1);
    T result = __shfl_sync(mask, value, __ffs(lanes) - 1);
    while (lanes &= lanes - 1) result = combine(result, __shfl_sync(mask, value, __ffs(lanes) - 1));
    return result;
}
#endif";

macro_rules! reductions {
    ($($doc:literal, $name:ident $cuda:literal, $combine:expr;)*) => {$(
        #[doc = $doc]
        #[intrinsic($cuda, warp, helper = REDUCE_LANES)]
        #[inline]
        pub fn $name<T: Reducible>(mask: u32, value: T) -> T {
            let group = thread::exchange(Collective::Reduce, mask, value.word_bits());
            let values = lanes_of(group).map(|lane| T::from_word_bits(thread::value_of(lane as u32)));
            values.reduce($combine).unwrap_or(value)
        }
    )*};
}

reductions! {
    "The sum of the lanes' values.",
    reduce_add_sync "({R})REDUCE_LANES(__reduce_add_sync, {0}, (unsigned){1}, a + b)", T::atomic_sum;
    "The least of the lanes' values.",
    reduce_min_sync "REDUCE_LANES(__reduce_min_sync, {0}, {1}, min(a, b))", T::min;
    "The greatest of the lanes' values.",
    reduce_max_sync "REDUCE_LANES(__reduce_max_sync, {0}, {1}, max(a, b))", T::max;
    "The bits that every lane's value has.",
    reduce_and_sync "({R})REDUCE_LANES(__reduce_and_sync, {0}, (unsigned){1}, a & b)",
    |a, b| T::from_word_bits(a.word_bits() & b.word_bits());
    "The bits that any lane's value has.",
    reduce_or_sync "({R})REDUCE_LANES(__reduce_or_sync, {0}, (unsigned){1}, a | b)",
    |a, b| T::from_word_bits(a.word_bits() | b.word_bits());
    "The bits that an odd number of the lanes' values have.",
    reduce_xor_sync "({R})REDUCE_LANES(__reduce_xor_sync, {0}, (unsigned){1}, a ^ b)",
    |a, b| T::from_word_bits(a.word_bits() ^ b.word_bits());
}
