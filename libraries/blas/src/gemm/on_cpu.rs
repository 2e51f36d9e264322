//! Products on the CPU. Other threads may touch device memory, so `matrixmultiply` gets copies.

use std::sync::LazyLock;
use std::thread;

use cuport_native::{DataType, Value};
use matrixmultiply::CGemmOption::Standard;

use crate::shapes::Matrix;

/// The multiplications that are worth a thread.
const WORK_PER_THREAD: usize = 1 << 24;

static CORES: LazyLock<usize> = LazyLock::new(|| thread::available_parallelism().map_or(1, usize::from));

/// Sets the `m` by `n` matrix at the last pointer to the product of the others. All are dense and column-major.
type Kernel<T> = unsafe fn(m: usize, k: usize, n: usize, *const T, *const T, *mut T);

type Update<'a> = &'a (dyn Fn(usize, usize, Value) + Sync);

/// Gives each element of the product to `update`. It has at least the precision of the factors' type.
pub fn product(left: &Matrix, right: &Matrix, factors: DataType, update: Update) {
    macro_rules! kernel {
        ($function:ident $($option:ident)*, $one:expr, $zero:expr) => {
            // SAFETY: a `Kernel`'s caller vouches for the three matrices.
            |m, k, n, a, b, c| unsafe {
                matrixmultiply::$function($($option,)* m, k, n, $one, a, 1, m as isize, b, 1, k as isize, $zero, c, 1, m as isize)
            }
        };
    }
    match factors {
        DataType::F16 | DataType::F32 => run::<f32>(
            left,
            right,
            |value| value.re as f32,
            |re| f64::from(re).into(),
            kernel!(sgemm, 1.0, 0.0),
            update,
        ),
        DataType::C32 | DataType::C64 => {
            let kernel: Kernel<[f64; 2]> = kernel!(zgemm Standard Standard, [1.0, 0.0], [0.0; 2]);
            run(left, right, |value| [value.re, value.im], |[re, im]| Value { re, im }, kernel, update)
        }
        _ => run::<f64>(left, right, |value| value.re, Value::from, kernel!(dgemm, 1.0, 0.0), update),
    }
}

fn run<T: Copy + Default + Sync>(
    left: &Matrix,
    right: &Matrix,
    narrow: impl Fn(Value) -> T,
    widen: impl Fn(T) -> Value + Sync,
    kernel: Kernel<T>,
    update: Update,
) {
    let (m, k, n) = (left.shape.rows, left.shape.columns, right.shape.columns);
    let dense = |matrix: &Matrix| Vec::from_iter(matrix.places().map(|(i, j)| narrow(matrix.get(i, j))));
    let (a, b) = (dense(left), dense(right));
    let threads = (m.saturating_mul(k).saturating_mul(n) / WORK_PER_THREAD).clamp(1, *CORES);
    let width = n.div_ceil(threads).max(1);
    let columns_from = &|first: usize| {
        let columns = width.min(n - first);
        let mut c = vec![T::default(); m * columns];
        // SAFETY: the three hold `m * k`, at least `k * columns`, and `m * columns` elements.
        unsafe { kernel(m, k, columns, a.as_ptr(), b[first * k..].as_ptr(), c.as_mut_ptr()) };
        (0..columns).for_each(|j| (0..m).for_each(|i| update(i, first + j, widen(c[j * m + i]))));
    };
    thread::scope(|scope| {
        for first in (width..n).step_by(width) {
            scope.spawn(move || columns_from(first));
        }
        columns_from(0);
    });
}
