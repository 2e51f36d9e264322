//! Runs an original and its port, and says where they differ.

mod build;
mod launches;
mod output;
mod run;

use std::borrow::Cow;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use regex_lite::Regex;
use tempfile::TempDir;

use crate::diagnostic::Diagnostic;
use crate::request::Request;
use run::Run;

/// The files of a recording.
const OUTPUT: &str = "stdout.txt";
const STATUS: &str = "status.txt";
const TRACE: &str = "launches.trace";
const DRAFT: &str = ".cuport-draft-";

/// How to run and compare the two programs.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Verification {
    /// The arguments of both.
    pub arguments: Vec<String>,
    /// The standard input of both.
    pub stdin: Option<PathBuf>,
    /// Which of the port's binaries, if it has several.
    pub bin: Option<String>,
    /// The port's executable, if it is built already.
    pub binary: Option<PathBuf>,
    /// A folder that `record` wrote, or a file with the original's output. Without it the original is built.
    pub recorded: Option<PathBuf>,
    /// The original's exit status, where the recording is a file.
    pub recorded_status: i32,
    /// A folder to record the original's run in.
    pub record: Option<PathBuf>,
    /// Regular expressions for text that is not compared.
    pub masks: Vec<String>,
    /// How far floats may differ.
    pub tolerance: Tolerance,
    /// Whether to compare the buffers after each launch too.
    pub compares_launches: bool,
    /// How long each run may take.
    pub timeout: Duration,
}

/// How far two floats may differ: by the sum of these.
#[derive(Clone, Copy, Debug)]
pub struct Tolerance {
    /// A part of the larger.
    pub relative: f64,
    /// A fixed amount, for values near zero.
    pub absolute: f64,
}

/// What was found.
#[derive(Debug, Default)]
pub struct Verdict {
    /// Each check, as lines for people.
    pub report: String,
    /// Whether any check failed.
    pub differs: bool,
}

impl Default for Verification {
    fn default() -> Self {
        Verification {
            arguments: Vec::new(),
            stdin: None,
            bin: None,
            binary: None,
            recorded: None,
            recorded_status: 0,
            record: None,
            masks: Vec::new(),
            tolerance: Tolerance { relative: 1e-4, absolute: 1e-6 },
            compares_launches: true,
            timeout: Duration::from_secs(600),
        }
    }
}

impl Tolerance {
    fn accepts(self, a: f64, b: f64) -> bool {
        let is_close =
            (a - b).is_finite() && (a - b).abs() <= self.absolute + self.relative * a.abs().max(b.abs());
        a == b || is_close || (a.is_nan() && b.is_nan())
    }
}

impl Verdict {
    fn add(&mut self, what: &str, finding: Result<String, String>) {
        self.differs |= finding.is_err();
        let text = finding.unwrap_or_else(|difference| format!("DIFFERENT: {difference}"));
        self.report += &format!("{what}: {text}\n").replace(|c: char| c.is_control() && c != '\n', " ");
    }
}

