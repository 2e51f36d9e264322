//! The port's `main`: what the C++ runtime does around the program's own.

use proc_macro2::TokenStream;
use quote::quote;

use super::Module;
use super::function::Body;
use crate::ir::query::needs_destroy;
use crate::ir::*;
use crate::passes::errors::Ending;
use crate::passes::needs_startup_initializer;
use crate::project::FloatMode;

impl Module<'_> {
    /// What must happen before the program's own code runs.
    pub(super) fn setup(&self) -> TokenStream {
        let mut setup = float_options(self.options.floats);
        if self.options.per_thread_default_stream {
            setup.extend(quote!(use_per_thread_default_stream();));
        }
        for (global, name) in self.program.globals.iter().zip(&self.names.globals) {
            if global.storage != Storage::Host || global.declaration.mapping.is_some() {
                continue;
            }
            if let (true, Some(Expr { kind: ExprKind::Call(function, _), .. })) =
                (needs_startup_initializer(global), &global.initializer)
            {
                let (name, value) = (self.refer(name), self.first_value(*function));
                setup.extend(quote!(#name.set(#value);));
            }
            // A static local is destroyed only if it was reached, which its own function sees to.
            if needs_destroy(self.program, &global.ty) && global.initializer.is_some() {
                let name = self.refer(name);
                setup.extend(quote!(atexit(FnPtr::<fn()>::new(|| Object::destroy(#name.ptr())));));
            }
        }
        setup
    }

    /// A call of the function that computes a global's first value, or its one expression.
    fn first_value(&self, id: FunctionId) -> TokenStream {
        let function = &self.program[id];
        match function.body.as_ref().and_then(|body| body.statements.first()).map(|stmt| &stmt.kind) {
            Some(StmtKind::Return(Some(value))) if self.first_values.contains(&id) => {
                Body::of(self, id).typed(value, &function.result).tokens
            }
            _ => {
                let path = self.function_path(id);
                quote!(#path())
            }
        }
    }

    /// The function that does the setup for a crate without a `main`.
    pub(super) fn library_entry(&self) -> Option<TokenStream> {
        let setup = self.program.main.is_none().then(|| self.setup()).filter(|setup| !setup.is_empty())?;
        let comment = self.markers.lines(&["Call this once, before anything else in this crate.".into()]);
        let gap = self.markers.blank();
        Some(quote!(#gap #comment pub fn initialize_globals() { #setup }))
    }

    /// The attribute of `main`.
    pub(super) fn entry_attribute(&self, main: &Function) -> TokenStream {
        if main.parameters.len() > 2 {
            self.refuse(
                main.declaration.at,
                "a `main` with more than two parameters is not supported; use `getenv`",
            );
        }
        let status = match self.analysis.ending {
            Ending::Status(1) => return quote!(#[entry]),
            Ending::Status(status) => super::literal::count(status.into()).tokens,
            Ending::Code => quote!(code),
            Ending::Abort => quote!(abort),
        };
        quote!(#[entry(error_status = #status)])
    }
}

fn float_options(mode: FloatMode) -> TokenStream {
    if mode == FloatMode::default() {
        return TokenStream::new();
    }
    let FloatMode { fast_math, fmad, ftz, precise_division, precise_sqrt } = mode;
    let (fmad, ftz) = (fmad.unwrap_or(true), ftz.unwrap_or(fast_math));
    let (precise_division, precise_sqrt) =
        (precise_division.unwrap_or(!fast_math), precise_sqrt.unwrap_or(!fast_math));
    if fast_math && fmad && ftz && !precise_division && !precise_sqrt {
        return quote!(use_fast_math(););
    }
    quote!(cuport::set_float_options(cuport::FloatOptions {
        fast_math: #fast_math, fmad: #fmad, ftz: #ftz, precise_division: #precise_division, precise_sqrt: #precise_sqrt,
    });)
}
