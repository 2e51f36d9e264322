//! The stable code of each kind of error, and what to do about it. `docs/reference/errors.md` lists them.

use std::sync::LazyLock;

use regex_lite::Regex;

use crate::diagnostic::Diagnostic;

/// A kind of error. Its number never changes, and is never given to another kind.
#[derive(Debug, PartialEq, Eq)]
pub struct Code {
    /// Such as `E101`.
    pub number: &'static str,
    /// What the errors have in common.
    pub title: &'static str,
    /// What to do.
    pub remedy: &'static str,
    /// A message that holds one of these is of this kind, unless an earlier kind claims it.
    phrases: &'static [&'static str],
}

macro_rules! codes {
    ($($number:ident $name:ident $title:literal $phrases:tt $remedy:literal)*) => {
        impl Code {
            $(pub(crate) const $name: Code = Code { number: stringify!($number), title: $title, remedy: $remedy, phrases: &$phrases };)*
        }

        /// Every kind, in the order in which they claim a message.
        const CODES: &[Code] = &[$(Code::$name),*];
    };
}

codes! {
    E900 FAULT "fault in cuport" ["internal error", "please report it"]
        "report it with this input; --partial may port the rest"
    E501 CONFLICT "merge conflict" ["merge conflict"]
        "keep the lines that you want, and delete the markers"
    E502 OUT_OF_DATE "port out of date" ["drifted from its source", "no port here to check"]
        "run the same command without --check; --diff shows what it would do"
    E503 OUTPUT_FOLDER "unusable output folder" ["--out", "output folder", "cannot write the port"]
        "give --out a new or empty folder, or an earlier port"
    E301 CANNOT_STAY_CUDA "kernel cannot stay CUDA" ["cannot stay CUDA"]
        "port this kernel, or change it to take what it needs as plain pointers and numbers"
    E401 NO_COUNTERPART "Rust API without a counterpart" ["has no counterpart"]
        "replace this call with cuport's own API, or keep this code on cust and share buffers with it"
    E402 UNREADABLE_RUST "unreadable Rust" ["not valid Rust", "not a valid manifest"]
        "make the project build with cargo first"
    E003 NO_CLANG "no usable clang" ["CUPORT_CLANG"]
        "install clang 19 or later"
    E002 LIMIT "limit passed" ["the limit of", "nest more than", "nests more than", "too many errors", "nesting level"]
        "split the input; docs/limits.md lists the limits"
    E101 MISSING_HEADER "missing header" ["file not found"]
        "add its folder with -I, or port the rest with --partial; --keep-kernels serves if only kernels need it"
    E102 UNDECLARED "undeclared name" ["undeclared identifier", "unknown type name", "no template named", "in namespace '"]
        "declare it, and give it Rust under [api] in cuport.toml; or port the rest with --partial"
    E103 UNDEFINED "missing definition" ["no source file defines"]
        "add the source to the input, or give the function Rust under [api] in cuport.toml"
    E104 DEFINED_TWICE "defined twice" ["is defined twice"]
        "translate one program's folder, or list its sources in a compile_commands.json"
    E204 IN_DEVICE_CODE "unsupported in device code" ["in device code", "this is device code"]
        "rewrite this without it, or leave the kernel as CUDA with --keep-kernels"
    E203 ASSEMBLY "unsupported assembly" ["assembly"]
        "use an intrinsic, or leave the kernel as CUDA with --keep-kernels"
    E202 TYPE "unsupported type" ["the type `", "a field of this type", "packed struct"]
        "use another type, or port the rest with --partial"
    E201 LIBRARY_FACILITY "unsupported library facility" ["\n`"]
        "replace it, give it Rust under [api] in cuport.toml, or port the rest with --partial"
    E205 CONSTRUCT "unsupported construct" ["not supported"]
        "write this another way, or port the rest with --partial and this part by hand"
    E105 DOES_NOT_COMPILE "source does not compile" []
        "check that nvcc accepts it with these flags; if it does, --partial ports the rest"
    E001 INPUT "unusable input or setting" []
        "correct it and run again; `cuport help` lists the options"
}

impl Diagnostic {
    /// The kind of error that this is.
    pub fn code(&self) -> &'static Code {
        // The line break lets a phrase ask for the start of the message.
        let message = format!("\n{}", without_quotations(&self.message));
        let claims = |code: &&Code| match **code {
            Code::LIBRARY_FACILITY => {
                message.starts_with(code.phrases[0])
                    && message.contains("` is not supported")
                    && self.line > 0
            }
            Code::DOES_NOT_COMPILE => {
                self.line > 0 && self.file.extension().is_none_or(|it| it != "toml" && it != "json")
            }
            Code::ASSEMBLY | Code::CONSTRUCT if self.line == 0 => false,
            _ => code.phrases.iter().any(|phrase| message.contains(phrase)),
        };
        CODES.iter().find(claims).unwrap_or(&Code::INPUT)
    }

    pub(crate) fn is(&self, code: Code) -> bool {
        *self.code() == code
    }

    /// The first thing that the message quotes, such as a header or a function.
    pub fn subject(&self) -> Option<&str> {
        let quote = self.message.chars().find(|c| matches!(c, '`' | '\''))?;
        let mut parts = self.message.splitn(3, quote);
        parts.nth(1).filter(|_| parts.next().is_some())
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
            ("redefinition of 'assembly'", Code::DOES_NOT_COMPILE),
            ("'mesh--output.h' file not found", Code::MISSING_HEADER),
            ("the virtual base class `assembly_step` is not supported", Code::CONSTRUCT),
            ("`disassembly` is not supported", Code::LIBRARY_FACILITY),
            ("no member named 'x' in namespace 'std'", Code::UNDECLARED),
            ("a base's method is not supported in the class's body", Code::CONSTRUCT),
        ];
        for (message, code) in cases {
            assert_eq!(
                *Diagnostic { line: 1, ..Diagnostic::about("a.cu", message) }.code(),
                code,
                "{message}"
            );
        }
    }

    #[test]
    fn the_manual_lists_every_code() {
        let manual = include_str!("../../docs/reference/errors.md");
        for Code { number, title, .. } in CODES {
            assert!(manual.contains(&format!("| {number} | {title} |")), "{number}");
        }
    }
}
