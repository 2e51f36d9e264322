//! The whole check of one access, for those that the [shortcuts](super::shortcuts) leave.

use std::ptr::null;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

use super::pieces::{load, pieces, store};
use super::route::Route;
use super::shadow::Stamps;
use super::stamp::{self, AGREED, BLANK, Stamp};
use super::watch::{View, Watch};
use crate::check::Manner;
use crate::cpu::thread::LANES;
use crate::observe::Site;

/// An access, or a piece of one.
#[derive(Clone, Copy)]
pub(super) struct Access<'a> {
    pub view: &'a View,
    pub offset: usize,
    pub len: usize,
    pub stamp: Stamp,
    /// Lower stamps are of earlier launches, or in shared memory of earlier blocks.
    floor: Stamp,
    is_shared: bool,
}

impl Watch {
    /// Starts the check of a piece in a route's region. The result must not outlive the watch.
    #[inline(always)]
    fn begin(&self, route: &Route, address: usize, len: usize) -> Access<'static> {
        let (offset, stamp) = (address - route.base, self.stamp(route));
        // SAFETY: the watch keeps its views.
        let (view, touched) = unsafe { (&*route.view, route.touched.as_ref()) };
        touched.into_iter().for_each(|touched| touched.add_piece(offset, len));
        let floor = if touched.is_none() { self.block_start } else { self.launch_start };
        Access { view, offset, len, stamp, floor, is_shared: touched.is_none() }
    }

    /// Whether an access of the running block comes before the running thread's.
    #[inline(always)]
    pub fn precedes_in_block(&self, earlier: Stamp, stamp: Stamp) -> bool {
        earlier < self.barrier
            || stamp::is_same_thread(earlier, stamp)
            || earlier < self.met_lanes[stamp::rank(stamp)]
                && stamp::rank(earlier) / LANES == stamp::rank(stamp) / LANES
    }

    /// Whether an access comes before this one, as far as can be told at once.
    #[inline(always)]
    fn surely_precedes(&self, earlier: Stamp, access: &Access<'_>) -> bool {
        earlier < access.floor
            || (access.is_shared || (self.batch_start..self.now + stamp::EPOCH).contains(&earlier))
                && self.precedes_in_block(earlier, access.stamp)
    }

    #[inline(never)]
    pub fn read(&mut self, address: usize, len: usize, manner: Manner, site: Site) {
        let Some(route) = self.route(address, manner, site).filter(|it| address - it.base + len <= it.len)
        else {
            return;
        };
        let (mut is_blank, mut last) = (true, None);
        for (start, len) in pieces(address, len) {
            let access = self.begin(&route, address + start, len);
            // SAFETY: the piece is in the region.
            is_blank &= unsafe { load(address + start, len) } == 0;
            is_blank &= !self.read_piece(&access);
            last = Some(access);
        }
        // A struct with any part written may be copied whole.
        if let Some(access) = last.filter(|_| is_blank) {
            self.settle_blank_read();
            self.blank_read = self.unwritten(&Access { offset: address - route.base, len, ..access });
        }
    }

    /// Gives whether a kernel has written any of it.
    #[inline(always)]
    fn read_piece(&mut self, access: &Access<'_>) -> bool {
        let mut is_written = false;
        access.each_stamps(false, |stamps, is_wider| {
            let write = stamps[0].load(Relaxed);
            is_written |= access.counts_as_written(write);
            if !self.surely_precedes(write, access) && stamp::kind(write) != AGREED {
                self.compare(write, access);
            }
            if !is_wider {
                self.add_reader(stamps, access);
            }
        });
        is_written
    }

    #[inline(always)]
    fn add_reader(&self, [_, first, second]: &Stamps, access: &Access<'_>) {
        let earlier = first.load(Relaxed);
        if self.surely_precedes(earlier, access) {
            first.store(access.stamp, Relaxed);
        } else if access.is_shared
            || earlier >= self.batch_start && earlier < self.now + stamp::EPOCH
            || second.load(Relaxed) < access.floor
        {
            // With two readers known and one in another block, more would only make cores fight over the line.
            second.store(access.stamp, Relaxed);
        }
    }

    /// Checks and makes a write, unless the memory is not watched.
    ///
    /// # Safety
    ///
    /// As many bytes at the address must be cell memory.
    #[inline(never)]
    pub unsafe fn write(&mut self, address: usize, bytes: &[u8], manner: Manner, site: Site) -> bool {
        let route = self.route(address, manner, site).filter(|it| address - it.base + bytes.len() <= it.len);
        let Some(mut route) = route else { return false };
        if self.blank_read.is_some() && self.moves_blank_read(&route, bytes, site) {
            route.bits = route.bits & !7 | BLANK;
        }
        for (start, len) in pieces(address, bytes.len()) {
            let access = self.begin(&route, address + start, len);
            // SAFETY: the caller's promise.
            self.write_piece(&access, || unsafe { store(address + start, &bytes[start..][..len]) });
        }
        true
    }

    /// `store` gives whether it changed the bytes. It runs after the stamps are read and before they are
    /// written, so a thread that sees another's stamp has seen its value.
    #[inline(always)]
    fn write_piece(&mut self, access: &Access<'_>, store: impl FnOnce() -> bool) {
        let (mut before, mut count) = ([(null::<Stamps>(), [0; 3]); 8], 0);
        access.each_stamps(true, |stamps, _| {
            before[count] = (stamps, [0, 1, 2].map(|slot| stamps[slot].load(Acquire)));
            count += 1;
        });
        let has_changed = store();
        for &(stamps, seen @ [write, ..]) in &before[..count] {
            if has_changed || !access.counts_as_written(write) && access.is_shared {
                seen.into_iter().for_each(|earlier| {
                    if !self.surely_precedes(earlier, access) {
                        self.compare(earlier, access);
                    }
                });
            }
            // SAFETY: it was a reference above.
            self.stamp_write(unsafe { &*stamps }, write, has_changed, access);
        }
    }

    #[inline(always)]
    fn stamp_write(&self, stamps: &Stamps, write: Stamp, has_changed: bool, access: &Access<'_>) {
        let manner = stamp::manner(access.stamp);
        // Threads may agree on a value, and storing what is there harms no reader.
        let is_harmless = !has_changed && manner == Manner::Write && self.repeats_value(write, access);
        stamps[0].store(if is_harmless { access.stamp & !7 | AGREED } else { access.stamp }, Release);
        // Other threads' atomics must still meet the plain write.
        if manner.synchronises() && write >= access.floor && !stamp::manner(write).synchronises() {
            stamps[2].store(write, Relaxed);
        }
    }

    /// Whether bytes that a write left as they were had been given that value.
    fn repeats_value(&self, write: Stamp, access: &Access<'_>) -> bool {
        access.counts_as_written(write)
            || !access.view.region.was_left_to_kernels(access.offset..access.offset + access.len)
    }

    /// It counts as a write whatever it finds: in another order it might have found something else.
    pub fn before_atomic(&mut self, address: usize, len: usize, uses_old: bool, site: Site) {
        // What it sees comes before it, and that is only known afterwards; this is the nearest to it.
        self.acquire();
        let Some(route) = self.route(address, Manner::Atomic, site) else { return };
        if self.repeat_atomic(&route, address, len) {
            return;
        }
        for (start, len) in pieces(address, len) {
            let (access, mut is_written) = (self.begin(&route, address + start, len), false);
            access.each_stamps(false, |[write, reads @ ..], _| {
                is_written |= access.counts_as_written(write.load(Relaxed));
                reads.iter().for_each(|read| self.look_for_peek(read.load(Relaxed), access.stamp));
            });
            // SAFETY: the piece is in the region.
            let is_blank = uses_old && !is_written && unsafe { load(address + start, len) } == 0;
            if let Some(read) = is_blank.then(|| self.unwritten(&access)).flatten() {
                self.report_blank_read(&read);
            }
            self.write_piece(&access, || true);
        }
    }

    fn look_for_peek(&mut self, read: Stamp, atomic: Stamp) {
        let is_own = (self.barrier.max(self.batch_start)..self.now + stamp::EPOCH).contains(&read)
            && stamp::rank(read) == stamp::rank(atomic);
        if is_own && stamp::manner(read) == Manner::Read && self.peeks.insert(stamp::origin(read)) {
            stamp::mark_as_peek(read);
        }
    }

    /// A copy moves bytes that were never written as readily as others.
    pub fn bulk(&mut self, target: usize, source: Option<usize>, len: usize, site: Site) {
        for (address, manner) in
            source.map(|it| (it, Manner::Read)).into_iter().chain([(target, Manner::Write)])
        {
            let Some(route) =
                self.route(address, manner, site).filter(|it| address - it.base + len <= it.len)
            else {
                continue;
            };
            for (start, len) in pieces(address, len) {
                let access = self.begin(&route, address + start, len);
                if manner == Manner::Read {
                    _ = self.read_piece(&access)
                } else {
                    self.write_piece(&access, || true)
                }
            }
        }
    }
}

impl Access<'_> {
    #[inline(always)]
    fn counts_as_written(&self, write: Stamp) -> bool {
        if self.is_shared { write >= self.floor && stamp::kind(write) != BLANK } else { write != 0 }
    }

    /// Visits the stamps of the piece, each with whether they stand for other bytes too.
    #[inline(always)]
    fn each_stamps(&self, is_write: bool, mut visit: impl FnMut(&Stamps, bool)) {
        let Some(Some(shadow)) = self.view.region.shadow.get() else { return };
        for word in 0..self.len.div_ceil(4) {
            let (all, is_wider) =
                shadow.stamps(self.offset + 4 * word, self.len.min(4), is_write || self.is_shared);
            all.iter().for_each(|stamps| visit(stamps, is_wider));
        }
    }
}
