//! Kernels, streams, events and memory on NVIDIA GPUs and on the CPU.

extern crate self as cuport;

pub mod builtins;
pub mod cpu;
pub mod driver;
pub mod error;

pub use error::{Code, Error, Result};

mod dim3;
mod kernel_fault;

pub use dim3::Dim3;
pub use kernel_fault::{FaultKind, KernelFault};

pub mod memory;
pub mod printf;

pub use cuport_macros::Storable;

pub mod call;
#[doc(hidden)]
pub mod describe;
pub mod lang;
pub mod prelude;

pub use cuport_macros::{Device, DevicePartialEq, DeviceValue, closure, device, host, intrinsic, kernel};
pub use describe::{Device, DeviceData, DeviceValue};
pub use lang::Closure;

pub mod nvrtc;

pub use nvrtc::{FloatOptions, set_float_options};
pub mod launch;
pub use launch::Launch;

mod allocation;
pub mod buffer;
mod check;
mod device;
mod event;
pub mod foreign;
mod graph;
mod observe;
pub mod raw;
mod schedule;
mod stream;
pub mod symbol;
mod trace;
mod transfer;

pub use buffer::{Buffer, Managed, Pinned};
#[doc(hidden)]
pub use check::origins;
pub use cuport_macros::streams;
#[doc(hidden)]
pub use device::demand_failure;
pub use device::{Backend, DeviceHandle, DisplayUse, Limits, Properties, device_synchronize, set_device};
pub use event::{Event, EventFuture, Task, Timing};
pub use graph::{CaptureMode, CaptureStatus, Graph, GraphExec};
pub use observe::CallSite;
pub use stream::{Stream, StreamGuard, StreamOptions, use_per_thread_default_stream};
pub use symbol::{Constant, DeviceGlobal, ManagedGlobal, Symbol};

mod gpu_kernel;
