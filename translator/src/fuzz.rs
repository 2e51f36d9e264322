//! Property tests of the parsers that we wrote: whatever the text, they end, and never with a panic.
//!
//! The seed is fixed. `PROPTEST_CASES` and `PROPTEST_RNG_SEED` make a longer or another search.

use std::path::{Component, Path};

use cuport_clib::c::scan::{Target, scan_text};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::config::Config;
use crate::files::{CONFIG_NAME, RECORD_NAME};
use crate::lexer;
use crate::outline::Outline;
use crate::output::{Destination, Files, Port};
use crate::project::Flags;

pub fn seeded() -> ProptestConfig {
    let mut config = ProptestConfig { failure_persistence: None, ..ProptestConfig::default() };
    if config.rng_seed == RngSeed::Random {
        config.rng_seed = RngSeed::Fixed(1);
    }
    config
}

/// Text that is mostly these pieces, which `|` separates, since random bytes get nowhere in a parser.
pub fn text_of(pieces: &'static str, most: usize) -> impl Strategy<Value = String> {
    let piece = prop::sample::select(Vec::from_iter(pieces.split('|'))).prop_map(String::from);
    let piece = prop_oneof![20 => piece, 1 => any::<char>().prop_map(String::from)];
    prop::collection::vec(piece, 0..most).prop_map(|pieces| pieces.concat())
}

/// A valid text with a few of its parts cut out, doubled or replaced.
fn damaged(valid: &'static str, pieces: &'static str) -> impl Strategy<Value = Vec<u8>> {
    let edit = (any::<prop::sample::Index>(), 0..12_usize, 0..3_usize, text_of(pieces, 3));
    prop::collection::vec(edit, 1..4).prop_map(move |edits| {
        let mut text = valid.as_bytes().to_vec();
        for (at, length, copies, added) in edits {
            let start = at.index(text.len() + 1);
            let part = start..text.len().min(start + length);
            let replacement = [text[part.clone()].repeat(copies), added.into_bytes()].concat();
            text.splice(part, replacement);
        }
        text
    })
}

const FLAGS: &str = "-D|-U|-I|-isystem|-include|-std|-x|-arch|-gencode|-Xcompiler|--options-file|@|--fmad|-O|-Werror|\
    --default-stream|-|--|=|,|\\,|\"|'|(|)| | | |A|é|c++17|sm_|compute_|99999999999|true|cu|absent";
const FORMAT: &str = "%|%|%|%%|-|+|#|0| |1|40|*|.|$|2$|hh|l|ll|z|L|d|i|u|x|o|f|e|g|a|c|s|p|n|[|]|^|a-z|m|é";
const NUMERALS: &str = "0|1|9|0x|e|p|E|+|-|.| |\n|inf|nan|(|)|a|99999999999999999999|e-5000|e5000";
const CPP: &str = "{|}|(|)|[|]|<|>|;|,|=|:|::|\n|\n| |\\\n|\\|\"|'|R\"(|)\"|R\"x|/*|*/|//|#|#if 0|#else|#endif|#define |\
    #include |namespace |struct |template|typedef |using |operator|extern \"C\"|__global__ |f|x|1e+|\\x|\\u12|\\777|~";
const JSON: &str = "{|}|[|]|,|:|\"|1|-1|null|../|/|.|\\u0000|\\n|\"\":\"\",|\"a\":[],";
const RECORD: &str = r#"{"version":2,"files":{"a":"0","src/b":"1"},"bases":{"a":["x",""],"src/b":[]}}"#;
const TOML: &str = "\n|=|[|]|\"|'|#|.|,|$|$0|(|{|é|true|nan|\\u0000|\\n|[api]\n|out";
const SETTINGS: &str = "out = \"o\"\nflags = [\"-DA\"]\nkeep-kernels = [\"k\"]\n[names]\nf = \"g\"\n\
    [api]\nh = \"i32::min($0, $1)\"\n[verify]\nmasks = ['\\d+']\ntolerance = 1e-3\n";

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn flags_reach_clang_only_as_macros(line in text_of(FLAGS, 12)) {
        let mut flags = Flags::default();
        let outcome = flags.apply(&Vec::from_iter(line.split(' ').map(String::from)), Path::new("/absent"));
        prop_assert!(outcome.err().is_none_or(|causes| !causes.is_empty()));
        prop_assert!(flags.macros.iter().all(|it| it.len() > 2 && (it.starts_with("-D") || it.starts_with("-U"))));
    }

    #[test]
    fn printf_keeps_the_text_before_any_format(format in text_of(FORMAT, 10), whole: i16, real: f64) {
        let arguments = [i32::from(whole).into(), real.into(), "text".into()];
        // `%s` of a number is a fault in C too.
        let arguments = if format.contains('s') { &arguments[2..] } else { &arguments[..] };
        let printed = cuport::printf::format(format!("kept{format}").as_bytes(), arguments);
        prop_assert!(printed.starts_with(b"kept"));
    }

    #[test]
    fn scanf_counts_no_more_than_it_stores(format in text_of(FORMAT, 10), input in text_of(NUMERALS, 10)) {
        struct Stored(bool);
        impl Target for Stored {
            fn store(&mut self, _: &[u8]) {
                self.0 = true;
            }
        }
        let mut stored = [const { Stored(false) }; 10];
        let count = scan_text(&*input, &*format, &mut stored.each_mut().map(|it| it as &mut dyn Target));
        prop_assert!((-1..=stored.iter().filter(|it| it.0).count() as i32).contains(&count));
    }

    #[test]
    fn tokens_and_items_lie_in_order_inside_the_source(text in text_of(CPP, 40)) {
        let mut end = 0;
        for token in lexer::tokens(text.as_bytes(), 0) {
            prop_assert!(end <= token.start && token.start < token.end && token.end <= text.len());
            if token.kind == lexer::TokenKind::String {
                lexer::unescape(&text.as_bytes()[token.start..token.end]);
            }
            end = token.end;
        }
        let outline = Outline::of(text.into_bytes());
        for item in &outline.items {
            let (first, last) = outline.lines(item);
            prop_assert!(first <= last, "{}", outline.text_of(item));
        }
    }

    #[test]
    fn a_damaged_record_changes_nothing_outside_the_port_and_loses_no_edit(record in damaged(RECORD, JSON)) {
        let folder = tempfile::tempdir()?;
        std::fs::write(folder.path().join(RECORD_NAME), record)?;
        std::fs::write(folder.path().join("a"), "my edit\n")?;
        let port = Port { files: [("a".into(), b"new\n".into())].into(), ..Port::default() };
        let plan = Destination::open(folder.path()).ok().and_then(|it| it.plan(&port, &Files::new()).ok());
        for change in plan.iter().flat_map(|plan| &plan.changes) {
            prop_assert!(change.path.components().all(|part| matches!(part, Component::Normal(_))));
            prop_assert!(change.after.as_ref().is_some_and(|text| String::from_utf8_lossy(text).contains("my edit")));
        }
    }

    #[test]
    fn damaged_settings_are_read_or_their_fault_is_located(settings in damaged(SETTINGS, TOML)) {
        let folder = tempfile::tempdir()?;
        std::fs::write(folder.path().join(CONFIG_NAME), settings)?;
        if let Err(error) = Config::of(folder.path()) {
            prop_assert!(error.file.ends_with(CONFIG_NAME) && error.code != crate::Code::Fault);
            prop_assert!(error.line > 0 || error.message.contains("line"));
        }
    }
}
