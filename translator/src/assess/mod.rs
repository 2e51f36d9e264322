//! What would port and what would not, by file and function. It writes nothing.

mod text;

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use serde::Serialize;

use crate::codes::Code;
use crate::diagnostic::{Diagnostic, sorted};
use crate::files::real;
use crate::findings::{Definition, Findings};
use crate::outline::Outlines;
use crate::parallel::on_big_stack;
use crate::pipeline::Pipeline;
use crate::request::Request;

/// The findings. As JSON, its format is documented in `docs/reference/translating.md`.
#[derive(Debug, Serialize)]
pub struct Assessment {
    /// The version of the JSON format.
    pub version: u32,
    /// Whether `translate` would port everything.
    pub ports: bool,
    /// Whether every function was judged. If not, a problem that `--partial` cannot port around hides others.
    pub complete: bool,
    /// The causes, with those that block the most functions first.
    pub blockers: Vec<Blocker>,
    /// Each file that has functions or problems.
    pub files: Vec<File>,
    /// What else the user should know.
    pub notes: Vec<String>,
}

/// One cause of problems.
#[derive(Debug, Serialize)]
pub struct Blocker {
    /// The stable code.
    pub code: &'static str,
    /// What the code stands for.
    pub title: &'static str,
    /// The header, name or construct.
    pub subject: String,
    /// What to do.
    pub remedy: &'static str,
    /// How many functions it blocks.
    pub functions: usize,
    /// How many problems it causes.
    pub places: usize,
    /// The first of them.
    #[serde(skip)]
    pub example: Diagnostic,
}

/// A source file or header.
#[derive(Debug, Default, Serialize)]
pub struct File {
    /// Relative to the input's folder.
    pub path: PathBuf,
    /// The functions that it defines.
    pub functions: Vec<Function>,
    /// The problems outside them.
    pub problems: Vec<Problem>,
}

/// A function, method or kernel.
#[derive(Debug, Serialize)]
pub struct Function {
    /// With its namespaces and classes.
    pub name: String,
    /// `kernel`, `device` or `host`.
    pub kind: &'static str,
    /// Its first line.
    pub line: u32,
    /// Its last line.
    pub last_line: u32,
    /// What becomes of it.
    pub status: Status,
    /// What blocks it.
    pub problems: Vec<Problem>,
}

/// What becomes of a function.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Status {
    /// It ports.
    Ports,
    /// It has problems.
    Blocked,
    /// Nothing that ports uses it, and the port goes without it.
    LeftOut,
    /// A problem elsewhere stopped the assessment before it was judged.
    Unknown,
}

/// A place that cannot be ported.
#[derive(Debug, Serialize)]
pub struct Problem {
    /// The stable code.
    pub code: &'static str,
    /// From 1; 0 for the whole file.
    pub line: u32,
    /// From 1; 0 for the whole line.
    pub column: u32,
    /// The cause.
    pub message: String,
    /// The line's text.
    pub excerpt: String,
    /// What to do.
    pub remedy: &'static str,
}

impl Function {
    fn holds(&self, line: u32) -> bool {
        (self.line..=self.last_line).contains(&line)
    }
}

impl Request {
    /// Judges the input. An error means that it could not be read at all.
    pub fn assess(&self) -> Result<Assessment, Vec<Diagnostic>> {
        let request = Request { partial: true, ..self.clone() };
        on_big_stack(|| {
            let mut findings = Findings::default();
            let errors = match crate::project::cargo_project(&request.input) {
                Some(root) => {
                    findings.root.clone_from(&root);
                    crate::rust::port(&Request { out: root.clone(), ..request }, &root, &mut findings).err()
                }
                None => {
                    let (project, mut gaps) = (request.project(&mut findings.notes)?, Vec::new());
                    let mut pipeline = Pipeline { project: &project, request: &request, extension: &mut () };
                    let errors = pipeline.run(&mut gaps, &mut findings.notes).err();
                    findings.add_sources(&Outlines::of(&project), gaps);
                    findings.root = project.root;
                    errors
                }
            };
            let errors = errors.unwrap_or_default();
            if errors.iter().any(|error| !error.file.is_file()) {
                return Err(errors);
            }
            // Rust that lacks a counterpart hides nothing.
            findings.is_incomplete = errors.iter().any(|error| error.code != Code::NoCounterpart);
            findings.problems.extend(errors);
            Ok(findings.assessment())
        })
    }
}

