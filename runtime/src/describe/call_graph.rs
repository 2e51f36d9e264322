//! What a device function can reach through its calls and operators.

use std::any::TypeId;
use std::collections::HashMap;

use super::probe::{Fact, Subject};
use super::syntax::{Body, Function};
use super::{Callee, Describer, Probe};
use crate::builtins;

impl Callee {
    fn probe(self) -> Probe {
        let mut probe = Probe::default();
        (self.describe)(&mut probe);
        probe
    }

    /// For each slot of its probe, the function that is called there, if any.
    pub(crate) fn callees_by_slot(self) -> Vec<Option<Callee>> {
        self.probe().facts.iter().map(called).collect()
    }

    /// Whether it is the builtin with this name, of those that `#[kernel]` treats specially.
    pub(crate) fn is_builtin(self, name: &str) -> bool {
        fn of<R, D: Describer>(_twin: fn() -> (R, D)) -> Callee {
            Callee::of::<D>()
        }
        let builtin = match name {
            "thread_idx" => of(builtins::thread_idx::__device),
            "block_idx" => of(builtins::block_idx::__device),
            "block_dim" => of(builtins::block_dim::__device),
            "grid_dim" => of(builtins::grid_dim::__device),
            "lane_id" => of(builtins::lane_id::__device),
            "sync_threads" => of(builtins::sync_threads::__device),
            "sync_block" => of(builtins::sync_block::__device),
            "dynamic_shared" => of(builtins::dynamic_shared::__device::<u8>),
            _ => return false,
        };
        // The instances of a generic function share its syntax.
        matches!((self.probe().subject, builtin.probe().subject),
            (Subject::Function(own), Subject::Function(other)) if std::ptr::eq::<Function>(own, other))
    }
}

fn called(fact: &Fact) -> Option<Callee> {
    match fact {
        Fact::Callee(callee) => Some(*callee),
        _ => None,
    }
}

/// Remembers the answer for each instance.
#[derive(Default)]
pub(crate) struct CallGraph(HashMap<TypeId, bool>);

impl CallGraph {
    /// Whether it never waits, never asks which thread is running, and does not recurse. The calls in its
    /// closures count as its own.
    pub fn is_self_contained(&mut self, callee: Callee) -> bool {
        if let Some(&known) = self.0.get(&callee.instance) {
            return known;
        }
        self.0.insert(callee.instance, false);
        let probe = callee.probe();
        let answer = match probe.subject {
            Subject::Function(Function { body: Body::Intrinsic(intrinsic), .. }) => {
                intrinsic.ignores_thread()
            }
            _ => probe.facts.iter().filter_map(called).all(|callee| self.is_self_contained(callee)),
        };
        self.0.insert(callee.instance, answer);
        answer
    }
}
