//! The CPU's tiers give the same results: each kernel runs in sections, and as it was written on fibers.
//!
//! Each test also names the tiers that it expects, so that it does not compare the fibers with themselves.

mod control;
mod faults;
mod variables;
mod waiting;

use cuport::call::KernelCall;
use cuport::cpu::{self, Tier};
use cuport::memory::{Block, Space};
use cuport::prelude::*;
use cuport::{FaultKind, KernelFault};

const LENGTH: usize = 4096;
const SHARED_BYTES: usize = 4096;

/// Rows that are shorter and longer than a warp, a last warp that is not full, and a single thread.
const SHAPES: [Dim3; 5] =
    [Dim3::new(64, 1, 1), Dim3::new(37, 1, 1), Dim3::new(5, 7, 2), Dim3::new(1, 3, 1), Dim3::new(1, 1, 1)];

/// Makes a launch from an input and an output of [`LENGTH`] elements.
type Kernel = fn(Ptr<u32>, PtrMut<u32>) -> Launch;

type Runner = fn(&dyn KernelCall, Dim3, Dim3, usize, usize, &mut Vec<u8>) -> Result<(), KernelFault>;

fn run(kernel: Kernel, blocks: u32, block: Dim3, runner: Runner) -> Result<Vec<u32>, KernelFault> {
    let [input, output] = [(); 2].map(|()| Block::zeroed(LENGTH * 4, Space::Host).unwrap());
    let [input, output] = [&input, &output].map(|block| PtrMut::<u32>::from_raw(block.ptr()));
    let noise: Vec<_> = (1..=LENGTH as u32).map(|n| n.wrapping_mul(2_654_435_761) >> 9).collect();
    input.write_from(&noise).unwrap();
    let call = kernel(input.cast_const(), output).into_call();
    runner(&*call, blocks.into(), block, SHARED_BYTES, 0, &mut Vec::new())?;
    let mut results = vec![0; LENGTH];
    output.read_into(&mut results).unwrap();
    Ok(results)
}

fn tiers(kernel: Kernel) -> Vec<Tier> {
    cpu::tiers(kernel(Ptr::null(), PtrMut::null()).call())
}

#[track_caller]
fn agree_on(kernel: Kernel, shapes: &[Dim3]) {
    for &block in shapes {
        let expected = run(kernel, 3, block, cpu::run_grid_on_fibers).unwrap();
        assert!(expected.iter().any(|&value| value != 0), "blocks of {block} wrote nothing");
        assert!(run(kernel, 3, block, cpu::run_grid).unwrap() == expected, "blocks of {block} differ");
    }
}

/// The kernel is cut, needs no fiber, and gives what fibers give.
#[track_caller]
fn agree_in_loops(kernel: Kernel) {
    let tiers = tiers(kernel);
    assert!(tiers.len() > 1 && tiers.iter().all(|&tier| tier == Tier::Loop), "{tiers:?}");
    agree_on(kernel, &SHAPES);
}

/// The kernel is cut, and some of its sections may wait.
#[track_caller]
fn agree_with_waits(kernel: Kernel) {
    let tiers = tiers(kernel);
    assert!(tiers.len() > 1 && tiers.contains(&Tier::LoopOnFiber), "{tiers:?}");
    agree_on(kernel, &SHAPES);
}

/// The fault of one block of 64, which is the same in both tiers, and its thread.
#[track_caller]
fn fault(kernel: Kernel) -> (FaultKind, Option<u32>) {
    assert!(!tiers(kernel).contains(&Tier::Fibers));
    let [in_sections, on_fibers] = [cpu::run_grid, cpu::run_grid_on_fibers].map(|runner| {
        let fault = run(kernel, 1, SHAPES[0], runner).unwrap_err();
        (fault.kind, fault.thread.map(|thread| thread.x))
    });
    assert_eq!(in_sections, on_fibers);
    in_sections
}

/// Defines a test from a kernel with the variables `rank` and `threads` of its block, and `own` of its grid.
macro_rules! tier_test {
    ($check:expr, fn $name:ident($input:ident, $output:ident, $rank:ident, $threads:ident, $own:ident) { $($body:tt)* }) => {
        #[test]
        fn $name() {
            #[kernel]
            #[allow(unused_variables)]
            fn $name($input: Ptr<u32>, $output: PtrMut<u32>) {
                let $rank = thread_idx().x + block_dim().x * (thread_idx().y + block_dim().y * thread_idx().z);
                let $threads = block_dim().x * block_dim().y * block_dim().z;
                let $own = block_idx().x * $threads + $rank;
                $($body)*
            }
            let check: fn(super::Kernel) = $check;
            check(|input, output| $name(input, output));
        }
    };
}
use tier_test;
