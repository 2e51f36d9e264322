//! Kernels that were compiled ahead of time. They lie in `PROGRAM.kernels/sm_90/`, as entries of a cache that
//! drops none.

use std::path::PathBuf;

use super::cache::Cache;
use crate::error::{Code, Error, Result};

fn folder(architecture: u32) -> std::io::Result<PathBuf> {
    let mut name = std::env::current_exe()?.into_os_string();
    name.push(".kernels");
    Ok(PathBuf::from(name).join(format!("sm_{architecture}")))
}

/// The folders whose code a GPU can run: those of its major version up to its own, nearest first.
pub(super) fn usable(architecture: u32) -> impl Iterator<Item = Cache> {
    (architecture / 10 * 10..=architecture)
        .rev()
        .filter_map(|older| Cache::beside_program(folder(older).ok()?))
}

pub(super) fn keep(architecture: u32, key: &str, image: &[u8]) -> Result<()> {
    let write = |folder: PathBuf| {
        let written = Cache::create_beside_program(&folder).and_then(|cache| cache.write(key, image));
        written.map_err(|error| format!("{}: {error}", folder.display()))
    };
    let written = folder(architecture).map_err(|error| error.to_string()).and_then(write);
    written.map_err(|cause| {
        Error::new(Code::OPERATING_SYSTEM, format!("cannot keep a compiled kernel: {cause}"))
    })
}
