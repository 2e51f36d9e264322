//! The checks within a launch.

use cuport::prelude::*;

use crate::{ANYWHERE, ON_CPU, assert_reports, assert_silent};

#[kernel]
fn count(total: PtrMut<i32>) {
    total[0] = block_idx().x as i32 + 1; // count
}

#[test]
fn blocks_race_in_global_memory() {
    let parts =
        ["race between threads on bytes 0..4 of 4 bytes of device", "kernel `count`", "@count", "@launch"];
    assert_reports(ON_CPU, &parts, || {
        count(&Buffer::zeroed(1)?).launch(64, 1) // launch
    });
}

#[test]
fn nothing_is_checked_unless_asked() {
    assert_silent(&[("CUPORT_CHECK", "0")], || count(&Buffer::zeroed(1)?).launch(64, 1));
}

#[kernel]
fn copy(from: Ptr<i32>, to: PtrMut<i32>) {
    let value = from[thread_idx().x]; // read
    to[thread_idx().x] = value; // write
}

#[test]
fn the_rest_of_a_buffer_was_never_written() {
    assert_reports(ON_CPU, &["never written: bytes 12..16", "thread (3, 0, 0)", "@read", "@new"], || {
        let from = Buffer::<i32>::new(4)?; // new
        from.slice(..3)?.upload(&[0, 0, 0])?;
        copy(&from, &Buffer::new(4)?).launch(1, 4)
    });
}

#[kernel]
fn stale_shared(out: PtrMut<i32>) {
    let kept = shared::<i32>();
    if block_idx().x == 0 {
        *kept = 1;
    }
    out[block_idx().x] = *kept; // stale
}

#[test]
fn shared_memory_starts_unwritten_in_each_block() {
    assert_reports(ON_CPU, &["never written", "shared memory", "@stale"], || {
        stale_shared(&Buffer::new(64)?).launch(64, 1)
    });
}

#[kernel]
fn tally(out: PtrMut<u32>) {
    let count = shared::<u32>();
    expect_zeroed_shared();
    atomic_add(&raw mut *count, 1);
    sync_threads();
    out[thread_idx().x] = *count;
}

#[test]
fn a_kernel_may_say_that_it_counts_on_zeros() {
    assert_silent(ON_CPU, || tally(&Buffer::new(64)?).launch(1, 64));
}

#[test]
fn the_primitives_are_in_order() {
    assert_silent(ON_CPU, || {
        let keys = Buffer::from_slice(&Vec::from_iter((0..5000u32).map(|i| i * 7919 % 1000)))?;
        cuport_kernels::radix_sort(&keys)
    });
}

#[kernel]
fn shift_window(out: PtrMut<i32>, last: u32) {
    let window = shared::<[i32; 3]>();
    for step in 0..2 {
        window[0] = window[1];
        window[1] = window[2];
        window[2] = step + 1;
    }
    out[0] = window[last]; // use
}

#[test]
fn unwritten_shared_memory_may_be_moved() {
    assert_silent(ON_CPU, || shift_window(&Buffer::new(1)?, 1).launch(1, 1));
}

#[test]
fn unwritten_shared_memory_stays_so_when_moved() {
    assert_reports(ON_CPU, &["never written", "@use"], || shift_window(&Buffer::new(1)?, 0).launch(1, 1));
}

#[derive(Clone, Copy, Device)]
struct Empty {}

#[kernel]
fn copy_empty(from: Ptr<Empty>, to: PtrMut<Empty>) {
    *to = *from;
}

#[test]
fn a_struct_without_fields_has_nothing_unwritten() {
    assert_silent(ON_CPU, || copy_empty(&Buffer::new(1)?, &Buffer::new(1)?).launch(1, 1));
}

#[derive(Clone, Copy, Device)]
struct Padded {
    small: u8,
    large: f64,
}

#[kernel]
fn fields(items: PtrMut<Padded>) {
    let t = thread_idx().x;
    if t == 0 {
        items[0].small = 0;
    } else {
        items[0].large = 0.0;
    }
    sync_threads();
    items[t + 1] = items[0];
}

#[test]
fn fields_are_apart_and_padding_may_be_copied() {
    assert_silent(ON_CPU, || fields(&Buffer::new(3)?).launch(1, 2));
}

#[test]
fn out_of_bounds_has_its_index_and_line() {
    assert_reports(ANYWHERE, &["index 4 is out of bounds for length 4", "@write"], || {
        copy(&Buffer::zeroed(5)?, &Buffer::new(4)?).launch(1, 5)
    });
}

#[test]
fn use_after_free_has_its_line() {
    assert_reports(ON_CPU, &["freed memory", "@read"], || {
        let stale = Buffer::<i32>::zeroed(4)?.ptr();
        copy(stale, &Buffer::new(4)?).launch(1, 4)
    });
}

#[kernel]
fn diverge(out: PtrMut<u32>) {
    if thread_idx().x < 16 {
        sync_threads(); // one
        out[thread_idx().x] = 1;
    } else {
        sync_threads(); // other
    }
}

#[test]
fn a_divergent_barrier_has_both_lines() {
    assert_reports(ON_CPU, &["divergent barrier", "@one", "@other"], || {
        diverge(&Buffer::new(16)?).launch(1, 64)
    });
}

#[kernel]
fn shuffle_from_the_gone(out: PtrMut<u32>) {
    if thread_idx().x < 16 {
        out[thread_idx().x] = shfl_down_sync(0xffff, thread_idx().x, 1); // shuffle
    }
}

#[test]
fn a_shuffle_needs_its_source() {
    assert_reports(ON_CPU, &["thread (15, 0, 0)", "asks lane 16", "0x0000ffff", "@shuffle"], || {
        shuffle_from_the_gone(&Buffer::new(16)?).launch(1, 32)
    });
}

#[kernel]
fn across_warps(out: PtrMut<u32>) {
    let (values, t) = (shared::<[u32; 64]>(), thread_idx().x);
    values[t] = t + 1; // give
    sync_warp(FULL_MASK);
    out[t] = values[t % 32]; // take
}

#[test]
fn a_warp_barrier_orders_only_its_warp() {
    assert_reports(ON_CPU, &["race between threads", "@give", "@take"], || {
        across_warps(&Buffer::new(64)?).launch(1, 64)
    });
}

#[kernel]
fn many_rounds(data: PtrMut<u32>) {
    let (base, t) = (block_idx().x * 4, thread_idx().x);
    for round in 0..300 {
        data[base + (t + round) % 4] += t + 1;
        sync_threads();
    }
}

#[test]
fn a_block_keeps_its_order_over_many_barriers() {
    assert_silent(ON_CPU, || many_rounds(&Buffer::zeroed(32)?).launch(8, 4));
}

static SCALE: Constant<u32> = Constant::new(|| 3);

#[kernel]
fn scale(out: PtrMut<u32>) {
    out[thread_idx().x] = *SCALE;
}

#[test]
fn the_first_value_of_a_static_is_no_write_of_the_kernel_that_asks_first() {
    assert_silent(ON_CPU, || scale(&Buffer::new(64)?).launch(1, 64));
}
