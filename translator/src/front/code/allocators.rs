//! The `operator new` and `operator delete` that a program defines itself.

use crate::front::ast::Node;
use crate::front::lowering::{Lowering, Outcome};
use crate::ir::{Expr, FunctionId, Type};

impl<'a> Lowering<'a> {
    /// The function that a `new` or `delete` calls, if it is the program's.
    pub(super) fn own_allocator(&self, node: Node<'a>, key: &str) -> Option<Node<'a>> {
        node.target(key)
            .map(|it| self.linked.resolve(it))
            .filter(|it| !self.is_library(*it) && !it.flag("isImplicit"))
    }

    /// The library's containers would have to use a replacement of the global operators.
    pub fn refuse_replaced_allocator(&mut self, node: Node<'a>) {
        let is_global = node.is("FunctionDecl") && node.is_definition() && node.parameters().count() == 1;
        if is_global && matches!(node.name(), "operator new" | "operator new[]") {
            self.errors.push(self.unsupported(node, format!("replacing the global `{}`", node.name())));
        }
    }

    /// The `operator delete` that a class has or inherits.
    pub fn class_deallocator(&mut self, class: Node<'a>) -> Option<Node<'a>> {
        let is_usual = |it: &Node| {
            it.is_function() && it.parameters().skip(1).all(|it| it.type_text() == "unsigned long")
        };
        let own = class.members("operator delete").filter(is_usual).min_by_key(|it| it.parameters().count());
        own.or_else(|| self.bases(class).ok()?.into_iter().find_map(|base| self.class_deallocator(base)))
    }

    /// Calls an `operator delete`, with the size if it takes one.
    pub fn deallocate(&self, function: FunctionId, memory: Expr, bytes: Expr) -> Expr {
        let (at, mut arguments) = (memory.at, vec![memory, bytes]);
        arguments.truncate(self.program[function].parameters.len());
        self.call(function, arguments, at)
    }

    /// The bytes before an array from the program's own allocator, which end with its length.
    pub(super) fn cookie_size(&mut self, element: &Type) -> Outcome<u64> {
        let is_sized = |it: &Node| it.parameters().nth(1).is_some_and(|it| it.type_text() == "unsigned long");
        let frees_by_size = matches!(element, Type::Record(class) if self.record_node(*class).members("operator delete[]").any(|it| is_sized(&it)));
        Ok(if frees_by_size || self.needs_destruction(element) {
            self.layout_of(element)?.1.max(8)
        } else {
            0
        })
    }
}

/// Where the length of an array with a cookie is.
pub(super) fn stored_length(array: &Expr) -> Expr {
    array.clone().convert(&Type::U64.pointer(false)).index(Expr::int(-1, Type::I32, array.at))
}
