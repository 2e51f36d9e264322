//! Which line of the program made a call.

use std::cell::Cell;
use std::marker::PhantomData;
use std::panic::Location;

pub(crate) type Site = &'static Location<'static>;

thread_local! {
    static OUTERMOST: Cell<Option<Site>> = const { Cell::new(None) };
}

/// While it lives, traces and reports give its caller's line for the work that this thread enqueues.
///
/// A library makes one in a `#[track_caller]` function, so that they name the program's line, not its own.
#[must_use = "the line counts only while the value lives"]
pub struct CallSite {
    is_outermost: bool,
    on_one_thread: PhantomData<*const ()>,
}

impl CallSite {
    /// Takes the caller's line, unless an outer call has given one.
    #[inline]
    #[track_caller]
    pub fn enter() -> CallSite {
        let is_outermost = OUTERMOST.get().is_none();
        OUTERMOST.set(Some(site()));
        CallSite { is_outermost, on_one_thread: PhantomData }
    }
}

impl Drop for CallSite {
    #[inline]
    fn drop(&mut self) {
        if self.is_outermost {
            OUTERMOST.set(None);
        }
    }
}

#[inline]
#[track_caller]
pub(crate) fn site() -> Site {
    OUTERMOST.get().unwrap_or(Location::caller())
}
