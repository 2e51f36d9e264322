//! The unedited port of `kernels.cu`.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use crate::{Measurement, Result};

/// Translates and builds it with default settings, and gives the program.
pub fn build() -> Result<PathBuf> {
    let here = Path::new(env!("CARGO_MANIFEST_DIR"));
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR"));
    let (port, target) = (folder.join("kernels"), folder.join("kernels-target"));
    if port.exists() {
        std::fs::remove_dir_all(&port)?;
    }
    // Like `scripts/cuport`, but a debug build of the translator is ready much sooner.
    let mut translate = Command::new("bash");
    translate.args(["-ec", r#"root=$PWD; . scripts/setup.sh; need_clang; exec "$@""#, "bash", env!("CARGO")]);
    translate.args(["run", "-p", "cuport-translator", "--bin", "cuport", "--"]).current_dir(here.join(".."));
    translate.arg("translate").arg(here.join("kernels.cu")).arg("--out").arg(&port);
    output(translate.arg("--runtime").arg(here.join("../runtime")))?;
    let mut build = Command::new(env!("CARGO"));
    output(build.args(["build", "--release", "--target-dir"]).arg(&target).current_dir(&port))?;
    Ok(target.join("release/kernels"))
}

/// Runs it once on the CPU. It prints a name, a median and a checksum for each kernel.
pub fn measure(program: &Path) -> Result<Vec<Measurement>> {
    let parse = |line: &str| match line.split_whitespace().collect::<Vec<_>>()[..] {
        [name, time, checksum] => {
            Ok(Measurement { name: name.into(), microseconds: time.parse()?, checksum: checksum.parse()? })
        }
        _ => Err(format!("the port printed `{line}`").into()),
    };
    output(Command::new(program).arg("small").env("CUPORT_DEVICE", "cpu"))?.lines().map(parse).collect()
}

fn output(command: &mut Command) -> Result<String> {
    let output =
        command.stderr(Stdio::inherit()).output().map_err(|cause| format!("{command:?}: {cause}"))?;
    if !output.status.success() {
        return Err(format!("{command:?}: {}", output.status).into());
    }
    Ok(String::from_utf8(output.stdout)?)
}
