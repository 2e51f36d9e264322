//! A range of device memory, and the copies to and from it.

use std::marker::PhantomData;
use std::ops::{Bound, Deref, DerefMut, Index, IndexMut, RangeBounds};

use cuport::call::Argument;
use cuport::memory::{Block, Ptr, PtrMut, RawPtr, Space, Storable};
use cuport::{Code, raw};

use super::{AsyncCopyDestination, CopyDestination, DeviceBuffer, DeviceCopy, DevicePointer};
use crate::address;
use crate::cust::error::{CudaError, CudaResult};
use crate::cust::stream::Stream;

/// A reference to one has the device's address and the length, and points to no bytes.
#[repr(transparent)]
pub struct DeviceSlice<T>(PhantomData<T>, [()]);

/// What cust's `index` gives: a slice by value.
#[derive(Clone, Copy, Debug)]
pub struct DeviceView<T>(DevicePointer<T>, usize);

impl<T> DeviceSlice<T> {
    pub(crate) fn at<'a>(address: u64, len: usize) -> &'a mut DeviceSlice<T> {
        let start = std::ptr::without_provenance_mut::<()>(address.max(1) as usize);
        // SAFETY: the value has no size and no alignment, so any address but 0 holds one.
        unsafe { &mut *(std::ptr::slice_from_raw_parts_mut(start, len) as *mut DeviceSlice<T>) }
    }

    pub fn len(&self) -> usize {
        self.1.len()
    }

    pub fn is_empty(&self) -> bool {
        self.1.is_empty()
    }

    pub fn as_device_ptr(&self) -> DevicePointer<T> {
        DevicePointer::from_raw(Some(self.1.as_ptr() as u64).filter(|&address| address != 1).unwrap_or(0))
    }

    pub fn as_ptr(&self) -> *const T {
        self.as_device_ptr().as_ptr()
    }

    pub fn as_mut_ptr(&mut self) -> *mut T {
        self.as_device_ptr().as_mut_ptr()
    }

    pub unsafe fn from_raw_parts<'a>(start: DevicePointer<T>, len: usize) -> &'a DeviceSlice<T> {
        DeviceSlice::at(start.as_raw(), len)
    }

    pub unsafe fn from_raw_parts_mut<'a>(start: DevicePointer<T>, len: usize) -> &'a mut DeviceSlice<T> {
        DeviceSlice::at(start.as_raw(), len)
    }

    #[track_caller]
    fn part<'a>(&self, range: impl RangeBounds<usize>) -> &'a mut DeviceSlice<T> {
        let len = self.1[(range.start_bound().cloned(), range.end_bound().cloned())].len();
        let start = match range.start_bound() {
            Bound::Included(&start) => start,
            Bound::Excluded(&start) => start + 1,
            Bound::Unbounded => 0,
        };
        DeviceSlice::at(self.as_device_ptr().wrapping_add(start).as_raw(), len)
    }

    pub fn index(&self, index: impl DeviceSliceIndex) -> DeviceView<T> {
        let part = self.part(index.__bounds());
        DeviceView(part.as_device_ptr(), part.len())
    }

    pub fn split_at(&self, middle: usize) -> (&DeviceSlice<T>, &DeviceSlice<T>) {
        (self.part(..middle), self.part(middle..))
    }

    pub fn split_at_mut(&mut self, middle: usize) -> (&mut DeviceSlice<T>, &mut DeviceSlice<T>) {
        (self.part(..middle), self.part(middle..))
    }

    pub fn chunks(&self, len: usize) -> impl DoubleEndedIterator<Item = &DeviceSlice<T>> + ExactSizeIterator {
        (0..self.len())
            .step_by(len)
            .map(move |start| &*self.part(start..self.len().min(start.saturating_add(len))))
    }

    pub fn chunks_mut(
        &mut self,
        len: usize,
    ) -> impl DoubleEndedIterator<Item = &mut DeviceSlice<T>> + ExactSizeIterator {
        self.chunks(len).map(|chunk| chunk.part(..))
    }

    fn bytes(&self) -> usize {
        self.len() * size_of::<T>()
    }

