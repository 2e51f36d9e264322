//! Rust on cust, RustaCUDA or the C API as the input.

use super::assert_holds;
use crate::support::{Scratch, cargo, repository, stderr};

const PACKAGES: [&str; 4] = ["on_cust", "on_ffi", "on_rustacuda", "on_sys"];

fn workspace() -> Scratch {
    let scratch = Scratch::with(&[]);
    scratch.copy(&repository().join("tests/cargo_project"), "p");
    scratch
}

fn package(manifest: &str, main: &str) -> Scratch {
    let manifest = format!("[package]\nname = \"p\"\nedition = \"2021\"\n{manifest}");
    Scratch::with(&[("p/Cargo.toml", &manifest), ("p/src/main.rs", main)])
}

#[test]
fn each_kind_of_package_ports_and_prints_what_it_did() {
    let scratch = workspace();
    let notes = [
        "on_cust/src/main.rs:40:12: note: this callback may borrow",
        "on_ffi/build.rs: note: this script no longer",
    ];
    scratch.cuport("translate p --out moved --runtime RUNTIME").expect(0, &notes);
    assert_eq!(scratch.run("moved"), PACKAGES.map(|name| scratch.read(&format!("p/{name}/expected.txt"))));
}

#[test]
fn in_place_only_what_names_cuda_changes_and_a_second_run_changes_nothing() {
    let scratch = workspace();
    let (path, original) = ("p/on_cust/src/device.rs", scratch.read("p/on_cust/src/device.rs"));
    let original = format!("\u{feff}// é\n{original}").replace('\n', "\r\n");
    scratch.write(path, &original);
    let before = scratch.contents();
    let diff = [
        "+    let module = Code::among(&cuda_port::MODULES).from_ptx(PTX, &[])?;",
        "+    #[link_name = \"cuport_cudaFree\"]",
    ];
    scratch.cuport("translate p --diff").expect(0, &diff);
    scratch.cuport("translate p").expect(2, &["--in-place"]);
    assert!(scratch.contents() == before);

    scratch.cuport("translate p --in-place").expect(0, &[]);
    let ptx = r#"include_str!(concat!(env!("OUT_DIR"), "/particles.ptx"))"#;
    let expected =
        original.replace("gpu::", "cuport_compat::cust::").replace(ptx, "cuda_port::ptx_particles!()");
    assert_eq!(scratch.read(path), expected);
    assert_holds(&scratch.read("p/Cargo.toml"), &["# Four ways", "exclude = [\"cuport\"]"]);
    assert_holds(
        &scratch.read("p/on_cust/Cargo.toml"),
        &["build = false", "path = \"../cuport/libraries/compat\""],
    );
    let resolved = cargo("tree", &scratch.path("p")).output().unwrap();
    assert!(resolved.status.success(), "{}", stderr(&resolved));
    let ported = scratch.contents();
    scratch.cuport("translate p --in-place").expect(0, &["up to date"]);
    assert!(scratch.contents() == ported);

    scratch.replace("p/on_rustacuda/scale.cu", "+ line.offset", "- line.offset");
    scratch.cuport("translate p --check").expect(1, &["on_rustacuda/cuda-port/src/", "2 errors"]);
}

