//! Leaves out of our headers the functions that a project never names.
//!
//! clang prints every declaration for every source, and most of a small source's tree would be ours.
//! All overloads of a name stay or go together, so no call can resolve differently. What this file
//! does not recognise as a function stays.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::ops::Range;

use super::vocabulary::{Vocabulary, includes, words};

/// Names that the language or clang calls unasked, and words before a `(` that name no function.
const IMPLIED: &str = "begin end get cudaConfigureCall __cudaPushCallConfiguration operator void decltype \
    __attribute__ alignas noexcept explicit requires sizeof static_assert";

/// Headers that stay or go whole, with how the words start that need them. The front end builds the
/// names of the PTX functions from the text of an `asm`.
const FAMILIES: &[(&str, &[&str])] = &[
    ("bits/allocator.h", &["allocat"]),
    ("bits/bind.h", &["bind", "placeholders", "mem_fn", "not_fn"]),
    ("bits/byte_operators.h", &["to_integer"]),
    ("bits/char_traits.h", &["char_traits", "traits_type"]),
    ("bits/distributions.h", DISTRIBUTIONS),
    ("bits/exception_pointer.h", &["exception_ptr", "current_exception", "future"]),
    ("bits/locks.h", &["recursive_mutex", "scoped_lock", "once_flag"]),
    (
        "bits/more_operators.h",
        &["modulus", "logical_", "bit_", "negate", "unary_function", "binary_function"],
    ),
    ("bits/more_traits.h", RARE_TRAITS),
    ("bits/move_iterator.h", &["move_iterator", "make_move_iterator"]),
    ("bits/weak_ptr.h", &["weak_ptr", "enable_shared_from_this"]),
    (
        "cuda/cub/detail/threads.h",
        &["ThreadLoad", "ThreadStore", "BlockHistogram", "Cache", "LOAD_", "STORE_"],
    ),
    (
        "cuda/cuda_launch_config.h",
        &["cudaLaunchKernelEx", "cudaLaunchConfig", "cudaLaunchAttr", "cudaGridDep", "cudaTrigger"],
    ),
    ("cuda/device_dpx_functions.h", &["__vi"]),
    ("cuda/device_ordered_atomics.h", &["__nv_", "__NV_"]),
    ("cuda/device_ptx_functions.h", &["asm", "__asm"]),
    ("cuda/small_floats/ptx.h", &["asm", "__asm"]),
    ("cuda/texture_fetch_functions.h", &["tex1", "tex2", "tex3"]),
    ("cuda/texture_types.h", TEXTURE_WORDS),
];
/// The same for those that other headers may need too.
const SHARED_FAMILIES: &[(&str, &[&str])] = &[
    ("bits/limits_of_numbers.h", &["numeric_limits"]),
    ("bits/backwards.h", &["reverse_iterator", "rbegin", "crend"]),
];
const DISTRIBUTIONS: &[&str] = &[
    "binomial_d",
    "cauchy_d",
    "chi_squared_d",
    "discrete_d",
    "extreme_value_d",
    "gamma_d",
    "geometric_d",
    "poisson_d",
    "student_t_d",
    "weibull_d",
];
const RARE_TRAITS: &[&str] = &[
    "add_const",
    "add_lvalue",
    "add_rvalue",
    "aligned_storage_t",
    "alignment_of_v",
    "has_virtual_",
    "is_aggregate",
    "is_final",
    "is_null_pointer",
    "is_trivially_co",
    "is_trivially_def",
    "is_trivially_m",
    "conjunction",
    "disjunction",
    "extent",
    "is_abstract",
    "is_constructible_v",
    "is_copy_",
    "is_destructible",
    "is_empty",
    "is_function",
    "is_invocable",
    "is_lvalue",
    "is_member",
    "is_move_",
    "is_nothrow_",
    "is_object",
    "is_polymorphic",
    "is_rvalue",
    "is_union",
    "is_volatile",
    "negation",
    "remove_cvref",
];
const TEXTURE_WORDS: &[&str] =
    &["tex1", "tex2", "tex3", "texture", "cudaTexture", "cudaArray", "cudaChannel"];

