//! Cuts a kernel into sections, each of which the CPU runs as a loop over a block's threads.
//!
//! A section ends at a barrier, or where the threads should keep in step. Cutting is never needed for the
//! right result: whatever stays in one piece may still wait, on a fiber. What the stages here assume from
//! names alone goes into a plan, which `cuport::cpu::split` checks against the types and the call graph.
//!
//! | Stage | Job |
//! |---|---|
//! | `names`, `hoisting` | give each variable a name of its own; move out what a worker does once |
//! | `formulas`, `versions` | find the variables that follow from the thread's index and the arguments |
//! | `choice`, `lockstep` | decide where to cut |
//! | `sections`, `liveness` | cut, and find what crosses each cut |
//! | `rows`, `print` | hoist checks, and write the code |

/// Tokens whose variables the user's code cannot name.
macro_rules! code {
    ($($tokens:tt)*) => { quote::quote_spanned!(proc_macro2::Span::mixed_site()=> $($tokens)*) };
}

mod choice;
mod formulas;
mod hoisting;
mod liveness;
mod lockstep;
mod names;
mod plan;
mod print;
mod rows;
mod sections;
mod summary;
mod versions;

use std::collections::HashMap;

use proc_macro2::{Span, TokenStream};
use syn::{Block, Ident, Item, Local, Pat, Stmt, Type};

use formulas::Formula;

/// A parameter of a kernel.
pub struct Parameter {
    /// The names that it binds.
    pub pattern: Pat,
    /// Its type, as written.
    pub ty: Type,
    /// The variable that refers to its argument.
    pub argument: Ident,
    /// Whether it is a closure.
    pub is_closure: bool,
}

impl Parameter {
    /// What a thread gets for it.
    pub fn value(&self) -> TokenStream {
        let argument = &self.argument;
        quote::quote_spanned!(argument.span()=> ::cuport::cpu::split::Parameter::value(#argument))
    }
}

/// How the CPU runs a kernel.
pub struct Output {
    /// A `cuport::cpu::split::Plan`.
    pub plan: TokenStream,
    /// Statements that run a worker's blocks, given the arguments and `__worker`.
    pub code: TokenStream,
    /// Whether the code may resort to running threads as they were written.
    pub needs_whole: bool,
}

/// `body` is desugared. `slots` are the spans of its probe's slots, and `whole` runs one thread as written.
pub fn kernel(
    parameters: &[Parameter],
    body: &Block,
    slots: &[(usize, Span)],
    whole: &TokenStream,
) -> Output {
    in_sections(parameters, body, slots, whole).unwrap_or_else(|| Output {
        plan: plan::Plan::new(&[]).into_tokens(),
        code: code!(__worker.run_threads(&|| #whole)),
        needs_whole: true,
    })
}

/// None if the body has something that these stages cannot see into.
fn in_sections(
    parameters: &[Parameter],
    body: &Block,
    slots: &[(usize, Span)],
    whole: &TokenStream,
) -> Option<Output> {
    let (mut kernel, mut body) = (Kernel::default(), body.clone());
    kernel.hoist_items(&mut body)?;
    kernel.name_variables(parameters, &mut body)?;
    kernel.hoist_shared(&mut body);
    kernel.find_formulas(&mut body);
    let split = kernel.is_worth_cutting(&body).then(|| kernel.cut(body.clone())).flatten();
    Some(match split.and_then(|mut sections| Some((kernel.crossings(&mut sections)?, sections))) {
        Some((crossings, sections)) => kernel.print_split(sections, &crossings, slots, whole),
        None => kernel.print_whole(body, slots),
    })
}

/// What is known of a kernel, besides its body.
#[derive(Default)]
struct Kernel {
    variables: HashMap<String, Variable>,
    /// The names that were replaced, by their replacements.
    spellings: HashMap<String, Ident>,
    /// The items of the body.
    items: Vec<Item>,
    /// What a worker does before its first block.
    setup: Vec<Stmt>,
}

/// A variable, by its own name.
struct Variable {
    name: Ident,
    /// Variables are numbered in the order of their declarations. One that an assignment declares shares its first
    /// number with the latest that it is computed from.
    order: (usize, usize),
    is_mutable: bool,
    /// How often the body names it.
    mentions: usize,
    source: Source,
    /// Its value throughout, if that is a formula.
    formula: Option<Formula>,
    /// Its first value, if that is a formula.
    start: Option<Formula>,
    /// Whether its first value depends on the shape of the block or the grid.
    counts_threads: bool,
    /// Whether it may be a closure or a reference, by the look of it, or has no first value.
    is_tied_down: bool,
    is_array: bool,
    is_host_closure: bool,
}

/// Where a section gets a variable from that it does not declare.
enum Source {
    /// A column, which the section before has filled.
    Column,
    /// This statement, at the start of the section.
    Prologue(TokenStream),
    /// Its declaration, run again.
    Again(Box<Local>),
    /// The loop that it counts, which is in one section. For a `while`, this declares it.
    Loop(Option<Box<Local>>),
}

impl Kernel {
    /// The variable that an expression is, if any.
    fn variable(&self, expr: &syn::Expr) -> Option<&Variable> {
        self.variables.get(&crate::support::single_name(expr)?.to_string())
    }

    /// The variables with these names, in the order of their declarations.
    fn in_order<'a>(&self, names: impl IntoIterator<Item = &'a String>) -> Vec<&Variable> {
        let mut variables: Vec<_> = names.into_iter().filter_map(|name| self.variables.get(name)).collect();
        variables.sort_by_key(|variable| variable.order);
        variables
    }

    fn add_variable(&mut self, name: Ident, is_mutable: bool) -> &mut Variable {
        let variable = Variable {
            name: name.clone(),
            order: (self.variables.len(), self.variables.len()),
            is_mutable,
            mentions: 0,
            source: Source::Column,
            formula: None,
            start: None,
            counts_threads: false,
            is_tied_down: false,
            is_array: false,
            is_host_closure: false,
        };
        self.variables.entry(name.to_string()).or_insert(variable)
    }
}

/// A `let` whose value the rewriting for the CPU leaves as it is.
fn declaration(pattern: Pat, value: TokenStream) -> Stmt {
    declaration_of(pattern, syn::Expr::Verbatim(value))
}

fn declaration_of(pat: Pat, value: syn::Expr) -> Stmt {
    let init = syn::LocalInit { eq_token: Default::default(), expr: Box::new(value), diverge: None };
    let (let_token, semi_token) = Default::default();
    Stmt::Local(Local { attrs: Vec::new(), let_token, pat, init: Some(init), semi_token })
}

fn binding(name: &Ident, is_mutable: bool) -> Pat {
    let mutability = is_mutable.then(Default::default);
    Pat::Ident(syn::PatIdent {
        attrs: Vec::new(),
        by_ref: None,
        mutability,
        ident: name.clone(),
        subpat: None,
    })
}

fn mention(name: &Ident) -> syn::Expr {
    syn::Expr::Path(syn::ExprPath { attrs: Vec::new(), qself: None, path: name.clone().into() })
}

/// The variable of a pattern that is only a name, and the type that it is given.
fn lone_binding(pattern: &Pat) -> Option<(&syn::PatIdent, Option<&Type>)> {
    match pattern {
        Pat::Ident(binding) if binding.subpat.is_none() => Some((binding, None)),
        Pat::Type(typed) => Some((lone_binding(&typed.pat)?.0, Some(&*typed.ty))),
        _ => None,
    }
}
