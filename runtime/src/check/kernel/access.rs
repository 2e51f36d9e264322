//! The check of one access. Everything here runs for each, so the usual cases come first and stay short.

use std::ptr::{null, with_exposed_provenance};
use std::rc::Rc;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU8, AtomicU16, AtomicU32, AtomicU64};

use super::shadow::{SPLIT, Stamps};
use super::stamp::{self, AGREED, RANK_SHIFT, Stamp};
use super::watch::{View, Watch};
use crate::check::Manner;
use crate::check::footprint::Bitmap;
use crate::cpu::thread::{self, LANES};
use crate::observe::Site;

/// All that one site needs to check its accesses to one region, or to know that it is in a gap.
///
/// The pointers are null in a gap. Otherwise they are into a view of the watch that holds the route.
#[derive(Clone, Copy)]
pub(super) struct Route {
    /// The site's address plus the manner.
    key: usize,
    base: usize,
    len: usize,
    /// The site and the kind.
    bits: Stamp,
    words: *const Stamps,
    /// Also null for shared memory.
    touched: *const Bitmap,
    view: *const View,
}

impl Route {
    pub const NONE: Route =
        Route { key: 0, base: 0, len: 0, bits: 0, words: null(), touched: null(), view: null() };
}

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

/// The aligned pieces of at most 8 bytes that make up a range, as offsets in it and lengths. No scalar is cut.
fn pieces(address: usize, len: usize) -> impl Iterator<Item = (usize, usize)> {
    let mut done = 0;
    std::iter::from_fn(move || {
        let size = 1 << ((address + done) | 8).trailing_zeros().min((len - done).checked_ilog2()?);
        done += size;
        Some((done - size, size))
    })
}

/// # Safety
///
/// The piece must be cell memory.
#[inline(always)]
unsafe fn load(address: usize, len: usize) -> u64 {
    // SAFETY: the caller's promise; a piece is aligned.
    unsafe {
        match len {
            1 => (*with_exposed_provenance::<AtomicU8>(address)).load(Relaxed).into(),
            2 => (*with_exposed_provenance::<AtomicU16>(address)).load(Relaxed).into(),
            4 => (*with_exposed_provenance::<AtomicU32>(address)).load(Relaxed).into(),
            _ => (*with_exposed_provenance::<AtomicU64>(address)).load(Relaxed),
        }
    }
}

/// Stores a piece, and gives whether that changed it.
///
/// # Safety
///
/// The piece must be cell memory.
#[inline(always)]
unsafe fn store(address: usize, bytes: &[u8]) -> bool {
    macro_rules! store_as {
        ($atomic:ty, $int:ty) => {{
            // SAFETY: the caller's promise; a piece is aligned.
            let cell = unsafe { &*with_exposed_provenance::<$atomic>(address) };
            let (old, new) =
                (cell.load(Relaxed), <$int>::from_ne_bytes(bytes.try_into().unwrap_or_default()));
            cell.store(new, Relaxed);
            old != new
        }};
    }
    match bytes.len() {
        1 => store_as!(AtomicU8, u8),
        2 => store_as!(AtomicU16, u16),
        4 => store_as!(AtomicU32, u32),
        _ => store_as!(AtomicU64, u64),
    }
}

impl Watch {
    #[inline(always)]
    fn route(&mut self, address: usize, manner: Manner, site: Site) -> Option<Route> {
        let key = std::ptr::from_ref(site).addr() + manner as usize;
        let slot = (key / 4 + manner as usize) % self.routes.len();
        let route = &self.routes[slot];
        if route.key != key || address.wrapping_sub(route.base) >= route.len {
            self.find_route(slot, key, address, manner, site);
        }
        Some(self.routes[slot]).filter(|route| !route.words.is_null())
    }

    #[cold]
    #[inline(never)]
    fn find_route(&mut self, slot: usize, key: usize, address: usize, manner: Manner, site: Site) {
        let old = self.routes[slot];
        let bits = if old.key == key { old.bits } else { self.site_bits(site) | manner as Stamp };
        let (addresses, view) = self.view_at(address);
        let mut route = Route { key, base: addresses.start, len: addresses.len(), bits, ..Route::NONE };
        if let Some(view) = &view
            && let Some(Some(shadow)) = view.region.shadow.get()
        {
            (route.words, route.view) = (shadow.words.as_ptr(), Rc::as_ptr(view));
            route.touched = view.touched(manner).map_or(null(), std::ptr::from_ref);
            if manner.synchronises() {
                self.look_for_host_flag(view);
            }
        }
        self.routes[slot] = route;
    }

