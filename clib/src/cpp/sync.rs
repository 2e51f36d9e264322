//! `std::atomic`, `std::mutex` and `std::condition_variable`.
//!
//! Their state is in cells, and one lock for the whole process puts all changes in order.

use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use cuport::memory::{Access, MemoryCell, Out, PtrMut};
use cuport::prelude::{Device, Storable};

use crate::Object;
use crate::support::lock;

static ORDER: Mutex<()> = Mutex::new(());
static CHANGED: Condvar = Condvar::new();

fn wait_while(order: MutexGuard<'static, ()>, holds: impl Fn() -> bool) -> MutexGuard<'static, ()> {
    CHANGED.wait_while(order, |()| holds()).unwrap_or_else(PoisonError::into_inner)
}

/// `std::atomic_thread_fence`.
pub fn thread_fence_on_host() {
    std::sync::atomic::fence(std::sync::atomic::Ordering::SeqCst);
}

/// Changes the count of a shared pointer, unless that has reached zero, and gives the new one.
pub fn add_to_count(count: PtrMut<i64>, change: i64) -> i64 {
    let _order = lock(&ORDER);
    if count.read() != 0 {
        count.write(count.read() + change);
    }
    count.read()
}

/// `std::atomic<T>`.
#[derive(Clone, Copy, Debug, Device)]
#[storable(cell = CppAtomicCell)]
pub struct CppAtomic<T> {
    value: T,
}

impl<T: Storable> Object for CppAtomic<T> {}

impl<T> CppAtomic<T> {
    /// An atomic with this value.
    pub const fn new(value: T) -> Self {
        CppAtomic { value }
    }
}

impl<T: Storable, A: Access> CppAtomicCell<T, A> {
    /// `load()`.
    pub fn load_value(&self) -> T {
        let _order = lock(&ORDER);
        self.value.get()
    }
}

impl<T: Storable> CppAtomicCell<T> {
    /// `exchange(value)`.
    pub fn exchange(&self, value: T) -> T {
        let _order = lock(&ORDER);
        let old = self.value.get();
        self.value.set(value);
        old
    }

    /// `store(value)`.
    pub fn store_value(&self, value: T) {
        self.exchange(value);
    }

    /// `= value`.
    pub fn assign(&self, value: T) -> T {
        self.exchange(value);
        value
    }

    /// `compare_exchange_strong(expected, value)`.
    pub fn compare_exchange(&self, mut expected: impl Out<T>, value: T) -> bool
    where
        T: PartialEq,
    {
        let _order = lock(&ORDER);
        let is_expected = self.value.get() == expected.current();
        if is_expected {
            self.value.set(value);
        } else {
            expected.put(self.value.get());
        }
        is_expected
    }
}

/// `std::mutex`.
#[derive(Clone, Copy, Debug, Device)]
#[storable(cell = CppMutexCell)]
pub struct CppMutex {
    is_locked: bool,
}

impl Object for CppMutex {}

impl CppMutexCell {
    /// `lock()`.
    pub fn lock(&self) {
        let _order = wait_while(lock(&ORDER), || self.is_locked.get());
        self.is_locked.set(true);
    }

    /// `try_lock()`.
    pub fn try_lock(&self) -> bool {
        let _order = lock(&ORDER);
        let was_free = !self.is_locked.get();
        self.is_locked.set(true);
        was_free
    }

    /// `unlock()`.
    pub fn unlock(&self) {
        let _order = lock(&ORDER);
        self.is_locked.set(false);
        CHANGED.notify_all();
    }
}

/// `std::condition_variable`.
#[derive(Clone, Copy, Debug, Device)]
#[storable(cell = CppConditionCell)]
pub struct CppCondition {
    notifications: u64,
}

impl Object for CppCondition {}

impl CppConditionCell {
    /// `notify_all()`; also `notify_one()`, since C++ lets a waiter wake for no reason.
    pub fn notify_all(&self) {
        let _order = lock(&ORDER);
        self.notifications.set(self.notifications.get().wrapping_add(1));
        CHANGED.notify_all();
    }

    /// Unlocks the mutex, waits for a notification, and locks it again.
    pub fn wait(&self, mutex: PtrMut<CppMutex>) {
        let seen = self.notifications.get();
        mutex.unlock();
        drop(wait_while(lock(&ORDER), || self.notifications.get() == seen));
        mutex.lock();
    }

    /// The same for at most this long. Gives whether there was a notification.
    pub fn wait_for(&self, mutex: PtrMut<CppMutex>, seconds: f64) -> bool {
        let (seen, limit) = (self.notifications.get(), Duration::from_secs_f64(seconds.clamp(0.0, 1e9)));
        mutex.unlock();
        drop(CHANGED.wait_timeout_while(lock(&ORDER), limit, |()| self.notifications.get() == seen));
        mutex.lock();
        self.notifications.get() != seen
    }
}
