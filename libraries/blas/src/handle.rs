//! Handles, their settings, and the way from a handle to a call.

use std::sync::Arc;

use cuport::memory::Out;
use cuport::prelude::*;
use cuport_clib::cuda::{CudaStream, stream_of};
use cuport_native::{
    Arguments, Call, DataType, Failure, Handles, Library, Native, Operand, Outcome, Scalar, Statuses,
};
use cuport_native::{answer, opaque, require};

static CUBLAS: Library = Library::new(&["libcublas.so.13", "libcublas.so.12"], "nvidia-cublas");
static HANDLES: Handles<Settings> = Handles::empty();

pub(crate) const STATUS: Statuses =
    Statuses { library: "cuBLAS", not_initialized: 1, invalid: 7, unsupported: 15, execution_failed: 13 };

opaque!(CublasContext "cublasHandle_t");

/// `cublasHandle_t`.
pub type Handle = PtrMut<CublasContext>;

#[derive(Clone)]
struct Settings {
    stream: PtrMut<CudaStream>,
    /// Whether factors and results are in device memory.
    is_device_mode: bool,
    math_mode: u32,
    native: Option<Arc<Native>>,
}

/// NVIDIA's library, set up for one call.
pub(crate) struct Gpu {
    pub handle: u64,
}

impl Gpu {
    /// Calls `cublas{name}`.
    ///
    /// # Safety
    ///
    /// As for [`Library::call`].
    pub unsafe fn call(&self, name: &str, arguments: impl Arguments) -> Outcome {
        // SAFETY: the caller's promise.
        unsafe { CUBLAS.call(&format!("cublas{name}"), arguments) }
    }
}

/// The letter that a type has in the names of functions.
pub(crate) fn letter(ty: DataType) -> char {
    match ty {
        DataType::F64 => 'D',
        DataType::C32 => 'C',
        DataType::C64 => 'Z',
        DataType::F16 => 'H',
        _ => 'S',
    }
}

/// A call on a handle.
pub(crate) struct Blas {
    pub call: Call,
    settings: Settings,
}

/// The status of `body`, which prepares and enqueues a call.
pub(crate) fn blas(handle: Handle, body: impl FnOnce(Blas) -> Outcome) -> u32 {
    STATUS.of(|| {
        let settings = HANDLES.get(handle.address())?;
        body(Blas { call: Call::on(stream_of(settings.stream)?), settings })
    })
}

impl Blas {
    pub fn scalar(&mut self, name: &str, at: impl AnyPtr, ty: DataType) -> Outcome<Scalar> {
        self.call.scalar(name, at, ty, self.settings.is_device_mode)
    }

    pub fn enqueue(
        self,
        on_cpu: impl Fn() + Send + Sync + 'static,
        on_gpu: impl Fn(Gpu) -> Outcome + Send + Sync + 'static,
    ) -> Outcome {
        let Settings { is_device_mode, math_mode, native, .. } = self.settings;
        let on_cpu = move || {
            on_cpu();
            Ok(())
        };
        self.call.enqueue(on_cpu, move |stream| {
            let handle = native.as_ref().ok_or(Failure::Handle)?.lock();
            let gpu = Gpu { handle: *handle };
            // SAFETY: each takes a handle, and then a stream or an enum.
            unsafe {
                gpu.call("SetStream_v2", (gpu.handle, stream))?;
                gpu.call("SetPointerMode_v2", (gpu.handle, u32::from(is_device_mode)))?;
                gpu.call("SetMathMode", (gpu.handle, math_mode))?;
            }
            on_gpu(gpu)
        })
    }

