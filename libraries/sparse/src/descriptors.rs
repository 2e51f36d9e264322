//! Descriptors, which only remember their arguments. A call checks them against the memory.

use std::sync::Arc;

use cuport::memory::Out;
use cuport::prelude::*;
use cuport_native::{DataType, Failure, Handles, Outcome, answer, opaque, require, size};

use crate::handle::STATUS;
use crate::sparse_product::Computed;

pub(crate) static SPARSE: Handles<Sparse> = Handles::empty();
pub(crate) static DENSE: Handles<Dense> = Handles::empty();
pub(crate) static PLANS: Handles<Option<Arc<Computed>>> = Handles::empty();

opaque!(SparseMatrix "cusparseSpMatDescr_t", DenseVector "cusparseDnVecDescr_t", DenseMatrix "cusparseDnMatDescr_t");
opaque!(Plan "cusparseSpGEMMDescr_t", Properties "cusparseMatDescr_t");

// Numbers of `cusparseIndexType_t` and `cusparseOrder_t`.
pub(crate) const INDEX_32: u32 = 2;
const INDEX_64: u32 = 3;
pub(crate) const BY_COLUMNS: u32 = 1;
const BY_ROWS: u32 = 2;

/// How a sparse matrix is stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// The offset of each row, and the column of each value.
    Csr,
    /// The offset of each column, and the row of each value.
    Csc,
    /// The row and the column of each value.
    Coo,
}

#[derive(Clone, Copy)]
pub(crate) struct Sparse {
    pub format: Format,
    pub rows: usize,
    pub columns: usize,
    pub count: usize,
    /// The offsets, or for COO the rows.
    pub outer: PtrMut<Void>,
    pub inner: PtrMut<Void>,
    pub values: PtrMut<Void>,
    pub index_type: u32,
    pub base: u32,
    pub ty: DataType,
    /// The numbers of `cusparseFillMode_t` and `cusparseDiagType_t`, for a triangular system.
    pub fill_mode: u32,
    pub diagonal: u32,
}

impl Sparse {
    pub fn new(
        format: Format,
        (rows, columns, count): (i64, i64, i64),
        (outer, inner, values): (PtrMut<Void>, PtrMut<Void>, PtrMut<Void>),
        index_type: u32,
        base: u32,
        ty: u32,
    ) -> Outcome<Self> {
        require(base <= 1, "indexes start at 0 or 1")?;
        let (rows, columns, count, ty) = (size(rows)?, size(columns)?, size(count)?, DataType::numbered(ty)?);
        let (fill_mode, diagonal) = (0, 0);
        Ok(Sparse {
            format,
            rows,
            columns,
            count,
            outer,
            inner,
            values,
            index_type,
            base,
            ty,
            fill_mode,
            diagonal,
        })
    }

    /// The bytes of an index.
    pub fn index_size(&self) -> usize {
        if self.index_type == INDEX_32 { 4 } else { 8 }
    }

    /// The rows that have offsets, or for CSC the columns.
    pub fn lines(&self) -> usize {
        if self.format == Format::Csc { self.columns } else { self.rows }
    }
}

/// A vector is a matrix of one column.
#[derive(Clone, Copy)]
pub(crate) struct Dense {
    pub rows: usize,
    pub columns: usize,
    pub leading: usize,
    pub order: u32,
    pub values: PtrMut<Void>,
    pub ty: DataType,
}

impl Dense {
    pub fn place(&self, row: usize, column: usize) -> usize {
        let (line, within) = if self.order == BY_COLUMNS { (column, row) } else { (row, column) };
        line.saturating_mul(self.leading).saturating_add(within)
    }

    /// How many elements it spans.
    pub fn reach(&self) -> usize {
        if self.rows == 0 || self.columns == 0 {
            0
        } else {
            self.place(self.rows - 1, self.columns - 1).saturating_add(1)
        }
    }
}

/// `cusparseCreateCsr`, `cusparseCreateCsc` and `cusparseCreateCoo`.
pub fn cusparse_create_sparse(
    out: impl Out<PtrMut<SparseMatrix>>,
    format: Format,
    sizes: (i64, i64, i64),
    (outer, inner, values): (impl AnyPtr, impl AnyPtr, impl AnyPtr),
    index_types: &[u32],
    base: u32,
    value_type: u32,
) -> u32 {
    let create = || {
        let index_type =
            [INDEX_32, INDEX_64].into_iter().find(|known| index_types.iter().all(|given| given == known));
        let index_type =
            index_type.ok_or(Failure::Unsupported("indexes must all have 32 bits, or all 64".into()))?;
        let arrays = (outer.to_void(), inner.to_void(), values.to_void());
        Ok(SPARSE.insert(Sparse::new(format, sizes, arrays, index_type, base, value_type)?))
    };
    STATUS.of(|| answer(out, create))
}

