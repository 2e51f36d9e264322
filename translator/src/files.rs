//! Files in memory, real paths, and the names of cuport's own files in users' folders.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

/// File contents by path, relative to a folder.
pub type Files = BTreeMap<PathBuf, Vec<u8>>;

/// A project's settings, in the input's folder.
pub const CONFIG_NAME: &str = "cuport.toml";

/// The record of what cuport wrote. A folder that has it is a port.
pub const RECORD_NAME: &str = ".cuport-port.json";

/// A path without links and dots, or as it is if it leads nowhere.
pub fn real(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.to_owned())
}
