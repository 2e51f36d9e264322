//! Transforms on the CPU, one dimension after another.

use std::sync::{LazyLock, Mutex};

use cuport_native::{Operand, Value, lock};
use rustfft::num_complex::Complex64;
use rustfft::{FftDirection, FftPlannerScalar};

use crate::layout::{Layout, Problem};

/// It keeps the tables of each length that it has planned.
static PLANNER: LazyLock<Mutex<FftPlannerScalar<f64>>> = LazyLock::new(|| FftPlannerScalar::new().into());

pub fn transform(
    problem: &Problem,
    [from, to]: &[Layout; 2],
    input: Operand,
    output: Operand,
    is_inverse: bool,
) {
    let direction = if is_inverse { FftDirection::Inverse } else { FftDirection::Forward };
    let [planes, rows, columns] = problem.sizes;
    let read = |place| Complex64::new(input.get(place).re, input.get(place).im);
    // In place, one transform's output may cover another's input.
    let inputs = Vec::from_iter((0..problem.batch).map(|index| Vec::from_iter(from.places(index).map(read))));
    for (index, mut data) in inputs.into_iter().enumerate() {
        let width = from.sizes[2];
        along(&mut data, planes, rows * width, direction);
        along(&mut data, rows, width, direction);
        if width < columns {
            // Each row is now the first half of the spectrum of a real row.
            let whole =
                |row: &[Complex64], k: usize| if k < width { row[k] } else { row[columns - k].conj() };
            data = data.chunks(width).flat_map(|row| (0..columns).map(move |k| whole(row, k))).collect();
        }
        along(&mut data, columns, 1, direction);
        let kept = data.chunks(columns).flat_map(|row| &row[..to.sizes[2]]);
        to.places(index)
            .zip(kept)
            .for_each(|(place, value)| output.set(place, Value { re: value.re, im: value.im }));
    }
}

/// Transforms the dimension of `len` elements that lie `step` apart.
fn along(data: &mut [Complex64], len: usize, step: usize, direction: FftDirection) {
    if len == 1 {
        return;
    }
    let fft = lock(&PLANNER).plan_fft(len, direction);
    if step == 1 {
        return fft.process(data);
    }
    for block in data.chunks_mut(len * step) {
        let mut lines = Vec::from_iter((0..len * step).map(|index| block[index % len * step + index / len]));
        fft.process(&mut lines);
        lines
            .into_iter()
            .enumerate()
            .for_each(|(index, value)| block[index % len * step + index / len] = value);
    }
}
