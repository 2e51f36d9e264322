//! Variables that cross a barrier.

use cuport::cpu::Tier;
use cuport::prelude::*;

use super::{Kernel, SHAPES, agree_in_loops, agree_on, tier_test, tiers};

/// The kernel cannot be cut, which must cost only time.
fn agree_uncut(kernel: Kernel) {
    assert_eq!(tiers(kernel).len(), 1);
    agree_on(kernel, &SHAPES);
}

#[derive(Clone, Copy, Device)]
struct Pair {
    low: u32,
    high: u64,
}

#[device]
impl Pair {
    fn bump(&mut self, by: u32) {
        self.low += by;
    }

    fn low_mut(&mut self) -> &mut u32 {
        &mut self.low
    }
}

#[device]
fn boxed(value: u32) -> Local<u32> {
    Local::new(value)
}

tier_test!(agree_in_loops, fn names_keep_their_scopes(input, output, rank, threads, own) {
    let low = input[own];
    let mut total = low;
    {
        const SHIFT: u32 = 3;
        let low = low >> SHIFT;
        let sizeof = sizeof::<Pair>() as u32;
        sync_threads();
        let Pair { low, .. } = Pair { low, high: 0 };
        total += low + sizeof;
        assert!(total != 0, "{low} and {total}");
    }
    output[own] = total + low + sizeof::<u8>() as u32;
});

tier_test!(agree_in_loops, fn types_are_inferred_across_barriers(input, output, rank, threads, own) {
    let (wide, once) = (4_000_000_000, 3);
    let count = 40;
    let mut sum = 0.0;
    #[allow(clippy::needless_late_init, reason = "the barrier between the two is what is tested")]
    let late: u32;
    sync_threads();
    sum += input[own] as f32 / 3.0;
    late = ((wide + u64::from(rank)) >> once) as u32;
    output[1000 + own] = ((count << 30) >> 31) as u32;
    sync_threads();
    output[own] = late ^ (sum * 7.0) as u32 ^ (count + 1u64) as u32;
});

tier_test!(agree_in_loops, fn a_name_that_is_used_again(input, output, rank, threads, own) {
    let (mut index, mut place) = (own, output);
    let mut wide = own as u64;
    let mut source = input + 1;
    let mut cursor = thread_idx().x;
    let first = source[cursor] + wide as u32;
    cursor += 7;
    source += block_idx().x;
    wide = 1 << 40;
    sync_threads();
    cursor -= 2;
    let second = source[cursor] + (wide >> 39) as u32;
    cursor = input[own] % 9;
    if rank % 2 == 0 {
        cursor += 1;
    }
    sync_threads();
    cursor = cursor * 2;
    index += 1;
    place += 1;
    place[index] = first ^ second ^ cursor;
});

tier_test!(agree_in_loops, fn arrays_structs_and_pointers_change_in_place(input, output, rank, threads, own) {
    let mut tile = [[rank; 3]; 2];
    let mut pair = Pair { low: 1, high: 2 };
    let mut cursor = input + own;
    let mut chosen = None;
    for round in 0..3 {
        sync_threads();
        tile[round % 2][round] += *cursor;
        cursor += 1;
        pair.bump(tile[0][0]);
        let copy = tile;
        let high = &mut pair.high;
        *high += u64::from(copy[1][1]);
        if *cursor % 2 == 0 {
            chosen = Some(round as u32);
        }
    }
    for row in tile {
        output[own] += row[0] + row[1] * 2 + row[2] * 3;
    }
    output[own] ^= pair.low + pair.high as u32 + chosen.unwrap_or(9);
});

tier_test!(agree_in_loops, fn a_local_outlives_the_section_that_names_it(input, output, rank, threads, own) {
    let counter = Local::new(rank);
    let pointer = counter.ptr();
    for round in 0..3 {
        let inner = Local::<[u32; 2]>::zeroed();
        inner[round % 2] += input[own];
        sync_threads();
        *pointer += inner[0] + 2 * inner[1];
    }
    output[own] = *pointer;
});

tier_test!(agree_uncut, fn a_reference_across_a_barrier(input, output, rank, threads, own) {
    let mut total = input[own];
    let alias = &mut total;
    sync_threads();
    *alias += 1;
    output[own] = total;
});

tier_test!(agree_uncut, fn a_reference_that_only_its_type_gives_away(input, output, rank, threads, own) {
    let mut pair = Pair { low: input[own], high: 0 };
    let alias = pair.low_mut();
    sync_threads();
    *alias += 1;
    output[own] = pair.low;
});

tier_test!(agree_in_loops, fn a_formula_of_a_reassigned_variable(input, output, rank, threads, own) {
    let mut column = thread_idx().x;
    let first = input[column];
    column = thread_idx().x + 1;
    let weight = column * 3;
    sync_threads();
    output[own] = first + weight;
});

tier_test!(agree_uncut, fn a_local_that_only_its_type_gives_away(input, output, rank, threads, own) {
    let owner = boxed(input[own]);
    let pointer = owner.ptr();
    sync_threads();
    output[own] = *pointer;
});

tier_test!(agree_uncut, fn a_closure_across_a_barrier(input, output, rank, threads, own) {
    let read = |offset: u32| input[own + offset] + thread_idx().x;
    sync_threads();
    output[own] = read(1);
});

#[test]
fn parameters_of_every_kind() {
    #[kernel]
    fn mix<T: Number, const N: usize>(
        function: impl Fn(u32) -> u32,
        mut input: Ptr<u32>,
        (output, step): (PtrMut<u32>, u32),
        table: [T; N],
    ) {
        let own = block_idx().x * 64 + thread_idx().x;
        input += own;
        let entry = table[own as usize % N];
        sync_threads();
        output[own] = function(*input) + if entry > T::ZERO { step } else { 0 };
    }
    let kernel: Kernel =
        |input, output| mix(closure!(|x: u32| x + lane_id()), input, (output, 7), [1.0f32, -1.0, 2.0]);
    assert_eq!(tiers(kernel), [Tier::Loop, Tier::LoopOnFiber]);
    agree_on(kernel, &SHAPES[..2]);
}
