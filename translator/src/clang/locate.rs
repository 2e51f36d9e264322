//! Finds a clang that is new enough.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

/// Older versions leave default arguments out of the JSON.
const OLDEST: u32 = 19;
const NEWEST_TRIED: u32 = 30;
const FAILS: &str = "fails to start";
const REMEDY: &str = "install it (Debian: `apt install clang-19`), or set CUPORT_CLANG to its path";

/// The clang to run and its major version, or the cause and the remedy.
pub fn locate() -> Result<(PathBuf, u32), String> {
    if let Some(chosen) = std::env::var_os("CUPORT_CLANG").filter(|path| !path.is_empty()) {
        let chosen = PathBuf::from(chosen);
        let cause = match major_version(&chosen) {
            Ok(version @ OLDEST..) => return Ok((chosen, version)),
            Ok(version) => format!("is clang {version}"),
            Err(cause) => cause,
        };
        return Err(format!(
            "CUPORT_CLANG names {}, which {cause}; clang {OLDEST} or later is needed",
            chosen.display()
        ));
    }
    let mut unusable = String::new();
    for name in (OLDEST..=NEWEST_TRIED).map(|version| format!("clang-{version}")).chain(["clang".into()]) {
        match major_version(Path::new(&name)) {
            Ok(version @ OLDEST..) => return Ok((name.into(), version)),
            Ok(version) => unusable = format!(" (`{name}` is clang {version})"),
            Err(cause) if cause.starts_with(FAILS) => unusable = format!(" (`{name}` {cause})"),
            Err(_) => {}
        }
    }
    Err(format!("clang {OLDEST} or later is not on the PATH{unusable}; {REMEDY}"))
}

fn major_version(program: &Path) -> Result<u32, String> {
    let output = Command::new(program).arg("--version").stdin(Stdio::null()).output();
    let output = output.map_err(|error| format!("cannot be run ({error})"))?;
    if !output.status.success() {
        let said = String::from_utf8_lossy(&output.stderr);
        return Err(format!(
            "{FAILS}: {}",
            said.lines().next().map_or(output.status.to_string(), String::from)
        ));
    }
    let text = String::from_utf8_lossy(&output.stdout);
    text.split_once("clang version ")
        .and_then(|(_, version)| version.split('.').next()?.parse().ok())
        .ok_or_else(|| "is not clang".into())
}
