//! Bad input gives a place, a cause and a non-zero exit, and leaves the disk as it was.

use std::os::unix::fs::PermissionsExt;

use crate::support::{HELLO, Scratch, cuport, stderr};

#[test]
fn syntax_errors_of_every_file_are_located_and_quoted() {
    let scratch =
        Scratch::with(&[("p/a.cu", "int a;\nint b = ;\n"), ("p/b.c", "int f(void) { return 1 }\n")]);
    scratch.assert_refused(
        "p --out out",
        &[
            "p/a.cu:2:9: error: expected expression [E105]\n    2 | int b = ;\n      |         ^\n",
            "p/b.c:1:23: error:",
            "2 errors",
        ],
    );
}

#[test]
fn a_missing_header_is_located() {
    let scratch = Scratch::with(&[("a.cu", "\n#include \"gone.h\"\nint main() {}\n")]);
    scratch
        .assert_refused("a.cu --out new/out", &["a.cu:2:10: error: 'gone.h' file not found", "-I<folder>"]);
    scratch.write("a.cu", "#include <lib/a.h>\n");
    scratch.write("third/party/lib/a.h", "");
    scratch.assert_refused("a.cu --out out", &["the input's folder `third/party` has one"]);
}

#[test]
fn one_file_that_fails_leaves_no_output_and_no_claim_of_success() {
    for (part, cause) in
        [("#include <gone.h>\n", "file not found"), ("void f() { asm(\"nop\"); }\n", "part.cu:1:")]
    {
        let scratch = Scratch::with(&[("p/main.cu", HELLO), ("p/part.cu", part)]);
        scratch.assert_refused("p --out out", &[cause, "1 error; nothing was written"]);
        let output = scratch.command("p --out out").output().unwrap();
        assert!(output.stdout.is_empty() && !crate::support::stderr(&output).contains("Ported"));
    }
}

#[test]
fn all_unsupported_places_are_reported_at_once() {
    let source = "void first() { asm(\"nop\"); }\nvoid second() { asm(\"pause\"); }\nint main() { first(); second(); }\n";
    Scratch::with(&[("a.cu", source)]).assert_refused("a.cu --out out", &["a.cu:1:", "a.cu:2:"]);
}

#[test]
fn a_binary_file_is_refused() {
    let scratch = Scratch::with(&[("a.cu", "\x7fELF\n\0\0")]);
    scratch.assert_refused("a.cu --out out", &["a.cu:2: error:", "binary"]);
}

#[test]
fn inputs_without_sources_are_refused() {
    let scratch = Scratch::with(&[("p/notes.txt", "text"), ("p/a.h", "int a;")]);
    scratch.assert_refused("p --out out", &["p: error: no source files"]);
    scratch.assert_refused("p/notes.txt --out out", &["notes.txt: error: not a source file"]);
    scratch.assert_refused("gone --out out", &["gone: error: cannot read the input"]);
}

#[test]
fn limits_of_size_and_nesting_are_enforced() {
    let scratch = Scratch::with(&[("big.cu", &" ".repeat((16 << 20) + 1))]);
    scratch.assert_refused("big.cu --out out", &["big.cu: error:", "16 MiB"]);

    let scratch = Scratch::with(&[
        ("deep.cu", &format!("int a = {}1{};\n", "(".repeat(5000), ")".repeat(5000))),
        ("endless.cu", "#include \"endless.cu\"\n"),
        ("stars.cu", &format!("int {}p;\n", "*".repeat(5000))),
        ("chain.cu", &format!("int f(int a) {{ return {}a; }}\n", "!".repeat(500_000))),
        (&format!("{}a.cu", "d/".repeat(70)), HELLO),
    ]);
    scratch.assert_refused("deep.cu --out out", &["deep.cu:1:", "256"]);
    scratch.assert_refused("endless.cu --out out", &["endless.cu:1:", "nested too deeply [E002]"]);
    scratch.assert_refused("stars.cu --out out", &["stars.cu:1:", "more than 64 levels"]);
    scratch.assert_refused("chain.cu --out out", &["chain.cu", "nests"]);
    scratch.assert_refused("d --out out", &["more than 64 deep"]);
}

