//! What the analysis knows of a value.

use std::rc::Rc;

use super::atoms::Atoms;
use super::facts::Facts;
use super::form::{Form, Interval};
use crate::{Scalar, StorageId, Ty, Type, Types, Variable};

/// A struct with more fields than this is not followed.
const MAX_FIELDS: usize = 256;
/// Assuming a condition can take time exponential in its depth.
const MAX_CONDITION_DEPTH: u32 = 12;

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) enum Known {
    #[default]
    Nothing,
    /// It equals the form modulo the size of its type, as wrapping arithmetic preserves.
    Integer(Form, Scalar),
    Bool(Condition),
    /// It is this many bytes, modulo 2^64, from the root.
    Pointer(Root, Form),
    /// The fields of a struct or tuple.
    Parts(Rc<Vec<Known>>),
    /// A reference to a variable, or to fields of one.
    Reference(Variable, Vec<usize>),
    /// A reference into an array or enum, whose contents are not followed.
    Inner,
}

/// What a pointer was derived from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Root {
    /// The pointer among the arguments' leaves with this position.
    Argument(usize),
    Storage(StorageId),
}

/// The scalar, if it is an integer that is followed.
pub(super) fn integer(types: &Types, ty: Ty) -> Option<Scalar> {
    types.scalar(ty).filter(|scalar| scalar.is_integer() && scalar.size() <= 8)
}

impl Known {
    /// Any value of the type. Its integers get atoms, so that conditions can tell about them.
    pub fn any(types: &Types, atoms: &mut Atoms, ty: Ty) -> Known {
        Known::filled(types, ty, &mut |scalar| match scalar {
            Scalar::Bool => Known::Bool(Condition::unknown()),
            _ => Known::Integer(atoms.free(Interval::of(scalar)), scalar),
        })
    }

    pub fn zero(types: &Types, ty: Ty) -> Known {
        Known::filled(types, ty, &mut |scalar| match scalar {
            Scalar::Bool => Known::Bool(Condition::fixed(false)),
            _ => Known::Integer(Form::default(), scalar),
        })
    }

    fn filled(types: &Types, ty: Ty, leaf: &mut dyn FnMut(Scalar) -> Known) -> Known {
        match (&types[ty], integer(types, ty)) {
            (Type::Scalar(Scalar::Bool), _) => leaf(Scalar::Bool),
            (_, Some(scalar)) => leaf(scalar),
            _ => match types.fields(ty).filter(|fields| (1..=MAX_FIELDS).contains(&fields.len())) {
                Some(fields) => Known::Parts(Rc::new(
                    fields.into_iter().map(|ty| Known::filled(types, ty, leaf)).collect(),
                )),
                None => Known::Nothing,
            },
        }
    }

    /// The part that these field positions lead to.
    pub fn part(&self, path: &[usize]) -> Option<&Known> {
        path.iter().try_fold(self, |known, &n| match known {
            Known::Parts(parts) => parts.get(n),
            _ => None,
        })
    }

    pub fn set_part(&mut self, path: &[usize], value: Known) {
        match (self, path) {
            (whole, []) => *whole = value,
            (Known::Parts(parts), [n, rest @ ..]) if *n < parts.len() => {
                Rc::make_mut(parts)[*n].set_part(rest, value)
            }
            _ => {}
        }
    }
}

/// A `bool`. Two are equal if they are the same computation.
#[derive(Clone, Debug)]
pub(super) struct Condition(Rc<Test>, u32);

#[derive(Debug)]
pub(super) enum Test {
    Unknown,
    Fixed(bool),
    AtMostZero(Form),
    Zero(Form),
    /// The second if the first holds, else the third. Each is meaningful only when it is chosen.
    Choice(Condition, Condition, Condition),
}

impl PartialEq for Condition {
    fn eq(&self, other: &Condition) -> bool {
        Rc::ptr_eq(&self.0, &other.0) || self.as_fixed().is_some_and(|value| other.as_fixed() == Some(value))
    }
}

impl Condition {
    pub fn new(test: Test) -> Condition {
        Condition(Rc::new(test), 0)
    }

    pub fn unknown() -> Condition {
        Condition::new(Test::Unknown)
    }

    pub fn fixed(value: bool) -> Condition {
        Condition::new(Test::Fixed(value))
    }

    fn as_fixed(&self) -> Option<bool> {
        match *self.0 {
            Test::Fixed(value) => Some(value),
            _ => None,
        }
    }

    pub fn not(&self) -> Condition {
        self.choose(&Condition::fixed(false), &Condition::fixed(true))
    }

    /// `if self { then } else { otherwise }`.
    pub fn choose(&self, then: &Condition, otherwise: &Condition) -> Condition {
        let depth = 1 + self.1.max(then.1).max(otherwise.1);
        if depth > MAX_CONDITION_DEPTH {
            return Condition::unknown();
        }
        let settled =
            |arm: &Condition, value| if arm == self { Condition::fixed(value) } else { arm.clone() };
        Condition(Rc::new(Test::Choice(self.clone(), settled(then, true), settled(otherwise, false))), depth)
    }

    /// The facts with what follows from the condition having this value; none if it cannot have it.
    pub fn given(&self, value: bool, atoms: &Atoms, facts: &Facts) -> Option<Facts> {
        let within = |form: &Form, low, high| {
            let mut facts = facts.clone();
            facts.assume_within(atoms, form, Interval::new(low, high)).then_some(facts)
        };
        match (&*self.0, value) {
            (Test::Unknown, _) => Some(facts.clone()),
            (Test::Fixed(fixed), _) => (*fixed == value).then(|| facts.clone()),
            (Test::AtMostZero(form), true) => within(form, i128::MIN, 0),
            (Test::AtMostZero(form), false) => within(form, 1, i128::MAX),
            (Test::Zero(form), true) => within(form, 0, 0),
            (Test::Zero(form), false) => match facts.range(atoms, form) {
                Interval { low: 0, .. } => within(form, 1, i128::MAX),
                Interval { high: 0, .. } => within(form, i128::MIN, -1),
                _ => Some(facts.clone()),
            },
            (Test::Choice(first, then, otherwise), _) => {
                let case = |chosen, arm: &Condition| match arm.as_fixed() {
                    Some(fixed) if fixed != value => None,
                    _ => arm.given(value, atoms, &first.given(chosen, atoms, facts)?),
                };
                match (case(true, then), case(false, otherwise)) {
                    (Some(a), Some(b)) => Some(a.common(&b)),
                    (a, b) => a.or(b),
                }
            }
        }
    }
}
