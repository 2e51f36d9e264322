//! Variables that run a destructor when their scope ends.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::ops::Deref;

use cuport::memory::{AnyPtr, Block, CellOf, Local, Origin, PtrMut, RawPtr, Space, Storable, Void, sizeof};

use crate::Object;
use crate::exception::is_cpp_unwinding_or_none;

/// A [`Local`] that owns a C++ object, and destroys it when dropped.
#[derive(Debug)]
pub struct Scoped<T: Object> {
    local: Local<T>,
    is_owner: std::cell::Cell<bool>,
}

impl<T: Object> Scoped<T> {
    /// A variable that owns this object.
    pub fn new(object: T) -> Self {
        Scoped { local: Local::new(object), is_owner: true.into() }
    }

    /// A pointer to the object.
    pub fn ptr(&self) -> PtrMut<T> {
        self.local.ptr()
    }

    /// Owns a new object, in place of one that was handed over.
    pub fn adopt(&self, object: T) -> PtrMut<T> {
        self.ptr().write(object);
        self.is_owner.set(true);
        self.ptr()
    }

    /// Hands the object over to the caller, undestroyed.
    pub fn disown(&self) -> T {
        self.is_owner.set(false);
        self.ptr().read()
    }
}

impl<T: Object> Drop for Scoped<T> {
    fn drop(&mut self) {
        // After a failed access a destructor could fail again, which would abort and hide the cause.
        if self.is_owner.get() && is_cpp_unwinding_or_none() {
            T::destroy(self.ptr());
        }
    }
}

impl<T: Object> Deref for Scoped<T> {
    type Target = CellOf<T>;

    #[inline(always)]
    fn deref(&self) -> &CellOf<T> {
        &self.local
    }
}

impl<T: Object> Origin for Scoped<T> {
    #[inline(always)]
    fn origin(&self) -> RawPtr {
        self.local.origin()
    }
}

/// The zeroed storage of a variable-length array.
#[derive(Debug)]
pub struct VariableArray(Block);

impl VariableArray {
    /// Room for `length` elements of type `T`.
    pub fn new<T: Storable>(length: u64) -> Self {
        let bytes = length.saturating_mul(sizeof::<T>());
        VariableArray(
            Block::zeroed(bytes as usize, Space::Host)
                .unwrap_or_else(|| panic!("no memory for an array of {length} elements")),
        )
    }

    /// A pointer to the first element.
    pub fn ptr<T>(&self) -> PtrMut<T> {
        PtrMut::from_raw(self.0.ptr())
    }
}

type Ending = Box<dyn FnOnce()>;

thread_local! {
    /// What ends together with each of the thread's variable-length arrays, by its address.
    static ENDINGS: RefCell<BTreeMap<u64, Vec<Ending>>> = const { RefCell::new(BTreeMap::new()) };
}

impl VariableArray {
    fn end_with(array: impl AnyPtr, ending: impl FnOnce() + 'static) {
        ENDINGS
            .with_borrow_mut(|all| all.entry(array.to_raw().address()).or_default().push(Box::new(ending)));
    }

    /// Makes the array that starts at `first` destroy its objects when it ends, last first.
    pub fn own<T: Object + 'static>(first: PtrMut<T>, count: u64) {
        Self::end_with(first, move || {
            if is_cpp_unwinding_or_none() {
                (0..count).rev().for_each(|index| T::destroy(first + index));
            }
        });
    }

    /// C's `alloca`: memory that lasts as long as the array at `frame`, which the function declares first.
    pub fn alloca(frame: impl AnyPtr, bytes: u64) -> PtrMut<Void> {
        let memory = VariableArray::new::<u8>(bytes);
        let pointer = memory.ptr();
        Self::end_with(frame, move || drop(memory));
        pointer
    }
}

impl Drop for VariableArray {
    fn drop(&mut self) {
        let endings = ENDINGS.try_with(|all| all.borrow_mut().remove(&self.0.ptr().address()));
        endings.into_iter().flatten().flatten().for_each(|ending| ending());
    }
}
