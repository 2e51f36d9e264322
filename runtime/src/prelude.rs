//! What a program needs in scope: `use cuport::prelude::*;`.

pub use crate::Storable;
pub use crate::builtins::*;
pub use crate::lang::{Float, Halving as _, Integer, Number, Progression as _, shared};
pub use crate::memory::{
    AnyPtr, FnPtr, Global, Local, MemoryCell, Ptr, PtrMut, Storable, Void, sizeof, text, zeroed,
};
pub use crate::printf;
pub use crate::{
    Buffer, Constant, DeviceGlobal, DeviceHandle, Event, Launch, Managed, ManagedGlobal, Pinned, Result,
    Stream, device_synchronize,
};
pub use crate::{Device, DevicePartialEq, DeviceValue, closure, device, host, kernel};
