//! `CUPORT_CHECK` must be silent on correct programs, and report each with a barrier, fence or wait taken out.
//!
//! A program is ported and built once, with each such line under a test of `MUTANT`, the line to leave out.

use std::process::{Command, Output};

use crate::support::{Scratch, build, repository, stderr};

const SWITCH: &str = "#include <cuda_runtime.h>\n#include <stdlib.h>\n__managed__ int MUTANT;\n\
                      static int chosen_mutant = MUTANT = atoi(getenv(\"MUTANT\"));\n";

const IN_KERNELS: &[&str] = &["__syncthreads(", "__syncwarp(", "__threadfence(", ".sync("];
const EVENT_WAITS: &[&str] = &["cudaStreamWaitEvent("];
const ALL: &[&str] =
    &["__sync", "__threadfence(", ".sync(", "cudaStreamWaitEvent(", "Synchronize(", ") usleep(100);"];

/// Checks the mutants of each line that holds a call, but for the `spare` ones, and gives their reports.
fn catch_all(source: &str, calls: &[&str], spare: &[usize]) -> Vec<String> {
    let (mut text, mut mutants) = (String::new(), Vec::new());
    for (number, line) in (1..).zip(std::fs::read_to_string(repository().join(source)).unwrap().lines()) {
        if calls.iter().any(|call| line.contains(call))
            && !spare.contains(&number)
            && !line.ends_with("// spare")
        {
            text += &format!("if (MUTANT != {number}) ");
            mutants.push(number);
        }
        text += &format!("{line}\n");
    }
    let port = format!("mutants-{}", source.rsplit('/').nth(1).unwrap());
    let scratch = Scratch::with(&[("main.cu", &text), ("switch.h", SWITCH)]);
    scratch.translate(&format!("main.cu --out {port}"), "-include switch.h");
    let binary = build(&scratch.path(&port)).unwrap_or_else(|errors| panic!("{errors}")).remove(0);
    let run = |mutant: usize| -> Output {
        let settings = [("MUTANT", &*mutant.to_string()), ("CUPORT_CHECK", "1"), ("CUPORT_DEVICE", "cpu")];
        Command::new(&binary).envs(settings).output().unwrap()
    };
    let correct = run(0);
    assert!(
        correct.status.success() && !stderr(&correct).contains("check:"),
        "{source}: {}",
        stderr(&correct)
    );
    let report = |&mutant: &usize| {
        let (output, what) = (run(mutant), format!("{source} without line {mutant}"));
        let said = stderr(&output);
        let is_found =
            said.contains("check: race") || said.contains("check: read of memory that was never written");
        assert!(is_found && said.contains("main.cu:"), "{what} gave: {said}");
        assert!(!output.status.success(), "{what}");
        said
    };
    mutants.iter().map(report).collect()
}

#[test]
fn every_kind_of_synchronisation_is_missed() {
    assert_eq!(catch_all("translator/tests/command/mutants.cu", ALL, &[]).len(), 29);
}

#[test]
fn barriers_of_programs_are_missed() {
    assert_eq!(catch_all("tests/programs/basic/histogram/histogram.cu", IN_KERNELS, &[]).len(), 2);
    assert_eq!(catch_all("tests/programs/basic/matmul_tiled/matmul.cu", IN_KERNELS, &[]).len(), 2);
    let reports = catch_all("tests/programs/basic/reduction/reduce.cu", IN_KERNELS, &[]);
    let [first, _, _] = &reports[..] else { panic!("{} mutants", reports.len()) };
    for part in ["shared memory", "(main.cu:28)", "(main.cu:32)", "kernel `reduce_tree`", "`sync_threads()`"]
    {
        assert!(first.contains(part), "no `{part}` in {first}");
    }
}

#[test]
fn waits_of_programs_are_missed() {
    let reports = catch_all("tests/programs/basic/stream_pipeline/pipeline.cu", ALL, &[127]);
    let [wait, _, _] = &reports[..] else { panic!("{} mutants", reports.len()) };
    for part in ["kernel `quantise`", "(main.cu:90)", "kernel `energy`", "(main.cu:96)", "record an event"] {
        assert!(wait.contains(part), "no `{part}` in {wait}");
    }
    assert_eq!(wait.matches("check: race").count(), 1, "repeats are folded: {wait}");
    // Line 60 waits for an event that has never been recorded, which is no wait.
    assert_eq!(catch_all("tests/programs/streams/event_rules/main.cu", EVENT_WAITS, &[60]).len(), 2);
    // Line 82 holds the streams back until a round is enqueued; the waits of line 59 order all their uses.
    assert_eq!(catch_all("tests/programs/streams/random_dag/main.cu", EVENT_WAITS, &[82]).len(), 1);
}
