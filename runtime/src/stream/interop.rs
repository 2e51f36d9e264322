//! Streams that other libraries made or use.

use std::sync::Arc;

use super::gpu_queue::GpuQueue;
use super::{Engine, Open, Queue, Stream};
use crate::allocation::Allocation;
use crate::device::{DeviceHandle, refuse_in_host_function};
use crate::driver::{CUcontext, CUstream, call};
use crate::error::{Code, Error, Result};
use crate::graph;
use crate::schedule::Kind;

impl Stream {
    /// Another library's stream, of the current GPU's primary context. `owner` is dropped once cuport is
    /// done with the handle, which can be after the last clone of the stream is gone.
    ///
    /// # Safety
    ///
    /// The handle must be a stream, and stay one for as long as `owner` lives.
    pub unsafe fn from_raw(handle: CUstream, owner: impl Send + Sync + 'static) -> Result<Stream> {
        if handle == CUstream::NULL || handle == CUstream::LEGACY {
            return Stream::legacy();
        }
        let device = DeviceHandle::current()?.0;
        let context = device.gpu().ok_or_else(no_gpu)?.context()?;
        let (driver, mut own_context, mut flags, mut priority) = (context.enter()?, CUcontext::NULL, 0, 0);
        // SAFETY: the caller vouches for the stream, and the pointers are to live values.
        unsafe {
            call!(driver, cuStreamGetCtx(handle, &mut own_context))?;
            call!(driver, cuStreamGetFlags(handle, &mut flags))?;
            call!(driver, cuStreamGetPriority(handle, &mut priority))?;
        }
        if own_context != context.handle() {
            let cause =
                "the stream is not of the current GPU's primary context, which is the one that cuport uses";
            return Err(Error::new(Code::INVALID_RESOURCE_HANDLE, cause));
        }
        let kind = if flags & 1 == 0 { Kind::Blocking } else { Kind::NonBlocking };
        let engine = Engine::Gpu(GpuQueue::borrowing(context, handle, Box::new(owner)));
        Ok(Stream(Arc::new(Open(Queue::register(device, kind, priority, engine)))))
    }

    /// Lets another library add work to the stream, with its context current.
    ///
    /// cuport counts what `enqueue` adds as its own: `device_synchronize` covers it, and so do a buffer's
    /// `wait`, `read` and drop.
    pub fn with_raw<T>(&self, enqueue: impl FnOnce(CUstream) -> T) -> Result<T> {
        let queue = self.queue();
        queue.device.gpu().ok_or_else(no_gpu)?;
        queue.device.check()?;
        refuse_in_host_function()?;
        graph::refuse_on_stream(queue, "lend")?;
        let (reachable, mut result) = (Vec::from_iter(Allocation::by_address().cloned()), None);
        let on_gpu = |_: &_, handle| {
            result = Some(enqueue(handle));
            Ok(())
        };
        queue.submit(&reachable, || (), on_gpu)?;
        result.ok_or_else(no_gpu)
    }

    /// One of cust's streams, which cust can go on using.
    #[cfg(feature = "cust")]
    pub fn from_cust(stream: &Arc<cust::stream::Stream>) -> Result<Stream> {
        // SAFETY: cust destroys the stream only when its last owner goes.
        unsafe { Stream::from_raw(CUstream(stream.as_inner().cast()), stream.clone()) }
    }
}

pub(crate) fn no_gpu() -> Error {
    Error::new(
        Code::NOT_SUPPORTED,
        "the CPU back end has no handles or addresses to share with CUDA libraries",
    )
}
