//! One call on a handle: its checked operands, its work space, and its work on either device.

use cuport::prelude::*;
use cuport::raw::{self, enter_context};
use cuport_clib::cuda::stream_of;
use cuport_native::{Call, DataType, Failure, Operand, Outcome, Scalar, Value, require};

use crate::descriptors::{DENSE, Dense};
use crate::handle::{CUSPARSE, HANDLES, Handle, STATUS, Settings};

/// A dense operand that is in bounds.
#[derive(Clone, Copy)]
pub struct Block {
    pub dense: Dense,
    pub operand: Operand,
}

impl Block {
    /// The rows and columns after an operation.
    pub fn sizes(&self, operation: u32) -> (usize, usize) {
        applied(operation, (self.dense.rows, self.dense.columns))
    }

    /// An element after an operation, on the CPU back end.
    pub fn get(&self, operation: u32, row: usize, column: usize) -> Value {
        let (row, column) = applied(operation, (row, column));
        self.operand.get(self.dense.place(row, column)).conjugate_if(operation == 2)
    }

    pub fn set(&self, row: usize, column: usize, value: Value) {
        self.operand.set(self.dense.place(row, column), value);
    }
}

/// The rows and columns of a matrix after an operation.
pub fn applied<T>(operation: u32, (rows, columns): (T, T)) -> (T, T) {
    if operation == 0 { (rows, columns) } else { (columns, rows) }
}

pub fn require_operations(first: u32, second: u32) -> Outcome {
    require(first <= 2 && second <= 2, "there is no such operation")
}

pub fn require_sizes(agree: bool) -> Outcome {
    require(agree, "the sizes do not agree")
}

/// The last argument of a function that takes work space, or of the one that sizes it.
#[derive(Clone, Copy)]
pub enum Space {
    /// The address for the size.
    Wanted(u64),
    /// The address of that many bytes.
    Given(u64),
}

impl Space {
    /// Which of the two functions to call, and its last argument.
    pub fn for_function(self, name: &str) -> (String, u64) {
        match self {
            Space::Wanted(size) => (format!("cusparse{name}_bufferSize"), size),
            Space::Given(space) => (format!("cusparse{name}"), space),
        }
    }
}

pub struct Session {
    pub call: Call,
    settings: Settings,
}

/// The status of `body`.
pub fn session(handle: Handle, body: impl FnOnce(Session) -> Outcome) -> u32 {
    STATUS.of(|| {
        let settings = HANDLES.get(handle.address())?;
        body(Session { call: Call::on(stream_of(settings.stream)?), settings })
    })
}

impl Session {
    /// Another call on the same handle, for a step of this one.
    pub fn step(&self) -> Session {
        Session { call: Call::on(self.call.stream().clone()), settings: self.settings.clone() }
    }

    pub fn factor(&mut self, name: &str, at: impl AnyPtr, ty: u32) -> Outcome<Scalar> {
        self.call.scalar(name, at, DataType::numbered(ty)?, self.settings.is_device_mode)
    }

    pub fn dense(&mut self, name: &str, descriptor: impl AnyPtr) -> Outcome<Block> {
        let dense = DENSE.get(descriptor.to_raw().address())?;
        Ok(Block { dense, operand: self.call.operand(name, dense.values, dense.ty, dense.reach())? })
    }

    /// Enqueues the work. `on_gpu` takes NVIDIA's handle.
    pub fn enqueue(
        self,
        on_cpu: impl Fn() -> Outcome + Send + Sync + 'static,
        on_gpu: impl Fn(u64) -> Outcome + Send + Sync + 'static,
    ) -> Outcome {
        let Settings { native, is_device_mode, .. } = self.settings;
        self.call.enqueue(on_cpu, move |stream| {
            let handle = native.as_ref().ok_or(Failure::Handle)?.lock();
            // SAFETY: these are their parameters.
            unsafe {
                CUSPARSE.call("cusparseSetStream", (*handle, stream))?;
                CUSPARSE.call("cusparseSetPointerMode", (*handle, u32::from(is_device_mode)))?;
            }
            on_gpu(*handle)
        })
    }

    /// The same, for work that first says how much space it wants. That comes from the runtime's pool.
    pub fn enqueue_with_space(
        mut self,
        on_cpu: impl Fn() -> Outcome + Send + Sync + 'static,
        on_gpu: impl Fn(u64, Space) -> Outcome + Send + Sync + 'static,
    ) -> Outcome {
        let mut space = 0;
        if let Some(native) = &self.settings.native {
            let (stream, mut bytes) = (self.call.stream().clone(), 0usize);
            enter_context(stream.device())?;
            on_gpu(*native.lock(), Space::Wanted((&raw mut bytes).expose_provenance() as u64))?;
            let memory = raw::allocate_async(bytes.max(1), &stream)?;
            let held = self.call.operand(
                "the work space",
                PtrMut::<Void>::from_raw(memory),
                DataType::I8,
                bytes.max(1),
            );
            raw::free_async(memory, &stream)?;
            space = held?.address;
        }
        self.enqueue(on_cpu, move |handle| on_gpu(handle, Space::Given(space)))
    }
}
