//! clang's errors with their notes and ranges.

use std::path::PathBuf;
use std::sync::LazyLock;

use regex_lite::Regex;

/// A line and a column, both from 1.
pub type Position = (usize, usize);

/// An error or one of its notes.
pub struct Remark {
    pub file: PathBuf,
    pub position: Position,
    /// The operands that it is about: where each starts, and where the text after it starts.
    pub ranges: Vec<(Position, Position)>,
    pub message: String,
}

pub struct Complaint {
    pub error: Remark,
    pub notes: Vec<Remark>,
}

pub fn read(text: &str, file_named: impl Fn(&str) -> PathBuf) -> Vec<Complaint> {
    static REMARK: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"^(.*?):(\d+):(\d+):(?:([-{}:\d]+):)? (error|note): (.*)$").expect("the pattern is valid")
    });
    let mut complaints: Vec<Complaint> = Vec::new();
    for parts in text.lines().filter_map(|line| REMARK.captures(line)) {
        let ranges = parts.get(4).map_or("", |ranges| ranges.as_str());
        let numbers: Vec<usize> = ranges.split(['{', '}', ':', '-']).flat_map(str::parse).collect();
        let remark = Remark {
            file: file_named(&parts[1]),
            position: (parts[2].parse().unwrap_or(0), parts[3].parse().unwrap_or(0)),
            ranges: numbers.chunks_exact(4).map(|it| ((it[0], it[1]), (it[2], it[3]))).collect(),
            message: parts[6].to_owned(),
        };
        match complaints.last_mut() {
            Some(last) if &parts[5] == "note" => last.notes.push(remark),
            _ => complaints.push(Complaint { error: remark, notes: Vec::new() }),
        }
    }
    complaints
}

impl Complaint {
    pub fn says(&self, phrase: &str) -> bool {
        self.error.message.contains(phrase)
    }

    pub fn note(&self, phrase: &str) -> Option<&Remark> {
        self.notes.iter().find(|note| note.message.contains(phrase))
    }

    /// Where the error's token is written, and then the uses of macros that bring it to the error.
    pub fn spellings(&self) -> Vec<&Remark> {
        let notes = self.notes.iter().take_while(|note| note.message.starts_with("expanded from macro"));
        std::iter::once(&self.error).chain(notes).collect::<Vec<_>>().into_iter().rev().collect()
    }
}
