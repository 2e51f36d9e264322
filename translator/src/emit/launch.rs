//! Launches of kernels.

use quote::quote;

use super::code::Code;
use super::function::Body;
use super::literal::{self, Context};
use crate::ir::*;

impl Body<'_> {
    pub(super) fn kernel_call(&self, kernel: FunctionId, arguments: &[Expr]) -> Code {
        let function = &self.module.program[kernel];
        let (path, generics) =
            (self.module.generic_path(kernel), self.module.turbofish_for(kernel, arguments));
        let arguments = arguments.iter().zip(&function.parameters).map(|(argument, &parameter)| {
            let ty = &function[parameter].ty;
            let is_written_out = !matches!(function[parameter].spelling, Spelling::Alias(_));
            // A kernel takes a buffer for any pointer, and a `PtrMut` for a `Ptr`, as it is.
            match (&argument.kind, ty.as_pointer()) {
                (_, Some(_)) if is_written_out && let Some(owner) = self.memory_owner(argument) => {
                    owner.unary(quote!(&))
                }
                (ExprKind::Cast(inner), Some(wanted))
                    if inner.ty == wanted.pointee.clone().pointer(false) && is_written_out =>
                {
                    self.receiver(inner)
                }
                (_, Some(_)) => self.converted(argument, ty, Context::Open),
                _ => self.typed(argument, ty),
            }
        });
        Code::postfix(quote!(#path #generics(#(#arguments),*)))
    }

    pub fn launch(&self, launch: &Launch) -> Code {
        let call = self.kernel_call(launch.kernel, &launch.arguments);
        let (grid, block) = (self.extent(&launch.grid), self.extent(&launch.block));
        if launch.shared_bytes.is_none() && launch.stream.is_none() {
            return Code::postfix(quote!(launch(#call, #grid, #block)));
        }
        let shared_bytes =
            launch.shared_bytes.as_ref().map_or(literal::count(0), |bytes| self.typed(bytes, &Type::U64));
        let stream = launch
            .stream
            .as_ref()
            .map_or(Code::postfix(quote!(PtrMut::null())), |stream| self.value(stream, Context::Typed));
        Code::postfix(quote!(launch_with(#call, #grid, #block, #shared_bytes, #stream)))
    }

    /// A launch on the current stream, which gives a `Result`.
    pub(super) fn typed_launch(&self, launch: &Launch) -> Code {
        let (grid, block) = (self.extent(&launch.grid), self.extent(&launch.block));
        let bytes = launch
            .shared_bytes
            .iter()
            .filter(|bytes| !matches!(bytes.kind, ExprKind::Int(0, _) | ExprKind::Zero));
        let bytes = bytes.map(|bytes| self.length(bytes));
        self.kernel_call(launch.kernel, &launch.arguments)
            .then(quote!(#(.shared_bytes(#bytes))*.launch(#grid, #block)))
    }

    /// A `dim3`, or just its `x` when it is built in place with nothing else.
    fn extent(&self, extent: &Expr) -> Code {
        match &extent.kind {
            ExprKind::Call(constructor, arguments)
                if matches!(self.module.program[*constructor].role, Role::Constructor(_))
                    && let [x, y, z] = &arguments[..]
                    && matches!((&y.kind, &z.kind), (ExprKind::Int(1, _), ExprKind::Int(1, _))) =>
            {
                match &x.kind {
                    ExprKind::Int(..) => self.index(x),
                    // A negative extent is refused with or without the conversion.
                    ExprKind::Cast(signed) if signed.ty == Type::I32 => self.value(signed, Context::Open),
                    _ => self.value(x, Context::Open),
                }
            }
            _ => self.value(extent, Context::Open),
        }
    }
}
