//! Triangular systems: `cusparseSpSV_solve` and `cusparseSpSM_solve`. On a GPU each analyses the matrix anew.

use cuport::prelude::*;
use cuport_native::{Failure, Outcome, Scalar, Value};

use crate::descriptors::{Format, SPARSE, SparseMatrix};
use crate::handle::{CUSPARSE, Handle};
use crate::native::Descriptor;
use crate::session::{Block, Space, require_operations, require_sizes, session};
use crate::structure::Checked;

#[derive(Clone, Copy)]
struct System {
    /// The second is none for a vector.
    operations: (u32, Option<u32>),
    alpha: Scalar,
    sparse: Checked,
    sides: Block,
    solutions: Block,
    compute: u32,
}

impl System {
    fn on_cpu(&self) -> Outcome {
        let (matrix, first) = (self.sparse.matrix, self.operations.0);
        let (order, is_lower, is_unit) =
            (matrix.rows, (matrix.fill_mode == 0) == (first == 0), matrix.diagonal == 1);
        let (mut rows, mut diagonal) = (vec![Vec::new(); order], vec![Value::ZERO; order]);
        self.sparse.for_each_applied(first, |row, column, value| {
            if row == column {
                diagonal[row] = value;
            } else if (column < row) == is_lower {
                rows[row].push((column, value));
            }
        });
        for side in 0..self.solutions.dense.columns {
            for row in (0..order).map(|step| if is_lower { step } else { order - 1 - step }) {
                let given = self.alpha.get() * self.sides.get(self.operations.1.unwrap_or(0), row, side);
                let rest = rows[row]
                    .iter()
                    .fold(given, |rest, &(k, value)| rest - value * self.solutions.get(0, k, side));
                self.solutions.set(row, side, if is_unit { rest } else { rest / diagonal[row] });
            }
        }
        Ok(())
    }

    fn on_gpu(&self, handle: u64, space: Space) -> Outcome {
        let ((first, second), matrix) = (self.operations, self.sparse.matrix);
        let (is_vector, alpha, ty) = (second.is_none(), self.alpha.pointer(), self.compute);
        let name = if is_vector { "SpSV" } else { "SpSM" };
        let (a, plan) = (Descriptor::sparse(&self.sparse)?, Descriptor::algorithm(name)?);
        let (b, c) =
            (Descriptor::dense(&self.sides, is_vector)?, Descriptor::dense(&self.solutions, is_vector)?);
        for (attribute, value) in [(0u32, matrix.fill_mode), (1, matrix.diagonal)] {
            // SAFETY: it takes the address and the size of the attribute's value.
            unsafe {
                CUSPARSE.call("cusparseSpMatSetAttribute", (a.0, attribute, &raw const value, 4usize))
            }?;
        }
        let (a, b, c, plan, algorithm) = (a.0, b.0, c.0, plan.0, 0u32);
        let step = |step: &str, last: Option<u64>| {
            let name = format!("cusparse{name}_{step}");
            // SAFETY: these are their parameters, and all that the descriptors name has been checked.
            unsafe {
                match (second, last) {
                    (None, None) => {
                        CUSPARSE.call(&name, (handle, first, alpha, a, b, c, ty, algorithm, plan))
                    }
                    (None, Some(last)) => {
                        CUSPARSE.call(&name, (handle, first, alpha, a, b, c, ty, algorithm, plan, last))
                    }
                    (Some(second), None) => {
                        CUSPARSE.call(&name, (handle, first, second, alpha, a, b, c, ty, algorithm, plan))
                    }
                    (Some(second), Some(last)) => CUSPARSE
                        .call(&name, (handle, first, second, alpha, a, b, c, ty, algorithm, plan, last)),
                }
            }
        };
        match space {
            Space::Wanted(size) => step("bufferSize", Some(size)),
            Space::Given(space) => {
                // The library may set the new plan up while it sizes the space.
                let mut bytes = 0usize;
                step("bufferSize", Some((&raw mut bytes).expose_provenance() as u64))?;
                step("analysis", Some(space))?;
                step("solve", None)
            }
        }
    }
}

/// `cusparseSpSM_solve`, or `cusparseSpSV_solve` if there is no second operation.
pub fn cusparse_solve(
    handle: Handle,
    operations: (u32, Option<u32>),
    alpha: impl AnyPtr,
    a: PtrMut<SparseMatrix>,
    sides: impl AnyPtr,
    solutions: impl AnyPtr,
    compute: u32,
) -> u32 {
    session(handle, |mut session| {
        let (matrix, second) = (SPARSE.get(a.address())?, operations.1.unwrap_or(0));
        if matrix.format == Format::Csc {
            return Err(Failure::Unsupported("a triangular system must be in CSR or COO".into()));
        }
        let (sides, solutions) =
            (session.dense("the dense operand", sides)?, session.dense("the result", solutions)?);
        require_operations(operations.0, second)?;
        require_sizes([matrix.columns, solutions.dense.rows] == [matrix.rows; 2])?;
        require_sizes(sides.sizes(second) == solutions.sizes(0))?;
        let (alpha, sparse) =
            (session.factor("alpha", alpha, compute)?, Checked::new(&mut session.call, matrix)?);
        let system = System { operations, alpha, sparse, sides, solutions, compute };
        session.enqueue_with_space(move || system.on_cpu(), move |handle, space| system.on_gpu(handle, space))
    })
}
