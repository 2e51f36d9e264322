//! One call of a library: its checked operands, and what each back end does with them.

use std::sync::{Arc, Mutex};

use cuport::driver::CUstream;
use cuport::memory::{AnyPtr, Ptr, PtrMut, RawPtr, Space, Void};
use cuport::raw::{self, Foreign};
use cuport::{Backend, DeviceHandle, Pinned, Stream};

use crate::{DataType, Failure, Outcome, Value, lock, require};

/// Whether NVIDIA's libraries serve this device.
pub fn is_on_gpu(device: DeviceHandle) -> bool {
    device.backend() != Backend::Cpu
}

/// Elements that a call may use.
#[derive(Clone, Copy)]
pub struct Operand {
    /// Their type.
    pub ty: DataType,
    /// Where a GPU sees the first.
    pub address: u64,
    /// Where the CPU back end sees it.
    pub start: RawPtr,
}

impl Operand {
    /// An element, on the CPU back end.
    #[inline]
    pub fn get(&self, index: usize) -> Value {
        self.ty.read(self.start, index)
    }

    /// Sets an element, on the CPU back end.
    #[inline]
    pub fn set(&self, index: usize, value: Value) {
        self.ty.write(self.start, index, value);
    }

    /// The elements from this one on.
    #[must_use]
    pub fn skipping(&self, count: usize) -> Operand {
        let bytes = count * self.ty.size();
        Operand {
            ty: self.ty,
            address: self.address + bytes as u64,
            start: self.start.byte_add(bytes as i64),
        }
    }
}

/// A factor such as `alpha`: read from the host at the call, or from the device in stream order.
#[derive(Clone, Copy)]
#[repr(C, align(16))]
pub struct Scalar {
    bytes: [u8; 16],
    value: Value,
    on_device: Option<Operand>,
}

impl Scalar {
    /// Its value, on the CPU back end.
    pub fn get(&self) -> Value {
        self.on_device.map_or(self.value, |operand| operand.get(0))
    }

    /// Whether it is on the host, and zero.
    pub fn is_known_zero(&self) -> bool {
        self.on_device.is_none() && self.value == Value::ZERO
    }

    /// The pointer for NVIDIA's library. It is valid while `self` stays where it is.
    pub fn pointer(&self) -> u64 {
        self.on_device.map_or(self.bytes.as_ptr().expose_provenance() as u64, |operand| operand.address)
    }
}

/// A call that gathers its operands and is then enqueued.
pub struct Call {
    foreign: Foreign,
    stream: Stream,
}

impl Call {
    /// A call for this stream.
    pub fn on(stream: Stream) -> Self {
        Call { foreign: Foreign::on(&stream), stream }
    }

    /// Its stream.
    pub fn stream(&self) -> &Stream {
        &self.stream
    }

    /// Whether NVIDIA's library will do the work.
    pub fn is_on_gpu(&self) -> bool {
        is_on_gpu(self.stream.device())
    }

    /// `count` elements of device memory, which stay alive for the call. `name` is for messages.
    pub fn operand(
        &mut self,
        name: &str,
        start: impl AnyPtr,
        ty: DataType,
        count: usize,
    ) -> Outcome<Operand> {
        let start = start.to_raw();
        if count == 0 {
            return Ok(Operand { ty, address: self.foreign.operand(start, 0).unwrap_or(0), start });
        }
        let address = self.foreign.operand(start, count.saturating_mul(ty.size()));
        let address = address.map_err(|error| Failure::Memory(format!("`{name}`: {}", error.message())))?;
        if !(start.offset() as usize).is_multiple_of(ty.size()) {
            return Err(Failure::Memory(format!("`{name}` is misaligned")));
        }
        Ok(Operand { ty, address, start: start.bind() })
    }

    /// The factor that a pointer names.
    pub fn scalar(
        &mut self,
        name: &str,
        at: impl AnyPtr,
        ty: DataType,
        is_on_device: bool,
    ) -> Outcome<Scalar> {
        let mut scalar = Scalar { bytes: [0; 16], value: Value::ZERO, on_device: None };
        if is_on_device {
            scalar.on_device = Some(self.operand(name, at, ty, 1)?);
            return Ok(scalar);
        }
        let read = Ptr::<u8>::from_raw(at.to_raw()).read_into(&mut scalar.bytes[..ty.size()]);
        read.map_err(|fault| Failure::Memory(format!("`{name}` must be on the host: {fault}")))?;
        require((at.to_raw().offset() as usize).is_multiple_of(ty.real().size()), "a factor is misaligned")?;
        Ok(Scalar { value: ty.read(at.to_raw(), 0), ..scalar })
    }

    /// Copies bytes to the host after the stream's earlier work, and waits for them.
    pub fn download(&self, target: impl AnyPtr, source: impl AnyPtr, bytes: usize) -> Outcome {
        let is_host = target.to_raw().space().is_ok_and(Space::host_can_access);
        require(is_host, "the pointer for the result must be to host memory")?;
        Ok(raw::copy(target.to_raw(), source.to_raw(), bytes, &self.stream).and(self.stream.synchronize())?)
    }

    /// The pointers in an array of device memory. It waits for the stream's earlier work, which may set them.
    pub fn pointers_at(
        &mut self,
        name: &str,
        array: impl AnyPtr,
        count: usize,
    ) -> Outcome<Vec<PtrMut<Void>>> {
        self.operand(name, array, DataType::F64, count)?;
        let copy = Pinned::<u64>::zeroed(count)?;
        if count > 0 {
            self.download(copy.ptr(), array, 8 * count)?;
        }
        Ok(copy.read()?.into_iter().map(PtrMut::from_address).collect())
    }

    /// Enqueues the work. `on_cpu` runs in stream order, and its failure is a fault of the device.
    /// `on_gpu` runs now, or when a graph is made, and adds the work to the CUDA stream.
    pub fn enqueue(
        self,
        on_cpu: impl Fn() -> Outcome + Send + Sync + 'static,
        on_gpu: impl Fn(CUstream) -> Outcome + Send + Sync + 'static,
    ) -> Outcome {
        if !self.is_on_gpu() {
            return Ok(self.foreign.enqueue(move |_| on_cpu().map_err(|failure| failure.to_fault()))?);
        }
        // The runtime passes on only errors of its own, and the caller wants the library's status.
        let refusal = Arc::new(Mutex::new(None));
        let noted = refusal.clone();
        let enqueued = self.foreign.enqueue(move |stream| {
            on_gpu(stream).map_err(|failure| {
                cuport::Error::new(cuport::Code::INVALID_VALUE, lock(&noted).insert(failure).cause())
            })
        });
        enqueued.map_err(|error| lock(&refusal).take().unwrap_or(Failure::Device(error)))
    }
}
