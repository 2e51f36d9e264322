//! Writes the random kernels of `tests/random`, for the seeds in `CUPORT_KERNELS=FIRST..END`.

mod generator;

use std::{env, fs, path::Path};

const DEFAULT_SEEDS: &str = "0..16";

fn main() {
    println!("cargo::rerun-if-env-changed=CUPORT_KERNELS");
    println!("cargo::rerun-if-changed=generator");
    let seeds = env::var("CUPORT_KERNELS").unwrap_or(DEFAULT_SEEDS.into());
    let bounds = seeds.split_once("..").and_then(|(first, end)| first.parse().ok().zip(end.parse().ok()));
    let (first, end) = bounds.expect("CUPORT_KERNELS is a range such as 0..250");
    let folder = env::var_os("OUT_DIR").expect("cargo sets OUT_DIR");
    fs::write(Path::new(&folder).join("kernels.rs"), generator::kernels(first..end))
        .expect("OUT_DIR is writable");
}
