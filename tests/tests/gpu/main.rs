//! What the GPU back end must get right. Each kernel is compiled with NVRTC, then run on the device in
//! use, so without a GPU the same expectations are checked against the CPU.

mod arithmetic;
mod faults;
mod foreign;
mod launches;
mod overhead;
mod pointers;
mod printing;
mod proofs;
mod source;

use std::sync::{Mutex, MutexGuard, PoisonError};

use cuport::prelude::*;
use cuport::{Dim3, nvrtc};

/// A fault stops the whole device, so tests take turns.
fn turn() -> MutexGuard<'static, ()> {
    static DEVICE: Mutex<()> = Mutex::new(());
    let guard = DEVICE.lock().unwrap_or_else(PoisonError::into_inner);
    DeviceHandle::current().unwrap().recover().unwrap();
    guard
}

/// Whether NVRTC is there. It must be if the environment names it or demands a GPU.
fn has_nvrtc() -> bool {
    let is_demanded = std::env::var_os("CUPORT_NVRTC").is_some() || on_gpu();
    let found = nvrtc::version().inspect_err(|error| eprintln!("skipped: {error}"));
    assert!(found.is_ok() || !is_demanded);
    found.is_ok()
}

fn on_gpu() -> bool {
    DeviceHandle::current().unwrap().backend() != cuport::Backend::Cpu
}

fn start(launch: Launch, grid: u32, block: impl Into<Dim3>) -> Result<()> {
    let block = block.into();
    if !on_gpu() && has_nvrtc() {
        assert!(nvrtc::compile_kernel(launch.call(), Some(block), 90).unwrap().starts_with(b"\x7fELF"));
    }
    launch.launch(grid, block)
}

#[track_caller]
fn run(launch: Launch, grid: u32, block: impl Into<Dim3>) {
    start(launch, grid, block).and_then(|()| device_synchronize()).unwrap();
}

/// Runs a kernel that must fault with a message that contains `expected`.
#[track_caller]
fn expect_fault(launch: Launch, block: u32, expected: &str) {
    let name = launch.call().name();
    start(launch, 1, block).unwrap();
    let outcome = device_synchronize();
    DeviceHandle::current().unwrap().recover().unwrap();
    let error = outcome.expect_err(expected);
    assert!(error.message().contains(name) && error.message().contains(expected), "{error}");
}
