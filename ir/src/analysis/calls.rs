//! The call graph: what is recursive, what is worth inlining, and what each function may do.

use std::collections::HashSet;

use crate::proof::{Doubt, Proof};
use crate::*;

/// A function with more statements than this, its inlined callees included, is kept once.
const INLINE_LIMIT: usize = 4000;

#[derive(Clone, Copy, Default)]
pub(crate) struct Facts {
    pub is_recursive: bool,
    /// It is recursive, or a recursive function reaches it.
    pub is_under_recursion: bool,
    pub is_inlined: bool,
    /// It or a callee can fault and go on.
    pub can_fault: bool,
    /// It or a callee can observe other threads.
    pub communicates: bool,
}

pub(crate) struct Calls(Vec<Facts>);

impl Calls {
    pub fn of(module: &Module, proof: &Proof) -> Calls {
        let count = module.functions.len();
        let (mut callees, mut sizes, mut callers) = (vec![Vec::new(); count], vec![0; count], vec![0; count]);
        let mut own = vec![Facts::default(); count];
        for (id, function) in module.functions.iter() {
            let n = id.index();
            walk(function.statements(), &mut |statement| {
                sizes[n] += 1;
                own[n].can_fault |= faults_directly(module, proof, statement);
                own[n].communicates |= communicates_directly(module, statement);
                if let Some(callee) = callee(module, statement) {
                    callees[n].push(callee.index());
                    callers[callee.index()] += 1;
                }
            });
        }
        let reached: Vec<_> = (0..count).map(|n| reachable(&callees, n)).collect();
        let mut facts = own.clone();
        for (n, reached) in reached.iter().enumerate() {
            facts[n].is_recursive = reached.contains(&n);
            if facts[n].is_recursive {
                reached.iter().for_each(|&callee| facts[callee].is_under_recursion = true);
            }
            facts[n].can_fault |= reached.iter().any(|&callee| own[callee].can_fault);
            facts[n].communicates |= reached.iter().any(|&callee| own[callee].communicates);
        }
        // A function that is not recursive reaches fewer functions than any of its callers.
        let mut callees_first: Vec<_> = (0..count).filter(|&n| !facts[n].is_recursive).collect();
        callees_first.sort_by_key(|&n| reached[n].len());
        for n in callees_first {
            let inlined = callees[n].iter().filter(|&&callee| facts[callee].is_inlined);
            sizes[n] = inlined.fold(sizes[n], |size: usize, &callee| size.saturating_add(sizes[callee]));
            facts[n].is_inlined = callers[n] <= 1 || sizes[n] <= INLINE_LIMIT;
        }
        Calls(facts)
    }

    pub fn facts(&self, function: FunctionId) -> Facts {
        self.0[function.index()]
    }

    pub fn has_recursion(&self) -> bool {
        self.0.iter().any(|facts| facts.is_recursive)
    }

    /// Whether a statement, without its blocks, can fault and go on.
    pub fn can_fault(&self, module: &Module, proof: &Proof, statement: &Statement) -> bool {
        faults_directly(module, proof, statement)
            || callee(module, statement).is_some_and(|callee| self.facts(callee).can_fault)
    }

    /// Whether a statement, without its blocks, can observe other threads.
    pub fn communicates(&self, module: &Module, statement: &Statement) -> bool {
        communicates_directly(module, statement)
            || callee(module, statement).is_some_and(|callee| self.facts(callee).communicates)
    }
}

fn reachable(callees: &[Vec<usize>], start: usize) -> HashSet<usize> {
    let (mut reached, mut pending) = (HashSet::new(), callees[start].clone());
    while let Some(next) = pending.pop() {
        if reached.insert(next) {
            pending.extend(&callees[next]);
        }
    }
    reached
}

fn operation<'a>(module: &'a Module, statement: &Statement) -> Option<&'a Operation> {
    match statement {
        Statement::Compute(value) => Some(&module.values[*value].operation),
        _ => None,
    }
}

fn callee(module: &Module, statement: &Statement) -> Option<FunctionId> {
    match operation(module, statement)? {
        Operation::Call(callee, _) => Some(*callee),
        _ => None,
    }
}

fn communicates_directly(module: &Module, statement: &Statement) -> bool {
    matches!(operation(module, statement), Some(Operation::Intrinsic(intrinsic, _))
        if intrinsic.communicates())
}

fn faults_directly(module: &Module, proof: &Proof, statement: &Statement) -> bool {
    let is_checked = |place: Place| {
        let steps = std::iter::successors(Some(place), |&step| module.places[step].path.outer());
        steps.filter(|&step| proof.needs_check(step)).any(|step| match module.places[step].path {
            Path::Index(..) | Path::Element(..) => true,
            Path::Deref(_) => module.places[step].in_memory,
            _ => false,
        })
    };
    match *statement {
        Statement::Store(place, _) => is_checked(place),
        Statement::Compute(value) => match &module.values[value].operation {
            Operation::Load(place) | Operation::Borrow(place) | Operation::AddressOf(place) => {
                is_checked(*place)
            }
            _ if !proof.doubts(value, Doubt::CHECK) => false,
            Operation::Binary(BinaryOp::Div | BinaryOp::Rem, _, divisor) => {
                module.types.scalar(module.values[*divisor].ty).is_some_and(Scalar::is_integer)
            }
            Operation::Intrinsic(_, arguments) => {
                arguments.iter().any(|&argument| module.types.pointee(module.values[argument].ty).is_some())
            }
            _ => false,
        },
        _ => false,
    }
}
