//! Stream-ordered copies of typed memory.

use super::{Memory, Placement, download, stage};
use crate::error::Result;
use crate::memory::Storable;
use crate::stream::Stream;
use crate::{raw, transfer};

/// What can be copied into a [`Memory`]: another one, or values in ordinary host memory.
pub trait Source<T> {
    /// Enqueues the copy. See [`Stream::copy`].
    #[track_caller]
    fn copy_into<P: Placement>(&self, target: &Memory<T, P>, stream: &Stream) -> Result<()>;
}

impl<T: Storable, Q: Placement> Source<T> for Memory<T, Q> {
    fn copy_into<P: Placement>(&self, target: &Memory<T, P>, stream: &Stream) -> Result<()> {
        target.expect_len(self.len)?;
        raw::copy_async(target.start.raw(), self.start.raw(), self.bytes(), stream)
    }
}

impl<T: Storable> Source<T> for [T] {
    fn copy_into<P: Placement>(&self, target: &Memory<T, P>, stream: &Stream) -> Result<()> {
        target.expect_len(self.len())?;
        transfer::upload(target.start.raw(), stage(self)?, stream)
    }
}

impl<T: Storable> Source<T> for Vec<T> {
    fn copy_into<P: Placement>(&self, target: &Memory<T, P>, stream: &Stream) -> Result<()> {
        self.as_slice().copy_into(target, stream)
    }
}

impl<T: Storable, const N: usize> Source<T> for [T; N] {
    fn copy_into<P: Placement>(&self, target: &Memory<T, P>, stream: &Stream) -> Result<()> {
        self.as_slice().copy_into(target, stream)
    }
}

impl Stream {
    /// Enqueues a copy between equally many elements, of any devices.
    ///
    /// A [`Memory`] is read when the stream gets there, a slice before the call returns. As in CUDA,
    /// a copy from host memory to host memory waits for the stream.
    #[track_caller]
    pub fn copy<T: Storable, P: Placement>(
        &self,
        target: &Memory<T, P>,
        source: &(impl Source<T> + ?Sized),
    ) -> Result<()> {
        source.copy_into(target, self)
    }

    /// Enqueues setting every byte of `target`.
    #[track_caller]
    pub fn fill_bytes<T: Storable, P: Placement>(&self, target: &Memory<T, P>, byte: u8) -> Result<()> {
        raw::fill_async(target.start.raw(), byte, target.bytes(), self)
    }
}

impl<T: Storable, P: Placement> Memory<T, P> {
    /// [`Stream::copy`] into this memory, on the current stream.
    #[track_caller]
    pub fn copy_from(&self, source: &(impl Source<T> + ?Sized)) -> Result<()> {
        Stream::current()?.copy(self, source)
    }

    /// [`Stream::copy`] out of this memory, on the current stream.
    #[track_caller]
    pub fn copy_to<Q: Placement>(&self, target: &Memory<T, Q>) -> Result<()> {
        target.copy_from(self)
    }

    /// Replaces the elements after the current stream's work, and waits for that: `cudaMemcpy`.
    #[track_caller]
    pub fn upload(&self, values: &[T]) -> Result<()> {
        self.expect_len(values.len())?;
        raw::upload(self.start, values, &Stream::current()?)
    }

    /// Copies the elements out after the current stream's work, and waits for that: `cudaMemcpy`.
    #[track_caller]
    pub fn download(&self, values: &mut [T]) -> Result<()> {
        self.expect_len(values.len())?;
        raw::download(values, self.start.cast_const(), &Stream::current()?)
    }

    /// [`Stream::fill_bytes`] on the current stream.
    #[track_caller]
    pub fn fill_bytes(&self, byte: u8) -> Result<()> {
        Stream::current()?.fill_bytes(self, byte)
    }

    /// The elements, after the work that [`wait`](Self::wait) covers and that of the current stream.
    #[track_caller]
    pub fn to_vec(&self) -> Result<Vec<T>> {
        let _line = crate::CallSite::enter();
        let stream = Stream::current()?;
        self.wait()?;
        download(self.len, |staged, bytes| raw::copy(staged, self.start.raw(), bytes, &stream))
    }
}
