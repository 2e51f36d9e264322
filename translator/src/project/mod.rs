//! Finds the sources of a project and the flags that each is compiled with.

mod compile_commands;
mod flag_table;
mod flags;
mod sources;

use std::path::{Path, PathBuf};

pub use compile_commands::CompileCommands;
pub use flags::{Flags, FloatMode};
pub(crate) use sources::read_source;

use crate::diagnostic::Diagnostic;

/// The language that a source file is parsed as.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    /// `.c`
    C,
    /// `.cpp`, `.cc`, `.cxx`
    Cpp,
    /// `.cu`
    Cuda,
}

impl Language {
    /// The language of a file with this name.
    pub fn of(path: &Path) -> Option<Self> {
        let extension = path.extension()?.to_str()?;
        match extension.to_ascii_lowercase().as_str() {
            // As for gcc, a capital `.C` is C++.
            "c" if extension == "C" => Some(Self::Cpp),
            "c" => Some(Self::C),
            "cpp" | "cc" | "cxx" => Some(Self::Cpp),
            "cu" => Some(Self::Cuda),
            _ => None,
        }
    }
}

/// A file to compile, unless another one turns out to include it.
#[derive(Clone, Debug)]
pub struct Source {
    /// An absolute path.
    pub path: PathBuf,
    /// How it is parsed.
    pub language: Language,
    /// Its flags: those of the compilation database, then those of the command line.
    pub flags: Flags,
}

/// The sources under one input.
#[derive(Debug)]
pub struct Project {
    /// The input folder, or the folder of the input file. `__FILE__` is relative to it.
    pub root: PathBuf,
    /// Never empty, sorted by path.
    pub sources: Vec<Source>,
}

impl Project {
    /// Finds the sources of `input`, leaving out the folder `out`. What is skipped goes to `notes`.
    ///
    /// Paths in the first flags are relative to the input's folder, and in the second to the current one.
    pub fn find(
        input: &Path,
        out: &Path,
        [project_flags, arguments]: [&[String]; 2],
        database: &CompileCommands,
        notes: &mut Vec<Diagnostic>,
    ) -> Result<Self, Vec<Diagnostic>> {
        let unreadable = |error| Diagnostic::about(input, format!("cannot read the input: {error}"));
        let resolved = input.canonicalize().map_err(unreadable)?;
        let here = std::env::current_dir().map_err(unreadable)?;
        let root = if resolved.is_dir() { &resolved } else { resolved.parent().unwrap_or(&here) }.to_owned();
        let with_arguments = |mut flags: Flags| {
            let settings = root.join(crate::files::CONFIG_NAME);
            flags.apply(project_flags, &root).map_err(|errors| found_in(errors, &settings))?;
            flags.apply(arguments, &here)?;
            Ok::<_, Vec<Diagnostic>>(flags)
        };
        let command_line = with_arguments(Flags::default())?;

        let mut paths =
            if resolved.is_dir() { sources::find(&resolved, out, notes)? } else { vec![resolved.clone()] };
        let database = database.load(&resolved, notes)?;
        if let Some(database) = &database {
            database.select(&mut paths, notes)?;
        }

        let (mut sources, mut errors) = (Vec::new(), Vec::new());
        for path in paths {
            let flags = match &database {
                Some(database) => database.flags(&path).and_then(with_arguments),
                None => Ok(command_line.clone()),
            };
            match flags.and_then(|flags| Ok(Source::checked(path, flags)?)) {
                Ok(source) => sources.push(source),
                Err(more) => errors.extend(more),
            }
        }
        if !errors.is_empty() {
            return Err(errors);
        }
        notes.extend(sources.iter().flat_map(|source| &source.flags.notes).map(Diagnostic::general));
        Ok(Self { root, sources })
    }
}

impl Source {
    fn checked(path: PathBuf, flags: Flags) -> Result<Self, Diagnostic> {
        sources::check_text(&path)?;
        let Some(language) = flags.language.or(Language::of(&path)) else {
            let builds = ["Makefile", "CMakeLists.txt", "compile_commands.json", crate::files::CONFIG_NAME];
            let remedy = match builds.iter().any(|name| path.ends_with(name)) {
                true => "give the project's folder",
                false => "pass `-- -x cu` to read it as CUDA",
            };
            let cause = format!("not a source file: expected .cu, .cpp, .cc, .cxx or .c; {remedy}");
            return Err(Diagnostic::about(path, cause));
        };
        Ok(Self { path, language, flags })
    }
}

/// The folder of the Cargo project that an input is, if it is one.
pub fn cargo_project(input: &Path) -> Option<PathBuf> {
    let input = input.canonicalize().ok()?;
    let folder = if input.ends_with("Cargo.toml") { input.parent()? } else { &input };
    folder.join("Cargo.toml").is_file().then(|| folder.to_owned())
}

/// Errors in flags, with the file that holds those.
fn found_in(errors: Vec<Diagnostic>, file: &Path) -> Vec<Diagnostic> {
    errors.into_iter().map(|error| Diagnostic { file: file.into(), ..error }).collect()
}