    /// Runs a call that has one result. If that is for the host, it passes through the device, and the call waits.
    pub fn with_result(
        mut self,
        result: impl AnyPtr,
        ty: DataType,
        body: impl FnOnce(Blas, Operand) -> Outcome,
    ) -> Outcome {
        if self.settings.is_device_mode {
            let result = self.call.operand("result", result, ty, 1)?;
            return body(self, result);
        }
        let waiting = Call::on(self.call.stream().clone());
        let space = Buffer::<Double2>::zeroed_on(waiting.stream(), 1)?;
        let on_device = self.call.operand("result", space.ptr(), ty, 1)?;
        self.settings.is_device_mode = true;
        body(self, on_device)?;
        waiting.download(result, space.ptr(), ty.size())
    }
}

/// `cublasCreate`.
pub fn cublas_create(out: impl Out<Handle>) -> u32 {
    let create = || {
        // SAFETY: the one takes a pointer to a handle, and the other that handle.
        let native = unsafe {
            Native::on_gpu(&CUBLAS, "cublasDestroy_v2", |handle| CUBLAS.call("cublasCreate_v2", (handle,)))
        }?;
        Ok(HANDLES.insert(Settings { stream: PtrMut::null(), is_device_mode: false, math_mode: 0, native }))
    };
    STATUS.of(|| answer(out, create))
}

/// `cublasDestroy`.
pub fn cublas_destroy(handle: Handle) -> u32 {
    STATUS.of(|| HANDLES.remove(handle.address()).map(drop))
}

/// `cublasSetStream`.
pub fn cublas_set_stream(handle: Handle, stream: PtrMut<CudaStream>) -> u32 {
    STATUS.of(|| HANDLES.update(handle.address(), |settings| settings.stream = stream))
}

/// `cublasGetStream`.
pub fn cublas_get_stream(handle: Handle, out: impl Out<PtrMut<CudaStream>>) -> u32 {
    STATUS.of(|| answer(out, || Ok(HANDLES.get(handle.address())?.stream)))
}

/// `cublasSetPointerMode`.
pub fn cublas_set_pointer_mode(handle: Handle, mode: u32) -> u32 {
    STATUS.of(|| {
        require(mode <= 1, "there is no such pointer mode")?;
        HANDLES.update(handle.address(), |settings| settings.is_device_mode = mode == 1)
    })
}

/// `cublasGetPointerMode`.
pub fn cublas_get_pointer_mode(handle: Handle, out: impl Out<u32>) -> u32 {
    STATUS.of(|| answer(out, || Ok(HANDLES.get(handle.address())?.is_device_mode.into())))
}

/// `cublasSetMathMode`. The CPU always computes in full precision.
pub fn cublas_set_math_mode(handle: Handle, mode: u32) -> u32 {
    STATUS.of(|| HANDLES.update(handle.address(), |settings| settings.math_mode = mode))
}

fn status_texts(status: u32) -> (&'static str, &'static str) {
    match status {
        0 => ("CUBLAS_STATUS_SUCCESS", "success"),
        1 => ("CUBLAS_STATUS_NOT_INITIALIZED", "the library was not initialized"),
        3 => ("CUBLAS_STATUS_ALLOC_FAILED", "the resource allocation failed"),
        7 => ("CUBLAS_STATUS_INVALID_VALUE", "an unsupported value or parameter was passed to the function"),
        8 => (
            "CUBLAS_STATUS_ARCH_MISMATCH",
            "the function requires an architectural feature absent from the device",
        ),
        11 => ("CUBLAS_STATUS_MAPPING_ERROR", "an access to GPU memory space failed"),
        13 => ("CUBLAS_STATUS_EXECUTION_FAILED", "the function failed to launch on the GPU"),
        15 => ("CUBLAS_STATUS_NOT_SUPPORTED", "the requested functionality is not supported"),
        _ => ("CUBLAS_STATUS_INTERNAL_ERROR", "an internal operation failed"),
    }
}

/// `cublasGetStatusName`.
pub fn cublas_get_status_name(status: u32) -> Ptr<i8> {
    text(status_texts(status).0)
}

/// `cublasGetStatusString`.
pub fn cublas_get_status_string(status: u32) -> Ptr<i8> {
    text(status_texts(status).1)
}
