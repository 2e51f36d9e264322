//! Cargo projects whose host code uses cust, RustaCUDA or the CUDA runtime's C API.
//!
//! Without types, no rewrite could tell one `copy_to` from another. So the calls stay, and their paths are pointed at
//! `cuport-compat`, which has those APIs on cuport. The `.cu` sources become a crate beside each package.

mod build_script;
mod callbacks;
mod crates;
mod exports;
mod externs;
mod kernels;
mod manifest;
mod modules;
mod paths;
mod source;
mod tree;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use crate::diagnostic::Diagnostic;
use crate::findings::Findings;
use crate::gaps::{self, Gap};
use crate::output::{CARRIED_FOLDER, Files, Port, Runtime};
use crate::request::{Request, Translation};
use kernels::Sources;
use manifest::Manifest;
use paths::Aliases;
use source::File;
use tree::Tree;

/// The folder of the checkout that rewritten code depends on.
const COMPAT: &str = "libraries/compat";

/// One run over a project.
struct Rewrite<'a> {
    request: &'a Request,
    tree: &'a Tree,
    is_in_place: bool,
    /// New text for the project's own files.
    changed: Files,
    /// The files that cuport adds.
    added: Files,
    gaps: Vec<Gap>,
    /// What there is to say, and what an assessment needs.
    findings: &'a mut Findings,
    /// The folders of the packages that use CUDA, each with its binary if it has a `src/main.rs`.
    packages: Vec<(PathBuf, Option<String>)>,
}

/// Ports the project in `root`. `findings` gets the notes, and every problem that is not an error.
pub fn port(request: &Request, root: &Path, findings: &mut Findings) -> Result<Translation, Vec<Diagnostic>> {
    let is_in_place = request.is_in_place();
    let tree = Tree::read(root, &request.out, is_in_place)?;
    let (changed, added, gaps, packages) = Default::default();
    let mut rewrite = Rewrite { request, tree: &tree, is_in_place, changed, added, gaps, findings, packages };
    let mut errors = Vec::new();
    for path in tree.files.keys().filter(|path| path.ends_with("Cargo.toml")) {
        errors.extend(rewrite.package(path).err().unwrap_or_default());
    }
    if errors.is_empty() && rewrite.packages.is_empty() {
        let cause = "no package here uses cust, rustacuda or the CUDA runtime; for its CUDA C++ alone, name that folder";
        errors.push(Diagnostic::about(root, cause));
    }
    if errors.is_empty() { Ok(rewrite.finish()?) } else { Err(errors) }
}

