//! Users' own names and API mappings.

use std::collections::{BTreeMap, BTreeSet};

use proc_macro2::{TokenStream, TokenTree};

use crate::codes::Code;
use crate::diagnostic::Diagnostic;
use crate::ir::{Program, letters};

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
        // A port's names keep only some letters, so any other name would not be the one that was asked for.
        let is_usable = |name: &str| letters(name) == name && syn::parse_str::<syn::Ident>(name).is_ok();
        let names = self.names.iter().filter(|(_, name)| !is_usable(name));
        let names = names.map(|(key, name)| {
            Diagnostic::general(format!(
                "[names] {key}: `{name}` is not an identifier of plain letters and digits"
            ))
        });
        let api = self.api.iter().filter_map(|(key, text)| match text.len() {
            ..=MAX_EXPRESSION_BYTES => {
                fault(text).map(|fault| Diagnostic::general(format!("[api] {key}: `{text}` {fault}")))
            }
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

/// What is wrong with the text of an API mapping.
fn fault(text: &str) -> Option<&'static str> {
    fn hides_syntax(tokens: TokenStream) -> bool {
        tokens.into_iter().any(|token| match token {
            TokenTree::Group(group) => hides_syntax(group.stream()),
            TokenTree::Literal(literal) => ["$", ")?"].iter().any(|it| literal.to_string().contains(it)),
            _ => false,
        })
    }
    if syn::parse_str::<syn::Expr>(&text.replace('$', "_")).is_err() {
        return Some("is not a Rust expression");
    }
    text.parse()
        .is_ok_and(hides_syntax)
        .then_some(r"has `$` or `)?` in a literal; write `\x24` or `)\x3f` there")
}
