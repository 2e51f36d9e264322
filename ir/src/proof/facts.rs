//! What holds at one point of a kernel, and the bounds of forms that follow from it.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use super::atoms::{Atom, Atoms};
use super::form::{AtomId, FAR, Form, Interval, bits, gcd};

/// Only this many of the latest inequalities are tried.
const INEQUALITIES_TRIED: usize = 48;
/// How many inequalities one bound may rest on: one for each dimension of an index.
const MAX_SUBSTITUTIONS: usize = 6;
/// Keeps the multiples of inequalities far from overflow.
const MAX_MULTIPLE: i128 = 1 << 40;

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
        for (atom, limit) in limits {
            let known = self.limits.entry(atom).or_insert(limit);
            *known = known.meet(limit);
        }
        if form.terms.len() > 1 && !self.inequalities.iter().any(|known| **known == form) {
            self.inequalities.push(Rc::new(form));
        }
        self.ranges.get_mut().clear();
        true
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
            let (definitions, mut best) = (definitions(atoms, &form), None);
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

/// The inequalities that define the quotients and remainders in a form.
fn definitions(atoms: &Atoms, form: &Form) -> Vec<Form> {
    let mut found = Vec::new();
    for &(id, _) in &form.terms {
        if let Atom::Floor(dividend, divisor) = atoms.get(id) {
            let left = dividend.plus(-divisor, &Form::atom(id));
            found.extend([left.times(-1), left.shifted(1 - divisor)]);
        }
    }
    found
}

/// The values that an atom can have, given those of its operands.
fn results(atom: &Atom, range: impl Fn(&Form) -> Interval) -> Interval {
    match atom {
        Atom::Free(range) => *range,
        Atom::Wrapped(form, scalar) => {
            let (range, all) = (range(form), Interval::of(*scalar));
            let turns = (range.low - all.low) >> bits(*scalar) << bits(*scalar);
            let moved = Interval { low: range.low - turns, high: range.high - turns };
            if range.is_bounded() && all.contains(moved) { moved } else { all }
        }
        Atom::Product(a, b) => range(a).corners(range(b), i128::saturating_mul),
        Atom::Floor(form, divisor) => match range(form) {
            range if range.is_bounded() => range.corners(Interval::point(*divisor), i128::div_euclid),
            _ => Interval::ALL,
        },
        Atom::Modulo(form, divisor) => match (range(form), gcd(form.stride(), *divisor)) {
            (range, _)
                if range.is_bounded()
                    && range.low.div_euclid(*divisor) == range.high.div_euclid(*divisor) =>
            {
                range.corners(Interval::point(*divisor), i128::rem_euclid)
            }
            (_, step) => {
                Interval::new(form.constant.rem_euclid(step), divisor - step + form.constant.rem_euclid(step))
            }
        },
        Atom::Quotient(a, b) => match (range(a), range(b)) {
            (a, _) if !a.is_bounded() => Interval::ALL,
            (a, b) if b.low >= 0 => a.corners(b, |a, b| a / b.max(1)),
            (a, _) => a.hull(Interval::new(-a.high, -a.low)),
        },
        Atom::Remainder(a, b) => match (range(a), range(b)) {
            (a, b) if !b.is_bounded() => a.hull(Interval::point(0)),
            (a, b) => {
                let most = b.high.max(-b.low).max(1) - 1;
                a.hull(Interval::point(0)).meet(Interval::new(-most, most))
            }
        },
        Atom::Power(form) => range(form).corners(Interval::point(1), |count, one| one << count.clamp(0, 64)),
        Atom::And(a, b) | Atom::Or(a, b) | Atom::Xor(a, b) => bitwise_results(atom, range(a), range(b)),
    }
}

fn bitwise_results(atom: &Atom, a: Interval, b: Interval) -> Interval {
    let magnitude = [a.high, b.high, -a.low - 1, -b.low - 1].into_iter().fold(0, i128::max);
    let ones = (magnitude.unsigned_abs() + 1).next_power_of_two() as i128 - 1;
    match (atom, a.low >= 0, b.low >= 0) {
        (Atom::And(..), true, true) => Interval::new(0, a.high.min(b.high)),
        (Atom::And(..), true, false) => Interval::new(0, a.high),
        (Atom::And(..), false, true) => Interval::new(0, b.high),
        (Atom::Or(..), true, true) => Interval::new(a.low.max(b.low), ones.min(a.high + b.high)),
        (_, true, true) => Interval::new(0, ones.min(a.high + b.high)),
        _ if a.is_bounded() && b.is_bounded() => Interval::new(-ones - 1, ones),
        _ => Interval::ALL,
    }
}
