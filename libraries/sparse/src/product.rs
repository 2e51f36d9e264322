//! `cusparseSpMV` and `cusparseSpMM`. They take their work space from the runtime's pool.

use cuport::memory::Out;
use cuport::prelude::*;
use cuport::raw::{self, enter_context};
use cuport_clib::cuda::stream_of;
use cuport_native::{Call, DataType, Failure, Operand, Outcome, Scalar, Value, answer, lock, require};

use crate::descriptors::{DENSE, Dense, DenseMatrix, DenseVector, Format, SPARSE, SparseMatrix};
use crate::handle::{CUSPARSE, HANDLES, Handle, STATUS};
use crate::structure::Checked;

#[derive(Clone, Copy)]
struct Product {
    /// The second is none for a vector.
    operations: (u32, Option<u32>),
    factors: (Scalar, Scalar),
    sparse: Checked,
    dense: [(Dense, Operand); 2],
    method: (u32, u32),
}

/// A descriptor of NVIDIA's library, and the function that destroys it.
struct Native(u64, &'static str);

impl Drop for Native {
    fn drop(&mut self) {
        // SAFETY: the descriptor is live, and work that is already queued does not need it.
        let _ = unsafe { CUSPARSE.call(self.1, (self.0,)) };
    }
}

/// The rows and columns of a matrix after an operation.
fn applied<T>(operation: u32, (rows, columns): (T, T)) -> (T, T) {
    if operation == 0 { (rows, columns) } else { (columns, rows) }
}

impl Product {
    fn on_cpu(&self) {
        let [(source, from), (target, to)] = self.dense;
        let (first, second) = (self.operations.0, self.operations.1.unwrap_or(0));
        let mut sums = vec![Value::ZERO; target.rows * target.columns];
        self.sparse.for_each(|row, column, place| {
            let ((i, k), value) =
                (applied(first, (row, column)), self.sparse.values.get(place).conjugate_if(first == 2));
            for (j, sum) in sums[i * target.columns..][..target.columns].iter_mut().enumerate() {
                let (row, column) = applied(second, (k, j));
                *sum = *sum + value * from.get(source.place(row, column)).conjugate_if(second == 2);
            }
        });
        let (alpha, beta) = (self.factors.0.get(), self.factors.1.get());
        for (index, sum) in sums.into_iter().enumerate() {
            let place = target.place(index / target.columns, index % target.columns);
            to.set(place, alpha * sum + beta.scaling(|| to.get(place)));
        }
    }

    fn native_sparse(&self) -> Outcome<Native> {
        let (matrix, mut out) = (self.sparse.matrix, 0u64);
        let (m, n, count, ty) = (matrix.rows, matrix.columns, matrix.count, matrix.ty as u32);
        let (outer, inner, values) =
            (self.sparse.outer.address, self.sparse.inner.address, self.sparse.values.address);
        let (at, index, base) = (&raw mut out, matrix.index_type, matrix.base);
        // SAFETY: these are their parameters.
        unsafe {
            match matrix.format {
                Format::Coo => CUSPARSE
                    .call("cusparseCreateCoo", (at, m, n, count, outer, inner, values, index, base, ty)),
                Format::Csr => CUSPARSE.call(
                    "cusparseCreateCsr",
                    (at, m, n, count, outer, inner, values, index, index, base, ty),
                ),
                Format::Csc => CUSPARSE.call(
                    "cusparseCreateCsc",
                    (at, m, n, count, outer, inner, values, index, index, base, ty),
                ),
            }
        }?;
        Ok(Native(out, "cusparseDestroySpMat"))
    }

    fn native_dense(&self, (dense, operand): (Dense, Operand)) -> Outcome<Native> {
        let (mut out, ty) = (0u64, dense.ty as u32);
        // SAFETY: these are their parameters.
        unsafe {
            if self.operations.1.is_none() {
                CUSPARSE.call("cusparseCreateDnVec", (&raw mut out, dense.rows, operand.address, ty))?;
                return Ok(Native(out, "cusparseDestroyDnVec"));
            }
            CUSPARSE.call(
                "cusparseCreateDnMat",
                (&raw mut out, dense.rows, dense.columns, dense.leading, operand.address, ty, dense.order),
            )?;
        }
        Ok(Native(out, "cusparseDestroyDnMat"))
    }

    /// Calls the product's function, or with a `suffix` the one that sizes its work space.
    ///
    /// # Safety
    ///
    /// `last` is the address of what that function takes last.
    unsafe fn on_gpu(&self, handle: u64, suffix: &str, last: u64) -> Outcome {
        let (a, x, y) =
            (self.native_sparse()?, self.native_dense(self.dense[0])?, self.native_dense(self.dense[1])?);
        let (alpha, beta, (compute, algorithm)) =
            (self.factors.0.pointer(), self.factors.1.pointer(), self.method);
        // SAFETY: these are their parameters, and all that the descriptors name has been checked.
        unsafe {
            match self.operations {
                (first, None) => CUSPARSE.call(
                    &format!("cusparseSpMV{suffix}"),
                    (handle, first, alpha, a.0, x.0, beta, y.0, compute, algorithm, last),
                ),
                (first, Some(second)) => CUSPARSE.call(
                    &format!("cusparseSpMM{suffix}"),
                    (handle, first, second, alpha, a.0, x.0, beta, y.0, compute, algorithm, last),
                ),
            }
        }
    }
}

fn multiply(
    handle: Handle,
    operations: (u32, Option<u32>),
    factors: [PtrMut<Void>; 2],
    descriptors: [u64; 3],
    method: (u32, u32),
) -> Outcome {
    let settings = HANDLES.get(handle.address())?;
    let (matrix, source, target) =
        (SPARSE.get(descriptors[0])?, DENSE.get(descriptors[1])?, DENSE.get(descriptors[2])?);
    let (first, second) = (operations.0, operations.1.unwrap_or(0));
    require(first <= 2 && second <= 2, "there is no such operation")?;
    let ((rows, inner), (depth, columns)) =
        (applied(first, (matrix.rows, matrix.columns)), applied(second, (source.rows, source.columns)));
    require(inner == depth && (rows, columns) == (target.rows, target.columns), "the sizes do not agree")?;

    let stream = stream_of(settings.stream)?;
    let (mut call, compute, is_device_mode) =
        (Call::on(stream.clone()), DataType::numbered(method.0)?, settings.is_device_mode);
    let factors = (
        call.scalar("alpha", factors[0], compute, is_device_mode)?,
        call.scalar("beta", factors[1], compute, is_device_mode)?,
    );
    let mut checked = |name, dense: Dense| {
        call.operand(name, dense.values, dense.ty, dense.reach()).map(|operand| (dense, operand))
    };
    let dense = [checked("the dense operand", source)?, checked("the result", target)?];
    let product = Product { operations, factors, sparse: Checked::new(&mut call, matrix)?, dense, method };

    let mut space = 0;
    if let Some(native) = &settings.native {
        let mut bytes = 0usize;
        enter_context(stream.device())?;
        // SAFETY: it takes a pointer to a size.
        unsafe {
            product.on_gpu(*lock(&native.handle), "_bufferSize", (&raw mut bytes).expose_provenance() as u64)
        }?;
        let memory = raw::allocate_async(bytes, &stream)?;
        let held = call.operand("the work space", PtrMut::<Void>::from_raw(memory), DataType::I8, bytes);
        raw::free_async(memory, &stream)?;
        space = held?.address;
    }
    let on_cpu = move || {
        product.on_cpu();
        Ok(())
    };
    call.enqueue(on_cpu, move |stream| {
        let handle = lock(&settings.native.as_ref().ok_or(Failure::Handle)?.handle);
        // SAFETY: these are their parameters, and the work space has the size that the library asked for.
        unsafe {
            CUSPARSE.call("cusparseSetStream", (*handle, stream))?;
            CUSPARSE.call("cusparseSetPointerMode", (*handle, u32::from(is_device_mode)))?;
            product.on_gpu(*handle, "", space)
        }
    })
}

/// `cusparseSpMV_bufferSize` and `cusparseSpMM_bufferSize`. The caller's buffer is not used, so it can be small.
pub fn cusparse_buffer_size(handle: Handle, out: impl Out<u64>) -> u32 {
    STATUS.of(|| answer(out, || HANDLES.get(handle.address()).map(|_| 256)))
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
    let (factors, descriptors) = ([alpha.to_void(), beta.to_void()], [a.address(), x.address(), y.address()]);
    STATUS.of(|| multiply(handle, (operation, None), factors, descriptors, (compute_type, algorithm)))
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
    let (factors, descriptors) = ([alpha.to_void(), beta.to_void()], [a.address(), b.address(), c.address()]);
    STATUS.of(|| {
        multiply(handle, (a_operation, Some(b_operation)), factors, descriptors, (compute_type, algorithm))
    })
}
