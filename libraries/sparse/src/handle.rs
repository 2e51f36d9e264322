//! Handles and their settings.

use std::sync::Arc;

use cuport::memory::Out;
use cuport::prelude::*;
use cuport_clib::cuda::CudaStream;
use cuport_native::{Handles, Library, Native, Statuses, answer, opaque, require};

pub(crate) static CUSPARSE: Library = Library::new(&["libcusparse.so.12"], "nvidia-cusparse");
pub(crate) static HANDLES: Handles<Settings> = Handles::empty();

pub(crate) const STATUS: Statuses =
    Statuses { library: "cuSPARSE", not_initialized: 1, invalid: 3, unsupported: 10, execution_failed: 6 };

/// The bytes of work space that every call asks for. It takes what it needs from the runtime's pool instead.
pub(crate) const SMALL_SPACE: u64 = 256;

opaque!(CusparseContext "cusparseHandle_t");

/// `cusparseHandle_t`.
pub type Handle = PtrMut<CusparseContext>;

#[derive(Clone)]
pub(crate) struct Settings {
    pub stream: PtrMut<CudaStream>,
    /// Whether factors are in device memory.
    pub is_device_mode: bool,
    pub native: Option<Arc<Native>>,
}

/// `cusparseCreate`.
pub fn cusparse_create(out: impl Out<Handle>) -> u32 {
    let create = || {
        // SAFETY: the one takes a pointer to a handle, and the other that handle.
        let native = unsafe {
            Native::on_gpu(&CUSPARSE, "cusparseDestroy", |handle| CUSPARSE.call("cusparseCreate", (handle,)))
        }?;
        Ok(HANDLES.insert(Settings { stream: PtrMut::null(), is_device_mode: false, native }))
    };
    STATUS.of(|| answer(out, create))
}

/// `cusparseDestroy`.
pub fn cusparse_destroy(handle: Handle) -> u32 {
    STATUS.of(|| HANDLES.remove(handle.address()).map(drop))
}

/// `cusparseSetStream`.
pub fn cusparse_set_stream(handle: Handle, stream: PtrMut<CudaStream>) -> u32 {
    STATUS.of(|| HANDLES.update(handle.address(), |settings| settings.stream = stream))
}

/// `cusparseSetPointerMode`.
pub fn cusparse_set_pointer_mode(handle: Handle, mode: u32) -> u32 {
    STATUS.of(|| {
        require(mode <= 1, "there is no such pointer mode")?;
        HANDLES.update(handle.address(), |settings| settings.is_device_mode = mode == 1)
    })
}

/// `cusparseSpMV_bufferSize` and its kin.
pub fn cusparse_buffer_size(handle: Handle, out: impl Out<u64>) -> u32 {
    STATUS.of(|| answer(out, || HANDLES.get(handle.address()).map(|_| SMALL_SPACE)))
}

/// A step that only prepares another, such as `cusparseSpSV_analysis`. That one does both.
pub fn cusparse_prepare(handle: Handle) -> u32 {
    STATUS.of(|| HANDLES.get(handle.address()).map(drop))
}

/// `cusparseGetErrorString`.
pub fn cusparse_get_error_string(status: u32) -> Ptr<i8> {
    text(match status {
        0 => "success",
        1 => "initialization error",
        2 => "out of memory",
        3 => "invalid value",
        6 => "kernel launch failure",
        10 => "operation not supported",
        _ => "internal error",
    })
}
