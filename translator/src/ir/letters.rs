//! The letters of a C++ name that its Rust name can keep.

/// The name with `_` for every other character.
///
/// Beside ASCII these are the everyday letters of a few scripts. rustc normalises identifiers, and it changes none of these
/// in either case, so names that differ here differ for it too.
pub fn letters(name: &str) -> String {
    let kept = |c: char| match c {
        'µ' => 'μ',
        'İ' | 'Ĳ' | 'ĳ' | 'Ŀ' | 'ŀ' | 'ŉ' | 'ΐ' | 'ΰ' => '_',
        '\0'..='z' | 'À'..='ž' | 'Ά'..='ώ' | 'Ѐ'..='џ' if c.is_alphanumeric() => c,
        'ぁ'..='ゖ' | 'ァ'..='ヺ' | 'ー' | '一'..='鿿' | '가'..='힣' => c,
        _ => '_',
    };
    name.chars().map(kept).collect()
}

#[test]
fn each_kept_letter_makes_an_identifier_in_either_case() {
    for kept in ('\0'..='\u{ffff}').map(|c| letters(&format!("a{c}"))) {
        for name in [kept.to_lowercase(), kept.to_uppercase()] {
            assert!(
                name == letters(&name) && (name == "as" || syn::parse_str::<syn::Ident>(&name).is_ok()),
                "{name}"
            );
        }
    }
}
