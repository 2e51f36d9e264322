//! Writes one section: its loop over threads, and what it loads and stores.

use std::collections::BTreeSet;

use proc_macro2::TokenStream;
use syn::visit_mut::{self, VisitMut};
use syn::{Expr, ExprForLoop, ExprWhile, Stmt};

use super::{Form, Imports, inline, keeper};
use crate::cpu::split::liveness::{Crossings, Role};
use crate::cpu::split::plan::Plan;
use crate::cpu::split::rows::{call, dereferenced};
use crate::cpu::split::sections::{Destination, Section, Sections, block, statement, visit_jumps};
use crate::cpu::split::summary::{Summary, bound_names};
use crate::cpu::split::{Kernel, Variable, binding, declaration, names};
use crate::support::take;

pub(super) struct Printer<'a> {
    pub kernel: &'a Kernel,
    pub sections: &'a Sections,
    pub crossings: &'a Crossings,
}

impl Printer<'_> {
    pub(super) fn section(&self, section: Section, plan: &mut Plan) -> TokenStream {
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
