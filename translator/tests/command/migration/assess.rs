//! `cuport assess`, and the partial port that it foretells.

use std::process::Command;

use serde_json::{Value, json};

use super::assert_holds;
use crate::support::{Scratch, build, stderr};

const MAIN: &str = r#"#include <stdio.h>
#include <acme_solver.h>
int elsewhere();

static AcmeHandle handle;
static int count_rows() { return acmeRows(handle); }

int solve(float* x, int n) {
    // Why it is so.
    return acmeSolve(x, n) + count_rows();
}

struct Box {
    int size() const { return 3; }
    int risky() const { return acmeRisk(); }
};

__global__ void fine(int* x) { x[0] = 5; }
__global__ void odd(int* x) {
    asm("made.up.u32 %0;" : "=r"(x[0]));
}

int main(int argc, char**) {
    int* x;
    cudaMallocManaged(&x, sizeof(int));
    fine<<<1, 1>>>(x);
    cudaDeviceSynchronize();
    printf("%d %d\n", x[0], Box().size());
    if (argc > 2) odd<<<1, 1>>>(x);
    if (argc > 1) return solve(nullptr, Box().risky());
    return 0;
}
"#;

fn project() -> Scratch {
    let other = "int elsewhere();\nint caller() { return elsewhere(); }\n";
    Scratch::with(&[("p/main.cu", MAIN), ("p/other.cpp", other)])
}

#[test]
fn each_function_is_judged_and_the_causes_are_ranked() {
    let scratch = project();
    let before = scratch.contents();
    let found: Value = scratch.cuport("assess p --json").expect(0, &[]).stdout.parse().unwrap();
    assert_eq!((&found["ports"], &found["complete"]), (&json!(false), &json!(true)));

    let list = |value: &Value| value.as_array().unwrap().clone();
    let functions: Vec<Value> =
        list(&found["files"]).iter().flat_map(|file| list(&file["functions"])).collect();
    let with =
        |status| Vec::from_iter(functions.iter().filter(|it| it["status"] == status).map(|it| &it["name"]));
    assert_eq!(with("ports"), ["Box::size", "fine", "main"]);
    assert_eq!(with("blocked"), ["count_rows", "solve", "Box::risky", "odd", "caller"]);
    let ranked =
        Vec::from_iter(list(&found["blockers"]).iter().map(|it| json!([it["code"], it["functions"]])));
    assert_eq!(json!(ranked), json!([["E101", 3], ["E103", 1], ["E203", 1]]));
    let problem = &functions.iter().find(|it| it["name"] == "odd").unwrap()["problems"][0];
    assert_eq!(problem["line"], 20);
    assert_holds(&problem.to_string(), &["made.up.u32 %0", "--keep-kernels"]);

    scratch.cuport("assess p --progress").expect(
        0,
        &[
            "BLOCKED   kernel  odd",
            "1. missing header: acme_solver.h (3 functions",
            "= help:",
            "3 of 8 functions",
            "parsing other.cpp (2 of 2)",
        ],
    );
    assert!(scratch.contents() == before);
}

#[test]
fn a_program_that_ports_is_said_to_and_a_missing_one_is_an_error() {
    let scratch = Scratch::with(&[("a.cu", crate::support::HELLO)]);
    scratch.cuport("assess a.cu").expect(0, &["1 of 1 function will port. Nothing blocks"]);
    scratch.cuport("assess gone.cu").expect(1, &["cannot read the input", "[E001]"]);
    scratch.cuport("translate a.cu --partial --out out --runtime RUNTIME").expect(0, &["Ported to"]);
}

#[test]
fn a_partial_port_builds_and_runs_up_to_its_gaps() {
    let scratch = project();
    scratch.assert_refused("p --out partial", &["[E101]", "--partial"]);
    scratch.cuport("translate p --partial --out partial --runtime RUNTIME").expect(3, &["lists 7 gaps"]);
    let original =
        ["return acmeSolve(x, n) + count_rows();", "// Why it is so.", "static AcmeHandle handle;"];
    assert_holds(&scratch.read("partial/GAPS.md"), &original);
    assert_holds(&scratch.read("partial/src/main.rs"), &[&original[..], &["CUPORT GAP E203"]].concat());

    assert_eq!(scratch.run("partial"), ["5 3\n"]);
    let binary = &build(&scratch.path("partial")).unwrap()[0];
    let output = Command::new(binary).arg("solve").env("CUPORT_DEVICE", "cpu").output().unwrap();
    assert!(!output.status.success());
    assert_holds(&stderr(&output), &["`Box::risky` is not ported yet"]);
}

#[test]
fn what_only_a_gap_uses_is_a_gap_too_whatever_its_folder_is_called() {
    let source = "static void pause_now() { asm(\"pause\"); }\nvoid wait_a_bit() { pause_now(); acmeWait(); }\nint main() {}\n";
    let scratch = Scratch::with(&[("solver (2)/main.cpp", source)]);
    scratch
        .cuport("translate 'solver (2)' --partial --out out --runtime RUNTIME")
        .expect(3, &["lists 2 gaps"]);
    assert_holds(&scratch.read("out/GAPS.md"), &["## `pause_now`", "## `wait_a_bit`"]);
}
