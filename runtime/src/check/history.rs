//! What finished operations did to each allocation, and the races among them.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use super::Manner;
use super::footprint::Footprint;
use super::order::{Operation, Order};
use super::origins::Line;
use super::regions::Region;
use super::report::{self, Problem};
use crate::observe::{StreamName, WorkKind};

/// What is remembered of one stream's uses of one allocation, until the host has waited for them.
const MAX_ENTRIES: usize = 4096;
const MAX_RUNS: usize = 1 << 20;

/// How far back an entry is looked for that a new one makes needless.
const REPEAT_WINDOW: usize = 16;

/// The bytes of one allocation that an operation touched in one manner.
pub(super) struct Use {
    pub region: Arc<Region>,
    pub manner: Manner,
    pub bytes: Footprint,
    /// Whether the bytes only stand for where a GPU kernel's argument points.
    pub is_guess: bool,
}

struct Entry {
    operation: Arc<Operation>,
    manner: Manner,
    bytes: Footprint,
    is_guess: bool,
}

/// Oldest first.
#[derive(Default)]
struct Entries {
    list: VecDeque<Entry>,
    runs: usize,
}

/// By region, then by lane.
#[derive(Default)]
pub(super) struct History(BTreeMap<(u64, u64), Entries>);

impl History {
    /// Reports the races of an operation with those that finished before it, and remembers its uses.
    pub fn add(&mut self, order: &Order, operation: &Arc<Operation>, uses: Vec<Use>) {
        let entries = uses.into_iter().filter(|it| it.bytes.runs() > 0).map(
            |Use { region, manner, bytes, is_guess }| {
                (region, Entry { operation: operation.clone(), manner, bytes, is_guess })
            },
        );
        let entries: Vec<_> = entries.collect();
        let (mut races, mut partners) = (Vec::new(), Vec::new());
        for (region, new) in &entries {
            for old in
                self.unordered(region, operation).filter(|old| old.manner.writes() || new.manner.writes())
            {
                let common = old.bytes.intersection(&new.bytes);
                if common.runs() == 0
                    || may_be_flag(old, new, &common)
                    || order.are_ordered(&old.operation, operation)
                {
                    continue;
                }
                let has_fenced = old.operation.has_fenced.load(Relaxed) || operation.has_fenced.load(Relaxed);
                if has_fenced && !old.manner.conflicts_with(new.manner) {
                    // Kernels that fence and share a flag hand data to each other.
                    partners.push(old.operation.number);
                } else if old.manner.conflicts_with(new.manner)
                    || [old.manner, new.manner] == [Manner::VolatileWrite; 2]
                {
                    races.push((region, old, new, common));
                }
            }
        }
        for (region, old, new, common) in races {
            if !partners.contains(&old.operation.number) && !may_be_disjoint(region, old, new) {
                report_race(region, old, new, &common);
            }
        }
        for (region, entry) in entries {
            self.0.entry((region.id, operation.lane())).or_default().push(entry);
        }
    }

    /// Whether it is a kernel that has read a flag which the host wrote after the launch, and so may have waited.
    pub fn has_heard_from_host(&self, operation: &Operation, uses: &[Use]) -> bool {
        uses.iter().filter(|flag| flag.manner == Manner::VolatileRead).any(|flag| {
            self.unordered(&flag.region, operation).any(|old| {
                old.operation.stream.is_none()
                    && old.manner.writes()
                    && old.bytes.intersection(&flag.bytes).runs() > 0
            })
        })
    }

    fn unordered<'a>(&'a self, region: &Region, operation: &'a Operation) -> impl Iterator<Item = &'a Entry> {
        self.0.range((region.id, 0)..=(region.id, u64::MAX)).flat_map(move |(_, entries)| {
            entries.list.iter().rev().take_while(move |entry| !operation.clock.covers(&entry.operation))
        })
    }

    /// Forgets what can race with nothing any more.
    pub fn prune(&mut self, order: &Order) {
        self.0.retain(|_, Entries { list, runs }| {
            while let Some(entry) = list.pop_front_if(|entry| order.is_behind_everything(&entry.operation)) {
                *runs -= entry.bytes.runs();
            }
            !list.is_empty()
        });
    }
}

impl Entries {
    fn push(&mut self, new: Entry) {
        let repeats = |old: &Entry| {
            (old.manner, old.operation.work.site, &old.bytes)
                == (new.manner, new.operation.work.site, &new.bytes)
        };
        let repeated = self.list.iter().rev().take(REPEAT_WINDOW).position(repeats);
        let replaced = repeated.and_then(|back| self.list.remove(self.list.len() - 1 - back));
        self.runs += new.bytes.runs() - replaced.map_or(0, |old| old.bytes.runs());
        self.list.push_back(new);
        while self.list.len() > MAX_ENTRIES || self.runs > MAX_RUNS && self.list.len() > 1 {
            self.runs -= self.list.pop_front().map_or(0, |old| old.bytes.runs());
        }
    }
}

/// A single number that the host and a ported host function share may be how one waits for the other.
fn may_be_flag(a: &Entry, b: &Entry, common: &Footprint) -> bool {
    let is_pair = |host: &Entry, function: &Entry| {
        host.operation.stream.is_none() && function.operation.work.shares_only_cells
    };
    (is_pair(a, b) || is_pair(b, a)) && common.len() <= size_of::<u64>()
}

/// A GPU kernel that is given the start of a buffer may be told by its other arguments which part is its own.
fn may_be_disjoint(region: &Region, a: &Entry, b: &Entry) -> bool {
    let starts = |entry: &Entry| entry.is_guess && entry.bytes.extent().is_some_and(|bytes| bytes.start == 0);
    let is_whole = |entry: &Entry| entry.bytes.len() == region.len;
    let is_one_kernel = a.is_guess && b.is_guess && a.operation.work.name == b.operation.work.name;
    (starts(a) || starts(b))
        && !is_whole(a)
        && !is_whole(b)
        && (is_one_kernel || region.is_used_in_parts.load(Relaxed))
}

fn report_race(region: &Region, a: &Entry, b: &Entry, common: &Footprint) {
    let (a, b) = if a.operation.number < b.operation.number { (a, b) } else { (b, a) };
    let (first, second) = (a.operation.work, b.operation.work);
    report::problem(Problem::StreamRace, [Line::of(first.site), Line::of(second.site)], || {
        let bytes = common.extent().unwrap_or_default();
        let heading = match a.is_guess || b.is_guess {
            true => format!("race between streams on {region} (a run on the CPU tells which bytes)"),
            false if b.operation.stream.is_none() => {
                format!("race with the host on bytes {bytes:?} of {region}")
            }
            false => format!("race between streams on bytes {bytes:?} of {region}"),
        };
        let [one, other] = [a, b].map(|Entry { operation, manner, .. }| {
            let stream =
                operation.stream.map(|stream| format!(" on {}", stream.in_prose())).unwrap_or_default();
            let verb = if operation.work.kind == WorkKind::Free { "gives them back" } else { manner.verb() };
            format!("{}{stream} {verb}, at {}", operation.work, Line::of(operation.work.site))
        });
        let fix = match (
            a.operation.stream.map(StreamName::in_prose),
            b.operation.stream.map(StreamName::in_prose),
        ) {
            (Some(from), Some(to)) => {
                format!("record an event on {from} after {first}, and make {to} wait for it before {second}")
            }
            (Some(from), None) => {
                format!("synchronize {from}, or an event after {first}, before the host's access")
            }
            _ => format!("finish the host's access before enqueueing {second}"),
        };
        vec![heading, one, other, format!("fix: {fix}")]
    });
}
