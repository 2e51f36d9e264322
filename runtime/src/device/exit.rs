//! The end of the process: pending work gets a chance to finish, and a fault changes the status.

use std::ffi::c_int;
use std::io::Write;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use super::{report, selection};
use crate::stream::{Mark, in_host_function};

/// Work can be held for ever, by a host function or a spinning kernel, so the wait is bounded.
const PATIENCE: Duration = Duration::from_secs(2);

static FAILURE_DEMANDED: AtomicBool = AtomicBool::new(false);

/// Keeps the process from exiting with status 0.
pub fn demand_failure() {
    FAILURE_DEMANDED.store(true, Ordering::Relaxed);
}

#[cfg(all(target_os = "linux", target_env = "gnu"))]
pub(super) fn install() {
    use std::ffi::c_void;
    unsafe extern "C" {
        fn on_exit(handler: extern "C" fn(c_int, *mut c_void), data: *mut c_void) -> c_int;
    }
    extern "C" fn handler(status: c_int, _: *mut c_void) {
        finish(status);
    }
    // SAFETY: the handler ignores its data.
    unsafe { on_exit(handler, std::ptr::null_mut()) };
}

#[cfg(not(all(target_os = "linux", target_env = "gnu")))]
pub(super) fn install() {
    extern "C" fn handler() {
        finish(0);
    }
    // SAFETY: the handler is a plain function.
    unsafe { libc::atexit(handler) };
}

fn finish(status: c_int) {
    let devices = selection::in_use();
    if !in_host_function() {
        let mut pending: Vec<Mark> = devices.iter().flat_map(|device| device.registry.snapshot()).collect();
        let start = Instant::now();
        loop {
            pending.retain(|mark| !mark.is_reached());
            if pending.is_empty() {
                break;
            }
            if start.elapsed() > PATIENCE {
                report(
                    "the process ends with work pending, whose output and faults are lost; synchronize first",
                );
                break;
            }
            std::thread::sleep(Duration::from_millis(1));
        }
    }
    devices.iter().for_each(|device| device.flush());
    crate::observe::finish();
    let failed = FAILURE_DEMANDED.load(Ordering::Relaxed) || devices.iter().any(|it| it.health.spoils_exit());
    if failed && status & 0xff == 0 {
        let _ = std::io::stdout().flush();
        // SAFETY: a null stream flushes all of C's streams; `exit` may not be called again from its handler.
        unsafe {
            libc::fflush(std::ptr::null_mut());
            libc::_exit(1);
        }
    }
}
