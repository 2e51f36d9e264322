//! Leaves no temporary file behind when Ctrl-C or `kill` ends a run.
//!
//! The port needs no such care: it is written so that a run may stop anywhere.

use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock, OnceLock};

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::iterator::Signals;
use signal_hook::low_level::emulate_default_handler;

/// The folder that all temporary files of the process go to.
static SCRATCH: OnceLock<PathBuf> = OnceLock::new();
static IS_ASKED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

/// Runs a command, and removes its temporary files however it ends.
pub fn tidily(command: impl FnOnce() -> ExitCode) -> ExitCode {
    // Without such a folder, the first step that needs one says why.
    if let Ok(folder) = tempfile::TempDir::with_prefix("cuport-") {
        let _ = tempfile::env::override_temp_dir(SCRATCH.get_or_init(|| folder.keep()));
        let _ = std::thread::Builder::new().spawn(watch);
    }
    let status = command();
    stop_if_asked();
    clean_up();
    status
}

fn watch() -> std::io::Result<()> {
    let mut signals = Signals::new([SIGINT, SIGTERM])?;
    signal_hook::flag::register(SIGINT, IS_ASKED.clone())?;
    for signal in signals.forever() {
        IS_ASKED.store(true, Ordering::SeqCst);
        clean_up();
        emulate_default_handler(signal)?;
    }
    Ok(())
}

/// Waits for the end if it has been asked for. Ctrl-C also ends clang and rustfmt, and what came of that is no result.
pub fn stop_if_asked() {
    while IS_ASKED.load(Ordering::SeqCst) {
        std::thread::park();
    }
}

/// Removes the temporary files.
pub fn clean_up() {
    if let Some(folder) = SCRATCH.get() {
        // Other threads may still be adding to it under its old name.
        let ending = folder.with_extension("ending");
        let _ = std::fs::rename(folder, &ending);
        let _ = std::fs::remove_dir_all(ending).and(std::fs::remove_dir_all(folder));
    }
}
