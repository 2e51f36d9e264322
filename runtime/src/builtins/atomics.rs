//! Atomic read-modify-write operations. Each gives the value from before.
//!
//! A `_block` form is only atomic among a block's threads, and a `_system` form also with the host
//! and other devices.

use cuport_macros::intrinsic;

use super::numbers::sealed::Update;
use super::{AtomicAdd, AtomicCompare, AtomicExchange, AtomicInteger, Word};
use crate::check;
use crate::cpu::thread;
use crate::memory::{PtrMut, Storable, sizeof};

/// `uses_old` is whether the value from before decides the new one.
#[inline(always)]
#[track_caller]
fn update<T: Update + Storable>(target: PtrMut<T>, uses_old: bool, change: impl Fn(T) -> T) -> T {
    if check::is_on() {
        check::kernel::before_atomic(check::address_of(target.cell()), sizeof::<T>() as usize, uses_old);
    }
    let (old, has_changed) = T::update_atomically(target, change);
    check::kernel::after_atomic();
    thread::after_atomic(has_changed);
    old
}

#[inline(always)]
fn on_bits<T: Word>(a: T, b: T, operation: impl Fn(u64, u64) -> u64) -> T {
    T::from_word_bits(operation(a.word_bits(), b.word_bits()))
}

/// CUDA has some atomics only for unsigned integers, which serve for signed ones as well.
const AS_UNSIGNED: &str = "\
template <class T> __device__ inline T as_unsigned(T x) { return x; }
__device__ inline unsigned as_unsigned(int x) { return x; }
__device__ inline unsigned* as_unsigned(int* x) { return (unsigned*)x; }
__device__ inline unsigned long long as_unsigned(long long x) { return x; }
__device__ inline unsigned long long* as_unsigned(long long* x) { return (unsigned long long*)x; }";

macro_rules! atomics {
    ($($doc:literal, $bound:ident, |$old:pat_param, $value:ident| $new:expr, { $($name:ident $meaning:ident $cuda:literal)* })*) => {$($(
        #[doc = $doc]
        #[intrinsic($cuda, yields, means = $meaning, helper = AS_UNSIGNED)]
        #[inline(always)]
        #[track_caller]
        pub fn $name<T: $bound>(target: PtrMut<T>, $value: T) -> T {
            update(target, stringify!($old) != "_", |$old| $new)
        }
    )*)*};
}

