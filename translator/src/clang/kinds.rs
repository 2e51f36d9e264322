//! The kinds of clang's errors, which come as text alone.

use std::sync::LazyLock;

use regex_lite::Regex;

use crate::codes::Code;
use crate::diagnostic::Diagnostic;

/// The first kind that has a phrase of the message is its kind.
const PHRASES: [(Code, &[&str]); 6] = [
    (Code::Limit, &["too many errors", "nesting level", "nested too deeply", "exceeded maximum depth"]),
    (Code::MissingHeader, &["file not found"]),
    (
        Code::Undeclared,
        &["undeclared identifier", "unknown type name", "no template named", "in namespace '"],
    ),
    (Code::InDeviceCode, &["in device code", "this is device code"]),
    (Code::Assembly, &["assembly"]),
    (Code::Construct, &["not supported"]),
];

pub fn of(error: &Diagnostic) -> Code {
    let message = without_quotations(&error.message);
    let found = PHRASES.iter().find(|(_, phrases)| phrases.iter().any(|phrase| message.contains(phrase)));
    match found.map(|(code, _)| *code) {
        // What has no line is about a flag.
        None | Some(Code::Assembly | Code::Construct) if error.line == 0 => Code::Input,
        found => found.unwrap_or(Code::DoesNotCompile),
    }
}

/// A message with nothing between its quotation marks, since the user's names must not decide its kind.
fn without_quotations(message: &str) -> String {
    static QUOTATION: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(`)[^`\n]*`|\B(')[^'\n]*'").expect("the pattern is valid"));
    QUOTATION.replace_all(message, "$1$1$2$2").into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quoted_names_do_not_decide_the_kind() {
        let cases = [
            ("redefinition of 'assembly'", Code::DoesNotCompile),
            ("'nesting level.h' file not found", Code::MissingHeader),
            ("no member named 'x' in namespace 'std'", Code::Undeclared),
            ("a base's method is not supported in the class's body", Code::Construct),
        ];
        for (message, code) in cases {
            assert_eq!(of(&Diagnostic { line: 1, ..Diagnostic::about("a.cu", message) }), code, "{message}");
        }
    }
}
