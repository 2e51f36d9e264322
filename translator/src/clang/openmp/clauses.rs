//! The C that stands for a directive: loops over the threads, and scopes for their own variables.

use std::collections::BTreeMap;

use super::directives::{Directive, Scanned};

/// The loops for a region, or the clause that they cannot follow.
pub fn team(region: &Directive, may_be_c: bool) -> Result<String, &str> {
    let mut size = region.clause("num_threads").map_or("__omp_max_threads()".into(), |size| size.join(" "));
    let mut scopes = String::new();
    for (name, inside) in &region.clauses {
        let unsupported = Err(name.as_str());
        let (first, rest) = match &inside[..] {
            [first, colon, rest @ ..] if colon == ":" => (first.as_str(), rest),
            all => ("", all),
        };
        match (name.as_str(), first) {
            ("num_threads" | "shared" | "proc_bind", _) => {}
            ("default", _) if rest == ["shared"] || rest == ["none"] => {}
            ("if", "" | "parallel") => size = format!("({}) ? ({size}) : 1", rest.join(" ")),
            _ => {
                for variable in rest.split(|token| token == ",") {
                    let [variable] = variable else { return unsupported };
                    let Some(scope) = own_copy(name, first, variable, may_be_c) else { return unsupported };
                    scopes += &scope;
                }
            }
        }
    }
    Ok(of_size(&size) + &scopes)
}

/// The loop for a team whose size is this expression.
pub fn of_size(size: &str) -> String {
    format!("for (__omp_fork({size}); __omp_next_thread();) ")
}

/// The scopes for a directive that one thread runs. Only a variable that the function goes on to read needs one.
pub fn own_copies(file: &Scanned, directive: &Directive, may_be_c: bool) -> String {
    let inside = &file.code[directive.statement.clone()];
    let after = &file.code[directive.statement.end..directive.function_end];
    let lists = |name: &str, x: &String| directive.clauses.iter().any(|it| it.0 == name && it.1.contains(x));
    let is_read_next = |x: &String| {
        let mut onwards = after.iter().skip_while(|token| *token != x);
        onwards.next().is_some() && onwards.next().is_none_or(|token| token != "=")
    };
    let listed = directive.clauses.iter().filter(|it| it.0 == "private" || it.0 == "firstprivate");
    let mut own: BTreeMap<&String, &str> =
        listed.flat_map(|(clause, inside)| inside.iter().map(move |x| (x, clause.as_str()))).collect();
    if let [keyword, _, counter, equals, ..] = inside
        && (keyword == "for" && equals == "=")
        && (directive.name == "for" || directive.clause("for").is_some())
    {
        own.insert(counter, "private");
    }
    own.retain(|x, _| *x != "," && is_read_next(x) && !lists("lastprivate", x) && !lists("linear", x));
    // Most such variables are only read, and an array could not be copied.
    own.retain(|x, clause| *clause == "private" || is_assigned(x, inside));
    own.into_iter().filter_map(|(x, clause)| own_copy(clause, "", x, may_be_c)).collect()
}

fn is_assigned(x: &str, code: &[String]) -> bool {
    let words: Vec<&str> =
        ["", ""].into_iter().chain(code.iter().map(String::as_str)).chain(["", ""]).collect();
    words.windows(5).filter(|around| around[2] == x).any(|around| match around {
        [_, "*" | "." | "->", ..] | [.., "[", _] => false,
        ["+", "+", ..] | ["-", "-", ..] | [.., "+", "+"] | [.., "-", "-"] | [.., "=", _] => true,
        [.., operator, "="] => ["+", "-", "*", "/", "%", "&", "|", "^", "<<", ">>"].contains(operator),
        _ => false,
    })
}

/// What gives the next statement a variable of its own in place of `x`. Only the start of a statement can be written.
fn own_copy(clause: &str, operator: &str, x: &str, may_be_c: bool) -> Option<String> {
    let outer = format!("outer_{x}");
    let combined = |value: String| format!("*{outer} = {value}, ");
    let (start, end) = match (clause, operator) {
        ("private", "") if !may_be_c => {
            return Some(format!("if constexpr (__typeof__({x}) {x}; false); else "));
        }
        ("private", "") => (String::new(), String::new()),
        ("firstprivate", "") => (format!(" = *{outer}"), String::new()),
        ("reduction", "+" | "-") => (" = 0".into(), combined(format!("*{outer} + {x}"))),
        ("reduction", "^" | "|" | "||") => (" = 0".into(), combined(format!("*{outer} {operator} {x}"))),
        ("reduction", "*" | "&&") => (" = 1".into(), combined(format!("*{outer} {operator} {x}"))),
        ("reduction", "&") => (" = ~0".into(), combined(format!("*{outer} & {x}"))),
        // The best so far serves as well as the type's limit.
        ("reduction", "min" | "max") => {
            let beats = if operator == "min" { '<' } else { '>' };
            (format!(" = *{outer}"), combined(format!("{x} {beats} *{outer} ? {x} : *{outer}")))
        }
        _ => return None,
    };
    Some(format!("for (__typeof__({x}) *{outer} = &{x}, {x}{start}; {outer}; {end}{outer} = 0) "))
}