atomics! {
    "Adds to the target.", AtomicAdd, |old, value| old.atomic_sum(value), {
        atomic_add Atomic "({R})atomicAdd(as_unsigned({0}), as_unsigned({1}))"
        atomic_add_block Atomic "({R})atomicAdd_block(as_unsigned({0}), as_unsigned({1}))"
        atomic_add_system SystemAtomic "({R})atomicAdd_system(as_unsigned({0}), as_unsigned({1}))"
    }
    "Subtracts from the target.", AtomicInteger, |old, value| on_bits(old, value, u64::wrapping_sub), {
        atomic_sub Atomic "({R})atomicAdd(as_unsigned({0}), -as_unsigned({1}))"
        atomic_sub_block Atomic "({R})atomicAdd_block(as_unsigned({0}), -as_unsigned({1}))"
        atomic_sub_system SystemAtomic "({R})atomicAdd_system(as_unsigned({0}), -as_unsigned({1}))"
    }
    "Replaces the target.", AtomicExchange, |_, value| value, {
        atomic_exch Atomic "({R})atomicExch(as_unsigned({0}), as_unsigned({1}))"
        atomic_exch_block Atomic "({R})atomicExch_block(as_unsigned({0}), as_unsigned({1}))"
        atomic_exch_system SystemAtomic "({R})atomicExch_system(as_unsigned({0}), as_unsigned({1}))"
    }
    "Lowers the target to the value.", AtomicInteger, |old, value| old.min(value), {
        atomic_min Atomic "atomicMin({0}, {1})"
        atomic_min_block Atomic "atomicMin_block({0}, {1})"
        atomic_min_system SystemAtomic "atomicMin_system({0}, {1})"
    }
    "Raises the target to the value.", AtomicInteger, |old, value| old.max(value), {
        atomic_max Atomic "atomicMax({0}, {1})"
        atomic_max_block Atomic "atomicMax_block({0}, {1})"
        atomic_max_system SystemAtomic "atomicMax_system({0}, {1})"
    }
    "Clears the target's bits that the value lacks.", AtomicInteger, |old, value| on_bits(old, value, |a, b| a & b), {
        atomic_and Atomic "atomicAnd({0}, {1})"
        atomic_and_block Atomic "atomicAnd_block({0}, {1})"
        atomic_and_system SystemAtomic "atomicAnd_system({0}, {1})"
    }
    "Sets the value's bits in the target.", AtomicInteger, |old, value| on_bits(old, value, |a, b| a | b), {
        atomic_or Atomic "atomicOr({0}, {1})"
        atomic_or_block Atomic "atomicOr_block({0}, {1})"
        atomic_or_system SystemAtomic "atomicOr_system({0}, {1})"
    }
    "Flips the value's bits in the target.", AtomicInteger, |old, value| on_bits(old, value, |a, b| a ^ b), {
        atomic_xor Atomic "atomicXor({0}, {1})"
        atomic_xor_block Atomic "atomicXor_block({0}, {1})"
        atomic_xor_system SystemAtomic "atomicXor_system({0}, {1})"
    }
}

macro_rules! counters {
    ($($doc:literal, |$old:ident, $limit:ident| $new:expr, { $($name:ident $meaning:ident $cuda:literal)* })*) => {$($(
        #[doc = $doc]
        #[intrinsic($cuda, yields, means = $meaning)]
        #[inline(always)]
        #[track_caller]
        pub fn $name(target: PtrMut<u32>, $limit: u32) -> u32 {
            update(target, true, |$old| $new)
        }
    )*)*};
}

counters! {
    "Counts the target up, from the limit round to 0.",
    |old, limit| if old >= limit { 0 } else { old + 1 }, {
        atomic_inc Atomic "atomicInc({0}, {1})"
        atomic_inc_block Atomic "atomicInc_block({0}, {1})"
        atomic_inc_system SystemAtomic "atomicInc_system({0}, {1})"
    }
    "Counts the target down, from 0 round to the limit.",
    |old, limit| if old == 0 || old > limit { limit } else { old - 1 }, {
        atomic_dec Atomic "atomicDec({0}, {1})"
        atomic_dec_block Atomic "atomicDec_block({0}, {1})"
        atomic_dec_system SystemAtomic "atomicDec_system({0}, {1})"
    }
}

macro_rules! compare_and_swap {
    ($($name:ident, $bound:ident, $meaning:ident, $cuda:literal;)*) => {$(
        /// Replaces the target if it holds what is expected.
        #[intrinsic($cuda, yields, means = $meaning, helper = AS_UNSIGNED)]
        #[inline(always)]
        #[track_caller]
        pub fn $name<T: $bound>(target: PtrMut<T>, expected: T, value: T) -> T {
            update(target, true, |old| if old.word_bits() == expected.word_bits() { value } else { old })
        }
    )*};
}

compare_and_swap! {
    atomic_cas, AtomicCompare, Atomic,
        "({R})atomicCAS(as_unsigned({0}), as_unsigned({1}), as_unsigned({2}))";
    atomic_cas_block, AtomicInteger, Atomic,
        "({R})atomicCAS_block(as_unsigned({0}), as_unsigned({1}), as_unsigned({2}))";
    atomic_cas_system, AtomicInteger, SystemAtomic,
        "({R})atomicCAS_system(as_unsigned({0}), as_unsigned({1}), as_unsigned({2}))";
}
