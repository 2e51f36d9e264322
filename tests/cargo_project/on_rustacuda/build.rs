use std::process::Command;

fn main() {
    let ptx = format!("{}/scale.ptx", std::env::var("OUT_DIR").unwrap());
    assert!(Command::new("nvcc").args(["-ptx", "scale.cu", "-o", &ptx]).status().unwrap().success());
}
