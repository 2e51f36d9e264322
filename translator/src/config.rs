//! `cuport.toml`: a project's settings, in the input's folder.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::Deserialize;

use crate::diagnostic::Diagnostic;
use crate::files::CONFIG_NAME;
use crate::kept::KeepKernels;
use crate::limits::read_text;
use crate::mappings::Mappings;
use crate::output::{Runtime, SnapshotTests};
use crate::parallel::on_big_stack;
use crate::project::CompileCommands;
use crate::request::Request;

const MAX_CONFIG_MIB: u64 = 1;

/// The file's contents. `docs/reference/translating.md` describes each key; paths are relative to the file.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Config {
    /// The folder of the port.
    pub out: Option<PathBuf>,
    runtime: Option<PathBuf>,
    compile_commands: Option<PathBuf>,
    flags: Vec<String>,
    partial: bool,
    keep_kernels: Option<Kept>,
    snapshot_tests: bool,
    names: BTreeMap<String, String>,
    api: BTreeMap<String, String>,
    /// How the program is run and its output compared.
    pub verify: Verify,
}

#[derive(Debug, Deserialize)]
#[serde(untagged, expecting = "expected true, false or a list of kernels' names")]
enum Kept {
    All(bool),
    Named(Vec<String>),
}

/// The table `[verify]`, which has the options of `cuport verify`.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Verify {
    /// The program's arguments.
    pub args: Vec<String>,
    /// A file for its standard input.
    pub stdin: Option<PathBuf>,
    /// The original's recorded output.
    pub recorded: Option<PathBuf>,
    /// Regular expressions for text that is not compared.
    pub masks: Vec<String>,
    /// How far floats may differ, relative to the larger.
    pub tolerance: Option<f64>,
    /// How far they may differ on top of that.
    pub absolute: Option<f64>,
}

impl Config {
    /// The settings of an input. Without a file, the defaults.
    pub fn of(input: &Path) -> Result<Config, Diagnostic> {
        let folder = if input.is_dir() { input } else { input.parent().unwrap_or(input) };
        let path = folder.join(CONFIG_NAME);
        // A link that leads nowhere is an error: without its flags the port would be another program.
        if path.symlink_metadata().is_err() {
            return Ok(Config::default());
        }
        let text = read_text(&path, MAX_CONFIG_MIB).map_err(|error| Diagnostic::unreadable(&path, &error))?;
        let mut config: Config = toml::from_str(&text).map_err(|error| {
            Diagnostic::about(&path, error.message())
                .at_offset(&text, error.span().map_or(0, |span| span.start))
        })?;
        let Config { out, runtime, compile_commands, verify: Verify { stdin, recorded, .. }, .. } =
            &mut config;
        for relative in [out, runtime, compile_commands, stdin, recorded].into_iter().flatten() {
            *relative = folder.join(&relative);
        }
        let at_key = |error: Diagnostic| {
            let value = error.subject().and_then(|value| text.find(value));
            Diagnostic { file: path.clone(), ..error }.at_offset(&text, value.unwrap_or(0))
        };
        let checked = on_big_stack(|| config.mappings().check());
        checked.err().into_iter().flatten().next().map_or(Ok(config), |error| Err(at_key(error)))
    }

    /// A request with these settings. Its `out` is empty if they name none.
    pub fn request(&self, input: &Path) -> Result<Request, Diagnostic> {
        let mut request = Request::new(input, self.out.clone().unwrap_or_default());
        if let Some(folder) = &self.runtime {
            request.runtime = Runtime::checkout(folder)?;
        }
        request.compile_commands =
            self.compile_commands.clone().map_or(CompileCommands::Search, CompileCommands::File);
        request.project_flags.clone_from(&self.flags);
        request.partial = self.partial;
        request.keep_kernels = match &self.keep_kernels {
            Some(Kept::All(true)) => KeepKernels::All,
            Some(Kept::Named(names)) if !names.is_empty() => KeepKernels::Named(names.clone()),
            _ => KeepKernels::None,
        };
        request.snapshot_tests = self.snapshot_tests.then(|| self.snapshot_tests());
        request.mappings = self.mappings();
        Ok(request)
    }

    /// Snapshot tests that run the program as `cuport verify` does.
    pub fn snapshot_tests(&self) -> SnapshotTests {
        SnapshotTests { arguments: self.verify.args.clone(), masks: self.verify.masks.clone() }
    }

    fn mappings(&self) -> Mappings {
        Mappings { names: self.names.clone(), api: self.api.clone() }
    }
}
