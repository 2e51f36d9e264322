//! Runs one of the two programs, within limits of time and output.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use super::{Verification, failure};
use crate::diagnostic::Diagnostic;

const MAX_OUTPUT_MIB: u64 = 1024;
const STDERR_BYTES: u64 = 1000;

pub struct Run {
    pub stdout: Vec<u8>,
    /// The exit code, or the signal in words.
    pub status: String,
    /// Only its end.
    pub stderr: String,
}

impl Verification {
    /// Runs a binary in `folder`. With a `trace`, it writes the buffers of its launches there.
    pub(super) fn execute(
        &self,
        binary: &Path,
        folder: &Path,
        trace: Option<&Path>,
    ) -> Result<Run, Diagnostic> {
        let mut command = Command::new(binary);
        command.args(&self.arguments).current_dir(folder).env_remove("CUPORT_DUMP");
        command.envs(trace.map(|trace| ("CUPORT_DUMP", trace)));
        command.stdin(match &self.stdin {
            Some(path) => File::open(path).map_err(failure(path, "cannot read this file"))?.into(),
            None => Stdio::null(),
        });
        supervise(command, self.timeout).map_err(failure(binary, "cannot run this to its end"))
    }
}

fn supervise(mut command: Command, timeout: Duration) -> io::Result<Run> {
    let (mut stdout, mut stderr) = (tempfile::tempfile()?, tempfile::tempfile()?);
    let mut child = command.stdout(stdout.try_clone()?).stderr(stderr.try_clone()?).spawn()?;
    let start = Instant::now();
    let status = loop {
        if let Some(status) = child.try_wait()? {
            break status;
        }
        let printed = stdout.metadata()?.len() + stderr.metadata()?.len();
        if start.elapsed() > timeout || printed > MAX_OUTPUT_MIB << 20 {
            child.kill()?;
            child.wait()?;
            return Err(io::Error::other(match start.elapsed() > timeout {
                true => format!("it ran for more than {} s, which --timeout raises", timeout.as_secs()),
                false => format!("it printed more than {MAX_OUTPUT_MIB} MiB"),
            }));
        }
        std::thread::sleep(Duration::from_millis(5));
    };
    let (mut printed, mut complaints) = (Vec::new(), Vec::new());
    stdout.rewind()?;
    stdout.read_to_end(&mut printed)?;
    stderr.seek(SeekFrom::Start(stderr.metadata()?.len().saturating_sub(STDERR_BYTES)))?;
    stderr.read_to_end(&mut complaints)?;
    Ok(Run {
        stdout: printed,
        status: status.code().map_or_else(|| status.to_string(), |code| code.to_string()),
        stderr: String::from_utf8_lossy(&complaints).trim_end().to_owned(),
    })
}
