//! The built-in functions whose results or effects matter to a proof, known by their CUDA.

use std::rc::Rc;

use super::Doubt;
use super::form::{Form, Interval};
use super::inputs::{BLOCK, GRID};
use super::known::{Known, integer};
use super::memory::root;
use super::prover::Prover;
use crate::{BinaryOp, Intrinsic, Scalar, Type, Value};

/// In the order of `Prover::indices`.
const INDICES: [&str; 4] = [
    "{R}{blockDim.x, blockDim.y, blockDim.z}",
    "{R}{threadIdx.x, threadIdx.y, threadIdx.z}",
    "{R}{gridDim.x, gridDim.y, gridDim.z}",
    "{R}{blockIdx.x, blockIdx.y, blockIdx.z}",
];

/// Templates, and the greatest value that each gives.
const SMALL_RESULTS: [(&str, i128); 6] = [
    ("((threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z)) & 31u)", 31),
    ("({R})__popc({0})", 32),
    ("({R})__popcll({0})", 64),
    ("({R})__clz((int){0})", 32),
    ("({R})__clzll((long long){0})", 64),
    ("(sizeof({0}) == 4 ? __ffs((int){0}) : __ffsll((long long){0}))", 64),
];

/// Whether it only reads what its pointer points to.
fn only_reads(intrinsic: &Intrinsic) -> bool {
    !intrinsic.yields && intrinsic.template.starts_with("(__isGlobal({0}) ? __ld")
}

/// Whether it may order this thread's plain reads after the writes of another kernel or of the host.
pub(super) fn may_acquire(intrinsic: &Intrinsic, has_pointers: bool) -> bool {
    let is_relaxed_atomic = intrinsic.template.contains("atomic") && !intrinsic.template.contains("_system");
    let is_local = intrinsic.pure || intrinsic.barrier || intrinsic.warp;
    !is_local && (!has_pointers || intrinsic.yields && !is_relaxed_atomic)
}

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
        let (module, template) = (self.module, intrinsic.template);
        for &argument in arguments {
            let (ty, known) = (module.values[argument].ty, self.values[argument.index()].clone());
            if let Some(pointee) = module.types.pointee(ty) {
                if self.is_recording && !self.reaches(&known, pointee) {
                    self.doubt(value, Doubt::CHECK);
                }
                if !only_reads(intrinsic) {
                    self.note_write(root(&known));
                }
            } else if module.types.contains(ty, |part| matches!(part, Type::Reference(_))) {
                self.forget_borrowed();
            }
        }
        if let Some(position) = INDICES.iter().position(|&known| known == template) {
            let fields = module.types.fields(module.values[value].ty)?;
            let is_three_words =
                fields.iter().map(|&field| module.types.scalar(field)).eq([Some(Scalar::U32); 3]);
            return is_three_words.then(|| self.indices[position].clone());
        }
        let scalar = integer(&module.types, module.values[value].ty)?;
        let is_uniform =
            arguments.iter().all(|&argument| module.values[argument].ty == module.values[value].ty);
        match (template, arguments) {
            ("({R})min({0}, {1})", &[a, b]) if is_uniform => self.extreme(a, b, true),
            ("({R})max({0}, {1})", &[a, b]) if is_uniform => self.extreme(a, b, false),
            ("__mul24({0}, {1})" | "__umul24({0}, {1})", &[a, b]) if is_uniform => {
                let is_short = |form: Form, this: &Self| this.fits(&form, 0, (1 << 23) - 1);
                let are_short = is_short(self.exact_value(a)?, self) && is_short(self.exact_value(b)?, self);
                are_short.then(|| self.binary(value, BinaryOp::Mul, a, b))?
            }
            _ => {
                let (_, most) = SMALL_RESULTS.iter().find(|known| known.0 == template)?;
                Some(Known::Integer(self.atoms.free(Interval::new(0, *most)), scalar))
            }
        }
    }
}
