//! The exceptions that the library throws, and those that outlive their handler.
//!
//! Their classes are part of the port, which therefore registers a function to throw each.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use cuport::Storable;
use cuport::memory::{Access, FnPtr, MemoryCell, Ptr, PtrMut, zeroed};
use cuport::printf::Text;

use super::string::CppString;
use crate::exception::{Thrown, being_handled, is_in_try_block, raise, throw};
use crate::support::lock;
use crate::{Object, Scoped};

type Thrower = fn(Ptr<i8>);

static THROWERS: Mutex<BTreeMap<Vec<u8>, Thrower>> = Mutex::new(BTreeMap::new());

/// Says how to throw the class of this name in `std`, with a message. Gives 0.
pub fn set_thrower(class: impl Text, thrower: FnPtr<Thrower>) -> i32 {
    lock(&THROWERS).insert(class.to_bytes().into_owned(), thrower.function());
    0
}

/// Throws an exception of the library. A program that cannot catch it stops.
#[cold]
#[track_caller]
pub(crate) fn throw_standard(class: &str, message: &str) -> ! {
    let thrower = lock(&THROWERS).get(class.as_bytes()).copied();
    if let Some(throw) = thrower {
        throw(Scoped::new(CppString::new(message)).c_str());
    }
    if is_in_try_block() {
        throw(LibraryError {});
    }
    panic!("std::{class}: {message}")
}

/// What the library throws in a port whose handlers name no class.
#[derive(Clone, Copy, Storable)]
struct LibraryError {}

impl Object for LibraryError {}

/// The exceptions that pointers keep, each under its pointer's number.
static KEPT: Mutex<BTreeMap<u64, Arc<Thrown>>> = Mutex::new(BTreeMap::new());

/// `std::exception_ptr`.
#[derive(Clone, Copy, Debug, Storable)]
#[storable(cell = ExceptionPtrCell)]
pub struct ExceptionPtr {
    /// 0 for none.
    number: u64,
}

impl ExceptionPtr {
    fn to(thrown: Option<Arc<Thrown>>) -> Self {
        let (Some(thrown), mut kept) = (thrown, lock(&KEPT)) else { return zeroed() };
        let number = kept.last_key_value().map_or(1, |(last, _)| last + 1);
        kept.insert(number, thrown);
        ExceptionPtr { number }
    }

    fn thrown(self) -> Option<Arc<Thrown>> {
        lock(&KEPT).get(&self.number).cloned()
    }

    /// `std::current_exception()`.
    pub fn current() -> Self {
        Self::to(being_handled())
    }

    /// `std::rethrow_exception`.
    #[track_caller]
    pub fn rethrow(self) {
        raise(self.thrown().expect("rethrow_exception of a null pointer"), "a rethrown exception")
    }
}

impl<A: Access> ExceptionPtrCell<A> {
    /// Whether it points to an exception.
    pub fn is_set(&self) -> bool {
        self.number.get() != 0
    }
}

impl Object for ExceptionPtr {
    fn copy(source: Ptr<Self>) -> Self {
        Self::to(source.read().thrown())
    }

    fn destroy(this: PtrMut<Self>) {
        // The exception's destructor runs outside the lock.
        let thrown = lock(&KEPT).remove(&this.read().number);
        drop(thrown);
    }
}
