//! `std::thread`.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering};
use std::thread::{Builder, JoinHandle};

use cuport::Storable;
use cuport::memory::{Access, FnPtr, MemoryCell, PtrMut, Void, zeroed};

use super::thread_variables::destroy_thread_variables;
use crate::Object;
use crate::c::process::abort;
use crate::support::lock;

/// More than C's 8 MiB, since ports pass large arrays by value.
const STACK_BYTES: usize = 64 << 20;

static RUNNING: Mutex<BTreeMap<u64, JoinHandle<()>>> = Mutex::new(BTreeMap::new());

fn new_id() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(1);
    NEXT.fetch_add(1, Ordering::Relaxed)
}

thread_local! {
    static CURRENT_ID: Cell<u64> = Cell::new(new_id());
}

/// `std::thread`.
#[derive(Clone, Copy, Debug, Storable)]
#[storable(cell = CppThreadCell)]
pub struct CppThread {
    /// 0 when there is no thread.
    id: u64,
}

impl CppThread {
    /// Calls a function on a new thread. A fault there ends the program.
    pub fn spawn(function: FnPtr<fn(PtrMut<Void>)>, argument: PtrMut<Void>) -> Self {
        let function = function.function();
        CppThread::start(move |_| function(argument))
    }

    /// The same for a closure, which is given the thread's id.
    pub(crate) fn start(function: impl FnOnce(u64) + Send + 'static) -> Self {
        let id = new_id();
        let start = move || {
            CURRENT_ID.set(id);
            let run = || {
                function(id);
                destroy_thread_variables();
            };
            catch_unwind(AssertUnwindSafe(run)).unwrap_or_else(|_| abort());
        };
        // The new thread may detach itself at once.
        let mut running = lock(&RUNNING);
        let thread = Builder::new().stack_size(STACK_BYTES).spawn(start);
        running.insert(id, thread.expect("std::system_error: cannot start a thread"));
        CppThread { id }
    }

    /// The id, and nothing else, as `pthread_t` has it.
    pub(crate) fn into_id(self) -> u64 {
        self.id
    }

    /// The thread with this id, unless it has been joined or detached.
    pub(crate) fn claim(id: u64) -> Option<JoinHandle<()>> {
        lock(&RUNNING).remove(&id)
    }

    /// `this_thread::get_id()`.
    pub fn current_id() -> u64 {
        CURRENT_ID.get()
    }

    /// `hardware_concurrency()`.
    pub fn hardware_concurrency() -> u32 {
        std::thread::available_parallelism().map_or(0, |count| count.get() as u32)
    }
}

impl Object for CppThread {
    fn take(source: PtrMut<Self>) -> Self {
        let thread = source.read();
        source.write(zeroed());
        thread
    }

    fn destroy(this: PtrMut<Self>) {
        if this.joinable() {
            eprintln!("terminate called: a std::thread was neither joined nor detached");
            abort();
        }
    }
}

impl<A: Access> CppThreadCell<A> {
    /// `get_id()`.
    pub fn id(&self) -> u64 {
        self.id.get()
    }

    /// `joinable()`.
    pub fn joinable(&self) -> bool {
        self.id() != 0
    }
}

impl CppThreadCell {
    #[track_caller]
    fn give_up(&self) -> JoinHandle<()> {
        let thread = CppThread::claim(self.id());
        self.id.set(0);
        thread.expect("std::system_error: the thread is not joinable")
    }

    /// `join()`.
    #[track_caller]
    pub fn join(&self) {
        self.give_up().join().unwrap_or_else(|_| abort());
    }

    /// `detach()`.
    #[track_caller]
    pub fn detach(&self) {
        self.give_up();
    }
}
