//! Moving a codebase step by step: assessing, partial ports, kept kernels, verifying and translating again.

mod assess;
mod cargo_projects;
mod configuration;
mod guide;
mod kept_kernels;
mod reruns;
mod verify;

use crate::support::{Scratch, cuport, repository, stderr};

/// What a run of `cuport` gave.
struct Said {
    status: i32,
    stdout: String,
    stderr: String,
}

impl Scratch {
    /// Runs `cuport` with these arguments, quoted as in a shell. `RUNTIME` stands for this checkout's.
    fn cuport(&self, arguments: &str) -> Said {
        let runtime = repository().join("runtime").into_os_string();
        let words = shlex::split(arguments).unwrap().into_iter();
        let words = words.map(|word| if word == "RUNTIME" { runtime.clone() } else { word.into() });
        let output =
            cuport().args(words).current_dir(self.path("")).env("CUPORT_DEVICE", "cpu").output().unwrap();
        let stdout = String::from_utf8_lossy(&output.stdout).into_owned();
        Said { status: output.status.code().unwrap(), stdout, stderr: stderr(&output) }
    }

    /// Copies a folder's files to `name`.
    fn copy(&self, folder: &std::path::Path, name: &str) {
        let entries = walkdir::WalkDir::new(folder).into_iter().map(Result::unwrap);
        for entry in entries.filter(|entry| entry.file_type().is_file()) {
            let inside = entry.path().strip_prefix(folder).unwrap().display();
            self.write(&format!("{name}/{inside}"), std::fs::read(entry.path()).unwrap());
        }
    }

    #[track_caller]
    fn replace(&self, name: &str, old: &str, new: &str) {
        let text = self.read(name);
        assert!(text.contains(old), "no `{old}` in:\n{text}");
        self.write(name, text.replace(old, new));
    }
}

impl Said {
    /// Checks the exit status, and that each phrase was printed.
    #[track_caller]
    fn expect(self, status: i32, phrases: &[&str]) -> Said {
        let all = format!("{}{}", self.stdout, self.stderr);
        assert_eq!(self.status, status, "{all}");
        assert_holds(&all, phrases);
        self
    }
}

#[track_caller]
fn assert_holds(text: &str, phrases: &[&str]) {
    for phrase in phrases {
        assert!(text.contains(phrase), "no `{phrase}` in:\n{text}");
    }
}
