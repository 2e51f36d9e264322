//! The forms that values take in memory.

use std::marker::PhantomData;
use std::ops::{Deref, Index};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU8, AtomicU16, AtomicU32, AtomicU64};

use super::{Fault, Pointer, fault};
use crate::check;

/// Whether a pointer or cell may be written through: [`ReadOnly`] or [`ReadWrite`].
pub trait Access: Copy + Send + Sync + 'static {
    /// Whether it may.
    const WRITES: bool;
}

/// The access of a [`Ptr`](super::Ptr).
#[derive(Clone, Copy, Debug)]
pub enum ReadOnly {}

/// The access of a [`PtrMut`](super::PtrMut).
#[derive(Clone, Copy, Debug)]
pub enum ReadWrite {}

impl Access for ReadOnly {
    const WRITES: bool = false;
}

impl Access for ReadWrite {
    const WRITES: bool = true;
}

/// A type that can live in memory that pointers reach. Derive it, or `Device`, for a struct.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be stored in device or pointer memory",
    note = "use numbers, `bool`, pointers, arrays, and structs of those with `#[derive(Clone, Copy, Device)]`"
)]
pub trait Storable: Copy + Send + Sync + 'static {
    /// Its form in memory, with the layout that C gives it.
    type Cell<A: Access>: MemoryCell<Value = Self, Access = A>;

    /// The value whose bytes are all zero.
    const ZERO: Self;
}

/// The form in memory of a `T`.
pub type CellOf<T, A = ReadWrite> = <T as Storable>::Cell<A>;

/// A value in memory that other threads may touch at the same time.
///
/// # Safety
///
/// Apart from padding, the type must consist of atomics, and so be valid for any bits.
pub unsafe trait MemoryCell: Sized + Sync + 'static {
    /// The value that it holds.
    type Value: Storable;
    /// Whether it may be written.
    type Access: Access;

    /// Reads the value, leaf by leaf.
    #[inline(always)]
    #[track_caller]
    fn get(&self) -> Self::Value {
        // A struct without fields has a byte in memory, which nothing reads.
        if size_of::<Self::Value>() > 0 && check::is_on() {
            check::read(check::address_of(self), size_of::<Self>());
        }
        self.fetch()
    }

    /// Reads unseen by `CUPORT_CHECK`; for cells that contain this one.
    #[doc(hidden)]
    fn fetch(&self) -> Self::Value;

    /// Writes whatever the access, unseen by `CUPORT_CHECK`; for cells that contain this one.
    #[doc(hidden)]
    fn overwrite(&self, value: Self::Value);

    /// Writes the value, leaf by leaf.
    #[inline(always)]
    #[track_caller]
    fn set(&self, value: Self::Value)
    where
        Self: MemoryCell<Access = ReadWrite>,
    {
        store(self, value);
    }
}

/// Writes a cell whatever its access.
#[inline(always)]
#[track_caller]
pub(crate) fn store<C: MemoryCell>(cell: &C, value: C::Value) {
    if check::is_on() { check::write(cell, value, check::Manner::Write) } else { cell.overwrite(value) }
}

/// The value whose bytes are all zero.
#[inline(always)]
pub const fn zeroed<T: Storable>() -> T {
    T::ZERO
}

/// The size in bytes of a `T` in memory, which is C's `sizeof`. Unlike `size_of`, it counts 8 bytes
/// for a pointer.
#[inline(always)]
pub const fn sizeof<T: Storable>() -> u64 {
    size_of::<CellOf<T>>() as u64
}

/// What `void*` points to: a byte without meaning.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Void(u8);

/// A value that memory holds as a whole.
///
/// # Safety
///
/// `Atomic` must consist of atomics.
pub unsafe trait Scalar: Storable {
    /// What holds it.
    type Atomic: Sync + 'static;

    /// Reads it, with relaxed ordering.
    fn load(atomic: &Self::Atomic) -> Self;

    /// Writes it, with relaxed ordering.
    fn store(self, atomic: &Self::Atomic);
}

/// A [`Scalar`] in memory.
#[repr(transparent)]
pub struct Cell<T: Scalar, A = ReadWrite>(T::Atomic, PhantomData<A>);

impl<T: Scalar, A> Cell<T, A> {
    /// The atomic that holds its bits.
    #[inline(always)]
    pub fn atomic(&self) -> &T::Atomic {
        &self.0
    }
}

// SAFETY: `Scalar` promises that the one field consists of atomics.
unsafe impl<T: Scalar, A: Access> MemoryCell for Cell<T, A> {
    type Value = T;
    type Access = A;

    #[inline(always)]
    fn fetch(&self) -> T {
        T::load(&self.0)
    }

    #[inline(always)]
    fn overwrite(&self, value: T) {
        value.store(&self.0);
    }
}

/// A 128-bit integer in memory: two halves, the low one first.
#[derive(Debug)]
#[repr(C, align(16))]
pub struct Halves([AtomicU64; 2]);

impl Halves {
    fn load(&self, order: std::sync::atomic::Ordering) -> u128 {
        u128::from(self.0[0].load(order)) | u128::from(self.0[1].load(order)) << 64
    }