impl Verification {
    /// Compares the request's input with the port in its `out`. An error means that one of them could not be run.
    pub fn run(&self, request: &Request) -> Result<Verdict, Vec<Diagnostic>> {
        let mask = |text: &String| {
            Regex::new(text)
                .map_err(|error| Diagnostic::general(format!("the mask `{text}` is invalid: {error}")))
        };
        let masks = self.masks.iter().map(mask).collect::<Result<Vec<_>, _>>()?;
        if ![self.tolerance.relative, self.tolerance.absolute]
            .iter()
            .all(|it| (0.0..f64::INFINITY).contains(it))
        {
            return Err(Diagnostic::general("a tolerance is a number from 0 up").into());
        }
        let input = request.input.canonicalize().map_err(failure(&request.input, "cannot read the input"))?;
        let folder = if input.is_dir() { &input } else { input.parent().unwrap_or(&input) };
        // Before the original's long build. A recording is of use without a port.
        if self.binary.is_none() && self.record.is_none() {
            build::expect_crate(&request.out)?;
        }
        let scratch =
            TempDir::with_prefix("cuport-verify-").map_err(failure(Path::new(""), "no temporary folder"))?;
        let (original_trace, port_trace) =
            (scratch.path().join("original.trace"), scratch.path().join("port.trace"));

        let (original, original_trace) = match &self.recorded {
            Some(path) => (self.recording(path)?, path.join(TRACE)),
            None => {
                let binary = build::original(request, self.bin.as_deref(), scratch.path())?;
                request.progress.step("running the original");
                let original = self.execute(&binary, folder, None)?;
                if self.compares_launches {
                    self.execute(&binary, folder, Some(&original_trace))?;
                }
                if let Some(recording) = &self.record {
                    record(recording, &original, &original_trace)
                        .map_err(failure(recording, "cannot record here"))?;
                }
                (original, original_trace)
            }
        };
        let binary = match &self.binary {
            Some(binary) => binary.canonicalize().map_err(failure(binary, "cannot run this"))?,
            None => build::with_cargo(&request.out, self.bin.as_deref(), &request.progress)?,
        };
        request.progress.step("running the port");
        let port = self.execute(&binary, folder, None)?;

        let mut verdict = Verdict::default();
        let statuses = match original.status == port.status {
            true => Ok(format!("both {}", port.status)),
            false => Err(format!("the original's is {}, and the port's {}", original.status, port.status)),
        };
        verdict.add("exit status", statuses);
        // A plain file may have been through an editor, and its line ends say nothing of the original's.
        let is_saved = self.recorded.as_ref().is_some_and(|path| !path.is_dir());
        let [expected, printed] = [&original, &port].map(|run| {
            if is_saved { output::with_plain_lines(&run.stdout).into() } else { Cow::from(&run.stdout) }
        });
        verdict.add("output", output::compare(&expected, &printed, &masks, self.tolerance));
        if self.compares_launches && original_trace.is_file() {
            request.progress.step("running the port with a trace");
            self.execute(&binary, folder, Some(&port_trace))?;
            let finding = launches::compare(&original_trace, &port_trace, self.tolerance);
            verdict.add("launches", finding.map_err(failure(&original_trace, "cannot read the traces"))?);
        } else if self.compares_launches {
            verdict.add("launches", Ok("not compared: there is no trace of the original's".into()));
        }
        for (side, run) in [("original", &original), ("port", &port)] {
            if verdict.differs && !run.stderr.is_empty() {
                verdict.add(&format!("the {side}'s stderr"), Ok(run.stderr.replace('\n', "\n  ")));
            }
        }
        Ok(verdict)
    }

    fn recording(&self, path: &Path) -> Result<Run, Diagnostic> {
        let read = |path: &Path| fs::read(path).map_err(failure(path, "cannot read the recording"));
        let (stdout, status) = match path.is_dir() {
            true => {
                (read(&path.join(OUTPUT))?, String::from_utf8_lossy(&read(&path.join(STATUS))?).trim().into())
            }
            false => (read(path)?, self.recorded_status.to_string()),
        };
        Ok(Run { stdout, status, stderr: String::new() })
    }
}

fn record(folder: &Path, run: &Run, trace: &Path) -> std::io::Result<()> {
    fs::create_dir_all(folder)?;
    let is_ours = |entry: fs::DirEntry| {
        let name = entry.file_name().to_string_lossy().into_owned();
        [OUTPUT, STATUS, TRACE].contains(&&*name) || name.starts_with(DRAFT)
    };
    if !fs::read_dir(folder)?.flatten().all(is_ours) {
        return Err(std::io::Error::other("it holds something other than a recording"));
    }
    // An earlier recording may be the only one, so it stays until the new one is whole.
    let draft = TempDir::with_prefix_in(DRAFT, folder)?;
    fs::write(draft.path().join(OUTPUT), &run.stdout)?;
    fs::write(draft.path().join(STATUS), format!("{}\n", run.status))?;
    let install = |name| fs::rename(draft.path().join(name), folder.join(name));
    match (trace.exists(), folder.join(TRACE)) {
        (true, _) => fs::copy(trace, draft.path().join(TRACE)).and_then(|_| install(TRACE))?,
        (false, stale) if stale.exists() => fs::remove_file(stale)?,
        _ => {}
    }
    install(OUTPUT).and_then(|()| install(STATUS))
}

fn failure(path: &Path, what: &str) -> impl FnOnce(std::io::Error) -> Diagnostic {
    move |error| Diagnostic::about(path, format!("{what}: {error}"))
}
