//! Which operations happen before which, by vector clocks.
//!
//! All host threads share one clock, since what orders them (locks, channels, joins) cannot be seen here.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use crate::observe::{StreamName, Work};
use crate::schedule::Kind;

/// The lane of the host's own accesses.
const HOST: u64 = u64::MAX;

/// How many gates, and how many offers, are remembered between two times at which the host has waited for everything.
const MAX_GATES: usize = 1024;

/// For each lane, the number of the newest operation that is known to be over.
#[derive(Clone, Default)]
pub(crate) struct Clock(BTreeMap<u64, u64>);

impl Clock {
    pub(super) fn join(&mut self, other: &Clock) {
        for (&lane, &number) in &other.0 {
            let known = self.0.entry(lane).or_default();
            *known = number.max(*known);
        }
    }

    fn get(&self, lane: u64) -> u64 {
        self.0.get(&lane).copied().unwrap_or(0)
    }

    pub(super) fn covers(&self, operation: &Operation) -> bool {
        self.get(operation.lane()) >= operation.number
    }
}

pub(super) struct Operation {
    /// Rises in the order of enqueueing, over all lanes.
    pub number: u64,
    /// None for the host.
    pub stream: Option<StreamName>,
    pub work: Work,
    /// What it follows, and itself.
    pub clock: Clock,
    /// Whether it is a kernel that has run a memory fence.
    pub has_fenced: AtomicBool,
    /// Whether it is a kernel that shares a flag with the host, and so may share anything.
    pub talks_to_host: AtomicBool,
}

impl Operation {
    pub fn lane(&self) -> u64 {
        self.stream.map_or(HOST, |stream| stream.id)
    }
}

struct Lane {
    name: StreamName,
    clock: Clock,
    unfinished: VecDeque<Arc<Operation>>,
}

/// A host function or kernel that may have waited for the host.
struct Gate {
    operation: Arc<Operation>,
    /// The host's clock when it was let go or ended, if that was seen. On a GPU it is not.
    opened: Option<Clock>,
}

#[derive(Default)]
pub(super) struct Order {
    count: u64,
    /// The count when the host had last waited for everything.
    forgotten: u64,
    pub host: Clock,
    /// What the host may know to be over without having waited, because work has signalled it.
    pub signalled: Clock,
    /// Host functions that have written something which the host has not read, by their numbers.
    offers: BTreeMap<u64, Arc<Operation>>,
    lanes: BTreeMap<u64, Lane>,
    gates: VecDeque<Gate>,
    /// The work that the host has asked about.
    asked: Clock,
}

impl Order {
    /// The clock of a stream that is being given something: an operation, a record or a wait.
    pub fn advance(&mut self, name: StreamName) -> &mut Clock {
        let mut earlier = self.host.clone();
        self.lanes.values().filter(|lane| name.follows(lane.name)).for_each(|lane| earlier.join(&lane.clock));
        let new = || Lane { name, clock: Clock::default(), unfinished: VecDeque::new() };
        let clock = &mut self.lanes.entry(name.id).or_insert_with(new).clock;
        clock.join(&earlier);
        clock
    }

    /// A new operation of a stream, which is unfinished; or else of the host.
    pub fn add(&mut self, stream: Option<StreamName>, work: Work) -> Arc<Operation> {
        self.count += 1;
        let number = self.count;
        let clock = match stream {
            Some(stream) => self.advance(stream),
            None => &mut self.host,
        };
        clock.0.insert(stream.map_or(HOST, |stream| stream.id), number);
        let mut clock = clock.clone();
        clock.join(&self.signalled);
        let operation = Arc::new(Operation {
            number,
            stream,
            work,
            clock,
            has_fenced: false.into(),
            talks_to_host: false.into(),
        });
        if let Some(lane) = self.lanes.get_mut(&operation.lane()) {
            lane.unfinished.push_back(operation.clone());
        }
        operation
    }

    pub fn finish(&mut self, operation: &Operation) {
        if let Some(lane) = self.lanes.get_mut(&operation.lane())
            && let Some(index) = lane.unfinished.iter().position(|it| it.number == operation.number)
        {
            lane.unfinished.remove(index);
        }
    }

