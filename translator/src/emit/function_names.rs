//! What functions would be called if nothing else had their names.

use std::collections::HashMap;

use super::names::type_word;
use crate::ir::*;

fn operator_name(symbol: &str, operands: usize) -> Option<&'static str> {
    Some(match (symbol, operands) {
        ("-", 1) => "neg",
        ("+", 1) => "plus",
        ("*", 1) => "deref",
        ("++", 2) => "post_increment",
        ("--", 2) => "post_decrement",
        _ => [
            ("+", "add"),
            ("-", "sub"),
            ("*", "mul"),
            ("/", "div"),
            ("%", "rem"),
            ("&", "bitand"),
            ("|", "bitor"),
            ("^", "bitxor"),
            ("<<", "shl"),
            (">>", "shr"),
            ("+=", "add_assign"),
            ("-=", "sub_assign"),
            ("*=", "mul_assign"),
            ("/=", "div_assign"),
            ("%=", "rem_assign"),
            ("&=", "bitand_assign"),
            ("|=", "bitor_assign"),
            ("^=", "bitxor_assign"),
            ("<<=", "shl_assign"),
            (">>=", "shr_assign"),
            ("=", "assign"),
            ("==", "equals"),
            ("!=", "differs"),
            ("<", "less"),
            ("<=", "less_equal"),
            (">", "greater"),
            (">=", "greater_equal"),
            ("!", "not"),
            ("~", "complement"),
            ("&&", "and"),
            ("||", "or"),
            ("++", "increment"),
            ("--", "decrement"),
            ("[]", "at"),
            ("()", "call"),
            ("->", "target"),
        ]
        .into_iter()
        .find_map(|(known, name)| (known == symbol).then_some(name))?,
    })
}

fn stem(program: &Program, function: &Function) -> String {
    let name = &function.declaration.name;
    let operator = name
        .strip_prefix("operator")
        .filter(|rest| !rest.starts_with(|c: char| c.is_alphanumeric() || c == '_'));
    match (function.role, operator) {
        (Role::Constructor(_), _) => "new".into(),
        _ if name.starts_with('~') => "destructor".into(),
        (_, Some(symbol)) => match operator_name(symbol.trim(), function.parameters.len()) {
            Some(name) => name.into(),
            None => format!("convert_to_{}", type_word(program, &function.result)),
        },
        _ => name.clone(),
    }
}

/// The name of a constructor that is not its class's `new`.
fn other_constructor(function: &Function, is_special: bool) -> String {
    let names: Vec<&str> =
        function.parameters.iter().take(3).map(|&parameter| &*function[parameter].name).collect();
    match function.parameters[..] {
        [] => "empty".into(),
        [source] if is_special && function[source].ty.as_pointer().is_some_and(|it| it.is_const) => {
            "copied_from".into()
        }
        [_] if is_special => "moved_from".into(),
        _ => format!("from_{}", names.join("_")),
    }
}

/// The wished name of each function, given the struct whose `impl` names it.
///
/// The constructor that takes the most is `new`, and a method with a `const` twin ends in `_mut`.
pub fn function_stems(program: &Program, class: impl Fn(FunctionId) -> Option<RecordId>) -> Vec<String> {
    let mut stems: Vec<String> = program.functions.iter().map(|function| stem(program, function)).collect();
    let mut namesakes: HashMap<(RecordId, String), Vec<FunctionId>> = HashMap::new();
    for (index, stem) in stems.iter().enumerate() {
        if let Some(record) = class(FunctionId(index)) {
            namesakes.entry((record, stem.clone())).or_default().push(FunctionId(index));
        }
    }
    let first =
        |id: FunctionId| program[id].parameters.first().and_then(|&it| program[id][it].ty.as_pointer());
    let is_special = |id: FunctionId| {
        let class = program[id].role.record().map(Type::Record);
        program[id].parameters.len() == 1
            && first(id).is_some_and(|source| Some(&source.pointee) == class.as_ref())
    };
    let is_const = |id: FunctionId| {
        first(id).filter(|_| matches!(program[id].role, Role::Method(_))).map(|it| it.is_const)
    };
    for ids in namesakes.into_values() {
        let ordinary = ids.iter().filter(|&&id| !is_special(id));
        let main = ordinary
            .rev()
            .max_by_key(|&&id| program[id].parameters.len())
            .map(|&id| program[id].declaration.at);
        for &id in &ids {
            if matches!(program[id].role, Role::Constructor(_))
                && (is_special(id) || Some(program[id].declaration.at) != main)
            {
                stems[id.0] = other_constructor(&program[id], is_special(id));
            } else if is_const(id) == Some(false) && ids.iter().any(|&other| is_const(other) == Some(true)) {
                stems[id.0] += "_mut";
            }
        }
    }
    stems
}
