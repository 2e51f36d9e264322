//! A handle, plan or generator that one of NVIDIA's libraries has made.

use std::sync::{Arc, Mutex, MutexGuard};

use cuport::DeviceHandle;
use cuport::raw::enter_context;

use crate::{Arguments, Library, Outcome, is_on_gpu, lock};

/// A handle of NVIDIA's library, which is destroyed in its device's context when the last work that uses it ends.
pub struct Native<H: Copy = u64> {
    library: &'static Library,
    destroyer: &'static str,
    handle: Mutex<H>,
    device: DeviceHandle,
}

impl<H: Copy + Default> Native<H> {
    /// Makes one on the current device, or none if that is the CPU. `create` gets the place for the handle.
    ///
    /// # Safety
    ///
    /// If `create` succeeds, it must have stored what the function `destroyer` takes as its only argument.
    pub unsafe fn on_gpu(
        library: &'static Library,
        destroyer: &'static str,
        create: impl FnOnce(*mut H) -> Outcome,
    ) -> Outcome<Option<Arc<Self>>> {
        let device = DeviceHandle::current()?;
        // SAFETY: the caller's promise.
        is_on_gpu(device).then(|| unsafe { Self::on(device, library, destroyer, create) }).transpose()
    }

    /// Like [`on_gpu`](Self::on_gpu), on any device.
    ///
    /// # Safety
    ///
    /// The same.
    pub unsafe fn on(
        device: DeviceHandle,
        library: &'static Library,
        destroyer: &'static str,
        create: impl FnOnce(*mut H) -> Outcome,
    ) -> Outcome<Arc<Self>> {
        let mut handle = H::default();
        enter_context(device)?;
        create(&raw mut handle)?;
        Ok(Arc::new(Native { library, destroyer, handle: handle.into(), device }))
    }
}

impl<H: Copy> Native<H> {
    /// The handle, for several calls that no other thread comes between.
    pub fn lock(&self) -> MutexGuard<'_, H> {
        lock(&self.handle)
    }

    /// Makes one call in the device's context. `arguments` gets the handle.
    ///
    /// # Safety
    ///
    /// As for [`Library::call`].
    pub unsafe fn call<A: Arguments>(&self, name: &str, arguments: impl FnOnce(H) -> A) -> Outcome {
        enter_context(self.device)?;
        let handle = self.lock();
        // SAFETY: the caller's promise.
        unsafe { self.library.call(name, arguments(*handle)) }
    }
}

impl<H: Copy> Drop for Native<H> {
    fn drop(&mut self) {
        // SAFETY: the handle is live, this is its last use, and its maker has vouched for the function.
        let _ = unsafe { self.call(self.destroyer, |handle| (handle,)) };
    }
}
