//! Where a port finds the runtime crates: in a checkout, or in a copy that it carries.

use std::path::{Path, PathBuf};

use include_dir::Dir;

use super::{Files, libraries, manifest};
use crate::diagnostic::Diagnostic;

/// The port's folder for the carried crates.
pub const CARRIED_FOLDER: &str = "cuport";

/// The sources of the runtime crates, as embedded in the `cuport` command.
pub struct RuntimeSources {
    /// The workspace's `Cargo.toml`.
    pub manifest: &'static str,
    /// The workspace's `Cargo.lock`.
    pub lock_file: &'static str,
    /// The name and the text of each licence.
    pub licences: &'static [(&'static str, &'static str)],
    /// Each crate's folder name, its `Cargo.toml` and its `src` folder.
    pub crates: &'static [(&'static str, &'static str, Dir<'static>)],
    /// The `libraries` folder, of which a port carries only the crates that it needs.
    pub libraries: Dir<'static>,
}

/// What a port depends on.
#[derive(Clone)]
pub enum Runtime {
    /// A checkout of cuport, by absolute paths.
    Checkout {
        /// The folder of the crate `cuport`.
        runtime: String,
        /// The folder of the crate `cuport-clib`.
        clib: String,
    },
    /// A copy inside the port.
    Carried(&'static RuntimeSources),
}

impl Runtime {
    /// The checkout whose `runtime` folder this is.
    pub fn checkout(folder: &Path) -> Result<Self, Diagnostic> {
        let refuse = |cause: &str| {
            Diagnostic::about(
                folder,
                format!("--runtime takes the `runtime` folder of a cuport checkout: {cause}"),
            )
        };
        let runtime = folder.canonicalize().map_err(|error| refuse(&error.to_string()))?;
        let crate_at = |path: PathBuf, package: &str| match path.to_str() {
            Some(text) if package_name(&path).as_deref() == Some(package) => Ok(text.to_owned()),
            _ => Err(refuse(&format!("{} does not hold the crate `{package}`", path.display()))),
        };
        let clib = runtime.with_file_name("clib");
        Ok(Self::Checkout { runtime: crate_at(runtime, "cuport")?, clib: crate_at(clib, "cuport-clib")? })
    }

    /// The paths of `cuport` and `cuport-clib`, as the port's manifest gives them.
    pub(super) fn dependency_paths(&self) -> (String, String) {
        match self {
            Self::Checkout { runtime, clib } => (runtime.clone(), clib.clone()),
            Self::Carried(_) => (format!("{CARRIED_FOLDER}/runtime"), format!("{CARRIED_FOLDER}/clib")),
        }
    }

    /// The path of another folder of the checkout, as the port's manifest gives it.
    pub(crate) fn path_of(&self, folder: &str) -> String {
        match self {
            Self::Checkout { runtime, .. } => Path::new(runtime).with_file_name(folder).display().to_string(),
            Self::Carried(_) => format!("{CARRIED_FOLDER}/{folder}"),
        }
    }

    pub(super) fn lock_file(&self) -> Option<Vec<u8>> {
        match self {
            Self::Checkout { runtime, .. } => {
                std::fs::read(Path::new(runtime).with_file_name("Cargo.lock")).ok()
            }
            Self::Carried(sources) => Some(sources.lock_file.into()),
        }
    }

    pub(crate) fn carried_files(&self, used: &[&str]) -> Result<Files, Diagnostic> {
        let Self::Carried(sources) = self else { return Ok(Files::new()) };
        let broken =
            |error| Diagnostic::general(format!("internal error: an embedded manifest is invalid: {error}"));
        let root = Path::new(CARRIED_FOLDER);
        let mut crates: Vec<_> = sources.crates.iter().map(|(name, text, dir)| (*name, *text, dir)).collect();
        crates.extend(libraries::embedded(&sources.libraries, used));
        let members: Vec<&str> = crates.iter().map(|(name, ..)| *name).collect();
        let workspace = manifest::of_carried_workspace(sources.manifest, &members).map_err(broken)?;
        let mut files = Files::from([(root.join("Cargo.toml"), workspace.into_bytes())]);
        files.extend(sources.licences.iter().map(|&(name, text)| (root.join(name), text.into())));
        for (name, manifest, source_folder) in crates {
            let manifest = manifest::of_carried_crate(manifest).map_err(broken)?;
            files.insert(root.join(name).join("Cargo.toml"), manifest.into_bytes());
            add_folder(&mut files, &root.join(name).join("src"), source_folder);
        }
        Ok(files)
    }
}

fn add_folder(files: &mut Files, base: &Path, folder: &Dir<'_>) {
    let inside = |path: &Path| base.join(path.file_name().unwrap_or_default());
    files.extend(folder.files().map(|file| (inside(file.path()), file.contents().to_vec())));
    folder.dirs().for_each(|inner| add_folder(files, &inside(inner.path()), inner));
}

fn package_name(folder: &Path) -> Option<String> {
    let manifest: toml::Table = std::fs::read_to_string(folder.join("Cargo.toml")).ok()?.parse().ok()?;
    Some(manifest.get("package")?.get("name")?.as_str()?.to_owned())
}
