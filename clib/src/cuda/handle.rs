//! Handles: pointers that point at nothing, and name an entry of a table.

use std::collections::BTreeMap;
use std::marker::PhantomData;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering};

use cuport::memory::PtrMut;
use cuport::{Code, Device, Error, Result};

use super::lock;
use crate::Object;

macro_rules! opaque {
    ($($name:ident $c_name:literal),*) => {$(
        #[doc = concat!("What a `", $c_name, "` points to.")]
        #[derive(Clone, Copy, Device)]
        pub struct $name {}

        impl Object for $name {}
    )*};
}

opaque!(
    CudaArray "cudaArray_t",
    CudaStream "cudaStream_t",
    CudaEvent "cudaEvent_t",
    CudaMemPool "cudaMemPool_t",
    CudaGraph "cudaGraph_t",
    CudaGraphExec "cudaGraphExec_t",
    CudaGraphNode "cudaGraphNode_t"
);

/// Numbers are never reused, so a destroyed handle stays invalid. The lowest name the default streams.
static NEXT_NUMBER: AtomicU64 = AtomicU64::new(16);

/// A handle that no other equals.
pub(super) fn new_handle<H>() -> PtrMut<H> {
    PtrMut::from_address(NEXT_NUMBER.fetch_add(1, Ordering::Relaxed))
}

/// The live values of type `T`, each named by a `PtrMut<H>`.
pub(super) struct Table<H, T> {
    what: &'static str,
    values: Mutex<BTreeMap<u64, T>>,
    handle: PhantomData<fn() -> H>,
}

impl<H, T: Clone> Table<H, T> {
    pub const fn new(what: &'static str) -> Self {
        Table { what, values: Mutex::new(BTreeMap::new()), handle: PhantomData }
    }

    pub fn insert(&self, value: T) -> PtrMut<H> {
        let handle = new_handle::<H>();
        lock(&self.values).insert(handle.address(), value);
        handle
    }

    /// A clone, so that no call waits while it holds the table.
    pub fn get(&self, handle: PtrMut<H>) -> Result<T> {
        lock(&self.values).get(&handle.address()).cloned().ok_or_else(|| self.invalid())
    }

    pub fn remove(&self, handle: PtrMut<H>) -> Result<()> {
        let value = lock(&self.values).remove(&handle.address());
        value.map(drop).ok_or_else(|| self.invalid())
    }

    /// Destroys every handle whose value `is_gone`.
    pub fn remove_where(&self, is_gone: impl Fn(&T) -> bool) {
        let gone: Vec<_> = lock(&self.values).extract_if(.., |_, value| is_gone(value)).collect();
        drop(gone);
    }

    fn invalid(&self) -> Error {
        Error::new(
            Code::INVALID_RESOURCE_HANDLE,
            format!("the {} was never created, or has been destroyed", self.what),
        )
    }
}