    /// Starts the check of a piece in a route's region. The result must not outlive the watch.
    #[inline(always)]
    fn begin(&self, route: &Route, address: usize, len: usize) -> Access<'static> {
        let (offset, stamp) =
            (address - route.base, self.now | u64::from(thread::rank()) << RANK_SHIFT | route.bits);
        // SAFETY: the watch keeps its views.
        let (view, touched) = unsafe { (&*route.view, route.touched.as_ref()) };
        touched.into_iter().for_each(|touched| touched.add_piece(offset, len));
        let floor = if touched.is_none() { self.block_start } else { self.launch_start };
        Access { view, offset, len, stamp, floor, is_shared: touched.is_none() }
    }

    /// Whether an access of the running block comes before the running thread's.
    #[inline(always)]
    pub fn precedes_in_block(&self, earlier: Stamp, stamp: Stamp) -> bool {
        let (other, own) = (stamp::rank(earlier), stamp::rank(stamp));
        earlier < self.barrier
            || other == own
            || other / LANES == own / LANES && earlier < self.met_lanes[own]
    }

    /// Whether an access comes before this one, as far as can be told at once.
    #[inline(always)]
    fn surely_precedes(&self, earlier: Stamp, access: &Access<'_>) -> bool {
        earlier < access.floor
            || (access.is_shared || (self.batch_start..self.now + stamp::EPOCH).contains(&earlier))
                && self.precedes_in_block(earlier, access.stamp)
    }

    #[inline(always)]
    pub fn read(&mut self, address: usize, len: usize, manner: Manner, site: Site) {
        let Some(route) = self.route(address, manner, site) else { return };
        // Whole words that have been written in good order are nearly all that kernels read.
        if len == 4 && address.is_multiple_of(4) {
            let access = self.begin(&route, address, 4);
            // SAFETY: the address is in the region, which has stamps for each word and is cell memory.
            let (stamps, value) = unsafe { (&*route.words.add(access.offset / 4), load(address, 4)) };
            let write = stamps[0].load(Relaxed);
            if write != SPLIT && (value != 0 || write >= access.floor) && self.surely_precedes(write, &access)
            {
                return self.add_reader(stamps, &access);
            }
        }
        self.read_pieces(address, len, manner, site);
    }

    #[inline(never)]
    fn read_pieces(&mut self, address: usize, len: usize, manner: Manner, site: Site) {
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
            self.check_written(&Access { offset: address - route.base, len, ..access });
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
    #[inline(always)]
    pub unsafe fn write(&mut self, address: usize, bytes: &[u8], manner: Manner, site: Site) -> bool {
        let Some(route) = self.route(address, manner, site) else { return false };
        if bytes.len() == 4 && address.is_multiple_of(4) && manner == Manner::Write {
            let access = self.begin(&route, address, 4);
            // SAFETY: the address is in the region, which has stamps for each word.
            let stamps = unsafe { &*route.words.add(access.offset / 4) };
            let [write, first, second] = [0, 1, 2].map(|slot| stamps[slot].load(Relaxed));
            if write != SPLIT && [write, first, second].iter().all(|&it| self.surely_precedes(it, &access)) {
                // SAFETY: the caller's promise.
                let has_changed = unsafe { store(address, &bytes[..4]) };
                self.stamp_write(stamps, write, has_changed, &access);
                return true;
            }
        }
        // SAFETY: the caller's promise.
        unsafe { self.write_pieces(&route, address, bytes) }
    }

    /// # Safety
    ///
    /// As for [`Watch::write`].
    #[inline(never)]
    unsafe fn write_pieces(&mut self, route: &Route, address: usize, bytes: &[u8]) -> bool {
        if address - route.base + bytes.len() > route.len {
            return false;
        }
        for (start, len) in pieces(address, bytes.len()) {
            let access = self.begin(route, address + start, len);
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
        for (start, len) in pieces(address, len) {
            let (access, mut is_written) = (self.begin(&route, address + start, len), false);
            access.each_stamps(false, |[write, reads @ ..], _| {
                is_written |= access.counts_as_written(write.load(Relaxed));
                reads.iter().for_each(|read| self.look_for_peek(read.load(Relaxed), access.stamp));
            });
            // SAFETY: the piece is in the region.
            if uses_old && !is_written && unsafe { load(address + start, len) } == 0 {
                self.check_written(&access);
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
        if self.is_shared { write >= self.floor } else { write != 0 }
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