#[test]
fn what_has_no_counterpart_is_located_through_aliases() {
    let main = "use cust::{link as l, prelude::*};
use cust::memory as m;
extern \"C\" { fn cuInit(flags: u32) -> u32; fn cuUnused(); fn prebuilt(on: cudaStream_t); }
fn fine() -> DeviceBuffer<f32> { m::DeviceBuffer::<f32>::zeroed(1).unwrap() }
fn main() {
    let stream = Stream::new(StreamFlags::DEFAULT, None).unwrap();
    println!(\"{:?}\", m::array::ArrayObject::new());
    stream.as_inner();
    std::io::stdin().as_inner();
    unsafe { prebuilt(cuInit(0)) };
}";
    let scratch = package("[dependencies]\ncust = \"0.3\"\n", main);
    let places = [
        ":1:12: error: `cust::link`",
        ":3:17: error: `cuInit`",
        ":7:22: error: `cust::memory::array`",
        ":8:12:",
        "`prebuilt` takes CUDA's own stream",
        "5 errors",
    ];
    scratch.assert_refused("p --in-place", &places);
    scratch.cuport("assess p").expect(0, &["ports     host    fine", "BLOCKED   host    main", "[E401]"]);

    scratch.write("p/src/main.rs", "use cust::prelude::*;\nfn main( {");
    scratch.assert_refused("p --in-place", &["p/src/main.rs:2: error: this is not valid Rust", "[E402]"]);
    package("", "fn main() {}").assert_refused("p --out out", &["no package here uses"]);
}

#[test]
fn ptx_without_its_source_stays_and_an_optional_dependency_leaves_its_feature() {
    let manifest = "[features]\ngpu = [\"dep:cust\"] # why\n[dependencies]\ncust = { version = \"0.3\", optional = true }\n";
    let main = "fn main() { cust::module::Module::from_ptx(include_str!(\"k.ptx\"), &[]).unwrap(); }";
    let scratch = package(manifest, main);
    scratch.cuport("translate p --in-place --runtime RUNTIME").expect(0, &["`k.ptx` has no `.cu` file"]);
    assert_eq!(scratch.read("p/src/main.rs"), main.replace("cust::", "cuport_compat::cust::"));
    assert_holds(&scratch.read("p/Cargo.toml"), &["gpu = [] # why", "cuport-compat = { path"]);
}

#[test]
fn rust_past_the_limits_is_refused() {
    for (body, cause) in [
        ("!".repeat(20_000), "main.rs:2: error: this expression passes the limit"),
        ("(".repeat(300) + &")".repeat(300), "main.rs:2: error: brackets nest more than 256"),
        (" ".repeat(4 << 20), "main.rs: error: this file passes the limit of 4 MiB"),
    ] {
        let main = format!("use cust::prelude::*;\nfn main() {{ {body} }}");
        package("[dependencies]\ncust = \"0.3\"\n", &main).assert_refused("p --out out", &[cause, "[E002]"]);
    }
}

#[test]
fn a_copy_of_a_worktree_does_not_lead_to_its_repository() {
    let scratch = package("[dependencies]\ncust = \"0.3\"\n", "use cust::prelude::*;\nfn main() {}");
    scratch.write("p/.git", "gitdir: ../main/.git/worktrees/p\n");
    scratch.write("p/.gitignore", "/target\n");
    scratch.cuport("translate p --out copy --runtime RUNTIME").expect(0, &[]);
    assert!(scratch.path("copy/.gitignore").exists() && !scratch.path("copy/.git").exists());
}

#[test]
fn a_copy_keeps_scripts_executable_and_secrets_private() {
    use std::os::unix::fs::PermissionsExt;
    let scratch = package("[dependencies]\ncust = \"0.3\"\n", "use cust::prelude::*;\nfn main() {}\n");
    let files = [("run.sh", 0o755), ("token.txt", 0o600), ("notes.txt", 0o444)];
    for (name, mode) in files {
        scratch.write(&format!("p/{name}"), "text\n");
        std::fs::set_permissions(scratch.path(&format!("p/{name}")), PermissionsExt::from_mode(mode))
            .unwrap();
    }
    scratch.cuport("translate p --out out --runtime RUNTIME").expect(0, &[]);
    let mode = |name: &str| scratch.path(&format!("out/{name}")).metadata().unwrap().permissions().mode();
    assert_eq!(files.map(|(name, _)| mode(name) & 0o700), [0o700, 0o600, 0o600]);
    assert_eq!(["token.txt", ".cuport-port.json"].map(|name| mode(name) & 0o077), [0, 0]);
}
