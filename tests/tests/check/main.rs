//! `CUPORT_CHECK` and `CUPORT_TRACE` on programs written in Rust. Each program runs in a process of its own.

mod kernels;
mod streams;
mod traces;

use std::process::Command;

/// Runs the calling test again with these variables; there it runs `program`, and ends. Gives the status and stderr.
fn in_child(variables: &[(&str, &str)], program: fn() -> cuport::Result<()>) -> (Option<i32>, String) {
    if std::env::var_os("IS_CHILD").is_some() {
        // A fault is an error here, and must change the status by itself.
        let _ = program()
            .and_then(|()| cuport::device_synchronize())
            .inspect_err(|error| eprintln!("failed: {error}"));
        std::process::exit(0);
    }
    let name = std::thread::current().name().unwrap().to_owned();
    let mut child = Command::new(std::env::current_exe().unwrap());
    child.args([&name, "--exact", "--nocapture"]).env("IS_CHILD", "1").envs(variables.iter().copied());
    let output = child.output().unwrap();
    (output.status.code(), String::from_utf8_lossy(&output.stderr).into_owned())
}

const ON_CPU: &[(&str, &str)] = &[("CUPORT_CHECK", "1"), ("CUPORT_DEVICE", "cpu")];
const ANYWHERE: &[(&str, &str)] = &[("CUPORT_CHECK", "1")];

#[track_caller]
fn assert_silent(variables: &[(&str, &str)], program: fn() -> cuport::Result<()>) {
    let (status, said) = in_child(variables, program);
    assert!(status == Some(0) && !said.contains("check:") && !said.contains("failed:"), "{status:?}: {said}");
}

/// Expects one problem, whose report has these parts. A part `@NAME` stands for the line that ends in `// NAME`.
#[track_caller]
fn assert_reports(variables: &[(&str, &str)], parts: &[&str], program: fn() -> cuport::Result<()>) {
    let file = std::panic::Location::caller().file();
    let (status, said) = in_child(variables, program);
    assert!(status == Some(1) && said.contains("check: 1 problem;"), "{status:?}: {said}");
    let source =
        if file.ends_with("kernels.rs") { include_str!("kernels.rs") } else { include_str!("streams.rs") };
    for part in parts {
        let line = |name| 1 + source.lines().position(|line| line.ends_with(&format!("// {name}"))).unwrap();
        let part = part.strip_prefix('@').map_or(part.to_string(), |name| format!("{file}:{}\n", line(name)));
        assert!(said.contains(&part), "no `{part}` in {said}");
    }
}
