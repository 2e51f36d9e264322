//! What holds at one point of a kernel, and the bounds of forms that follow from it.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use super::atoms::{Atom, Atoms};
use super::form::{AtomId, FAR, Form, Interval, bits, gcd};
use super::ranges::results;

/// Only this many of the latest inequalities are tried.
const INEQUALITIES_TRIED: usize = 48;
/// How many inequalities one bound may rest on: one for each dimension of an index.
const MAX_SUBSTITUTIONS: usize = 6;
/// Keeps the multiples of inequalities far from overflow.
const MAX_MULTIPLE: i128 = 1 << 40;
/// How many forms a search for one bound may try.
const SEARCH_STEPS: u32 = 100;

#[derive(Default)]
pub(super) struct Facts {
    /// Forms of several atoms that are at most zero.
    inequalities: Vec<Rc<Form>>,
    limits: BTreeMap<AtomId, Interval>,
    /// The ranges of atoms that have been worked out since the last change.
    ranges: RefCell<BTreeMap<AtomId, Interval>>,
}

impl Clone for Facts {
    fn clone(&self) -> Facts {
        Facts { inequalities: self.inequalities.clone(), limits: self.limits.clone(), ..Facts::default() }
    }
}

impl Facts {
    pub fn inequalities(&self) -> &[Rc<Form>] {
        &self.inequalities
    }

    /// Whether anything has been assumed of the atom.
    pub fn concerns(&self, atom: AtomId) -> bool {
        self.limits.contains_key(&atom) || self.inequalities.iter().any(|form| form.coefficient(atom) != 0)
    }

    /// What holds whichever of the two does.
    pub fn common(&self, other: &Facts) -> Facts {
        let shared = self.inequalities.iter().zip(&other.inequalities).take_while(|(a, b)| a == b).count();
        let rest = &other.inequalities[shared..];
        let later = self.inequalities[shared..].iter().filter(|form| rest.contains(form));
        let hull = |(&atom, limit): (&AtomId, &Interval)| Some((atom, limit.hull(*other.limits.get(&atom)?)));
        Facts {
            inequalities: self.inequalities[..shared].iter().chain(later).cloned().collect(),
            limits: self.limits.iter().filter_map(hull).collect(),
            ..Facts::default()
        }
    }

    /// Assumes that the form is at most zero. False if it cannot be.
    pub fn assume(&mut self, atoms: &Atoms, form: &Form) -> bool {
        if self.plain_upper(atoms, form) <= 0 {
            return true;
        }
        if self.upper(atoms, &form.times(-1)) < 0 {
            return false;
        }
        // Dividing rounds the bound: `32 i < 100` says `i <= 3`.
        let form = form.times(-1).divided(form.stride().max(1)).times(-1);
        let mut limits = Vec::new();
        for &(atom, coefficient) in &form.terms {
            let room = self.plain_upper(atoms, &form.times(-1).plus(coefficient, &Form::atom(atom)));
            let most = room.div_euclid(coefficient.abs());
            let limit = if coefficient > 0 { Interval::new(-FAR, most) } else { Interval::new(-most, FAR) };
            if room < FAR && !limit.contains(self.atom_range(atoms, atom)) {
                limits.push((atom, limit));
            }
        }
        for &(atom, limit) in &limits {
            let known = self.limits.entry(atom).or_insert(limit);
            *known = known.meet(limit);
        }
        if form.terms.len() > 1 && !self.inequalities.iter().any(|known| **known == form) {
            self.inequalities.push(Rc::new(form));
        }
        self.ranges.get_mut().clear();
        limits.iter().all(|&(atom, _)| self.unwrap(atoms, atom))
    }

    /// A limit on a wrapped value can tell how often it has wrapped: `(i as u32) < 9` rules out a negative `i`.
    fn unwrap(&mut self, atoms: &Atoms, id: AtomId) -> bool {
        let Atom::Wrapped(form, scalar) = atoms.get(id) else { return true };
        let difference = form.minus(&Form::atom(id));
        let (own, wrapped, width) =
            (self.range_before(atoms, form, id), self.atom_range(atoms, id), bits(*scalar));
        let (fewest, most) = (-((wrapped.high - own.low) >> width), (own.high - wrapped.low) >> width);
        if !own.is_bounded() || fewest != most || most.abs() > 2 {
            return true;
        }
        let shift = most << width;
        self.assume_within(atoms, form, Interval::new(wrapped.low + shift, wrapped.high + shift))
            && self.assume_within(atoms, &difference, Interval::point(shift))
    }

    /// Assumes that the form lies in the interval. False if it cannot.
    pub fn assume_within(&mut self, atoms: &Atoms, form: &Form, Interval { low, high }: Interval) -> bool {
        (high >= FAR || self.assume(atoms, &form.clone().shifted(-high)))
            && (low <= -FAR || self.assume(atoms, &form.times(-1).shifted(low)))
    }

    /// Whether the form is certain to lie in the interval.
    pub fn fits(&self, atoms: &Atoms, form: &Form, Interval { low, high }: Interval) -> bool {
        let stays =
            |form: &Form, most| self.plain_upper(atoms, form) <= most || self.upper(atoms, form) <= most;
        stays(form, high) && stays(&form.times(-1), -low)
    }

    /// The same as `fits`, with more effort.
    pub fn proves(&self, atoms: &Atoms, form: &Form, Interval { low, high }: Interval) -> bool {
        let excesses = [form.clone().shifted(-high), form.times(-1).shifted(low)];
        excesses
            .iter()
            .all(|excess| self.upper(atoms, excess) <= 0 || self.search(atoms, excess, &mut { SEARCH_STEPS }))
    }

