//! The scheduler on its own, with closures for kernels.

use std::any::TypeId;
use std::panic::Location;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicU32};
use std::sync::{Arc, Mutex};

use super::thread::{self, Collective};
use super::{Worker, current_device, print, run_grid, shared_at};
use crate::call::{KernelCall, Leaf};
use crate::memory::MemoryCell;
use crate::{Dim3, FaultKind, KernelFault};

struct Closure<F>(F);

// SAFETY: it has no description.
unsafe impl<F: Fn() + Send + Sync + 'static> KernelCall for Closure<F> {
    fn name(&self) -> &'static str {
        "closure"
    }

    fn instance(&self) -> TypeId {
        TypeId::of::<F>()
    }

    fn describe(&self) -> Result<cuport_ir::Module, String> {
        Err("a closure has no description".into())
    }

    fn visit_arguments(&mut self, _: &mut dyn FnMut(Leaf<'_>)) {}

    fn run_blocks(&self, worker: Worker<'_>) {
        worker.run_threads(&self.0);
    }
}

fn run(
    grid: impl Into<Dim3>,
    block: impl Into<Dim3>,
    body: impl Fn() + Send + Sync + 'static,
) -> Result<Vec<u8>, KernelFault> {
    let mut output = Vec::new();
    run_grid(&Closure(body), grid.into(), block.into(), 0, 3, &mut output).map(|()| output)
}

#[track_caller]
fn barrier(vote: bool) -> u32 {
    thread::barrier(Location::caller(), vote)
}

#[test]
fn every_thread_runs_once() {
    let seen = Arc::new(Mutex::new(Vec::new()));
    let log = seen.clone();
    let body = move || {
        let (b, t) = (thread::block_idx(), thread::thread_idx());
        log.lock().unwrap().push([b.z, b.y, b.x, t.z, t.y, t.x]);
    };
    run((61, 47, 3), (3, 2, 2), body).unwrap();
    let mut seen = seen.lock().unwrap();
    seen.sort();
    assert_eq!(seen.last(), Some(&[2, 46, 60, 1, 1, 2]));
    assert_eq!(seen.len(), 61 * 47 * 3 * 12);
    assert!(seen.windows(2).all(|pair| pair[0] != pair[1]));
}

#[test]
fn shared_memory_is_zero_in_each_block_and_ordered_by_barriers() {
    let body = || {
        let tile = shared_at::<[u32; 1024]>(TypeId::of::<()>());
        let me = thread::thread_idx().x as usize;
        assert_eq!(tile[me].get(), 0);
        tile[me].set(me as u32 + 1);
        assert_eq!(barrier(me < 10), 10);
        assert_eq!(tile[1023 - me].get(), 1024 - me as u32);
    };
    assert_eq!(run(9, 1024, body), Ok(Vec::new()));
}

#[test]
fn exited_threads_count_as_arrived() {
    let body = || {
        if thread::thread_idx().x.is_multiple_of(2) {
            assert_eq!(thread::exchange(Collective::Sync, !0, 0) & 0xff, 0x55);
            assert_eq!(barrier(true), 36);
        }
    };
    assert_eq!(run(2, 72, body), Ok(Vec::new()));
}

#[test]
fn divergence_is_a_fault() {
    let body = || {
        if thread::thread_idx().x < 40 {
            barrier(false);
        }
        barrier(true);
    };
    assert_eq!(run(4, 64, body).unwrap_err().kind, FaultKind::DivergentBarrier);
    let body = || {
        if thread::lane() < 16 {
            thread::exchange(Collective::Shuffle, !0, 0);
        }
        barrier(false);
    };
    assert_eq!(run(4, 64, body).unwrap_err().kind, FaultKind::WarpDeadlock);
}

#[test]
fn a_panic_names_its_thread_and_unwinds_the_waiting_ones() {
    let held = Arc::new(());
    let in_kernel = held.clone();
    let body = move || {
        let _held = in_kernel.clone();
        barrier(false);
        assert!(thread::block_idx().x != 2 || thread::thread_idx().y != 5, "on purpose");
        barrier(false);
    };
    let fault = run(u32::MAX >> 1, (1, 64), body).unwrap_err();
    assert_eq!((fault.block, fault.thread), (Some(Dim3::new(2, 0, 0)), Some(Dim3::new(0, 5, 0))));
    let FaultKind::Panic { message, place } = fault.kind else { panic!("{fault}") };
    assert!(message == "on purpose" && place.contains("tests.rs:"), "{message} at {place}");
    assert_eq!(Arc::strong_count(&held), 1);
}

#[test]
fn a_fault_stops_a_spinning_block() {
    let body = || {
        assert!(thread::block_idx().x != 5);
        loop {
            thread::after_atomic(false);
        }
    };
    assert_eq!(run(8, 2, body).unwrap_err().block, Some(Dim3::new(5, 0, 0)));
}

#[test]
fn more_blocks_than_cores_can_wait_for_each_other() {
    let blocks = *super::pool::CORES as u32 + 6;
    let arrived = AtomicU32::new(0);
    let body = move || {
        arrived.fetch_add(1, SeqCst);
        while arrived.load(SeqCst) < blocks {
            thread::converge(Location::caller(), true);
        }
    };
    assert_eq!(run(blocks, 1, body), Ok(Vec::new()));
}

#[test]
fn a_spinning_grid_does_not_starve_another() {
    static STARTED: AtomicBool = AtomicBool::new(false);
    static RELEASED: AtomicBool = AtomicBool::new(false);
    let spin = || {
        STARTED.store(true, SeqCst);
        while !RELEASED.load(SeqCst) {
            std::thread::yield_now();
        }
    };
    let spinning = std::thread::spawn(move || run(4096, 1, spin));
    while !STARTED.load(SeqCst) {
        std::thread::yield_now();
    }
    run(100, 1, || RELEASED.store(true, SeqCst)).unwrap();
    assert!(spinning.join().unwrap().is_ok());
}

#[test]
fn a_kernel_knows_its_device_and_its_output_is_kept() {
    let body = || print(format!("{:?}{} ", current_device(), thread::lane()).as_bytes());
    assert_eq!(run(1, 2, body).unwrap(), b"Some(3)0 Some(3)1 ");
    assert_eq!(current_device(), None);
}

#[test]
fn an_impossible_geometry_is_refused() {
    assert!(run(0, 1, || ()).is_err() && run(1, 0, || ()).is_err() && run(1, 1025, || ()).is_err());
}
