//! The loops that take threads through a section.
//!
//! All of this is inlined into the section, where the indices are then plain variables for LLVM.

use std::cell::Cell;

use super::snapshot::{Snapshot, WIDTH};
use super::{Element, Rows, State};
use crate::Dim3;
use crate::builtins::{self, Uint3};
use crate::check;
use crate::cpu::roster::{MAX_THREADS, Span, States};
use crate::cpu::thread::{LANES, current};

/// The threads of one block that are to go through a section.
#[derive(Clone, Copy)]
pub struct Batch<'a> {
    pub(in crate::cpu) spans: &'a [Span],
    pub(in crate::cpu) states: &'a States,
    /// Whether the names that the macro took for builtins are.
    pub(in crate::cpu) is_trusted: bool,
}

/// Names the thread that faults, at no cost to those that do not.
struct Culprit(Cell<Dim3>);

impl Drop for Culprit {
    #[inline(always)]
    fn drop(&mut self) {
        current().thread_idx.set(self.0.get());
    }
}

impl Batch<'_> {
    /// For a section of a split kernel. Checked launches are not split, and saying so removes the checks' tests.
    #[inline(always)]
    pub fn each_run(self, code: impl Fn(Run<'_>)) {
        assert!(!check::is_on());
        self.each_run_of_whole(code);
    }

    #[inline(always)]
    pub fn each_run_of_whole(self, code: impl Fn(Run<'_>)) {
        let current = current();
        let (block_idx, block_dim, grid_dim) =
            (current.block_idx.get(), current.block_dim.get(), current.grid_dim.get());
        for &Span { rank, idx, len } in self.spans {
            let first = Position { rank: rank as usize, step: 0, idx, block_idx, block_dim, grid_dim };
            let culprit = Culprit(Cell::new(idx));
            code(Run {
                first,
                len: len as usize,
                states: self.states,
                culprit: &culprit,
                is_trusted: self.is_trusted,
            });
            std::mem::forget(culprit);
        }
    }
}

/// Threads that differ only in `thread_idx().x`, and follow each other. There is at least one.
#[derive(Clone, Copy)]
pub struct Run<'a> {
    first: Position,
    len: usize,
    states: &'a States,
    culprit: &'a Culprit,
    is_trusted: bool,
}

/// What a thread's pass through a section gives: its next state, unless that is known.
pub trait Outcome {
    fn record(self, states: &States, position: Position);
}

impl Outcome for () {
    #[inline(always)]
    fn record(self, _: &States, _: Position) {}
}

impl Outcome for State {
    #[inline(always)]
    fn record(self, states: &States, position: Position) {
        // SAFETY: a position's rank is that of a thread, and there is a state for each.
        unsafe { states.get_unchecked(position.rank) }.set(self);
    }
}