    /// Whether the form is at most zero. Removes its latest atom in each way that is known, as Fourier and
    /// Motzkin do.
    fn search(&self, atoms: &Atoms, form: &Form, steps: &mut u32) -> bool {
        if self.plain_upper(atoms, form) <= 0 {
            return true;
        }
        let Some(&(atom, own)) = form.terms.last().filter(|_| *steps > 0 && form.largest() < 1 << 64) else {
            return false;
        };
        *steps -= 1;
        let definitions = self.definitions(atoms, &Form::atom(atom));
        for known in
            self.inequalities.iter().rev().take(INEQUALITIES_TRIED).map(|known| &**known).chain(&definitions)
        {
            let Some(&(_, other)) =
                known.terms.last().filter(|last| last.0 == atom && (last.1 > 0) == (own > 0))
            else {
                continue;
            };
            let [scale, multiple] = [other, own].map(|coefficient| coefficient.abs() / gcd(own, other));
            // A form that is below 1 is at most 0.
            if scale.max(multiple) < 1 << 30
                && self.search(atoms, &form.times(scale).shifted(1 - scale).plus(-multiple, known), steps)
            {
                return true;
            }
        }
        let term = Form::atom(atom).times(own);
        let most = self.plain_upper(atoms, &term);
        most < FAR && self.search(atoms, &form.minus(&term).shifted(most), steps)
    }

    /// The inequalities that define the quotients and remainders in a form.
    fn definitions(&self, atoms: &Atoms, form: &Form) -> Vec<Form> {
        let mut found = Vec::new();
        for &(id, _) in &form.terms {
            let (rest, range) = match atoms.get(id) {
                Atom::Floor(dividend, divisor) => {
                    (dividend.plus(-divisor, &Form::atom(id)), Interval::new(0, divisor - 1))
                }
                Atom::Modulo(dividend, divisor) => {
                    let rounded = |bound: i128, divisor: i128| bound - bound.rem_euclid(divisor);
                    let range =
                        self.range_before(atoms, dividend, id).corners(Interval::point(*divisor), rounded);
                    (dividend.minus(&Form::atom(id)), range)
                }
                _ => continue,
            };
            if Interval::new(-1 << 64, 1 << 64).contains(range) {
                found.extend([rest.times(-1).shifted(range.low), rest.shifted(-range.high)]);
            }
        }
        found
    }

    pub fn range(&self, atoms: &Atoms, form: &Form) -> Interval {
        self.range_before(atoms, form, AtomId::MAX)
    }

    pub fn upper(&self, atoms: &Atoms, form: &Form) -> i128 {
        self.upper_before(atoms, form, AtomId::MAX)
    }

    fn range_before(&self, atoms: &Atoms, form: &Form, end: AtomId) -> Interval {
        Interval {
            low: -self.upper_before(atoms, &form.times(-1), end),
            high: self.upper_before(atoms, form, end),
        }
    }

    /// Subtracts multiples of inequalities for as long as that lowers the plain bound. Only those over
    /// atoms before `end` are used, so that the range of an atom never depends on itself.
    fn upper_before(&self, atoms: &Atoms, form: &Form, end: AtomId) -> i128 {
        let mut bound = self.plain_upper(atoms, form);
        let mut form = form.clone();
        for _ in 0..MAX_SUBSTITUTIONS {
            if form.terms.len() < 2 {
                break;
            }
            let recent = self.inequalities.iter().rev().take(INEQUALITIES_TRIED).map(|known| &**known);
            let (definitions, mut best) = (self.definitions(atoms, &form), None);
            for known in
                recent.filter(|known| known.terms.iter().all(|term| term.0 < end)).chain(&definitions)
            {
                let mut tried = 0;
                for &(atom, coefficient) in &known.terms {
                    let own = form.coefficient(atom);
                    let multiple = if own == 0 { 0 } else { own / coefficient };
                    if (1..MAX_MULTIPLE).contains(&multiple) && multiple != tried {
                        tried = multiple;
                        let rest = form.plus(-multiple, known);
                        let lower = self.plain_upper(atoms, &rest);
                        if lower < bound {
                            (bound, best) = (lower, Some(rest));
                        }
                    }
                }
            }
            let Some(best) = best else { break };
            form = best;
        }
        bound
    }

    /// The bound that takes each atom by itself.
    fn plain_upper(&self, atoms: &Atoms, form: &Form) -> i128 {
        atoms.count_step();
        let mut sum = form.constant;
        for &(atom, coefficient) in &form.terms {
            let range = self.atom_range(atoms, atom);
            let term = coefficient.saturating_mul(if coefficient > 0 { range.high } else { range.low });
            if term >= FAR {
                return FAR;
            }
            sum += term.max(-FAR);
        }
        sum.clamp(-FAR, FAR)
    }

    fn atom_range(&self, atoms: &Atoms, id: AtomId) -> Interval {
        let limited = |range: Interval| self.limits.get(&id).map_or(range, |limit| limit.meet(range));
        if let Atom::Free(range) = atoms.get(id) {
            return limited(*range);
        }
        if let Some(&known) = self.ranges.borrow().get(&id) {
            return known;
        }
        let range = limited(results(atoms.get(id), |operand| self.range_before(atoms, operand, id)));
        self.ranges.borrow_mut().insert(id, range);
        range
    }
}
