//! Which threads of a block are where in their kernel, and which of them start next.

use std::cell::{Cell, RefCell};

use super::split::tiers::Tier;
use super::split::{Batch, Code, State};
use super::thread::{LANES, ORIGIN, current};
use crate::Dim3;

/// The most threads that a block can have.
pub(super) const MAX_THREADS: usize = 1024;

/// The state of each thread, by rank. A kernel of one section leaves them all [`State::GONE`].
pub type States = [Cell<State>; MAX_THREADS];

/// Threads that differ only in `x`, and follow each other.
#[derive(Clone, Copy)]
pub(super) struct Span {
    /// The rank and the index of the first.
    pub rank: u32,
    pub idx: Dim3,
    pub len: u32,
}

impl Span {
    const EMPTY: Span = Span { rank: 0, idx: ORIGIN, len: 0 };

    fn skip(self, count: u32) -> Span {
        Span {
            rank: self.rank + count,
            idx: Dim3 { x: self.idx.x + count, ..self.idx },
            len: self.len - count,
        }
    }
}

/// Which threads a section is run for.
#[derive(Clone, Copy)]
pub(super) enum Choice {
    All,
    In(State),
}

/// The scheduler and its fibers share this.
pub(super) struct Roster<'a> {
    sections: &'a [Code<'a>],
    /// None if the sections cannot be trusted with more than one thread at a time.
    tiers: Option<&'a [Tier]>,
    states: &'a States,
    threads: usize,
    rows: Vec<Span>,
    chosen: RefCell<Vec<Span>>,
    /// What fibers are to start: the section, the rest of one chosen span, and the position of the next.
    section: Cell<usize>,
    rest: Cell<Span>,
    next: Cell<usize>,
    /// The rest as it was before the latest fiber took from it.
    taken_from: Cell<Span>,
    /// The rank at which fibers stop starting threads; 0 while none are lined up.
    pub limit: Cell<u32>,
}

impl<'a> Roster<'a> {
    pub fn new(block: Dim3, sections: &'a [Code<'a>], tiers: Option<&'a [Tier]>, states: &'a States) -> Self {
        let row =
            |row| Span { rank: row * block.x, idx: Dim3::new(0, row % block.y, row / block.y), len: block.x };
        Roster {
            sections,
            tiers,
            states,
            threads: block.count() as usize,
            rows: (0..block.y * block.z).map(row).collect(),
            chosen: RefCell::default(),
            section: Cell::new(0),
            rest: Cell::new(Span::EMPTY),
            next: Cell::new(0),
            taken_from: Cell::new(Span::EMPTY),
            limit: Cell::new(0),
        }
    }

    pub fn tier(&self, section: usize) -> Tier {
        self.tiers.map_or(Tier::Fibers, |tiers| tiers[section])
    }

    /// The states of the block's threads.
    fn own_states(&self) -> &'a [Cell<State>] {
        &self.states[..self.threads]
    }

    /// The lowest state, and the threads that are in it.
    #[inline]
    pub fn earliest(&self) -> (State, Choice) {
        if self.sections.len() == 1 {
            return (State::GONE, Choice::All);
        }
        let widen = |(least, most): (i16, i16), state: &Cell<State>| {
            (least.min(state.get().0), most.max(state.get().0))
        };
        let (least, most) = self.own_states().iter().fold((i16::MAX, 0), widen);
        (State(least), if least == most { Choice::All } else { Choice::In(State(least)) })
    }

    /// The lowest state that is higher than this one.
    pub fn earliest_after(&self, bound: State) -> State {
        let above =
            self.own_states().iter().map(|state| if state.get() > bound { state.get().0 } else { i16::MAX });
        State(above.fold(i16::MAX, i16::min))
    }

    pub fn replace(&self, old: State, new: State) {
        self.own_states()
            .iter()
            .for_each(|state| state.set(if state.get() == old { new } else { state.get() }));
    }

    /// The lanes of a warp that are between two sections.
    pub fn parked_lanes(&self, warp: usize) -> u32 {
        if self.sections.len() == 1 {
            return 0;
        }
        let lanes = self.states[warp * LANES..][..LANES].iter().enumerate();
        lanes.fold(0, |mask, (lane, state)| mask | u32::from(state.get() != State::GONE) << lane)
    }

    /// Runs a section that cannot wait.
    #[inline]
    pub fn run_directly(&self, section: usize, choice: Choice) {
        current().has_waited.set(false);
        match choice {
            Choice::All => self.run(section, &self.rows),
            Choice::In(_) => {
                self.choose(choice);
                self.run(section, &self.chosen.borrow());
            }
        }
    }

    /// Lines the threads up for fibers to start.
    pub fn line_up(&self, section: usize, choice: Choice) {
        self.choose(choice);
        self.section.set(section);
        self.rest.set(Span::EMPTY);
        self.next.set(0);
    }

    /// Whether a thread below the limit has yet to start.
    #[inline]
    pub fn has_unstarted(&self) -> bool {
        if self.rest.get().len == 0 {
            let Some(&span) = self.chosen.borrow().get(self.next.get()) else { return false };
            self.rest.set(span);
            self.next.set(self.next.get() + 1);
        }
        self.rest.get().rank < self.limit.get()
    }

    /// On a fiber, starts threads until none is left.
    #[inline(always)]
    pub fn start_threads(&self) {
        while self.limit.get() > 0 && self.has_unstarted() {
            let (rest, section) = (self.rest.get(), self.section.get());
            let most = if self.tier(section) == Tier::Fibers { 1 } else { self.limit.get() - rest.rank };
            let span = Span { len: rest.len.min(most), ..rest };
            self.taken_from.set(rest);
            self.rest.set(rest.skip(span.len));
            current().start(span.rank, span.idx);
            self.run(section, &[span]);
        }
    }

    /// Takes back the threads behind one that has just started, and waits.
    #[inline]
    pub fn interrupt(&self, rank: u32) {
        let span = self.taken_from.get();
        self.rest.set(span.skip(rank + 1 - span.rank));
        self.states[rank as usize].set(State::GONE);
    }

    #[inline(always)]
    fn run(&self, section: usize, spans: &[Span]) {
        self.sections[section](Batch { spans, states: self.states, is_trusted: self.tiers.is_some() });
    }

    fn choose(&self, choice: Choice) {
        let mut chosen = self.chosen.borrow_mut();
        chosen.clear();
        let Choice::In(wanted) = choice else { return chosen.extend(&self.rows) };
        for &row in &self.rows {
            let mut rest = row;
            while rest.len > 0 {
                let states = &self.states[rest.rank as usize..][..rest.len as usize];
                let is_wanted = states[0].get() == wanted;
                let len = leading(states, |state| (state == wanted) == is_wanted) as u32;
                if is_wanted {
                    chosen.push(Span { len, ..rest });
                }
                rest = rest.skip(len);
            }
        }
    }
}

/// How many states pass the test before the first that fails. Whole chunks are tested in vectors.
#[inline]
fn leading(states: &[Cell<State>], test: impl Fn(State) -> bool) -> usize {
    const CHUNK: usize = 16;
    let passes =
        |chunk: &&[Cell<State>; CHUNK]| chunk.iter().fold(true, |all, state| all & test(state.get()));
    let whole = states.as_chunks().0.iter().take_while(passes).count() * CHUNK;
    whole + states[whole..].iter().take_while(|state| test(state.get())).count()
}
