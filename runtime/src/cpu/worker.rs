//! One thread's share of a grid.

use std::cell::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind};

use super::block::Scheduler;
use super::grid::{Grid, Purpose};
use super::pool::CORES;
use super::roster::{MAX_THREADS, Roster};
use super::split::tiers::{Tier, Verdict};
use super::split::{Barrier, Code, Keeper, State};
use super::stacks::Lease;
use super::thread::{current, successor};
use super::{panics, shared};
use crate::{FaultKind, check};

/// A worker claims about this fraction of a grid at a time. So the blocks of a grid that a GPU
/// would hold all at once are claimed singly, and can wait for each other.
const CLAIMS: u64 = 4096;
const MAX_CLAIM: u64 = 64;

/// Where no block can wait for another, a worker claims this fraction of its fair share at a time.
const CLAIMS_PER_CORE: u64 = 16;

/// Runs blocks of a grid until none is left, once it is given the kernel's code.
pub struct Worker<'a> {
    pub(super) grid: &'a Grid<'a>,
    pub(super) is_urgent: bool,
    pub(super) verdict: Option<&'static Verdict>,
}

impl Worker<'_> {
    /// Runs `thread` for each thread, on fibers.
    pub fn run_threads(self, thread: &dyn Fn()) {
        self.run_blocks(&[&|_| thread()], None, &[]);
    }

    pub(crate) fn with_verdict(self, verdict: &'static Verdict) -> Self {
        Worker { verdict: Some(verdict), ..self }
    }

    fn tiers(&self) -> Option<&'static [Tier]> {
        self.verdict?.tiers.as_deref().filter(|_| self.grid.purpose != Purpose::RunOnFibers)
    }

    /// Whether the kernel may run as more than one section.
    #[doc(hidden)]
    pub fn can_split(&self) -> bool {
        self.tiers().is_some() && !check::is_on()
    }

    #[doc(hidden)]
    pub fn keeper(&self) -> Keeper {
        Keeper((0..self.grid.block.count()).map(|_| Cell::new(None)).collect())
    }

    /// Runs the sections of the kernel's plan.
    #[doc(hidden)]
    pub fn run(self, sections: &[Code<'_>]) {
        self.run_blocks(sections, self.tiers(), self.verdict.map_or(&[], |verdict| verdict.plan.barriers));
    }

    fn run_blocks(&self, sections: &[Code<'_>], tiers: Option<&[Tier]>, barriers: &[Barrier]) {
        let (grid, blocks) = (self.grid, self.grid.shape.count());
        if grid.purpose == Purpose::Survey {
            grid.tiers.get_or_init(|| tiers.map_or(vec![Tier::Fibers], Vec::from));
            return;
        }
        let claim = match tiers {
            Some(tiers) if tiers.iter().all(|&tier| tier == Tier::Loop) => {
                (blocks / (CLAIMS_PER_CORE * *CORES as u64)).max(1)
            }
            _ => (blocks / CLAIMS).clamp(1, MAX_CLAIM),
        };
        let states = [const { Cell::new(State::GONE) }; MAX_THREADS];
        let roster = Roster::new(grid.block, sections, tiers, &states);
        let stacks = Lease::new(grid.block.count() as usize, !self.is_urgent);
        let mut scheduler = Scheduler::new(grid, &roster, barriers, stacks);
        match catch_unwind(AssertUnwindSafe(|| self.run_claims(&mut scheduler, claim))) {
            Ok(Ok(())) => {}
            Ok(Err(kind)) => grid.stop(kind, None),
            Err(payload) => grid.stop(panics::explain(payload), Some(current().thread_idx.get())),
        }
        // Threads that still wait are unwound only after a fault, so a further panic adds nothing.
        drop(catch_unwind(AssertUnwindSafe(|| drop(scheduler))));
    }

    fn run_claims(&self, scheduler: &mut Scheduler<'_>, size: u64) -> Result<(), FaultKind> {
        while let Some(claim) = self.grid.claim(size) {
            let mut index = self.grid.block_index(claim.start);
            for _ in claim {
                if self.grid.is_stopped() {
                    return Ok(());
                }
                shared::clear();
                current().block_idx.set(index);
                check::kernel::block_starts();
                scheduler.run_block()?;
                index = successor(index, self.grid.shape);
            }
        }
        Ok(())
    }
}
