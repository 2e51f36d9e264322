//! Decides, file by file, what a run does to an output folder. It writes nothing.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::{fs, io};

use super::destination::{MAX_FILE_MIB, ORDINARY_MODE, unusable_folder};
use super::merge::{conflict_lines, merge, with_lf};
use super::record::{Record, checksum};
use super::runtime::CARRIED_FOLDER;
use super::{Destination, Files, Port};
use crate::codes::Code;
use crate::diagnostic::Diagnostic;
use crate::limits::read_file;

/// What a run would do.
#[derive(Default)]
pub struct Plan {
    /// The files that change, in the order in which they are replaced.
    pub changes: Vec<Change>,
    /// The files whose translation is no longer the one that the folder was given. The carried runtime is one entry.
    pub drifted: Vec<PathBuf>,
    /// Where an edit and the new translation disagree.
    pub conflicts: Vec<Diagnostic>,
    /// The files that were merged cleanly, or written again.
    pub notes: Vec<Diagnostic>,
    pub(super) record: Record,
    pub(super) lock_file: Option<Vec<u8>>,
    pub(super) modes: BTreeMap<PathBuf, u32>,
}

/// One file before and after a run. `None` is no file.
pub struct Change {
    /// Relative to the output folder.
    pub path: PathBuf,
    /// What is there.
    pub before: Option<Vec<u8>>,
    /// What will be.
    pub after: Option<Vec<u8>>,
}

impl Plan {
    /// The record holds the text of every file, so it is as private as the most private.
    pub(super) fn record_mode(&self) -> u32 {
        self.modes.values().fold(ORDINARY_MODE, |common, mode| common & mode)
    }

    /// The changes as a unified diff. The carried runtime's files are left out.
    pub fn diff(&self) -> Vec<u8> {
        let shown = self.changes.iter().filter(|change| !change.path.starts_with(CARRIED_FOLDER));
        let patch = |Change { path, before, after }: &Change| {
            let name = |side, text: &Option<_>| match text {
                Some(_) => format!("{side}/{}", path.display()),
                None => "/dev/null".into(),
            };
            diffy::DiffOptions::new()
                .set_original_filename(name("a", before))
                .set_modified_filename(name("b", after))
                .create_patch_bytes(
                    before.as_deref().unwrap_or_default(),
                    after.as_deref().unwrap_or_default(),
                )
                .to_bytes()
        };
        shown.flat_map(patch).collect()
    }
}

impl Destination {
    /// What putting `port` there would do. `rewritten` replaces files of the user's, in a project that is
    /// ported in place.
    pub fn plan(&self, port: &Port, rewritten: &Files) -> Result<Plan, Vec<Diagnostic>> {
        let mut plan = Plan {
            record: Record::of(&port.files),
            lock_file: port.lock_file.clone(),
            modes: port.modes.clone(),
            ..Plan::default()
        };
        let paths: BTreeSet<&PathBuf> = self.earlier.files.keys().chain(port.files.keys()).collect();
        let (mut errors, mut missing) = (Vec::new(), Vec::new());
        for path in paths {
            let theirs = port.files.get(path);
            if self.earlier.files.get(path) != plan.record.files.get(path) {
                plan.drifted.push(path.clone());
            }
            let outcome = self.read(path).and_then(|ours| match ours {
                Some(ours) => self.plan_existing(path, ours, theirs, &mut plan),
                None => {
                    missing.extend(theirs.map(|theirs| (path, theirs)));
                    Ok(())
                }
            });
            errors.extend(outcome.err());
        }
        for (path, theirs) in missing {
            if self.earlier.files.contains_key(path) {
                if !plan.drifted.contains(path) && !self.is_needed(path, &plan) {
                    continue;
                }
                plan.notes.push(Diagnostic::about(self.folder.join(path), "written again: it was missing"));
                plan.drifted.push(path.clone());
            }
            plan.changes.push(Change { path: path.clone(), before: None, after: Some(theirs.clone()) });
        }
        // Manifests go last, so that the run after a killed one still sees what the project depended on.
        let mut rewritten: Vec<_> = rewritten.iter().collect();
        rewritten.sort_by_key(|(path, _)| path.ends_with("Cargo.toml"));
        for (path, after) in rewritten {
            match self.read(path) {
                Ok(before) => {
                    plan.changes.push(Change { path: path.clone(), before, after: Some(after.clone()) })
                }
                Err(error) => errors.push(error),
            }
            plan.drifted.push(path.clone());
        }
        if plan.drifted.extract_if(.., |path| path.starts_with(CARRIED_FOLDER)).count() > 0 {
            plan.drifted.push(CARRIED_FOLDER.into());
        }
        if errors.is_empty() { Ok(plan) } else { Err(errors) }
    }

