//! Writes the code of the sections.

use std::collections::BTreeSet;

use proc_macro2::{Span, TokenStream};
use syn::visit_mut::{self, VisitMut};
use syn::{Block, Expr, ExprForLoop, ExprWhile, Ident, Stmt};

use super::liveness::{Crossings, Role};
use super::plan::Plan;
use super::rows::{self, call, dereferenced};
use super::sections::{Destination, Section, Sections, block, statement, visit_jumps};
use super::summary::{INDICES, Summary, bound_names, called_name};
use super::{Kernel, Output, Source, Variable, binding, declaration, names};
use crate::cpu::{Mode, Rewriter};
use crate::support::{bare, private, take};

/// The variables of a section that come from outside it, by where it gets them.
#[derive(Default)]
struct Imports<'a> {
    prologue: Vec<&'a TokenStream>,
    per_run: Vec<Stmt>,
    per_thread: Vec<Stmt>,
    carried: Vec<&'a Variable>,
}

/// What a loop over threads takes them through.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Form {
    Whole,
    Section,
    /// One round of a loop in lockstep.
    Round,
}

fn inline() -> TokenStream {
    code!(#[cfg_attr(not(debug_assertions), inline(always))])
}

fn keeper(column: usize) -> Ident {
    private(&format!("__keeper{column}"), Span::call_site())
}

impl Kernel {
    /// A kernel that is one section.
    pub(super) fn print_whole(&self, body: Block, slots: &[(usize, Span)]) -> Output {
        let (mut plan, summary) = (Plan::new(slots), self.summary(&body.stmts));
        plan.add_builtins(self, &body.stmts);
        plan.add_section(&summary, summary.has_unknown_call);
        let prologue = self.imports(self.variables.keys(), &BTreeSet::new()).prologue;
        let threads = self.threads(Vec::new(), body.stmts, &summary, Form::Whole, |body| self.respell(body));
        let (preamble, inline) = (self.preamble(), inline());
        let code = code! {
            #preamble
            __worker.run(&[&|__batch: ::cuport::cpu::split::Batch<'_>| {
                #(#prologue)*
                __batch.each_run_of_whole(#inline |__run| #threads)
            }])
        };
        Output { plan: plan.into_tokens(), code, needs_whole: false }
    }

    pub(super) fn print_split(
        &self,
        mut sections: Sections,
        crossings: &Crossings,
        slots: &[(usize, Span)],
        whole: &TokenStream,
    ) -> Output {
        let mut plan = Plan::new(slots);
        sections.barriers.iter().for_each(|barrier| plan.add_barrier(self, barrier));
        let list = std::mem::take(&mut sections.list);
        let printer = Printer { kernel: self, sections: &sections, crossings };
        let code: Vec<_> = list.into_iter().map(|section| printer.section(section, &mut plan)).collect();

        let (mut tests, mut keepers) = (Vec::new(), Vec::new());
        for &(number, role) in crossings.columns.values() {
            let (column, is_kept) = (syn::Index::from(number), role == Role::Kept);
            tests.push(match role {
                Role::Value | Role::Kept => code!(__columns.#column.can_hold(#is_kept)),
                Role::Iterator | Role::Witness => code!(__columns.#column.can_end_early()),
            });
            keepers.extend(is_kept.then(|| keeper(number)));
        }
        let (preamble, columns) =
            (self.preamble(), tests.iter().map(|_| code!(::cuport::cpu::split::Column<_>)));
        // The `unsafe` here and in the sections holds, since liveness has every variable set before it is read,
        // and rustc checks the moves and borrows of the kernel as it was written.
        let code = code! {
            let __storage = unsafe { ::cuport::cpu::split::Storage::<(#(#columns,)*)>::new() };
            let __columns = match __storage.columns() {
                ::core::option::Option::Some(__columns) if __worker.can_split() #(&& #tests)* => __columns,
                _ => return __worker.run_threads(&|| #whole),
            };
            #(let #keepers = __worker.keeper();)*
            #preamble
            __worker.run(&[#(#code),*])
        };
        Output { plan: plan.into_tokens(), code, needs_whole: true }
    }

    fn preamble(&self) -> TokenStream {
        let (items, setup) = (&self.items, self.for_cpu(self.setup.clone()));
        code! {
            #[allow(unused_imports)]
            use ::cuport::lang::places::traits::*;
            #(#items)*
            #setup
        }
    }

    /// Rewrites statements that have `__position` in scope.
    pub(super) fn for_cpu(&self, stmts: Vec<Stmt>) -> TokenStream {
        struct Indices<'a>(&'a Kernel);
        impl VisitMut for Indices<'_> {
            fn visit_macro_mut(&mut self, call: &mut syn::Macro) {
                names::visit_arguments(call, self);
            }

            fn visit_expr_mut(&mut self, expr: &mut Expr) {
                match (called_name(expr, self.0), bare(expr)) {
                    (Some(name), Expr::Call(index)) if INDICES.contains(&&*name) => {
                        let (method, function) = (private(&name, Span::call_site()), &index.func);
                        *expr = Expr::Verbatim(code!(__position.#method(#function)));
                    }
                    _ => visit_mut::visit_expr_mut(self, expr),
                }
            }
        }
        let mut block = Block { brace_token: Default::default(), stmts };
        Indices(self).visit_block_mut(&mut block);
        Rewriter::new(Mode::Device).visit_block_mut(&mut block);
        let statements = block.stmts;
        code!(#(#statements)*)
    }

    /// What it takes to have these variables, and those that they are computed from.
    fn imports<'a>(
        &self,
        wanted: impl IntoIterator<Item = &'a String>,
        declared: &BTreeSet<String>,
    ) -> Imports<'_> {
        let (mut pending, mut needed): (Vec<_>, _) = (wanted.into_iter().cloned().collect(), BTreeSet::new());
        while let Some(name) = pending.pop() {
            if !declared.contains(&name)
                && let Source::Again(local) = &self.variables[&name].source
                && !needed.contains(&name)
            {
                pending.extend(local.init.iter().flat_map(|init| self.summary_of(&init.expr).mentioned));
            }
            needed.insert(name);
        }
        let mut imports = Imports::default();
        for variable in self.in_order(needed.difference(declared)) {
            match &variable.source {
                Source::Prologue(statement) => imports.prologue.push(statement),
                Source::Again(local) => {
                    let is_same = variable.formula.is_some_and(|formula| formula.is_same());
                    let list = if is_same { &mut imports.per_run } else { &mut imports.per_thread };
                    list.push(Stmt::Local((**local).clone()));
                }
                Source::Column => imports.carried.push(variable),
                Source::Loop(_) => {}
            }
        }
        imports
    }

    /// Takes the threads of `__run` through `first` and then `body`, of which `summary` is.
    fn threads(
        &self,
        mut first: Vec<Stmt>,
        mut body: Vec<Stmt>,
        summary: &Summary,
        form: Form,
        finish: impl FnOnce(TokenStream) -> TokenStream,
    ) -> TokenStream {
        let in_lockstep = form == Form::Round;
        let outcome = if form == Form::Section { code!(::cuport::cpu::split::State) } else { code!(()) };
        let (rows, mentioned) = self.take_rows(&mut body, summary, in_lockstep);
        let only_reads = in_lockstep && rows::only_reads(summary);
        first.append(&mut body);
        let (body, inline) = (finish(self.for_cpu(first)), inline());
        if rows.is_empty() {
            let is_watchful = summary.has_unknown_call && !in_lockstep;
            let each = if form == Form::Whole { code!(each_of_whole) } else { code!(each) };
            return code!(__run.#each::<#is_watchful, #outcome>(#inline |__position| { #body }));
        }
        let Imports { per_run: mut elements, mut per_thread, .. } =
            self.imports(&mentioned, &BTreeSet::new());
        elements.append(&mut per_thread);
        let (bracket_token, elems) = (Default::default(), rows.iter().map(|row| row.element(self)).collect());
        elements
            .push(Stmt::Expr(Expr::Array(syn::ExprArray { attrs: Vec::new(), bracket_token, elems }), None));
        let elements = self.for_cpu(elements);
        code! {{
            #[allow(warnings, clippy::all, clippy::pedantic)]
            let __elements = ::cuport::cpu::split::elements(#inline |__position| { #elements });
            __run.each_with_rows::<_, #only_reads, #outcome>(__elements, #inline |__position, __rows| { #body })
        }}
    }
}

struct Printer<'a> {
    kernel: &'a Kernel,
    sections: &'a Sections,
    crossings: &'a Crossings,
}

impl Printer<'_> {
    fn section(&self, section: Section, plan: &mut Plan) -> TokenStream {
        let kernel = self.kernel;
        let summary = kernel.summary_of_section(&section);
        let imports = kernel.imports(&summary.mentioned, &summary.declared);
        let (prologue, inline) = (imports.prologue.clone(), inline());
        plan.add_builtins(kernel, &section.lockstep);
        plan.add_builtins(kernel, &section.statements);
        let (apart, run) = if section.lockstep.is_empty() {
            let own = section.statements.iter().filter(|it| !kernel.is_repeatable(it));
            plan.add_section(&kernel.summary(own), summary.has_unknown_call);
            (None, self.plain(section.statements, imports, &summary))
        } else {
            plan.add_section(&summary, false);
            (Some(self.columns_apart(&imports.carried)), self.lockstep(section, imports, &summary))
        };
        code! {
            &|__batch: ::cuport::cpu::split::Batch<'_>| {
                let __columns = __columns;
                #apart
                #(#prologue)*
                __batch.each_run(#inline |__run| { let __position = __run.first(); #run })
            }
        }
    }

    fn plain(&self, mut statements: Vec<Stmt>, imports: Imports<'_>, summary: &Summary) -> TokenStream {
        // An array stays in its column, unless a closure may want a copy.
        let stays = |variable: &Variable| variable.is_array && !summary.has_closure;
        let mut first = imports.per_thread;
        first.extend(imports.carried.iter().map(|variable| self.load(variable, stays(variable))));
        let in_place: Vec<_> =
            imports.carried.iter().filter(|it| stays(it)).map(|it| it.name.to_string()).collect();
        if !in_place.is_empty() {
            statements
                .iter_mut()
                .for_each(|statement| InPlace(self.kernel, &in_place).visit_stmt_mut(statement));
        }
        let is_written = |name: &&String| {
            (summary.declared.contains(*name) || summary.changed.contains(*name)) && !in_place.contains(name)
        };
        visit_jumps(&mut statements, |jump, label| {
            let live = self.sections.successor(label).map(|section| &self.crossings.live[section]);
            let (stores, state) =
                (self.stores(live.into_iter().flatten().filter(is_written)), self.state(label));
            *jump = Expr::Verbatim(code!(({ #stores return #state; })));
        });
        let body = statements.into_iter().flat_map(|statement| self.with_ties(statement)).collect();
        let (per_run, threads) = (
            self.kernel.for_cpu(imports.per_run),
            self.kernel.threads(first, body, summary, Form::Section, |body| body),
        );
        code!(#per_run #threads)
    }

    /// Shadows the columns with a tuple that has only these, each at an address of its own.
    fn columns_apart(&self, wanted: &[&Variable]) -> TokenStream {
        let mut columns = Vec::new();
        for variable in wanted {
            let number = self.crossings.columns[&variable.name.to_string()].0;
            columns.resize(columns.len().max(number + 1), code!(()));
            let column = self.column(variable);
            columns[number] = code!(#column.apart());
        }
        code!(let __columns = (#(#columns,)*);)
    }

    fn lockstep(&self, mut section: Section, imports: Imports<'_>, summary: &Summary) -> TokenStream {
        let kernel = self.kernel;
        let value = |expr| kernel.for_cpu(vec![Stmt::Expr(expr, None)]);
        let (head, mut body, update) = match section.lockstep.pop() {
            Some(Stmt::Expr(Expr::ForLoop(ExprForLoop { pat, expr, body, .. }), _)) => {
                let range = value(*expr);
                (code!(for #pat in (#range)), body.stmts, Vec::new())
            }
            Some(Stmt::Expr(Expr::While(ExprWhile { cond, mut body, .. }), _)) => {
                let (counter, test) = (kernel.for_cpu(section.lockstep), value(*cond));
                let update = body.stmts.pop().into_iter().collect();
                (code!(#counter while (#test)), body.stmts, update)
            }
            _ => unreachable!("only loops run in lockstep"),
        };
        let mut reads = kernel.take_common_reads(&mut body);
        // The reads may use formulas that the body declares.
        reads.splice(..0, kernel.imports(&kernel.summary(&reads).mentioned, &BTreeSet::new()).per_run);
        let mut first = imports.per_thread;
        first.extend(imports.carried.iter().map(|variable| self.load(variable, false)));
        let round = kernel.summary(&body);
        let stores = self.stores(summary.changed.iter().filter(|name| !summary.declared.contains(*name)));
        let threads = kernel.threads(
            first,
            vec![statement(block(body))],
            &round,
            Form::Round,
            |body| code!(#body #stores),
        );
        let mut state = TokenStream::new();
        visit_jumps(&mut section.statements, |_, label| state = self.state(label));
        let update = kernel.for_cpu(update);
        let (per_run, reads) = (kernel.for_cpu(imports.per_run), kernel.for_cpu(reads));
        code! {
            #per_run
            #head { #reads #threads; #update }
            __run.go_to(#state)
        }
    }

    fn state(&self, label: usize) -> TokenStream {
        let (kind, number) = match self.sections.destination(label) {
            Destination::Section(section) => (code!(section), section as i16),
            Destination::Barrier(barrier) => (code!(barrier), barrier as i16),
            _ => return code!(::cuport::cpu::split::State::GONE),
        };
        code!(::cuport::cpu::split::State::#kind(#number))
    }

    fn column(&self, variable: &Variable) -> TokenStream {
        let column = syn::Index::from(self.crossings.columns[&variable.name.to_string()].0);
        code!(__columns.#column)
    }

    fn load(&self, variable: &Variable, in_place: bool) -> Stmt {
        let (column, method) = (self.column(variable), if in_place { code!(in_place) } else { code!(get) });
        declaration(
            binding(&variable.name, variable.is_mutable),
            code!(unsafe { #column.#method(__position) }),
        )
    }

    /// The latest first: it may borrow an earlier one.
    fn stores<'a>(&self, names: impl IntoIterator<Item = &'a String>) -> TokenStream {
        let stores = self.kernel.in_order(names).into_iter().rev().map(|variable| {
            let (column, name) = (self.column(variable), &variable.name);
            code!(unsafe { #column.set(__position, &#name) };)
        });
        stores.collect()
    }

    /// A statement, and after a `let` what gives the columns of its variables their types.
    fn with_ties(&self, mut statement: Stmt) -> Vec<Stmt> {
        let Stmt::Local(local) = &mut statement else { return vec![statement] };
        let mut ties = TokenStream::new();
        for variable in self.kernel.in_order(&bound_names(&local.pat)) {
            let Some(&(number, role)) = self.crossings.columns.get(&variable.name.to_string()) else {
                continue;
            };
            let (column, name) = (self.column(variable), &variable.name);
            ties.extend(code!(#column.tie(#name);));
            match (&mut local.init, role) {
                (Some(init), Role::Kept) => {
                    let keeper = keeper(number);
                    let keep = code!((unsafe { #keeper.for_thread(__position) }).keep);
                    *init.expr = call(keep, [take(&mut init.expr)]);
                }
                // A number that is assigned later still needs bytes to carry until then.
                (None, Role::Value) => {
                    let Stmt::Local(zero) =
                        declaration(binding(name, true), code!(::core::default::Default::default()))
                    else {
                        continue;
                    };
                    if let syn::Pat::Type(typed) = &mut local.pat {
                        (*typed.pat, local.init) = (zero.pat, zero.init);
                    }
                }
                _ => {}
            }
        }
        let ties = (!ties.is_empty())
            .then(|| Stmt::Expr(Expr::Verbatim(code!(loop { break; #ties })), Some(Default::default())));
        [statement].into_iter().chain(ties).collect()
    }
}

/// Writes `(*name)` for the variables that are references into their columns.
struct InPlace<'a>(&'a Kernel, &'a [String]);

impl VisitMut for InPlace<'_> {
    fn visit_macro_mut(&mut self, call: &mut syn::Macro) {
        names::visit_arguments(call, self);
    }

    fn visit_expr_mut(&mut self, expr: &mut Expr) {
        match self.0.variable(expr) {
            Some(variable) if self.1.contains(&variable.name.to_string()) => *expr = dereferenced(take(expr)),
            _ => visit_mut::visit_expr_mut(self, expr),
        }
    }
}
