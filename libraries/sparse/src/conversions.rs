//! Between dense and sparse matrices, and between sparse formats.

use std::sync::{Arc, OnceLock};

use cuport::prelude::*;
use cuport_native::{DataType, Failure, Outcome, Value, require, size};

use crate::descriptors::{DenseMatrix, Format, INDEX_32, SPARSE, Sparse, SparseMatrix};
use crate::handle::{CUSPARSE, Handle};
use crate::native::Descriptor;
use crate::session::{Block, Session, Space, applied, require_sizes, session};
use crate::structure::{BLOCK, Checked, Entry};

/// The only algorithm that a conversion with a dense matrix has.
const DEFAULT: u32 = 0;

/// `cusparseSparseToDense`.
pub fn cusparse_sparse_to_dense(handle: Handle, a: PtrMut<SparseMatrix>, b: PtrMut<DenseMatrix>) -> u32 {
    session(handle, |mut session| {
        let (a, b) = (SPARSE.get(a.address())?, session.dense("the result", b)?);
        require_sizes((a.rows, a.columns) == b.sizes(0))?;
        let a = Checked::new(&mut session.call, a)?;
        let on_cpu = move || {
            (0..b.dense.rows).for_each(|i| (0..b.dense.columns).for_each(|j| b.set(i, j, Value::ZERO)));
            a.for_each_applied(0, |i, j, value| b.set(i, j, value));
            Ok(())
        };
        session.enqueue_with_space(on_cpu, move |handle, space: Space| {
            let (a, b) = (Descriptor::sparse(&a)?, Descriptor::dense(&b, false)?);
            let (name, last) = space.for_function("SparseToDense");
            // SAFETY: these are their parameters, and all that the descriptors name has been checked.
            unsafe { CUSPARSE.call(&name, (handle, a.0, b.0, DEFAULT, last)) }
        })
    })
}

/// The values that are not zero, in the order in which a format stores them.
fn entries_of(dense: &Block, format: Format) -> Vec<Entry> {
    let operation = u32::from(format == Format::Csc);
    let (lines, width) = dense.sizes(operation);
    let places = (0..lines).flat_map(|line| (0..width).map(move |within| applied(operation, (line, within))));
    places.map(|(i, j)| (i, j, dense.get(0, i, j))).filter(|entry| entry.2 != Value::ZERO).collect()
}

/// Counts the values, sets the offsets, and if `converts` stores the rest. It waits for the count.
fn compress(mut session: Session, a: PtrMut<DenseMatrix>, b: Sparse, converts: bool) -> Outcome<usize> {
    let (a, stream) = (session.dense("the dense operand", a)?, session.call.stream().clone());
    require_sizes((b.rows, b.columns) == a.sizes(0))?;
    let b = Checked::to_fill(&mut session.call, if converts { b } else { Sparse { count: 0, ..b } })?;
    let counted = Arc::new(OnceLock::new());
    let (on_cpu_count, on_gpu_count) = (counted.clone(), counted.clone());
    let on_cpu = move || {
        let entries = entries_of(&a, b.matrix.format);
        b.fill_offsets(&entries);
        if *on_cpu_count.get_or_init(|| entries.len()) == b.matrix.count && converts {
            b.fill(&entries);
        }
        Ok(())
    };
    stream.synchronize()?;
    session.enqueue_with_space(on_cpu, move |handle, space| {
        let (dense, sparse) = (Descriptor::dense(&a, false)?, Descriptor::uncounted(&b)?);
        // SAFETY: these are their parameters, and only a matrix with room for the counted values is converted.
        let step =
            |name, last: u64| unsafe { CUSPARSE.call(name, (handle, dense.0, sparse.0, DEFAULT, last)) };
        let space = match space {
            Space::Wanted(size) => return step("cusparseDenseToSparse_bufferSize", size),
            Space::Given(space) => space,
        };
        step("cusparseDenseToSparse_analysis", space)?;
        let count = sparse.count()?;
        on_gpu_count.get_or_init(|| count);
        if converts && count == b.matrix.count && count > 0 {
            sparse.point_to(&b)?;
            step("cusparseDenseToSparse_convert", space)?;
        }
        Ok(())
    })?;
    stream.synchronize()?;
    Ok(counted.get().copied().unwrap_or_default())
}

/// `cusparseDenseToSparse_analysis`.
pub fn cusparse_count_values(handle: Handle, a: PtrMut<DenseMatrix>, b: PtrMut<SparseMatrix>) -> u32 {
    session(handle, |session| {
        let count = compress(session, a, SPARSE.get(b.address())?, false)?;
        SPARSE.update(b.address(), |matrix| matrix.count = count)
    })
}

