//! Gives every item a Rust name that is unique in the port, and a module.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::hash::Hash;

use heck::{ToShoutySnakeCase, ToSnakeCase, ToUpperCamelCase};
use proc_macro2::{TokenStream, TokenTree};

use super::template::free_names;
use super::types::primitive;
use crate::ir::*;

/// Names that Rust, or the code that this printer writes, gives a meaning of their own.
const RESERVED: &str = "as async await break const continue crate dyn else enum extern false fn for gen if impl in let loop \
    match mod move mut pub ref return self Self static struct super trait true try type unsafe use where while abstract become \
    box do final macro override priv typeof unsized virtual yield union std core cuport cuport_clib \
    bool char str i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize f32 f64 Ok Err Some None Clone Copy Send Sync Vec Box String";

/// Names of the prelude that the printer itself writes.
const PRINTED: &str = "main run text zeroed sizeof shared dynamic_shared launch launch_with \
    kernel_address kernel_at read_volatile write_volatile \
    throw rethrow try_block char_array atexit use_per_thread_default_stream   \
    Ptr PtrMut FnPtr Void Local Scoped Shared Global Constant DeviceGlobal ManagedGlobal VariableArray Object Storable Device";

/// Methods that every record has through a trait.
const TRAIT_METHODS: &str = "clone clone_from into try_into borrow borrow_mut to_owned type_id";

/// The Rust name of an item, and the module that defines it.
#[derive(Clone, Debug)]
pub struct Name {
    pub text: String,
    pub module: usize,
}

/// A Rust module and the source files that it stands for.
#[derive(Debug)]
pub struct ModuleName {
    pub name: String,
    pub files: Vec<FileId>,
}

/// The names of a program's items, by their handles.
#[derive(Debug)]
pub struct Names {
    /// The crate root comes first.
    pub modules: Vec<ModuleName>,
    pub records: Vec<Name>,
    pub fields: Vec<Vec<String>>,
    /// None for an alias that the port spells out.
    pub aliases: Vec<Option<Name>>,
    pub globals: Vec<Name>,
    pub functions: Vec<Name>,
}

/// Hands out names that nothing else in one scope has.
#[derive(Clone, Debug, Default)]
pub struct Scope {
    taken: HashSet<String>,
    next_number: HashMap<String, usize>,
}

impl Scope {
    pub fn reserve(&mut self, name: impl Into<String>) {
        self.taken.insert(name.into());
    }

    /// The name itself, or one like it.
    pub fn claim(&mut self, name: &str) -> String {
        let joint =
            if name.starts_with(char::is_uppercase) && name.contains(char::is_lowercase) { "" } else { "_" };
        let mut candidate = if is_reserved(name) { format!("{name}_") } else { name.to_owned() };
        while !self.taken.insert(candidate.clone()) {
            let number = self.next_number.entry(name.to_owned()).or_insert(1);
            *number += 1;
            candidate = format!("{name}{joint}{number}");
        }
        candidate
    }
}

pub fn is_reserved(name: &str) -> bool {
    RESERVED.split(' ').any(|word| word == name)
}

pub fn printed_names() -> impl Iterator<Item = &'static str> {
    PRINTED.split(' ')
}

/// Whether a module may need the prelude: only one of plain constants and aliases does not.
pub fn uses_prelude(items: TokenStream) -> bool {
    items.into_iter().any(|token| match token {
        TokenTree::Group(group) => uses_prelude(group.stream()),
        TokenTree::Ident(word) => {
            let word = word.to_string();
            let is_type = word.starts_with(char::is_uppercase) && word.contains(char::is_lowercase);
            is_type
                || ["host", "device", "kernel"].contains(&word.as_str())
                || crate::passes::shape::is_from_prelude(&word)
                || printed_names().any(|name| name == word)
        }
        _ => false,
    })
}

fn styled(name: &str, fallback: &str, style: impl Fn(&str) -> String) -> String {
    let name = style(&name.replace(|c: char| !c.is_ascii_alphanumeric(), "_"));
    if name.starts_with(|c: char| c.is_ascii_alphabetic()) {
        name
    } else {
        style(&format!("{fallback}_{name}"))
    }
}

pub fn snake(name: &str, fallback: &str) -> String {
    styled(name, fallback, str::to_snake_case)
}

fn operator_name(symbol: &str, operands: usize) -> &'static str {
    match (symbol, operands) {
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
        .find_map(|(known, name)| (known == symbol).then_some(name))
        .unwrap_or("convert"),
    }
}

