//! What options add to a port's crate.

use std::path::Path;

use quote::quote;
use toml_edit::{DocumentMut, InlineTable, value};

use super::Port;

/// Tests that pin what each binary of a port prints.
#[derive(Clone, Debug, Default)]
pub struct SnapshotTests {
    /// The arguments that each binary is run with.
    pub arguments: Vec<String>,
    /// Regular expressions for text that changes from run to run.
    pub masks: Vec<String>,
}

const SNAPSHOT_HEADING: &str = "\
//! Pins what the port prints. `INSTA_UPDATE=always cargo test` takes the snapshots, and `cargo test` compares.

";

impl Port {
    /// Adds `tests/output.rs`, and what it depends on.
    pub(crate) fn add_snapshot_tests(&mut self, SnapshotTests { arguments, masks }: &SnapshotTests) {
        let masked = (!masks.is_empty()).then(|| {
            quote! {
                let printed = [#(#masks),*].iter().fold(printed.into_owned(), |text, mask| {
                    regex_lite::Regex::new(mask).unwrap().replace_all(&text, "[masked]").into_owned()
                });
            }
        });
        let mut parts = vec![quote! {
            fn outcome(binary: &str) -> String {
                let output = std::process::Command::new(binary)#(.arg(#arguments))*.output().unwrap();
                let printed = String::from_utf8_lossy(&output.stdout);
                #masked
                format!("{}\n{printed}", output.status)
            }
        }];
        for binary in &self.binaries {
            let name = quote::format_ident!("output_of_{}", binary.replace('-', "_"));
            let variable = format!("CARGO_BIN_EXE_{binary}");
            parts.push(quote!(#[test] fn #name() { insta::assert_snapshot!(outcome(env!(#variable))); }));
        }
        let printed = parts.into_iter().flat_map(syn::parse2).map(|file| prettyplease::unparse(&file));
        let text = SNAPSHOT_HEADING.to_owned() + &printed.collect::<Vec<_>>().join("\n");
        self.files.insert("tests/output.rs".into(), text.into_bytes());
        self.edit_manifest(|manifest| {
            let tests = manifest["dev-dependencies"].or_insert(toml_edit::table());
            let mut insta = InlineTable::new();
            insta.insert("version", "1".into());
            insta.insert("default-features", false.into());
            tests["insta"] = value(insta);
            if !masks.is_empty() {
                tests["regex-lite"] = value("0.1");
            }
        });
    }

    /// Lets single items allow `unsafe`, as the launchers of kernels that stay CUDA do.
    pub(crate) fn permit_unsafe(&mut self) {
        self.edit_manifest(|manifest| manifest["lints"]["rust"]["unsafe_code"] = value("deny"));
    }

    fn edit_manifest(&mut self, edit: impl FnOnce(&mut DocumentMut)) {
        if let Some(bytes) = self.files.get_mut(Path::new("Cargo.toml"))
            && let Ok(mut manifest) = String::from_utf8_lossy(bytes).parse()
        {
            edit(&mut manifest);
            *bytes = manifest.to_string().into_bytes();
        }
    }
}
