//! Lays a port out as a Cargo crate and puts it on disk.

mod carried;
mod destination;
mod extras;
mod manifest;
mod merge;
mod names;
mod plan;
mod record;
mod runtime;

use std::collections::BTreeMap;
use std::path::PathBuf;

pub(crate) use carried::sources_of;
pub use destination::Destination;
pub use extras::SnapshotTests;
pub(crate) use names::cargo_name;
pub use plan::{Change, Plan};
pub(crate) use runtime::CARRIED_FOLDER;
pub use runtime::Runtime;

use crate::diagnostic::Diagnostic;
pub use crate::files::Files;

/// The Rust sources of one program.
pub(crate) struct Binary {
    /// What to name it if the crate has several.
    pub name: String,
    /// Relative to the folder of its `main.rs`.
    pub files: Files,
}

/// A crate that is ready to be written.
#[derive(Default)]
pub struct Port {
    /// The names that `cargo run --bin` takes.
    pub binaries: Vec<String>,
    /// Everything that cuport owns in the crate.
    pub files: Files,
    /// The dependency versions that cuport is tested with. Cargo owns the file once it is written.
    pub lock_file: Option<Vec<u8>>,
    /// The permission bits of the files that come from the user's project.
    pub modes: BTreeMap<PathBuf, u32>,
}

impl Port {
    /// Arranges `programs` in a crate whose package is named after `folder_name`.
    pub(crate) fn new(
        folder_name: &str,
        programs: Vec<Binary>,
        runtime: &Runtime,
    ) -> Result<Self, Diagnostic> {
        let package = names::cargo_name(folder_name);
        let several = programs.len() > 1;
        let libraries = carried::named_in(programs.iter().flat_map(|program| program.files.values()));
        let mut files = runtime.carried_files(&libraries)?;
        let mut binaries = Vec::new();
        for program in programs {
            let name = if several { names::unique(&program.name, &binaries) } else { package.clone() };
            let folder = if several { PathBuf::from("src/bin").join(&name) } else { "src".into() };
            if program.files.contains_key(&PathBuf::from("main.rs")) {
                binaries.push(name);
            }
            files.extend(program.files.into_iter().map(|(path, text)| (folder.join(path), text)));
        }
        files.insert("Cargo.toml".into(), manifest::of_port(&package, runtime, &libraries).into_bytes());
        files.insert("rustfmt.toml".into(), crate::emit::RUSTFMT_SETTINGS.into());
        files.insert(".gitignore".into(), b"/target/\n".to_vec());
        Ok(Self { binaries, files, lock_file: runtime.lock_file(), modes: BTreeMap::new() })
    }
}
