//! What is known where two paths meet.

use std::rc::Rc;

use super::arithmetic::exact;
use super::atoms::Atoms;
use super::facts::Facts;
use super::form::{Form, Interval, gcd};
use super::known::{Condition, Known};

/// A merged value is tied to what it was on one path if it is never further from that than this.
const NEAR: i128 = 1 << 16;

pub(super) struct Merge<'a> {
    atoms: &'a mut Atoms,
    paths: [&'a Facts; 2],
    /// What holds on the first path and not on the second.
    condition: Option<&'a Condition>,
    /// Forms that are at most zero afterwards.
    ties: Vec<Form>,
}

impl<'a> Merge<'a> {
    pub fn new(atoms: &'a mut Atoms, paths: [&'a Facts; 2], condition: Option<&'a Condition>) -> Self {
        Merge { atoms, paths, condition, ties: Vec::new() }
    }

    /// A value that is `a` on the first path and `b` on the second.
    pub fn either(&mut self, a: &Known, b: &Known) -> Known {
        match (a, b) {
            _ if a == b => a.clone(),
            (Known::Integer(a, scalar), Known::Integer(b, _)) => {
                let forms = [(0, a), (1, b)].map(|(n, form)| exact(self.atoms, self.paths[n], form, *scalar));
                Known::Integer(self.form(forms, Interval::of(*scalar)), *scalar)
            }
            (Known::Pointer(root, a), Known::Pointer(other, b)) if root == other => {
                Known::Pointer(*root, self.form([a.clone(), b.clone()], Interval::ALL))
            }
            (Known::Bool(a), Known::Bool(b)) => Known::Bool(
                self.condition.map_or_else(Condition::unknown, |condition| condition.choose(a, b)),
            ),
            (Known::Parts(a), Known::Parts(b)) => {
                Known::Parts(Rc::new(a.iter().zip(b.iter()).map(|(a, b)| self.either(a, b)).collect()))
            }
            _ => Known::Nothing,
        }
    }

    fn form(&mut self, forms: [Form; 2], all: Interval) -> Form {
        let range = |atoms: &Atoms, from: &Form| {
            let [a, b] = [0, 1].map(|n| self.paths[n].range(atoms, &forms[n].minus(from)));
            a.hull(b)
        };
        let (whole, step) =
            (range(self.atoms, &Form::default()).meet(all), gcd(forms[0].divisor(), forms[1].divisor()));
        let merged = match whole.is_bounded() && step > 1 {
            true => self.atoms.free(Interval::new(whole.low / step, whole.high / step)).times(step),
            false => self.atoms.free(whole),
        };
        for form in forms.iter().filter(|form| !form.terms.is_empty()) {
            let (Interval { low, high }, distance) = (range(self.atoms, form), merged.minus(form));
            self.ties.extend((high.abs() <= NEAR).then(|| distance.clone().shifted(-high)));
            self.ties.extend((low.abs() <= NEAR).then(|| distance.times(-1).shifted(low)));
        }
        merged
    }

    /// Adds what is known of the merged values.
    pub fn finish(self, facts: &mut Facts) {
        for tie in &self.ties {
            facts.assume(self.atoms, tie);
        }
    }
}