/// Headers whose macros with a first parameter `name` declare only functions whose names contain it.
const TABLES: [&str; 5] = ["bits/errors.h", MATH_TABLE, "cuda/device_", "string", "type_traits"];

const MATH_TABLE: &str = "bits/math_table.h";

/// Each use of this macro declares the vector types `name1` to `name4`, and their `make_` functions.
const VECTORS: &str = "__VECTORS(";

/// What keeps a declaration in.
#[derive(Debug, PartialEq)]
enum Need<'a> {
    Word(&'a str),
    /// A word that contains one of these.
    Parts(Vec<&'a str>),
    /// One of these, or its `float` form.
    Math(Vec<&'a str>),
    /// A word that contains this and then a digit.
    Vectors(&'a str),
    /// A macro's definition always stays, but what it names is needed only if the macro is.
    Macro(&'a str),
}

/// The text of each header that changes, by its path.
pub fn pruned<'a>(headers: &BTreeMap<&'a str, &str>, vocabulary: &Vocabulary) -> BTreeMap<&'a str, String> {
    let mut reached = reached(headers, vocabulary);
    let mut result = BTreeMap::new();
    for &(path, starts) in FAMILIES {
        let is_needed =
            vocabulary.words.iter().any(|word| starts.iter().any(|start| word.starts_with(start)));
        if !is_needed && reached.remove(path) {
            result.insert(path, String::new());
        }
    }
    for &(path, parts) in SHARED_FAMILIES {
        let others = reached.iter().filter(|other| **other != path).map(|other| headers[other]);
        let mut texts = others.chain(vocabulary.words.iter().map(String::as_str));
        let is_needed = texts.any(|text| parts.iter().any(|part| text.contains(part)));
        if !is_needed && reached.remove(path) {
            result.insert(path, String::new());
        }
    }
    let code: BTreeMap<&str, Vec<String>> =
        reached.iter().map(|&path| (path, code_lines(headers[path]))).collect();
    let table_macros: HashSet<&str> = code.values().flatten().filter_map(|line| table_macro(line)).collect();

    let mut used: HashSet<&str> = vocabulary.words.iter().map(String::as_str).chain(words(IMPLIED)).collect();
    used.extend(vocabulary.words.iter().filter_map(|word| word.strip_prefix("__builtin_")));
    let mut unused = Vec::new();
    for (&path, lines) in &code {
        let is_table = TABLES.iter().any(|prefix| path.starts_with(prefix));
        for (range, need) in pieces(lines, &|name| is_table && table_macros.contains(name)) {
            match need.filter(|_| FAMILIES.iter().all(|family| family.0 != path)) {
                Some(Need::Parts(names)) if path == MATH_TABLE => {
                    unused.push((path, range, Need::Math(names)))
                }
                Some(need) => unused.push((path, range, need)),
                None => used.extend(lines[range].iter().flat_map(|line| words(line))),
            }
        }
    }
    loop {
        let all_words = used.iter().copied().collect::<Vec<_>>().join(" ");
        let is_needed = |need: &Need| match *need {
            Need::Word(name) | Need::Macro(name) => used.contains(name) || name.starts_with("__cuport"),
            // The textures' header pastes the names together.
            Need::Vectors(name) => {
                used.contains("__TEXELS")
                    || (1..=4).any(|count| all_words.contains(&format!("{name}{count}")))
            }
            Need::Math(ref names) => {
                names.iter().any(|name| used.contains(name) || used.contains(&*format!("{name}f")))
            }
            Need::Parts(ref parts) => parts.iter().any(|part| all_words.contains(part)),
        };
        let needed: Vec<_> = unused.extract_if(.., |(_, _, need)| is_needed(need)).collect();
        if needed.is_empty() {
            break;
        }
        for (path, range, _) in needed {
            used.extend(code[path][range].iter().flat_map(|line| words(line)));
        }
    }

    unused.retain(|(_, _, need)| !matches!(need, Need::Macro(_)));
    let dropped: HashSet<(&str, usize)> =
        unused.into_iter().flat_map(|(path, range, _)| range.map(move |line| (path, line))).collect();
    for path in reached {
        let lines = headers[path].lines().enumerate();
        let kept = lines.flat_map(|(at, line)| [if dropped.contains(&(path, at)) { "" } else { line }, "\n"]);
        result.insert(path, kept.collect());
    }
    result
}

fn reached<'a>(headers: &BTreeMap<&'a str, &str>, vocabulary: &Vocabulary) -> BTreeSet<&'a str> {
    let mut pending: Vec<&str> =
        vocabulary.included.iter().map(String::as_str).chain(["prelude.h", super::UNDECLARED]).collect();
    let mut reached = BTreeSet::new();
    while let Some(name) = pending.pop() {
        let found = headers.get_key_value(name).or_else(|| headers.get_key_value(&*format!("cuda/{name}")));
        if let Some((_, text)) = found.filter(|(path, _)| reached.insert(**path)) {
            pending.extend(includes(text));
        }
    }
    reached
}

