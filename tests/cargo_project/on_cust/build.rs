use std::process::Command;

fn main() {
    let ptx = format!("{}/particles.ptx", std::env::var("OUT_DIR").unwrap());
    assert!(Command::new("nvcc").args(["-ptx", "kernels/particles.cu", "-o", &ptx]).status().unwrap().success());
}