fn function_stem(program: &Program, id: FunctionId) -> String {
    let function = &program[id];
    let name = &function.declaration.name;
    let operator = name
        .strip_prefix("operator")
        .filter(|rest| !rest.starts_with(|c: char| c.is_alphanumeric() || c == '_'));
    match (function.role, operator) {
        _ if program.main == Some(id) => "c_main".into(),
        (Role::Constructor(_), _) => "new".into(),
        _ if name.starts_with('~') => "destructor".into(),
        (_, Some(symbol)) => operator_name(symbol.trim(), function.parameters.len()).into(),
        _ => name.clone(),
    }
}

fn type_word(program: &Program, ty: &Type) -> String {
    match ty {
        Type::Pointer(pointer) => type_word(program, &pointer.pointee),
        Type::Array(element, length) => format!("{}_{length}", type_word(program, element)),
        Type::Record(record) => program[*record].declaration.name.clone(),
        Type::Function(_) => "fn".into(),
        Type::Void => "void".into(),
        _ => primitive(ty).to_string(),
    }
}

fn template_words(program: &Program, declaration: &Declaration) -> String {
    let words = declaration.template_arguments.iter().map(|argument| match argument {
        TemplateArgument::Type(ty) => type_word(program, ty),
        TemplateArgument::Value(value) => value.to_string().replace('-', "minus_"),
        TemplateArgument::Name(name) => name.clone(),
    });
    // Upper camel case would run `f32` and `2` together.
    let joint = |before: &str, word: &str| match before.ends_with(char::is_numeric)
        && word.starts_with(char::is_numeric)
    {
        true => 'x',
        false => '_',
    };
    words.reduce(|before, word| format!("{before}{}{word}", joint(&before, &word))).unwrap_or_default()
}

/// An item to name: what it would like to be called, and ever longer ways to tell it from others.
struct Wish<G> {
    group: G,
    stem: String,
    scope: String,
    details: [String; 2],
}

/// Adds to a name only the details in which it differs from its namesakes.
fn distinguish<G: Clone + Eq + Hash>(wishes: &[Wish<G>]) -> Vec<String> {
    let mut names: Vec<String> = wishes.iter().map(|wish| wish.stem.clone()).collect();
    for step in 0..3 {
        let detail =
            |wish: &Wish<G>| if step == 0 { wish.scope.clone() } else { wish.details[step - 1].clone() };
        let mut seen: HashMap<(G, String), BTreeSet<String>> = HashMap::new();
        for (wish, name) in wishes.iter().zip(&names) {
            seen.entry((wish.group.clone(), name.clone())).or_default().insert(detail(wish));
        }
        for (wish, name) in wishes.iter().zip(&mut names) {
            if seen[&(wish.group.clone(), name.clone())].len() > 1 {
                *name = if step == 0 {
                    format!("{}_{name}", detail(wish))
                } else {
                    format!("{name}_{}", detail(wish))
                };
            }
        }
    }
    names
}

