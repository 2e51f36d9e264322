//! LU and Cholesky factorisation on the CPU, with LAPACK's layouts. Pivots and failing steps count from 1.

use cuport::prelude::*;
use cuport_native::{Call, DataType, Failure, Operand, Outcome, Value};

use crate::shapes::Matrix;

/// A copy of a matrix in full precision, column by column.
struct Dense {
    rows: usize,
    values: Vec<Value>,
}

impl Dense {
    fn of(matrix: &Matrix) -> Self {
        Dense { rows: matrix.shape.rows, values: matrix.places().map(|(i, j)| matrix.get(i, j)).collect() }
    }

    fn at(&mut self, row: usize, column: usize) -> &mut Value {
        &mut self.values[column * self.rows + row]
    }
}

/// Replaces a matrix with its L and U, exchanging rows if there are `pivots`. Gives the first step with a zero pivot.
pub fn lu(matrix: &Matrix, pivots: Option<Operand>) -> usize {
    let (rows, columns, mut a, mut singular) =
        (matrix.shape.rows, matrix.shape.columns, Dense::of(matrix), 0);
    for step in 0..rows.min(columns) {
        if let Some(pivots) = pivots {
            let best = (step..rows).fold(step, |best, row| {
                if a.at(row, step).magnitude() > a.at(best, step).magnitude() { row } else { best }
            });
            pivots.set(step, ((best + 1) as f64).into());
            a.values.chunks_mut(rows).for_each(|column| column.swap(step, best));
        }
        let (done, rest) = a.values.split_at_mut((step + 1) * rows);
        let (pivot, below) = (done[step * rows + step], &mut done[step * rows + step + 1..]);
        if pivot == Value::ZERO {
            singular = if singular == 0 { step + 1 } else { singular };
            continue;
        }
        below.iter_mut().for_each(|value| *value = *value / pivot);
        for column in rest.chunks_mut(rows) {
            let top = column[step];
            column[step + 1..]
                .iter_mut()
                .zip(&*below)
                .for_each(|(value, &factor)| *value = *value - factor * top);
        }
    }
    matrix.places().zip(a.values).for_each(|((i, j), value)| matrix.set(i, j, value));
    singular
}

/// Solves a triangular system in place. The diagonal counts as ones unless `divides`.
fn substitute(x: &mut [Value], is_lower: bool, divides: bool, a: impl Fn(usize, usize) -> Value) {
    let order = x.len();
    for row in (0..order).map(|step| if is_lower { step } else { order - 1 - step }) {
        let known = if is_lower { 0..row } else { row + 1..order };
        let rest = known.fold(x[row], |rest, column| rest - a(row, column) * x[column]);
        x[row] = if divides { rest / a(row, row) } else { rest };
    }
}

fn for_columns(matrix: &Matrix, change: impl Fn(&mut [Value])) {
    let mut copy = Dense::of(matrix);
    copy.values.chunks_mut(copy.rows.max(1)).for_each(change);
    matrix.places().zip(copy.values).for_each(|((i, j), value)| matrix.set(i, j, value));
}

/// Replaces `sides` with the solutions for what [`lu`] left, seen through its shape's operation.
pub fn solve_lu(factors: &Matrix, pivots: Option<Operand>, sides: &Matrix) {
    let (order, is_plain) = (factors.shape.rows, factors.shape.operation == 0);
    let partner = |row: usize| pivots.map_or(row, |pivots| (pivots.get(row).re as usize).clamp(1, order) - 1);
    for_columns(sides, |x| {
        if is_plain {
            (0..order).for_each(|row| x.swap(row, partner(row)));
        }
        substitute(x, true, !is_plain, |i, j| factors.get(i, j));
        substitute(x, false, is_plain, |i, j| factors.get(i, j));
        if !is_plain {
            (0..order).rev().for_each(|row| x.swap(row, partner(row)));
        }
    });
}

/// An element of the lower triangle, which the upper one holds as its conjugate.
fn lower(matrix: &Matrix, is_lower: bool, row: usize, column: usize) -> Value {
    if is_lower { matrix.get(row, column) } else { matrix.get(column, row).conjugate_if(true) }
}

/// Replaces one triangle with Cholesky's factor. Gives the step that shows the matrix not to be positive definite.
pub fn cholesky(matrix: &Matrix, is_lower: bool) -> usize {
    let order = matrix.shape.rows;
    let mut rows = vec![Vec::<Value>::new(); order];
    for step in 0..order {
        let mut root = 0.0;
        for row in step..order {
            let products = rows[row].iter().zip(&rows[step]).map(|(&a, &b)| a * b.conjugate_if(true));
            let rest = products.fold(lower(matrix, is_lower, row, step), |rest, product| rest - product);
            if row == step {
                root = rest.re.sqrt();
                if root.is_nan() || root == 0.0 {
                    return step + 1;
                }
            }
            let value = if row == step { root.into() } else { rest / root.into() };
            rows[row].push(value);
            let (i, j) = if is_lower { (row, step) } else { (step, row) };
            matrix.set(i, j, value.conjugate_if(i < j));
        }
    }
    0
}

/// Replaces `sides` with the solutions for what [`cholesky`] left.
pub fn solve_cholesky(factor: &Matrix, is_lower: bool, sides: &Matrix) {
    for_columns(sides, |x| {
        substitute(x, true, true, |i, j| lower(factor, is_lower, i, j));
        substitute(x, false, true, |i, j| lower(factor, is_lower, j, i).conjugate_if(true));
    });
}

/// Room for pivots, unless the pointer is null.
pub fn pivots_at(call: &mut Call, start: impl AnyPtr, count: usize) -> Outcome<Option<Operand>> {
    (!start.to_void().is_null()).then(|| call.operand("pivots", start, DataType::I32, count)).transpose()
}

/// Pivots that a call will follow, for matrices of this order. NVIDIA's library does not check them, so this waits and does.
pub fn checked_pivots(
    call: &mut Call,
    start: impl AnyPtr,
    order: usize,
    matrices: usize,
) -> Outcome<Option<Operand>> {
    let (start, count) = (start.to_void(), order * matrices);
    let pivots = pivots_at(call, start, count)?;
    if pivots.is_some() && count > 0 {
        let copy = Pinned::<u32>::zeroed(count)?;
        call.download(copy.ptr(), start, 4 * count)?;
        if !copy.read()?.into_iter().all(|pivot| (1..=order).contains(&(pivot as usize))) {
            return Err(Failure::Memory("a pivot is not a row of its matrix".into()));
        }
    }
    Ok(pivots)
}

/// What NVIDIA's library takes for pivots.
pub fn address_of(pivots: Option<Operand>) -> u64 {
    pivots.map_or(0, |pivots| pivots.address)
}
