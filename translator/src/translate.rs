//! The whole translation: sources, clang's trees, our IR, Rust, a crate on disk.

use std::path::{Path, PathBuf};

use crate::clang::{Clang, Parsed, Vocabulary};
use crate::diagnostic::Diagnostic;
use crate::emit;
use crate::front::{self, Lowered, Unit};
use crate::output::{Binary, Destination, Port, Runtime};
use crate::parallel::STACK_BYTES;
use crate::project::{CompileCommands, Language, Project, Source};

/// What to translate, and where to.
pub struct Request {
    /// A source file or a project's folder.
    pub input: PathBuf,
    /// The folder of the crate.
    pub out: PathBuf,
    /// What the crate depends on.
    pub runtime: Runtime,
    /// nvcc's flags. Paths in them are relative to the current folder.
    pub flags: Vec<String>,
    /// Where more flags come from.
    pub compile_commands: CompileCommands,
    /// A folder to save clang's trees in.
    pub keep_ast: Option<PathBuf>,
}

/// Ports everything and gives the names of the binaries, or writes nothing and gives every error.
pub fn translate(request: &Request, notes: &mut Vec<Diagnostic>) -> Result<Vec<String>, Vec<Diagnostic>> {
    let outcome = on_big_stack(|| run(request, notes));
    *notes = sorted(std::mem::take(notes));
    outcome.map_err(sorted)
}

fn run(request: &Request, notes: &mut Vec<Diagnostic>) -> Result<Vec<String>, Vec<Diagnostic>> {
    let project =
        Project::find(&request.input, &request.out, &request.flags, &request.compile_commands, notes)?;
    let destination = Destination::open(&request.out)?;
    // Pruned headers are only faster: errors are always those that the whole headers give.
    let mut quick_notes = Vec::new();
    let quick = Vocabulary::of(&project).map(|words| lower(&project, Some(words), request, &mut quick_notes));
    let (lowered, options) = match quick {
        Some(Ok(done)) => {
            notes.extend(quick_notes);
            done
        }
        _ => lower(&project, None, request, notes)?,
    };
    let programs = to_rust(lowered, &options, notes)?;
    let port = Port::new(&destination.name(), programs, &request.runtime)?;
    destination.write(&port)?;
    Ok(port.binaries)
}

fn lower(
    project: &Project,
    vocabulary: Option<Vocabulary>,
    request: &Request,
    notes: &mut Vec<Diagnostic>,
) -> Result<(Lowered, emit::Options), Vec<Diagnostic>> {
    let clang = Clang::find(vocabulary)?;
    let parsed = clang.parse(project, notes)?;
    if let Some(folder) = &request.keep_ast {
        save_trees(&parsed, folder).map_err(|error| Diagnostic::about(folder, error.to_string()))?;
    }
    let options = emit_options(&parsed)?;
    let mut units: Vec<Unit> = parsed
        .into_iter()
        .map(|unit| Unit {
            path: unit.source.path.clone(),
            host_json: unit.host_json,
            device_json: unit.device_json,
        })
        .collect();
    units.extend(clang.c_library(project)?.map(|(path, host_json)| Unit {
        path,
        host_json,
        device_json: None,
    }));
    Ok((front::lower(&units, &clang.header_dir())?, options))
}

fn to_rust(
    lowered: Lowered,
    options: &emit::Options,
    notes: &mut Vec<Diagnostic>,
) -> Result<Vec<Binary>, Vec<Diagnostic>> {
    notes.extend(lowered.notes);

    let (mut binaries, mut errors) = (Vec::new(), Vec::new());
    for (name, program) in lowered.programs {
        match emit::emit(program, options) {
            Ok(mut files) => {
                notes.extend(emit::rustfmt(&mut files).err());
                let files = files.into_iter().map(|file| (file.path, file.text.into_bytes())).collect();
                binaries.push(Binary { name, files });
            }
            Err(more) => errors.extend(more),
        }
    }
    if errors.is_empty() { Ok(binaries) } else { Err(errors) }
}

/// The settings that hold for a whole port, which its CUDA sources must therefore agree on.
fn emit_options(parsed: &[Parsed<'_>]) -> Result<emit::Options, Diagnostic> {
    let mut sources = parsed.iter().map(|unit| unit.source);
    let mut cuda = sources.clone().filter(|source| source.language == Language::Cuda);
    let Some(first) = cuda.next().or(sources.next()) else { return Ok(emit::Options::default()) };
    let settings = |source: &Source| (source.flags.per_thread_default_stream, source.flags.floats);
    if let Some(other) = cuda.find(|source| settings(source) != settings(first)) {
        let cause = format!(
            "its --default-stream or float flags differ from those of {}; a port has one setting, so pass it after `--`",
            first.path.display()
        );
        return Err(Diagnostic::about(&other.path, cause));
    }
    let (per_thread_default_stream, floats) = settings(first);
    Ok(emit::Options { per_thread_default_stream, floats })
}

fn save_trees(parsed: &[Parsed<'_>], folder: &Path) -> std::io::Result<()> {
    std::fs::create_dir_all(folder)?;
    for unit in parsed {
        let name = unit.source.path.file_name().unwrap_or_default().to_string_lossy();
        std::fs::write(folder.join(format!("{name}.host.json")), &unit.host_json)?;
        if let Some(json) = &unit.device_json {
            std::fs::write(folder.join(format!("{name}.device.json")), json)?;
        }
    }
    Ok(())
}

fn on_big_stack<T: Send>(
    work: impl FnOnce() -> Result<T, Vec<Diagnostic>> + Send,
) -> Result<T, Vec<Diagnostic>> {
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().name("translator".into()).stack_size(STACK_BYTES);
        let running = thread
            .spawn_scoped(scope, work)
            .map_err(|error| Diagnostic::general(format!("cannot start the translator's thread: {error}")))?;
        running
            .join()
            .map_err(|_| Diagnostic::general("internal error in cuport; please report it with this input"))?
    })
}

fn sorted(mut diagnostics: Vec<Diagnostic>) -> Vec<Diagnostic> {
    diagnostics.sort();
    diagnostics.dedup();
    diagnostics
}
