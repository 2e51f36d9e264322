//! Contexts. cuport has one for each device, so a context here only names its device.

use std::cell::RefCell;

use cuport::DeviceHandle;

use super::device::Device;
use super::error::{CudaError, CudaResult, DropResult};

/// The API from before cust had primary contexts.
pub mod legacy {
    pub use super::*;
}

super::flags!(ContextFlags {
    SCHED_AUTO = 0, SCHED_SPIN = 1, SCHED_YIELD = 2, SCHED_BLOCKING_SYNC = 4, MAP_HOST = 8, LMEM_RESIZE_TO_MAX = 16
});

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum CacheConfig {
    PreferNone,
    PreferShared,
    PreferL1,
    PreferEqual,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum SharedMemoryConfig {
    DefaultBankSize,
    FourByteBankSize,
    EightByteBankSize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ResourceLimit {
    StackSize,
    PrintfFifoSize,
    MallocHeapSize,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct StreamPriorityRange {
    pub least: i32,
    pub greatest: i32,
}

#[derive(Clone, Debug)]
pub struct Context(Device);
#[derive(Clone, Debug)]
pub struct UnownedContext(Device);
#[derive(Debug)]
pub struct ContextStack;
#[derive(Debug)]
pub struct CurrentContext;

pub trait ContextHandle {
    #[doc(hidden)]
    fn __device(&self) -> Device;
}

impl ContextHandle for Context {
    fn __device(&self) -> Device {
        self.0
    }
}

impl ContextHandle for UnownedContext {
    fn __device(&self) -> Device {
        self.0
    }
}

thread_local! {
    /// The device that was current before each push.
    static BELOW: RefCell<Vec<Device>> = const { RefCell::new(Vec::new()) };
}

impl Context {
    pub fn new(device: Device) -> CudaResult<Context> {
        CurrentContext::set_current(&Context(device)).map(|()| Context(device))
    }

    pub fn create_and_push(_: ContextFlags, device: Device) -> CudaResult<Context> {
        ContextStack::push(&Context(device)).map(|()| Context(device))
    }

    /// The flags only tune waiting.
    pub fn set_flags(&self, _: ContextFlags) -> CudaResult<()> {
        Ok(())
    }

    pub fn get_unowned(&self) -> UnownedContext {
        UnownedContext(self.0)
    }

    pub fn drop(_: Context) -> DropResult<Context> {
        Ok(())
    }
}

impl ContextStack {
    pub fn push<C: ContextHandle>(context: &C) -> CudaResult<()> {
        let below = CurrentContext::get_device()?;
        BELOW.with_borrow_mut(|stack| stack.push(below));
        CurrentContext::set_current(context)
    }

    pub fn pop() -> CudaResult<UnownedContext> {
        let (top, below) = (CurrentContext::get_current()?, BELOW.with_borrow_mut(Vec::pop));
        CurrentContext::set_current(&Context(below.ok_or(CudaError::InvalidContext)?)).map(|()| top)
    }
}

impl CurrentContext {
    pub fn get_device() -> CudaResult<Device> {
        Ok(Device(DeviceHandle::current()?.ordinal()))
    }

    pub fn get_current() -> CudaResult<UnownedContext> {
        CurrentContext::get_device().map(UnownedContext)
    }

    pub fn set_current<C: ContextHandle>(context: &C) -> CudaResult<()> {
        Ok(cuport::set_device(context.__device().0)?)
    }

    pub fn synchronize() -> CudaResult<()> {
        Ok(cuport::device_synchronize()?)
    }

    pub fn get_stream_priority_range() -> CudaResult<StreamPriorityRange> {
        let (least, greatest) = DeviceHandle::current()?.priority_range()?;
        Ok(StreamPriorityRange { least, greatest })
    }

    pub fn get_resource_limit(resource: ResourceLimit) -> CudaResult<usize> {
        Ok(DeviceHandle::current()?.limit(resource as u32)?)
    }

    pub fn set_resource_limit(resource: ResourceLimit, limit: usize) -> CudaResult<()> {
        Ok(DeviceHandle::current()?.set_limit(resource as u32, limit)?)
    }

    /// A hint, which is not followed.
    pub fn set_cache_config(_: CacheConfig) -> CudaResult<()> {
        Ok(())
    }

    /// Current GPUs have one bank size.
    pub fn set_shared_memory_config(_: SharedMemoryConfig) -> CudaResult<()> {
        Ok(())
    }
}
