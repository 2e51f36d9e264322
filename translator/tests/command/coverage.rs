//! Writes `docs/coverage.md` from the syntax tree of all our headers, and checks that it is current.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;

use serde_json::Value;

use crate::support::{Scratch, repository};

const INTRODUCTION: &str = "# Coverage

Every function and class that the headers in `translator/headers/` declare, by header. Members, operators, macros and
constants are not listed. A name that is missing here is an error at the line that uses it.

- **Mapped**: it becomes a call of `cuport-clib` or a Rust expression. See [mappings](internals/mappings.md).
- **Ported**: it is C++ in the header, and is translated like the program's own code.
- **Refused**: it is declared, so that code which is never reached still parses. A use is an error.

A name whose overloads differ stands in the first of these that applies. To write this page again, run
`CUPORT_UPDATE_DOCS=1 cargo test -p cuport-translator --test command coverage`.
";

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Support {
    Mapped,
    Ported,
    Refused,
}

#[derive(Default)]
struct Census {
    /// clang names a file only where it differs from the last one that it named.
    file: String,
    /// By name: the best support among its declarations, and the first header that gives it.
    names: BTreeMap<String, (Support, String)>,
}

fn children(node: &Value) -> impl Iterator<Item = &Value> {
    node["inner"].as_array().into_iter().flatten()
}

fn support(node: &Value) -> Option<Support> {
    let has = |kind: &str| children(node).any(|child| child["kind"] == kind);
    match node["kind"].as_str()? {
        _ if node["isImplicit"] == true => None,
        "FunctionTemplateDecl" | "ClassTemplateDecl" => children(node).find_map(support),
        "FunctionDecl" | "CXXRecordDecl" if has("DeprecatedAttr") => Some(Support::Mapped),
        "FunctionDecl" => Some(if has("CompoundStmt") { Support::Ported } else { Support::Refused }),
        "CXXRecordDecl" if node["completeDefinition"] == true => Some(Support::Ported),
        _ => None,
    }
}

impl Census {
    /// Passes over a part of the tree in the order that clang wrote it.
    fn follow_files(&mut self, value: &Value) {
        match value {
            Value::Array(items) => items.iter().for_each(|item| self.follow_files(item)),
            Value::Object(members) => {
                if let Some(file) = members.get("file").and_then(Value::as_str) {
                    self.file = file.to_owned();
                }
                let parts =
                    ["loc", "range", "begin", "end", "spellingLoc", "expansionLoc", "array_filler", "inner"];
                parts.iter().filter_map(|part| members.get(*part)).for_each(|part| self.follow_files(part));
            }
            _ => {}
        }
    }

    fn add_members(&mut self, scope: &Value) {
        for node in children(scope) {
            self.follow_files(&node["loc"]);
            let header = self.file.split_once("/headers/").map(|(_, header)| header.to_owned());
            self.follow_files(&node["range"]);
            if node["kind"] == "NamespaceDecl" || node["kind"] == "LinkageSpecDecl" {
                self.add_members(node);
                continue;
            }
            self.follow_files(&node["inner"]);
            let (Some(header), Some(name), Some(support)) = (header, node["name"].as_str(), support(node))
            else {
                continue;
            };
            // Underscores start the headers' own helpers, but also CUDA's intrinsics.
            let is_helper = name.starts_with('_') && !header.starts_with("cuda/device_")
                || ["__cuport", "__ptx_", "operator", "<", "cudaConfigureCall", "declval"]
                    .iter()
                    .any(|start| name.starts_with(start));
            if !is_helper && self.names.get(name).is_none_or(|known| support < known.0) {
                self.names.insert(name.to_owned(), (support, header));
            }
        }
    }

    fn page(&self) -> String {
        let mut headers: BTreeMap<&str, BTreeMap<Support, Vec<&str>>> = BTreeMap::new();
        for (name, (support, header)) in &self.names {
            headers.entry(header).or_default().entry(*support).or_default().push(name);
        }
        let mut page = format!("{INTRODUCTION}\n| Header | Support | Names |\n|---|---|---|\n");
        for (header, groups) in headers {
            for (support, names) in groups {
                writeln!(page, "| `{header}` | {support:?} | `{}` |", names.join(" ")).unwrap();
            }
        }
        page
    }
}

#[test]
fn the_coverage_page_is_what_the_headers_say() {
    let root = repository().join("translator/headers");
    let files =
        walkdir::WalkDir::new(&root).into_iter().map(Result::unwrap).filter(|entry| entry.path().is_file());
    let public: BTreeSet<String> = files
        .map(|entry| entry.path().strip_prefix(&root).unwrap().display().to_string())
        .filter(|name| !name.starts_with("bits/"))
        .collect();
    let includes: String = public.iter().map(|name| format!("#include <{name}>\n")).collect();
    // A source that pastes tokens gets the whole headers.
    let scratch =
        Scratch::with(&[("all.cu", &format!("{includes}#define PASTE(a, b) a##b\nint main() {{}}\n"))]);
    scratch.translate("all.cu --out all --keep-ast trees", "");
    let tree = scratch.read("trees/all.cu.host.json");
    let mut reader = serde_json::Deserializer::from_str(&tree);
    reader.disable_recursion_limit();
    let mut census = Census::default();
    census.add_members(&reader.into_iter().next().unwrap().unwrap());

    let path = repository().join("docs/coverage.md");
    if std::env::var_os("CUPORT_UPDATE_DOCS").is_some() {
        std::fs::write(&path, census.page()).unwrap();
    }
    assert_eq!(census.names["cudaMalloc"].0, Support::Mapped);
    assert_eq!(census.names["accumulate"].0, Support::Ported);
    let is_current = std::fs::read_to_string(path).is_ok_and(|page| page == census.page());
    assert!(is_current, "docs/coverage.md is out of date: run this test with CUPORT_UPDATE_DOCS=1");
}
