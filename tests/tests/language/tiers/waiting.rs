//! Threads that wait in the middle of a section.

use cuport::cpu::Tier;
use cuport::prelude::*;

use super::{Kernel, SHAPES, agree_on, agree_with_waits, tier_test, tiers};

#[device]
fn warp_sum(mut value: u32) -> u32 {
    for distance in (1..=16u32).halving() {
        value += shfl_xor_sync(FULL_MASK, value, distance as i32);
    }
    value
}

#[device]
fn from_neighbour(value: u32, rank: u32, threads: u32) -> u32 {
    let values: Shared<[u32; 128]> = shared();
    values[rank] = value;
    sync_block();
    let value = values[(rank + 1) % threads];
    sync_block();
    value
}

#[device]
fn wait_for_block() {
    sync_block();
}

tier_test!(agree_with_waits, fn callees_with_shuffles_and_barriers_between_strided_loops(input, output, rank, threads, own) {
    let mut total = 1;
    for i in (rank..300).stride(threads) {
        total += input[i];
    }
    total = from_neighbour(warp_sum(total), rank, threads);
    for i in (rank..200).stride(threads) {
        output[block_idx().x * 200 + i] = total + input[i];
    }
    sync_threads();
    output[1000 + own] = warp_sum(total) + sync_threads_count(total % 2 == 0);
});

tier_test!(agree_with_waits, fn lanes_meet_from_different_sections(input, output, rank, threads, own) {
    let mut total = input[own];
    if rank % 2 == 0 {
        total += shfl_xor_sync(FULL_MASK, total, 1);
    }
    for i in (rank..100).stride(threads) {
        total += input[i];
    }
    if rank % 2 == 1 {
        total ^= shfl_xor_sync(FULL_MASK, total, 1);
    }
    output[own] = total;
});

tier_test!(agree_with_waits, fn a_cut_barrier_meets_one_in_a_callee(input, output, rank, threads, own) {
    let values: Shared<[u32; 128]> = shared();
    values[rank] = input[own];
    if rank % 3 == 0 {
        sync_block();
    } else {
        wait_for_block();
    }
    output[own] = values[threads - 1 - rank];
});

tier_test!(agree_with_waits, fn a_lock_is_held_across_a_cut(input, output, rank, threads, own) {
    let lock: Shared<u32> = shared();
    while atomic_cas(lock.ptr(), 0, 1) != 0 {}
    let mut total = output[block_idx().x];
    for i in (rank..200).stride(threads) {
        total += input[i];
    }
    output[block_idx().x] = total;
    atomic_exch(lock.ptr(), 0);
});

tier_test!(agree_with_waits, fn the_first_thread_spins_for_the_last(input, output, rank, threads, own) {
    let flag: Shared<u32> = shared();
    if rank == 0 && threads > 1 {
        while read_volatile(flag.ptr()) == 0 {}
    }
    for i in (rank..200).stride(threads) {
        atomic_add(output + i % 7, input[i]);
    }
    write_volatile(flag.ptr(), 1);
});

mod namesakes {
    use cuport::prelude::*;

    /// Named like a function that never waits.
    #[device]
    pub fn rsqrt(value: u32) -> u32 {
        shfl_down_sync(FULL_MASK, value, 1) + thread_idx().y
    }

    #[device]
    pub fn sync_threads() {}

    #[device]
    pub fn block_dim() -> Dim3 {
        Dim3::new(thread_idx().x * 2, 1, 1)
    }
}

tier_test!(|kernel| {
    assert_eq!(tiers(kernel), [Tier::Loop, Tier::Fibers]);
    agree_on(kernel, &SHAPES);
}, fn a_callee_that_waits_unexpectedly(input, output, rank, threads, own) {
    sync_threads();
    output[own] = namesakes::rsqrt(input[own]) + 1;
});

#[test]
fn functions_that_are_only_named_like_builtins() {
    #[kernel]
    fn no_barrier(input: Ptr<u32>, output: PtrMut<u32>) {
        if thread_idx().x == 0 {
            namesakes::sync_threads();
        }
        sync_threads();
        output[block_idx().x * 64 + thread_idx().x] = input[0];
    }

    #[kernel]
    fn no_shape(input: Ptr<u32>, output: PtrMut<u32>) {
        output[block_idx().x * 64 + thread_idx().x] = input[namesakes::block_dim().x];
    }

    for kernel in [|input, output| no_barrier(input, output), no_shape] as [Kernel; 2] {
        assert_eq!(tiers(kernel), [Tier::Fibers]);
        agree_on(kernel, &SHAPES[..2]);
    }
    let doubled = super::run(no_shape, 1, SHAPES[0], cuport::cpu::run_grid).unwrap();
    assert_eq!(doubled[1], 3u32.wrapping_mul(2_654_435_761) >> 9);
}
