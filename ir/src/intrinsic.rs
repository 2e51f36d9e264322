//! Functions that are a piece of CUDA, and what is declared about them.

/// A CUDA expression with holes. Only the printer reads its text; analyses go by the other fields.
///
/// `{N}` is argument N and `{R}` the result type; any other brace is text. Field N of a struct is
/// `fN`. A pointer argument is a plain `T*` that has been checked for one element: if a check fails,
/// the expression is skipped and gives zero. A reference argument is a plain `T*` too.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Intrinsic {
    /// The expression.
    pub template: &'static str,
    /// CUDA declarations that the template needs, printed once; may be empty.
    pub helper: &'static str,
    /// What it computes, if an analysis cares.
    pub meaning: Option<Meaning>,
    /// It has no effect, and gives the same result for the same arguments in all threads of a block,
    /// unless its meaning is the thread's position.
    pub pure: bool,
    /// It waits for the whole block.
    pub barrier: bool,
    /// It involves other lanes of the warp.
    pub warp: bool,
    /// Other threads may need to run for the result to change: atomics, volatile accesses.
    pub yields: bool,
}

/// What an [`Intrinsic`] computes. Proofs take it on trust, and leave out checks because of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Meaning {
    /// The shape of a block, as three `u32`s.
    BlockShape,
    /// The thread's index in its block, as three `u32`s.
    ThreadIndex,
    /// The shape of the grid, as three `u32`s.
    GridShape,
    /// The block's index in the grid, as three `u32`s.
    BlockIndex,
    /// The thread's position in its warp.
    Lane,
    /// A number from 0 to this one.
    UpTo(u8),
    /// The lesser of its two arguments.
    Min,
    /// The greater of its two arguments.
    Max,
    /// The product of the low 24 bits of its two arguments.
    Mul24,
    /// What its argument points to.
    Load,
    /// A relaxed atomic update of what its first argument points to, among the threads of one device.
    Atomic,
    /// The same, also with the host and other devices.
    SystemAtomic,
}

impl Intrinsic {
    /// Whether it updates atomically what its first argument points to.
    pub fn is_atomic(&self) -> bool {
        matches!(self.meaning, Some(Meaning::Atomic | Meaning::SystemAtomic))
    }

    /// Whether it has no effect, and does not depend on which thread of the block runs it.
    pub fn ignores_thread(&self) -> bool {
        self.pure && !matches!(self.meaning, Some(Meaning::ThreadIndex | Meaning::Lane))
    }

    /// Whether other threads take part in it, or can change its result.
    pub(crate) fn communicates(&self) -> bool {
        self.barrier || self.warp || self.yields
    }

    /// Whether it only reads what its pointer points to, and sees no other thread's writes.
    pub(crate) fn only_reads(&self) -> bool {
        self.meaning == Some(Meaning::Load) && !self.yields
    }

    /// Whether it may order this thread's plain reads after the writes of another kernel or of the host.
    pub(crate) fn may_acquire(&self, has_pointers: bool) -> bool {
        let is_local = self.pure || self.barrier || self.warp;
        !is_local && (!has_pointers || self.yields && self.meaning != Some(Meaning::Atomic))
    }
}
