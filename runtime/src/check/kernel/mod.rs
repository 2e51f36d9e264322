//! The checks within one launch on the CPU.
//!
//! Each access leaves a [stamp](stamp) in the [shadow](Shadow) of its bytes, and is compared with the stamps there.
//! Each worker has a [`Watch`], which knows what orders the threads of its block.

mod access;
mod blank;
mod conflict;
mod faults;
mod launch;
mod pieces;
mod route;
mod shadow;
mod shortcuts;
mod stamp;
mod watch;

use std::cell::Cell;
use std::panic::Location;
use std::sync::Arc;

pub(crate) use faults::{fault_on_gpu, note_barriers, note_fault, note_panic};
pub(crate) use launch::Launch;
pub(super) use launch::observe;
pub(super) use pieces::load;
pub(super) use shadow::Shadow;

use super::{Manner, is_on, signals};
use crate::KernelFault;
use crate::observe::Site;
use watch::Watch;

thread_local! {
    static WATCH: Cell<*mut Watch> = const { Cell::new(std::ptr::null_mut()) };
}

/// Uses this worker's watch, if it has one. `action` must not run kernel code.
#[inline(always)]
fn with_watch<R>(action: impl FnOnce(&mut Watch) -> R) -> Option<R> {
    // SAFETY: a `Watching` of this thread owns it, and no action gets here again.
    unsafe { WATCH.get().as_mut() }.map(action)
}

#[inline(always)]
fn if_on(action: impl FnOnce(&mut Watch)) {
    #[cold]
    #[inline(never)]
    fn call(action: impl FnOnce(&mut Watch)) {
        with_watch(action);
    }
    if is_on() {
        call(action);
    }
}

/// While it lives, this thread's accesses are those of a launch.
pub(crate) struct Watching(*mut Watch);

impl Watching {
    pub fn start(launch: &Arc<Launch>) -> Watching {
        let watch = Box::into_raw(Watch::new(launch.clone()));
        WATCH.set(watch);
        Watching(watch)
    }
}

impl Drop for Watching {
    fn drop(&mut self) {
        WATCH.set(std::ptr::null_mut());
        // SAFETY: `start` leaked the box, and nothing can find it any more.
        unsafe { Box::from_raw(self.0) }.hand_in();
    }
}

/// While it lives, this thread's accesses are nobody's.
pub(crate) struct Unwatched(*mut Watch);

impl Unwatched {
    #[inline]
    pub fn start() -> Option<Unwatched> {
        is_on().then(|| Unwatched(WATCH.replace(std::ptr::null_mut())))
    }
}

impl Drop for Unwatched {
    fn drop(&mut self) {
        WATCH.set(self.0);
    }
}

/// Checks a read of a few words, in a kernel or on the host.
///
/// Each step hands on to the next by a call of its own, so that it has few registers to save. Being generic, this
/// one is compiled into the program, where thread-local variables cost a single load.
#[inline(never)]
pub(super) fn read_few_words<const N: usize>(address: usize, site: Site) {
    if with_watch(|watch| watch.read_plain_words::<N>(address, site)) != Some(true) {
        read_words(address, 4 * N, site);
    }
}

/// The same for any whole words.
#[inline(never)]
pub(super) fn read_words(address: usize, len: usize, site: Site) {
    if with_watch(|watch| watch.read_words(address, len, site)) != Some(true) {
        read_in_full(address, len, site);
    }
}

/// The same for a size that is no multiple of a word.
#[inline(never)]
pub(super) fn read_bytes(address: usize, len: usize, site: Site) {
    if with_watch(|watch| watch.read_input_bytes(address, len, site)) != Some(true) {
        read_in_full(address, len, site);
    }
}

#[inline(never)]
fn read_in_full(address: usize, len: usize, site: Site) {
    if with_watch(|watch| watch.read(address, len, Manner::Read, site)).is_none() {
        super::host::touch(address, len, Manner::Read, site);
    }
}

/// Checks a write, and gives whether it has made it too; none unless this thread runs a kernel.
///
/// # Safety
///
/// As many bytes at the address must be cell memory.
#[inline(always)]
pub(super) unsafe fn write(address: usize, bytes: &[u8], manner: Manner, site: Site) -> Option<bool> {
    // SAFETY: the caller's promise.
    with_watch(|watch| unsafe {
        match (manner, bytes.len()) {
            (Manner::Write, 4) if watch.write_words::<1>(address, bytes, site) => true,
            (Manner::Write, 8) if watch.write_words::<2>(address, bytes, site) => true,
            _ => watch.write(address, bytes, manner, site),
        }
    })
}

/// Checks a copy or fill, and gives whether this thread runs a kernel.
pub(super) fn bulk(target: usize, source: Option<usize>, len: usize, site: Site) -> bool {
    with_watch(|watch| watch.bulk(target, source, len, site)).is_some()
}

#[cold]
pub(super) fn read_volatile(address: usize, len: usize, site: Site) {
    let check = |watch: &mut Watch| {
        watch.acquire();
        watch.read(address, len, Manner::VolatileRead, site);
    };
    if with_watch(check).is_none() {
        signals::access(address, len, Manner::VolatileRead, || ());
    }
}

/// The running thread is about to make an atomic on this cell.
#[cold]
#[inline(never)]
#[track_caller]
pub(crate) fn before_atomic(address: usize, len: usize, uses_old: bool) {
    let site = Location::caller();
    if with_watch(|watch| watch.before_atomic(address, len, uses_old, site)).is_none() {
        super::host::touch(address, len, Manner::Atomic, site);
    }
}

#[inline(always)]
pub(crate) fn after_atomic() {
    if_on(Watch::acquire);
}

#[inline(always)]
pub(crate) fn block_starts() {
    if_on(Watch::start_block);
}

#[inline(always)]
pub(crate) fn barrier_opens() {
    if_on(Watch::open_barrier);
}

/// These lanes of a warp have completed a warp operation.
#[inline(always)]
pub(crate) fn lanes_meet(warp: usize, lanes: u32) {
    if_on(move |watch| watch.join_lanes(warp, lanes));
}

/// These lanes of the running thread's warp have arrived at a fence together.
#[inline(always)]
pub(crate) fn fence(lanes: u32) {
    if_on(move |watch| watch.release(lanes));
}

/// The running block is the last to arrive at the grid's barrier.
pub(crate) fn grid_barrier_opens() {
    if_on(Watch::open_grid_barrier);
}

pub(crate) fn grid_barrier_is_passed() {
    if_on(Watch::pass_grid_barrier);
}

/// The running block has got a variable in shared memory.
pub(crate) fn share(variable: crate::memory::RawPtr) {
    if_on(|watch| watch.share(variable));
}

/// The running kernel counts on its shared memory starting as zeros.
#[inline(always)]
pub(crate) fn expect_zeros() {
    if_on(|watch| watch.expects_zeros = true);
}

/// The running thread has shuffled from a lane that is not among those that took part.
#[inline(always)]
#[track_caller]
pub(crate) fn absent_lane(source: u32, group: u32) {
    let site = Location::caller();
    if_on(move |watch| watch.report_absent_lane(source, group, site));
}

/// This worker has ended the grid.
pub(crate) fn stopped(fault: KernelFault) -> KernelFault {
    if_on(|watch| watch.report_fault(&fault));
    fault
}
