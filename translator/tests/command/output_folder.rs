//! What may be written where, and what a second run does to an earlier port.

use crate::support::{HELLO, Scratch};

fn ported() -> Scratch {
    let scratch = Scratch::with(&[("p/a.cu", HELLO)]);
    scratch.translate("p --out out", "");
    scratch
}

#[test]
fn inputs_are_never_written_to() {
    let scratch = Scratch::with(&[("p/a.cu", HELLO)]);
    let before = scratch.contents();
    scratch.translate("p --out new/out", "");
    let mut after = scratch.contents();
    after.retain(|path, _| !path.starts_with(scratch.path("new")));
    assert_eq!(after, before);
}

#[test]
fn a_folder_that_holds_something_else_is_refused() {
    let scratch = Scratch::with(&[("p/a.cu", HELLO), ("mine/Cargo.toml", "[package]")]);
    for out in ["mine", "p", "."] {
        scratch.assert_refused(&format!("p --out {out}"), &["holds something other than a port"]);
    }
    for out in ["p/a.cu", "p/a.cu/out", "gone/../mine"] {
        scratch.assert_refused(&format!("p --out {out}"), &["cannot use this as the output folder"]);
    }
}

#[test]
fn an_empty_folder_inside_the_input_will_do_twice() {
    let scratch = Scratch::with(&[("p/a.cu", HELLO)]);
    std::fs::create_dir(scratch.path("p/out")).unwrap();
    scratch.translate("p --out p/out", "");
    scratch.write("p/out/scratch.cu", "not C++");
    let first = scratch.contents();
    scratch.translate("p --out p/out", "");
    assert_eq!(scratch.contents(), first);
}

#[test]
fn a_second_run_replaces_its_own_files_and_keeps_the_rest() {
    let scratch = Scratch::with(&[("p/a.cu", HELLO), ("p/b.cu", HELLO)]);
    scratch.translate("p --out out", "");
    let kept = ["out/target/built", "out/NOTES.md", "out/src/bin/a/mine.rs", "out/Cargo.lock"];
    kept.iter().for_each(|name| scratch.write(name, "mine"));

    scratch.translate("p/a.cu --out out", "");
    assert!(kept.iter().all(|name| scratch.read(name) == "mine"));
    assert!(scratch.path("out/src/main.rs").exists());
    assert!(!scratch.path("out/src/bin/a/main.rs").exists() && !scratch.path("out/src/bin/b").exists());
}

#[test]
fn an_added_file_is_never_overwritten() {
    let scratch = ported();
    scratch.write("p/b.cu", HELLO);
    scratch.write("out/src/bin/b/main.rs", "fn main() {}");
    scratch.assert_refused("p --out out", &["out/src/bin/b/main.rs: error: cuport did not write this file"]);
}

#[test]
fn nothing_is_written_through_a_link() {
    let scratch = ported();
    std::fs::rename(scratch.path("out/src"), scratch.path("elsewhere")).unwrap();
    std::os::unix::fs::symlink("../elsewhere", scratch.path("out/src")).unwrap();
    scratch.assert_refused("p --out out", &["out/src: error:", "link"]);
}

#[test]
fn a_failed_run_leaves_the_earlier_port_alone() {
    let scratch = ported();
    scratch.write("p/a.cu", "int main( {");
    scratch.assert_refused("p --out out", &["p/a.cu:1:"]);
}

#[test]
fn a_record_that_cannot_be_trusted_is_refused() {
    let scratch = Scratch::with(&[("p/a.cu", HELLO)]);
    let records = [
        (r#"{"version": 3}"#, "version 3"),
        ("<<<<<<< HEAD", "damaged"),
        (r#"{"version": 1, "files": {"../p/a.cu": "0"}}"#, "outside the port"),
    ];
    for (record, cause) in records {
        scratch.write("out/.cuport-port.json", record);
        scratch.assert_refused("p --out out", &[".cuport-port.json: error:", cause]);
    }
}

#[test]
fn a_port_carries_the_runtime_and_builds_wherever_it_is_moved() {
    let source = "__global__ void k() { printf(\"carried\\n\"); }\nint main() { k<<<1, 1>>>(); cudaDeviceSynchronize(); }\n";
    let scratch = Scratch::with(&[("a.cu", source), ("other/Cargo.toml", "[workspace]\n")]);
    assert!(scratch.command("a.cu --out '3 \"carried\" port'").output().unwrap().status.success());
    std::fs::rename(scratch.path("3 \"carried\" port"), scratch.path("other/moved")).unwrap();
    assert!(scratch.read("other/moved/Cargo.toml").contains("path = \"cuport/runtime\""));
    assert_eq!(scratch.run("other/moved"), ["carried\n"]);
}
