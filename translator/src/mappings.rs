//! Users' own names and API mappings.

use std::collections::{BTreeMap, BTreeSet};

use crate::codes::Code;
use crate::diagnostic::Diagnostic;
use crate::ir::Program;

/// The parser of Rust recurses, and has no limit of its own.
const MAX_EXPRESSION_BYTES: usize = 1000;

/// The tables `[names]` and `[api]` of `cuport.toml`. Their keys are C++ names, with their namespaces and classes.
#[derive(Clone, Debug, Default)]
pub struct Mappings {
    /// What to call a function, type or global. It then takes Rust's case like any name.
    pub names: BTreeMap<String, String>,
    /// The Rust expression for each call of a function, with the placeholders of `docs/internals/mappings.md`.
    pub api: BTreeMap<String, String>,
}

impl Mappings {
    /// Refuses values that could not stand in Rust.
    pub(crate) fn check(&self) -> Result<(), Vec<Diagnostic>> {
        // A port's names keep only their ASCII letters, so any other name would not be the one that was asked for.
        let is_usable = |name: &str| name.is_ascii() && syn::parse_str::<syn::Ident>(name).is_ok();
        let names = self.names.iter().filter(|(_, name)| !is_usable(name));
        let names = names.map(|(key, name)| {
            Diagnostic::general(format!("[names] {key}: `{name}` is not an identifier in ASCII"))
        });
        let api = self.api.iter().filter_map(|(key, text)| match text.len() {
            ..=MAX_EXPRESSION_BYTES => syn::parse_str::<syn::Expr>(&text.replace('$', "_"))
                .is_err()
                .then(|| Diagnostic::general(format!("[api] {key}: `{text}` is not a Rust expression"))),
            _ => Some(
                Diagnostic::general(format!(
                    "[api] `{key}` passes the limit of {MAX_EXPRESSION_BYTES} bytes; call a function"
                ))
                .with_code(Code::Limit),
            ),
        });
        let errors: Vec<_> = names.chain(api).collect();
        if errors.is_empty() { Ok(()) } else { Err(errors) }
    }

    /// Renames what the program declares, and adds the keys of both tables that it has to `found`.
    pub(crate) fn rename(&self, program: &mut Program, found: &mut BTreeSet<String>) {
        if self.names.is_empty() && self.api.is_empty() {
            return;
        }
        let Program { functions, records, aliases, globals, files, .. } = program;
        let declarations = functions.iter_mut().map(|it| &mut it.declaration);
        let declarations = declarations
            .chain(records.iter_mut().map(|it| &mut it.declaration))
            .chain(aliases.iter_mut().map(|it| &mut it.declaration))
            .chain(globals.iter_mut().map(|it| &mut it.declaration));
        for declaration in declarations {
            let key = declaration.qualified_name();
            if let Some(name) = self.names.get(&key).filter(|_| !files[declaration.at.file.0].is_library) {
                declaration.name.clone_from(name);
            }
            found.insert(key);
        }
    }

    /// A note on each key that named nothing.
    pub(crate) fn unused(&self, found: &BTreeSet<String>) -> impl Iterator<Item = Diagnostic> {
        let unused = self.names.keys().chain(self.api.keys()).filter(|key| !found.contains(*key));
        unused.map(|key| {
            Diagnostic::general(format!("the mapping of `{key}` is unused: the port has no such name"))
        })
    }
}
