//! Whether a build script has anything left to do once the CUDA sources are ported.

use std::path::Path;

use super::kernels::Wanted;
use super::tree::Tree;
use crate::diagnostic::Diagnostic;
use crate::files::Files;

/// What a script links only because CUDA code needs it.
const FOR_CUDA: [&str; 8] = ["cuda", "cudart", "cudart_static", "cudadevrt", "stdc++", "dl", "rt", "pthread"];

/// Whether the script only served CUDA, and what to tell the user. `rust` is the package's rewritten code.
pub fn judge(tree: &Tree, script: &Path, rust: &Files, wanted: &Wanted) -> (bool, Option<Diagnostic>) {
    let text = tree.text(script).to_lowercase();
    if !["cuda", "nvcc", ".ptx", ".cu\""].iter().any(|word| text.contains(word)) {
        return (false, None);
    }
    let strings = || text.split('"').skip(1).step_by(2);
    let does_more = |string: &str| {
        let library =
            string.split_once("rustc-link-lib=").map(|(_, library)| library.trim_start_matches("dylib="));
        let is_ported_library = |name: &str| {
            !wanted.functions.is_empty()
                && (name.starts_with("static=") || text.contains(&format!("lib{name}.")))
        };
        let is_other_source =
            [".c", ".cc", ".cpp", ".cxx", ".rs", ".proto"].iter().any(|it| string.ends_with(it));
        library.is_some_and(|name| {
            !FOR_CUDA.contains(&name.trim_start_matches("static=")) && !is_ported_library(name)
        }) || string.contains("rustc-cfg")
            || (is_other_source && !string.contains("rerun-if"))
    };
    let is_read = |variable: &str| {
        rust.values()
            .any(|it| String::from_utf8_lossy(it).to_lowercase().contains(&format!("\"{variable}\"")))
    };
    let variables = strings().filter_map(|it| it.split_once("rustc-env=")?.1.split('=').next());
    let is_needed = strings().any(does_more)
        || variables.chain(["out_dir"]).any(is_read)
        || !wanted.foreign_images.is_empty();
    let note = match is_needed {
        true => {
            "this script still runs, since the package needs more of it than cuport replaces; it may need the toolkit"
        }
        false => "this script no longer runs: it only compiled and linked CUDA",
    };
    (!is_needed, Some(Diagnostic::about(tree.root.join(script), note)))
}
