//! The JSON of a trace. Each event has a line of its own, so a file that was cut short is still of use.

use std::fmt::{self, Display, Write as _};
use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::Path;

use crate::observe::StreamName;

pub(super) struct TraceFile {
    /// After a failure, the failure; none once closed.
    out: Option<io::Result<BufWriter<File>>>,
    arrows: u64,
}

/// A lane in the viewer.
#[derive(Clone, Copy)]
pub(super) struct Track {
    process: usize,
    thread: u64,
}

impl Track {
    pub fn host(thread: u64) -> Track {
        Track { process: 1, thread }
    }

    pub fn stream(stream: StreamName) -> Track {
        Track { process: 2 + stream.device, thread: 1000 + stream.id }
    }
}

impl Display for Track {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, r#""pid":{},"tid":{}"#, self.process, self.thread)
    }
}

impl TraceFile {
    pub fn create(path: &Path) -> io::Result<TraceFile> {
        let mut out = BufWriter::with_capacity(1 << 16, File::create(path)?);
        writeln!(out, r#"{{"traceEvents":["#)?;
        writeln!(out, r#"{{"ph":"M","name":"process_name","pid":1,"args":{{"name":"Host"}}}}"#)?;
        out.flush()?;
        Ok(TraceFile { out: Some(Ok(out)), arrows: 0 })
    }

    fn event(&mut self, fields: fmt::Arguments<'_>) {
        if let Some(Ok(out)) = &mut self.out
            && let Err(error) = writeln!(out, ",{{{fields}}}")
        {
            self.out = Some(Err(error));
        }
    }

    pub fn name_track(&mut self, track: Track, process: &str, thread: &str) {
        for (what, name) in [("process_name", Text(process)), ("thread_name", Text(thread))] {
            self.event(format_args!(r#""ph":"M","name":"{what}",{track},"args":{{"name":{name}}}"#));
        }
    }

    /// `details` are fields of a JSON object.
    pub fn span(
        &mut self,
        track: Track,
        category: &str,
        name: &str,
        (start, end): (f64, f64),
        details: &str,
    ) {
        let (name, start, length) = (Text(name), Micros(start), Micros(to_nanos(end) - to_nanos(start)));
        self.event(format_args!(
            r#""ph":"X","cat":"{category}","name":{name},{track},"ts":{start},"dur":{length},"args":{{{details}}}"#
        ));
    }

    pub fn arrow(&mut self, name: &str, tail: (Track, f64), head: (Track, f64)) {
        self.arrows += 1;
        let id = self.arrows;
        for (phase, (track, time)) in [(r#""s""#, tail), (r#""f","bp":"e""#, head)] {
            let time = Micros(time);
            self.event(format_args!(
                r#""ph":{phase},"cat":"wait","name":"{name}","id":{id},{track},"ts":{time}"#
            ));
        }
    }

    pub fn close(&mut self) -> io::Result<()> {
        let Some(out) = self.out.take() else { return Ok(()) };
        let mut out = out?;
        writeln!(out, "]}}").and_then(|()| out.flush())
    }
}

/// Microseconds, rounded to whole nanoseconds.
fn to_nanos(micros: f64) -> f64 {
    (micros * 1e3).round() / 1e3
}

/// Integers are formatted much faster than floats.
struct Micros(f64);

impl Display for Micros {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let nanos = (self.0 * 1e3).round() as u64;
        write!(f, "{}.{:03}", nanos / 1000, nanos % 1000)
    }
}

/// A value as a JSON string.
pub(super) struct Text<T>(pub T);

impl<T: Display> Display for Text<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_char('"')?;
        for character in self.0.to_string().chars() {
            match character {
                '"' | '\\' | '\0'..' ' => write!(f, "\\u{:04x}", character as u32)?,
                _ => f.write_char(character)?,
            }
        }
        f.write_char('"')
    }
}

#[test]
fn names_stay_text() {
    assert_eq!(Text("a\"},\n\\é").to_string(), r#""a\u0022},\u000a\u005cé""#);
}
