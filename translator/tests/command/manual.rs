//! The manual's links lead somewhere, and its Rust is among the doctests.

use std::fs::read_to_string;
use std::path::{Path, PathBuf};

use regex_lite::Regex;

use crate::support::repository;

fn pages() -> impl Iterator<Item = PathBuf> {
    let entries = walkdir::WalkDir::new(repository().join("docs")).into_iter();
    let paths = entries.map(|entry| entry.unwrap().into_path()).chain([repository().join("README.md")]);
    paths.filter(|path| path.extension().is_some_and(|it| it == "md"))
}

/// A page without its blocks of code.
fn prose(page: &Path) -> String {
    read_to_string(page).unwrap().split("```").step_by(2).collect()
}

fn has_anchor(page: &Path, anchor: &str) -> bool {
    let is_dropped = |c: char| !c.is_alphanumeric() && !" -_".contains(c);
    let slug = |heading: &str| heading.replace(is_dropped, "").trim().replace(' ', "-").to_lowercase();
    prose(page).lines().any(|line| line.starts_with('#') && slug(line) == anchor)
}

#[test]
fn every_link_has_its_file_and_heading() {
    let (links, mut broken) = (Regex::new(r"`[^`\n]*`|\]\(([^):]*)\)").unwrap(), Vec::new());
    for page in pages() {
        for link in links.captures_iter(&prose(&page)).filter_map(|found| found.get(1)) {
            let (file, anchor) = link.as_str().split_once('#').unwrap_or((link.as_str(), ""));
            let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            if !target.exists() || !anchor.is_empty() && !has_anchor(&target, anchor) {
                broken.push(format!("{}: {}", page.display(), link.as_str()));
            }
        }
    }
    assert!(broken.is_empty(), "{broken:#?}");
}

#[test]
fn every_page_with_rust_is_compiled() {
    let hosts = ["tests/src/lib.rs", "translator/src/lib.rs"];
    let doctests = hosts.map(|path| read_to_string(repository().join(path)).unwrap()).concat();
    for page in pages().filter(|page| read_to_string(page).unwrap().contains("```rust\n")) {
        let name = page.strip_prefix(repository()).unwrap().display();
        assert!(doctests.contains(&format!("{name}\"")), "add {name} to tests/src/lib.rs");
    }
}
