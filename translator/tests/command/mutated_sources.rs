//! Real sources with a few tokens changed are ported or refused, and never with a panic.
//!
//! `CUPORT_MUTATIONS=500` makes a longer search.

use std::fs;

use regex_lite::Regex;

use crate::support::{Scratch, repository, stderr};

/// What is replaced, and by what. Most changes leave valid C++, so that they get past clang.
const CHANGES: [(&str, &str); 6] = [
    (r"\b\d[\w.]*", "0|-1|64|2147483647|2147483648|4294967296|18446744073709551615ULL|(-2147483647-1)"),
    (r"\b\d[\w.]*", "(1/0)|(1<<31)|(1<<64)|'\\377'|1e400|0.5f|sizeof(int[0])"),
    (r"\b(int|float|double|char)\b", "int|float|double|char|unsigned|long long|bool|short|auto"),
    (r" [-+*/%<>] ", " + | - | * | / | % | << | >> | && | , | == "),
    (r#""[^"\n]*%[^"\n]*""#, r#""%"|"%*.*s%n"|"%9$d"|""|"%99999999999d"|"{%lls""#),
    (r"(?m);$", "; for (;;);|; exit(1);|; {}|; if (0)|; do ; while (0);"),
];

#[test]
fn mutated_sources_are_ported_or_refused() {
    let files = walkdir::WalkDir::new(repository().join("tests/programs")).sort_by_file_name().into_iter();
    let files = files.map(Result::unwrap).filter(|it| it.path().extension().is_some_and(|it| it == "cu"));
    // Those on C's headers alone are quick to parse.
    let slow_header = Regex::new(r#"#include ("|<\w+[>/])"#).unwrap();
    let sources = files.filter_map(|file| fs::read_to_string(file.path()).ok());
    let sources = Vec::from_iter(sources.filter(|text| text.len() < 6000 && !slow_header.is_match(text)));
    let (count, mut ported) = (std::env::var("CUPORT_MUTATIONS").map_or(10, |it| it.parse().unwrap()), 0);
    for seed in 0..count {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut text = random.choice(&sources).unwrap().clone();
        for _ in 0..random.usize(1..5) {
            let (pattern, others) = random.choice(CHANGES).unwrap();
            let places = Vec::from_iter(Regex::new(pattern).unwrap().find_iter(&text).map(|it| it.range()));
            if let Some(place) = random.choice(places) {
                text.replace_range(place, random.choice(Vec::from_iter(others.split('|'))).unwrap());
            }
        }
        let output = Scratch::with(&[("a.cu", &text)]).command("a.cu --out out --diff").output().unwrap();
        let said = stderr(&output);
        let is_refused =
            output.status.code() == Some(1) && said.contains("a.cu:") && !said.contains("[E900]");
        assert!(output.status.success() || is_refused, "seed {seed}:\n{text}\n{said}");
        ported += u64::from(output.status.success());
    }
    println!("{ported} of {count} mutations of {} sources were ported", sources.len());
    assert!(ported > 0, "no mutation got past clang");
}
