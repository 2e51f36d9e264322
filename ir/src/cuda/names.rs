//! Every identifier that is printed. Each has a prefix and a number, so none can clash, and a user's
//! name adds only ASCII letters and digits to it.

use crate::{FunctionId, Label, Module, Storage, StorageId, Ty, Type, Value, Variable};

fn named(prefix: &str, number: usize, name: &str) -> String {
    let words = name.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    let mut identifier = words.fold(format!("{prefix}{number}"), |identifier, word| identifier + "_" + word);
    identifier.truncate(64);
    identifier
}

pub fn entry(module: &Module) -> String {
    named("kernel", 0, module.name()).replacen('0', "", 1)
}

pub fn function(module: &Module, function: FunctionId) -> String {
    named("fn", function.index(), &module.functions[function].name)
}

pub fn variable(module: &Module, variable: Variable) -> String {
    named("x", variable.index(), &module.variables[variable].name)
}

pub fn value(value: Value) -> String {
    named("v", value.index(), "")
}

pub fn temporary(number: usize) -> String {
    named("w", number, "")
}

pub fn parameter(position: usize) -> String {
    named("p", position, "")
}

pub fn label(label: Label, is_continue: bool) -> String {
    named(if is_continue { "next" } else { "end" }, label.0 as usize, "")
}

pub fn storage(module: &Module, id: StorageId) -> String {
    let prefix = match module.storage[id] {
        Storage::Shared(_) | Storage::DynamicShared => "shared",
        Storage::Local(_) => "local",
        Storage::Global { .. } => "global",
        Storage::Text(_) => "text",
    };
    named(prefix, id.index(), "")
}

/// The C++ struct for a struct, tuple, array, enum or `!`.
pub fn aggregate(module: &Module, ty: Ty) -> String {
    let name = match &module.types[ty] {
        Type::Struct(id) => &module.types.structs[*id].name,
        Type::Enum { name, .. } => name,
        _ => "",
    };
    named("T", ty.index(), name)
}

pub fn converter(ty: Ty, is_store: bool) -> String {
    named(if is_store { "store" } else { "load" }, ty.index(), "")
}

/// Attributes the next line to a file. Its name also ends up in PTX, so it has no escapes.
pub fn line_directive(file: &str, line: u32) -> String {
    let plain = |c: char| match c {
        '\\' => '/',
        ' '..='~' if !matches!(c, '"' | '?') => c,
        _ => '_',
    };
    format!("#line {} \"{}\"\n", line.max(1), file.chars().map(plain).collect::<String>())
}

pub fn restricted(position: usize) -> String {
    named("r", position, "")
}
