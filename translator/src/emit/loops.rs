//! `for`, `while` and `do`.

use std::collections::HashSet;

use proc_macro2::TokenStream;
use quote::quote;

use super::code::Binding;
use super::control::{Action, Jump};
use super::function::Body;
use super::literal::{self, Context};
use crate::ir::forms::mapped_call;
use crate::ir::query::{Exits, as_local, ends};
use crate::ir::walk::{EachExpr, Visit};
use crate::ir::*;
use crate::passes::placement::Holding;

impl Body<'_> {
    pub fn repetition(&self, repeat: &Loop) -> TokenStream {
        let unroll = repeat.unroll.filter(|_| self.on_device).map(|count| {
            match count.map(|count| literal::count(count.into())) {
                Some(count) => quote!(#[unroll(#count)]),
                None => quote!(#[unroll]),
            }
        });
        let hint = unroll.or((repeat.is_buffered && !self.on_device).then(|| quote!(#[buffered])));
        let both = vec![(Jump::Break, Action::Break), (Jump::Continue, Action::Continue)];
        if let Some((opening, header)) = self.range_header(repeat).or_else(|| self.elements_header(repeat)) {
            let (label, body) = self.within("repeat", true, both, || self.block(&repeat.body));
            let comments = self.module.markers.around(&repeat.setup[0].comments, TokenStream::new());
            return quote!(#comments #opening #hint #label #header { #body });
        }
        let setup = self.statements(&repeat.setup);
        let last_test = repeat.condition.as_ref().filter(|_| repeat.tests_last);
        let short_step = repeat.step.as_ref().filter(|step| last_test.is_none() && self.is_count(step));
        let has_sequel = repeat.step.is_some() && short_step.is_none() || last_test.is_some();
        let on_continue = short_step.map_or(Action::Continue, |step| Action::Step(self.effect(step)));
        let both = vec![(Jump::Break, Action::Break), (Jump::Continue, on_continue)];
        let (label, body) = self.within("repeat", true, both, || {
            let mut body = if has_sequel && Exits::of(&repeat.body.statements).continues {
                let (label, body) =
                    self.within("iteration", false, vec![(Jump::Continue, Action::Break)], || {
                        self.block(&repeat.body)
                    });
                quote!(#label { #body })
            } else if self.declares_object(&repeat.body.statements) && has_sequel {
                let body = self.block(&repeat.body);
                quote!({ #body })
            } else if ends(self.module.program, &repeat.body.statements) {
                return self.block(&repeat.body);
            } else {
                self.block(&repeat.body)
            };
            body.extend(repeat.step.as_ref().map(|step| self.effect(step)));
            body.extend(last_test.map(|test| {
                let is_over = self.negated(test).at_least(Binding::Or);
                quote!(if #is_over { break; })
            }));
            body
        });
        let header = match repeat
            .condition
            .as_ref()
            .filter(|_| !repeat.tests_last)
            .map(|condition| self.condition(condition))
        {
            Some(condition) => quote!(while #condition),
            None => quote!(loop),
        };
        let code = quote!(#setup #hint #label #header { #body });
        if self.declares_object(&repeat.setup) { quote!({ #code }) } else { code }
    }

    /// `for x in &elements`, with nothing to come before it.
    fn elements_header(&self, repeat: &Loop) -> Option<(TokenStream, TokenStream)> {
        let [Stmt { kind: StmtKind::Let(element, Some(turns)), .. }] = &repeat.setup[..] else { return None };
        let copies = match mapped_call(self.module.program, turns)?.0 {
            texts::EACH => self.holding(*element) != Holding::Borrowed,
            texts::EACH_MUT | texts::EACH_VALUE => false,
            _ => return None,
        };
        let (pattern, name) = (copies.then(|| quote!(&)), self.variable(*element));
        let turns = self.value(turns, Context::Open);
        Some((TokenStream::new(), quote!(for #pattern #name in #turns)))
    }

    /// Whether a step of host code only counts a variable up or down, so that each `continue` can repeat it.
    fn is_count(&self, step: &Expr) -> bool {
        let ExprKind::Update(step) = &step.kind else { return false };
        !self.on_device
            && matches!(step.value.kind, ExprKind::Int(..))
            && as_local(&step.place).is_some_and(|counter| self.holding(counter) == Holding::Plain)
    }

    fn declares_object(&self, list: &[Stmt]) -> bool {
        list.iter().any(
            |stmt| matches!(stmt.kind, StmtKind::Let(local, _) if self.holding(local) == Holding::Scoped),
        )
    }

    /// The plain variables that some code may change.
    pub fn changed_in(&self, body: &Block) -> HashSet<LocalId> {
        let mut changed = HashSet::new();
        let (program, placement) = (self.module.program, &self.module.analysis.placement);
        EachExpr(|expr| {
            changed.extend(self.id.into_iter().flat_map(|id| placement.changed_by(program, id, expr)))
        })
        .list(&body.statements);
        changed
    }
}
