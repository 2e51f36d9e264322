//! Which checks a launch does without. None of this needs a GPU but the runs.

use cuport::prelude::*;

use crate::{expect_fault, has_nvrtc, run, turn};

fn checks(launch: Launch, grid: u32, block: impl Into<Dim3>) -> usize {
    launch.gpu_program(grid, block).unwrap().checks
}

/// Defines tests of kernels that read `data` in 3 blocks of 32 threads with `n` as 70. Each is proved for a buffer
/// of the given length, and faults with one element less.
macro_rules! needs {
    ($($name:ident: $length:literal, |$data:ident, $n:ident, $i:ident, $sum:ident| $body:block)*) => {$(
        #[test]
        fn $name() {
            #[kernel]
            #[allow(unused)]
            fn $name($n: i32, $data: Ptr<i32>, total: PtrMut<i32>) {
                let $i = (block_idx().x * block_dim().x + thread_idx().x) as i32;
                let mut $sum = 0;
                $body;
                atomic_add(total, $sum);
            }
            let _turn = turn();
            let [enough, short, total] = [$length, $length - 1, 1].map(|length| Buffer::zeroed(length).unwrap());
            assert_eq!(checks($name(70, &enough, &total), 3, 32), 0);
            assert_eq!(checks($name(70, &short, &total), 3, 32), 1);
            run($name(70, &enough, &total), 3, 32);
            $name(70, &short, &total).launch(3, 32).unwrap();
            let fault = DeviceHandle::current().unwrap().recover().unwrap().unwrap();
            assert!(fault.message().contains("out of bounds"), "{fault}");
        }
    )*};
}

#[derive(Clone, Copy, Device)]
struct Matrix {
    cells: Ptr<i32>,
    width: i32,
}

#[device]
impl Matrix {
    fn at(&self, row: i32, column: i32) -> i32 {
        self.cells[row * self.width + column]
    }
}

#[device]
fn advance(position: &mut i32) {
    *position += 2;
}

needs! {
    a_guard: 70, |data, n, i, sum| { if i < n { sum = data[i] } }
    an_early_return: 69, |data, n, i, sum| { if i < 1 || i >= n { return } sum = data[i - 1] }
    a_guard_on_a_sum: 140, |data, n, i, sum| { for j in 0..8 { if i + j < n { sum += data[(i + j) * 2 + 1] } } }
    a_wrapped_unsigned_guard: 71, |data, n, i, sum| { let x = i as u32 - 9; if x < n as u32 { sum = data[x + 1] } }
    a_clamp: 70, |data, n, i, sum| { sum = data[(i - 5).max(0).min(n - 1)] }
    a_choice: 95, |data, n, i, sum| { sum = data[if i != 0 { i - 1 } else { n }] }
    quotient_and_remainder: 70, |data, n, i, sum| { if i < n { sum = data[(i - i / 7 * 7) * 10 + i / 7] } }
    a_triangle: 70, |data, n, i, sum| { for k in 0..n - i { sum += data[i + k] } }
    a_grid_stride: 280, |data, n, i, sum| {
        let mut k = i;
        while k < 4 * n { sum += data[k]; k += (block_dim().x * grid_dim().x) as i32 }
    }
    a_stride_that_stops_short: 160, |data, n, i, sum| { for k in (0..n).step_by(32) { sum += data[k + i] } }
    a_range_in_reverse: 166, |data, n, i, sum| { for k in (i..=i + n).rev().step_by(3) { sum += data[k] } }
    a_test_at_the_bottom: 70, |data, n, i, sum| { let mut k = 0; loop { sum += data[k]; k += 1; if k >= n { break } } }
    halving: 64, |data, n, i, sum| { let mut s = 32; while s > 0 { if i < s { sum += data[i + s] } s >>= 1 } }
    an_unsigned_bound: 72, |data, n, i, sum| {
        let mut k = 0;
        while (k as u64) < n as u64 { sum += data[k + 3]; k += 2 }
    }
    a_butterfly: 192, |data, n, i, sum| {
        let mut stride = 32;
        while stride > 0 { let low = i & (stride - 1); sum += data[(i - low) * 2 + low + stride]; stride >>= 1 }
    }
    a_scan: 128, |data, n, i, sum| {
        let (mut count, mut gap) = (64, 1);
        while count > 0 { if i < count { sum += data[gap * (2 * i + 2) - 1] } count >>= 1; gap *= 2 }
    }
    a_second_counter: 234, |data, n, i, sum| { let mut k = i; for _ in 0..n { sum += data[k]; advance(&mut k) } }
    a_moving_pointer: 303, |data, n, i, sum| { let mut p = data + i; for _ in 0..n { sum += *p; p = p + 3 } }
    a_pointer_in_a_struct: 6720, |data, n, i, sum| {
        let matrix = Matrix { cells: data, width: n };
        for column in 0..matrix.width { sum += matrix.at(i, column) }
    }
}

