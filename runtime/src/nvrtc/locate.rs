//! Where NVRTC may be installed.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

/// The folder that the wheel for CUDA 12 has under `nvidia`.
const WHEEL: &str = "cuda_nvrtc";

/// A folder under the user's home that pip may write to even where the system manages Python's packages.
const OWN_PACKAGES: &str = ".local/share/cuport";

/// The command that installs NVRTC where it is found, for a driver of this [version](crate::driver::Driver::version).
pub fn install_command(driver: Option<i32>) -> String {
    let wheel = if driver.is_some_and(|it| it < 13_000) {
        "nvidia-cuda-nvrtc-cu12"
    } else {
        "'nvidia-cuda-nvrtc<14'"
    };
    format!("python3 -m pip install --target ~/{OWN_PACKAGES} {wheel}")
}

/// The library's file name in a major version of CUDA.
fn library_name(major: u32) -> String {
    if cfg!(windows) { format!("nvrtc64_{major}0_0.dll") } else { format!("libnvrtc.so.{major}") }
}

/// The file name of the library that NVRTC itself loads when it first compiles.
pub(super) fn builtins_name((major, minor): (u32, u32)) -> String {
    match cfg!(windows) {
        true => format!("nvrtc-builtins64_{major}{minor}.dll"),
        false => format!("libnvrtc-builtins.so.{major}.{minor}"),
    }
}

/// What to try, in order. A bare name is for the system's loader to find.
pub(super) fn candidates(majors: &[u32], variable: impl Fn(&str) -> Option<OsString>) -> Vec<PathBuf> {
    let folders = match variable("CUPORT_NVRTC").filter(|value| !value.is_empty()).map(PathBuf::from) {
        Some(file) if !file.is_dir() => return vec![file],
        Some(folder) => [library_folders(&folder), wheel_folders(&folder, WHEEL), vec![folder]].concat(),
        None => installed_folders(WHEEL, variable),
    };
    majors
        .iter()
        .flat_map(|&major| folders.iter().map(move |folder| folder.join(library_name(major))))
        .collect()
}

/// Where one of NVIDIA's libraries may be, in order: the loader's search as an empty path, toolkits, then wheels.
#[doc(hidden)]
pub fn installed_folders(wheel: &str, variable: impl Fn(&str) -> Option<OsString>) -> Vec<PathBuf> {
    let path = |name| variable(name).filter(|value| !value.is_empty()).map(PathBuf::from);
    let list = |name| {
        let list = variable(name).unwrap_or_default();
        Vec::from_iter(std::env::split_paths(&list).filter(|folder| folder.is_absolute()))
    };
    // The prefixes of the programs on the `PATH`, such as nvcc's or Python's.
    let programs = list("PATH").into_iter().filter(|folder| folder.ends_with("bin"));
    let prefixes = Vec::from_iter(programs.filter_map(|folder| Some(folder.parent()?.to_owned())));

    let named = [path("CUDA_PATH"), path("CUDA_HOME"), Some("/usr/local/cuda".into()), path("CONDA_PREFIX")];
    let mut toolkits = Vec::from_iter(named.into_iter().flatten().chain(prefixes.clone()));
    toolkits.extend(named_like(Path::new("/usr/local"), "cuda-").into_iter().rev());
    toolkits.push("/opt/cuda".into());

    let in_home = |folder| path("HOME").map(|home| home.join(folder));
    let pythons = [path("VIRTUAL_ENV"), path("CONDA_PREFIX"), in_home(".local"), Some("/usr/local".into())];
    let mut packages = Vec::from_iter(in_home(OWN_PACKAGES).into_iter().chain(list("PYTHONPATH")));
    packages.extend(pythons.iter().flatten().chain(&prefixes).flat_map(|prefix| package_folders(prefix)));

    let mut folders = vec![PathBuf::new()];
    folders.extend(toolkits.iter().flat_map(|root| library_folders(root)));
    folders.extend(packages.iter().flat_map(|folder| wheel_folders(folder, wheel)));
    folders
}

/// The wheels for CUDA 13 share one folder.
fn wheel_folders(packages: &Path, wheel: &str) -> Vec<PathBuf> {
    ["cu13", wheel].map(|name| packages.join("nvidia").join(name).join("lib")).into()
}

fn library_folders(root: &Path) -> Vec<PathBuf> {
    let folders = if cfg!(windows) { ["bin/x64", "bin"] } else { ["lib64", "lib"] };
    folders.map(|folder| root.join(folder)).into()
}

/// Where pip puts packages under a prefix.
fn package_folders(prefix: &Path) -> Vec<PathBuf> {
    let pythons = named_like(&prefix.join("lib"), "python3");
    pythons
        .iter()
        .flat_map(|python| ["site-packages", "dist-packages"].map(|name| python.join(name)))
        .collect()
}

/// The entries of a folder whose names start like this, sorted.
fn named_like(folder: &Path, start: &str) -> Vec<PathBuf> {
    let entries = std::fs::read_dir(folder).into_iter().flatten().flatten();
    let matching = entries.filter(|entry| entry.file_name().as_encoded_bytes().starts_with(start.as_bytes()));
    let mut paths: Vec<_> = matching.map(|entry| entry.path()).collect();
    paths.sort();
    paths
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn a_named_library_is_the_only_candidate() {
        let found = candidates(&[13, 12], |name| (name == "CUPORT_NVRTC").then(|| "/no/such.so".into()));
        assert_eq!(found, [Path::new("/no/such.so")]);
    }

    #[test]
    fn the_loader_comes_first_and_the_preferred_version_before_any_other() {
        let found = candidates(&[13, 12], |name| (name == "CUDA_HOME").then(|| "/cuda".into()));
        let position = |path| found.iter().position(|candidate| candidate == Path::new(path)).unwrap();
        assert_eq!(position("libnvrtc.so.13"), 0);
        assert!(position("/cuda/lib64/libnvrtc.so.13") < position("/usr/local/cuda/lib64/libnvrtc.so.13"));
        assert!(position("/usr/local/cuda/lib64/libnvrtc.so.13") < position("libnvrtc.so.12"));
    }

    #[test]
    fn toolkits_and_wheels_are_found_from_the_environment() {
        let found = candidates(&[13, 12], |name| match name {
            "PATH" => Some("bin:/toolkit/bin".into()),
            "HOME" | "CONDA_PREFIX" | "PYTHONPATH" => Some(format!("/{name}").into()),
            _ => None,
        });
        for expected in [
            "/toolkit/lib64/libnvrtc.so.12",
            "/CONDA_PREFIX/lib/libnvrtc.so.13",
            "/PYTHONPATH/nvidia/cuda_nvrtc/lib/libnvrtc.so.12",
            "/HOME/.local/share/cuport/nvidia/cu13/lib/libnvrtc.so.13",
        ] {
            assert!(found.contains(&expected.into()), "{expected}");
        }
        // Nothing is loaded from the current folder.
        assert!(found.iter().all(|path| path.is_absolute() || path.components().count() == 1));
    }
}
