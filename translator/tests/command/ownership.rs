//! What pointers, CUDA's resources and checks of statuses become.

use std::process::Command;

use crate::support::{Scratch, build, repository, stderr};

fn port_of(source: &str) -> String {
    let scratch = Scratch::with(&[("main.cu", source)]);
    scratch.translate("main.cu --out port", "");
    scratch.read("port/src/main.rs")
}

fn program(name: &str) -> String {
    std::fs::read_to_string(repository().join("tests/programs").join(name)).unwrap()
}

#[test]
fn host_arrays() {
    insta::assert_snapshot!(port_of(&program("language/host_arrays/main.cu")));
}

#[test]
fn global_variables() {
    insta::assert_snapshot!(port_of(&program("language/global_variables/main.cu")));
}

#[test]
fn parts_of_objects() {
    insta::assert_snapshot!(port_of(&program("language/parts_of_objects/main.cu")));
}

#[test]
fn algorithms_on_slices() {
    insta::assert_snapshot!(port_of(&program("language/algorithms_on_slices/main.cu")));
}

#[test]
fn long_output() {
    insta::assert_snapshot!(port_of(&program("language/long_output/main.cpp")));
}

#[test]
fn containers_come_from_the_library_and_are_walked_with_for() {
    let port = port_of(
        "#include <map>\n#include <string>\n#include <vector>\nint main() {\n\
         std::vector<std::string> words(3);\nstd::map<std::string, int> counts;\n\
         for (const std::string &word : words) counts[word]++;\n\
         for (auto &entry : counts) entry.second *= 2;\nreturn counts.size() - 1;\n}\n",
    );
    insta::assert_snapshot!(port);
}

#[test]
fn a_try_keeps_only_what_can_throw_from_being_a_vec() {
    let port = port_of(
        "#include <cstdlib>\n#include <new>\nint main(int n, char **) {\n\
         int *a = (int *)malloc(n * sizeof(int)), *b = new int[n], *c = (int *)malloc(n * sizeof(int));\n\
         try { free(c); } catch (std::bad_alloc &) {}\nreturn a[0] + b[0];\n}",
    );
    assert!(port.contains("let a = vec![") && port.matches("vec![").count() == 1, "{port}");
}

#[test]
fn owners() {
    insta::assert_snapshot!(port_of(&program("language/owners/main.cu")));
}

#[test]
fn creations_stay_in_a_loop_that_changes_the_device() {
    let port = port_of(&program("language/owner_edges/main.cu"));
    assert!(port.contains("cuda_malloc(&mut spread[i]"), "{port}");
}

#[test]
fn the_readme_shows_a_real_port() {
    let readme = std::fs::read_to_string(repository().join("README.md")).unwrap();
    let (_, example) = readme.split_once("## Before and after").unwrap();
    let block = |language| example.split_once(language).unwrap().1.split_once("```").unwrap().0;
    let (before, after) = (block("```cuda\n"), block("```rust\n"));
    let scratch = Scratch::with(&[("main.cu", before)]);
    scratch.translate("main.cu --out readme-example", "");
    assert_eq!(scratch.read("readme-example/src/main.rs"), after);
    assert_eq!(scratch.run("readme-example"), ["y[999] = 2997.0\n"]);
}

#[test]
fn a_failed_check_ends_the_port_as_it_ended_the_original() {
    const FAILS: &str = "cudaSetDevice(4242)";
    const INVALID_DEVICE: i32 = 101;
    let in_destructor = "struct Guard { ~Guard() { if (CALL) exit(9); } };\nvoid step() { Guard guard; }";
    let cases = [
        (
            "by_macro",
            "#define TRY(x) if ((x) != cudaSuccess) { puts(#x); exit(-2); }\nvoid step() { TRY(CALL) }",
            Some(254),
        ),
        (
            "by_helper",
            "template <class T> T sure(T e) { if (e) exit(e); return e; }\nvoid step() { sure(CALL); }",
            Some(INVALID_DEVICE),
        ),
        ("by_assert", "void step() { cudaError_t e = CALL; assert(e == cudaSuccess); }", None),
        ("by_last_error", "void step() { CALL; if (cudaGetLastError() != cudaSuccess) exit(1); }", Some(1)),
        ("in_destructor", in_destructor, Some(9)),
    ];
    let scratch = Scratch::with(&[]);
    for (name, step, _) in cases {
        let main = "int main() { printf(\"before\"); step(); puts(\"after\"); }";
        let includes = "#include <assert.h>\n#include <stdio.h>\n#include <stdlib.h>";
        scratch.write(
            &format!("in/{name}.cu"),
            format!("{includes}\n{}\n{main}\n", step.replace("CALL", FAILS)),
        );
    }
    scratch.translate("in --out failed-checks", "");
    let binaries = build(&scratch.path("failed-checks")).unwrap_or_else(|errors| panic!("{errors}"));
    for (name, _, status) in cases {
        let binary =
            binaries.iter().find(|it| it.to_string_lossy().replace('-', "_").ends_with(name)).unwrap();
        let output = Command::new(binary).env("CUPORT_DEVICE", "cpu").output().unwrap();
        assert_eq!(output.status.code(), status, "{name}");
        assert_eq!(output.stdout, b"before", "{name}");
        assert!(
            stderr(&output).contains("main.rs:") && stderr(&output).contains("cudaErrorInvalidDevice"),
            "{name}"
        );
    }
}
