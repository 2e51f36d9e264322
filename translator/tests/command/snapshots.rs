//! The Rust that small programs become. `cargo insta review` shows a change.

mod source_forms;

use crate::support::{Scratch, repository, stderr};

fn snapshot(name: &str, source: &str) {
    let scratch = Scratch::with(&[("main.cu", source)]);
    scratch.translate("main.cu --out port", "");
    insta::assert_snapshot!(name, scratch.read("port/src/main.rs"));
}

#[test]
fn saxpy() {
    snapshot(
        "saxpy",
        &std::fs::read_to_string(repository().join("tests/programs/basic/saxpy/saxpy.cu")).unwrap(),
    );
}

#[test]
fn names_and_comments() {
    snapshot(
        "names_and_comments",
        r#"/* Copyright line,
 * and its licence. */
#include <stdio.h>

#define tileWidth 8 // threads a side
typedef float real_t;
enum Shape { circle, squareBox = 4 };

// A point with a weight.
struct weighted_point {
    real_t x, y; // metres
    // Never negative.
    int type;
};

/* Doubles each weight. */
__global__ void scaleAll(weighted_point *in, int N, int n) {
    __shared__ real_t tile[tileWidth][tileWidth + 1];

    // One thread a point.
    int i = threadIdx.x; // within the block
    if (i < N && i < n) {
        tile[0][i] = in[i].x;
        in[i].type *= 2;
        // Nothing else changes.
    }
}

int main() {
    scaleAll<<<1, tileWidth>>>(NULL, 0, squareBox);
    return circle; //! not a doc comment
}
"#,
    );
}

#[test]
fn variables_and_parameters() {
    snapshot(
        "variables_and_parameters",
        "struct Pair { float a, b; };
__device__ float sum(const Pair &pair) { return pair.a + pair.b; }
__device__ void split(float value, int *whole, float &rest) { *whole = value; rest = value - *whole; }
__device__ void clear(float *values, int count) { while (count--) *values++ = 0; }
__global__ void kernel(Pair *pairs) {
    int whole;
    float rest, plain[4] = {1, 2}, pointed_to[4];
    split(sum(pairs[0]), &whole, rest);
    clear(pointed_to, 4);
    pairs[whole].b = rest + plain[whole] + pointed_to[1];
}
int main() { kernel<<<1, 1>>>(nullptr); }
",
    );
}

#[test]
fn control_flow() {
    snapshot(
        "control_flow",
        "int main(int count, char **) {
    int total = 0, i;
    for (i = 0; i < count; i++) total += i;
    for (i = count; i > 0; i /= 2) {
        if (i % 3 == 0) continue;
        switch (i) {
        case 1: case 2: total++; break;
        default: total--;
        }
    }
    switch (total) {
    case 2: total += 2;
    case 1: total += 1;
    }
    do {
        if (total > 100) goto done;
        total *= 3;
    } while (total & 1);
    total = -total;
done:
    return total;
}
",
    );
}

/// Each source of this program is about one rewrite, and the test of the programs runs its port.
#[test]
fn shapes() {
    let (scratch, program) = (Scratch::with(&[]), repository().join("tests/programs/language/shapes"));
    scratch.translate(&format!("{} --out port", shlex::try_quote(&program.to_string_lossy()).unwrap()), "");
    for name in ["prints", "loops", "declarations", "expressions", "strings", "clocks"] {
        insta::assert_snapshot!(name, scratch.read(&format!("port/src/{name}.rs")));
    }
    insta::assert_snapshot!("streams", scratch.read("port/src/main.rs"));
}

/// The test of the programs runs this port too.
#[test]
fn idioms() {
    let (scratch, program) = (Scratch::with(&[]), repository().join("tests/programs/language/idioms"));
    scratch.translate(&format!("{} --out port", shlex::try_quote(&program.to_string_lossy()).unwrap()), "");
    for name in ["enums", "steps", "main"] {
        insta::assert_snapshot!(format!("idioms_{name}"), scratch.read(&format!("port/src/{name}.rs")));
    }
}

#[test]
fn enums() {
    let (scratch, program) = (Scratch::with(&[]), repository().join("tests/programs/language/enums"));
    scratch.translate(&format!("{} --out port", shlex::try_quote(&program.to_string_lossy()).unwrap()), "");
    insta::assert_snapshot!(scratch.read("port/src/main.rs"));
}

#[test]
fn names_and_classes() {
    let (scratch, program) = (Scratch::with(&[]), repository().join("tests/programs/language/recognisable"));
    scratch.translate(&format!("{} --out port", shlex::try_quote(&program.to_string_lossy()).unwrap()), "");
    for name in ["main", "shapes", "scale_mod"] {
        insta::assert_snapshot!(format!("recognisable_{name}"), scratch.read(&format!("port/src/{name}.rs")));
    }
}

#[test]
fn a_port_is_laid_out_as_rustfmt_would() {
    // rustfmt would take hours over this polynomial.
    let horner = (0..20).fold("x".to_owned(), |inner, power| format!("({power}.0123456789 + x * {inner})"));
    let scratch = Scratch::with(&[
        (
            "a/area.cu",
            "int area(int w, int h) { if (w < 0) return 0; return (w + h) * (w - h) * (w + 2 * h) * (w - 2 * h) * (w + 3 * h) * (w - 3 * h) * (w + 4 * h); }",
        ),
        (
            "a/main.cu",
            &format!(
                "int area(int, int);\ndouble f(double x) {{ return {horner}; }}\nint main() {{ return area(f(0), 0); }}"
            ),
        ),
    ]);
    let is_formatted = |port: &str| {
        let mut check = std::process::Command::new(env!("CARGO"));
        check.args(["fmt", "--check"]).current_dir(scratch.path(port)).output().unwrap().status.success()
    };
    assert!(!scratch.translate("a --out port", "").contains("rustfmt"));
    assert!(is_formatted("port"));

    let without = scratch.command("a --out rough").env("RUSTFMT", "absent").output().unwrap();
    assert!(without.status.success() && stderr(&without).contains("rustfmt did not lay out the port"));
    assert!(!is_formatted("rough"));
}
