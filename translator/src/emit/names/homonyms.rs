//! Lets items of one name in different modules, such as `static` functions, each keep it.

use std::collections::{BTreeMap, HashMap, HashSet};

use heck::ToShoutySnakeCase;

use super::{ModuleName, Name, Scope, snake, styled};
use crate::ir::*;
use crate::passes::source_forms::Item;

/// The names of those items. Other modules import them under an alias.
#[derive(Default)]
pub struct Homonyms(HashMap<Item, Name>);

fn in_style(item: Item, name: &str) -> String {
    match item {
        Item::Global(_) => styled(name, "value", str::to_shouty_snake_case),
        _ => snake(name, "function"),
    }
}

/// Reports name kernels and device variables without their modules, so those stay unique.
fn may_share_name(program: &Program, item: Item) -> bool {
    let Declaration { at, name, .. } = item.declaration(program);
    !program[at.file].is_library
        && match item {
            Item::Global(id) => matches!(program[id].storage, Storage::Value | Storage::Host),
            Item::Function(id) => {
                program[id].space != Space::Kernel
                    && !name.starts_with("operator")
                    && program.main != Some(id)
            }
            Item::Record(_) | Item::Alias(_) => false,
        }
}

impl Homonyms {
    /// Claims their names. A library's callers need each of its items by a name of its own.
    pub fn of(
        program: &Program,
        modules: &[ModuleName],
        module_of: &[usize],
        is_named: impl Fn(Item) -> bool,
        scope: &mut Scope,
    ) -> Homonyms {
        let mut found = Homonyms::default();
        let is_value = |item: &Item| match *item {
            Item::Function(id) => program[id].role == Role::Free,
            _ => matches!(item, Item::Global(_)),
        };
        let mut by_name: BTreeMap<String, Vec<Item>> = BTreeMap::new();
        for item in Item::all(program).filter(|&item| {
            program.main.is_some() && is_value(&item) && is_named(item) && may_share_name(program, item)
        }) {
            by_name.entry(in_style(item, &item.declaration(program).name)).or_default().push(item);
        }
        let module = |item: &Item| module_of[item.declaration(program).at.file.0];
        for (name, items) in &by_name {
            let are_apart = items.iter().map(module).collect::<HashSet<_>>().len() == items.len();
            if items.len() < 2 || !are_apart {
                continue;
            }
            let text = scope.claim(name);
            for &item in items {
                let alias = in_style(item, &format!("{}_{name}", modules[module(&item)].name));
                let alias = if by_name.contains_key(&alias) { format!("{alias}_2") } else { alias };
                let alias = Some(scope.claim(&alias));
                found.0.insert(item, Name { text: text.clone(), module: module(&item), alias });
            }
        }
        found
    }

    /// The name of an item, if it is one of them.
    pub fn get(&self, item: Item) -> Option<Name> {
        self.0.get(&item).cloned()
    }
}
