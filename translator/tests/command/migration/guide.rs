//! Runs the commands of `docs/migrating.md`, and looks for the output that it shows.

use std::os::unix::fs::PermissionsExt;
use std::process::Command;

use super::assert_holds;
use crate::support::{Scratch, cargo, repository};

#[test]
fn the_guide_works_as_written() {
    let scratch = Scratch::with(&[]);
    scratch.copy(&repository().join("examples/migration"), "project");
    // These two let the port share the runtime that the other tests have compiled.
    scratch.write("project/cuport.toml", format!("runtime = {:?}\n", repository().join("runtime")));
    scratch
        .write("bin/cargo", format!("#!/bin/bash\nexec {:?} \"${{@/--release/--quiet}}\"\n", env!("CARGO")));
    std::fs::set_permissions(scratch.path("bin/cargo"), std::fs::Permissions::from_mode(0o755)).unwrap();
    std::os::unix::fs::symlink(env!("CARGO_BIN_EXE_cuport"), scratch.path("bin/cuport")).unwrap();
    let path = format!("{}:{}", scratch.path("bin").display(), std::env::var("PATH").unwrap());

    let guide = std::fs::read_to_string(repository().join("docs/migrating.md")).unwrap();
    let blocks: Vec<_> =
        guide.split("```").skip(1).step_by(2).map(|block| block.split_once('\n').unwrap()).collect();
    assert!(blocks.len() > 10);
    for step in blocks.chunks(2) {
        let [("sh", commands), ("text", shown)] = step else {
            panic!("commands lack their output: {step:?}")
        };
        let output = Command::new("bash")
            .args(["-ec", &format!("exec 2>&1\n{commands}")])
            .current_dir(scratch.path("project"))
            .envs(
                cargo("build", &scratch.path("")).get_envs().filter_map(|(name, value)| Some((name, value?))),
            )
            .env("PATH", &path)
            .env("CUPORT_DEVICE", std::env::var("CUPORT_DEVICE").unwrap_or("cpu".into()))
            .env_remove("CARGO")
            .output()
            .unwrap();
        let printed = String::from_utf8_lossy(&output.stdout);
        assert!(output.status.success(), "{commands}{printed}");
        assert_holds(&printed, &Vec::from_iter(shown.lines().filter(|line| *line != "...")));
    }
}
