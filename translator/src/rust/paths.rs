//! What a path means, through `use` declarations, renamed crates, type aliases and re-exports.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::PathBuf;

use proc_macro2::Span;
use syn::UseTree;
use syn::visit::{self, Visit};

use super::crates::is_cuda_name;
use super::source::File;

const MAX_STEPS: usize = 16;

/// The names that glob imports are followed for: those with functions that need checking or rewriting.
const GLOBBED: &str = "Module Stream Event Context CurrentContext Device DeviceBuffer DeviceBox DeviceSlice DevicePointer \
                       UnifiedBuffer UnifiedBox LockedBuffer DeviceAttribute CudaError EventFlags ExternalMemory";

type Segments = Vec<String>;

/// The names of a package. A file's modules share one scope, which is all that telling CUDA's names from others takes.
pub struct Aliases {
    /// What each name of a CUDA crate stands for: a path in `cuport_compat`, or none if that lacks the crate.
    pub crates: BTreeMap<String, Option<&'static str>>,
    scopes: BTreeMap<PathBuf, Scope>,
}

#[derive(Default)]
pub struct Scope {
    names: HashMap<String, Segments>,
    globs: Vec<Segments>,
    /// The types and modules that the file defines.
    defined: HashSet<String>,
    /// Everything that it imports, and where.
    pub imports: Vec<(Segments, Span)>,
}

impl Aliases {
    pub fn of(files: &[File], mut crates: BTreeMap<String, Option<&'static str>>) -> Aliases {
        for item in files.iter().flat_map(|file| &file.syntax.items) {
            if let syn::Item::ExternCrate(syn::ItemExternCrate { ident, rename: Some((_, name)), .. }) = item
                && let Some(&target) = crates.get(&ident.to_string())
            {
                crates.insert(name.to_string(), target);
            }
        }
        let scope = |file: &File| {
            let mut scope = Scope::default();
            scope.visit_file(&file.syntax);
            (file.path.clone(), scope)
        };
        Aliases { crates, scopes: files.iter().map(scope).collect() }
    }

    pub fn is_empty(&self) -> bool {
        self.crates.is_empty()
    }

    pub fn scope(&self, file: &File) -> &Scope {
        &self.scopes[&file.path]
    }

    /// The path inside `cuport_compat` that a path of the user's stands for, if it is one.
    pub fn resolve(&self, file: &File, path: &[impl ToString]) -> Option<Segments> {
        self.follow(self.scope(file), path.iter().map(ToString::to_string).collect(), 0)
    }

    fn follow(&self, scope: &Scope, path: Segments, steps: usize) -> Option<Segments> {
        let (first, rest) = path.split_first().filter(|_| steps < MAX_STEPS)?;
        let joined = |start: &[String]| [start, rest].concat();
        if first == "cuport_compat" {
            return Some(rest.to_vec());
        } else if let Some(target) = self.crates.get(first) {
            return Some(joined(&(*target)?.split("::").map(String::from).collect::<Segments>()));
        } else if let Some(target) = scope.names.get(first).filter(|target| target[..] != [first.clone()]) {
            return self.follow(scope, joined(target), steps + 1);
        }
        let is_own_module = ["crate", "self", "super"].contains(&first.as_str())
            || (!rest.is_empty() && first.starts_with(char::is_lowercase) && self.is_defined(first));
        // The path of a glob is not looked for in other globs.
        let is_globbed = !scope.defined.contains(first) && !scope.globs.is_empty() && steps < MAX_STEPS - 2;
        if is_own_module {
            return self.reexported(rest, steps).or_else(|| {
                let (_, inside) =
                    rest.split_first().filter(|(module, _)| module.starts_with(char::is_lowercase))?;
                self.follow(scope, [&["crate".into()], inside].concat(), steps + 1)
            });
        } else if !is_globbed {
            return None;
        }
        let from_glob = |glob: &Segments| {
            let module = self.follow(scope, glob.clone(), MAX_STEPS - 2)?;
            let is_there = if module.first()? == "cudart" {
                is_cuda_name(first) && !self.is_defined(first)
            } else {
                GLOBBED.split(' ').any(|it| it == first)
            };
            is_there.then(|| [&module[..], &path].concat())
        };
        let takes_own_glob =
            scope.globs.iter().any(|glob| ["crate", "self", "super"].contains(&glob[0].as_str()));
        scope
            .globs
            .iter()
            .find_map(from_glob)
            .or_else(|| self.reexported(&path, steps).filter(|_| takes_own_glob))
    }

    fn is_defined(&self, name: &str) -> bool {
        self.scopes.values().any(|scope| scope.defined.contains(name))
    }

    /// What a name that some module of the package imports stands for, unless one defines it.
    fn reexported(&self, path: &[String], steps: usize) -> Option<Segments> {
        let name = path.first().filter(|name| !self.is_defined(name))?;
        let mut scopes = self.scopes.values().filter(|scope| {
            let is_foreign = |path: &Segments| !["crate", "self", "super"].contains(&path[0].as_str());
            scope
                .names
                .get(name)
                .map_or_else(|| !scope.globs.is_empty() && scope.globs.iter().all(is_foreign), is_foreign)
        });
        scopes.find_map(|scope| self.follow(scope, path.to_vec(), (steps + 1).max(MAX_STEPS - 4)))
    }
}

impl Scope {
    fn import(&mut self, tree: &UseTree, mut path: Segments) {
        let (ident, name) = match tree {
            UseTree::Path(inner) => {
                path.push(inner.ident.to_string());
                return self.import(&inner.tree, path);
            }
            UseTree::Group(group) => {
                return group.items.iter().for_each(|item| self.import(item, path.clone()));
            }
            UseTree::Glob(glob) if !path.is_empty() => {
                self.imports.push((path.clone(), glob.star_token.span));
                return self.globs.push(path);
            }
            UseTree::Glob(_) => return,
            UseTree::Name(name) => (&name.ident, None),
            UseTree::Rename(rename) => (&rename.ident, Some(rename.rename.to_string())),
        };
        path.extend((ident != "self" || path.is_empty()).then(|| ident.to_string()));
        self.names.insert(name.unwrap_or_else(|| path[path.len() - 1].clone()), path.clone());
        self.imports.push((path, ident.span()));
    }
}

impl Visit<'_> for Scope {
    fn visit_item(&mut self, item: &syn::Item) {
        match item {
            syn::Item::Use(item) => self.import(&item.tree, Vec::new()),
            syn::Item::Type(alias) if let syn::Type::Path(ty) = &*alias.ty => {
                self.names.insert(
                    alias.ident.to_string(),
                    ty.path.segments.iter().map(|it| it.ident.to_string()).collect(),
                );
            }
            syn::Item::Struct(syn::ItemStruct { ident, .. })
            | syn::Item::Enum(syn::ItemEnum { ident, .. })
            | syn::Item::Mod(syn::ItemMod { ident, .. })
            | syn::Item::Fn(syn::ItemFn { sig: syn::Signature { ident, .. }, .. }) => {
                self.defined.insert(ident.to_string());
            }
            _ => {}
        }
        visit::visit_item(self, item);
    }
}
