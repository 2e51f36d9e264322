//! The devices of the process, and each thread's current one.

mod display;
mod exit;
mod health;
mod peers;
mod properties;
mod reserves;
mod selection;
mod state;

use std::cell::Cell;
use std::fmt;
use std::io::Write;

pub use display::DisplayUse;
pub use exit::demand_failure;
pub use properties::{Limits, Properties};
pub(crate) use selection::{MAX_DEVICES, in_use};
pub(crate) use state::{DeviceState, Gpu, refuse_in_host_function};

use crate::error::{Code, Error, Result};

thread_local! {
    static CURRENT: Cell<usize> = const { Cell::new(0) };
}

/// What runs kernels. All devices of a process have the same back end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Backend {
    /// The host's cores.
    Cpu,
    /// An NVIDIA GPU.
    Cuda,
}

/// Names one device.
#[derive(Clone, Copy)]
pub struct DeviceHandle(pub(crate) &'static DeviceState);

impl DeviceHandle {
    /// Every device, by ordinal.
    pub fn all() -> Result<Vec<DeviceHandle>> {
        Ok(selection::all()?.iter().map(DeviceHandle).collect())
    }

    /// How many devices there are.
    pub fn count() -> Result<usize> {
        Ok(selection::all()?.len())
    }

    /// The device with this ordinal.
    pub fn get(ordinal: usize) -> Result<DeviceHandle> {
        let devices = selection::all()?;
        devices.get(ordinal).map(DeviceHandle).ok_or_else(|| {
            let cause = format!("there is no device {ordinal}; the last is {}", devices.len() - 1);
            Error::new(Code::INVALID_DEVICE, cause)
        })
    }

    /// The device that this thread's new streams, events and buffers belong to. At first, device 0.
    pub fn current() -> Result<DeviceHandle> {
        DeviceHandle::get(CURRENT.get())
    }

    /// Makes this the calling thread's current device.
    pub fn make_current(self) {
        CURRENT.set(self.ordinal());
    }

    /// Runs `body` with this as the current device.
    pub(crate) fn as_current<T>(self, body: impl FnOnce() -> T) -> T {
        let outer = CURRENT.replace(self.ordinal());
        let result = body();
        CURRENT.set(outer);
        result
    }

    /// The device's number.
    pub fn ordinal(self) -> usize {
        self.0.ordinal
    }

    /// What runs its kernels.
    pub fn backend(self) -> Backend {
        if self.0.gpu().is_some() { Backend::Cuda } else { Backend::Cpu }
    }

    /// Waits for all earlier work on this device: that of other threads and of dropped streams too.
    #[track_caller]
    pub fn synchronize(self) -> Result<()> {
        self.0.drain()?;
        self.0.settle()?;
        self.0.health.take_failure(None)
    }

    /// Waits for the device, then takes its fault: calls work again and the exit status is left alone.
    ///
    /// What the faulting kernel and the work after it wrote is unspecified. A fault that the GPU's
    /// hardware raised comes back at the next call.
    #[track_caller]
    pub fn recover(self) -> Result<Option<Error>> {
        self.0.drain()?;
        self.0.flush();
        Ok(self.0.health.clear(true))
    }

    /// `cudaDeviceReset`: waits, clears the device's errors, frees and unregisters its [`raw`](crate::raw)
    /// memory, ends its peer access, and gives its statics their first values.
    ///
    /// A fault still makes the process exit with a failure.
    #[track_caller]
    pub fn reset(self) -> Result<()> {
        self.0.drain()?;
        self.0.flush();
        self.0.health.clear(false);
        while self.0.health.take_failure(None).is_err() {}
        crate::raw::unregister_all(self);
        crate::raw::free_all(self.0);
        self.forget_peers();
        crate::symbol::restore_all(self)
    }
}

impl PartialEq for DeviceHandle {
    fn eq(&self, other: &Self) -> bool {
        self.ordinal() == other.ordinal()
    }
}

impl Eq for DeviceHandle {}

impl fmt::Debug for DeviceHandle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?} device {}", self.backend(), self.ordinal())
    }
}

/// Waits for all earlier work on the current device.
#[track_caller]
pub fn device_synchronize() -> Result<()> {
    DeviceHandle::current()?.synchronize()
}

/// Makes the device with this ordinal the calling thread's current one.
pub fn set_device(ordinal: usize) -> Result<()> {
    DeviceHandle::get(ordinal).map(DeviceHandle::make_current)
}

/// Writes one line to stderr. Unlike `eprintln!`, it cannot panic.
pub(crate) fn report(message: &str) {
    let _ = std::io::stderr().write_all(format!("cuport: {message}\n").as_bytes());
}
