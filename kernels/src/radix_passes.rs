//! The kernels of one pass of the radix sort.

use cuport::prelude::*;

use crate::RadixKey;
use crate::plan::{BLOCK, TILE};

pub const DIGIT_BITS: u32 = 8;
/// As many as a block on a GPU has threads, so that each thread keeps the books of one.
pub const DIGITS: usize = 1 << DIGIT_BITS;
const WARPS: usize = (BLOCK / WARP_SIZE) as usize;
const ITEMS: usize = (TILE / BLOCK) as usize;

/// The digit of one pass.
#[derive(Clone, Copy, Device)]
pub struct Digit {
    pub shift: u32,
    pub mask: u8,
    pub flip: u8,
}

#[device]
fn digit_of<K: RadixKey>(key: K, digit: Digit) -> u32 {
    (key.ordered_bits(digit.shift) ^ digit.flip as u32) & digit.mask as u32
}

/// A block counts this many chunks, so that it writes their counts of a digit in one piece.
pub const COUNTED_TOGETHER: u32 = 4;

/// The counts are stored digit by digit, so that their scan gives each chunk its place for each digit.
#[kernel]
pub fn count_digits<K: RadixKey>(
    keys: Ptr<K>,
    len: u32,
    chunk: u32,
    chunks: u32,
    digit: Digit,
    counts: PtrMut<u32>,
) {
    let tallies: Shared<[[u32; DIGITS]; COUNTED_TOGETHER as usize]> = shared();
    expect_zeroed_shared();
    let (threads, first) = (block_dim().x, block_idx().x * COUNTED_TOGETHER);
    #[unroll]
    for part in 0..COUNTED_TOGETHER {
        let start = (first + part) * chunk;
        let end = len.min(start + chunk);
        let mut next = start + thread_idx().x;
        if threads > 1 && start + TILE == end {
            let mut batch: [K; ITEMS] = zeroed();
            #[unroll]
            for item in 0..ITEMS {
                batch[item] = keys[next + item as u32 * BLOCK];
            }
            #[unroll]
            for item in 0..ITEMS {
                atomic_add(&raw mut tallies[part][digit_of(batch[item], digit)], 1);
            }
            next = end;
        }
        while next < end {
            let value = digit_of(keys[next], digit);
            if threads == 1 {
                tallies[part][value] += 1;
            } else {
                atomic_add(&raw mut tallies[part][value], 1);
            }
            next += threads;
        }
    }
    sync_threads();
    for cell in (thread_idx().x..DIGITS as u32 * COUNTED_TOGETHER).step_by(threads as usize) {
        let (value, part) = (cell / COUNTED_TOGETHER, cell % COUNTED_TOGETHER);
        if first + part < chunks {
            counts[value * chunks + first + part] = tallies[part][value];
        }
    }
}

/// For blocks of one thread.
#[kernel]
pub fn move_in_order<K: RadixKey, V: Device, const PAIRS: bool>(
    keys: Ptr<K>,
    values: Ptr<V>,
    sorted_keys: PtrMut<K>,
    sorted_values: PtrMut<V>,
    len: u32,
    chunk: u32,
    digit: Digit,
    offsets: Ptr<u32>,
) {
    let mut places = [0u32; DIGITS];
    for value in 0..DIGITS as u32 {
        places[value] = offsets[value * grid_dim().x + block_idx().x];
    }
    let start = block_idx().x * chunk;
    for i in start..len.min(start + chunk) {
        let key: K = keys[i];
        let value = digit_of(key, digit);
        sorted_keys[places[value]] = key;
        if PAIRS {
            sorted_values[places[value]] = values[i];
        }
        places[value] += 1;
    }
}

/// The lanes that have the caller's digit. The GPU's own match takes a step for each different value.
#[device]
fn lanes_with(value: u32) -> u32 {
    let mut lanes = FULL_MASK;
    #[unroll]
    for bit in 0..DIGIT_BITS {
        lanes &= lanes_that_agree(value & 1 << bit);
    }
    lanes
}

/// The lanes whose `flag` is zero if the caller's is, else the others.
#[cuport::intrinsic(unsafe "lanes_that_agree({0})", warp, helper = LANES_THAT_AGREE)]
fn lanes_that_agree(flag: u32) -> u32 {
    let set = ballot_sync(FULL_MASK, flag != 0);
    if flag != 0 { set } else { !set }
}

/// With one predicate for the vote and the inversion, this is an instruction shorter than in C++.
const LANES_THAT_AGREE: &str = r#"
__device__ __forceinline__ unsigned lanes_that_agree(unsigned flag) {
    unsigned lanes;
    asm volatile("{ .reg .pred set; setp.ne.u32 set, %1, 0; vote.sync.ballot.b32 %0, set, -1; @!set not.b32 %0, %0; }"
                 : "=r"(lanes) : "r"(flag));
    return lanes;
}"#;

