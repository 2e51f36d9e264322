//! The record of what cuport wrote into a port, by which a later run tells its text from the user's.

use std::collections::BTreeMap;
use std::hash::Hasher;
use std::path::{Component, Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::Files;
use super::runtime::CARRIED_FOLDER;

const VERSION: u64 = 2;

/// The format is documented in `docs/reference/translating.md`.
#[derive(Serialize, Deserialize)]
pub struct Record {
    version: u64,
    /// The checksum of each file as cuport made it, before any merge, by its path in the port.
    pub files: BTreeMap<PathBuf, String>,
    /// The lines of those files, which version 1 lacks.
    #[serde(default)]
    bases: BTreeMap<PathBuf, Vec<String>>,
}

impl Default for Record {
    fn default() -> Self {
        Self::of(&Files::new())
    }
}

impl Record {
    /// The record of `files`.
    pub fn of(files: &Files) -> Self {
        let lines = |(path, bytes): (&PathBuf, &Vec<u8>)| {
            let text = str::from_utf8(bytes).ok().filter(|_| !path.starts_with(CARRIED_FOLDER))?;
            Some((path.clone(), text.split('\n').map(str::to_owned).collect()))
        };
        Self {
            version: VERSION,
            files: files.iter().map(|(path, bytes)| (path.clone(), checksum(bytes))).collect(),
            bases: files.iter().filter_map(lines).collect(),
        }
    }

    /// Reads a record of any version so far, or says what is wrong with it.
    pub fn parse(bytes: &[u8]) -> Result<Self, String> {
        let damaged = |error: serde_json::Error| format!("this record is damaged ({error})");
        let value: serde_json::Value = serde_json::from_slice(bytes).map_err(damaged)?;
        if !value["version"].as_u64().is_some_and(|version| (1..=VERSION).contains(&version)) {
            let version = &value["version"];
            return Err(format!("this record has version {version}, and this cuport reads 1 to {VERSION}"));
        }
        let record: Self = serde_json::from_value(value).map_err(damaged)?;
        let stays_inside = |path: &Path| path.components().all(|part| matches!(part, Component::Normal(_)));
        match record.files.keys().find(|path| !stays_inside(path)) {
            Some(path) => Err(format!("this record names {}, which is outside the port", path.display())),
            None => Ok(Self { version: VERSION, ..record }),
        }
    }

    /// What cuport made of a file, if the record holds that unchanged.
    pub fn base(&self, path: &Path) -> Option<Vec<u8>> {
        let bytes = self.bases.get(path)?.join("\n").into_bytes();
        (self.files.get(path) == Some(&checksum(&bytes))).then_some(bytes)
    }

    /// Takes what another record says of a file.
    pub fn adopt(&mut self, other: &Record, path: &Path) {
        self.files.extend(other.files.get(path).map(|checksum| (path.to_owned(), checksum.clone())));
        self.bases.extend(other.bases.get(path).map(|lines| (path.to_owned(), lines.clone())));
    }

    /// The record as a file.
    pub fn to_bytes(&self) -> std::io::Result<Vec<u8>> {
        Ok((serde_json::to_string_pretty(self)? + "\n").into_bytes())
    }
}

/// 64-bit FNV-1a. It detects edits, not forgery.
pub fn checksum(bytes: &[u8]) -> String {
    let mut hasher = fnv::FnvHasher::default();
    hasher.write(bytes);
    format!("{:016x}", hasher.finish())
}