    fn store(&self, bits: u128, order: std::sync::atomic::Ordering) {
        self.0[0].store(bits as u64, order);
        self.0[1].store((bits >> 64) as u64, order);
    }
}

macro_rules! scalars {
    ($($ty:ty, $zero:expr, $atomic:ty, $from_bits:expr, $to_bits:expr;)*) => {$(
        impl Storable for $ty {
            type Cell<A: Access> = Cell<$ty, A>;
            const ZERO: $ty = $zero;
        }

        // SAFETY: the table below names only atomics.
        unsafe impl Scalar for $ty {
            type Atomic = $atomic;

            #[inline(always)]
            fn load(atomic: &$atomic) -> $ty {
                $from_bits(atomic.load(Relaxed))
            }

            #[inline(always)]
            fn store(self, atomic: &$atomic) {
                atomic.store($to_bits(self), Relaxed);
            }
        }
    )*};
}

scalars! {
    u8, 0, AtomicU8, u8::from, u8::from;
    u16, 0, AtomicU16, u16::from, u16::from;
    u32, 0, AtomicU32, u32::from, u32::from;
    u64, 0, AtomicU64, u64::from, u64::from;
    u128, 0, Halves, u128::from, u128::from;
    i8, 0, AtomicU8, u8::cast_signed, i8::cast_unsigned;
    i16, 0, AtomicU16, u16::cast_signed, i16::cast_unsigned;
    i32, 0, AtomicU32, u32::cast_signed, i32::cast_unsigned;
    i64, 0, AtomicU64, u64::cast_signed, i64::cast_unsigned;
    i128, 0, Halves, u128::cast_signed, i128::cast_unsigned;
    usize, 0, AtomicU64, |bits| bits as usize, |value| value as u64;
    isize, 0, AtomicU64, |bits| bits as isize, |value| value as u64;
    f32, 0.0, AtomicU32, f32::from_bits, f32::to_bits;
    f64, 0.0, AtomicU64, f64::from_bits, f64::to_bits;
    bool, false, AtomicU8, |bits| bits != 0, u8::from;
    Void, Void(0), AtomicU8, Void, |value: Void| value.0;
}

/// A pointer in memory: its 8-byte address. It can be indexed and dereferenced like the pointer.
pub type PointerCell<T, M, A = ReadWrite> = Cell<Pointer<T, M>, A>;

impl<T: 'static, M: Access> Storable for Pointer<T, M> {
    type Cell<A: Access> = Cell<Self, A>;
    const ZERO: Self = Pointer::null();
}

// SAFETY: `AtomicU64` is an atomic.
unsafe impl<T: 'static, M: Access> Scalar for Pointer<T, M> {
    type Atomic = AtomicU64;

    #[inline(always)]
    fn load(atomic: &AtomicU64) -> Self {
        Pointer::from_address(atomic.load(Relaxed))
    }

    #[inline(always)]
    fn store(self, atomic: &AtomicU64) {
        atomic.store(self.address(), Relaxed);
    }
}

impl<T: Storable, M: Access, A: Access> Index<usize> for PointerCell<T, M, A> {
    type Output = T::Cell<M>;

    #[inline(always)]
    fn index(&self, index: usize) -> &T::Cell<M> {
        self.get().cell_at(index)
    }
}

impl<T: Storable, M: Access, A: Access> Deref for PointerCell<T, M, A> {
    type Target = T::Cell<M>;

    #[inline(always)]
    #[track_caller]
    fn deref(&self) -> &T::Cell<M> {
        self.get().cell()
    }
}

/// An array in memory.
#[repr(transparent)]
pub struct ArrayCell<T: Storable, const N: usize, A: Access = ReadWrite>([T::Cell<A>; N]);

impl<T: Storable, const N: usize, A: Access> ArrayCell<T, N, A> {
    /// Its elements.
    #[inline(always)]
    pub fn cells(&self) -> &[T::Cell<A>; N] {
        &self.0
    }
}

impl<T: Storable, const N: usize> Storable for [T; N] {
    type Cell<A: Access> = ArrayCell<T, N, A>;
    const ZERO: Self = [T::ZERO; N];
}

// SAFETY: it consists of cells.
unsafe impl<T: Storable, const N: usize, A: Access> MemoryCell for ArrayCell<T, N, A> {
    type Value = [T; N];
    type Access = A;

    #[inline]
    fn fetch(&self) -> [T; N] {
        std::array::from_fn(|index| self.0[index].fetch())
    }

    #[inline]
    fn overwrite(&self, value: [T; N]) {
        self.0.iter().zip(&value).for_each(|(cell, value)| cell.overwrite(*value));
    }
}

impl<T: Storable, const N: usize, A: Access> Index<usize> for ArrayCell<T, N, A> {
    type Output = T::Cell<A>;

    #[inline(always)]
    fn index(&self, index: usize) -> &T::Cell<A> {
        match self.0.get(index) {
            Some(cell) => cell,
            None => fault(Fault::OutOfBounds { index: index as i64, length: N as u64 }),
        }
    }
}
