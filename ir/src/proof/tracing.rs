//! Follows a short loop round by round, where its general form leaves checks.
//!
//! In a scan or a butterfly the indexes are valid only because of how the counters go together.

use super::Proof;
use super::prover::{Prover, State};
use crate::{Label, Statement};

pub(super) const MAX_ROUNDS: i128 = 32;
/// No loop is followed once the analysis has taken this many steps.
const MAX_WORK: u64 = 500_000;

impl Prover<'_> {
    pub(super) fn can_trace(&self) -> bool {
        self.atoms.work() < MAX_WORK
    }

    /// Takes the place of the loop's general analysis, which began with the proof `before` and the jump
    /// numbered `first`, if the loop ends soon and fewer checks remain.
    pub(super) fn trace(
        &mut self,
        label: Label,
        body: &[Statement],
        entry: &State,
        first: usize,
        before: Proof,
    ) {
        let checks = self.proof.checks();
        if before.checks() == checks {
            return;
        }
        let general = (std::mem::replace(&mut self.proof, before), self.jumps.split_off(first));
        let mut start = entry.clone();
        for _ in 0..=MAX_ROUNDS {
            match self.round(label, body, start) {
                _ if self.proof.checks() >= checks => break,
                None => return,
                Some(_) if !self.can_trace() => break,
                Some(next) => start = next,
            }
        }
        self.jumps.truncate(first);
        self.jumps.extend(general.1);
        self.proof = general.0;
    }
}
