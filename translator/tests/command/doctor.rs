//! `cuport doctor` and `cuport completions`.

use std::os::unix::fs::PermissionsExt;
use std::process::Command;

use crate::support::{Scratch, cuport};

fn doctor(command: &mut Command) -> (Option<i32>, String) {
    let output = command.arg("doctor").env("CUPORT_DEVICE", "cpu").output().unwrap();
    (output.status.code(), String::from_utf8(output.stdout).unwrap())
}

#[test]
fn a_machine_that_runs_these_tests_is_ready() {
    let (status, text) = doctor(&mut cuport());
    assert_eq!(status, Some(0), "{text}");
    assert!(text.contains("ok       clang    version ") && text.contains("0: cuport CPU"), "{text}");
    if let Ok(path) = cuport::nvrtc::path() {
        assert!(path.is_file() && text.contains(&format!("at {}", path.display())), "{text}");
    }
}

#[test]
fn each_missing_part_comes_with_a_command() {
    let scratch = Scratch::with(&[
        ("rustc", "#!/bin/sh\necho 'rustc 1.100.0'"),
        ("old", "#!/bin/sh\necho 'rustc 1.9.0'"),
    ]);
    for script in ["rustc", "old"] {
        std::fs::set_permissions(scratch.path(script), PermissionsExt::from_mode(0o755)).unwrap();
    }
    let bare = |rustc| {
        let settings = [("PATH", "none"), ("CUPORT_NVRTC", "none"), ("RUSTC", rustc)];
        doctor(cuport().env_clear().envs(settings.map(|(name, value)| (name, scratch.path(value)))))
    };
    assert!(bare("rustc").1.contains("ok       rustc"));
    let (status, text) = bare("old");
    assert_eq!(status, Some(1));
    let parts = [("clang", "clang"), ("rustc", "rustup"), ("linker", "gcc"), ("NVRTC", "nvidia-cuda-nvrtc")];
    for (part, package) in parts {
        let next = text.lines().skip_while(|line| !line.starts_with(&format!("  missing  {part}"))).nth(1);
        assert!(next.is_some_and(|line| line.contains("run: ") && line.contains(package)), "{part}:\n{text}");
    }
}

#[test]
fn bash_completes_an_option() {
    let script = r#"source <("$0" completions bash); COMP_WORDS=(cuport translate --sn); COMP_CWORD=2
        _cuport cuport --sn translate; echo "${COMPREPLY[@]}""#;
    let output = Command::new("bash").args(["-c", script]).arg(cuport().get_program()).output().unwrap();
    assert_eq!(output.stdout, b"--snapshot-tests\n");
}