/// The sum of the earlier threads' counts. A barrier must come before the next call.
#[device]
fn sum_before(count: u32) -> u32 {
    let totals: Shared<[u32; WARPS]> = shared();
    let (lane, own_warp) = (thread_idx().x % WARP_SIZE, thread_idx().x / WARP_SIZE);
    let mut sum = count;
    #[unroll]
    for step in 0..5 {
        let distance: u32 = 1 << step;
        let earlier = shfl_up_sync(FULL_MASK, sum, distance);
        sum += if lane >= distance { earlier } else { 0 };
    }
    if lane == WARP_SIZE - 1 {
        totals[own_warp] = sum;
    }
    sync_threads();
    #[unroll]
    for warp in 0..WARPS as u32 - 1 {
        let total = totals[warp];
        sum += if warp < own_warp { total } else { 0 };
    }
    sum - count
}

/// Sorts the block's tile by its digit in shared memory, so that neighbours write neighbouring keys.
/// `padding` fills the last tile, and sorts to its end.
#[kernel]
pub fn move_by_tiles<K: RadixKey, V: Device, const PAIRS: bool>(
    keys: Ptr<K>,
    values: Ptr<V>,
    sorted_keys: PtrMut<K>,
    sorted_values: PtrMut<V>,
    len: u32,
    digit: Digit,
    offsets: Ptr<u32>,
    padding: K,
) {
    let counters: Shared<[[u16; DIGITS]; WARPS]> = shared();
    let staged: Shared<[K; TILE as usize]> = shared();
    let origins: Shared<[u16; TILE as usize]> = shared();
    let moves: Shared<[u32; DIGITS]> = shared();
    expect_zeroed_shared();
    let rank = thread_idx().x;
    let (lane, own_warp) = (rank % WARP_SIZE, rank / WARP_SIZE);
    let first = own_warp * WARP_SIZE * ITEMS as u32 + lane;
    let lanes_below = (1u32 << lane) - 1;
    let first_place = offsets[rank * grid_dim().x + block_idx().x];

    let start = block_idx().x * TILE;
    let count = len - start;
    let mut own = [padding; ITEMS];
    if count >= TILE {
        #[unroll]
        for item in 0..ITEMS {
            own[item] = keys[start + first + item as u32 * WARP_SIZE];
        }
    } else {
        #[unroll]
        for item in 0..ITEMS {
            if first + item as u32 * WARP_SIZE < count {
                own[item] = keys[start + first + item as u32 * WARP_SIZE];
            }
        }
    }

    // How many keys of this warp have the same digit and come earlier.
    let mut earlier = [0u32; ITEMS];
    #[unroll]
    for item in 0..ITEMS {
        let value = digit_of(own[item], digit);
        let peers = lanes_with(value);
        let seen = counters[own_warp][value] as u32;
        sync_warp(FULL_MASK);
        counters[own_warp][value] = (seen + peers.count_ones()) as u16;
        sync_warp(FULL_MASK);
        earlier[item] = seen + (peers & lanes_below).count_ones();
    }
    sync_threads();

    // Each thread turns the counts of one digit into places in the tile.
    let mut counts = [0u32; WARPS];
    let mut total = 0u32;
    #[unroll]
    for warp in 0..WARPS {
        counts[warp] = total;
        total += counters[warp][rank] as u32;
    }
    let before = sum_before(total);
    #[unroll]
    for warp in 0..WARPS {
        counters[warp][rank] = (before + counts[warp]) as u16;
    }
    moves[rank] = first_place - before;
    sync_threads();

    // Values take the keys' way through shared memory if they fit there, and are gathered if not.
    let values_fit = sizeof::<V>() <= sizeof::<K>();
    let mut places = earlier;
    #[unroll]
    for item in 0..ITEMS {
        places[item] = (counters[own_warp][digit_of(own[item], digit)] as u32 + earlier[item]) % TILE;
        staged[places[item]] = own[item];
        if PAIRS && !values_fit {
            origins[places[item]] = (first + item as u32 * WARP_SIZE) as u16;
        }
    }
    sync_threads();

    let mut carried: [V; ITEMS] = zeroed();
    if PAIRS {
        #[unroll]
        for item in 0..ITEMS as u32 {
            let from =
                if values_fit { first + item * WARP_SIZE } else { origins[item * BLOCK + rank] as u32 };
            carried[item] = values[(start + from).min(len - 1)];
        }
    }
    let mut targets = [0u32; ITEMS];
    #[unroll]
    for item in 0..ITEMS as u32 {
        let place = item * BLOCK + rank;
        let key: K = staged[place];
        targets[item] = moves[digit_of(key, digit)] + place;
        if place < count {
            sorted_keys[targets[item]] = key;
        }
    }

    if PAIRS {
        let stage = staged.ptr().cast::<V>();
        if values_fit {
            sync_threads();
            #[unroll]
            for item in 0..ITEMS {
                stage[places[item]] = carried[item];
            }
            sync_threads();
        }
        #[unroll]
        for item in 0..ITEMS as u32 {
            let place = item * BLOCK + rank;
            let value = if values_fit { stage[place] } else { carried[item] };
            if place < count {
                sorted_values[targets[item]] = value;
            }
        }
    }
}
