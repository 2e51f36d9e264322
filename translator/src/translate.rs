//! A translation: what to port, the crate in memory, and the crate on disk.

use std::path::{Path, PathBuf};

use crate::assess::Findings;
use crate::diagnostic::Diagnostic;
use crate::gaps::{self, Gap};
use crate::kept::KeepKernels;
use crate::limits;
use crate::mappings::Mappings;
use crate::output::{CARRIED_FOLDER, Destination, Files, Plan, Port, Runtime, SnapshotTests};
use crate::pipeline::Pipeline;
use crate::progress::Progress;
use crate::project::{CompileCommands, Project};
use crate::rust;

/// What to translate, and where to.
#[derive(Clone)]
#[non_exhaustive]
pub struct Request {
    /// A source file, a project's folder, or a Cargo project.
    pub input: PathBuf,
    /// The folder of the crate. For a Cargo project it may be the project's own.
    pub out: PathBuf,
    /// What the crate depends on.
    pub runtime: Runtime,
    /// nvcc's flags. Paths in them are relative to the current folder.
    pub flags: Vec<String>,
    /// Flags that come before those, with paths relative to the input's folder.
    pub project_flags: Vec<String>,
    /// Where more flags come from.
    pub compile_commands: CompileCommands,
    /// Whether to port around what cannot be ported.
    pub partial: bool,
    /// Which kernels stay CUDA.
    pub keep_kernels: KeepKernels,
    /// Tests to add to the crate.
    pub snapshot_tests: Option<SnapshotTests>,
    /// Users' own names and API mappings.
    pub mappings: Mappings,
    /// Who is told of each step.
    pub progress: Progress,
    /// A folder to save clang's trees in.
    pub keep_ast: Option<PathBuf>,
}

/// A port in memory.
pub struct Translation {
    /// The crate.
    pub port: Port,
    /// The new text of the user's own files, when a Cargo project is ported in place.
    pub rewritten: Files,
    /// What a partial port lacks.
    pub gaps: Vec<Gap>,
}

impl Request {
    /// The defaults: everything is ported, and the crate carries the runtime.
    pub fn new(input: impl Into<PathBuf>, out: impl Into<PathBuf>) -> Self {
        Request {
            input: input.into(),
            out: out.into(),
            runtime: Runtime::Carried,
            flags: Vec::new(),
            project_flags: Vec::new(),
            compile_commands: CompileCommands::Search,
            partial: false,
            keep_kernels: KeepKernels::None,
            snapshot_tests: None,
            mappings: Mappings::default(),
            progress: Progress::default(),
            keep_ast: None,
        }
    }

    /// Ports the input in memory, or gives every error. It writes nothing.
    pub fn port(&self, notes: &mut Vec<Diagnostic>) -> Result<Translation, Vec<Diagnostic>> {
        let outcome = on_big_stack(|| match rust::cargo_project(&self.input) {
            Some(root) => {
                let mut findings = Findings::default();
                let outcome = rust::port(self, &root, &mut findings);
                notes.append(&mut findings.notes);
                outcome
            }
            None => self.port_sources(notes),
        });
        *notes = sorted(std::mem::take(notes));
        outcome.map_err(sorted)
    }

    /// Ports the input, and decides what that does to the output folder. [`Destination::apply`] then does it.
    pub fn plan(
        &self,
        notes: &mut Vec<Diagnostic>,
    ) -> Result<(Translation, Destination, Plan), Vec<Diagnostic>> {
        self.destination()?;
        let translation = self.port(notes)?;
        // Opened again, since another run may have written there meanwhile.
        let destination = self.destination()?;
        let plan = destination.plan(&translation.port, &translation.rewritten)?;
        Ok((translation, destination, plan))
    }

    fn destination(&self) -> Result<Destination, Diagnostic> {
        if self.is_in_place() { Destination::in_project(&self.out) } else { Destination::open(&self.out) }
    }

    /// Whether the input is a Cargo project, and the output folder is its own.
    pub fn is_in_place(&self) -> bool {
        rust::cargo_project(&self.input)
            .is_some_and(|root| self.out.canonicalize().is_ok_and(|out| out == root))
    }

    pub(crate) fn project(&self, notes: &mut Vec<Diagnostic>) -> Result<Project, Vec<Diagnostic>> {
        Project::find(
            &self.input,
            &self.out,
            [&self.project_flags, &self.flags],
            &self.compile_commands,
            notes,
        )
    }

    fn port_sources(&self, notes: &mut Vec<Diagnostic>) -> Result<Translation, Vec<Diagnostic>> {
        let (project, mut gaps) = (self.project(notes)?, Vec::new());
        let programs =
            Pipeline { project: &project, request: self, extension: &mut () }.run(&mut gaps, notes)?;
        let folder = self.out.canonicalize().or_else(|_| std::path::absolute(&self.out)).unwrap_or_default();
        let mut port =
            Port::new(&folder.file_name().unwrap_or_default().to_string_lossy(), programs, &self.runtime)?;
        if self.keep_kernels != KeepKernels::None {
            port.permit_unsafe();
        }
        if let Some(tests) = &self.snapshot_tests {
            port.add_snapshot_tests(tests);
        }
        if !gaps.is_empty() {
            port.files.insert("GAPS.md".into(), gaps::listing(&gaps, &project.root).into_bytes());
        }
        Ok(Translation { port, rewritten: Files::new(), gaps })
    }
}

impl Translation {
    /// The port's Rust and CUDA sources as one text, each under its path, for a snapshot test.
    pub fn snapshot(&self) -> String {
        let is_source = |path: &Path| {
            !path.starts_with(CARRIED_FOLDER) && path.extension().is_some_and(|it| it == "rs" || it == "cu")
        };
        let sources = self.port.files.iter().chain(&self.rewritten).filter(|(path, _)| is_source(path));
        let section = |(path, bytes): (&PathBuf, &Vec<u8>)| {
            format!("// ---- {} ----\n{}", path.display(), String::from_utf8_lossy(bytes))
        };
        sources.map(section).collect::<Vec<_>>().join("\n")
    }
}

pub(crate) fn on_big_stack<T: Send>(
    work: impl FnOnce() -> Result<T, Vec<Diagnostic>> + Send,
) -> Result<T, Vec<Diagnostic>> {
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().name("translator".into()).stack_size(limits::stack_bytes());
        let running = thread
            .spawn_scoped(scope, work)
            .map_err(|error| Diagnostic::general(format!("cannot start the translator's thread: {error}")))?;
        running
            .join()
            .map_err(|_| Diagnostic::general("internal error in cuport; please report it with this input"))?
    })
}

pub(crate) fn sorted(mut diagnostics: Vec<Diagnostic>) -> Vec<Diagnostic> {
    diagnostics.sort();
    diagnostics.dedup();
    diagnostics
}