    fn start(&self) -> cuport::Result<RawPtr> {
        if self.bytes() == 0 { Ok(RawPtr::NULL) } else { address::expect(self.as_device_ptr().as_raw()) }
    }

    /// Without a stream it is a blocking copy, on the legacy one.
    #[track_caller]
    fn transfer(
        &self,
        other_len: usize,
        target: RawPtr,
        source: RawPtr,
        stream: Option<&Stream>,
    ) -> CudaResult<()> {
        assert!(self.len() == other_len, "destination and source slices have different lengths");
        Ok(match stream {
            Some(stream) => raw::copy_async(target, source, self.bytes(), stream.native()),
            None => raw::copy(target, source, self.bytes(), &cuport::Stream::legacy()?),
        }?)
    }

    pub(super) fn fill(&mut self, byte: u8, stream: Option<&Stream>) -> CudaResult<()> {
        Ok(match stream {
            Some(stream) => raw::fill_async(self.start()?, byte, self.bytes(), stream.native()),
            None => raw::fill(self.start()?, byte, self.bytes(), &cuport::Stream::legacy()?),
        }?)
    }
}

/// The allocation that host values lie in, if it is locked or unified: a stream then copies them in its own time.
fn allocation_of<T>(values: &[T]) -> Option<RawPtr> {
    address::find(values.as_ptr() as u64).filter(|pointer| pointer.remaining() >= size_of_val(values).max(1))
}

impl<T: Copy> DeviceSlice<T> {
    pub(crate) fn upload(&mut self, values: &[T], stream: Option<&Stream>) -> CudaResult<()> {
        match allocation_of(values) {
            Some(source) => self.transfer(values.len(), self.start()?, source, stream),
            None => self.transfer(values.len(), self.start()?, address::staged(values)?.ptr(), stream),
        }
    }

    pub(crate) fn download(&self, values: &mut [T], stream: Option<&Stream>) -> CudaResult<()> {
        if let Some(target) = allocation_of(values) {
            return self.transfer(values.len(), target, self.start()?, stream);
        }
        let staged =
            Block::zeroed(self.bytes(), Space::Host).ok_or(CudaError::from(Code::MEMORY_ALLOCATION))?;
        self.transfer(values.len(), staged.ptr(), self.start()?, stream)?;
        // SAFETY: a copy to pageable memory has finished, with as many values of `T` as the slice has.
        unsafe {
            address::start_of(&staged)?.copy_to_nonoverlapping(values.as_mut_ptr().cast(), self.bytes())
        };
        Ok(())
    }

    pub fn as_host_vec(&self) -> CudaResult<Vec<T>>
    where
        T: Default,
    {
        let mut values = vec![T::default(); self.len()];
        self.download(&mut values, None).map(|()| values)
    }
}

impl<T: DeviceCopy> DeviceSlice<T> {
    pub fn set_8(&mut self, byte: u8) -> CudaResult<()> {
        self.fill(byte, None)
    }

    pub unsafe fn set_8_async(&mut self, byte: u8, stream: &Stream) -> CudaResult<()> {
        self.fill(byte, Some(stream))
    }

    pub fn set_32(&mut self, word: u32) -> CudaResult<()> {
        assert!(self.bytes().is_multiple_of(4), "the buffer's length is not a multiple of 4 bytes");
        let words = vec![word; self.bytes() / 4];
        DeviceSlice::at(self.as_device_ptr().as_raw(), words.len()).upload(&words, None)
    }

    pub fn set_zero(&mut self) -> CudaResult<()> {
        self.fill(0, None)
    }

    pub unsafe fn set_zero_async(&mut self, stream: &Stream) -> CudaResult<()> {
        self.fill(0, Some(stream))
    }
}

pub trait DeviceSliceIndex {
    #[doc(hidden)]
    fn __bounds(self) -> (Bound<usize>, Bound<usize>);
}

impl DeviceSliceIndex for usize {
    fn __bounds(self) -> (Bound<usize>, Bound<usize>) {
        (self..=self).__bounds()
    }
}

