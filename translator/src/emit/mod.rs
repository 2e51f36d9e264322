//! Prints a program as Rust source files.

mod aggregates;
mod arguments;
mod call;
mod closures;
mod code;
mod control;
mod elements;
mod ending;
mod entry;
mod enums;
mod first_values;
mod format;
mod function;
mod function_names;
mod generics;
mod impls;
mod item;
mod joins;
mod kernel_pointer;
mod launch;
mod lints;
mod literal;
mod local_names;
mod loops;
mod mapped;
mod names;
mod operators;
mod origins;
mod place;
mod plain;
mod ranges;
mod record;
mod rustfmt;
mod statement;
mod switch;
mod template;
mod types;
mod value;

use std::cell::{Cell, OnceCell, RefCell};
use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::path::PathBuf;

use proc_macro2::{Ident, TokenStream};
use quote::quote;

use crate::codes::Code;
use crate::diagnostic::Diagnostic;
use crate::ir::{FileId, FunctionId, Location, Program, RecordId};
use crate::passes::{self, Analysis};
use format::Markers;
use names::{Name, Names};
pub use origins::{TABLE_NAME, table};
pub use rustfmt::{RUSTFMT_SETTINGS, rustfmt};

/// What nvcc's flags change in a port.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// `--default-stream per-thread`.
    pub per_thread_default_stream: bool,
    /// `--use_fast_math`, `--fmad` and the like.
    pub floats: crate::project::FloatMode,
}

/// A Rust source file.
#[derive(Clone, Debug)]
pub struct File {
    /// Where it goes, below the folder of its binary.
    pub path: PathBuf,
    /// Its contents.
    pub text: String,
    /// Where its statements came from.
    pub starts: cuport::origins::Starts,
}

/// The Rust files of a program, or every place that Rust cannot express.
pub fn emit(program: &Program, analysis: &Analysis, options: &Options) -> Result<Vec<File>, Vec<Diagnostic>> {
    let names = Names::of(program, analysis);
    let objects = passes::objects::managed_records(program);
    let first_values = first_values::short_ones(program);
    let printed = crate::parallel::map(names.modules.len(), |index| {
        let (mut file, mut diagnostics) = (None, Vec::new());
        let module = Module {
            program,
            options,
            analysis,
            names: &names,
            objects: &objects,
            first_values: &first_values,
            index,
            imports: RefCell::default(),
            implementor: Cell::default(),
            has_attributes: OnceCell::new(),
            markers: Markers::default(),
            diagnostics: RefCell::default(),
        };
        let tokens = module.contents();
        let stem = match index {
            0 if program.main.is_some() => "main",
            0 => "lib",
            _ => &names.modules[index].name,
        };
        let path = PathBuf::from(format!("{stem}.rs"));
        match module.markers.format(tokens) {
            Ok(text) => {
                let (text, starts) = module.unmark(&text);
                file = Some(File { path, text, starts });
            }
            Err(error) => {
                let source =
                    names.modules[index].files.first().map_or(path, |&file| program[file].path.clone());
                diagnostics.push(
                    Diagnostic::about(
                        source,
                        format!("cuport produced invalid Rust for this file ({error}); please report it"),
                    )
                    .with_code(Code::Fault),
                );
            }
        }
        diagnostics.extend(module.diagnostics.into_inner());
        (file, diagnostics)
    });
    let (files, diagnostics): (Vec<_>, Vec<_>) = printed.into_iter().unzip();
    let diagnostics = diagnostics.concat();
    if diagnostics.is_empty() { Ok(files.into_iter().flatten().collect()) } else { Err(diagnostics) }
}

/// One Rust module while it is printed.
struct Module<'a> {
    program: &'a Program,
    options: &'a Options,
    analysis: &'a Analysis,
    names: &'a Names,
    /// The records that implement `Object`.
    objects: &'a BTreeSet<RecordId>,
    /// The functions that `main` holds in place of their calls.
    first_values: &'a HashSet<FunctionId>,
    /// Its position in `names.modules`; 0 is the crate root.
    index: usize,
    imports: RefCell<BTreeMap<usize, BTreeMap<Ident, Ident>>>,
    /// The struct that `Self` is at the moment.
    implementor: Cell<Option<RecordId>>,
    /// Whether any of its functions needs an attribute.
    has_attributes: OnceCell<bool>,
    markers: Markers,
    diagnostics: RefCell<Vec<Diagnostic>>,
}

impl Module<'_> {
    /// The identifier of an item, imported if another module defines it.
    fn refer(&self, name: &Name) -> Ident {
        let ident = code::ident(name.in_module(self.index));
        if name.module != self.index {
            self.imports
                .borrow_mut()
                .entry(name.module)
                .or_default()
                .insert(code::ident(&name.text), ident.clone());
        }
        ident
    }

    fn refuse(&self, at: Location, message: impl Into<String>) {
        self.diagnostics.borrow_mut().push(self.program.diagnostic(at, message));
    }

    /// Reports a mapping that cannot be used. Those of the headers are tested, so it is the user's own.
    fn refuse_mapping(&self, at: Location, cause: impl std::fmt::Display) -> code::Code {
        let error = self.program.diagnostic(at, format!("this mapping {cause}"));
        self.diagnostics.borrow_mut().push(error.with_code(Code::Input));
        code::Code::postfix(quote!(()))
    }

    fn files(&self) -> &[FileId] {
        &self.names.modules[self.index].files
    }

    fn contents(&self) -> TokenStream {
        let items = self.items();
        let is_root = self.index == 0;
        let entry = is_root.then(|| self.library_entry());
        let user_files = self.files().iter().map(|&file| &self.program[file]).filter(|file| !file.is_library);
        let heading = self.markers.heading(user_files.flat_map(|file| file.heading.clone()).collect());
        let visibility = self.program.main.is_none().then(|| quote!(pub));
        let modules =
            self.names.modules[1..].iter().filter(|_| is_root).map(|module| code::ident(&module.name));
        let modules: Vec<_> = modules.map(|name| quote!(#visibility mod #name;)).collect();
        let gap = self.markers.blank();
        let imports = self.imports.borrow();
        let imports = imports.iter().map(|(&module, items)| {
            let module = (module != 0).then(|| code::ident(&self.names.modules[module].name)).into_iter();
            let items = items
                .iter()
                .map(|(name, here)| if name == here { quote!(#name) } else { quote!(#name as #here) });
            quote!(use crate::#(#module::)*{#(#items),*};)
        });
        let own = self.names.type_names().chain(["Clone", "Copy", "PartialEq"]).collect();
        let prelude = names::uses_prelude(quote!(#items #entry), &own).then(|| {
            quote!(
                use cuport_clib::prelude::*;
            )
        });
        let allow = is_root.then(|| crate::emit::lints::attribute_of_crate(self.program));
        quote!(#allow #heading #(#modules)* #gap #prelude #gap #(#imports)* #gap #items #entry)
    }
}
