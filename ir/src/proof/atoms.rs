//! The unknowns that forms are made of.

use std::cell::Cell;
use std::collections::HashMap;

use super::form::{AtomId, Form, Interval};
use crate::Scalar;

/// An integer that is no sum of others. All but a free one are functions of exact operands.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Atom {
    /// Any value of an interval that is not empty.
    Free(Interval),
    /// The value of this type that equals the form, modulo the type's size.
    Wrapped(Form, Scalar),
    Product(Form, Form),
    /// Rounded down; the divisor is positive.
    Floor(Form, i128),
    /// What `Floor` leaves.
    Modulo(Form, i128),
    /// Rounded to zero, with a divisor of 0 taken as 1.
    Quotient(Form, Form),
    /// What `Quotient` leaves.
    Remainder(Form, Form),
    /// 2 to the power of the form, which is clamped to 0 to 64.
    Power(Form),
    And(Form, Form),
    Or(Form, Form),
    Xor(Form, Form),
}

impl Atom {
    fn operands(&self) -> impl Iterator<Item = AtomId> {
        use Atom::*;
        let forms = match self {
            Free(_) => [None, None],
            Wrapped(a, _) | Floor(a, _) | Modulo(a, _) | Power(a) => [Some(a), None],
            Product(a, b) | Quotient(a, b) | Remainder(a, b) | And(a, b) | Or(a, b) | Xor(a, b) => {
                [Some(a), Some(b)]
            }
        };
        forms.into_iter().flatten().flat_map(|form| form.terms.iter().map(|term| term.0))
    }
}

struct Entry {
    atom: Atom,
    depth: u32,
    /// The latest free atom that it depends on.
    origin: AtomId,
}

/// Every atom of one analysis. Equal functions of equal operands are one atom.
#[derive(Default)]
pub(super) struct Atoms {
    entries: Vec<Entry>,
    interned: HashMap<Atom, AtomId>,
    /// The steps that the analysis has taken.
    work: Cell<u64>,
}

impl Atoms {
    pub fn get(&self, id: AtomId) -> &Atom {
        &self.entries[id as usize].atom
    }

    /// The number of the next atom.
    pub fn end(&self) -> AtomId {
        self.entries.len() as AtomId
    }

    /// A new unknown within `range`.
    pub fn free(&mut self, range: Interval) -> Form {
        // Code that cannot run gives empty ranges. Its atoms may be named elsewhere, and must have a value.
        let range = match range.low < range.high {
            true => range,
            false if range.is_bounded() => return Form::constant(range.low),
            false => Interval::ALL,
        };
        let origin = self.end();
        self.entries.push(Entry { atom: Atom::Free(range), depth: 0, origin });
        Form::atom(origin)
    }

    pub fn find(&self, atom: &Atom) -> Option<AtomId> {
        self.interned.get(atom).copied()
    }

    pub fn intern(&mut self, atom: Atom) -> AtomId {
        self.find(&atom).unwrap_or_else(|| {
            let operands = || atom.operands().map(|id| &self.entries[id as usize]);
            let depth = 1 + operands().map(|entry| entry.depth).max().unwrap_or(0);
            let origin = operands().map(|entry| entry.origin).max().unwrap_or(0);
            self.interned.insert(atom.clone(), self.end());
            self.entries.push(Entry { atom, depth, origin });
            self.end() - 1
        })
    }

    /// How many functions lie between the atom and free ones.
    pub fn depth(&self, id: AtomId) -> u32 {
        self.entries[id as usize].depth
    }

    /// Whether the form depends only on what was there before the atom `mark`.
    pub fn predates(&self, form: &Form, mark: AtomId) -> bool {
        form.terms.iter().all(|term| self.entries[term.0 as usize].origin < mark)
    }

    pub fn count_step(&self) {
        self.work.set(self.work.get() + 1);
    }

    pub fn work(&self) -> u64 {
        self.work.get()
    }
}
