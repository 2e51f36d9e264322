//! `cuport.toml`, snapshot tests in a port, and the translator as a library.

use cuport_translator::{Config, Request};

use super::assert_holds;
use crate::support::{HELLO, Scratch, cargo, stderr};

const SOURCE: &str = r#"#include <stdio.h>
#include <time.h>
#include "size.h"
namespace vendor { int clamp(int value, int most); }
struct vec_t { int n; };
int calc(vec_t v) { return vendor::clamp(v.n * FACTOR, SIZE); }
int main(int argc, char**) {
    printf("%d at %ld\n", calc(vec_t{argc}), (long)clock());
    return 0;
}
"#;

const CONFIG: &str = r#"out = "../configured"
flags = ["-Iinclude", "-DFACTOR=5"]
snapshot-tests = true

[names]
calc = "scaled_size"
vec_t = "Extent"
absent = "nothing"

[api]
"vendor::clamp" = "i32::min($0, $1)"

[verify]
args = ["one \"argument\""]
masks = ['at \d+']
"#;

#[test]
fn the_file_gives_flags_names_mappings_and_tests_that_pin_the_output() {
    let scratch = Scratch::with(&[
        ("p/a.cu", SOURCE),
        ("p/include/size.h", "#define SIZE 8\n"),
        ("p/cuport.toml", CONFIG),
    ]);
    scratch.cuport("translate p --runtime RUNTIME").expect(0, &["the mapping of `absent` is unused"]);
    assert_holds(&scratch.read("configured/src/main.rs"), &["fn scaled_size", "struct Extent", "i32::min("]);

    let test = |update| {
        let mut command = cargo("test", &scratch.path("configured"));
        command
            .args(["--test", "output"])
            .env("INSTA_UPDATE", update)
            .env("CUPORT_DEVICE", "cpu")
            .output()
            .unwrap()
    };
    let first = test("always");
    assert!(first.status.success(), "{}", stderr(&first));
    assert_holds(
        &scratch.read("configured/tests/snapshots/output__output_of_configured.snap"),
        &["8 [masked]"],
    );
    assert!(test("no").status.success());
    scratch.replace("configured/src/main.rs", "i32::min", "i32::max");
    assert_holds(&String::from_utf8_lossy(&test("no").stdout), &["10 [masked]", "FAILED"]);
}

#[test]
fn a_wrong_setting_is_located() {
    let scratch = Scratch::with(&[("p/a.cu", HELLO)]);
    let cases = [
        ("\nflag = []", "p/cuport.toml:2:1: error: unknown field `flag`"),
        ("keep-kernels = 3", "a list of kernels' names"),
        ("[api]\nf = '1; }'", "p/cuport.toml:2:6: error: [api] f"),
        ("[names]\nf = 'two words'", "is not an identifier"),
        ("[names]\nf = 'a℘'", "is not an identifier of plain letters"),
        ("[api]\nf = 'print!(\"$0\")'", "in a literal"),
        ("flags = ['-m32']", "p/cuport.toml: error: unknown compiler flag"),
    ];
    for (text, message) in cases {
        scratch.write("p/cuport.toml", text);
        scratch.assert_refused("p --out out", &[message, "[E001]"]);
    }
    scratch.write("p/cuport.toml", "");
    scratch.cuport("translate p").expect(2, &["--out"]);
}

#[test]
fn the_library_ports_in_memory() {
    let scratch = Scratch::with(&[
        ("p/a.cu", "int twice(int n) { return N * n; }"),
        ("p/cuport.toml", "flags = ['-DN=2']"),
    ]);
    let (before, input) = (scratch.contents(), scratch.path("p"));
    let request = Config::of(&input).unwrap().request(&input).unwrap();
    assert_holds(
        &request.port(&mut Vec::new()).unwrap().snapshot(),
        &["// ---- src/lib.rs ----", "fn twice"],
    );
    let errors = Request::new(&input, "out").port(&mut Vec::new()).err().unwrap();
    assert_eq!((errors[0].line, errors[0].code.number()), (1, "E102"));
    assert!(scratch.contents() == before);
}