/// The lines without literals and comments. A line that shares a comment with another ends in `#`,
/// which keeps it like a directive.
fn code_lines(text: &str) -> Vec<String> {
    let mut is_in_comment = false;
    let code_of = |line: &str| {
        let (mut code, mut rest, was_in_comment) = (String::new(), line, is_in_comment);
        while !rest.is_empty() {
            let mut characters = rest.chars();
            if is_in_comment {
                let after = rest.split_once("*/").map(|(_, after)| after);
                (is_in_comment, rest) = (after.is_none(), after.unwrap_or_default());
            } else if rest.starts_with("//") {
                break;
            } else if let Some(after) = rest.strip_prefix("/*") {
                (is_in_comment, rest) = (true, after);
            } else if let Some(first) = characters.next() {
                if first == '"' || first == '\'' {
                    while characters.find(|&it| it == first || it == '\\') == Some('\\') {
                        characters.next();
                    }
                } else {
                    code.push(first);
                }
                rest = characters.as_str();
            }
        }
        let is_shared = (was_in_comment || is_in_comment) && !code.trim().is_empty();
        format!("{}{}", code.trim(), if is_shared { "#" } else { "" })
    };
    text.lines().map(code_of).collect()
}

fn table_macro(line: &str) -> Option<&str> {
    let (name, parameters) = line.strip_prefix("#define ")?.split_once('(')?;
    (words(parameters).next() == Some("name")).then_some(name)
}

/// Splits a header into functions, rows of tables, and single lines that always stay.
fn pieces<'a>(lines: &'a [String], is_row: &dyn Fn(&str) -> bool) -> Vec<(Range<usize>, Option<Need<'a>>)> {
    let (mut pieces, mut at, mut starts_declaration) = (Vec::new(), 0, true);
    while let Some(line) = lines.get(at) {
        let is_directive = line.starts_with('#') || at > 0 && lines[at - 1].ends_with('\\');
        let piece = (starts_declaration && !is_directive && !line.is_empty())
            .then(|| row(line, is_row).map(|need| (1, Some(need))).or_else(|| function(&lines[at..])));
        let (length, need) = piece.flatten().or_else(|| definition(&lines[at..])).unwrap_or((1, None));
        if !is_directive && !line.is_empty() {
            let last = &lines[at + length - 1];
            starts_declaration = is_macro_use(line) || last.ends_with([';', '{', '}', ':']);
        }
        pieces.push((at..at + length, need));
        at += length;
    }
    pieces
}

/// Such a line declares whole things, or opens or closes a block of them.
fn is_macro_use(line: &str) -> bool {
    is_our_macro(line) && (line.ends_with(')') || line.ends_with("_DECLS"))
}

fn is_our_macro(text: &str) -> bool {
    text.strip_prefix("__").is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_uppercase()))
}

fn row<'a>(mut line: &'a str, is_row: &dyn Fn(&str) -> bool) -> Option<Need<'a>> {
    if let Some(arguments) = line.strip_prefix(VECTORS) {
        return words(arguments).next().map(Need::Vectors);
    }
    let mut parts = Vec::new();
    while !line.is_empty() {
        let (_, arguments) = line.split_once('(').filter(|(name, _)| is_row(name))?;
        parts.push(words(arguments).next()?);
        line = after_parentheses(arguments)?.trim_start();
    }
    Some(Need::Parts(parts))
}

