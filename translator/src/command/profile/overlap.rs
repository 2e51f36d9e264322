//! How long kernels and transfers ran, alone and together.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// A trace is nearly in the order of time. This many starts and ends are held back to sort it.
const WINDOW: usize = 1 << 18;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Activity {
    Kernel,
    Transfer,
}

/// Microseconds.
#[derive(Default, Debug, PartialEq)]
pub struct Totals {
    /// From the first start to the last end.
    pub whole: f64,
    pub kernels: f64,
    pub transfers: f64,
    /// With a kernel and a transfer at once.
    pub both: f64,
    /// With two operations or more.
    pub several: f64,
}

#[derive(Default)]
pub struct Overlap {
    /// Nanoseconds, and the change in how many run.
    edges: BinaryHeap<Reverse<(u64, Activity, i32)>>,
    now: Option<u64>,
    running: [i32; 2],
    totals: Totals,
}

impl Overlap {
    pub fn add(&mut self, activity: Activity, start: f64, length: f64) {
        for (time, change) in [(start, 1), (start + length, -1)] {
            self.edges.push(Reverse(((time * 1e3).round() as u64, activity, change)));
        }
        self.advance(WINDOW);
    }

    pub fn finish(&mut self) -> &Totals {
        self.advance(0);
        &self.totals
    }

    fn advance(&mut self, keep: usize) {
        while self.edges.len() > keep
            && let Some(Reverse((time, activity, change))) = self.edges.pop()
        {
            let now = self.now.unwrap_or(time);
            let (passed, [kernels, transfers]) = (time.saturating_sub(now) as f64 / 1e3, self.running);
            let share = |holds: bool| if holds { passed } else { 0.0 };
            self.totals.whole += passed;
            self.totals.kernels += share(kernels > 0);
            self.totals.transfers += share(transfers > 0);
            self.totals.both += share(kernels > 0 && transfers > 0);
            self.totals.several += share(kernels + transfers > 1);
            self.now = Some(now.max(time));
            self.running[activity as usize] += change;
        }
    }
}
