//! The runtime's crates, embedded so that a port can carry them.
//!
//! A package holds only what is inside its folder and is no other package. So `carried/` has a link `NAME` to each
//! crate's `src` and a link `NAME.toml` to its manifest, and `cargo package` copies what they lead to.

use std::path::Path;

use include_dir::{Dir, File, include_dir};

use super::runtime::CARRIED_FOLDER;
use super::{Files, manifest};

static CARRIED: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/carried");

/// The folders of the crates that every port needs.
const ALWAYS: [&str; 4] = ["clib", "ir", "macros", "runtime"];

pub fn package_in(folder: &str) -> String {
    format!("cuport-{}", folder.trim_start_matches("libraries/"))
}

/// The folders of the further crates that these Rust sources name by path, as in `cuport_blas::cublas_sgemm`.
pub fn named_in<'a>(sources: impl Iterator<Item = &'a Vec<u8>>) -> Vec<&'static str> {
    let sources: Vec<_> = sources.map(|bytes| String::from_utf8_lossy(bytes)).collect();
    let is_named = |folder: &&str| {
        let path = package_in(folder).replace('-', "_") + "::";
        sources.iter().any(|text| text.contains(&path))
    };
    optional().filter(is_named).collect()
}

pub fn lock_file() -> &'static str {
    text("workspace.lock")
}

/// A workspace of the crates that every port needs, those that are `used`, and those that they depend on.
pub fn files(used: &[&str]) -> Result<Files, toml::de::Error> {
    let (mut members, mut rest): (Vec<_>, Vec<_>) = optional().partition(|folder| used.contains(folder));
    let mut next = 0;
    while let Some(manifest) = members.get(next).copied().map(manifest_of) {
        members.extend(rest.extract_if(.., |folder| manifest.contains(&package_in(folder))));
        next += 1;
    }
    members.splice(..0, ALWAYS);

    let root = Path::new(CARRIED_FOLDER);
    let workspace = manifest::of_carried_workspace(text("workspace.toml"), &members)?;
    let mut files = Files::from([(root.join("Cargo.toml"), workspace.into_bytes())]);
    files.extend(["LICENSE-APACHE", "LICENSE-MIT"].map(|name| (root.join(name), text(name).into())));
    for folder in members {
        let manifest = manifest::of_carried_crate(manifest_of(folder))?;
        files.insert(root.join(folder).join("Cargo.toml"), manifest.into_bytes());
        if let Some(sources) = sources_of(folder) {
            add_folder(&mut files, &root.join(folder).join("src"), sources);
        }
    }
    Ok(files)
}

/// The `src` of the crate in a folder of the checkout.
pub fn sources_of(folder: &str) -> Option<&'static Dir<'static>> {
    CARRIED.get_dir(folder)
}

fn optional() -> impl Iterator<Item = &'static str> {
    let libraries = CARRIED.get_dir("libraries").into_iter().flat_map(Dir::dirs);
    ["kernels"].into_iter().chain(libraries.filter_map(|folder| folder.path().to_str()))
}

fn manifest_of(folder: &str) -> &'static str {
    text(&format!("{folder}.toml"))
}

fn text(path: &str) -> &'static str {
    CARRIED.get_file(path).and_then(File::contents_utf8).unwrap_or_default()
}

fn add_folder(files: &mut Files, base: &Path, folder: &Dir<'_>) {
    let inside = |path: &Path| base.join(path.file_name().unwrap_or_default());
    files.extend(folder.files().map(|file| (inside(file.path()), file.contents().to_vec())));
    folder.dirs().for_each(|inner| add_folder(files, &inside(inner.path()), inner));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_package_has_the_licences() {
        let checkout = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
        for folder in optional().chain(ALWAYS).chain(["translator"]) {
            for name in ["LICENSE-APACHE", "LICENSE-MIT"] {
                let found = std::fs::read_to_string(checkout.join(folder).join(name));
                assert!(found.is_ok_and(|found| found == text(name)), "{folder} needs a link to {name}");
            }
        }
    }

    #[test]
    fn every_library_of_the_checkout_can_be_carried() {
        let files = files(&Vec::from_iter(optional())).unwrap();
        for library in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../libraries")).unwrap() {
            let folder = Path::new("cuport/libraries").join(library.unwrap().file_name());
            for name in ["Cargo.toml", "src/lib.rs"] {
                let is_there = files.get(&folder.join(name)).is_some_and(|text| !text.is_empty());
                assert!(is_there, "translator/carried has no link for {}", folder.join(name).display());
            }
        }
    }
}