#[kernel]
fn gather(n: i32, keys: Ptr<i32>, data: Ptr<i32>, out: PtrMut<i32>) {
    let key = keys[thread_idx().x];
    if key < n {
        out[thread_idx().x] = data[key];
    }
}

#[test]
fn what_memory_holds_is_never_trusted() {
    let _turn = turn();
    let (keys, [data, out]) =
        (Buffer::from_slice(&[0, -1]).unwrap(), [8, 2].map(|n| Buffer::zeroed(n).unwrap()));
    assert_eq!(checks(gather(8, &keys, &data, &out), 1, 2), 1);
    expect_fault(gather(8, &keys, &data, &out), 2, "index -1 is out of bounds");
}

/// Each thread sums with its own bounds, upwards with the test first and downwards with it last.
#[kernel]
fn sum_between(bounds: Ptr<i32>, scale: i32, data: Ptr<i32>, sums: PtrMut<i32>) {
    let (start, end) = (bounds[2 * thread_idx().x], bounds[2 * thread_idx().x + 1]);
    let (mut up, mut down) = (0, 0);
    for k in start..end {
        up += data[k * scale];
    }
    for k in (start..end).rev().step_by(2) {
        down += data[k * scale + 1];
    }
    sums[thread_idx().x] = 1000 * up + down;
}

#[test]
fn a_loop_with_loaded_bounds_is_checked_once_and_still_faults() {
    let _turn = turn();
    let (data, sums) = (Buffer::from_slice(&Vec::from_iter(0..10)).unwrap(), Buffer::zeroed(2).unwrap());
    let launch =
        |bounds: [i32; 4], scale| sum_between(&Buffer::from_slice(&bounds).unwrap(), scale, &data, &sums);
    let program = launch([0; 4], 1).gpu_program(1, 2).unwrap();
    assert_eq!((program.own_source().matches("cuport::reaches").count(), program.checks), (2, 2));
    run(launch([0, 9, 7, 3], 1), 1, 2);
    assert_eq!(sums.to_vec().unwrap(), [36_025, 0]);
    expect_fault(launch([0, 9, 2, 11], 1), 2, "index 10 is out of bounds");
    expect_fault(launch([0, 9, 5, 10], 1), 2, "index 10 is out of bounds");
    expect_fault(launch([-1, 2, 0, 1], 1), 2, "index -1 is out of bounds");
    // The first and the last index are both 0.
    expect_fault(launch([0, 5, 0, 1], 1 << 30), 2, "index 1073741824 is out of bounds");
}

#[test]
fn a_global_is_read_only_unless_an_argument_can_change_it() {
    static TABLE: DeviceGlobal<[i32; 2]> = DeviceGlobal::new(|| [3, 4]);
    #[kernel]
    fn add_twice(out: PtrMut<i32>) {
        out[0] += TABLE[0];
        out[1] += TABLE[0];
    }
    let _turn = turn();
    let out = Buffer::zeroed(2).unwrap();
    assert_eq!(add_twice(&out).gpu_program(1, 1).unwrap().restricted.len(), 2);
    run(add_twice(&out), 1, 1);
    run(add_twice(TABLE.ptr().cast::<i32>()), 1, 1);
    assert_eq!((out.to_vec().unwrap(), TABLE.download().unwrap()), (vec![3, 3], [6, 10]));
}

#[test]
fn slices_are_copied_whole_and_within_bounds() {
    let _turn = turn();
    let (buffer, stream, mut values) = (Buffer::zeroed(3).unwrap(), Stream::current().unwrap(), [0.0f32; 3]);
    buffer.upload(&[1.0, 2.0, 3.0]).unwrap();
    assert!(cuport::raw::upload(buffer.ptr_mut() + 1, &[0.0; 3], &stream).is_err());
    assert!(cuport::raw::download(&mut values, buffer.ptr() + 1, &stream).is_err());
    buffer.download(&mut values).unwrap();
    assert_eq!(values, [1.0, 2.0, 3.0]);
}

