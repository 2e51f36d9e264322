//! Data flows one way through the translator: a module uses only those that the architecture page lists before it.

use std::collections::BTreeMap;
use std::fs::read_to_string;

use regex_lite::Regex;

use crate::support::repository;

/// The modules in the first column of the page's table, in order.
fn listed_modules() -> Vec<String> {
    let page = read_to_string(repository().join("docs/architecture.md")).unwrap();
    let rows = page.lines().skip_while(|line| !line.starts_with("| Module |"));
    let cells = rows.take_while(|line| line.starts_with('|')).filter_map(|row| row.split('|').nth(1));
    cells.flat_map(|cell| cell.split('`').skip(1).step_by(2)).map(String::from).collect()
}

#[test]
fn no_module_uses_a_later_one() {
    let (modules, sources) = (listed_modules(), repository().join("translator/src"));
    let position = |name: &str| modules.iter().position(|module| module == name);
    let paths = Regex::new(r"\bcrate::(\w+|\{[^}]*\})").unwrap();
    let entries = walkdir::WalkDir::new(&sources).into_iter().map(|entry| entry.unwrap().into_path());
    for file in entries.filter(|path| path.extension().is_some_and(|it| it == "rs")) {
        let top = file.strip_prefix(&sources).unwrap().iter().next().unwrap().to_str().unwrap();
        if ["lib.rs", "main.rs", "fuzz.rs"].contains(&top) {
            continue;
        }
        let own = position(top.trim_end_matches(".rs")).unwrap_or_else(|| panic!("the page lacks `{top}`"));
        for path in paths.captures_iter(&read_to_string(&file).unwrap()) {
            let mut names = path[1].split(|c: char| !c.is_alphanumeric() && c != '_');
            let later = names.find(|name| position(name) > Some(own));
            assert_eq!(later, None, "{} uses a later module", file.display());
        }
    }
}

/// The modules of `passes/` that a file in there names, by paths from the crate or from `super`.
fn passes_named(text: &str, depth: usize) -> Vec<String> {
    let text = text.split("#[cfg(test)]").next().unwrap();
    let start = format!(r"(?:crate::passes::|[^:]{})(\w+|\{{[^;]*\}})", "super::".repeat(depth));
    let (paths, first_names) = (Regex::new(&start).unwrap(), Regex::new(r"(?:^\{?|,)\s*(\w+)").unwrap());
    let names = |path: &str| Vec::from_iter(first_names.captures_iter(path).map(|name| name[1].to_owned()));
    paths.captures_iter(text).flat_map(|path| names(&path[1])).collect()
}

#[test]
fn the_passes_use_each_other_in_no_circle() {
    let (folder, mut used) = (repository().join("translator/src/passes"), BTreeMap::<_, Vec<_>>::new());
    for file in walkdir::WalkDir::new(&folder).into_iter().map(|entry| entry.unwrap().into_path()) {
        let path = file.strip_prefix(&folder).unwrap();
        let depth = path.iter().count() - usize::from(path.ends_with("mod.rs"));
        if file.is_file() && depth > 0 {
            let pass = path.iter().next().unwrap().to_str().unwrap().trim_end_matches(".rs");
            let others = passes_named(&read_to_string(&file).unwrap(), depth);
            used.entry(pass.to_owned()).or_default().extend(others.into_iter().filter(|it| it != pass));
        }
    }
    assert!(used["slices"].contains(&"placement".into()));
    while let Some(leaf) = used.keys().find(|it| used[*it].iter().all(|other| !used.contains_key(other))) {
        used.remove(&leaf.clone());
    }
    assert!(used.is_empty(), "these are in a circle, or use one: {used:?}");
}
