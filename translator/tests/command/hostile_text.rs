//! Names, strings and comments that look like Rust, CUDA or TOML stay text in what is written.

use std::process::Command;

use crate::support::{Scratch, build, stderr};

const SOURCE: &str = r##"/*! inner */ //! inner
#include <assert.h>
#include <stdio.h>
// ends with */ and opens /* again
/// ```
/// std::process::exit(9);
/// ```
struct Self { int type, self, _, crate, $x; int impl() const { return type + self + _ + crate + $x; } };
enum Option { Some, None };
typedef double Vec;
#define r 3 // "); std::process::exit(7); //
#define TEXT "\"); std::process::exit(7); //"
int π = 3, 变量 = 4;
__device__ int match(int loop, int in) { int as = loop, __ = 1; return as + in + __; } //// four
__global__ void unsafe(int *mut, int $y, int größe) {
    //! not a doc
    int ref = match($y, größe); /// trailing
    *mut = ref;
    printf("\"); asm(\"trap;\"); // {0} \\ %% */ %s %d\n", "a\"b", ref);
    assert(ref != '{' && "\"}{ */ \\");
}
int other();
int main() {
    int *d;
    cudaMalloc(&d, 4);
    unsafe<<<1, 1>>>(d, 1, 2);
    cudaDeviceSynchronize();
    Self s = {1, 2, 3, 4, 5};
    int let = r;
    Vec gen = 2.5;
    printf("{} {let} {{ %d %d %g %d %d %d %s\n", s.impl(), let, gen, None, π, 变量, TEXT);
    puts(R"x("# )" \n {a})x");
    assert(let != 4 && "{oops}"); // joined \
    return 3;
    return other();
}
"##;

const PRINTED: &str = r##""); asm("trap;"); // {0} \ % */ a"b 4
{} {let} {{ 15 3 2.5 1 3 4 "); std::process::exit(7); //
"# )" \n {a}
"##;

#[test]
fn a_port_of_hostile_text_builds_and_prints_it() {
    // rustc refuses a lone CR in a doc comment, and a change of direction in any.
    let other = "// lone\rint zero = 0;\n// \u{202e} \u{2028} int z; \x1b[2J\nint other() { return zero; }\n";
    let settings = "snapshot-tests = true\n[verify]\nargs = ['\"); exit(7); //']\nmasks = ['\"#\\\\']\n";
    let scratch = Scratch::with(&[
        ("p \"$(x)\" {}/fn.cu", SOURCE),
        ("p \"$(x)\" {}/my \"mod\"; x.cpp", other),
        ("p \"$(x)\" {}/cuport.toml", settings),
    ]);
    scratch.translate("'p \"$(x)\" {}' --out 'hostile\" [text]'", "");
    let port = scratch.path("hostile\" [text]");
    let mut run = Command::new(&build(&port).unwrap()[0]);
    run.current_dir(&port).env("CUPORT_DEVICE", "cpu").env("XDG_CACHE_HOME", scratch.path("cache"));
    run.envs(std::env::var_os("CUPORT_NVRTC").map(|_| ("CUPORT_COMPILE_KERNELS", "1")));
    let output = run.output().unwrap();
    assert!(output.status.success(), "{}", stderr(&output));
    assert_eq!(String::from_utf8_lossy(&output.stdout), PRINTED);
    let tests = scratch.read("hostile\" [text]/tests/output.rs");
    assert!(syn::parse_file(&tests).is_ok() && tests.contains(r#""\"); exit(7); //""#), "{tests}");
}
