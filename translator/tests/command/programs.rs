//! Ports, builds and runs each program in `tests/programs/GROUP/NAME`.
//!
//! A program's folder holds its sources, `expected.txt` (what its nvcc build prints), and perhaps `args`
//! and `flags`. `CUPORT_PROGRAM=text` picks those whose path holds the text.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

use walkdir::WalkDir;

use crate::support::{build, cuport, repository, stderr};

#[test]
fn ports_print_what_the_originals_printed() {
    let root = repository().join("tests/programs");
    let wanted = std::env::var("CUPORT_PROGRAM").unwrap_or_default();
    let folders = WalkDir::new(&root).min_depth(2).max_depth(2).sort_by_file_name().into_iter();
    let programs: Vec<PathBuf> = folders
        .map(|entry| entry.unwrap().path().strip_prefix(&root).unwrap().to_owned())
        .filter(|name| root.join(name).is_dir() && name.to_string_lossy().contains(&wanted))
        .collect();
    assert!(!programs.is_empty(), "no programs match");
    if !has_nvrtc() {
        // Straight to stderr, which the test runner does not capture.
        writeln!(std::io::stderr(), "SKIPPED: NVRTC does not check the ports' kernels; set CUPORT_NVRTC")
            .unwrap();
    }

    let failure = |name: &PathBuf| {
        let package = name.to_string_lossy().replace('/', "-");
        check(&root.join(name), &package).err().map(|cause| format!("{}: {cause}", name.display()))
    };
    let failures: Vec<String> = programs.iter().filter_map(failure).collect();
    assert!(
        failures.is_empty(),
        "{} of {} failed\n\n{}",
        failures.len(),
        programs.len(),
        failures.join("\n\n")
    );
}

fn has_nvrtc() -> bool {
    std::env::var_os("CUPORT_NVRTC").is_some()
}

fn check(program: &Path, package: &str) -> Result<(), String> {
    let port = Path::new(env!("CARGO_TARGET_TMPDIR")).join("ports").join(package);
    let _ = std::fs::remove_dir_all(&port);
    let mut translate = cuport();
    translate.args(["translate", ".", "--out"]).arg(&port).arg("--runtime").arg(repository().join("runtime"));
    run("translating", translate.arg("--").args(words(program, "flags")).current_dir(program))?;

    let [binary] = &build(&port)?[..] else { return Err("the port does not have exactly one binary".into()) };
    let mut command = Command::new(binary);
    command.args(words(program, "args")).current_dir(program);
    command.env("CUPORT_DEVICE", std::env::var_os("CUPORT_DEVICE").unwrap_or("cpu".into()));
    if has_nvrtc() {
        command.env("CUPORT_COMPILE_KERNELS", "1");
    }
    compare(program, &run("running", &mut command)?)?;

    if package.starts_with("basic-") || package.starts_with("streams-") {
        command.env("CUPORT_CHECK", "1").env("CUPORT_DEVICE", "cpu").env_remove("CUPORT_COMPILE_KERNELS");
        compare(program, &run("running with CUPORT_CHECK", &mut command)?)?;
    }
    Ok(())
}

fn compare(program: &Path, output: &Output) -> Result<(), String> {
    let expected =
        std::fs::read(program.join("expected.txt")).map_err(|error| format!("expected.txt: {error}"))?;
    if output.stdout == expected {
        return Ok(());
    }
    let (printed, expected) = (String::from_utf8_lossy(&output.stdout), String::from_utf8_lossy(&expected));
    Err(format!("printed\n{printed}\ninstead of\n{expected}\nwith this on stderr\n{}", stderr(output)))
}

fn run(stage: &str, command: &mut Command) -> Result<Output, String> {
    let output = command.stdin(Stdio::null()).output().map_err(|error| format!("{stage}: {error}"))?;
    if output.status.success() {
        Ok(output)
    } else {
        Err(format!("{stage}: {}\n{}", output.status, stderr(&output)))
    }
}

fn words(program: &Path, file: &str) -> Vec<String> {
    shlex::split(&std::fs::read_to_string(program.join(file)).unwrap_or_default()).expect("quotes are closed")
}
