//! Faults are the same in every tier.

use cuport::FaultKind::{DivergentBarrier, DivisionByZero, Freed, Misaligned, OutOfBounds, WarpDeadlock};
use cuport::memory::{Block, Space};
use cuport::prelude::*;

use super::{SHAPES, fault, tier_test};

tier_test!(|kernel| assert_eq!(fault(kernel), (OutOfBounds { index: 4096, length: 4096 }, Some(40))),
fn a_row_that_ends_out_of_bounds(input, output, rank, threads, own) {
    output[own] = input[own + 4056];
});

tier_test!(|kernel| assert_eq!(fault(kernel), (OutOfBounds { index: -1, length: 4096 }, Some(0))),
fn a_common_read_in_lockstep(input, output, rank, threads, own) {
    let mut total = 0;
    for k in 0..9 {
        total += input[7 - k];
    }
    output[own] = total;
});

tier_test!(|kernel| assert_eq!(fault(kernel), (Misaligned, Some(0))),
fn a_misaligned_row(input, output, rank, threads, own) {
    let shifted = (input.cast::<u8>() + 2).cast::<u32>();
    output[own] = shifted[own];
});

tier_test!(|kernel| assert_eq!(fault(kernel), (DivisionByZero, Some(5))),
fn a_division_happens_only_where_it_is_written(input, output, rank, threads, own) {
    sync_threads();
    if rank == 5 {
        let share = 100 / block_idx().x;
        output[share + own] = 1;
    }
});

tier_test!(|kernel| assert_eq!(fault(kernel), (DivergentBarrier, None)),
fn threads_at_different_barriers(input, output, rank, threads, own) {
    if rank < 32 {
        sync_threads();
        output[own] = 1;
    } else {
        sync_threads();
    }
});

tier_test!(|kernel| assert_eq!(fault(kernel), (WarpDeadlock, None)),
fn a_lane_at_a_barrier_that_a_shuffle_waits_for(input, output, rank, threads, own) {
    if rank != 3 {
        output[own] = shfl_sync(FULL_MASK, rank, 0);
    }
    sync_threads();
});

#[test]
fn an_argument_that_is_freed_before_the_kernel_runs() {
    #[kernel]
    fn fill(output: PtrMut<u32>) {
        output[thread_idx().x] = 1;
    }
    let block = Block::zeroed(256, Space::Host).unwrap();
    let call = fill(PtrMut::from_raw(block.ptr())).into_call();
    drop(block);
    let fault = cuport::cpu::run_grid(&*call, 1.into(), SHAPES[0], 0, 0, &mut Vec::new()).unwrap_err();
    assert_eq!(fault.kind, Freed);
}
