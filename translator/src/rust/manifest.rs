//! Reads and updates the manifests of a Cargo project, keeping their comments and layout.

use std::collections::BTreeMap;
use std::path::{Component, Path, PathBuf};

use toml_edit::{Array, DocumentMut, InlineTable, Item, TableLike, value};

use super::kernels::FOLDER;
use super::tree::Tree;
use crate::codes::Code;
use crate::diagnostic::Diagnostic;
use crate::output::{CARRIED_FOLDER, Files, cargo_name};

/// The CUDA crates, and what stands for each in `cuport_compat`. The last ones work only with cust itself.
const CRATES: [(&str, Option<&str>); 14] = [
    ("cust", Some("cust")),
    ("cust_core", Some("cust::memory")),
    ("cust_derive", Some("cust::memory")),
    ("rustacuda", Some("rustacuda")),
    ("rustacuda_core", Some("rustacuda::memory")),
    ("rustacuda_derive", Some("rustacuda::memory")),
    ("cuda-runtime-sys", Some("cudart")),
    ("cudart-sys", Some("cudart")),
    ("cuda-sys", None),
    ("cuda-driver-sys", None),
    ("cust_raw", None),
    ("blastoff", None),
    ("cudnn", None),
    ("optix", None),
];

const COMPAT: &str = "cuport-compat";

pub struct Manifest {
    path: PathBuf,
    document: DocumentMut,
    /// Its text, and what the document printed as before any change.
    original: (String, String),
}

impl Manifest {
    pub fn read(tree: &Tree, path: &Path) -> Result<Manifest, Diagnostic> {
        Manifest::parse(&tree.root, path, tree.text(path).into_owned())
    }

    fn parse(root: &Path, path: &Path, text: String) -> Result<Manifest, Diagnostic> {
        let document: DocumentMut = text.parse().map_err(|error: toml_edit::TomlError| {
            Diagnostic::about(root.join(path), format!("this is not a valid manifest: {}", error.message()))
                .with_code(Code::UnreadableRust)
                .at_offset(&text, error.span().map_or(0, |span| span.start))
        })?;
        Ok(Manifest { path: path.to_owned(), original: (text, document.to_string()), document })
    }

    pub fn finish(self) -> Vec<u8> {
        let ((text, unchanged), printed) = (self.original, self.document.to_string());
        match printed == unchanged {
            true => text,
            false if text.contains("\r\n") => printed.replace("\r\n", "\n").replace('\n', "\r\n"),
            false => printed,
        }
        .into_bytes()
    }

    fn setting(&self, key: &str) -> Option<&Item> {
        self.document.get("package")?.get(key)
    }

    pub fn package_name(&self) -> Option<String> {
        self.setting("name")?.as_str().map(String::from)
    }

    pub fn build_script(&self) -> &str {
        self.setting("build").and_then(Item::as_str).unwrap_or("build.rs")
    }

    pub fn has_build_script(&self, tree: &Tree) -> bool {
        self.setting("build").and_then(Item::as_bool) != Some(false)
            && tree.files.contains_key(&self.path.with_file_name(self.build_script()))
    }

    pub fn drop_build_script(&mut self) {
        self.document.remove("build-dependencies");
        self.document["package"].as_table_like_mut().map(|package| package.remove("links"));
        self.document["package"]["build"] = value(false);
    }

    fn depends_on(&self, name: &str) -> bool {
        self.document.get("dependencies").and_then(|table| table.get(name)).is_some()
    }

    pub fn is_ported(&self) -> bool {
        self.depends_on(COMPAT)
    }

    /// Whether it holds kernels in Rust for another compiler, rather than host code.
    pub fn is_for_the_gpu(&self) -> bool {
        self.depends_on("cuda_std") && !self.depends_on("cust")
    }

    /// Calls `visit` with each table of dependencies of these kinds, whatever its target.
    fn each_table(&mut self, kinds: &[&str], mut visit: impl FnMut(&mut dyn TableLike)) {
        fn children(table: &mut dyn TableLike) -> impl Iterator<Item = (String, &mut dyn TableLike)> {
            table.iter_mut().filter_map(|(key, item)| Some((key.get().to_owned(), item.as_table_like_mut()?)))
        }
        for (key, table) in children(self.document.as_table_mut()) {
            let tables: Vec<_> = match key.as_str() {
                "target" => children(table).flat_map(|(_, target)| children(target)).collect(),
                "workspace" if kinds.contains(&"workspace") => children(table).collect(),
                _ => vec![(key, table)],
            };
            tables
                .into_iter()
                .filter(|(key, _)| kinds.contains(&key.as_str()))
                .for_each(|(_, table)| visit(table));
        }
    }

