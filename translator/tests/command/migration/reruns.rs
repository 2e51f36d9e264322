//! Translating into an earlier port that has been edited.

use super::assert_holds;
use crate::support::Scratch;

const SOURCE: &str = "#include <stdio.h>
void first() { printf(\"alpha\\n\"); }

void second() { printf(\"beta\\n\"); }

int main() { first(); second(); return 0; }
";
const AGAIN: &str = "translate p --out out --runtime RUNTIME";

fn ported() -> Scratch {
    let scratch = Scratch::with(&[("p/a.cu", SOURCE)]);
    scratch.cuport(AGAIN).expect(0, &[]);
    scratch
}

#[test]
fn edits_and_upstream_changes_are_merged_run_after_run() {
    let scratch = ported();
    scratch.replace("out/src/main.rs", "alpha", "mine");
    scratch.write("out/Cargo.toml", scratch.read("out/Cargo.toml") + "# mine\n");
    std::fs::remove_file(scratch.path("out/.gitignore")).unwrap();
    for (old, new) in [("beta", "gamma"), ("gamma", "delta")] {
        scratch.replace("p/a.cu", old, new);
        scratch.cuport(AGAIN).expect(0, &["out/src/main.rs: note: merged with your edits"]);
        assert_holds(&scratch.read("out/src/main.rs"), &["mine", new]);
    }
    assert!(scratch.read("out/Cargo.toml").ends_with("# mine\n") && !scratch.path("out/.gitignore").exists());
    let before = scratch.contents();
    scratch.cuport(AGAIN).expect(0, &["up to date"]);
    assert!(scratch.contents() == before);
}

#[test]
fn a_conflict_is_marked_and_reported_until_it_is_resolved() {
    let scratch = ported();
    scratch.replace("out/src/main.rs", "alpha", "mine");
    let resolved = scratch.read("out/src/main.rs");
    scratch.replace("p/a.cu", "alpha", "upstream");
    scratch.cuport(AGAIN).expect(4, &["out/src/main.rs:", "merge conflict", "[E501]"]);
    assert_holds(&scratch.read("out/src/main.rs"), &["<<<<<<< ours", "mine", "upstream", ">>>>>>> theirs"]);
    scratch.assert_refused("p --out out", &["still marked"]);

    scratch.write("out/src/main.rs", &resolved);
    scratch.cuport(AGAIN).expect(0, &[]);
    assert_eq!(scratch.read("out/src/main.rs"), resolved);
}

#[test]
fn an_edited_file_outlives_its_source_and_a_needed_one_comes_back() {
    let scratch = Scratch::with(&[("p/a.cu", SOURCE), ("p/extra.cu", "int seven() { return 7; }")]);
    scratch.cuport(AGAIN).expect(0, &[]);
    std::fs::remove_file(scratch.path("out/src/extra.rs")).unwrap();
    scratch.cuport(AGAIN).expect(0, &["written again"]);
    scratch.replace("out/src/extra.rs", "7", "8");
    std::fs::remove_file(scratch.path("p/extra.cu")).unwrap();
    scratch.cuport(AGAIN).expect(4, &["out/src/extra.rs: error: merge conflict: this file is no longer"]);
    assert_holds(&scratch.read("out/src/extra.rs"), &["8"]);
}

#[test]
fn a_record_of_version_1_opens_and_becomes_version_2() {
    let record =
        |scratch: &Scratch| scratch.read("out/.cuport-port.json").parse::<serde_json::Value>().unwrap();
    let edited_under_version_1 = || {
        let scratch = ported();
        let old = serde_json::json!({ "version": 1, "files": record(&scratch)["files"] });
        scratch.write("out/.cuport-port.json", old.to_string());
        scratch.replace("out/src/main.rs", "alpha", "mine");
        scratch
    };
    let scratch = edited_under_version_1();
    scratch.cuport(AGAIN).expect(0, &[]);
    assert_eq!(record(&scratch)["version"], 2);
    scratch.replace("p/a.cu", "beta", "gamma");
    scratch.cuport(AGAIN).expect(0, &["merged"]);
    assert_holds(&scratch.read("out/src/main.rs"), &["mine", "gamma"]);

    // Version 1 has no base to merge from.
    let scratch = edited_under_version_1();
    scratch.replace("p/a.cu", "beta", "gamma");
    scratch.cuport(AGAIN).expect(4, &["2 conflicts"]);
    assert_holds(&scratch.read("out/src/main.rs"), &["mine", "alpha", "beta", "gamma"]);
}

#[test]
fn check_and_diff_see_a_changed_source_and_write_nothing() {
    let scratch = ported();
    scratch.replace("out/src/main.rs", "alpha", "mine");
    scratch.cuport(&format!("{AGAIN} --check")).expect(0, &["up to date"]);
    scratch.replace("p/a.cu", "beta", "gamma");
    let before = scratch.contents();
    scratch.cuport(&format!("{AGAIN} --check")).expect(1, &["out/src/main.rs: error:", "[E502]", "2 errors"]);
    let diff = scratch.cuport(&format!("{AGAIN} --diff")).expect(0, &["+++ b/src/main.rs"]).stdout;
    assert!(diff.lines().any(|line| line.starts_with('+') && line.contains("gamma")), "{diff}");
    scratch.cuport("translate p --out absent --check").expect(1, &["[E502]"]);
    assert!(scratch.contents() == before);
}
