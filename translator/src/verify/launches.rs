//! Finds the first launch that leaves other values in its buffers than the original's did.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use super::Tolerance;
use crate::report::count;

struct Launch {
    name: String,
    buffers: Vec<Buffer>,
}

struct Buffer {
    /// The position of the argument that points to it, from 1.
    argument: u64,
    /// A letter for each number in an element. Only the port's trace has them.
    letters: Vec<u8>,
    before: Vec<u8>,
    after: Vec<u8>,
}

/// How the traces agree, or where they first do not.
pub fn compare(original: &Path, port: &Path, tolerance: Tolerance) -> io::Result<Result<String, String>> {
    let names = |path| launches(path)?.map(|launch| Ok(launch?.name)).collect::<io::Result<BTreeSet<_>>>();
    let (original_names, port_names) = (names(original)?, names(port)?);
    // A library's kernels are not the same on both sides.
    let mut ported = launches(port)?.filter(|launch| {
        launch.as_ref().map_or(true, |it| original_names.iter().any(|name| is_port_of(&it.name, name)))
    });
    let (mut compared, mut skipped) = (0, 0);
    for (number, launch) in (1..).zip(launches(original)?) {
        let launch = launch?;
        let has_counterpart = port_names.iter().any(|name| is_port_of(name, &launch.name));
        let Some(other) = has_counterpart.then(|| ported.next()).flatten().transpose()? else {
            skipped += 1;
            continue;
        };
        let heading = format!("launch {number}, of `{}`, is the first that differs", launch.name);
        if !is_port_of(&other.name, &launch.name) {
            return Ok(Err(format!("{heading}: the port launches `{}` there", other.name)));
        } else if launch.buffers.len() != other.buffers.len() {
            skipped += 1;
        } else if let Some(how) =
            launch.buffers.iter().zip(&other.buffers).find_map(|(a, b)| difference(a, b, tolerance))
        {
            return Ok(Err(format!("{heading}\n  {how}")));
        } else {
            compared += 1;
        }
    }
    let rest = if skipped > 0 {
        format!("; {skipped} had no counterpart in the port's trace")
    } else {
        String::new()
    };
    Ok(Ok(format!("the buffers agree after {}{rest}", count(compared, "launch"))))
}

/// A port's name has Rust's case, and may have a namespace before it or a template's arguments after.
fn is_port_of(port: &str, original: &str) -> bool {
    let bare = |name: &str| {
        name.split('<').next().unwrap_or(name).rsplit("::").next().unwrap_or(name).to_lowercase()
    };
    let (port, original) = (bare(port), bare(original).replace('_', ""));
    let words: Vec<&str> = port.split('_').collect();
    (0..words.len()).any(|start| (start..words.len()).any(|end| words[start..=end].concat() == original))
}

/// Values that neither launch changed are left out, since they may never have been initialised.
fn difference(original: &Buffer, port: &Buffer, tolerance: Tolerance) -> Option<String> {
    let contents = [&original.before, &original.after, &port.before, &port.after];
    let length = contents.map(Vec::len).into_iter().min().filter(|_| original.after != port.after)?;
    let (mut offset, mut first, mut differing) = (0, None, 0);
    for (index, &letter) in port.letters.iter().cycle().enumerate() {
        let range = offset..offset + size(letter);
        if range.end > length {
            break;
        }
        offset = range.end;
        let [a_before, a, b_before, b] = contents.map(|bytes| &bytes[range.clone()]);
        if a == b || letter == b'x' || (a == a_before && b == b_before) {
            continue;
        }
        if !float(letter, a).zip(float(letter, b)).is_some_and(|(a, b)| tolerance.accepts(a, b)) {
            differing += 1;
            first.get_or_insert_with(|| (index / port.letters.len(), shown(letter, a), shown(letter, b)));
        }
    }
    let (element, a, b) = first?;
    let (argument, differing) = (original.argument, count(differing, "value"));
    Some(format!(
        "argument {argument}: {differing}; element {element} is {a} in the original and {b} in the port"
    ))
}

fn size(letter: u8) -> usize {
    match letter.to_ascii_lowercase() {
        b'h' => 2,
        b'i' | b'f' => 4,
        b'q' | b'd' => 8,
        _ => 1,
    }
}

fn float(letter: u8, bytes: &[u8]) -> Option<f64> {
    match letter {
        b'f' => Some(f32::from_le_bytes(bytes.try_into().ok()?).into()),
        b'd' => Some(f64::from_le_bytes(bytes.try_into().ok()?)),
        _ => None,
    }
}

fn shown(letter: u8, bytes: &[u8]) -> String {
    let (bits, unused) =
        (bytes.iter().rev().fold(0, |bits, &byte| bits << 8 | u64::from(byte)), 64 - 8 * bytes.len());
    match letter {
        b'f' => format!("{:?}", f32::from_bits(bits as u32)),
        b'd' => format!("{:?}", f64::from_bits(bits)),
        b'a'..=b'z' => ((bits << unused).cast_signed() >> unused).to_string(),
        _ => bits.to_string(),
    }
}

/// A program that launched nothing leaves no file.
fn launches(path: &Path) -> io::Result<impl Iterator<Item = io::Result<Launch>>> {
    let mut file = path.exists().then(|| File::open(path)).transpose()?.map(BufReader::new);
    Ok(std::iter::from_fn(move || {
        let file = file.as_mut()?;
        file.fill_buf().is_ok_and(|rest| !rest.is_empty()).then(|| read_launch(file))
    }))
}

fn read_launch(file: &mut impl Read) -> io::Result<Launch> {
    let name = String::from_utf8_lossy(&read_bytes(file)?).into_owned();
    let buffers = (0..read_number(file)?).map(|_| {
        let (argument, letters) = (read_number(file)?, read_bytes(file)?);
        Ok(Buffer { argument, letters, before: read_bytes(file)?, after: read_bytes(file)? })
    });
    Ok(Launch { name, buffers: buffers.collect::<io::Result<_>>()? })
}

fn read_number(file: &mut impl Read) -> io::Result<u64> {
    let mut bytes = [0; 8];
    file.read_exact(&mut bytes).map(|()| u64::from_le_bytes(bytes))
}

fn read_bytes(file: &mut impl Read) -> io::Result<Vec<u8>> {
    let (length, mut bytes) = (read_number(file)?, Vec::new());
    let is_whole = file.take(length).read_to_end(&mut bytes)? as u64 == length;
    if is_whole { Ok(bytes) } else { Err(io::ErrorKind::UnexpectedEof.into()) }
}
