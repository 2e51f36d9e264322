//! `cuport profile`, on traces whose totals are known.

use std::process::Output;

use crate::support::{Scratch, cuport, stderr};

const TRACE: &str = r#"{"traceEvents":[
{"ph":"M","name":"thread_name","pid":2,"tid":1000,"args":{"name":"stream 0"}}
,{"ph":"X","cat":"kernel","name":"</script><b>\u001b","pid":2,"tid":1001,"ts":3000,"dur":4000,"args":{"line":"a.rs:2","held_us":1500,"held_by":"fill","held_through":"default stream"}}
,{"ph":"X","cat":"copy","name":"copy to device","pid":2,"tid":1000,"ts":0,"dur":4000,"args":{"bytes":8000000}}
,{"ph":"X","cat":"copy","name":"copy to host","pid":2,"tid":1000,"ts":9000,"dur":1000,"args":{"bytes":500000}}
]}
"#;

fn profile(scratch: &Scratch, arguments: &[&str]) -> (Output, String) {
    let output = cuport().arg("profile").args(arguments).current_dir(scratch.path(".")).output().unwrap();
    let words = String::from_utf8_lossy(&output.stdout).split_whitespace().collect::<Vec<_>>().join(" ");
    (output, words)
}

#[test]
fn tells_kernels_from_transfers_and_keeps_names_as_text() {
    let scratch = Scratch::with(&[("made.json", TRACE)]);
    let (output, words) = profile(&scratch, &["--", "sh", "-c", "cp made.json \"$CUPORT_TRACE\"; exit 3"]);
    assert_eq!(output.status.code(), Some(3), "{}", stderr(&output));
    for expected in [
        "4.00 ms 40.0 % kernel time",
        "5.00 ms 50.0 % transfer time",
        "1.00 ms 10.0 % overlap of kernels with transfers",
        "2.00 ms 20.0 % idle",
        "8.0 MB 2.00 GB/s copy to device",
        "1.50 ms 1 1.50 ms </script><b>\u{fffd} for fill through the default stream, at a.rs:2",
    ] {
        assert!(words.contains(expected), "no `{expected}` in {words}");
    }
    let page = scratch.read("cuport-profile.html");
    assert!(page.contains(r"\u003c/script>\u003cb>") && !page.contains("</script><b>"));
    assert!(!page.contains("src=") && !page.contains("href="));
}

#[test]
fn a_trace_that_was_cut_short_gives_what_it_has() {
    let scratch = Scratch::with(&[("cut.json", &TRACE[..TRACE.len() - 20])]);
    let (output, words) = profile(&scratch, &["--trace", "cut.json"]);
    assert!(output.status.success() && words.contains("cut short"), "{words}");
    assert!(words.contains("copy to device") && !words.contains("copy to host"), "{words}");
}

#[test]
fn refuses_what_gives_no_trace() {
    let damaged = TRACE.replace(r#""ts":0"#, "??");
    let scratch = Scratch::with(&[("old.json", TRACE), ("other.json", "{}"), ("damaged.json", &damaged)]);
    let before = scratch.contents();
    for (arguments, message) in [
        (&["--", "./absent"][..], "cannot run ./absent"),
        (&["--trace", "old.json", "--", "true"], "wrote no trace"),
        (&["--trace", "other.json"], "not a trace"),
        (&["--trace", "damaged.json"], "line 4 is not an event"),
        (&["--trace", "old.json", "--html", "old.json"], "different files"),
    ] {
        let (output, _) = profile(&scratch, arguments);
        assert!(output.status.code() == Some(1) && stderr(&output).contains(message), "{}", stderr(&output));
    }
    assert!(scratch.contents() == before);
}
