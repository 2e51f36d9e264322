//! The shared memory of the block that this worker runs.

use std::any::TypeId;
use std::cell::RefCell;
use std::ops::Deref;

use super::fail;
use super::grid::with_grid;
use crate::FaultKind;
use crate::memory::{Block, CellOf, Origin, PtrMut, RawPtr, Space, Storable, fill_bytes, sizeof};

/// A variable that the threads of a block share. It starts as zero in each block.
#[derive(Clone, Copy)]
pub struct Shared<T: Storable> {
    pointer: PtrMut<T>,
    cell: &'static CellOf<T>,
}

impl<T: Storable> Shared<T> {
    /// A pointer to the variable.
    #[inline(always)]
    pub fn ptr(&self) -> PtrMut<T> {
        PtrMut::from_raw(self.pointer.raw().of_this_block())
    }
}

impl<T: Storable> Deref for Shared<T> {
    type Target = CellOf<T>;

    #[inline(always)]
    fn deref(&self) -> &CellOf<T> {
        self.cell
    }
}

impl<T: Storable> Origin for Shared<T> {
    #[inline(always)]
    fn origin(&self) -> RawPtr {
        self.ptr().raw()
    }
}

struct Variable {
    site: TypeId,
    ty: TypeId,
    pointer: RawPtr,
    block: Block,
}

thread_local! {
    static VARIABLES: RefCell<Vec<Variable>> = const { RefCell::new(Vec::new()) };
}

/// The block's shared variable that `site` names. Variables of different types are different.
#[inline]
pub fn shared_at<T: Storable>(site: TypeId) -> Shared<T> {
    let pointer = PtrMut::from_raw(find(site, TypeId::of::<T>(), || sizeof::<T>() as usize));
    Shared { pointer, cell: pointer.cell() }
}

/// The shared bytes that the launch asked for.
#[inline]
pub(crate) fn dynamic_bytes() -> RawPtr {
    let own = TypeId::of::<Variable>();
    find(own, own, || with_grid(|grid| grid.shared_bytes).unwrap_or(0)).of_this_block()
}

#[inline]
fn find(site: TypeId, ty: TypeId, len: impl FnOnce() -> usize) -> RawPtr {
    let known = VARIABLES.with_borrow(|variables| {
        variables.iter().find(|known| known.site == site && known.ty == ty).map(|known| known.pointer)
    });
    known.unwrap_or_else(|| create(site, ty, len()))
}

#[cold]
fn create(site: TypeId, ty: TypeId, len: usize) -> RawPtr {
    if with_grid(|_| ()).is_none() {
        fail(FaultKind::Other("shared memory only exists in a kernel".into()));
    }
    let Some(block) = Block::zeroed(len, Space::Kernel) else {
        fail(FaultKind::Other(format!("no room for {len} bytes of shared memory")));
    };
    let pointer = block.ptr();
    crate::check::kernel::share(pointer);
    VARIABLES.with_borrow_mut(|variables| variables.push(Variable { site, ty, pointer, block }));
    pointer
}

/// Zeroes the variables for the next block.
pub(super) fn clear() {
    // The checks must not take this for the kernel's own writes.
    let _unseen = crate::check::kernel::Unwatched::start();
    VARIABLES.with_borrow(|variables| {
        for variable in variables {
            let cleared = fill_bytes(variable.pointer, 0, variable.block.len());
            debug_assert!(cleared.is_ok(), "a worker can reach its own shared memory");
        }
    });
}

/// Frees the variables at the end of a grid.
pub(super) fn free() {
    VARIABLES.with_borrow_mut(Vec::clear);
}
