//! The runtime's sources, which a port carries unless it is told of a checkout.

use include_dir::include_dir;

use crate::output::RuntimeSources;

pub static RUNTIME: RuntimeSources = RuntimeSources {
    manifest: include_str!("../../Cargo.toml"),
    lock_file: include_str!("../../Cargo.lock"),
    licences: &[
        ("LICENSE-APACHE", include_str!("../../LICENSE-APACHE")),
        ("LICENSE-MIT", include_str!("../../LICENSE-MIT")),
    ],
    crates: &[
        ("clib", include_str!("../../clib/Cargo.toml"), include_dir!("$CARGO_MANIFEST_DIR/../clib/src")),
        ("ir", include_str!("../../ir/Cargo.toml"), include_dir!("$CARGO_MANIFEST_DIR/../ir/src")),
        (
            "kernels",
            include_str!("../../kernels/Cargo.toml"),
            include_dir!("$CARGO_MANIFEST_DIR/../kernels/src"),
        ),
        (
            "macros",
            include_str!("../../macros/Cargo.toml"),
            include_dir!("$CARGO_MANIFEST_DIR/../macros/src"),
        ),
        (
            "runtime",
            include_str!("../../runtime/Cargo.toml"),
            include_dir!("$CARGO_MANIFEST_DIR/../runtime/src"),
        ),
    ],
    libraries: include_dir!("$CARGO_MANIFEST_DIR/../libraries"),
};