impl Names {
    pub fn of(program: &Program) -> Names {
        let declarations = || {
            let types = program
                .records
                .iter()
                .map(|record| &record.declaration)
                .chain(program.aliases.iter().map(|alias| &alias.declaration));
            types
                .chain(program.globals.iter().map(|global| &global.declaration))
                .chain(program.functions.iter().map(|function| &function.declaration))
        };
        let mut scope = Scope::default();
        printed_names().for_each(|name| scope.reserve(name));
        declarations()
            .filter_map(|declaration| declaration.mapping.as_deref())
            .flat_map(free_names)
            .for_each(|name| scope.reserve(name));

        let (mut modules, module_of) = assign_modules(program);
        // A mapped item has no name of its own, so it is in no group with the others.
        let wish = |declaration: &Declaration, stem: String, details| Wish {
            group: (declaration.mapping.is_some(), None),
            stem,
            scope: declaration.scope.last().cloned().unwrap_or_default(),
            details: [template_words(program, declaration), details],
        };
        let name = |scope: &mut Scope, declaration: &Declaration, text: String| Name {
            text: if declaration.mapping.is_some() { text } else { scope.claim(&text) },
            module: module_of[declaration.at.file.0],
        };

        let wishes: Vec<_> = program
            .records
            .iter()
            .map(|record| wish(&record.declaration, record.declaration.name.clone(), String::new()))
            .collect();
        let records: Vec<Name> = (program.records.iter().zip(distinguish(&wishes)))
            .map(|(record, text)| {
                name(&mut scope, &record.declaration, styled(&text, "anonymous", str::to_upper_camel_case))
            })
            .collect();

        let aliases = program.aliases.iter().map(|Alias { declaration, ty, .. }| {
            let text = styled(&declaration.name, "alias", str::to_upper_camel_case);
            let repeats_record = matches!(ty, Type::Record(record) if records[record.0].text == text);
            let is_kept = !repeats_record
                && declaration.mapping.is_none()
                && !program[declaration.at.file].is_library
                && !declaration.name.is_empty();
            is_kept.then(|| name(&mut scope, declaration, text))
        });
        let aliases = aliases.collect();

        let wishes: Vec<_> = program
            .globals
            .iter()
            .map(|global| {
                wish(&global.declaration, global.declaration.name.clone(), type_word(program, &global.ty))
            })
            .collect();
        let globals = program.globals.iter().zip(distinguish(&wishes)).map(|(global, text)| {
            let text = match global.storage {
                Storage::Shared => snake(&text, "shared"),
                _ => styled(&text, "value", str::to_shouty_snake_case),
            };
            name(&mut scope, &global.declaration, text)
        });
        let globals = globals.collect();

        let wishes = program.functions.iter().enumerate().map(|(index, function)| {
            let parameters =
                function.parameters.iter().skip(usize::from(matches!(function.role, Role::Method(_))));
            let words: Vec<_> =
                parameters.take(4).map(|&parameter| type_word(program, &function[parameter].ty)).collect();
            let mut wish =
                wish(&function.declaration, function_stem(program, FunctionId(index)), words.join("_"));
            wish.group.1 = owner(program, function);
            wish
        });
        let wishes: Vec<_> = wishes.collect();
        let mut member_scope = Scope::default();
        TRAIT_METHODS.split(' ').for_each(|method| member_scope.reserve(method));
        let mut member_scopes = HashMap::new();
        let functions = program.functions.iter().zip(distinguish(&wishes)).map(|(function, text)| {
            let scope = match owner(program, function) {
                Some(record) => member_scopes.entry(record).or_insert_with(|| member_scope.clone()),
                None => &mut scope,
            };
            name(scope, &function.declaration, snake(&text, "function"))
        });
        let functions = functions.collect();

        for module in &mut modules[1..] {
            let is_taken = scope.taken.contains(&module.name) || module.name == "lib" || module.name == "bin";
            module.name =
                scope.claim(&if is_taken { format!("{}_mod", module.name) } else { module.name.clone() });
        }
        let fields = program.records.iter().map(field_names).collect();
        Names { modules, records, fields, aliases, globals, functions }
    }
}

/// The record in whose `impl` block a function stands. A library type cannot be given one.
pub fn owner(program: &Program, function: &Function) -> Option<RecordId> {
    match function.role {
        Role::Free => None,
        Role::Static(record) | Role::Method(record) | Role::Constructor(record) => {
            Some(record).filter(|&record| {
                program[record].declaration.mapping.is_none() && function.space != Space::Kernel
            })
        }
    }
}

fn field_names(record: &Record) -> Vec<String> {
    let mut scope = Scope::default();
    let name = |field: &Field| {
        field
            .declaration
            .mapping
            .clone()
            .unwrap_or_else(|| scope.claim(&snake(&field.declaration.name, "field")))
    };
    record.fields.iter().map(name).collect()
}

/// Files of one stem, such as `grid.cu` and `grid.h`, share a module; so do all of cuport's headers.
fn assign_modules(program: &Program) -> (Vec<ModuleName>, Vec<usize>) {
    let is_printed = |declaration: &&Declaration| declaration.mapping.is_none();
    let items = (program.records.iter().map(|record| &record.declaration))
        .chain(program.globals.iter().map(|global| &global.declaration))
        .chain(program.functions.iter().map(|function| &function.declaration))
        .chain(
            program
                .aliases
                .iter()
                .map(|alias| &alias.declaration)
                .filter(|alias| !program[alias.at.file].is_library),
        );
    let used: BTreeSet<FileId> = items.filter(is_printed).map(|declaration| declaration.at.file).collect();
    let stem = |file: FileId| match &program[file] {
        SourceFile { is_library: true, .. } => "std_support".to_owned(),
        SourceFile { path, .. } => snake(&path.file_stem().unwrap_or_default().to_string_lossy(), "file"),
    };
    let root = program.main.map(|main| stem(program[main].declaration.at.file)).unwrap_or_default();
    let mut stems: Vec<String> = used.iter().map(|&file| stem(file)).filter(|stem| *stem != root).collect();
    stems.sort();
    stems.dedup();
    let mut modules: Vec<_> =
        [root].into_iter().chain(stems).map(|name| ModuleName { name, files: Vec::new() }).collect();
    let mut module_of = vec![0; program.files.len()];
    for &file in &used {
        let stem = stem(file);
        module_of[file.0] = modules.iter().position(|module| module.name == stem).unwrap_or_default();
        modules[module_of[file.0]].files.push(file);
    }
    (modules, module_of)
}
