//! What the lanes of one warp wait for, and when they may go on.

use std::cell::Cell;

use super::thread::{Collective, LANES, Site, Wait, lanes_of};

/// How long lanes are held back for the rest of the warp, which may be spinning for them.
const PATIENCE: u32 = 1024;

/// How much patience a step uses up if it may be part of a spin.
const SPIN_STEP: u32 = 16;

/// Each lane that waits on a fiber is in exactly one of the masks.
#[derive(Clone)]
pub(super) struct Warp {
    pub ready: u32,
    pub at_barrier: u32,
    pub at_collective: u32,
    pub converging: u32,
    /// The fiber of each waiting lane.
    pub fibers: [u16; LANES],
    pub replies: [u32; LANES],
    waits: [Wait; LANES],
    impatience: u32,
}

impl Warp {
    pub const EMPTY: Warp = Warp {
        ready: 0,
        at_barrier: 0,
        at_collective: 0,
        converging: 0,
        fibers: [0; LANES],
        replies: [0; LANES],
        waits: [Wait::Idle; LANES],
        impatience: 0,
    };

    /// Whether it can get further without the rest of the block.
    pub fn can_run(&self, parked: impl Fn() -> u32) -> bool {
        self.ready | self.converging != 0 || self.complete_group(&parked).is_some()
    }

    /// Records that a lane waits.
    #[inline(always)]
    pub fn park(&mut self, lane: usize, fiber: u16, wait: Wait) {
        self.fibers[lane] = fiber;
        let mask = match wait {
            Wait::Idle | Wait::Turn => &mut self.ready,
            Wait::Barrier { .. } => &mut self.at_barrier,
            Wait::Lanes { .. } => &mut self.at_collective,
            Wait::Converge { .. } => &mut self.converging,
        };
        *mask |= 1 << lane;
        if !matches!(wait, Wait::Barrier { .. }) {
            self.waits[lane] = wait;
        }
    }

    /// Makes lanes ready with a reply.
    #[inline]
    pub fn release(&mut self, lanes: u32, reply: u32) {
        if lanes == u32::MAX {
            self.replies = [reply; LANES];
        } else {
            lanes_of(lanes).for_each(|lane| self.replies[lane] = reply);
        }
        self.ready |= lanes;
    }

    /// Completes each warp operation that has all its lanes, and says whether there was one.
    pub fn complete_collectives(&mut self, exchanged: &[Cell<u64>; LANES], parked: impl Fn() -> u32) -> bool {
        let before = self.at_collective;
        while let Some(group) = self.complete_group(&parked) {
            for lane in lanes_of(group) {
                if let Wait::Lanes { value, .. } = self.waits[lane] {
                    exchanged[lane].set(value);
                }
            }
            self.at_collective &= !group;
            self.release(group, group);
        }
        self.at_collective != before
    }

    /// Lanes that wait at one operation and lack no live lane of its mask. `parked` gives the lanes that are
    /// alive without a fiber.
    fn complete_group(&self, parked: &impl Fn() -> u32) -> Option<u32> {
        let mut candidates = self.at_collective;
        let live = self.ready | self.at_barrier | self.at_collective | self.converging;
        while let Some(first) = lanes_of(candidates).next() {
            let operation = self.operation(first);
            let group = self.lanes_where(candidates, |lane| self.operation(lane) == operation);
            let missing = operation.map_or(u32::MAX, |(_, mask)| mask & !group);
            if missing == 0 || missing & live == 0 && missing & parked() == 0 {
                return Some(group);
            }
            candidates &= !group;
        }
        None
    }

    /// Releases the converging lanes that are earliest in the source: on a GPU the others would
    /// wait for them where their paths join.
    pub fn converge(&mut self) {
        let mut left = self.converging;
        let Some(first) = self.earliest(left) else { return };
        let may_spin = matches!(self.waits[first], Wait::Converge { may_spin: true, .. });
        self.impatience += if may_spin { SPIN_STEP } else { 1 };
        let mut next = Some(first);
        while let Some(first) = next {
            let site = self.site(first);
            let group = self.lanes_where(left, |lane| match (self.site(lane), site) {
                (Some(a), Some(b)) => is_same_site(a, b),
                _ => true,
            });
            self.release(group, group);
            left &= !group;
            next = if self.impatience >= PATIENCE { self.earliest(left) } else { None };
        }
        self.converging = left;
        if left == 0 {
            self.impatience = 0;
        }
    }

    fn earliest(&self, lanes: u32) -> Option<usize> {
        lanes_of(lanes).min_by_key(|&lane| self.site(lane).map(|site| (site.line(), site.column())))
    }

    fn lanes_where(&self, lanes: u32, test: impl Fn(usize) -> bool) -> u32 {
        lanes_of(lanes).fold(0, |mask, lane| mask | u32::from(test(lane)) << lane)
    }

    fn operation(&self, lane: usize) -> Option<(Collective, u32)> {
        match self.waits[lane] {
            Wait::Lanes { kind, mask, .. } => Some((kind, mask)),
            _ => None,
        }
    }

    fn site(&self, lane: usize) -> Option<Site> {
        match self.waits[lane] {
            Wait::Converge { site, .. } => Some(site),
            _ => None,
        }
    }
}

/// One place can have several addresses once the compiler has copied its code.
#[inline]
pub(super) fn is_same_site(a: Site, b: Site) -> bool {
    std::ptr::eq(a, b) || a == b
}
