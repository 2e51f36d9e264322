//! Descriptors of NVIDIA's library. Each is made for one call, from operands that have been checked.

use cuport_native::Outcome;

use crate::descriptors::Format;
use crate::handle::CUSPARSE;
use crate::session::Block;
use crate::structure::Checked;

/// A descriptor, and the function that destroys it.
pub struct Descriptor(pub u64, String);

impl Drop for Descriptor {
    fn drop(&mut self) {
        // SAFETY: the descriptor is live, and work that is already queued does not need it.
        let _ = unsafe { CUSPARSE.call(&self.1, (self.0,)) };
    }
}

impl Descriptor {
    /// What an algorithm keeps between its steps. `name` is `SpSV`, `SpSM` or `SpGEMM`.
    pub fn algorithm(name: &str) -> Outcome<Self> {
        let mut out = 0u64;
        // SAFETY: each takes a pointer to a descriptor.
        unsafe { CUSPARSE.call(&format!("cusparse{name}_createDescr"), (&raw mut out,)) }?;
        Ok(Descriptor(out, format!("cusparse{name}_destroyDescr")))
    }

    pub fn sparse(checked: &Checked) -> Outcome<Self> {
        Self::sparse_with(checked, checked.matrix.count, checked.inner.address, checked.values.address)
    }

    /// A result that has only its offsets, until the library has counted its values.
    pub fn uncounted(checked: &Checked) -> Outcome<Self> {
        Self::sparse_with(checked, 0, 0, 0)
    }

    fn sparse_with(checked: &Checked, count: usize, inner: u64, values: u64) -> Outcome<Self> {
        let (matrix, outer, mut out) = (checked.matrix, checked.outer.address, 0u64);
        let (m, n, ty) = (matrix.rows, matrix.columns, matrix.ty as u32);
        let (at, index, base) = (&raw mut out, matrix.index_type, matrix.base);
        let name = format!("cusparseCreate{:?}", matrix.format);
        // SAFETY: these are their parameters.
        unsafe {
            match matrix.format {
                Format::Coo => CUSPARSE.call(&name, (at, m, n, count, outer, inner, values, index, base, ty)),
                _ => CUSPARSE.call(&name, (at, m, n, count, outer, inner, values, index, index, base, ty)),
            }
        }?;
        Ok(Descriptor(out, "cusparseDestroySpMat".into()))
    }

    /// How many values the library has counted for a sparse matrix.
    pub fn count(&self) -> Outcome<usize> {
        let (mut rows, mut columns, mut count) = (0usize, 0usize, 0usize);
        let arguments = (self.0, &raw mut rows, &raw mut columns, &raw mut count);
        // SAFETY: it takes a sparse matrix and pointers to three 64-bit sizes.
        unsafe { CUSPARSE.call("cusparseSpMatGetSize", arguments) }.map(|()| count)
    }

    /// Gives a counted matrix its arrays.
    pub fn point_to(&self, checked: &Checked) -> Outcome {
        let arguments = (self.0, checked.outer.address, checked.inner.address, checked.values.address);
        // SAFETY: each takes a sparse matrix and its three arrays.
        unsafe { CUSPARSE.call(&format!("cusparse{:?}SetPointers", checked.matrix.format), arguments) }
    }

    pub fn dense(Block { dense, operand }: &Block, is_vector: bool) -> Outcome<Self> {
        let (mut out, ty) = (0u64, dense.ty as u32);
        // SAFETY: these are their parameters.
        unsafe {
            if is_vector {
                CUSPARSE.call("cusparseCreateDnVec", (&raw mut out, dense.rows, operand.address, ty))?;
                return Ok(Descriptor(out, "cusparseDestroyDnVec".into()));
            }
            CUSPARSE.call(
                "cusparseCreateDnMat",
                (&raw mut out, dense.rows, dense.columns, dense.leading, operand.address, ty, dense.order),
            )?;
        }
        Ok(Descriptor(out, "cusparseDestroyDnMat".into()))
    }
}
