//! `thread_local` variables, each known by the address of a global.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};

use cuport::memory::{AnyPtr, Block, FnPtr, PtrMut, Space, Void};

/// All those of one thread.
#[derive(Default)]
pub(crate) struct Variables {
    storage: BTreeMap<u64, Block>,
    started: BTreeSet<u64>,
    destructors: Vec<fn()>,
}

impl Variables {
    /// Changes places with the calling thread's.
    pub(crate) fn swap_in(&mut self) {
        VARIABLES.with_borrow_mut(|own| std::mem::swap(own, self));
    }
}

thread_local! {
    static VARIABLES: RefCell<Variables> = RefCell::default();
}

/// The calling thread's bytes for a key, which start as zero.
pub fn thread_variable(key: impl AnyPtr, bytes: u64) -> PtrMut<Void> {
    let new = || Block::zeroed(bytes as usize, Space::Host).expect("no memory for a thread's variable");
    VARIABLES.with_borrow_mut(|own| {
        PtrMut::from_raw(own.storage.entry(key.to_raw().address()).or_insert_with(new).ptr())
    })
}

/// True once for each key and thread.
pub fn is_first_on_thread(key: impl AnyPtr) -> bool {
    VARIABLES.with_borrow_mut(|own| own.started.insert(key.to_raw().address()))
}

/// Registers a destructor for when the calling thread ends or calls `exit`.
pub fn at_thread_exit(destructor: FnPtr<fn()>) {
    VARIABLES.with_borrow_mut(|own| own.destructors.push(destructor.function()));
}

/// Runs the calling thread's destructors, last first.
pub(crate) fn destroy_thread_variables() {
    while let Some(destructor) = VARIABLES.with_borrow_mut(|own| own.destructors.pop()) {
        destructor();
    }
}