/// `cusparseDenseToSparse_convert`.
pub fn cusparse_dense_to_sparse(handle: Handle, a: PtrMut<DenseMatrix>, b: PtrMut<SparseMatrix>) -> u32 {
    session(handle, |session| {
        let b = SPARSE.get(b.address())?;
        if compress(session, a, b, true)? != b.count {
            return Err(Failure::Memory(
                "the dense matrix has another number of values than was analysed".into(),
            ));
        }
        Ok(())
    })
}

/// `cusparseCsr2cscEx2`. Each matrix is its values, its offsets and its indexes.
pub fn cusparse_csr_to_csc(
    handle: Handle,
    (m, n, count): (i32, i32, i32),
    source: (impl AnyPtr, impl AnyPtr, impl AnyPtr),
    target: (impl AnyPtr, impl AnyPtr, impl AnyPtr),
    (ty, action, base, algorithm): (u32, u32, u32, u32),
) -> u32 {
    session(handle, |mut session| {
        let sizes = (m.into(), n.into(), count.into());
        let arrays = (source.1.to_void(), source.2.to_void(), source.0.to_void());
        let mut csr = Sparse::new(Format::Csr, sizes, arrays, INDEX_32, base, ty)?;
        let (outer, inner, values) = (target.1.to_void(), target.2.to_void(), target.0.to_void());
        let mut csc = Sparse { format: Format::Csc, outer, inner, values, ..csr };
        // A symbolic conversion need not be given values, so it gets some that no one reads.
        let bytes = if action == 0 { csr.count * csr.ty.size() } else { 0 };
        let unread = Buffer::<u8>::zeroed_on(session.call.stream(), bytes.max(1))?;
        if action == 0 {
            (csr.values, csc.values) = (unread.ptr().to_void(), unread.ptr().to_void());
        }
        let (csr, csc) = (Checked::new(&mut session.call, csr)?, Checked::to_fill(&mut session.call, csc)?);
        let on_cpu = move || {
            let mut entries = Vec::new();
            csr.for_each_applied(0, |i, j, value| entries.push((i, j, value)));
            entries.sort_by_key(|entry| entry.1);
            csc.fill_offsets(&entries);
            csc.fill(&entries);
            Ok(())
        };
        session.enqueue_with_space(on_cpu, move |handle, space: Space| {
            let [(a, b, c), (d, e, f)] =
                [csr, csc].map(|it| (it.values.address, it.outer.address, it.inner.address));
            let (name, last) = space.for_function("Csr2cscEx2");
            // SAFETY: these are their parameters, and the arrays and indexes are in bounds.
            unsafe {
                CUSPARSE
                    .call(&name, (handle, m, n, count, a, b, c, d, e, f, ty, action, base, algorithm, last))
            }
        })
    })
}

/// Each result is `shift` more than the number of sorted values below `first` plus its place.
#[kernel]
fn count_below(sorted: Ptr<i32>, len: usize, first: i64, shift: i64, results: PtrMut<i32>, count: usize) {
    let i = block_idx().x as usize * BLOCK + thread_idx().x as usize;
    if i < count {
        let mut low = 0;
        let mut high = len;
        while low < high {
            let guess = (low + high) / 2;
            if (sorted[guess] as i64) < first + i as i64 {
                low = guess + 1;
            } else {
                high = guess;
            }
        }
        results[i] = (low as i64 + shift) as i32;
    }
}

/// The rows of a matrix's values and the offsets of its rows each count the other.
fn invert(
    mut session: Session,
    (sorted, len): (PtrMut<Void>, usize),
    (results, count): (PtrMut<Void>, usize),
    base: u32,
    ahead: i64,
) -> Outcome {
    require(base <= 1, "indexes start at 0 or 1")?;
    session.call.operand("the source", sorted, DataType::I32, len)?;
    session.call.operand("the result", results, DataType::I32, count)?;
    let (first, shift) = (i64::from(base) + ahead, i64::from(base) - ahead);
    let kernel = count_below(sorted.cast::<i32>(), len, first, shift, results.cast::<i32>(), count);
    Ok(kernel.on(session.call.stream()).launch(count.div_ceil(BLOCK).max(1), BLOCK).map(drop)?)
}

/// `cusparseXcoo2csr`.
pub fn cusparse_coo_to_csr(
    handle: Handle,
    rows: impl AnyPtr,
    count: i32,
    m: i32,
    offsets: impl AnyPtr,
    base: u32,
) -> u32 {
    session(handle, |session| {
        invert(session, (rows.to_void(), size(count)?), (offsets.to_void(), size(m)? + 1), base, 0)
    })
}

/// `cusparseXcsr2coo`.
pub fn cusparse_csr_to_coo(
    handle: Handle,
    offsets: impl AnyPtr,
    count: i32,
    m: i32,
    rows: impl AnyPtr,
    base: u32,
) -> u32 {
    session(handle, |session| {
        invert(session, (offsets.to_void(), size(m)? + 1), (rows.to_void(), size(count)?), base, 1)
    })
}
