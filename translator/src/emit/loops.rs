//! `for`, `while` and `do`.

use std::collections::HashSet;

use proc_macro2::TokenStream;
use quote::quote;

use super::code::Binding;
use super::control::{Action, Jump};
use super::function::Body;
use super::literal::{self, Context};
use super::value::is_anchored;
use crate::ir::*;
use crate::passes::placement::Holding;
use crate::passes::query::{Exits, as_local, assigned_place, diverges};
use crate::passes::walk::{EachExpr, Visit, any_expr, list_mentions};

impl Body<'_> {
    pub fn repetition(&self, repeat: &Loop) -> TokenStream {
        let unroll = repeat.unroll.filter(|_| self.on_device).map(|count| {
            match count.map(|count| literal::count(count.into())) {
                Some(count) => quote!(#[unroll(#count)]),
                None => quote!(#[unroll]),
            }
        });
        let both = vec![(Jump::Break, Action::Break), (Jump::Continue, Action::Continue)];
        if let Some(header) = self.counted(repeat) {
            let (label, body) = self.within("repeat", true, both, || self.block(&repeat.body));
            let comments = self.module.markers.around(&repeat.setup[0].comments, TokenStream::new());
            return quote!(#comments #unroll #label #header { #body });
        }
        let setup = self.statements(&repeat.setup);
        let last_test = repeat.condition.as_ref().filter(|_| repeat.tests_last);
        let (label, body) = self.within("repeat", true, both, || {
            let mut body = if (repeat.step.is_some() || last_test.is_some())
                && Exits::of(&repeat.body.statements).continues
            {
                let (label, body) =
                    self.within("iteration", false, vec![(Jump::Continue, Action::Break)], || {
                        self.block(&repeat.body)
                    });
                quote!(#label { #body })
            } else if self.declares_object(&repeat.body.statements)
                && (repeat.step.is_some() || last_test.is_some())
            {
                let body = self.block(&repeat.body);
                quote!({ #body })
            } else if diverges(&repeat.body.statements) {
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
        let code = quote!(#setup #unroll #label #header { #body });
        if self.declares_object(&repeat.setup) { quote!({ #code }) } else { code }
    }

    fn declares_object(&self, list: &[Stmt]) -> bool {
        list.iter().any(
            |stmt| matches!(stmt.kind, StmtKind::Let(local, _) if self.holding(local) == Holding::Scoped),
        )
    }

    /// `for i in start..end`, if the loop counts up by one to a bound that it leaves alone.
    fn counted(&self, repeat: &Loop) -> Option<TokenStream> {
        let [Stmt { kind: StmtKind::Let(counter, Some(start)), .. }] = &repeat.setup[..] else { return None };
        let ExprKind::Binary(op @ (BinaryOp::Lt | BinaryOp::Le), left, end) =
            &repeat.condition.as_ref()?.kind
        else {
            return None;
        };
        let ExprKind::Update(step) = &repeat.step.as_ref()?.kind else { return None };
        let ty = &self.function()[*counter].ty;
        let counts_up = as_local(&step.place) == Some(*counter)
            && step.op == BinaryOp::Add
            && matches!(step.value.kind, ExprKind::Int(1, _));
        if !counts_up
            || as_local(left) != Some(*counter)
            || self.holding(*counter) != Holding::Plain
            || !matches!(ty, Type::Int(int) if int.bits <= 64)
        {
            return None;
        }
        let changed = self.changed_in(&repeat.body);
        let can_vary = |part: &Expr| match &part.kind {
            ExprKind::Local(local) => {
                local == counter
                    || changed.contains(local)
                    || matches!(self.holding(*local), Holding::Memory | Holding::Scoped)
            }
            ExprKind::Global(_) | ExprKind::Deref(_) | ExprKind::Index(..) => !self.is_private(part),
            ExprKind::Int(..)
            | ExprKind::Float(_)
            | ExprKind::Zero
            | ExprKind::SizeOf(..)
            | ExprKind::Field(..) => false,
            ExprKind::Unary(..) | ExprKind::Binary(..) | ExprKind::Cast(_) | ExprKind::Conditional(..) => {
                false
            }
            _ => true,
        };
        if changed.contains(counter) || any_expr(end, can_vary) {
            return None;
        }
        let context = if is_anchored(end) {
            Context::Typed
        } else if self.needs_known_type(*counter, &repeat.body) {
            Context::Receiver
        } else {
            Context::Open
        };
        let (start, end) = (
            self.converted(start, ty, context).at_least(Binding::Or),
            self.typed(end, ty).at_least(Binding::Or),
        );
        let name = if list_mentions(&repeat.body.statements, *counter) {
            self.variable(*counter).tokens
        } else {
            quote!(_)
        };
        Some(if *op == BinaryOp::Lt {
            quote!(for #name in #start..#end)
        } else {
            quote!(for #name in #start..=#end)
        })
    }

    /// Whether a library call, which may be a method call, takes anything computed from a counter.
    fn needs_known_type(&self, counter: LocalId, body: &Block) -> bool {
        let mut has_method = false;
        EachExpr(|expr| {
            if let ExprKind::Call(callee, _) = expr.kind {
                has_method |= self.module.program[callee]
                    .declaration
                    .mapping
                    .as_ref()
                    .is_some_and(|template| template.starts_with("$0."));
            }
        })
        .list(&body.statements);
        has_method && list_mentions(&body.statements, counter)
    }

    /// The plain variables that some code may change.
    fn changed_in(&self, body: &Block) -> HashSet<LocalId> {
        let mut changed = HashSet::new();
        EachExpr(|expr| {
            let owner = |place: &Expr| self.module.analysis.placement.owner(self.id?, place);
            changed.extend(assigned_place(expr).and_then(owner));
            if let ExprKind::Call(callee, arguments) = &expr.kind {
                let (program, placement) = (self.module.program, &self.module.analysis.placement);
                let lent = |(position, argument)| {
                    placement.changed_through(program, self.id?, (*callee, position), argument)
                };
                changed.extend(arguments.iter().enumerate().filter_map(lent));
            }
        })
        .list(&body.statements);
        changed
    }
}
