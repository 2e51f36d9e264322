//! What a caller asks for, and what it gets.

use std::path::{Path, PathBuf};

use crate::diagnostic::Diagnostic;
use crate::gaps::Gap;
use crate::kept::KeepKernels;
use crate::mappings::Mappings;
use crate::output::{CARRIED_FOLDER, Files, Port, Runtime, SnapshotTests};
use crate::progress::Progress;
use crate::project::{CompileCommands, Project, cargo_project};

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

    /// Whether the input is a Cargo project, rather than CUDA C++.
    pub fn is_cargo_project(&self) -> bool {
        cargo_project(&self.input).is_some()
    }

    /// Whether the input is a Cargo project, and the output folder is its own.
    pub fn is_in_place(&self) -> bool {
        cargo_project(&self.input).is_some_and(|root| self.out.canonicalize().is_ok_and(|out| out == root))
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
