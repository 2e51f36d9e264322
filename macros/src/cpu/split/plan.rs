//! The plan, in which the runtime finds what was assumed of each call.

use std::collections::{BTreeSet, HashMap};

use proc_macro2::{Span, TokenStream};
use syn::spanned::Spanned;
use syn::visit::{self, Visit};
use syn::{Expr, Stmt};

use super::sections::Barrier;
use super::summary::{INDICES, Summary, called_name};
use super::{Kernel, Source};
use crate::support::bare;

/// Gathers a `cuport::cpu::split::Plan`.
pub(super) struct Plan {
    /// The probe's slots by their spans. Where a macro gave several one span, all of them count.
    slots: HashMap<String, Vec<usize>>,
    sections: Vec<TokenStream>,
    barriers: Vec<TokenStream>,
    builtins: BTreeSet<(usize, String)>,
}

fn key(span: Span) -> String {
    format!("{span:?}")
}

impl Plan {
    pub fn new(slots: &[(usize, Span)]) -> Plan {
        let mut by_span: HashMap<_, Vec<_>> = HashMap::new();
        slots.iter().for_each(|&(number, span)| by_span.entry(key(span)).or_default().push(number));
        Plan { slots: by_span, sections: Vec::new(), barriers: Vec::new(), builtins: BTreeSet::new() }
    }

    fn slots_at(&self, span: Span) -> impl Iterator<Item = usize> {
        self.slots.get(&key(span)).into_iter().flatten().copied()
    }

    pub fn add_section(&mut self, summary: &Summary, is_watchful: bool) {
        let slots: BTreeSet<_> = summary.calls.iter().flat_map(|&span| self.slots_at(span)).collect();
        let (slots, uses_closure) = (slots.iter(), summary.uses_host_closure);
        self.sections.push(
            code!(Section { slots: &[#(#slots),*], is_watchful: #is_watchful, uses_closure: #uses_closure }),
        );
    }

    pub fn add_barrier(&mut self, kernel: &Kernel, Barrier { then, is_anonymous, call }: &Barrier) {
        let then = *then as i16;
        self.barriers.push(code!(Barrier { then: State::section(#then), is_anonymous: #is_anonymous }));
        self.expect_builtin(kernel, call);
    }

    /// Notes the calls that formulas take for builtins.
    pub fn add_builtins(&mut self, kernel: &Kernel, statements: &[Stmt]) {
        struct Find<'a>(&'a mut Plan, &'a Kernel);
        impl Visit<'_> for Find<'_> {
            fn visit_macro(&mut self, call: &syn::Macro) {
                super::names::arguments(call).iter().flatten().for_each(|argument| self.visit_expr(argument));
            }

            fn visit_expr(&mut self, expr: &Expr) {
                if called_name(expr, self.1)
                    .is_some_and(|name| INDICES.contains(&&*name) || name == "dynamic_shared")
                {
                    self.0.expect_builtin(self.1, expr);
                }
                visit::visit_expr(self, expr);
            }
        }
        statements.iter().for_each(|statement| Find(self, kernel).visit_stmt(statement));
    }

    fn expect_builtin(&mut self, kernel: &Kernel, expr: &Expr) {
        let (Expr::Call(call), Some(name)) = (bare(expr), called_name(expr, kernel)) else { return };
        let slots: Vec<_> = self.slots_at(bare(&call.func).span()).collect();
        self.builtins.extend(slots.into_iter().map(|slot| (slot, name.clone())));
    }

    pub fn into_tokens(self) -> TokenStream {
        let Plan { sections, barriers, builtins, .. } = self;
        let builtins = builtins.iter().map(|(slot, name)| code!((#slot, #name)));
        code!({
            use ::cuport::cpu::split::*;
            static PLAN: Plan = Plan { sections: &[#(#sections),*], barriers: &[#(#barriers),*], builtins: &[#(#builtins),*] };
            &PLAN
        })
    }
}

impl Kernel {
    /// Whether a statement declares a variable that other sections compute again. No section lists its calls,
    /// which makes the runtime insist that they are harmless.
    pub(super) fn is_repeatable(&self, statement: &Stmt) -> bool {
        let Stmt::Local(local) = statement else { return false };
        let variable = super::lone_binding(&local.pat)
            .and_then(|(binding, _)| self.variables.get(&binding.ident.to_string()));
        variable
            .is_some_and(|variable| variable.formula.is_some() && matches!(variable.source, Source::Again(_)))
    }
}
