//! What a launch learns from a kernel's description, once for each kernel.

use std::any::TypeId;
use std::collections::BTreeMap;
use std::sync::{PoisonError, RwLock};

use crate::call::KernelCall;
use crate::device::{Backend, DeviceHandle, report};

/// Whether to say so when a kernel runs on the CPU, and could not on a GPU.
pub(super) fn warns(device: DeviceHandle) -> bool {
    cfg!(debug_assertions) && device.backend() == Backend::Cpu
}

/// Whether the kernel can reach memory that it was not given, or let other kernels do so.
pub(super) fn uses_addresses(call: &dyn KernelCall, device: DeviceHandle) -> bool {
    static KNOWN: RwLock<BTreeMap<TypeId, bool>> = RwLock::new(BTreeMap::new());
    if call.foreign().is_some() {
        return true;
    }
    if let Some(&known) = KNOWN.read().unwrap_or_else(PoisonError::into_inner).get(&call.instance()) {
        return known;
    }
    let module = call.describe();
    let answer = module.as_ref().map_or(true, cuport_ir::Module::uses_addresses);
    let is_first =
        KNOWN.write().unwrap_or_else(PoisonError::into_inner).insert(call.instance(), answer).is_none();
    if is_first
        && warns(device)
        && let Err(cause) = module.and_then(|module| cuport_ir::cuda::print(&module))
    {
        report(&format!("kernel `{}` runs on the CPU, but cannot run on a GPU: {cause}", call.name()));
    }
    answer
}
