//! The values that an atom can have.

use super::atoms::Atom;
use super::form::{Form, Interval, bits, gcd};

/// The values that an atom can have, given those of its operands.
pub(super) fn results(atom: &Atom, range: impl Fn(&Form) -> Interval) -> Interval {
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
