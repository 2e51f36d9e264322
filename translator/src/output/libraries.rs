//! The crates that a port depends on only if it uses them. Mappings name them by path, as in
//! `cuport_blas::cublas_sgemm`.

use include_dir::Dir;

/// Their folders in a checkout. Each package is named after its folder.
const FOLDERS: &[&str] = &[
    "kernels",
    "libraries/algorithms",
    "libraries/blas",
    "libraries/compat",
    "libraries/compat-derive",
    "libraries/fft",
    "libraries/half",
    "libraries/mpi",
    "libraries/native",
    "libraries/nccl",
    "libraries/rand",
    "libraries/sparse",
];

pub fn package_in(folder: &str) -> String {
    format!("cuport-{}", folder.trim_start_matches("libraries/"))
}

/// The folders of the crates that these Rust sources name.
pub fn named_in<'a>(sources: impl Iterator<Item = &'a Vec<u8>>) -> Vec<&'static str> {
    let sources: Vec<_> = sources.map(|bytes| String::from_utf8_lossy(bytes)).collect();
    let is_named = |folder: &&str| {
        let path = package_in(folder).replace('-', "_") + "::";
        sources.iter().any(|text| text.contains(&path))
    };
    FOLDERS.iter().copied().filter(is_named).collect()
}

/// The folder, manifest and `src` of each crate under `libraries` that is `used`, or that a used one needs.
pub fn embedded<'a>(libraries: &'a Dir<'a>, used: &[&str]) -> Vec<(&'static str, &'a str, &'a Dir<'a>)> {
    let parts = |folder: &'static str| {
        let name = folder.strip_prefix("libraries/")?;
        let manifest = libraries.get_file(format!("{name}/Cargo.toml"))?.contents_utf8()?;
        Some((folder, manifest, libraries.get_dir(format!("{name}/src"))?))
    };
    let (mut needed, mut rest): (Vec<_>, Vec<_>) =
        FOLDERS.iter().copied().filter_map(parts).partition(|(folder, ..)| used.contains(folder));
    let mut next = 0;
    while let Some(&(_, manifest, _)) = needed.get(next) {
        needed.extend(rest.extract_if(.., |(folder, ..)| manifest.contains(&package_in(folder))));
        next += 1;
    }
    needed
}