    /// The CUDA crates among its dependencies, by their keys.
    fn cuda_dependencies(&mut self, tree: &Tree) -> BTreeMap<String, Option<&'static str>> {
        let root: DocumentMut = tree.text(Path::new("Cargo.toml")).parse().unwrap_or_default();
        let inherited =
            |key: &str| root.get("workspace")?.get("dependencies")?.get(key)?.get("package")?.as_str();
        let mut found = BTreeMap::new();
        self.each_table(&["dependencies", "dev-dependencies"], |table| {
            for (key, dependency) in table.iter() {
                let package =
                    dependency.get("package").and_then(Item::as_str).or(inherited(key)).unwrap_or(key);
                found.extend(
                    CRATES
                        .iter()
                        .find(|(name, _)| *name == package)
                        .map(|(_, target)| (key.to_owned(), *target)),
                );
            }
        });
        found
    }

    /// The same, by the names that its code uses.
    pub fn cuda_crates(&mut self, tree: &Tree) -> BTreeMap<String, Option<&'static str>> {
        self.cuda_dependencies(tree)
            .into_iter()
            .map(|(key, target)| (key.replace('-', "_"), target))
            .collect()
    }

    /// Swaps the CUDA crates for the one at `compat`, and for the port of the sources of the package `ported`.
    pub fn depend_on_compat(&mut self, compat: &str, ported: Option<&String>, tree: &Tree) {
        let (gone, mut optional) = (self.cuda_dependencies(tree), Vec::new());
        self.each_table(&["dependencies", "dev-dependencies"], |table| {
            let is_optional = |item: Item| item.get("optional").and_then(Item::as_bool) == Some(true);
            optional.extend(gone.keys().filter(|key| table.remove(key).is_some_and(is_optional)));
        });
        // `cuport-compat` needs no toolkit, so it is always there, and the features stay as names.
        for name in optional {
            self.document["features"].or_insert(toml_edit::table())[name].or_insert(value(Array::new()));
        }
        let features = self.document.get_mut("features").and_then(Item::as_table_like_mut);
        for list in
            features.into_iter().flat_map(|table| table.iter_mut()).filter_map(|(_, it)| it.as_array_mut())
        {
            list.retain(|entry| {
                let text = entry.as_str().unwrap_or_default();
                let named =
                    text.strip_prefix("dep:").or(text.split_once('/').map(|it| it.0.trim_end_matches('?')));
                !named.is_some_and(|name| gone.contains_key(name))
            });
        }
        let dependencies = self.document["dependencies"].or_insert(toml_edit::table());
        let mut add = |name: &str, keys: &[(&str, &str)]| {
            dependencies[name].or_insert(value(InlineTable::from_iter(keys.iter().copied())));
        };
        add(COMPAT, &[("path", compat)]);
        if let Some(package) = ported {
            add("cuda_port", &[("package", &cargo_name(&format!("{package}-cuda"))), ("path", FOLDER)]);
        }
    }
}

/// Keeps the carried runtime out of the project's workspace, and a copy's paths leading where they led.
pub fn fit_workspace(
    tree: &Tree,
    files: &mut Files,
    is_in_place: bool,
    is_carried: bool,
) -> Result<(), Diagnostic> {
    let has_workspace = |text: &str| text.parse::<DocumentMut>().is_ok_and(|it| it.contains_key("workspace"));
    let is_root = has_workspace(&tree.text(Path::new("Cargo.toml")));
    let outer = tree.root.ancestors().skip(1).filter(|_| !is_root).find(|folder| {
        std::fs::read_to_string(folder.join("Cargo.toml")).is_ok_and(|text| has_workspace(&text))
    });
    for (path, bytes) in files.iter_mut().filter(|(path, _)| path.ends_with("Cargo.toml")) {
        let mut manifest = Manifest::parse(&tree.root, path, String::from_utf8_lossy(bytes).into_owned())?;
        let inherits = manifest.original.0.replace(' ', "").contains("workspace=true");
        if let Some(outer) = outer.filter(|_| if is_in_place { is_carried } else { inherits }) {
            let cause = format!(
                "this package depends on the workspace in {}; translate that folder",
                outer.display()
            );
            return Err(Diagnostic::about(tree.root.join(path), cause));
        }
        if is_carried && is_root && path == Path::new("Cargo.toml") {
            let excluded =
                manifest.document["workspace"]["exclude"].or_insert(value(Array::new())).as_array_mut();
            let lacking = excluded.filter(|list| !list.iter().any(|it| it.as_str() == Some(CARRIED_FOLDER)));
            lacking.into_iter().for_each(|list| list.push(CARRIED_FOLDER));
        }
        let folder = path.parent().unwrap_or(path);
        let kinds = ["dependencies", "dev-dependencies", "build-dependencies", "workspace"];
        manifest.each_table(if is_in_place { &[] } else { &kinds }, |table| {
            for (_, dependency) in table.iter_mut() {
                let target = dependency.get("path").and_then(Item::as_str).map(|it| folder.join(it));
                if let Some(real) =
                    target.filter(|it| leaves_root(it)).and_then(|it| tree.root.join(it).canonicalize().ok())
                {
                    dependency["path"] = value(real.to_string_lossy().as_ref());
                }
            }
        });
        *bytes = manifest.finish();
    }
    Ok(())
}

fn leaves_root(path: &Path) -> bool {
    let step = |depth: usize, part| match part {
        Component::ParentDir => depth.checked_sub(1),
        Component::Normal(_) => Some(depth + 1),
        _ => Some(depth),
    };
    path.components().try_fold(0, step).is_none()
}