impl Run<'_> {
    #[inline(always)]
    pub fn first(self) -> Position {
        self.first
    }

    #[inline(always)]
    fn at(self, step: usize) -> Position {
        let x = (self.first.idx.x as usize).wrapping_add(step);
        // SAFETY: callers stay within the run, and so within the block. LLVM then knows that nothing wraps.
        unsafe { std::hint::assert_unchecked(x < MAX_THREADS) };
        let idx = Dim3 { x: x as u32, ..self.first.idx };
        Position { rank: self.first.rank.wrapping_add(step), step, idx, ..self.first }
    }

    /// Takes each thread through `code`.
    #[inline(always)]
    pub fn each<const IS_WATCHFUL: bool, O: Outcome>(self, code: impl Fn(Position) -> O) {
        self.each_from::<IS_WATCHFUL, O>(0, code);
    }

    /// The same from the thread at `step` on, which must be in the run.
    #[inline(always)]
    fn each_from<const IS_WATCHFUL: bool, O: Outcome>(self, mut step: usize, code: impl Fn(Position) -> O) {
        loop {
            let position = self.at(step);
            self.culprit.0.set(position.idx);
            if IS_WATCHFUL {
                current().advance_to(position.rank as u32, position.idx.x);
            }
            code(position).record(self.states, position);
            step += 1;
            // While a thread waited, other fibers took over the rest of the run.
            if step == self.len || IS_WATCHFUL && current().has_waited.get() {
                return self.culprit.0.set(self.first.idx);
            }
        }
    }

    /// The same for a whole kernel, with a loop of its own for checked launches so that the other has no tests.
    #[inline(always)]
    pub fn each_of_whole<const IS_WATCHFUL: bool, O: Outcome>(self, code: impl Fn(Position) -> O + Copy) {
        if check::is_on() { self.each::<true, O>(code) } else { self.each::<IS_WATCHFUL, O>(code) }
    }

    /// Takes each thread through `code`, without its checks of `elements` if they are in reach for all.
    ///
    /// `ONLY_READS` says that `code` writes to no memory, so that it may be given copies of the elements.
    #[inline(always)]
    pub fn each_with_rows<const N: usize, const ONLY_READS: bool, O: Outcome>(
        self,
        elements: impl Fn(Position) -> [Element; N],
        code: impl Fn(Position, Rows<N>) -> O,
    ) {
        let rows = match self.is_trusted && !check::is_on() {
            true => Rows::between(elements(self.first), elements(self.at(self.len - 1)), self.len - 1),
            false => None,
        };
        match rows {
            Some(rows) => {
                let step = if ONLY_READS { self.each_in_snapshots(rows, &code) } else { 0 };
                if step < self.len {
                    self.each_from::<false, O>(
                        step,
                        #[inline(always)]
                        |position| code(position, rows),
                    );
                }
            }
            None => self.each::<false, O>(
                #[inline(always)]
                |position| {
                    if check::is_on() {
                        current().rank.set(position.rank as u32);
                    }
                    code(position, Rows::UNKNOWN)
                },
            ),
        }
    }

    /// Takes as many threads through `code` as fill whole snapshots, and gives their number.
    #[inline(always)]
    fn each_in_snapshots<const N: usize, O: Outcome>(
        self,
        rows: Rows<N>,
        code: &impl Fn(Position, Rows<N>) -> O,
    ) -> usize {
        let Some(rows) = rows.0 else { return 0 };
        let mut step = 0;
        while Snapshot::suits(&rows) && step + WIDTH <= self.len {
            // SAFETY: the rows suit, and have been checked for the whole run.
            let (snapshot, mut lane) = (unsafe { Snapshot::take(&rows, step) }, 0);
            while lane < WIDTH {
                let position = self.at(step + lane);
                self.culprit.0.set(position.idx);
                snapshot.with_rows(
                    lane,
                    #[inline(always)]
                    |rows| (*code)(position, rows).record(self.states, position),
                );
                lane += 1;
            }
            step += WIDTH;
        }
        self.culprit.0.set(self.first.idx);
        step
    }

    /// Gives every thread the same next state.
    #[inline(always)]
    pub fn go_to(self, state: State) {
        self.states[self.first.rank..][..self.len].iter().for_each(|place| place.set(state));
    }
}

/// One thread of a run.
#[derive(Clone, Copy)]
pub struct Position {
    pub(super) rank: usize,
    /// How far along its run it is.
    pub(super) step: usize,
    idx: Dim3,
    block_idx: Dim3,
    block_dim: Dim3,
    grid_dim: Dim3,
}

macro_rules! builtins {
    ($($name:ident: $ty:ty = |$position:ident| $value:expr;)*) => {
        impl Position {$(
            /// Calls the function of this name, which only takes a variable if it is the builtin.
            #[inline(always)]
            pub fn $name<F: FnOnce() -> R, R>(self, function: F) -> R {
                if typeid::of::<F>() != std::any::Any::type_id(&builtins::$name) {
                    return function();
                }
                let $position = self;
                // SAFETY: the function is the builtin, so `R` is its result.
                unsafe { std::mem::transmute_copy::<$ty, R>(&$value) }
            }
        )*}
    };
}

builtins! {
    thread_idx: Uint3 = |position| position.idx.to_uint3();
    block_idx: Uint3 = |position| position.block_idx.to_uint3();
    block_dim: Dim3 = |position| position.block_dim;
    grid_dim: Dim3 = |position| position.grid_dim;
    lane_id: u32 = |position| (position.rank % LANES) as u32;
}
