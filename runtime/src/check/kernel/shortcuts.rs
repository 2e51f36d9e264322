//! The accesses that make up nearly all of a kernel's, checked in a few dozen instructions each.
//!
//! A shortcut takes only an access that the [whole check](super::access) would find in order, and leaves the stamps
//! that it would. It gives whether it has taken the access.

use std::sync::atomic::Ordering::{Relaxed, Release};

use super::pieces::{load, store};
use super::route::Route;
use super::shadow::Stamps;
use super::stamp::{self, AGREED, BLANK, EPOCH, Stamp};
use super::watch::Watch;
use crate::check::Manner;
use crate::observe::Site;

impl Route {
    /// The stamps of the word at an offset.
    ///
    /// # Safety
    ///
    /// The route must be into a region that holds the offset.
    #[inline(always)]
    unsafe fn stamps(&self, offset: usize) -> &Stamps {
        // SAFETY: a region has stamps for each word, and the watch keeps it.
        unsafe { &*self.words.add(offset / 4) }
    }
}

impl Watch {
    /// Whether an access of the running block was made before its last barrier, or by the same thread.
    #[inline(always)]
    fn is_settled(&self, earlier: Stamp, stamp: Stamp) -> bool {
        earlier < self.barrier || stamp::is_same_thread(earlier, stamp) && earlier < self.now + EPOCH
    }

    /// The same for global memory, where stamps may be of other blocks too.
    #[inline(always)]
    fn is_settled_in_grid(&self, earlier: Stamp, stamp: Stamp) -> bool {
        earlier < self.launch_start || earlier >= self.batch_start && self.is_settled(earlier, stamp)
    }

    /// Makes a reader the first if it follows that one, which is of the running block or older than it.
    #[inline(always)]
    fn add_reader_in_block(&self, [_, first, second]: &Stamps, earlier: Stamp, stamp: Stamp) {
        if self.precedes_in_block(earlier, stamp) { first } else { second }.store(stamp, Relaxed);
    }

    /// For words that were written before the launch or, in shared memory, before the last barrier.
    #[inline(always)]
    pub fn read_plain_words<const N: usize>(&self, address: usize, site: Site) -> bool {
        let Some((route, word)) = self.known_words(address, N, Manner::Read, site) else { return false };
        let stamp = self.stamp(route);
        for step in 0..N {
            // SAFETY: the route holds all the words.
            if !unsafe { self.read_plain_word(route, word + step, stamp) } {
                return false;
            }
        }
        true
    }

    /// # Safety
    ///
    /// The word must be one of the route's whole words.
    #[inline(always)]
    unsafe fn read_plain_word(&self, route: &Route, word: usize, stamp: Stamp) -> bool {
        // SAFETY: the route has stamps for the word, and the watch keeps its views.
        let ([write, first, second], touched) = unsafe { (&*route.words.add(word), route.touched.as_ref()) };
        let (write, earlier) = (write.load(Relaxed), first.load(Relaxed));
        let is_first = if let Some(touched) = touched {
            // SAFETY: a region is cell memory.
            if write >= self.launch_start || write == 0 && unsafe { load(route.base + 4 * word, 4) } == 0 {
                return false;
            }
            touched.add_piece(4 * word, 4);
            if earlier >= self.launch_start && !(self.batch_start..self.now + EPOCH).contains(&earlier) {
                if second.load(Relaxed) < self.launch_start {
                    second.store(stamp, Relaxed);
                }
                return true;
            }
            earlier < self.launch_start
        } else {
            if write < self.block_start || write >= self.barrier || stamp::kind(write) == BLANK {
                return false;
            }
            earlier < self.barrier
        };
        if is_first || stamp::is_same_thread(earlier, stamp) {
            first.store(stamp, Relaxed);
        } else if earlier >= self.now {
            second.store(stamp, Relaxed);
        } else {
            return false;
        }
        true
    }

    /// For whole words that have been written in good order, and for memory that is not watched.
    #[inline(always)]
    pub fn read_words(&self, address: usize, len: usize, site: Site) -> bool {
        let Some(route) = self.known_route(address, len, Manner::Read, site) else { return false };
        let (start, stamp) = (address - route.base, self.stamp(route));
        if route.words.is_null() || !(address | start).is_multiple_of(4) {
            return route.words.is_null();
        }
        let mut offsets = (0..len / 4).map(|word| start + 4 * word);
        // SAFETY: the watch keeps its views.
        let Some(touched) = (unsafe { route.touched.as_ref() }) else {
            return offsets.all(|offset| {
                // SAFETY: the route holds the bytes.
                let stamps = unsafe { route.stamps(offset) };
                let write = stamps[0].load(Relaxed);
                let is_in_order =
                    write >= self.block_start && self.is_settled(write, stamp) && stamp::kind(write) != BLANK;
                if is_in_order {
                    self.add_reader_in_block(stamps, stamps[1].load(Relaxed), stamp);
                }
                is_in_order
            });
        };
        offsets.all(|offset| {
            // SAFETY: the route holds the bytes.
            let stamps @ [write, first, second] = unsafe { route.stamps(offset) };
            let write = write.load(Relaxed);
            if !self.is_settled_in_grid(write, stamp)
                // SAFETY: a region is cell memory.
                || write == 0 && unsafe { load(route.base + offset, 4) } == 0
            {
                return false;
            }
            touched.add_piece(offset, 4);
            let earlier = first.load(Relaxed);
            if earlier < self.launch_start {
                first.store(stamp, Relaxed);
            } else if earlier >= self.batch_start && earlier < self.now + EPOCH {
                self.add_reader_in_block(stamps, earlier, stamp);
            } else if second.load(Relaxed) < self.launch_start {
                second.store(stamp, Relaxed);
            }
            true
        })
    }

