//! What the runtime keeps for each device.

use std::sync::{OnceLock, RwLock};

use super::health::Health;
use super::properties::Limits;
use crate::allocation::{self, Pool};
use crate::driver::{self, CUdevice, Context, Driver, call};
use crate::error::{Code, Error, Result};
use crate::gpu_kernel::GpuKernels;
use crate::graph;
use crate::observe::Awaited;
use crate::schedule::{Kind, Registry};
use crate::stream::{Mark, Queue, Stream, in_host_function};

pub(crate) struct DeviceState {
    pub ordinal: usize,
    pub registry: Registry<Queue>,
    pub health: Health,
    pub limits: OnceLock<Limits>,
    gpu: Option<Gpu>,
    legacy: OnceLock<Result<Stream>>,
    service: OnceLock<Result<Stream>>,
}

/// A GPU. Its context is made at first use, since it takes time and device memory.
pub(crate) struct Gpu {
    pub driver: &'static Driver,
    pub device: CUdevice,
    /// Read-locked from a launch's update of the slot table until the launch is in its stream.
    pub launching: RwLock<()>,
    pub pool: Pool,
    context: OnceLock<Result<Context>>,
    kernels: OnceLock<Result<GpuKernels>>,
}

impl Gpu {
    pub fn new(driver: &'static Driver, ordinal: usize) -> Result<Gpu> {
        let mut device = 0;
        // SAFETY: the pointer is to a live integer.
        unsafe { call!(driver, cuDeviceGet(&mut device, ordinal as i32)) }?;
        Ok(Gpu {
            driver,
            device,
            launching: RwLock::new(()),
            pool: Pool::default(),
            context: OnceLock::new(),
            kernels: OnceLock::new(),
        })
    }

    pub fn context(&self) -> Result<Context> {
        self.context.get_or_init(|| Context::primary(self.driver, self.device)).clone()
    }

    /// Makes the GPU's context current on this thread.
    pub fn enter(&self) -> Result<&'static Driver> {
        self.context()?.enter()
    }

    pub fn kernels(&self) -> Result<&GpuKernels> {
        let start = || self.enter().and_then(|_| GpuKernels::new(self.context()?));
        self.kernels.get_or_init(start).as_ref().map_err(Error::clone)
    }

    fn kernels_if_used(&self) -> Option<&GpuKernels> {
        self.kernels.get()?.as_ref().ok()
    }
}

impl DeviceState {
    pub fn new(ordinal: usize, gpu: Option<Gpu>) -> Self {
        DeviceState {
            ordinal,
            registry: Registry::new(),
            health: Health::default(),
            limits: OnceLock::new(),
            gpu,
            legacy: OnceLock::new(),
            service: OnceLock::new(),
        }
    }

    pub fn gpu(&self) -> Option<&Gpu> {
        self.gpu.as_ref()
    }

    pub fn legacy(&'static self) -> Result<Stream> {
        self.legacy.get_or_init(|| Stream::create(self, Kind::Legacy, 0)).clone()
    }

    pub fn legacy_if_used(&self) -> Option<&Stream> {
        self.legacy.get()?.as_ref().ok()
    }

    /// The runtime's own stream, for transfers that are ordered with nothing. Nothing on it ever waits.
    pub fn service(&'static self) -> Result<Stream> {
        self.service.get_or_init(|| Stream::create(self, Kind::NonBlocking, 0)).clone()
    }

    pub fn is_service(&self, queue: &Queue) -> bool {
        matches!(self.service.get(), Some(Ok(service)) if service.queue().id == queue.id)
    }

    /// What every call does first: it fails inside a host function, and after a fault.
    pub fn check(&self) -> Result<()> {
        refuse_in_host_function()?;
        self.health.observe()
    }

    /// Takes over a fault that a GPU kernel has recorded.
    pub fn poll_fault(&self) {
        if let Some((fault, line)) =
            self.gpu().and_then(Gpu::kernels_if_used).and_then(GpuKernels::take_fault)
        {
            crate::check::kernel::fault_on_gpu(&fault, line);
            self.health.fail(fault.into());
        }
    }

    /// What every synchronisation does last: prints what kernels printed, and reports a fault.
    pub fn settle(&self) -> Result<()> {
        self.flush();
        self.health.observe()
    }

    pub fn flush(&self) {
        let kernels = self.gpu().and_then(Gpu::kernels_if_used);
        self.health.flush_output(|| kernels.map(GpuKernels::drain_output).unwrap_or_default());
        self.poll_fault();
    }

    /// Waits for all the work enqueued so far, holding no lock.
    #[track_caller]
    pub fn wait_for_work(&self) {
        Awaited::Device(self).wait(|| Mark::wait_for_newest(&self.registry.snapshot()));
    }

    /// The same where the program asks for it, which is also a time to tidy up.
    #[track_caller]
    pub fn drain(&self) -> Result<()> {
        refuse_in_host_function()?;
        graph::refuse_device_wait(self)?;
        self.wait_for_work();
        self.registry.prune();
        graph::destroy_spent();
        driver::destroy_postponed();
        allocation::reclaim();
        Ok(())
    }
}

pub(crate) fn refuse_in_host_function() -> Result<()> {
    if in_host_function() {
        let cause =
            "a host function may not call the runtime; use `Event::then` to enqueue work from a callback";
        return Err(Error::new(Code::NOT_PERMITTED, cause));
    }
    Ok(())
}
