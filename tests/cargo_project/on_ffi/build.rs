use std::process::Command;

fn main() {
    let folder = std::env::var("OUT_DIR").unwrap();
    let library = format!("{folder}/libvectors.a");
    let flags = ["-lib", "-arch=sm_75", "-Xcompiler=-fPIC", "cuda/vectors.cu", "-o", &library];
    assert!(Command::new("nvcc").args(flags).status().unwrap().success());
    println!("cargo:rustc-link-search={folder}");
    println!("cargo:rustc-link-lib=stdc++");
}
