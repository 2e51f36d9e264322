//! What a proof knows of the results and effects of intrinsics, from their declared [`Meaning`].

use std::rc::Rc;

use super::Doubt;
use super::form::{Form, Interval};
use super::inputs::{BLOCK, GRID};
use super::known::{Known, integer};
use super::memory::root;
use super::prover::Prover;
use crate::{BinaryOp, Intrinsic, Meaning, Scalar, Type, Value};

/// In the order of `Prover::indices`.
const INDICES: [Meaning; 4] =
    [Meaning::BlockShape, Meaning::ThreadIndex, Meaning::GridShape, Meaning::BlockIndex];

impl Prover<'_> {
    /// The shape of a block and the index in it, then the same of the grid.
    pub(super) fn launch_indices(&mut self) -> Vec<Known> {
        let mut indices = Vec::new();
        for first in [BLOCK, GRID] {
            let (mut sizes, mut positions) = (Vec::new(), Vec::new());
            for &range in &self.region.0[first..first + 3] {
                let (size, position) =
                    (self.atoms.free(range), self.atoms.free(Interval::new(0, range.high - 1)));
                self.state.facts.assume(&self.atoms, &position.minus(&size).shifted(1));
                sizes.push(Known::Integer(size, Scalar::U32));
                positions.push(Known::Integer(position, Scalar::U32));
            }
            indices.extend([sizes, positions].map(|parts| Known::Parts(Rc::new(parts))));
        }
        // Loops tell old atoms from new ones by their numbers, for which there must be an old one.
        self.atoms.free(Interval::new(0, 1));
        indices
    }

    pub(super) fn intrinsic(
        &mut self,
        value: Value,
        intrinsic: &Intrinsic,
        arguments: &[Value],
    ) -> Option<Known> {
        let module = self.module;
        for &argument in arguments {
            let (ty, known) = (module.values[argument].ty, self.values[argument.index()].clone());
            if let Some(pointee) = module.types.pointee(ty) {
                if self.is_recording && !self.reaches(&known, pointee) {
                    self.doubt(value, Doubt::CHECK);
                }
                if !intrinsic.only_reads() {
                    self.note_write(root(&known));
                }
            } else if module.types.contains(ty, |part| matches!(part, Type::Reference(_))) {
                self.forget_borrowed();
            }
        }
        let meaning = intrinsic.meaning?;
        if let Some(position) = INDICES.iter().position(|&known| known == meaning) {
            let fields = module.types.fields(module.values[value].ty)?;
            let is_three_words =
                fields.iter().map(|&field| module.types.scalar(field)).eq([Some(Scalar::U32); 3]);
            return is_three_words.then(|| self.indices[position].clone());
        }
        let scalar = integer(&module.types, module.values[value].ty)?;
        let is_uniform =
            arguments.iter().all(|&argument| module.values[argument].ty == module.values[value].ty);
        let mut up_to = |most: u8| Known::Integer(self.atoms.free(Interval::new(0, most.into())), scalar);
        match (meaning, arguments) {
            (Meaning::Min, &[a, b]) if is_uniform => self.extreme(a, b, true),
            (Meaning::Max, &[a, b]) if is_uniform => self.extreme(a, b, false),
            (Meaning::Mul24, &[a, b]) if is_uniform => {
                let is_short = |form: Form, this: &Self| this.fits(&form, 0, (1 << 23) - 1);
                let are_short = is_short(self.exact_value(a)?, self) && is_short(self.exact_value(b)?, self);
                are_short.then(|| self.binary(value, BinaryOp::Mul, a, b))?
            }
            (Meaning::Lane, _) => Some(up_to(31)),
            (Meaning::UpTo(most), _) => Some(up_to(most)),
            _ => None,
        }
    }
}
