//! Kernels that stay CUDA: source for NVRTC, PTX or a cubin, with typed launches.
//!
//! Nothing checks their accesses, so a call is `unsafe`. They need a GPU: on the CPU a launch is an error.
//!
//! ```no_run
//! use cuport::foreign::{Kernel, Module};
//! use cuport::prelude::*;
//!
//! static CODE: Module = Module::cuda("__global__ void fill(float* x, float v) { x[threadIdx.x] = v; }", &["fill"]);
//! static FILL: Kernel<(PtrMut<f32>, f32)> = Kernel::new(&CODE, "fill");
//!
//! let x = Buffer::<f32>::zeroed(32)?;
//! // SAFETY: the 32 threads write the 32 elements.
//! unsafe { FILL.call((x.ptr_mut(), 1.5)) }.launch(1, 32)?;
//! # Ok::<(), cuport::Error>(())
//! ```

mod loaded;
mod module;
mod parameters;

use std::any::TypeId;
use std::marker::PhantomData;

pub(crate) use loaded::Ready;
pub use module::Module;
pub use parameters::Parameters;

use crate::Launch;
use crate::call::{KernelCall, Leaf};
use crate::error::Result;
use crate::memory::RawPtr;
use crate::symbol::Symbol;

/// A kernel of a [`Module`], whose parameters are the tuple `P`.
pub struct Kernel<P> {
    module: &'static Module,
    name: &'static str,
    parameters: PhantomData<fn(P)>,
}

impl<P: Parameters> Kernel<P> {
    /// The kernel that the module lists or exports under `name`. It is looked up at the first launch.
    pub const fn new(module: &'static Module, name: &'static str) -> Self {
        Kernel { module, name, parameters: PhantomData }
    }

    /// The kernel with its arguments. Their number and sizes are checked where the driver tells them.
    ///
    /// # Safety
    ///
    /// With these arguments, and the grid that it is launched on, the kernel must touch only memory
    /// that its pointers lead to. It must not follow a pointer that cuport stored in memory.
    pub unsafe fn call(&self, arguments: P) -> Launch {
        let mut pointers = Vec::new();
        let arguments = arguments.pack(&mut pointers);
        Launch::new(Call { module: self.module, name: self.name, arguments, pointers, is_typed: true })
    }
}

impl Module {
    /// A kernel with the bytes of each argument, as `cuLaunchKernel` takes them: an argument may be longer
    /// than its parameter.
    ///
    /// # Safety
    ///
    /// As for [`Kernel::call`], and the memory at the addresses among the bytes must outlive the launch.
    pub unsafe fn call_untyped(&'static self, name: &'static str, arguments: Vec<Vec<u8>>) -> Launch {
        Launch::new(Call {
            module: self,
            name,
            arguments: Ok(arguments),
            pointers: Vec::new(),
            is_typed: false,
        })
    }
}

/// A `__constant__` variable of a module, by name, and the static that holds its value.
pub type Uniform = (&'static str, &'static Symbol);

/// One call of a foreign kernel.
pub struct Call {
    module: &'static Module,
    name: &'static str,
    /// With the GPU's own addresses for pointers.
    arguments: Result<Vec<Vec<u8>>>,
    /// The pointers among the arguments, whose memory the launch keeps alive.
    pointers: Vec<RawPtr>,
    is_typed: bool,
}

// SAFETY: it has no description.
unsafe impl KernelCall for Call {
    fn name(&self) -> &'static str {
        self.name
    }

    fn instance(&self) -> TypeId {
        TypeId::of::<Call>()
    }

    fn describe(&self) -> Result<cuport_ir::Module, String> {
        Err("it is foreign code, of which cuport has no description".into())
    }

    fn visit_arguments(&mut self, visit: &mut dyn FnMut(Leaf<'_>)) {
        self.pointers.iter_mut().for_each(|pointer| visit(Leaf::Pointer(pointer)));
    }

    /// Never called: a launch on the CPU is refused.
    fn run_blocks(&self, _: crate::cpu::Worker<'_>) {}

    fn foreign(&self) -> Option<&Call> {
        Some(self)
    }
}
