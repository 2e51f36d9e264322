//! The ranges that the primitives work on, and their temporary memory.

use cuport::buffer::{Memory, Placement};
use cuport::call::Argument;
use cuport::prelude::*;
use cuport::{Code, Error, raw};

/// Kernels index with 32 bits, which makes their checks cheap.
const MAX_LEN: usize = 1 << 31;

/// Elements that kernels can reach: a whole `&Buffer`, or a pointer and a length.
///
/// It keeps nothing alive. An element that is out of reach is a fault of the kernel that uses it.
#[derive(Clone, Copy, Debug)]
pub struct Span<T> {
    pub(crate) start: PtrMut<T>,
    pub(crate) len: usize,
}

impl<T: Storable> Span<T> {
    /// `len` elements from `start` on.
    pub fn new(start: PtrMut<T>, len: usize) -> Self {
        Span { start, len }
    }

    /// No elements, at null.
    pub(crate) fn none() -> Self {
        Span::new(PtrMut::null(), 0)
    }

    /// The length, for a kernel that indexes with 32 bits.
    pub(crate) fn count(self) -> Result<u32> {
        match self.len {
            0..=MAX_LEN => Ok(self.len as u32),
            len => Err(Error::new(Code::INVALID_VALUE, format!("{len} elements are more than 2^31"))),
        }
    }

    /// An error unless there are `len` elements. `what` names them.
    pub(crate) fn expect(self, what: &str, len: usize) -> Result<Self> {
        if self.len == len {
            return Ok(self);
        }
        Err(Error::new(Code::INVALID_VALUE, format!("the {what} must have {len} elements, not {}", self.len)))
    }

    pub(crate) fn copy_from(self, source: Span<T>) -> Result<()> {
        if self.start == source.start || self.len == 0 {
            return Ok(());
        }
        let bytes = self.len * sizeof::<T>() as usize;
        raw::copy_async(self.start.raw(), source.start.raw(), bytes, &Stream::current()?)
    }

    pub(crate) fn clear(self) -> Result<()> {
        match self.len * sizeof::<T>() as usize {
            0 => Ok(()),
            bytes => raw::fill_async(self.start.raw(), 0, bytes, &Stream::current()?),
        }
    }
}

impl<T: Storable, P: Placement> From<&Memory<T, P>> for Span<T> {
    fn from(memory: &Memory<T, P>) -> Self {
        Span::new(Argument::<PtrMut<T>>::into_argument(memory), memory.len())
    }
}

/// Device memory with unspecified contents, for the current stream's work until it is dropped.
pub(crate) struct Scratch<T> {
    pub span: Span<T>,
    stream: Stream,
}

impl<T: Storable> Scratch<T> {
    pub fn new(len: usize) -> Result<Self> {
        let stream = Stream::current()?;
        let start = raw::allocate_async(len.saturating_mul(sizeof::<T>() as usize), &stream)?;
        Ok(Scratch { span: Span::new(PtrMut::from_raw(start), len), stream })
    }
}

impl<T> Drop for Scratch<T> {
    fn drop(&mut self) {
        // It fails only after a fault, which the next synchronisation reports.
        let _ = raw::free_async(self.span.start.raw(), &self.stream);
    }
}
