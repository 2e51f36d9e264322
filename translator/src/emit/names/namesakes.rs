//! Tells items of one name apart by the least that differs between them.

use std::collections::HashMap;
use std::hash::Hash;

use crate::emit::types::primitive;
use crate::ir::*;

/// A type as part of a name.
pub fn type_word(program: &Program, ty: &Type) -> String {
    match ty {
        Type::Pointer(pointer) => type_word(program, &pointer.pointee),
        // The length may stand for a const parameter.
        Type::Array(element, length) if u32::try_from(*length).is_err() => type_word(program, element),
        Type::Array(element, length) => format!("{}_{length}", type_word(program, element)),
        Type::Record(record) => program[*record].declaration.name.clone(),
        Type::Function(_) => "fn".into(),
        Type::Void => "void".into(),
        _ => primitive(ty).to_string(),
    }
}

/// The arguments of an instance as parts of a name.
pub fn template_words(program: &Program, declaration: &Declaration) -> Vec<String> {
    let words = declaration.template_arguments.iter().map(|argument| match argument {
        TemplateArgument::Type(ty) => type_word(program, ty),
        TemplateArgument::Value(value) => value.to_string().replace('-', "minus_"),
        TemplateArgument::Name(name) => name.clone(),
    });
    words.collect()
}

/// An item to name: what it would like to be called, and what may tell it from others of its group.
pub struct Wish<G> {
    pub group: G,
    pub stem: String,
    pub scope: String,
    pub template_words: Vec<String>,
    /// The types of a function's parameters, or that of a variable.
    pub type_words: Vec<String>,
    /// Whether a template argument is added only while the name is still another's.
    pub is_brief: bool,
}

/// For each wish, whether its namesakes differ in a detail.
fn differs<'a, G: Eq + Hash, D: PartialEq>(
    wishes: &'a [Wish<G>],
    names: &[String],
    detail: impl Fn(&'a Wish<G>) -> D,
) -> Vec<bool> {
    let mut seen: HashMap<(&G, &String), (D, bool)> = HashMap::new();
    for (wish, name) in wishes.iter().zip(names) {
        let (first, differs) = seen.entry((&wish.group, name)).or_insert_with(|| (detail(wish), false));
        *differs |= *first != detail(wish);
    }
    wishes.iter().zip(names).map(|(wish, name)| seen[&(&wish.group, name)].1).collect()
}

fn append(name: &mut String, word: Option<&String>, is_first: bool) {
    if let Some(word) = word.filter(|word| !word.is_empty()) {
        // Upper camel case would run `f32` and `2` together.
        let is_numeric = !is_first && name.ends_with(char::is_numeric) && word.starts_with(char::is_numeric);
        name.push(if is_numeric { 'x' } else { '_' });
        name.push_str(word);
    }
}

/// Adds to each name its scope, the template arguments in which it differs from its namesakes, and then
/// as few types as it takes.
pub fn distinguish<G: Eq + Hash>(wishes: &[Wish<G>]) -> Vec<String> {
    let mut names: Vec<String> = wishes.iter().map(|wish| wish.stem.clone()).collect();
    let by_scope = differs(wishes, &names, |wish| &wish.scope);
    for ((name, wish), _) in names.iter_mut().zip(wishes).zip(by_scope).filter(|(_, differs)| *differs) {
        *name = format!("{}_{name}", wish.scope);
    }
    let scoped = names.clone();
    for position in 0..wishes.iter().map(|wish| wish.template_words.len()).max().unwrap_or(0) {
        let still_differs = differs(wishes, &names, |wish| wish.template_words.get(position));
        let differs = differs(wishes, &scoped, |wish| wish.template_words.get(position));
        let is_added =
            |&index: &usize| if wishes[index].is_brief { still_differs[index] } else { differs[index] };
        for index in (0..names.len()).filter(is_added) {
            let is_first = names[index] == scoped[index];
            append(&mut names[index], wishes[index].template_words.get(position), is_first);
        }
    }
    for position in 0..wishes.iter().map(|wish| wish.type_words.len()).max().unwrap_or(0) {
        let differs = differs(wishes, &names, |wish| wish.type_words.get(position));
        for index in (0..names.len()).filter(|&index| differs[index]) {
            append(&mut names[index], wishes[index].type_words.get(position), true);
        }
    }
    names
}
