//! The files of a Cargo project.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use super::kernels::FOLDER;
use crate::codes::Code;
use crate::diagnostic::Diagnostic;
use crate::files::{Files, RECORD_NAME};
use crate::output::CARRIED_FOLDER;

const MAX_MIB: u64 = 256;
const MAX_FILES: usize = 100_000;

pub struct Tree {
    pub root: PathBuf,
    /// By path from the root. For a project that is ported in place, only its Rust and its manifests.
    pub files: Files,
    /// The permission bits of those.
    pub modes: BTreeMap<PathBuf, u32>,
    pub has_cuda_sources: bool,
}

impl Tree {
    pub fn read(root: &Path, out: &Path, is_in_place: bool) -> Result<Tree, Diagnostic> {
        let (out, was_ported) = (out.canonicalize().ok(), root.join(RECORD_NAME).exists());
        let is_left_out = |entry: &DirEntry| {
            let (name, path) = (entry.file_name().to_string_lossy(), entry.path());
            let is_ours =
                was_ported && (name == FOLDER || path == root.join(CARRIED_FOLDER) || name == "GAPS.md");
            let is_generated =
                || ["CACHEDIR.TAG", RECORD_NAME].iter().any(|marker| path.join(marker).exists());
            let is_target = name == "target" && path.with_file_name("Cargo.toml").exists();
            let is_hidden = name.starts_with('.') && name != ".cargo";
            // In a worktree or a submodule `.git` is a file, through which a copy would share the original's index.
            is_ours
                || name == RECORD_NAME
                || name == ".git"
                || entry.file_type().is_dir()
                    && (is_hidden || is_target || is_generated() || out.as_deref() == Some(path))
        };
        let (mut tree, mut bytes) = (
            Tree {
                root: root.to_owned(),
                files: Files::new(),
                modes: BTreeMap::new(),
                has_cuda_sources: false,
            },
            0,
        );
        let walk = WalkDir::new(root).follow_links(true).min_depth(1).into_iter();
        for entry in walk.filter_entry(|entry| !is_left_out(entry)) {
            let entry = match entry {
                Ok(entry) if entry.file_type().is_file() => entry,
                // A link that loops or leads nowhere holds nothing.
                Err(error) if !error.path().is_some_and(Path::is_symlink) => {
                    return Err(Diagnostic::about(root, format!("cannot read the project: {error}")));
                }
                _ => continue,
            };
            let (path, extension) = (entry.path(), entry.path().extension().unwrap_or_default());
            tree.has_cuda_sources |= extension == "cu";
            if is_in_place && extension != "rs" && entry.file_name() != "Cargo.toml" {
                continue;
            }
            let unreadable = |error| Diagnostic::unreadable(path, &error);
            let metadata = path.metadata().map_err(unreadable)?;
            bytes += metadata.len();
            if bytes > MAX_MIB << 20 || tree.files.len() >= MAX_FILES {
                let cause = format!(
                    "the project passes the limit of {MAX_MIB} MiB in {MAX_FILES} files; try --in-place"
                );
                return Err(Diagnostic::about(root, cause).with_code(Code::Limit));
            }
            let relative = path.strip_prefix(root).unwrap_or(path);
            tree.files.insert(relative.to_owned(), std::fs::read(path).map_err(unreadable)?);
            tree.modes.insert(relative.to_owned(), metadata.permissions().mode());
        }
        Ok(tree)
    }

    pub fn text(&self, path: &Path) -> Cow<'_, str> {
        self.files.get(path).map_or("".into(), |bytes| String::from_utf8_lossy(bytes))
    }

    /// Whether a file might have to do with CUDA.
    pub fn mentions_cuda(&self, path: &Path) -> bool {
        let text = self.text(path);
        ["cuda", "cust", "cuInit"].iter().any(|word| text.contains(word))
            || (self.has_cuda_sources && text.contains("extern \""))
    }

    /// The Rust files of the package in a folder, without those of the packages inside it.
    pub fn rust_files(&self, folder: &Path) -> impl Iterator<Item = &PathBuf> {
        self.files.keys().filter(move |path| {
            let package = || path.ancestors().find(|it| self.files.contains_key(&it.join("Cargo.toml")));
            path.extension().is_some_and(|it| it == "rs")
                && path.starts_with(folder)
                && package() == Some(folder)
        })
    }
}