fn definition(lines: &[String]) -> Option<(usize, Option<Need<'_>>)> {
    let name = words(lines[0].strip_prefix("#define ")?).next()?;
    Some((1 + lines.iter().position(|line| !line.ends_with('\\'))?, Some(Need::Macro(name))))
}

/// What follows the `)` that closes a `(` just before the text.
fn after_parentheses(text: &str) -> Option<&str> {
    let mut depth = 1;
    let close = text.find(|character| {
        depth += i32::from(character == '(') - i32::from(character == ')');
        depth == 0
    })?;
    Some(&text[close + 1..])
}

/// The number of lines of the function that starts here, and its name if it is plain and has the lines to itself.
fn function(lines: &[String]) -> Option<(usize, Option<Need<'_>>)> {
    let name = function_name(lines).filter(|_| !is_macro_use(&lines[0]))?;
    let (mut depth, mut is_alone) = (0, true);
    for (index, line) in lines.iter().enumerate() {
        is_alone &= !line.contains('#') && !line.contains("virtual") && !line.contains("override");
        for (at, character) in line.char_indices() {
            depth += i32::from("({".contains(character)) - i32::from(")}".contains(character));
            let is_end = depth == 0 && ";}".contains(character);
            if is_end && at + 1 == line.len() {
                return Some((index + 1, is_alone.then_some(Need::Word(name))));
            }
            is_alone &= !is_end && depth >= 0;
        }
    }
    None
}

/// The word before the parameters, if a result type stands before it.
fn function_name(lines: &[String]) -> Option<&str> {
    let (mut angles, mut has_result) = (0, false);
    for mut rest in lines.iter().map(String::as_str) {
        while let Some(first) = rest.chars().next() {
            let length = rest.find(|c: char| !c.is_ascii_alphanumeric() && c != '_').unwrap_or(rest.len());
            let (token, after) = rest.split_at(length.max(first.len_utf8()));
            rest = after;
            match token {
                "RUST" | "RUST_VALUE" => rest = after_parentheses(rest.strip_prefix('(')?)?,
                "<" => angles += 1,
                ">" => angles -= 1,
                "{" | "}" | ";" | "#" => return None,
                _ if angles > 0 || token == " " || token == "template" => {}
                "operator" => return Some(token),
                "=" | "(" | "class" | "typedef" | "using" => return None,
                "struct" if rest.contains('{') => return None,
                _ if length > 0 && rest.starts_with('(') => {
                    return (has_result && !is_our_macro(token)).then_some(token);
                }
                _ => has_result = true,
            }
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    fn kept(header: &str, used: &str) -> String {
        let vocabulary =
            Vocabulary { words: words(used).map(String::from).collect(), ..Vocabulary::default() };
        let headers = BTreeMap::from([("prelude.h", "#include <device_x.h>"), ("cuda/device_x.h", header)]);
        pruned(&headers, &vocabulary)["cuda/device_x.h"].split_whitespace().collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn a_function_stays_if_the_program_or_another_that_stays_names_it() {
        let header = "RUST(\"a(;\")\nint a(int);\nint b(int);\ntemplate <class T = int> T c(T x) {\n  return b(x);\n}\n";
        assert_eq!(kept(header, ""), "");
        assert_eq!(kept(header, "a"), "RUST(\"a(;\") int a(int);");
        assert_eq!(kept(header, "c"), "int b(int); template <class T = int> T c(T x) { return b(x); }");
    }

    #[test]
    fn a_row_stays_if_a_word_contains_its_name() {
        let header = "#define __ROW(name) int name##f();\n__ROW(sqrt)\n__ROW(cbrt)\n";
        assert_eq!(kept(header, "sqrtf"), "#define __ROW(name) int name##f(); __ROW(sqrt)");
    }

    #[test]
    fn what_is_not_plainly_one_function_stays() {
        for header in [
            "int a(); int b();",
            "typedef int (*a)(int);",
            "const int a = b(1);",
            "struct s { s(); };",
            "bool operator<(s, s);",
            "virtual int a();",
            "static_assert(true);",
            "__BEGIN_DECLS",
            "template <int> __MACRO(a, b) int c();",
        ] {
            assert_eq!(kept(header, ""), header);
        }
    }
}
