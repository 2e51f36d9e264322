//! The variables that threads carry from one section to another.

use std::alloc::{Layout, alloc, dealloc};
use std::cell::{Cell, UnsafeCell};
use std::mem::{MaybeUninit, needs_drop};

use super::Position;
use crate::DeviceValue;
use crate::cpu::roster::MAX_THREADS;
use crate::memory::Frame;

/// A kernel whose columns take more runs on fibers.
const MAX_BYTES: usize = 256 << 20;

/// The padding puts one thread's variables into different cache sets.
const LENGTH: usize = MAX_THREADS + 16;

/// One variable of every thread of a block. It holds plain bytes, and drops nothing.
pub struct Column<T>(UnsafeCell<MaybeUninit<[T; LENGTH]>>);

impl<T> Column<T> {
    /// Gives the column the type of a variable. It is called where the borrow checker does not look, which is
    /// made up for by [`Column::can_hold`].
    pub fn tie(&self, _: T) {}

    /// Whether the variable may end early, with its section.
    pub fn can_end_early(&self) -> bool {
        !needs_drop::<T>()
    }

    /// Whether a copy of the variable's bytes is as good as the variable. `is_kept` says that its first
    /// value goes through a [`Keeper`].
    pub fn can_hold(&self, is_kept: bool) -> bool
    where
        T: DeviceValue,
    {
        !T::BORROWS && (!needs_drop::<T>() || is_kept && T::DETACHES)
    }

    /// The column at an address that LLVM knows nothing of. It vectorises a loop over columns of different
    /// widths only if it may compare their addresses at run time.
    #[inline(always)]
    pub fn apart(&self) -> &Self {
        std::hint::black_box(self)
    }

    #[inline(always)]
    fn slot(&self, position: Position) -> *mut T {
        // SAFETY: a position's rank is that of a thread.
        unsafe { self.0.get().cast::<T>().add(position.rank) }
    }

    /// # Safety
    ///
    /// The column must be able to hold the variable, and the thread must have set it in this block.
    #[inline(always)]
    pub unsafe fn get(&self, position: Position) -> T {
        // SAFETY: the caller's promise.
        unsafe { self.slot(position).read() }
    }

    /// # Safety
    ///
    /// As for [`Column::get`], and the thread must not reach the variable in another way meanwhile.
    #[inline(always)]
    pub unsafe fn in_place<'a>(&self, position: Position) -> &'a mut T {
        // SAFETY: the caller's promise; no other thread has this rank.
        unsafe { &mut *self.slot(position) }
    }

    /// # Safety
    ///
    /// `value` must be the variable that the column is tied to.
    #[inline(always)]
    pub unsafe fn set<Same>(&self, position: Position, value: &Same) {
        // SAFETY: the types differ at most in lifetimes.
        unsafe { self.slot(position).cast::<Same>().write(std::ptr::read(value)) }
    }
}

/// One worker's columns, as one tuple, so that LLVM sees that they do not overlap. Untouched pages cost nothing.
pub struct Storage<Columns>(*mut Columns);

impl<Columns> Storage<Columns> {
    const LAYOUT: Layout = Layout::new::<(Columns, u8)>();

    /// # Safety
    ///
    /// `Columns` must be a tuple of [`Column`]s.
    pub unsafe fn new() -> Self {
        // SAFETY: the layout has at least one byte.
        let memory = (Self::LAYOUT.size() <= MAX_BYTES).then(|| unsafe { alloc(Self::LAYOUT) });
        Storage(memory.unwrap_or_default().cast())
    }

    /// None if there is no room.
    pub fn columns(&self) -> Option<&Columns> {
        // SAFETY: it is null or has room for the columns, which may be uninitialised.
        unsafe { self.0.as_ref() }
    }
}

impl<Columns> Drop for Storage<Columns> {
    fn drop(&mut self) {
        if !self.0.is_null() {
            // SAFETY: `new` allocated it with this layout.
            unsafe { dealloc(self.0.cast(), Self::LAYOUT) }
        }
    }
}

/// Owns the memory of one `Local` variable of every thread, so that the variable can be in a column.
pub struct Keeper(pub(in crate::cpu) Vec<Cell<Option<Frame>>>);

impl Keeper {
    /// # Safety
    ///
    /// What is then kept must not be used once the keeper is gone, or keeps the thread's next value.
    #[inline]
    pub unsafe fn for_thread(&self, position: Position) -> ThreadKeeper<'_> {
        ThreadKeeper(&self.0[position.rank])
    }
}

pub struct ThreadKeeper<'a>(&'a Cell<Option<Frame>>);

impl ThreadKeeper<'_> {
    #[inline]
    pub fn keep<T: DeviceValue>(self, mut value: T) -> T {
        // SAFETY: what `for_thread` was promised covers the time for which the frame is held here.
        self.0.set(unsafe { value.detach() });
        value
    }
}