    pub fn clock_of(&self, name: StreamName) -> Clock {
        self.lanes.get(&name.id).map(|lane| lane.clock.clone()).unwrap_or_default()
    }

    /// Notes a query for this work, and gives whether only luck could make its answer "finished".
    ///
    /// A program that ignores the answer would be ordered by such luck. One that polls asks again.
    pub fn is_first_early_query(&mut self, work: &Clock) -> bool {
        self.asked.join(&self.host);
        let is_new = work.0.iter().any(|(&lane, &number)| self.asked.get(lane).max(self.forgotten) < number);
        self.asked.join(work);
        is_new
    }

    pub fn offer(&mut self, operation: Arc<Operation>) {
        if self.offers.len() == MAX_GATES {
            self.accept_offers(self.oldest_offer());
        }
        self.offers.insert(operation.number, operation);
    }

    pub fn oldest_offer(&self) -> u64 {
        self.offers.keys().next().copied().unwrap_or(u64::MAX)
    }

    pub fn accept_offers(&mut self, newest: u64) {
        while let Some(offer) = self.offers.first_entry().filter(|offer| *offer.key() <= newest) {
            self.signalled.join(&offer.remove().clock);
        }
    }

    pub fn add_gate(&mut self, operation: &Arc<Operation>, opened: Option<Clock>) {
        if self.gates.len() == MAX_GATES {
            self.gates.pop_front();
        }
        self.gates.push_back(Gate { operation: operation.clone(), opened });
    }

    /// Notes that the host has waited for a stream, with the blocking ones if it is the legacy stream.
    pub fn host_follows_stream(&mut self, name: StreamName) {
        self.host_follows(|other| other.id == name.id || name.kind == Kind::Legacy && name.follows(other));
    }

    pub fn host_follows(&mut self, is_over: impl Fn(StreamName) -> bool) {
        self.lanes.values().filter(|lane| is_over(lane.name)).for_each(|lane| self.host.join(&lane.clock));
    }

    /// Forgets everything if the host has waited for everything, and says whether it has.
    pub fn reset_if_quiet(&mut self) -> bool {
        let is_over = |(&id, lane): (&u64, &Lane)| {
            lane.unfinished.is_empty() && self.host.get(id) >= lane.clock.get(id)
        };
        let is_quiet = self.lanes.iter().all(is_over);
        if is_quiet {
            *self = Order { count: self.count, forgotten: self.count, ..Order::default() };
        }
        is_quiet
    }

    /// Whether it precedes all that is unfinished, and all that is to come.
    pub fn is_behind_everything(&self, operation: &Operation) -> bool {
        let mut oldest = self.lanes.values().filter_map(|lane| lane.unfinished.front());
        self.host.covers(operation) && oldest.all(|unfinished| unfinished.clock.covers(operation))
    }

    /// Whether either may precede the other.
    pub fn are_ordered(&self, a: &Operation, b: &Operation) -> bool {
        let is_near = |gate: &Operation, it: &Operation| gate.clock.covers(it) || it.clock.covers(gate);
        let unseen = self.gates.iter().filter(|gate| gate.opened.is_none());
        a.clock.covers(b)
            || b.clock.covers(a)
            || a.stream.is_none() && b.talks_to_host.load(Relaxed)
            || b.stream.is_none() && a.talks_to_host.load(Relaxed)
            || unseen.into_iter().any(|gate| is_near(&gate.operation, a) || is_near(&gate.operation, b))
            || self.through_gates(a).covers(b)
            || self.through_gates(b).covers(a)
    }

    fn through_gates(&self, operation: &Operation) -> Clock {
        let mut clock = operation.clock.clone();
        // A gate's clock only holds gates that ended before it.
        for gate in self.gates.iter().rev() {
            if let Some(opened) = gate.opened.as_ref().filter(|_| clock.covers(&gate.operation)) {
                clock.join(opened);
            }
        }
        clock
    }
}
