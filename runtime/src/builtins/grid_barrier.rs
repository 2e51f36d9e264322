//! The barrier of a whole grid, for [cooperative](crate::Launch::cooperative) launches.

use cuport_macros::{device, intrinsic};

use super::{sync_block, thread_fence, thread_idx};
use crate::cpu::{cooperation, thread};

/// The driver passes a cooperative launch the address of a workspace in two special registers, and
/// null to any other. The workspace's second word is the barrier's: its top bit is the phase here,
/// and the rest counts blocks.
const GRID_WORD: &str = r#"__device__ inline unsigned* grid_word() {
    unsigned high, low;
    asm("mov.u32 %0, %%envreg1;" : "=r"(high));
    asm("mov.u32 %0, %%envreg2;" : "=r"(low));
    unsigned* workspace = (unsigned*)((unsigned long long)high << 32 | low);
    return workspace ? workspace + 1 : nullptr;
}
__device__ inline bool grid_arrive() {
    unsigned* word = grid_word();
    if (!word) return false;
    unsigned blocks = gridDim.x * gridDim.y * gridDim.z, before = atomicAdd(word, 1u);
    if ((before & 0x7fffffffu) == blocks - 1) {
        __threadfence();
        atomicAdd(word, 0x80000000u - blocks);
    }
    return before >> 31;
}
__device__ inline bool grid_has_left(bool phase) {
    volatile unsigned* word = grid_word();
    return !word || (*word >> 31 != 0) != phase;
}"#;

/// Whether the launch is cooperative, so that [`sync_grid`] may be called.
#[intrinsic("(grid_word() != nullptr)", pure, helper = GRID_WORD)]
#[inline]
pub fn is_cooperative() -> bool {
    cooperation::is_cooperative()
}

/// Counts the caller's block as arrived, and gives the phase that it arrived in.
#[intrinsic("grid_arrive()", yields, helper = GRID_WORD)]
fn arrive_for_block() -> bool {
    cooperation::arrive()
}

#[intrinsic("grid_has_left({0})", yields, helper = GRID_WORD)]
fn has_phase_ended(phase: bool) -> bool {
    thread::give_turn();
    let has_ended = cooperation::has_phase_ended(phase);
    crate::check::kernel::grid_barrier_is_passed();
    has_ended
}

/// Waits for every thread of the grid, whose earlier writes are then visible: `grid_group::sync`.
///
/// Every thread must call it. In a launch that is not cooperative it is a fault.
#[device]
pub fn sync_grid() {
    assert!(is_cooperative(), "only a cooperative launch can synchronise its grid");
    sync_block();
    if thread_idx().x | thread_idx().y | thread_idx().z == 0 {
        thread_fence();
        let phase = arrive_for_block();
        while !has_phase_ended(phase) {}
        thread_fence();
    }
    sync_block();
}