impl Rewrite<'_> {
    fn package(&mut self, path: &Path) -> Result<(), Vec<Diagnostic>> {
        let (tree, folder) = (self.tree, path.parent().unwrap_or(path));
        let mut manifest = Manifest::read(tree, path)?;
        let Some(name) = manifest.package_name() else { return Ok(()) };
        self.request.progress.step(&format!("rewriting {name}"));
        let (script, roots) = (folder.join(manifest.build_script()), manifest.cuda_crates(tree));
        let own = || tree.rust_files(folder).filter(|path| **path != script);
        let declares_any =
            || own().any(|path| tree.text(path).contains("extern \"") && tree.mentions_cuda(path));
        if manifest.is_for_the_gpu() || (roots.is_empty() && !manifest.is_ported() && !declares_any()) {
            return Ok(());
        }
        let mut errors = Vec::new();
        let parsed =
            own().filter_map(|path| File::parse(tree, path).map_err(|error| errors.push(error)).ok());
        let mut files: Vec<File> = parsed.collect();
        // A file that Cargo never reads need not be Rust.
        errors.retain(|error| error.file.strip_prefix(&tree.root).is_ok_and(|path| tree.mentions_cuda(path)));

        let sources = Sources::find(self.request, tree, folder)?;
        let aliases = Aliases::of(&files, roots);
        let mut wanted = modules::rewrite(&mut files, &aliases, &sources);
        let uses_ffi = externs::rewrite(&mut files, !aliases.is_empty(), &sources, &mut wanted, &mut errors);
        if aliases.is_empty() && !uses_ffi && !manifest.is_ported() && errors.is_empty() {
            return Ok(());
        }
        for file in &mut files {
            crates::rewrite(file, &aliases, &mut errors);
            callbacks::rewrite(file, &aliases, &mut self.findings.notes);
            self.findings.functions.extend(file.functions());
        }
        let ported = sources.port(&wanted, self, folder, &name).map_err(|more| errors.extend(more));
        if !errors.is_empty() {
            return Err(errors);
        }

        let texts: Files = files.into_iter().map(File::finish).collect();
        let compat = self.path_of_compat(folder);
        manifest.depend_on_compat(&compat, (ported == Ok(true)).then_some(&name), tree);
        if manifest.has_build_script(tree) {
            let (is_spent, note) = build_script::judge(tree, &script, &texts, &wanted);
            self.findings.notes.extend(note);
            if is_spent {
                manifest.drop_build_script();
            }
        }
        self.changed.extend(texts);
        self.changed.insert(path.to_owned(), manifest.finish());
        let has_main = tree.files.contains_key(&folder.join("src/main.rs"));
        self.packages.push((folder.to_owned(), has_main.then_some(name)));
        Ok(())
    }

    /// As a manifest in `folder` gives it.
    fn path_of_compat(&self, folder: &Path) -> String {
        seen_from(folder, &self.request.runtime.path_of(COMPAT))
    }

    fn finish(mut self) -> Result<Translation, Diagnostic> {
        let (tree, runtime) = (self.tree, &self.request.runtime);
        let mut own = tree.files.clone();
        own.append(&mut self.changed);
        manifest::fit_workspace(tree, &mut own, self.is_in_place, matches!(runtime, Runtime::Carried))?;
        for (path, bytes) in runtime.carried_files(&[COMPAT])? {
            self.added.entry(path).or_insert(bytes);
        }
        for (folder, binary) in &self.packages {
            let (Some(tests), Some(binary)) = (&self.request.snapshot_tests, binary) else { continue };
            let manifest = own.remove(&folder.join("Cargo.toml")).map(|bytes| ("Cargo.toml".into(), bytes));
            let mut port =
                Port { binaries: vec![binary.clone()], files: Files::from_iter(manifest), ..Port::default() };
            port.add_snapshot_tests(tests);
            for (path, bytes) in port.files {
                if path.ends_with("Cargo.toml") { &mut own } else { &mut self.added }
                    .insert(folder.join(path), bytes);
            }
        }
        if !self.gaps.is_empty() {
            self.added.insert("GAPS.md".into(), gaps::listing(&self.gaps, &tree.root).into_bytes());
        }

        let binaries = self.packages.iter().filter_map(|(_, binary)| binary.clone()).collect();
        let mut port = Port { binaries, files: self.added, ..Port::default() };
        if self.is_in_place {
            own.retain(|path, bytes| tree.files.get(path) != Some(bytes));
            return Ok(Translation { port, rewritten: own, gaps: self.gaps });
        }
        port.lock_file = own.remove(Path::new("Cargo.lock"));
        let added: BTreeSet<_> = port.files.keys().collect();
        if let Some(taken) = own.keys().find(|path| added.contains(path) || path.starts_with(CARRIED_FOLDER))
        {
            return Err(Diagnostic::about(
                tree.root.join(taken),
                "the port needs this name for a file of its own",
            ));
        }
        port.modes = tree.modes.clone();
        port.files.append(&mut own);
        Ok(Translation { port, rewritten: Files::new(), gaps: self.gaps })
    }
}

/// A path that is absolute or starts at the project's root, for a manifest in `folder`.
fn seen_from(folder: &Path, path: &str) -> String {
    if Path::new(path).is_absolute() {
        path.to_owned()
    } else {
        "../".repeat(folder.components().count()) + path
    }
}