impl Findings {
    fn assessment(self) -> Assessment {
        let mut files: BTreeMap<PathBuf, File> = BTreeMap::new();
        for Definition { file, name, kind, lines: (line, last_line) } in self.functions {
            let status = if self.is_incomplete { Status::Unknown } else { Status::Ports };
            let function = Function { name, kind, line, last_line, status, problems: Vec::new() };
            files.entry(file).or_default().functions.push(function);
        }
        files.values_mut().for_each(|file| file.functions.sort_by_key(|function| function.line));
        let notes = sorted(self.notes);
        for note in notes.iter().filter(|note| note.message.starts_with("left out")) {
            let functions = files.get_mut(&real(&note.file)).into_iter().flat_map(|file| &mut file.functions);
            functions
                .filter(|it| note.line == 0 || it.holds(note.line))
                .for_each(|it| it.status = Status::LeftOut);
        }

        let problems = sorted(self.problems);
        let headers: Vec<_> = problems.iter().filter(|problem| problem.code == Code::MissingHeader).collect();
        let mut blockers: BTreeMap<_, (Blocker, BTreeSet<_>)> = BTreeMap::new();
        let mut texts = BTreeMap::new();
        for diagnostic in &problems {
            let path = real(&diagnostic.file);
            let text = texts.entry(path.clone()).or_insert_with(|| crate::project::read_source(&path));
            let problem = Problem::of(diagnostic, text);
            let new = Blocker::of(missing_header_behind(diagnostic, &headers).unwrap_or(diagnostic));
            let (blocker, blocked) =
                blockers.entry((new.code, new.subject.clone())).or_insert((new, BTreeSet::new()));
            blocker.places += 1;
            let file = files.entry(path.clone()).or_default();
            match file.functions.iter_mut().rfind(|function| function.holds(diagnostic.line)) {
                Some(function) => {
                    function.status = Status::Blocked;
                    function.problems.push(problem);
                    blocked.insert((path, function.line));
                    blocker.functions = blocked.len();
                }
                None => file.problems.push(problem),
            }
        }
        let mut blockers: Vec<Blocker> = blockers.into_values().map(|(blocker, _)| blocker).collect();
        blockers.sort_by_key(|blocker| Reverse((blocker.functions, blocker.places)));
        let relative = |path: PathBuf| {
            path.strip_prefix(&self.root).unwrap_or(&path).to_string_lossy().into_owned().into()
        };
        let note = |note: &Diagnostic| crate::report::place(note, &self.root) + &note.message;
        Assessment {
            version: 1,
            ports: problems.is_empty(),
            complete: !self.is_incomplete,
            blockers,
            files: files.into_iter().map(|(path, file)| File { path: relative(path), ..file }).collect(),
            notes: notes.iter().map(note).collect(),
        }
    }
}

/// The missing header that would most likely have declared a name: the one whose own name is most like it, and else
/// one of the same file.
fn missing_header_behind<'a>(problem: &Diagnostic, headers: &[&'a Diagnostic]) -> Option<&'a Diagnostic> {
    let name = problem.subject().filter(|_| problem.code == Code::Undeclared)?.to_lowercase();
    let likeness = |header: &&&Diagnostic| {
        let letters = header.subject().unwrap_or_default().to_lowercase();
        let shared = letters.chars().zip(name.chars()).take_while(|(a, b)| a == b).count();
        (shared.saturating_sub(2), header.file == problem.file)
    };
    headers.iter().rev().max_by_key(likeness).copied()
}

impl Problem {
    fn of(diagnostic: &Diagnostic, text: &[u8]) -> Problem {
        let Diagnostic { line, column, ref message, code, .. } = *diagnostic;
        let excerpt = crate::report::excerpt(text, line).unwrap_or_default();
        Problem {
            code: code.number(),
            line,
            column,
            message: message.clone(),
            excerpt,
            remedy: code.remedy(),
        }
    }
}

impl Blocker {
    fn of(cause: &Diagnostic) -> Blocker {
        let (code, whole) = (cause.code, cause.message.split([';', '\n']).next().unwrap_or_default());
        let is_named = !matches!(code, Code::DoesNotCompile | Code::InDeviceCode | Code::Construct);
        let subject = cause.subject().filter(|_| is_named).unwrap_or(whole).to_owned();
        let (title, remedy, example) = (code.title(), code.remedy(), cause.clone());
        Blocker { code: code.number(), title, subject, remedy, functions: 0, places: 0, example }
    }
}
