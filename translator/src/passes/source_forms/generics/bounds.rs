//! The traits that generic code asks of a type.

use std::collections::BTreeSet;

use crate::ir::Type;
use crate::passes::devices::Devices;

/// A trait of cuport's that a type parameter can have as a bound.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Bound {
    Storable,
    Device,
    Number,
    Integer,
    Float,
    Neg,
    Object,
    Word,
    Real,
    AtomicAdd,
    AtomicExchange,
    AtomicCompare,
    AtomicInteger,
    /// `min` or `max` of a `Number`. Beside `AtomicInteger`, `Ord` would make them ambiguous.
    Extremes,
}

impl Bound {
    /// The module that exports the trait, for a port whose own names hide the prelude's.
    pub fn module(self) -> &'static str {
        match self {
            Bound::Storable | Bound::Device => "cuport",
            Bound::Number | Bound::Integer | Bound::Float | Bound::Extremes => "cuport::lang",
            Bound::Neg => "std::ops",
            Bound::Object => "cuport_clib",
            _ => "cuport::builtins",
        }
    }

    fn implies(self, other: Bound) -> bool {
        use Bound::*;
        match other {
            Storable => self != Storable && self != Neg,
            Device => matches!(self, Number | Integer | Float),
            Number => matches!(self, Integer | Float),
            Neg => self == Float,
            Word => matches!(self, Real | AtomicAdd | AtomicExchange | AtomicCompare | AtomicInteger),
            AtomicAdd | AtomicExchange | AtomicCompare => self == AtomicInteger,
            _ => other == Extremes,
        }
    }

    /// Those of some bounds that the others do not imply.
    pub fn fewest(bounds: &BTreeSet<Bound>) -> impl Iterator<Item = Bound> {
        bounds.iter().copied().filter(|&bound| !bounds.iter().any(|other| other.implies(bound)))
    }

    /// Whether a type implements the trait.
    pub(super) fn holds_for(self, ty: &Type, devices: &Devices) -> bool {
        let (bits, is_float) = match ty {
            Type::Int(int) if int.bits <= 64 => (int.bits, false),
            Type::F32 => (32, true),
            Type::F64 => (64, true),
            Type::Bool => {
                return matches!(self, Bound::Storable | Bound::Device | Bound::Object | Bound::Word);
            }
            Type::Pointer(pointer) => {
                let is_device_type =
                    pointer.pointee == Type::Void || Bound::Device.holds_for(&pointer.pointee, devices);
                return matches!(self, Bound::Storable | Bound::Object)
                    || self == Bound::Device && is_device_type;
            }
            Type::Record(id) => {
                return self == Bound::Storable || self == Bound::Device && devices.holds(*id);
            }
            _ => return false,
        };
        match self {
            Bound::Storable
            | Bound::Device
            | Bound::Object
            | Bound::Number
            | Bound::Word
            | Bound::Extremes => true,
            Bound::Integer => !is_float,
            Bound::Float | Bound::Real => is_float,
            Bound::Neg => !matches!(ty, Type::Int(int) if !int.signed),
            Bound::AtomicAdd => bits >= 32,
            Bound::AtomicExchange => bits >= 32 && *ty != Type::F64,
            Bound::AtomicCompare => !is_float && (bits >= 32 || *ty == Type::int(16, false)),
            Bound::AtomicInteger => !is_float && bits >= 32,
        }
    }
}
