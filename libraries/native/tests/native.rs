//! The life of a native handle, against a library that notes its calls.

use std::process::Command;

use cuport::DeviceHandle;
use cuport_native::{Failure, Library, Native, is_on_gpu};

const FOLDER: &str = env!("CARGO_TARGET_TMPDIR");
const FILE: &str = concat!(env!("CARGO_TARGET_TMPDIR"), "/libmock.so");

static MOCK: Library = Library::new(&[FILE], "mock");

/// Each call appends two digits to a number: what was called, and the handle.
const SOURCE: &str = r#"
static CALLS: std::sync::Mutex<u64> = std::sync::Mutex::new(0);
fn note(function: u64, handle: i32) {
    let mut calls = CALLS.lock().unwrap();
    *calls = *calls * 100 + function * 10 + handle as u64;
}
#[no_mangle] extern "C" fn create(handle: &mut i32, status: u32) -> u32 { *handle = 7; note(1, 7); status }
#[no_mangle] extern "C" fn work(handle: i32) -> u32 { note(2, handle); 0 }
#[no_mangle] extern "C" fn destroy(handle: i32) -> u32 { note(3, handle); 0 }
#[no_mangle] extern "C" fn calls(out: &mut u64) -> u32 { *out = std::mem::take(&mut CALLS.lock().unwrap()); 0 }
"#;

fn calls() -> u64 {
    let mut calls = 0;
    // SAFETY: this is its parameter.
    unsafe { MOCK.call("calls", (&raw mut calls,)) }.unwrap();
    calls
}

#[test]
fn a_handle_that_was_made_is_destroyed_once_after_its_last_use() {
    let source = format!("{FOLDER}/mock.rs");
    std::fs::write(&source, SOURCE).unwrap();
    let mut rustc = Command::new("rustc");
    assert!(
        rustc
            .args(["--crate-type=cdylib", "--edition=2021", &source, "-o", FILE])
            .status()
            .unwrap()
            .success()
    );
    let device = DeviceHandle::current().unwrap();

    // SAFETY: these are the parameters of the functions above.
    unsafe {
        let create = |status: u32| move |handle: *mut i32| MOCK.call("create", (handle, status));
        let native = Native::on(device, &MOCK, "destroy", create(0)).unwrap();
        let queued = native.clone();
        drop(native);
        queued.call("work", |handle| (handle,)).unwrap();
        assert_eq!((*queued.lock(), calls()), (7, 1727));
        drop(queued);
        assert_eq!(calls(), 37);

        assert!(matches!(Native::on(device, &MOCK, "destroy", create(5)), Err(Failure::Status(5, _))));
        assert_eq!(calls(), 17);

        assert_eq!(Native::on_gpu(&MOCK, "destroy", create(0)).unwrap().is_some(), is_on_gpu(device));
        assert_eq!(calls(), if is_on_gpu(device) { 1737 } else { 0 });
    }
}
