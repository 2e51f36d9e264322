//! What a kernel that `#[kernel]` has cut into sections runs on. Programs do not use this module.
//!
//! A section is the code from one barrier, or head of a loop, to the next, as a loop over threads. A thread
//! between sections is only a [`State`] and its place in each [`Column`], so it needs no fiber.
#![allow(missing_docs)]

mod batch;
mod columns;
mod rows;
mod snapshot;
pub(crate) mod tiers;

pub use batch::{Batch, Position, Run};
pub use columns::{Column, Keeper, Storage, ThreadKeeper};
pub use rows::{Element, Known, Rows, cell, element, element_of_array, elements, inner};

pub use super::worker::Worker;
use crate::describe::syntax::SlotId;
pub use crate::lang::kernel::Parameter;

/// The code of a section.
pub type Code<'a> = &'a dyn Fn(Batch<'_>);

/// How the macro cut a kernel, and what it took on trust. The slots are those of the kernel's probe.
pub struct Plan {
    pub sections: &'static [Section],
    pub barriers: &'static [Barrier],
    /// The calls that it took for a builtin by their name.
    pub builtins: &'static [(SlotId, &'static str)],
}

pub struct Section {
    /// Its calls and operators.
    pub slots: &'static [SlotId],
    /// Whether it tells callees which thread is running, and stops after a thread that has waited.
    pub is_watchful: bool,
    /// Whether it uses a closure from the host, which has no slot.
    pub uses_closure: bool,
}

pub struct Barrier {
    /// The section that follows it.
    pub then: State,
    /// Whether it is a `sync_block`, which meets any other.
    pub is_anonymous: bool,
}

/// What a thread does next. Threads that can go on are lowest, in the order of the source.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
#[repr(transparent)]
pub struct State(pub(super) i16);

impl State {
    /// It has exited, or a fiber holds it.
    pub const GONE: State = State(i16::MAX);
    const FIRST_BARRIER: i16 = 1 << 14;
    pub(super) const LAST_SECTION: State = State(State::FIRST_BARRIER - 1);

    #[inline(always)]
    pub const fn section(number: i16) -> State {
        State(number)
    }

    #[inline(always)]
    pub const fn barrier(number: i16) -> State {
        State(State::FIRST_BARRIER + number)
    }

    pub(super) fn as_section(self) -> Option<usize> {
        (self.0 < State::FIRST_BARRIER).then_some(self.0 as usize)
    }

    pub(super) fn as_barrier(self) -> Option<usize> {
        (State::FIRST_BARRIER..State::GONE.0)
            .contains(&self.0)
            .then(|| (self.0 - State::FIRST_BARRIER) as usize)
    }
}
