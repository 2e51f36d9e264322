//! `--keep-kernels`.

use std::process::Command;

use super::assert_holds;
use crate::support::{Scratch, build, stderr};

const KERNELS: &str = include_str!("kept/kernels.cuh");
const MAIN: &str = include_str!("kept/main.cu");

#[test]
fn a_kernel_that_cannot_be_ported_stays_cuda_beside_ported_ones() {
    let scratch = Scratch::with(&[("p/main.cu", MAIN), ("p/kernels.cuh", KERNELS)]);
    scratch.assert_refused("p --out kept", &["--keep-kernels=mix"]);
    let said = scratch.cuport("translate p --out kept --runtime RUNTIME --keep-kernels=mix").expect(0, &[]);
    assert!(
        std::env::var_os("CUPORT_NVRTC").is_none() || !said.stderr.contains("not compiled"),
        "{}",
        said.stderr
    );
    let source = scratch.read("kept/src/cuda/main.cu");
    assert_holds(&source, &["void mix", "int funnel", "struct Window", "weights"]);
    assert!(
        !source.contains("void fill") && !source.contains("describe") && !source.contains("stdio"),
        "{source}"
    );

    let binary = &build(&scratch.path("kept")).unwrap_or_else(|errors| panic!("{errors}"))[0];
    let device = std::env::var("CUPORT_DEVICE").unwrap_or("cpu".into());
    let output = Command::new(binary).env("CUPORT_DEVICE", &device).output().unwrap();
    let printed = String::from_utf8_lossy(&output.stdout);
    if device == "cpu" {
        assert!(printed.starts_with("filled: 0 1 2 3\n") && !output.status.success(), "{printed}");
        assert_holds(&stderr(&output), &["is CUDA code, which the CPU back end cannot run"]);
    } else {
        assert_eq!(printed, "filled: 0 1 2 3\nmixed: 0 150 370 3\n", "{}", stderr(&output));
    }
}

#[test]
fn what_a_port_and_cuda_cannot_share_is_refused() {
    let source = "__device__ int hits;
        __global__ void count() { hits++; }
        __global__ void gather(int** rows) { rows[0][0] = 1; }
        int main() { int n = 0; cudaMemcpyToSymbol(hits, &n, 4); count<<<1, 1>>>(); gather<<<1, 1>>>(0); }";
    let scratch = Scratch::with(&[("a.cu", source)]);
    let causes = ["uses the variable `hits` too [E301]", "a.cu:3:", "`rows` points to pointers"];
    scratch.assert_refused("a.cu --out out --keep-kernels", &causes);
    scratch.assert_refused(
        "a.cu --out out --keep-kernels=gone",
        &["no kernel is named `gone`; there are: count, gather"],
    );
}