    fn plan_existing(
        &self,
        path: &Path,
        ours: Vec<u8>,
        theirs: Option<&Vec<u8>>,
        plan: &mut Plan,
    ) -> Result<(), Diagnostic> {
        let file = || self.folder.join(path);
        let conflict =
            |line, cause: &str| Diagnostic { line, code: Code::Conflict, ..Diagnostic::about(file(), cause) };
        if theirs == Some(&ours) {
            return Ok(());
        }
        let Some(recorded) = self.earlier.files.get(path) else {
            let cause = "cuport did not write this file, and the port needs its name";
            return Err(unusable_folder(file(), format!("{cause}; move it away or choose another --out")));
        };
        if let Some(line) = conflict_lines(&ours).next() {
            return Err(conflict(line, "an earlier merge conflict is still marked here"));
        }
        let is_edited = checksum(&ours) != *recorded && checksum(&with_lf(&ours)) != *recorded;
        let after = match theirs {
            Some(theirs) if checksum(theirs) == *recorded => return Ok(()),
            _ if !is_edited => theirs.cloned(),
            None => {
                let cause =
                    "merge conflict: this file is no longer part of the port, and stays since it was edited";
                plan.conflicts.push(conflict(0, cause));
                return Ok(());
            }
            Some(theirs) if theirs.contains(&0) || ours.contains(&0) => {
                return Err(unusable_folder(
                    file(),
                    "this binary file changed on both sides; move it away or choose another --out",
                ));
            }
            Some(theirs) => match merge(self.earlier.base(path).as_deref(), &ours, theirs) {
                Ok(merged) => {
                    plan.notes.push(Diagnostic::about(file(), "merged with your edits"));
                    Some(merged)
                }
                Err(marked) => {
                    let cause =
                        "merge conflict: your edit (ours) and the new translation (theirs) differ here";
                    plan.conflicts.extend(conflict_lines(&marked).map(|line| conflict(line, cause)));
                    Some(marked)
                }
            },
        };
        plan.changes.push(Change { path: path.to_owned(), before: Some(ours), after });
        Ok(())
    }

    /// Whether the crate would not build without a file that the user has deleted.
    fn is_needed(&self, path: &Path, plan: &Plan) -> bool {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        if !name.ends_with(".rs") || path.starts_with(CARRIED_FOLDER) {
            return !name.starts_with('.');
        }
        let declares_it = |root: &str| {
            let root = path.with_file_name(root);
            let planned =
                plan.changes.iter().find(|change| change.path == root).and_then(|it| it.after.clone());
            let text = planned.or_else(|| fs::read(self.folder.join(root)).ok())?;
            Some(String::from_utf8_lossy(&text).contains(&format!("mod {};", name.trim_end_matches(".rs"))))
        };
        !path.starts_with("tests") && declares_it("main.rs").or_else(|| declares_it("lib.rs")).unwrap_or(true)
    }

    pub(super) fn read(&self, relative: &Path) -> Result<Option<Vec<u8>>, Diagnostic> {
        let path = self.folder.join(relative);
        let mut inside = path.ancestors().take_while(|ancestor| *ancestor != self.folder);
        if let Some(link) = inside.find(|ancestor| ancestor.is_symlink()) {
            return Err(unusable_folder(
                link,
                "the port would be written through this link; choose another --out",
            ));
        }
        match read_file(&path, MAX_FILE_MIB) {
            Ok(bytes) => Ok(Some(bytes)),
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
            Err(error) => Err(unusable_folder(
                path,
                format!("this is in the way of the port ({error}); move it away or choose another --out"),
            )),
        }
    }
}