fn dense<H>(
    rows: i64,
    columns: i64,
    leading: i64,
    values: PtrMut<Void>,
    ty: u32,
    order: u32,
) -> Outcome<PtrMut<H>> {
    require([BY_COLUMNS, BY_ROWS].contains(&order), "there is no such order")?;
    require(
        leading >= if order == BY_COLUMNS { rows } else { columns },
        "the leading dimension is too small",
    )?;
    let (rows, columns, leading, ty) = (size(rows)?, size(columns)?, size(leading)?, DataType::numbered(ty)?);
    Ok(DENSE.insert(Dense { rows, columns, leading, order, values, ty }))
}

/// `cusparseCreateDnVec`.
pub fn cusparse_create_dn_vec(
    out: impl Out<PtrMut<DenseVector>>,
    len: i64,
    values: impl AnyPtr,
    value_type: u32,
) -> u32 {
    STATUS.of(|| answer(out, || dense(len, 1, len, values.to_void(), value_type, BY_COLUMNS)))
}

/// `cusparseCreateDnMat`.
pub fn cusparse_create_dn_mat(
    out: impl Out<PtrMut<DenseMatrix>>,
    rows: i64,
    columns: i64,
    leading: i64,
    values: impl AnyPtr,
    value_type: u32,
    order: u32,
) -> u32 {
    STATUS.of(|| answer(out, || dense(rows, columns, leading, values.to_void(), value_type, order)))
}

/// `cusparseDnVecSetValues` and `cusparseDnMatSetValues`.
pub fn cusparse_set_dense_values(descriptor: impl AnyPtr, values: impl AnyPtr) -> u32 {
    STATUS.of(|| DENSE.update(descriptor.to_raw().address(), |dense| dense.values = values.to_void()))
}

/// `cusparseSpMatSetValues`.
pub fn cusparse_set_sparse_values(descriptor: PtrMut<SparseMatrix>, values: impl AnyPtr) -> u32 {
    STATUS.of(|| SPARSE.update(descriptor.address(), |sparse| sparse.values = values.to_void()))
}

/// `cusparseCsrSetPointers`, `cusparseCscSetPointers` and `cusparseCooSetPointers`.
pub fn cusparse_set_pointers(
    descriptor: PtrMut<SparseMatrix>,
    outer: impl AnyPtr,
    inner: impl AnyPtr,
    values: impl AnyPtr,
) -> u32 {
    let arrays = (outer.to_void(), inner.to_void(), values.to_void());
    STATUS.of(|| SPARSE.update(descriptor.address(), |it| (it.outer, it.inner, it.values) = arrays))
}

/// `cusparseSpMatGetSize`.
pub fn cusparse_get_size(
    descriptor: PtrMut<SparseMatrix>,
    rows: impl Out<i64>,
    columns: impl Out<i64>,
    count: impl Out<i64>,
) -> u32 {
    STATUS.of(|| {
        let matrix = SPARSE.get(descriptor.address())?;
        answer(rows, || Ok(matrix.rows as i64))?;
        answer(columns, || Ok(matrix.columns as i64))?;
        answer(count, || Ok(matrix.count as i64))
    })
}

/// `cusparseSpMatSetAttribute`.
pub fn cusparse_set_attribute(
    descriptor: PtrMut<SparseMatrix>,
    attribute: u32,
    data: impl AnyPtr,
    bytes: u64,
) -> u32 {
    STATUS.of(|| {
        require(attribute <= 1 && bytes == 4, "there is no such attribute")?;
        let mut value = [0; 4];
        let read = Ptr::<u8>::from_raw(data.to_raw()).read_into(&mut value[..]);
        read.map_err(|fault| Failure::Memory(format!("an attribute must be on the host: {fault}")))?;
        let value = u32::from_ne_bytes(value);
        require(value <= 1, "the attribute has no such value")?;
        SPARSE.update(descriptor.address(), |it| {
            *if attribute == 0 { &mut it.fill_mode } else { &mut it.diagonal } = value
        })
    })
}

/// `cusparseSpGEMM_createDescr`, and its kin for SpSV, SpSM and `cusparseMatDescr_t`, which hold nothing.
pub fn cusparse_create_plan<T>(out: impl Out<PtrMut<T>>) -> u32 {
    STATUS.of(|| answer(out, || Ok(PLANS.insert(None))))
}

/// A setting of a `cusparseMatDescr_t`. No call that reads one is ported.
pub fn cusparse_set_property(descriptor: PtrMut<Properties>) -> u32 {
    STATUS.of(|| PLANS.get(descriptor.address()).map(drop))
}

/// Destroys what [`cusparse_create_plan`] made.
pub fn cusparse_destroy_plan(descriptor: impl AnyPtr) -> u32 {
    STATUS.of(|| PLANS.remove(descriptor.to_raw().address()).map(drop))
}

/// `cusparseDestroyDnVec` and `cusparseDestroyDnMat`.
pub fn cusparse_destroy_dense(descriptor: impl AnyPtr) -> u32 {
    STATUS.of(|| DENSE.remove(descriptor.to_raw().address()).map(drop))
}

/// `cusparseDestroySpMat`.
pub fn cusparse_destroy_sparse(descriptor: PtrMut<SparseMatrix>) -> u32 {
    STATUS.of(|| SPARSE.remove(descriptor.address()).map(drop))
}
