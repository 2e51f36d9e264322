//! A launch that is ready for a stream or a graph.

use std::sync::Mutex;

use super::geometry::Geometry;
use crate::call::{KernelCall, Leaf};
use crate::cpu::{self, cooperation};
use crate::device::{DeviceHandle, DeviceState};
use crate::driver::CUstream;
use crate::error::{Code, Error, Result};
use crate::foreign;
use crate::gpu_kernel::{GpuKernels, LoadedKernel};
use crate::schedule::lock;
use crate::stream::Mark;

pub(crate) struct Kernel {
    geometry: Geometry,
    code: Runnable,
}

enum Runnable {
    Cpu(Box<dyn KernelCall>),
    Foreign(foreign::Ready),
    Gpu {
        device: DeviceHandle,
        kernels: &'static GpuKernels,
        prepared: LoadedKernel,
        call: Mutex<Box<dyn KernelCall>>,
    },
}

impl Kernel {
    /// On a GPU this compiles and loads the kernel if it has to.
    pub(super) fn new(
        mut call: Box<dyn KernelCall>,
        geometry: Geometry,
        device: DeviceHandle,
    ) -> Result<Kernel> {
        if let Some(call) = call.foreign() {
            return Ok(Kernel { geometry, code: Runnable::Foreign(foreign::Ready::new(call, device)?) });
        }
        let Some(gpu) = device.0.gpu() else {
            let most = cooperation::max_blocks(geometry.block.count());
            if geometry.is_cooperative && geometry.grid.count() > most {
                let cause =
                    format!("cannot launch `{}`: the CPU holds {most} such blocks at once", call.name());
                return Err(Error::new(Code::COOPERATIVE_LAUNCH_TOO_LARGE, cause));
            }
            super::rehearsal::compile_if_asked(&*call, geometry.block)?;
            call.visit_arguments(&mut |leaf| {
                if let Leaf::Pointer(pointer) = leaf {
                    *pointer = pointer.bind();
                }
            });
            return Ok(Kernel { geometry, code: Runnable::Cpu(call) });
        };
        let kernels = gpu.kernels()?;
        gpu.enter()?;
        let is_idle = || device.0.registry.snapshot().iter().all(Mark::is_reached);
        let prepared = device.as_current(|| kernels.prepare(&*call, geometry.block, &is_idle))?;
        Ok(Kernel { geometry, code: Runnable::Gpu { device, kernels, prepared, call: Mutex::new(call) } })
    }

    pub fn run(&self, device: &DeviceState) {
        let Runnable::Cpu(call) = &self.code else { return };
        let mut output = Vec::new();
        let outcome = cpu::run_launch(&**call, self.geometry, device.ordinal, &mut output);
        device.health.add_output(&output);
        if let Err(fault) = outcome {
            device.health.fail(fault.into());
        }
    }

    pub fn issue(&self, stream: CUstream) -> Result<()> {
        if let Runnable::Foreign(ready) = &self.code {
            return ready.launch(self.geometry, stream);
        }
        let Runnable::Gpu { device, kernels, prepared, call } = &self.code else {
            return Err(Code::INVALID_DEVICE_FUNCTION.into());
        };
        device.as_current(|| kernels.launch(prepared, &mut **lock(call), self.geometry, stream))
    }

    pub(super) fn blocks_per_multiprocessor(&self) -> Result<u32> {
        let Geometry { block, shared_bytes, .. } = self.geometry;
        match &self.code {
            Runnable::Cpu(_) => Ok(cooperation::max_blocks_per_core(block.count()) as u32),
            Runnable::Foreign(ready) => ready.blocks_per_multiprocessor(block, shared_bytes),
            Runnable::Gpu { prepared, .. } => prepared.blocks_per_multiprocessor(block, shared_bytes),
        }
    }
}
