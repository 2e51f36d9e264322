//! RustaCUDA 0.1. cust grew out of it, so only its streams differ here.

#![expect(missing_docs, reason = "RustaCUDA documents each")]

pub use crate::cust::{CudaFlags, device, error, event, function, init, memory, module, quick_init};
pub use crate::{DeviceCopy, launch};

pub mod context {
    pub use crate::cust::context::*;
}

pub mod prelude {
    pub use super::CudaFlags;
    pub use super::context::{Context, ContextFlags};
    pub use super::device::Device;
    pub use super::memory::{CopyDestination, DeviceBuffer, UnifiedBuffer};
    pub use super::module::Module;
    pub use super::stream::{Stream, StreamFlags};
}

pub mod stream {
    use super::error::{CudaResult, DropResult};
    use crate::cust::stream as cust;
    pub use crate::cust::stream::{StreamFlags, StreamWaitEventFlags};

    /// Unlike cust's, it can be non-blocking, and its callbacks are told how the earlier work went.
    #[derive(Debug)]
    pub struct Stream(cust::Stream);

    impl Stream {
        pub fn new(flags: StreamFlags, priority: Option<i32>) -> CudaResult<Stream> {
            cust::Stream::with_flags(flags, priority).map(Stream)
        }

        pub fn add_callback<F: FnOnce(CudaResult<()>) + Send + 'static>(
            &self,
            callback: Box<F>,
        ) -> CudaResult<()> {
            // SAFETY: it borrows nothing.
            unsafe { self.add_borrowing_callback(callback) }
        }

        /// # Safety
        ///
        /// What the callback borrows must live until it has run.
        pub unsafe fn add_borrowing_callback<F: FnOnce(CudaResult<()>) + Send>(
            &self,
            callback: Box<F>,
        ) -> CudaResult<()> {
            // SAFETY: the caller's promise.
            unsafe { self.0.call_back(callback) }
        }

        pub fn drop(_: Stream) -> DropResult<Stream> {
            Ok(())
        }
    }

    impl std::ops::Deref for Stream {
        type Target = cust::Stream;

        fn deref(&self) -> &cust::Stream {
            &self.0
        }
    }
}
