//! Barriers and fences.
//!
//! Threads that have exited count as having arrived at a barrier. On the CPU, threads of one block
//! that wait at different barriers are a fault.

use std::panic::Location;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{compiler_fence, fence};

use cuport_macros::intrinsic;

use crate::check;
use crate::cpu::thread;

/// Waits for the block's other threads, whose earlier writes are then visible: `__syncthreads`.
#[intrinsic("__syncthreads()", barrier)]
#[inline(always)]
#[track_caller]
pub fn sync_threads() {
    thread::barrier(Location::caller(), false);
}

/// Like [`sync_threads`], but the threads may wait at different calls: `thread_block::sync`.
#[intrinsic("__barrier_sync(0)", barrier)]
#[inline(always)]
pub fn sync_block() {
    thread::barrier(thread::ANY_SITE, false);
}

/// A barrier that counts the threads whose predicate holds.
#[intrinsic("(unsigned)__syncthreads_count({0})", barrier)]
#[inline(always)]
#[track_caller]
pub fn sync_threads_count(predicate: bool) -> u32 {
    thread::barrier(Location::caller(), predicate)
}

/// A barrier that tells whether every thread's predicate holds.
#[intrinsic("(__syncthreads_and({0}) != 0)", barrier)]
#[inline(always)]
#[track_caller]
pub fn sync_threads_and(predicate: bool) -> bool {
    thread::barrier(Location::caller(), !predicate) == 0
}

/// A barrier that tells whether any thread's predicate holds.
#[intrinsic("(__syncthreads_or({0}) != 0)", barrier)]
#[inline(always)]
#[track_caller]
pub fn sync_threads_or(predicate: bool) -> bool {
    thread::barrier(Location::caller(), predicate) != 0
}

/// Says that the kernel counts on shared memory starting as zeros, which CUDA C++ does not promise.
///
/// `CUPORT_CHECK` then does not report its reads of shared memory that it has not written. Nothing else changes.
#[intrinsic("((void)0)")]
#[inline]
pub fn expect_zeroed_shared() {
    check::kernel::expect_zeros();
}

/// Orders this thread's accesses as the rest of its block sees them.
#[intrinsic("__threadfence_block()")]
#[inline]
#[track_caller]
pub fn thread_fence_block() {
    check::kernel::fence(thread::converge(Location::caller(), false));
    // A block stays on one worker.
    compiler_fence(SeqCst);
}

/// Orders this thread's accesses as the rest of the device sees them.
#[intrinsic("__threadfence()")]
#[inline]
#[track_caller]
pub fn thread_fence() {
    check::kernel::fence(thread::converge(Location::caller(), false));
    fence(SeqCst);
}

/// Orders this thread's accesses as the host and other devices see them.
#[intrinsic("__threadfence_system()")]
#[inline]
#[track_caller]
pub fn thread_fence_system() {
    check::kernel::fence(thread::converge(Location::caller(), false));
    fence(SeqCst);
}
