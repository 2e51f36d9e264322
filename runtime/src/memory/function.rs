//! Pointers to host functions that memory can hold.

use std::any::Any;
use std::marker::PhantomData;
use std::sync::atomic::AtomicU64;
use std::sync::{PoisonError, RwLock};

use super::{Access, Cell, Fault, MemoryCell, Scalar, Storable, fault};

/// Memory may hold any bits, so it holds a position in this table rather than a code address.
static FUNCTIONS: RwLock<Vec<Box<dyn Any + Send + Sync>>> = RwLock::new(Vec::new());

/// A pointer to a host function of type `F`, such as `fn(i32) -> i32`, or null.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FnPtr<F>(u64, PhantomData<F>);

impl<F> FnPtr<F> {
    /// The null pointer.
    pub const fn null() -> Self {
        Self::from_address(0)
    }

    /// The pointer with this [`address`](FnPtr::address). Any number will do.
    pub const fn from_address(address: u64) -> Self {
        FnPtr(address, PhantomData)
    }

    /// The pointer as an integer, which is not a machine address.
    pub fn address(self) -> u64 {
        self.0
    }

    /// Whether it is null.
    pub fn is_null(self) -> bool {
        self.0 == 0
    }
}

impl<F: Copy + PartialEq + Send + Sync + 'static> FnPtr<F> {
    /// A pointer to this function.
    pub fn new(function: F) -> Self {
        let mut functions = FUNCTIONS.write().unwrap_or_else(PoisonError::into_inner);
        let position = functions.iter().position(|known| known.downcast_ref() == Some(&function));
        let position = position.unwrap_or_else(|| {
            functions.push(Box::new(function));
            functions.len() - 1
        });
        Self::from_address(position as u64 + 1)
    }

    /// The function, to call it; a fault if there is none of this type.
    #[track_caller]
    pub fn function(self) -> F {
        let Some(position) = self.0.checked_sub(1) else { fault(Fault::Null) };
        let functions = FUNCTIONS.read().unwrap_or_else(PoisonError::into_inner);
        let function = functions.get(position as usize).and_then(|known| known.downcast_ref().copied());
        drop(functions);
        function.unwrap_or_else(|| fault(Fault::Invalid))
    }
}

impl<F: Copy + Send + Sync + 'static> Storable for FnPtr<F> {
    type Cell<A: Access> = Cell<Self, A>;
    const ZERO: Self = Self::null();
}

impl<F: Copy + Send + Sync + 'static, A: Access> Cell<FnPtr<F>, A> {
    /// See [`FnPtr::address`].
    pub fn address(&self) -> u64 {
        self.get().address()
    }

    /// See [`FnPtr::is_null`].
    pub fn is_null(&self) -> bool {
        self.get().is_null()
    }
}

// SAFETY: `AtomicU64` is an atomic.
unsafe impl<F: Copy + Send + Sync + 'static> Scalar for FnPtr<F> {
    type Atomic = AtomicU64;

    fn load(atomic: &AtomicU64) -> Self {
        Self::from_address(u64::load(atomic))
    }

    fn store(self, atomic: &AtomicU64) {
        self.0.store(atomic);
    }
}
