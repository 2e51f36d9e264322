//! The file that `CUPORT_TRACE` writes, on the CPU or on the GPU.

use std::collections::BTreeSet;

use cuport::prelude::*;
use serde_json::Value;

use crate::in_child;

/// Enough that a GPU's times are collected before the end too.
const ROUNDS: usize = 400;

#[kernel]
fn bump(data: PtrMut<i32>) {
    data[thread_idx().x] += 1;
}

fn pipeline() -> Result<()> {
    let (a, b, host, data) = (Stream::new()?, Stream::new()?, Pinned::zeroed(8)?, Buffer::<i32>::new(8)?);
    for _ in 0..ROUNDS {
        a.copy(&data, &host)?;
        b.wait(&a.event()?)?;
        bump(&data).on(&b).launch(1, 8)?;
        b.host_function(|| ())?;
    }
    b.synchronize()
}

#[test]
fn spans_follow_each_other_and_arrows_join_them() {
    let path = std::env::temp_dir().join(format!("cuport trace {}.json", std::process::id()));
    let (status, said) = in_child(&[("CUPORT_TRACE", path.to_str().unwrap())], pipeline);
    assert_eq!(status, Some(0), "{said}");
    let trace: Value = serde_json::from_slice(&std::fs::read(&path).unwrap()).unwrap();
    std::fs::remove_file(path).unwrap();
    let events = trace["traceEvents"].as_array().unwrap();
    let named = |phase: &str, name: &str| {
        Vec::from_iter(
            events.iter().filter(|it| it["ph"] == phase && it["name"] == name && it["cat"] != "compile"),
        )
    };
    let start = |event: &Value| event["ts"].as_f64().unwrap();
    let end = |event: &Value| start(event) + event["dur"].as_f64().unwrap();

    let (copies, kernels, calls) =
        (named("X", "copy to device"), named("X", "bump"), named("X", "host function"));
    let (tails, heads) = (named("s", "event"), named("f", "event"));
    assert_eq!([&copies, &kernels, &calls, &tails, &heads].map(Vec::len), [ROUNDS; 5]);
    for round in 0..ROUNDS {
        let [copy, kernel, call, tail, head] =
            [&copies, &kernels, &calls, &tails, &heads].map(|it| it[round]);
        assert_eq!([&copy["cat"], &kernel["cat"], &call["cat"]], ["copy", "kernel", "host"]);
        assert!(
            copy["args"]["bytes"] == 32 && kernel["args"]["line"].as_str().unwrap().contains("traces.rs:")
        );
        assert!(copy["tid"] != kernel["tid"] && kernel["tid"] == call["tid"]);
        // A GPU's clock is coarse.
        assert!(
            end(copy) <= start(kernel) + 2.0 && end(kernel) <= start(call) + 0.001,
            "{copy} {kernel} {call}"
        );
        assert!(tail["id"] == head["id"] && tail["tid"] == copy["tid"] && head["tid"] == kernel["tid"]);
        assert!((start(copy) - 2.0..=end(copy)).contains(&start(tail)) && start(head) == start(kernel));
    }
    assert_eq!(named("X", "wait for a stream").len(), 1);
}

#[test]
fn the_kernels_of_a_ready_made_algorithm_have_the_line_of_its_caller() {
    let path = std::env::temp_dir().join(format!("cuport algorithms {}.json", std::process::id()));
    let (status, said) = in_child(&[("CUPORT_TRACE", path.to_str().unwrap())], || {
        let data = Buffer::from_slice(&[3, 1, 2])?;
        cuport_kernels::radix_sort(&data)?;
        cuport_kernels::fill(&data, 4)?;
        cuport_kernels::sum(&data).map(drop)
    });
    assert_eq!(status, Some(0), "{said}");
    let trace: Value = serde_json::from_slice(&std::fs::read(&path).unwrap()).unwrap();
    std::fs::remove_file(path).unwrap();
    let kernels = trace["traceEvents"].as_array().unwrap().iter().filter(|it| it["cat"] == "kernel");
    let lines = BTreeSet::from_iter(kernels.map(|it| it["args"]["line"].as_str().unwrap()));
    assert!(lines.len() == 3 && lines.iter().all(|line| line.contains("traces.rs:")), "{lines:?}");
}

#[test]
fn a_file_that_cannot_be_written_is_a_failure() {
    let (status, said) =
        in_child(&[("CUPORT_TRACE", concat!(env!("CARGO_MANIFEST_DIR"), "/absent/t.json"))], || Ok(()));
    assert!(status == Some(1) && said.contains("the file of CUPORT_TRACE"), "{status:?}: {said}");
}
