//! A scratch folder to run `cuport` in, and a way to build what it writes.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use tempfile::TempDir;

/// A program that ports.
pub const HELLO: &str = "#include <stdio.h>\nint main() { printf(\"hello\\n\"); return 0; }\n";

pub fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

pub fn cuport() -> Command {
    Command::new(env!("CARGO_BIN_EXE_cuport"))
}

pub fn stderr(output: &Output) -> String {
    String::from_utf8_lossy(&output.stderr).into_owned()
}

/// A Cargo command in a port. All ports share one target folder, so the runtime is compiled once.
pub fn cargo(subcommand: &str, port: &Path) -> Command {
    let mut command = Command::new(env!("CARGO"));
    command
        .arg(subcommand)
        .current_dir(port)
        .env("CARGO_TARGET_DIR", Path::new(env!("CARGO_TARGET_TMPDIR")).join("ports-target"))
        .env("CARGO_PROFILE_DEV_DEBUG", "false")
        .env("CARGO_PROFILE_DEV_OPT_LEVEL", "1")
        .env("CARGO_INCREMENTAL", "0");
    command
}

/// Builds a port, and gives its binaries.
pub fn build(port: &Path) -> Result<Vec<PathBuf>, String> {
    let output = cargo("build", port).arg("--message-format=json-render-diagnostics").output().unwrap();
    if !output.status.success() {
        return Err(stderr(&output));
    }
    let messages = serde_json::Deserializer::from_slice(&output.stdout).into_iter::<serde_json::Value>();
    let mut binaries: Vec<PathBuf> =
        messages.filter_map(|message| Some(message.unwrap()["executable"].as_str()?.into())).collect();
    binaries.sort();
    Ok(binaries)
}

/// A temporary folder with a space in its name, and `cuport translate` run inside it.
pub struct Scratch(TempDir);

impl Scratch {
    pub fn with(files: &[(&str, &str)]) -> Self {
        let scratch = Scratch(TempDir::with_prefix("cuport test ").unwrap());
        files.iter().for_each(|(name, text)| scratch.write(name, text));
        scratch
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), bytes).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// Every file, with its bytes, and every folder.
    pub fn contents(&self) -> BTreeMap<PathBuf, Option<Vec<u8>>> {
        let entries = walkdir::WalkDir::new(self.0.path()).into_iter().map(Result::unwrap);
        entries.map(|entry| (entry.path().to_owned(), fs::read(entry.path()).ok())).collect()
    }

    /// `cuport translate` with these arguments, quoted as in a shell.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = cuport();
        command.arg("translate").args(shlex::split(arguments).unwrap()).current_dir(self.0.path());
        command
    }

    /// Translates against this checkout's runtime, and gives the messages.
    #[track_caller]
    pub fn translate(&self, input_and_out: &str, flags: &str) -> String {
        let mut command = self.command(input_and_out);
        command
            .arg("--runtime")
            .arg(repository().join("runtime"))
            .arg("--")
            .args(shlex::split(flags).unwrap());
        let output = command.output().unwrap();
        assert!(output.status.success(), "{}", stderr(&output));
        stderr(&output)
    }

    /// Checks that a run fails with each of these messages and changes nothing on disk.
    #[track_caller]
    pub fn assert_refused(&self, arguments: &str, messages: &[&str]) {
        self.assert_command_refused(&mut self.command(arguments), messages);
    }

    #[track_caller]
    pub fn assert_command_refused(&self, command: &mut Command, messages: &[&str]) {
        let before = self.contents();
        let output = command.output().unwrap();
        let said = stderr(&output);
        assert_eq!(output.status.code(), Some(1), "{said}");
        assert!(!said.contains("panicked"), "{said}");
        for message in messages {
            assert!(said.contains(message), "no `{message}` in:\n{said}");
        }
        assert!(self.contents() == before, "a failed run changed the folder");
    }

    /// Builds a port and gives what each of its binaries prints. Its name must be unique among the tests.
    #[track_caller]
    pub fn run(&self, port: &str) -> Vec<String> {
        let binaries = build(&self.path(port)).unwrap_or_else(|errors| panic!("{errors}"));
        let run = |binary| {
            let output = Command::new(binary).env("CUPORT_DEVICE", "cpu").output().unwrap();
            assert!(output.status.success(), "{}", stderr(&output));
            String::from_utf8(output.stdout).unwrap()
        };
        binaries.iter().map(run).collect()
    }
}
