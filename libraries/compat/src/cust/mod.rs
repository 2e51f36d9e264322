//! cust 0.3.

#![expect(missing_docs, clippy::missing_safety_doc, reason = "cust documents each, and the same rules hold")]

pub mod context;
pub mod device;
pub mod error;
pub mod event;
pub mod function;
pub mod memory;
pub mod module;
pub mod stream;
pub mod util;

pub use crate::{DeviceCopy, launch};

pub mod prelude {
    pub use super::context::{Context, ContextFlags};
    pub use super::device::Device;
    pub use super::event::{Event, EventFlags, EventStatus};
    pub use super::function::Function;
    pub use super::memory::{
        CopyDestination, DeviceBuffer, DevicePointer, DeviceSlice, DeviceVariable, UnifiedBuffer,
    };
    pub use super::module::Module;
    pub use super::stream::{Stream, StreamFlags};
    pub use super::util::*;
    pub use super::{CudaFlags, launch};
}

macro_rules! flags {
    ($name:ident { $($flag:ident = $bits:literal),* }) => {
        bitflags::bitflags! {
            #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
            pub struct $name: u32 { $(const $flag = $bits;)* }
        }
    };
}
use flags;

flags!(CudaFlags { _ZERO = 0 });

pub fn init(_: CudaFlags) -> error::CudaResult<()> {
    device::Device::num_devices().map(drop)
}

pub fn quick_init() -> error::CudaResult<context::Context> {
    context::Context::new(device::Device::get_device(0)?)
}
