//! Each site's way to the shadow of the region that it touched last.

use std::ptr::null;
use std::rc::Rc;

use super::shadow::Stamps;
use super::stamp::{RANK_SHIFT, Stamp};
use super::watch::{View, Watch};
use crate::check::Manner;
use crate::check::footprint::Bitmap;
use crate::cpu::thread;
use crate::observe::Site;

pub(super) const ROUTES: usize = 512;

/// All that one site needs to check its accesses to one region, or to know that it is in a gap.
///
/// The pointers are null in a gap. Otherwise they are into a view of the watch that holds the route.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(super) struct Route {
    /// The site's address plus the manner.
    key: usize,
    pub base: usize,
    pub len: usize,
    /// How many aligned words with stamps it starts with.
    pub whole_words: usize,
    /// The site and the kind.
    pub bits: Stamp,
    pub words: *const Stamps,
    /// Also null for shared memory.
    pub touched: *const Bitmap,
    pub view: *const View,
}

impl Route {
    pub const NONE: Route = Route {
        key: 0,
        base: 0,
        len: 0,
        whole_words: 0,
        bits: 0,
        words: null(),
        touched: null(),
        view: null(),
    };
}

#[inline(always)]
fn key_and_slot(manner: Manner, site: Site) -> (usize, usize) {
    let key = std::ptr::from_ref(site).addr() + manner as usize;
    (key, (key / 4 + manner as usize) % ROUTES)
}

impl Watch {
    /// The stamp of an access that the running thread makes now.
    #[inline(always)]
    pub fn stamp(&self, route: &Route) -> Stamp {
        self.now | u64::from(thread::rank()) << RANK_SHIFT | route.bits
    }

    /// The site's last route, which may be into a gap, if it holds these bytes.
    #[inline(always)]
    pub fn known_route(&self, address: usize, len: usize, manner: Manner, site: Site) -> Option<&Route> {
        let (key, slot) = key_and_slot(manner, site);
        let route = &self.routes[slot];
        let offset = address.wrapping_sub(route.base);
        (route.key == key && offset < route.len && len <= route.len - offset).then_some(route)
    }

    /// The site's last route and the first word's position in it, if these are aligned words of that route's region.
    #[inline(always)]
    pub fn known_words(
        &self,
        address: usize,
        count: usize,
        manner: Manner,
        site: Site,
    ) -> Option<(&Route, usize)> {
        let (key, slot) = key_and_slot(manner, site);
        let route = &self.routes[slot];
        // A misaligned offset becomes too large.
        let word = address.wrapping_sub(route.base).rotate_right(2);
        if route.key == key && word < route.whole_words && count <= route.whole_words - word {
            Some((route, word))
        } else {
            None
        }
    }

    /// None in a gap.
    #[inline(always)]
    pub fn route(&mut self, address: usize, manner: Manner, site: Site) -> Option<Route> {
        let route = self.known_route(address, 1, manner, site).copied();
        Some(route.unwrap_or_else(|| self.find_route(address, manner, site))).filter(|it| !it.words.is_null())
    }

    #[cold]
    #[inline(never)]
    fn find_route(&mut self, address: usize, manner: Manner, site: Site) -> Route {
        let (key, slot) = key_and_slot(manner, site);
        let old = self.routes[slot];
        let bits = if old.key == key { old.bits } else { self.site_bits(site) | manner as Stamp };
        let (addresses, view) = self.view_at(address);
        let mut route = Route { key, base: addresses.start, len: addresses.len(), bits, ..Route::NONE };
        if let Some(view) = &view
            && let Some(Some(shadow)) = view.region.shadow.get()
        {
            (route.words, route.view) = (shadow.words.as_ptr(), Rc::as_ptr(view));
            route.whole_words = if route.base.is_multiple_of(4) { route.len / 4 } else { 0 };
            route.touched = view.touched(manner).map_or(null(), std::ptr::from_ref);
            if manner.synchronises() {
                self.look_for_host_flag(view);
            }
        }
        self.routes[slot] = route;
        route
    }
}
