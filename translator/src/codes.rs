//! The stable code of each kind of error, and what to do about it. `docs/reference/errors.md` lists them.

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
    ($($number:ident $title:literal $phrases:tt $remedy:literal)*) => {
        /// Every kind, in the order in which they claim a message.
        pub const CODES: &[Code] =
            &[$(Code { number: stringify!($number), title: $title, remedy: $remedy, phrases: &$phrases }),*];
    };
}

codes! {
    E900 "fault in cuport" ["internal error", "please report it"]
        "report it with this input; --partial may port the rest"
    E501 "merge conflict" ["merge conflict"]
        "keep the lines that you want, and delete the markers"
    E502 "port out of date" ["drifted from its source"]
        "run the same command without --check; --diff shows what it would do"
    E503 "unusable output folder" ["--out", "output folder", "cannot write the port"]
        "give --out a new or empty folder, or an earlier port"
    E301 "kernel cannot stay CUDA" ["cannot stay CUDA"]
        "port this kernel, or change it to take what it needs as plain pointers and numbers"
    E401 "Rust API without a counterpart" ["has no counterpart"]
        "replace this call with cuport's own API, or keep this code on cust and share buffers with it"
    E402 "unreadable Rust" ["not valid Rust", "not a valid manifest"]
        "make the project build with cargo first"
    E003 "no usable clang" ["CUPORT_CLANG"]
        "install clang 19 or later"
    E002 "limit passed" ["the limit of", "nest more than", "nests more than", "too many errors", "nesting level"]
        "split the input; docs/limits.md lists the limits"
    E101 "missing header" ["file not found"]
        "add its folder with -I, or port the rest with --partial; --keep-kernels serves if only kernels need it"
    E102 "undeclared name" ["undeclared identifier", "unknown type name", "no template named", "in namespace '"]
        "declare it, and give it Rust under [api] in cuport.toml; or port the rest with --partial"
    E103 "missing definition" ["no source file defines"]
        "add the source to the input, or give the function Rust under [api] in cuport.toml"
    E104 "defined twice" ["is defined twice"]
        "translate one program's folder, or list its sources in a compile_commands.json"
    E204 "unsupported in device code" ["in device code", "this is device code"]
        "rewrite this without it, or leave the kernel as CUDA with --keep-kernels"
    E203 "unsupported assembly" ["assembly"]
        "use an intrinsic, or leave the kernel as CUDA with --keep-kernels"
    E202 "unsupported type" ["the type `", "a field of this type", "packed struct"]
        "use another type, or port the rest with --partial"
    E201 "unsupported library facility" ["\n`"]
        "replace it, give it Rust under [api] in cuport.toml, or port the rest with --partial"
    E205 "unsupported construct" ["not supported"]
        "write this another way, or port the rest with --partial and this part by hand"
    E105 "source does not compile" []
        "check that nvcc accepts it with these flags; if it does, --partial ports the rest"
    E001 "unusable input or setting" []
        "correct it and run again; `cuport help` lists the options"
}

impl Diagnostic {
    /// The kind of error that this is.
    pub fn code(&self) -> &'static Code {
        // The line break lets a phrase ask for the start of the message.
        let message = format!("\n{}", self.message);
        let claims = |code: &&Code| match code.number {
            "E201" => {
                message.starts_with(code.phrases[0])
                    && message.contains("` is not supported")
                    && self.line > 0
            }
            "E105" => self.line > 0 && self.file.extension().is_none_or(|it| it != "toml" && it != "json"),
            "E203" | "E205" if self.line == 0 => false,
            _ => code.phrases.iter().any(|phrase| message.contains(phrase)),
        };
        CODES.iter().find(claims).unwrap_or(&CODES[CODES.len() - 1])
    }

    pub(crate) fn is_over_a_limit(&self) -> bool {
        self.code().number == "E002"
    }

    /// The first thing that the message quotes, such as a header or a function.
    pub fn subject(&self) -> Option<&str> {
        let quote = self.message.chars().find(|c| matches!(c, '`' | '\''))?;
        let mut parts = self.message.splitn(3, quote);
        parts.nth(1).filter(|_| parts.next().is_some())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_manual_lists_every_code() {
        let manual = include_str!("../../docs/reference/errors.md");
        for Code { number, title, .. } in CODES {
            assert!(manual.contains(&format!("| {number} | {title} |")), "{number}");
        }
    }
}
