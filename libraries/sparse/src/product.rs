//! Products with dense operands: `cusparseSpMV`, `cusparseSpMM` and `cusparseSDDMM`.

use cuport::prelude::*;
use cuport_native::{Outcome, Value};

use crate::descriptors::{DenseMatrix, DenseVector, SPARSE, SparseMatrix};
use crate::handle::{CUSPARSE, Handle};
use crate::native::Descriptor;
use crate::session::{Session, Space, applied, require_operations, require_sizes, session};
use crate::structure::Checked;

/// The second operation is none for a vector.
fn multiply(
    mut session: Session,
    (first, given): (u32, Option<u32>),
    (alpha, beta): (PtrMut<Void>, PtrMut<Void>),
    (matrix, source, target): (PtrMut<SparseMatrix>, PtrMut<Void>, PtrMut<Void>),
    (compute, algorithm): (u32, u32),
) -> Outcome {
    let (matrix, second) = (SPARSE.get(matrix.address())?, given.unwrap_or(0));
    let (source, target) =
        (session.dense("the dense operand", source)?, session.dense("the result", target)?);
    require_operations(first, second)?;
    let ((rows, inner), (depth, columns)) =
        (applied(first, (matrix.rows, matrix.columns)), source.sizes(second));
    require_sizes(inner == depth && (rows, columns) == target.sizes(0))?;
    let (alpha, beta) = (session.factor("alpha", alpha, compute)?, session.factor("beta", beta, compute)?);
    let sparse = Checked::new(&mut session.call, matrix)?;

    let on_cpu = move || {
        let mut sums = vec![Value::ZERO; rows * columns];
        sparse.for_each_applied(first, |i, k, value| {
            for (j, sum) in sums[i * columns..][..columns].iter_mut().enumerate() {
                *sum = *sum + value * source.get(second, k, j);
            }
        });
        let (alpha, beta) = (alpha.get(), beta.get());
        for (index, sum) in sums.into_iter().enumerate() {
            let (i, j) = (index / columns, index % columns);
            target.set(i, j, alpha * sum + beta.scaling(|| target.get(0, i, j)));
        }
        Ok(())
    };
    session.enqueue_with_space(on_cpu, move |handle, space: Space| {
        let (a, is_vector) = (Descriptor::sparse(&sparse)?, given.is_none());
        let (x, y) = (Descriptor::dense(&source, is_vector)?, Descriptor::dense(&target, is_vector)?);
        let (alpha, beta) = (alpha.pointer(), beta.pointer());
        let (name, last) = space.for_function(if is_vector { "SpMV" } else { "SpMM" });
        // SAFETY: these are their parameters, and all that the descriptors name has been checked.
        unsafe {
            if is_vector {
                return CUSPARSE
                    .call(&name, (handle, first, alpha, a.0, x.0, beta, y.0, compute, algorithm, last));
            }
            CUSPARSE
                .call(&name, (handle, first, second, alpha, a.0, x.0, beta, y.0, compute, algorithm, last))
        }
    })
}

/// `cusparseSpMV`.
#[allow(clippy::too_many_arguments)]
pub fn cusparse_spmv(
    handle: Handle,
    operation: u32,
    alpha: impl AnyPtr,
    a: PtrMut<SparseMatrix>,
    x: PtrMut<DenseVector>,
    beta: impl AnyPtr,
    y: PtrMut<DenseVector>,
    compute_type: u32,
    algorithm: u32,
) -> u32 {
    let (factors, operands) = ((alpha.to_void(), beta.to_void()), (a, x.to_void(), y.to_void()));
    session(handle, |session| {
        multiply(session, (operation, None), factors, operands, (compute_type, algorithm))
    })
}

/// `cusparseSpMM`.
#[allow(clippy::too_many_arguments)]
pub fn cusparse_spmm(
    handle: Handle,
    a_operation: u32,
    b_operation: u32,
    alpha: impl AnyPtr,
    a: PtrMut<SparseMatrix>,
    b: PtrMut<DenseMatrix>,
    beta: impl AnyPtr,
    c: PtrMut<DenseMatrix>,
    compute_type: u32,
    algorithm: u32,
) -> u32 {
    let (factors, operands) = ((alpha.to_void(), beta.to_void()), (a, b.to_void(), c.to_void()));
    session(handle, |session| {
        multiply(session, (a_operation, Some(b_operation)), factors, operands, (compute_type, algorithm))
    })
}

/// `cusparseSDDMM`: the product of two dense matrices, at the places where `c` has values.
pub fn cusparse_sddmm(
    handle: Handle,
    (first, second): (u32, u32),
    alpha: impl AnyPtr,
    (a, b): (PtrMut<DenseMatrix>, PtrMut<DenseMatrix>),
    beta: impl AnyPtr,
    c: PtrMut<SparseMatrix>,
    (compute, algorithm): (u32, u32),
) -> u32 {
    session(handle, |mut session| {
        let (a, b, c) = (session.dense("A", a)?, session.dense("B", b)?, SPARSE.get(c.address())?);
        require_operations(first, second)?;
        let ((rows, inner), (depth, columns)) = (a.sizes(first), b.sizes(second));
        require_sizes(inner == depth && (rows, columns) == (c.rows, c.columns))?;
        let (alpha, beta) =
            (session.factor("alpha", alpha, compute)?, session.factor("beta", beta, compute)?);
        let c = Checked::new(&mut session.call, c)?;
        let on_cpu = move || {
            c.for_each(|i, j, place| {
                let sum =
                    (0..depth).fold(Value::ZERO, |sum, k| sum + a.get(first, i, k) * b.get(second, k, j));
                c.values.set(place, alpha.get() * sum + beta.get().scaling(|| c.values.get(place)));
            });
            Ok(())
        };
        session.enqueue_with_space(on_cpu, move |handle, space: Space| {
            let (a, b, c) =
                (Descriptor::dense(&a, false)?, Descriptor::dense(&b, false)?, Descriptor::sparse(&c)?);
            let ((name, last), alpha, beta) = (space.for_function("SDDMM"), alpha.pointer(), beta.pointer());
            // SAFETY: these are their parameters, and all that the descriptors name has been checked.
            unsafe {
                CUSPARSE.call(
                    &name,
                    (handle, first, second, alpha, a.0, b.0, beta, c.0, compute, algorithm, last),
                )
            }
        })
    })
}
