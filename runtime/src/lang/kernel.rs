//! The call that a `#[kernel]` function makes of its arguments.

use std::any::TypeId;

use super::Closure;
use crate::call::{KernelCall, Leaf};
use crate::cpu::Worker;
use crate::cpu::split::Plan;
use crate::cpu::split::tiers::Verdict;
use crate::describe::{self, Callee, Describer, Probe, TypeFn};
use crate::{DeviceData, Launch};

/// The type of a parameter; for a closure, the type of its captures and its description.
pub(crate) type ParameterType = (TypeFn, Option<Probe>);

/// What a kernel can be passed.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be a parameter of a kernel",
    note = "use numbers, `bool`, `Ptr`, `PtrMut`, arrays, tuples, `Option`, or a type of your own with \
            `#[derive(Clone, Copy, Device)]`; put larger data in a `Buffer`"
)]
#[allow(missing_docs)]
pub trait Parameter: Send + Sync + 'static {
    /// What the kernel's body gets.
    type Value;

    fn value(&self) -> Self::Value;
    fn visit(&mut self, visit: &mut dyn FnMut(Leaf<'_>));
    fn describe(&self) -> ParameterType;
}

#[diagnostic::do_not_recommend]
impl<T: DeviceData> Parameter for T {
    type Value = T;

    #[inline(always)]
    fn value(&self) -> T {
        let mut value = *self;
        value.hold();
        value
    }

    fn visit(&mut self, visit: &mut dyn FnMut(Leaf<'_>)) {
        self.visit_leaves(visit);
    }

    fn describe(&self) -> ParameterType {
        (T::device_type, None)
    }
}

impl<C: DeviceData, F: 'static> Parameter for Closure<C, F> {
    type Value = F;

    #[inline(always)]
    fn value(&self) -> F {
        self.function()
    }

    fn visit(&mut self, visit: &mut dyn FnMut(Leaf<'_>)) {
        self.captures.visit_leaves(visit);
    }

    fn describe(&self) -> ParameterType {
        let mut probe = Probe::default();
        (self.describe)(&mut probe, self.make);
        (C::device_type, Some(probe))
    }
}

/// A list of parameters, as nested pairs that end in `()`.
pub trait Parameters: Send + Sync + 'static {
    fn visit(&mut self, visit: &mut dyn FnMut(Leaf<'_>));
    fn describe(&self, types: &mut Vec<ParameterType>);
}

impl Parameters for () {
    fn visit(&mut self, _: &mut dyn FnMut(Leaf<'_>)) {}
    fn describe(&self, _: &mut Vec<ParameterType>) {}
}

impl<First: Parameter, Rest: Parameters> Parameters for (First, Rest) {
    fn visit(&mut self, visit: &mut dyn FnMut(Leaf<'_>)) {
        self.0.visit(visit);
        self.1.visit(visit);
    }

    fn describe(&self, types: &mut Vec<ParameterType>) {
        types.push(self.0.describe());
        self.1.describe(types);
    }
}

struct Call<P, Run> {
    name: &'static str,
    arguments: P,
    run: Run,
    kernel: Callee,
    plan: &'static Plan,
}

// SAFETY: the description is lowered from syntax, which only `unsafe` code can give a probe.
unsafe impl<P: Parameters, Run: Fn(&P, Worker<'_>) + Send + Sync + 'static> KernelCall for Call<P, Run> {
    fn name(&self) -> &'static str {
        self.name
    }

    fn instance(&self) -> TypeId {
        TypeId::of::<Run>()
    }

    fn describe(&self) -> Result<cuport_ir::Module, String> {
        let mut parameters = Vec::new();
        self.arguments.describe(&mut parameters);
        describe::kernel(self.kernel, parameters)
    }

    fn visit_arguments(&mut self, visit: &mut dyn FnMut(Leaf<'_>)) {
        self.arguments.visit(visit);
    }

    fn run_blocks(&self, worker: Worker<'_>) {
        (self.run)(
            &self.arguments,
            worker.with_verdict(Verdict::of(self.instance(), self.kernel, self.plan)),
        );
    }
}

/// The launch of a kernel that `run` runs on the CPU and `_describer` describes.
pub fn launch<P: Parameters, Run: Fn(&P, Worker<'_>) + Send + Sync + 'static, D: Describer>(
    name: &'static str,
    arguments: P,
    run: Run,
    plan: &'static Plan,
    _describer: D,
) -> Launch {
    Launch::new(Call { name, arguments, run, kernel: Callee::of::<D>(), plan })
}
