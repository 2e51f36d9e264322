//! `cuport profile`: runs a program with `CUPORT_TRACE`, and tells where its time went.

mod overlap;
mod summary;
mod timeline;

use std::ffi::OsString;
use std::fs::File;
use std::io::{BufRead, BufReader, Write};
use std::os::unix::process::ExitStatusExt;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};
use std::sync::Arc;

use serde::Deserialize;

use summary::Summary;
use timeline::Timeline;

#[derive(clap::Args)]
pub struct Profile {
    /// Where the timeline goes
    #[arg(
        short = 'o',
        long,
        visible_alias = "out",
        value_name = "FILE",
        default_value = "cuport-profile.html"
    )]
    html: PathBuf,

    /// Keep the Chrome trace in this file. Without a program, read the trace that is there
    #[arg(long, value_name = "FILE")]
    trace: Option<PathBuf>,

    /// The program and its arguments
    #[arg(last = true, value_name = "PROGRAM", required_unless_present = "trace")]
    program: Vec<OsString>,
}

/// One line of a trace. Times are microseconds.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Event {
    ph: String,
    cat: String,
    name: String,
    pid: u64,
    tid: u64,
    id: u64,
    ts: f64,
    dur: f64,
    args: Details,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Details {
    name: String,
    line: String,
    bytes: u64,
    held_us: f64,
    held_by: String,
    held_through: String,
}

impl Event {
    fn is_on_host_thread(&self) -> bool {
        self.pid == 1
    }
}

/// The status is the program's, unless that is 0 and no profile could be made.
pub fn run(request: Profile) -> ExitCode {
    let mut status = 0;
    if let Err(cause) = profile(&request, &mut status) {
        let _ = writeln!(std::io::stderr(), "error: {cause}");
        status = status.max(1);
    }
    ExitCode::from(status)
}

fn profile(request: &Profile, status: &mut u8) -> Result<(), String> {
    let about = |path: &Path, error: std::io::Error| format!("{}: {error}", path.display());
    let scratch = tempfile::tempdir().map_err(|error| about(&std::env::temp_dir(), error))?;
    let trace = request.trace.clone().unwrap_or_else(|| scratch.path().join("trace.json"));
    let trace = std::path::absolute(&trace).map_err(|error| about(&trace, error))?;
    if std::path::absolute(&request.html).is_ok_and(|html| html == trace) {
        return Err("the timeline and the trace need different files".into());
    }
    let mut title = trace.file_name().unwrap_or_default().to_string_lossy().into_owned();
    if let Some((program, arguments)) = request.program.split_first() {
        let changed = || trace.metadata().and_then(|it| it.modified()).ok();
        let before = changed();
        // Ctrl-C is for the program: what it has traced so far is still worth a profile.
        let _ = signal_hook::flag::register(signal_hook::consts::SIGINT, Arc::default());
        let ended = Command::new(program).args(arguments).env("CUPORT_TRACE", &trace).status();
        let ended = ended.map_err(|error| format!("cannot run {}", about(program.as_ref(), error)))?;
        *status = ended.code().or(ended.signal().map(|signal| 128 + signal)).unwrap_or(1) as u8;
        if changed() == before {
            return Err(format!("{} wrote no trace: it used no device through cuport", program.display()));
        }
        title = request.program.join(" ".as_ref()).to_string_lossy().into_owned();
    }

    let (mut summary, mut timeline) = (Summary::default(), Timeline::default());
    let is_whole = read(&trace, |event| {
        summary.add(&event);
        timeline.add(event);
    });
    let is_whole = is_whole.map_err(|error| about(&trace, error))?;
    let mut text = summary.text();
    if !is_whole {
        text += "\nThe trace was cut short, so its last operations are missing.\n";
    }
    // A closed pipe must not turn the outcome into a panic.
    let _ = write!(std::io::stdout(), "\n{text}");
    std::fs::write(&request.html, timeline.page(&title, &text))
        .map_err(|error| about(&request.html, error))?;
    let _ = writeln!(std::io::stdout(), "\nTimeline: {}", request.html.display());
    Ok(())
}

/// Visits the events one at a time, and gives whether the trace has its end.
fn read(trace: &Path, mut visit: impl FnMut(Event)) -> std::io::Result<bool> {
    let mut lines = (1..).zip(BufReader::new(File::open(trace)?).split(b'\n')).peekable();
    if lines
        .next()
        .map(|(_, line)| line)
        .transpose()?
        .is_none_or(|line| line.trim_ascii() != br#"{"traceEvents":["#)
    {
        return Err(std::io::Error::other("it is not a trace that CUPORT_TRACE wrote"));
    }
    while let Some((number, line)) = lines.next() {
        let line = line?;
        if line.trim_ascii() == b"]}" {
            return Ok(true);
        }
        match serde_json::from_slice(line.strip_prefix(b",").unwrap_or(&line)) {
            Ok(event) => visit(event),
            Err(_) if lines.peek().is_none() => {}
            Err(_) => return Err(std::io::Error::other(format!("line {number} is not an event"))),
        }
    }
    Ok(false)
}
