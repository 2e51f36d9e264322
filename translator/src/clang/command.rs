//! Builds clang's command line.

use std::path::Path;
use std::process::Command;

use crate::project::{Language, Source};

/// Which of nvcc's two compilers clang stands in for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Side {
    Host,
    Device,
}

/// Asks for the syntax tree.
pub const TREE: [&str; 3] = ["-fsyntax-only", "-Xclang", "-ast-dump=json"];

/// Asks for each line that passes the `#if`s, as it is written.
pub const LINES: [&str; 4] = ["-E", "-fdirectives-only", "-C", "-dI"];

/// nvcc 13's default.
const DEFAULT_ARCHITECTURE: u32 = 75;

/// A fixed target and no system headers, so that a port does not depend on where it is made.
const COMMON: &str = "--no-default-config --target=x86_64-linux-gnu -nostdinc -nobuiltininc \
    -fno-caret-diagnostics -fno-color-diagnostics -fno-diagnostics-show-option -fno-diagnostics-fixit-info \
    -fno-spell-checking -fno-crash-diagnostics -ferror-limit=500 -w \
    -D__NVCC__ -D__CUDACC_VER_MAJOR__=13 -D__CUDACC_VER_MINOR__=0 -D__CUDACC_VER_BUILD__=48";

const CUDA: &str = "-nocudainc -nocudalib --cuda-path=/nonexistent --cuda-gpu-arch=sm_70 -D__CUDACC__";

/// Errors in clang that are at most warnings in nvcc and gcc.
const LENIENT_CPP: &str = "-Wno-c++11-narrowing -Wno-register -Wno-reserved-user-defined-literal \
    -Wno-dynamic-exception-spec -Wno-invalid-constexpr -Wno-return-mismatch -Wno-enum-constexpr-conversion \
    -Wno-missing-template-arg-list-after-template-kw -Wno-address-of-temporary";
const LENIENT_C: &str = "-Wno-implicit-function-declaration -Wno-implicit-int -Wno-int-conversion \
    -Wno-incompatible-pointer-types -Wno-incompatible-function-pointer-types -Wno-return-mismatch";

/// The command that reads `source` and appends each file it includes to `include_list`. Add [`TREE`] or [`LINES`].
pub fn build(
    clang: &Path,
    source: &Source,
    side: Side,
    root: &Path,
    headers: &Path,
    include_list: &Path,
) -> Command {
    let flags = &source.flags;
    let mut command = Command::new(clang);
    for variable in ["CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH"] {
        command.env_remove(variable);
    }
    command.args(COMMON.split_whitespace());
    command
        .args(["-Xclang", "-sys-header-deps", "-Xclang", "-header-include-file", "-Xclang"])
        .arg(include_list);
    command.arg(format!("-fmacro-prefix-map={}/=", root.display()));

    if source.language == Language::C {
        command.args(["-x", "c"]).args(LENIENT_C.split_whitespace());
        command.arg(format!("-std=gnu{}", flags.c_standard.as_deref().unwrap_or("17")));
    } else {
        command.args(["-x", if source.language == Language::Cuda { "cuda" } else { "c++" }]);
        // Our headers are C++17, so older programs are read as that.
        command.arg(if flags.cpp20 { "-std=gnu++20" } else { "-std=gnu++17" });
        command.args(LENIENT_CPP.split_whitespace());
    }
    if source.language == Language::Cuda {
        command.args(CUDA.split_whitespace());
        match side {
            Side::Host => command.arg("--cuda-host-only"),
            Side::Device => command
                .args(["--cuda-device-only", "-U__CUDA_ARCH__"])
                .arg(format!("-D__CUDA_ARCH__={}", flags.architecture.unwrap_or(DEFAULT_ARCHITECTURE) * 10)),
        };
    }

    command.args((flags.openmp == Some(true)).then_some("-D_OPENMP=201511"));
    command.args(&flags.macros);
    for folder in &flags.include_folders {
        command.arg("-I").arg(folder);
    }
    for folder in [headers.to_owned(), headers.join("cuda")].iter().chain(&flags.system_folders) {
        command.arg("-isystem").arg(folder);
    }
    for file in [headers.join("prelude.h")].iter().chain(&flags.pre_includes) {
        command.arg("-include").arg(file);
    }
    command.arg(&source.path);
    command
}
