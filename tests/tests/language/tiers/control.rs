//! Barriers within branches and loops, and loops that run in step.

use cuport::cpu::Tier;
use cuport::prelude::*;

use super::{SHAPES, agree_in_loops, agree_on, tier_test, tiers};

tier_test!(agree_in_loops, fn a_tree_of_barriers(input, output, rank, threads, own) {
    let sums: Shared<[u32; 128]> = shared();
    sums[rank] = input[own];
    sync_threads();
    for half in (1..=64u32).halving() {
        if rank < half && rank + half < threads {
            sums[rank] += sums[rank + half];
        }
        sync_threads();
    }
    output[own] = sums[0] ^ rank;
});

tier_test!(agree_in_loops, fn threads_that_return_early_count_as_arrived(input, output, rank, threads, own) {
    let values: Shared<[u32; 128]> = shared();
    let mut total = 1;
    for round in (0..6u32).rev() {
        values[rank] = input[own + round];
        sync_threads();
        total += values[(rank + 1) % threads];
        sync_threads();
        if input[own] % 7 == round {
            output[own] = total;
            return;
        }
    }
    output[own] = !total;
});

tier_test!(agree_in_loops, fn labels_leave_nested_loops(input, output, rank, threads, own) {
    let values = dynamic_shared::<u32>();
    let mut total = 1u32;
    'outer: for row in (0..9u32).step_by(2) {
        let mut column = 0;
        loop {
            values[rank] = total + input[own + column];
            sync_threads();
            total = total * 3 + values[threads - 1 - rank];
            sync_threads();
            column += 1;
            for inner in 0..3 {
                if inner == column {
                    continue;
                } else if row + inner == 7 {
                    break 'outer;
                } else if row == 2 {
                    continue 'outer;
                }
            }
            match column {
                3 => break,
                _ => total ^= column,
            }
        }
        'checked: {
            if block_idx().x == 1 {
                break 'checked;
            }
            sync_threads();
            total += row;
        }
    }
    output[own] = total;
});

tier_test!(agree_in_loops, fn a_barrier_that_only_the_living_reach(input, output, rank, threads, own) {
    let values: Shared<[u32; 128]> = shared();
    let mut total = 1;
    if rank % 3 != 1 {
        let mut round = 0;
        while round < 3 {
            round += 1;
            values[rank] = input[own] + round;
            sync_threads();
            total += values[0];
            if round == 2 {
                sync_threads();
                continue;
            }
            sync_threads();
            total *= 5;
        }
    } else if rank == 1 {
        total = 17;
    }
    output[own] = total;
});

tier_test!(agree_in_loops, fn block_barriers_meet_wherever_they_are(input, output, rank, threads, own) {
    let values: Shared<[u32; 128]> = shared();
    values[rank] = input[own];
    if rank % 2 == 0 {
        sync_block();
        output[own] = values[(rank + 1) % threads];
    } else {
        sync_block();
        output[own] = values[0] + 1;
    }
});

tier_test!(agree_in_loops, fn a_strided_loop_that_threads_leave_at_different_times(input, output, rank, threads, own) {
    let mut total = 1;
    for i in (own..1000).stride(threads * grid_dim().x) {
        if input[i] % 5 == 0 {
            continue;
        }
        total = total * 31 + input[i];
        if total % 11 == 0 {
            break;
        }
    }
    for i in (own..700).step_by((threads * grid_dim().x) as usize) {
        output[1000 + i] = total + i;
    }
    output[own] = total;
});

tier_test!(agree_in_loops, fn an_inner_loop_in_lockstep(input, output, rank, threads, own) {
    let (mut total, mut scale) = (1u32, 0.5f32);
    if input[own] % 4 != 0 {
        for k in 0..threads + 9 {
            let next = k + 1;
            let weight = input[next] % 16;
            total += weight * input[k * 7 + own];
            scale = scale * 0.75 + total as f32;
        }
    }
    output[own] = total ^ scale.to_bits();
});

tier_test!(agree_in_loops, fn lockstep_reads_copies_of_rows(input, output, rank, threads, own) {
    let tile: Shared<[[u64; 64]; 9]> = shared();
    let x = thread_idx().x;
    for row in 0..9 {
        if rank < block_dim().x {
            tile[row][x] = u64::from(input[own + row]) << 20;
        }
    }
    sync_threads();
    let (mut wide, mut narrow) = (1u64, 0u32);
    for k in 0..9 {
        wide = wide * 3 + tile[k][x];
        narrow ^= input[k * 100 + own] + k;
    }
    output[own] = (wide >> 16) as u32 + narrow;
});

tier_test!(agree_in_loops, fn lockstep_reads_what_the_thread_has_just_written(input, output, rank, threads, own) {
    for offset in (0..2048).stride(256) {
        output[offset + own] = input[own] + offset;
        let written = output[offset + own];
        output[offset + own] += written % 3;
    }
    let mut total = 0;
    if rank < 1 {
        for k in 0..10 {
            output[3000 + block_idx().x] = k;
            total += output[3000 + block_idx().x];
        }
    }
    output[2048 + own] = total;
});

tier_test!(|kernel| {
    assert_eq!(tiers(kernel), [Tier::Loop]);
    agree_on(kernel, &SHAPES);
}, fn rows_that_are_partly_out_of_reach(input, output, rank, threads, own) {
    let (i, last) = (own as i32, input + 4095);
    let before = if i >= 3 { input[i - 3] } else { 1 };
    let beyond = if i < 2 { last[i - 1] } else { last[-i] };
    // The index wraps from the largest `u32` to 0 in the middle of a run.
    let wrapped = if own >= 5 { input[own + (u32::MAX - 4)] } else { 0 };
    output[i] = before + 3 * beyond + 5 * wrapped;
});
