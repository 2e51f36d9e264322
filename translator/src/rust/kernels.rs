//! Ports the `.cu` files of a package into a crate beside it.

use std::collections::BTreeSet;
use std::path::Path;

use toml_edit::{DocumentMut, value};

use super::exports::Exports;
use super::tree::Tree;
use super::{Rewrite, seen_from};
use crate::diagnostic::Diagnostic;
use crate::outline::Outlines;
use crate::output::{CARRIED_FOLDER, Port};
use crate::pipeline::Pipeline;
use crate::project::{Language, Project, Source};
use crate::request::Request;

/// The crate's folder in its package. The package calls it `cuda_port`.
pub const FOLDER: &str = "cuda-port";

/// Before the name of a C function, the symbol of its port.
pub const EXPORT_PREFIX: &str = "cuport_port_";

/// What a package's Rust asks of CUDA sources.
#[derive(Default)]
pub struct Wanted {
    /// The sources whose PTX it loads, by stem.
    pub stems: BTreeSet<String>,
    /// The functions and kernels that it declares.
    pub functions: BTreeSet<String>,
    /// The PTX files and cubins that it goes on loading.
    pub foreign_images: BTreeSet<String>,
}

/// The `.cu` files of the project that have no `main`, with those in the package's folder first.
pub struct Sources {
    project: Project,
    outlines: Outlines,
    /// How many are in the package's folder.
    inside: usize,
}

/// The macro that stands for a source's PTX as a string, or for its image as bytes.
pub fn macro_name(kind: &str, stem: &str) -> String {
    format!("{kind}_{}", stem.replace(|c: char| !c.is_ascii_alphanumeric(), "_"))
}

pub fn stem_of(source: &Source) -> String {
    source.path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

impl Sources {
    pub fn find(request: &Request, tree: &Tree, folder: &Path) -> Result<Sources, Vec<Diagnostic>> {
        let mut project = match tree.has_cuda_sources {
            true => Request { input: tree.root.clone(), ..request.clone() }.project(&mut Vec::new())?,
            false => Project { root: tree.root.clone(), sources: Vec::new() },
        };
        let is_generated = |source: &Source| {
            source.path.strip_prefix(&tree.root).is_ok_and(|it| it.iter().any(|it| it == FOLDER))
        };
        project.sources.retain(|source| source.language == Language::Cuda && !is_generated(source));
        let outlines = Outlines::of(&project);
        let mut sources: Vec<Source> =
            outlines.units(&project).into_iter().filter(|it| !outlines.has_main(it)).cloned().collect();
        let is_outside = |source: &Source| !source.path.starts_with(tree.root.join(folder));
        sources.sort_by_key(is_outside);
        let inside = sources.partition_point(|source| !is_outside(source));
        Ok(Sources { project: Project { sources, ..project }, outlines, inside })
    }

    pub fn stems(&self) -> impl Iterator<Item = String> {
        self.project.sources.iter().map(stem_of)
    }

    pub fn defines(&self, name: &str) -> bool {
        self.definer(name).is_some()
    }

    fn definer(&self, name: &str) -> Option<usize> {
        self.project.sources.iter().position(|source| {
            let files = self.outlines.reached_from(source);
            let mut items = files.iter().flat_map(|file| &self.outlines.files[file].items);
            items.any(|it| {
                it.is_function() && it.name() == name && !it.is_member && !self.outlines.is_device_only(it)
            })
        })
    }

    /// Adds the crate for what is wanted, and tells whether there is one.
    pub fn port(
        &self,
        wanted: &Wanted,
        rewrite: &mut Rewrite<'_>,
        folder: &Path,
        package: &str,
    ) -> Result<bool, Vec<Diagnostic>> {
        let loaded = wanted.stems.iter().filter_map(|stem| self.stems().position(|it| it == *stem));
        let mut chosen: BTreeSet<usize> =
            wanted.functions.iter().filter_map(|name| self.definer(name)).collect();
        // C functions may call those of the package's other sources.
        chosen.extend((0..self.inside).filter(|_| !wanted.functions.is_empty()));
        chosen.extend(loaded);
        let stays = |name| {
            Diagnostic::general(format!(
                "`{name}` has no `.cu` file of that name to port: it stays CUDA, and needs a GPU"
            ))
        };
        rewrite.findings.notes.extend(wanted.foreign_images.iter().map(stays));
        if chosen.is_empty() {
            return Ok(false);
        }
        let sources = chosen.into_iter().map(|index| self.project.sources[index].clone()).collect();
        let project = Project { root: self.project.root.clone(), sources };
        let (request, outlines, mut gaps) = (rewrite.request, Outlines::of(&project), Vec::new());
        let mut exports = Exports::new(wanted, &project, &outlines);
        let programs = Pipeline { project: &project, request, extension: &mut exports }
            .run(&mut gaps, &mut rewrite.findings.notes);
        rewrite.findings.add_sources(&outlines, gaps.clone());
        rewrite.gaps.append(&mut gaps);

        let folder = folder.join(FOLDER);
        for (path, mut bytes) in Port::new(&format!("{package}-cuda"), programs?, &request.runtime)?.files {
            if path == Path::new("Cargo.toml") {
                bytes = manifest_in(&folder, &bytes);
            }
            let path = if path.starts_with(CARRIED_FOLDER) { path } else { folder.join(path) };
            rewrite.added.insert(path, bytes);
        }
        Ok(true)
    }
}

/// A port's manifest, for a crate that lies deeper, is part of the user's workspace and has a C interface.
fn manifest_in(folder: &Path, bytes: &[u8]) -> Vec<u8> {
    let mut manifest: DocumentMut = String::from_utf8_lossy(bytes).parse().unwrap_or_default();
    manifest.remove("workspace");
    manifest["lints"]["rust"]["unsafe_code"] = value("deny");
    for (_, dependency) in
        manifest["dependencies"].as_table_mut().into_iter().flat_map(|table| table.iter_mut())
    {
        if let Some(path) = dependency.get("path").and_then(|path| path.as_str()) {
            dependency["path"] = value(seen_from(folder, path));
        }
        dependency.as_inline_table_mut().into_iter().for_each(toml_edit::InlineTable::fmt);
    }
    manifest.to_string().into_bytes()
}