macro_rules! ranges {
    ($($range:ty),*) => {$(
        impl DeviceSliceIndex for $range {
            fn __bounds(self) -> (Bound<usize>, Bound<usize>) {
                (self.start_bound().cloned(), self.end_bound().cloned())
            }
        }
    )*};
}

ranges!(std::ops::Range<usize>, std::ops::RangeFrom<usize>, std::ops::RangeTo<usize>, std::ops::RangeFull);
ranges!(std::ops::RangeInclusive<usize>, std::ops::RangeToInclusive<usize>);

impl<T, I: DeviceSliceIndex> Index<I> for DeviceSlice<T> {
    type Output = DeviceSlice<T>;

    fn index(&self, index: I) -> &DeviceSlice<T> {
        self.part(index.__bounds())
    }
}

impl<T, I: DeviceSliceIndex> IndexMut<I> for DeviceSlice<T> {
    fn index_mut(&mut self, index: I) -> &mut DeviceSlice<T> {
        self.part(index.__bounds())
    }
}

impl<T> Deref for DeviceView<T> {
    type Target = DeviceSlice<T>;

    fn deref(&self) -> &DeviceSlice<T> {
        DeviceSlice::at(self.0.as_raw(), self.1)
    }
}

impl<T> DerefMut for DeviceView<T> {
    fn deref_mut(&mut self) -> &mut DeviceSlice<T> {
        DeviceSlice::at(self.0.as_raw(), self.1)
    }
}

impl<T> std::fmt::Debug for DeviceSlice<T> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "DeviceSlice({} at {:p})", self.len(), self.as_device_ptr())
    }
}

impl<T: Copy, H: AsRef<[T]> + AsMut<[T]> + ?Sized> CopyDestination<H> for DeviceSlice<T> {
    fn copy_from(&mut self, source: &H) -> CudaResult<()> {
        self.upload(source.as_ref(), None)
    }

    fn copy_to(&self, target: &mut H) -> CudaResult<()> {
        self.download(target.as_mut(), None)
    }
}

impl<T: Copy, H: AsRef<[T]> + AsMut<[T]> + ?Sized> AsyncCopyDestination<H> for DeviceSlice<T> {
    unsafe fn async_copy_from(&mut self, source: &H, stream: &Stream) -> CudaResult<()> {
        self.upload(source.as_ref(), Some(stream))
    }

    unsafe fn async_copy_to(&self, target: &mut H, stream: &Stream) -> CudaResult<()> {
        self.download(target.as_mut(), Some(stream))
    }
}

macro_rules! on_device {
    ($($other:ident)*) => {$(
        impl<T: Copy> CopyDestination<$other<T>> for DeviceSlice<T> {
            fn copy_from(&mut self, source: &$other<T>) -> CudaResult<()> {
                self.transfer(source.len(), self.start()?, source.start()?, None)
            }

            fn copy_to(&self, target: &mut $other<T>) -> CudaResult<()> {
                self.transfer(target.len(), target.start()?, self.start()?, None)
            }
        }

        impl<T: Copy> AsyncCopyDestination<$other<T>> for DeviceSlice<T> {
            unsafe fn async_copy_from(&mut self, source: &$other<T>, stream: &Stream) -> CudaResult<()> {
                self.transfer(source.len(), self.start()?, source.start()?, Some(stream))
            }

            unsafe fn async_copy_to(&self, target: &mut $other<T>, stream: &Stream) -> CudaResult<()> {
                self.transfer(target.len(), target.start()?, self.start()?, Some(stream))
            }
        }

        // A `#[kernel]` takes these as it takes a `Buffer`.
        impl<T: Storable> Argument<PtrMut<T>> for &$other<T> {
            fn into_argument(self) -> PtrMut<T> {
                PtrMut::from_raw(self.start().unwrap_or(RawPtr::NULL))
            }
        }

        impl<T: Storable> Argument<Ptr<T>> for &$other<T> {
            fn into_argument(self) -> Ptr<T> {
                Ptr::from_raw(self.start().unwrap_or(RawPtr::NULL))
            }
        }
    )*};
}

on_device!(DeviceSlice DeviceBuffer DeviceView);
