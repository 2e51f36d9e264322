//! Kernels that the CUDA calls take by address, with their arguments behind a table of pointers.

use quote::quote;

use super::code::{Code, ident};
use super::function::Body;
use super::literal::{self, Context};
use crate::ir::query::referent;
use crate::ir::*;

fn without_casts(mut kernel: &Expr) -> &Expr {
    while let ExprKind::Cast(inner) = &kernel.kind {
        kernel = inner;
    }
    kernel
}

impl Body<'_> {
    /// `(void*)kernel`.
    pub(super) fn kernel_address(&self, kernel: FunctionId) -> Code {
        let function = &self.module.program[kernel];
        let table =
            ident(&self.names.unused(if function.parameters.is_empty() { "_none" } else { "arguments" }));
        let arguments = function.parameters.iter().enumerate().map(|(position, &parameter)| {
            let (ty, position) = (self.module.ty(&function[parameter].ty), literal::count(position as _));
            quote!(#table.argument::<#ty>(#position))
        });
        let path = self.module.function_path(kernel);
        Code::postfix(quote!(kernel_address(|#table| #path(#(#arguments),*))))
    }

    /// The address of the kernel that a query is about; null for one in a typed pointer.
    pub(super) fn kernel_argument(&self, kernel: &Expr) -> Code {
        let kernel = without_casts(kernel);
        match kernel.kind {
            ExprKind::Function(id) if self.module.program[id].space == Space::Kernel => {
                self.kernel_address(id)
            }
            _ if kernel.ty.as_pointer().is_some() => self.receiver(kernel),
            _ => Code::postfix(quote!(PtrMut::<Void>::null())),
        }
    }

    /// The kernel call of `cudaLaunchKernel`.
    pub(super) fn launch_from_table(&self, kernel: &Expr, table: &Expr) -> Code {
        let kernel = without_casts(kernel);
        let kernel = match kernel.kind {
            ExprKind::Function(kernel) => kernel,
            _ if kernel.ty.as_pointer().is_some() => {
                let (kernel, table) = (self.receiver(kernel), self.value(table, Context::Open));
                return Code::postfix(quote!(kernel_at(#kernel, #table)));
            }
            _ => {
                let cause = "this launch through a typed pointer is not supported; name the kernel, or keep it in a `void *`";
                return self.refused(kernel.at, cause);
            }
        };
        let (function, at) = (&self.module.program[kernel], table.at);
        let argument = |(position, &parameter): (usize, &LocalId)| {
            let index = Box::new(Expr::int(position as i128, Type::I32, at));
            let entry =
                Expr::new(ExprKind::Index(Box::new(table.clone()), index), Type::Void.pointer(false), at);
            referent(&entry.cast(&function[parameter].ty.clone().pointer(false)))
        };
        self.kernel_call(kernel, &function.parameters.iter().enumerate().map(argument).collect::<Vec<_>>())
    }
}