#[test]
fn bad_options_are_named() {
    let scratch = Scratch::with(&[("a.cu", HELLO), ("compile_commands.json", "[{\n\"file\": 3}]")]);
    scratch.assert_refused("a.cu --out out -- -m32 --frobnicate", &["`-m32`", "`--frobnicate`"]);
    scratch.assert_refused("a.cu --out out --runtime .", &["does not hold the crate `cuport`"]);
    scratch.assert_refused(". --out out", &["compile_commands.json:2:", "not a compilation database"]);
}

#[test]
fn a_missing_clang_names_the_remedy() {
    let scratch = Scratch::with(&[("a.cu", HELLO)]);
    let command = || scratch.command("a.cu --out out");
    scratch.assert_command_refused(
        command().env_remove("CUPORT_CLANG").env("PATH", scratch.path("none")),
        &["apt install clang-19"],
    );
    scratch.assert_command_refused(
        command().env("CUPORT_CLANG", scratch.path("none")),
        &["CUPORT_CLANG", "cannot be run"],
    );
}

#[test]
fn an_old_or_crashing_clang_is_an_error() {
    let scratch = Scratch::with(&[
        ("a.cu", HELLO),
        ("old/clang", "#!/bin/sh\necho 'Debian clang version 14.0.6'\n"),
        ("broken/clang", "#!/bin/sh\necho 'libLLVM.so: failed to map segment' >&2; exit 127\n"),
        ("crashing", "#!/bin/sh\n[ \"$1\" = --version ] && echo 'clang version 20.1.0' || exit 70\n"),
    ]);
    for script in ["old/clang", "broken/clang", "crashing"] {
        std::fs::set_permissions(scratch.path(script), PermissionsExt::from_mode(0o755)).unwrap();
    }
    let command = || scratch.command("a.cu --out out");
    scratch.assert_command_refused(
        command().env_remove("CUPORT_CLANG").env("PATH", scratch.path("old")),
        &["19 or later", "is clang 14"],
    );
    scratch.assert_command_refused(
        command().env_remove("CUPORT_CLANG").env("PATH", scratch.path("broken")),
        &["`clang` fails to start: libLLVM.so: failed to map segment"],
    );
    scratch.assert_command_refused(
        command().env("CUPORT_CLANG", scratch.path("crashing")),
        &["a.cu: error: clang could not parse"],
    );
}

#[test]
fn wrong_usage_says_what_was_meant() {
    let scratch = Scratch::with(&[("a.cu", HELLO)]);
    for (words, status, tip) in [
        ("a.cu", 2, "`cuport translate a.cu --out <DIR>`"),
        ("translate a.cu -o out -arch=sm_80", 2, "`-- -arch=sm_80`"),
        ("translate a.cu out", 2, "goes after --out"),
        ("translate --keep-kernels a.cu -o out", 2, "put the input first"),
        ("translate a.cu --in-place", 2, "a folder with a Cargo.toml"),
        ("verify a.cu", 2, "Usage: cuport verify"),
        ("profile solver", 2, "`cuport profile -- solver`"),
        ("translate a.cu -o out --check", 1, "there is no port here"),
        ("verify a.cu -o out", 1, "there is no crate here"),
    ] {
        let output = cuport().args(words.split(' ')).current_dir(scratch.path("")).output().unwrap();
        assert!(output.status.code() == Some(status) && stderr(&output).contains(tip), "{}", stderr(&output));
    }
}

#[test]
fn a_build_file_as_the_input_points_to_its_folder() {
    Scratch::with(&[("Makefile", "all:\n")])
        .assert_refused("Makefile --out port", &["give the project's folder"]);
}