    /// For a part of a global word that this launch has not written, and for memory that is not watched.
    #[inline(always)]
    pub fn read_input_bytes(&self, address: usize, len: usize, site: Site) -> bool {
        let Some(route) = self.known_route(address, len, Manner::Read, site) else { return false };
        // SAFETY: the watch keeps its views.
        let Some(touched) = (unsafe { route.touched.as_ref() }) else { return route.words.is_null() };
        let offset = address - route.base;
        if len > 2 || (address | offset) & (len - 1) != 0 {
            return false;
        }
        // SAFETY: the route holds the bytes, which are cell memory.
        let (write, value) = unsafe { (route.stamps(offset)[0].load(Relaxed), load(address, len)) };
        let is_input = write < self.launch_start && (write != 0 || value != 0);
        if is_input {
            touched.add_piece(offset, len);
        }
        is_input
    }

    /// Checks and makes a plain write of one or two whole words, all of whose earlier accesses are settled.
    ///
    /// # Safety
    ///
    /// As many bytes at the address must be cell memory.
    #[inline(always)]
    pub unsafe fn write_words<const N: usize>(&self, address: usize, bytes: &[u8], site: Site) -> bool {
        let route = self.known_route(address, 4 * N, Manner::Write, site);
        let Some(route) = route.filter(|it| !it.words.is_null() && self.blank_read.is_none()) else {
            return false;
        };
        let (offset, stamp) = (address - route.base, self.stamp(route));
        if !(address | offset).is_multiple_of(4 * N) {
            return false;
        }
        // SAFETY: the route holds the bytes, and the watch keeps its views.
        let (words, touched) = unsafe {
            (std::array::from_fn::<_, N, _>(|word| route.stamps(offset + 4 * word)), route.touched.as_ref())
        };
        let is_settled = |earlier| match touched {
            Some(_) => self.is_settled_in_grid(earlier, stamp),
            None => self.is_settled(earlier, stamp),
        };
        if !words.iter().all(|stamps| stamps.iter().all(|earlier| is_settled(earlier.load(Relaxed)))) {
            return false;
        }
        let is_written = |write| match touched {
            Some(_) => write != 0,
            None => write >= self.block_start && stamp::kind(write) != BLANK,
        };
        // SAFETY: the caller's promise.
        let has_changed = unsafe { store(address, &bytes[..4 * N]) };
        // Only the whole check knows whether a copy gave global memory the value that it already has.
        if !has_changed
            && touched.is_some()
            && words.iter().any(|stamps| !is_written(stamps[0].load(Relaxed)))
        {
            return false;
        }
        touched.into_iter().for_each(|touched| touched.add_piece(offset, 4 * N));
        for [write, ..] in words {
            let is_harmless = !has_changed && is_written(write.load(Relaxed));
            write.store(if is_harmless { stamp & !7 | AGREED } else { stamp }, Release);
        }
        true
    }

    /// For an atomic on a word that the launch's atomics have to themselves.
    #[inline(always)]
    pub fn repeat_atomic(&self, route: &Route, address: usize, len: usize) -> bool {
        let offset = address - route.base;
        if len != 4 || !offset.is_multiple_of(4) {
            return false;
        }
        // SAFETY: the route holds the address, and the watch keeps its views.
        let ([write, others @ ..], touched) = unsafe { (route.stamps(offset), route.touched.as_ref()) };
        let (floor, bound) = match touched {
            Some(_) => (self.launch_start, self.launch_start),
            None => (self.block_start, self.barrier),
        };
        let last = write.load(Relaxed);
        let is_repeat = last >= floor
            && stamp::kind(last) == Manner::Atomic as Stamp
            && others.iter().all(|other| other.load(Relaxed) < bound);
        if is_repeat {
            touched.into_iter().for_each(|touched| touched.add_piece(offset, 4));
            write.store(self.stamp(route), Release);
        }
        is_repeat
    }
}