#[kernel]
fn scaled(factor: i32, divisor: i32, data: Ptr<i32>, out: PtrMut<i32>) {
    let i = thread_idx().x as i32 * factor / divisor;
    if i < 8 {
        out[thread_idx().x] = data[i];
    }
}

#[test]
fn an_index_that_can_wrap_or_a_divisor_that_is_zero_keeps_its_check() {
    let _turn = turn();
    let [data, out] = [8, 3].map(|length| Buffer::zeroed(length).unwrap());
    assert_eq!(checks(scaled(1 << 29, 1, &data, &out), 1, 3), 0);
    expect_fault(scaled(1 << 30, 1, &data, &out), 3, "out of bounds");
    expect_fault(scaled(1, 0, &data, &out), 3, "division by zero");
}

#[test]
fn divisors_are_compiled_in_and_only_separate_buffers_are_restricted() {
    let [data, out] = [8, 8].map(|length| Buffer::zeroed(length).unwrap());
    let separate = scaled(1, 12345, &data, &out).gpu_program(1, 3).unwrap();
    assert!(separate.own_source().contains("12345"));
    assert_eq!(separate.restricted.len(), 2);
    assert_eq!(scaled(1, 1, &data, data.ptr_mut() + 4).gpu_program(1, 3).unwrap().restricted, []);
}

#[test]
fn neighbouring_loads_become_one_if_the_buffer_is_aligned() {
    #[kernel]
    fn sum_fours(data: Ptr<f32>, out: PtrMut<f32>) {
        let i = thread_idx().x as i32;
        out[i] = data[4 * i] + data[4 * i + 1] + data[4 * i + 2] + data[4 * i + 3];
    }
    if !has_nvrtc() {
        return;
    }
    let [data, out] = [200, 32].map(|length| Buffer::zeroed(length).unwrap());
    let has_vector = |offset: i32| {
        let source = sum_fours(data.ptr() + offset, &out).gpu_program(1, 32).unwrap().source(None);
        // For a GPU that NVRTC does not know, the result is PTX.
        let ptx = cuport::nvrtc::compile("sum_fours", &source, 9990, Default::default()).unwrap();
        String::from_utf8(ptx).unwrap().contains("ld.global.nc.v4")
    };
    assert_eq!([0, 1, 4].map(has_vector), [true, false, true]);
}

#[test]
fn an_unchecked_launch_has_no_check_and_the_same_result() {
    let _turn = turn();
    let [keys, data, out] = [[1, 0], [7, 9], [0, 0]].map(|values| Buffer::from_slice(&values).unwrap());
    // SAFETY: both keys are indexes of `data`.
    let launch = || unsafe { gather(2, &keys, &data, &out).unchecked() };
    assert_eq!(checks(launch(), 1, 2), 0);
    run(launch(), 1, 2);
    assert_eq!(out.to_vec().unwrap(), [9, 7]);
}

#[test]
fn later_launches_are_checked_against_their_own_sizes() {
    #[kernel]
    fn mark(at: i32, out: PtrMut<i32>) {
        out[at + thread_idx().x as i32] += 1;
    }
    let _turn = turn();
    let out = Buffer::zeroed(1000).unwrap();
    (0..999).for_each(|at| mark(at, &out).launch(1, 2).unwrap());
    assert_eq!(out.to_vec().unwrap().iter().sum::<i32>(), 1998);
    expect_fault(mark(999, &out), 2, "index 1000 is out of bounds for length 1000");
    expect_fault(mark(-1, &out), 2, "index -1 is out of bounds");
    expect_fault(mark(500, &Buffer::zeroed(501).unwrap()), 2, "index 501 is out of bounds");
}

#[test]
fn a_proof_goes_by_an_intrinsics_meaning_and_not_by_its_text() {
    #[cuport::intrinsic(unsafe "({R})__popc({0})", pure, means = UpTo(32))]
    fn declared(bits: u32) -> u32 {
        bits.count_ones()
    }
    #[cuport::intrinsic(unsafe "({R})__popc({0})", pure)]
    fn undeclared(bits: u32) -> u32 {
        bits.count_ones()
    }
    #[kernel]
    fn count(data: PtrMut<u32>) {
        data[declared(data[0])] = 1;
        data[undeclared(data[1])] = 2;
    }
    let _turn = turn();
    let [enough, short] = [33, 32].map(|length| Buffer::zeroed(length).unwrap());
    assert_eq!([checks(count(&enough), 1, 1), checks(count(&short), 1, 1)], [1, 2]);
}
