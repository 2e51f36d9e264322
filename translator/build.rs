//! Two folders are embedded, and `include_dir!` alone does not notice a new file.

fn main() {
    println!("cargo::rerun-if-changed=headers");
    println!("cargo::rerun-if-changed=carried");
    if !std::path::Path::new("carried/runtime").is_dir() {
        println!("cargo::error=this checkout lacks its links; clone with `git -c core.symlinks=true clone`");
    }
}
