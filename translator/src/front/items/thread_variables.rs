//! `thread_local` variables. The global is only a key, under which the library keeps each thread's bytes.

use super::FunctionKey;
use crate::front::ast::Node;
use crate::front::lowering::{Lowering, Outcome};
use crate::ir::{Block, Expr, Stmt, StmtKind, Type};

impl<'a> Lowering<'a> {
    fn thread_key(&mut self, variable: Node<'a>) -> Outcome<Expr> {
        let key = self.global(variable)?;
        Ok(self.address_of(self.global_place(key, variable)))
    }

    fn thread_bytes(&mut self, variable: Node<'a>) -> Outcome<Expr> {
        let ty = self.type_of(variable)?;
        let arguments = vec![self.thread_key(variable)?, self.size_of(ty.clone(), variable)?];
        let function = self.library_function("__cuport_thread_variable", variable)?;
        Ok(self.call(function, arguments, self.at(variable)).convert(&ty.pointer(false)).pointee())
    }

    /// Gives the variable its value the first time that a thread comes here, if it has one.
    pub fn start_thread_variable(&mut self, variable: Node<'a>) -> Outcome<Option<Stmt>> {
        let (place, at) = (self.thread_bytes(variable)?, self.at(variable));
        let value = self.variable_initializer(variable, &place.ty)?;
        let Some(value) = value.filter(|it| !it.is_zero() || self.needs_destruction(&it.ty)) else {
            return Ok(None);
        };
        let (key, mut steps) = (self.global(variable)?, vec![place.clone().assign(value).statement()]);
        steps.extend(self.destroy_later(key, place, "__cuport_at_thread_exit", variable)?);
        let (function, key) =
            (self.library_function("__cuport_is_first_on_thread", variable)?, self.thread_key(variable)?);
        Ok(Some(Stmt::new(
            StmtKind::If(self.call(function, vec![key], at).convert(&Type::Bool), Block::new(steps), None),
            at,
        )))
    }

    /// The calling thread's variable. One outside functions gets its value at its first use.
    pub fn thread_variable(&mut self, declaration: Node<'a>) -> Outcome<Expr> {
        if declaration.enclosing_function().is_some() && declaration.is_definition() {
            return self.thread_bytes(declaration);
        }
        let variable = self.linked.resolve(declaration);
        let (place, global) = (self.thread_bytes(variable)?, self.global(variable)?);
        let key = FunctionKey::ThreadStart(global);
        if !self.tables.functions.contains_key(&key) {
            let start = self.nested(|this| {
                Some(this.outside_function(|this| {
                    let body = this.start_thread_variable(variable)?;
                    Outcome::Ok(body.map(|body| this.function_for(global, "start", Type::Void, body)))
                }))
            });
            let start =
                start.ok_or_else(|| self.unsupported(variable, "a thread's variable that needs itself"))?;
            let Some(start) = start? else { return Ok(place) };
            self.tables.functions.insert(key.clone(), start);
        }
        let start = self.call(self.tables.functions[&key], Vec::new(), place.at);
        Ok(Expr::sequence(vec![start.statement()], self.address_of(place)).pointee())
    }
}
