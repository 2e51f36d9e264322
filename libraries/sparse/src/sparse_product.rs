//! `cusparseSpGEMM`. Its `compute` step makes the whole product, which `copy` then hands over.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

use cuport::memory::Out;
use cuport::prelude::*;
use cuport::raw;
use cuport_native::{DataType, Failure, Outcome, Scalar, Value, require};

use crate::descriptors::{Format, PLANS, Plan, SPARSE, Sparse, SparseMatrix};
use crate::handle::{CUSPARSE, Handle, SMALL_SPACE};
use crate::native::Descriptor;
use crate::session::{Session, require_sizes, session};
use crate::structure::{Checked, Entry};

/// The offsets, indexes and values of a finished product.
pub(crate) struct Computed {
    matrix: Sparse,
    arrays: [Buffer<u8>; 3],
}

struct Product {
    factors: (Scalar, Scalar),
    operands: (Checked, Checked),
    compute: u32,
    /// The CPU's result.
    entries: OnceLock<Vec<Entry>>,
    /// NVIDIA's descriptors of A, B, C and the plan.
    native: OnceLock<[Descriptor; 4]>,
    /// The bytes of work space that the current step has asked for.
    bytes: AtomicUsize,
}

impl Product {
    fn on_cpu(&self) -> Vec<Entry> {
        let (a, b) = self.operands;
        let mut right = vec![Vec::new(); b.matrix.rows];
        b.for_each_applied(0, |k, j, value| right[k].push((j, value)));
        let mut rows = vec![BTreeMap::<usize, Value>::new(); a.matrix.rows];
        a.for_each_applied(0, |i, k, left| {
            for &(j, value) in &right[k] {
                rows[i].entry(j).and_modify(|sum| *sum = *sum + left * value).or_insert(left * value);
            }
        });
        let alpha = self.factors.0.get();
        let rows = rows.into_iter().enumerate();
        rows.flat_map(|(i, row)| row.into_iter().map(move |(j, sum)| (i, j, alpha * sum))).collect()
    }

    /// One of NVIDIA's steps. A `space` of 0 asks for its size; `copy` takes none.
    fn on_gpu(&self, handle: u64, step: &str, space: Option<u64>) -> Outcome {
        let [a, b, c, plan] = self.native.get().ok_or(Failure::Handle)?.each_ref().map(|it| it.0);
        let (alpha, beta, ty) = (self.factors.0.pointer(), self.factors.1.pointer(), self.compute);
        let (name, plain, algorithm) = (format!("cusparseSpGEMM_{step}"), 0u32, 0u32);
        // SAFETY: these are their parameters, the operands are checked, and a space has the size that was asked for.
        unsafe {
            match space {
                None => {
                    CUSPARSE.call(&name, (handle, plain, plain, alpha, a, b, beta, c, ty, algorithm, plan))
                }
                Some(space) => CUSPARSE.call(
                    &name,
                    (
                        handle,
                        plain,
                        plain,
                        alpha,
                        a,
                        b,
                        beta,
                        c,
                        ty,
                        algorithm,
                        plan,
                        self.bytes.as_ptr(),
                        space,
                    ),
                ),
            }
        }
    }

    /// Computes all but the copy, and gives the number of values. The copy still needs the work `spaces`.
    fn count(
        self: &Arc<Self>,
        session: &mut Session,
        offsets: &Checked,
        spaces: &mut Vec<Buffer<u8>>,
    ) -> Outcome<usize> {
        let stream = session.call.stream().clone();
        if !session.call.is_on_gpu() {
            let this = self.clone();
            let on_cpu = move || {
                this.entries.get_or_init(|| this.on_cpu());
                Ok(())
            };
            session.step().enqueue(on_cpu, |_| Ok(()))?;
            stream.synchronize()?;
            return Ok(self.entries.get().map_or(0, Vec::len));
        }
        let (a, b) = (Descriptor::sparse(&self.operands.0)?, Descriptor::sparse(&self.operands.1)?);
        let descriptors = [a, b, Descriptor::uncounted(offsets)?, Descriptor::algorithm("SpGEMM")?];
        let native = self.native.get_or_init(|| descriptors);
        for step in ["workEstimation", "compute"] {
            let run = |session: Session, space: u64| {
                let this = self.clone();
                session.enqueue(|| Ok(()), move |handle| this.on_gpu(handle, step, Some(space)))
            };
            self.bytes.store(0, Relaxed);
            run(session.step(), 0)?;
            let bytes = self.bytes.load(Relaxed).max(1);
            let space = Buffer::<u8>::zeroed_on(&stream, bytes)?;
            let address = session.call.operand("the work space", space.ptr(), DataType::I8, bytes)?.address;
            run(session.step(), address)?;
            spaces.push(space);
        }
        native[2].count()
    }
}

fn multiply(mut session: Session, product: Product, c: Sparse) -> Outcome<Computed> {
    let (product, stream) = (Arc::new(product), session.call.stream().clone());
    let allocate = |bytes: usize| Buffer::<u8>::zeroed_on(&stream, bytes.max(1));
    let offsets = allocate((c.rows + 1).saturating_mul(c.index_size()))?;
    let c = Sparse { count: 0, outer: offsets.ptr().to_void(), ..c };
    let (uncounted, mut spaces) = (Checked::to_fill(&mut session.call, c)?, Vec::new());
    let count = product.count(&mut session, &uncounted, &mut spaces)?;

    let (indexes, values) = (allocate(count * c.index_size())?, allocate(count * c.ty.size())?);
    let matrix = Sparse { count, inner: indexes.ptr().to_void(), values: values.ptr().to_void(), ..c };
    let (result, computed) = (Checked::to_fill(&mut session.call, matrix)?, product.clone());
    let on_cpu = move || {
        let entries = computed.entries.get().ok_or(Failure::Handle)?;
        result.fill_offsets(entries);
        result.fill(entries);
        Ok(())
    };
    session.enqueue(on_cpu, move |handle| {
        product.native.get().ok_or(Failure::Handle)?[2].point_to(&result)?;
        product.on_gpu(handle, "copy", None)
    })?;
    stream.synchronize()?;
    Ok(Computed { matrix, arrays: [offsets, indexes, values] })
}

/// `cusparseSpGEMM_compute`. Without a buffer it only gives a size.
pub fn cusparse_spgemm_compute(
    handle: Handle,
    operations: (u32, u32),
    (alpha, beta): (impl AnyPtr, impl AnyPtr),
    matrices: [PtrMut<SparseMatrix>; 3],
    (compute, plan): (u32, PtrMut<Plan>),
    mut size: impl Out<u64>,
    buffer: impl AnyPtr,
) -> u32 {
    session(handle, |mut session| {
        require(!size.is_absent(), "the pointer for the size is null")?;
        if buffer.to_void().is_null() {
            size.put(SMALL_SPACE);
            return Ok(());
        }
        let [a, b, c] = matrices.map(|matrix| SPARSE.get(matrix.address()));
        let (a, b, c) = (a?, b?, c?);
        let factors = (session.factor("alpha", alpha, compute)?, session.factor("beta", beta, compute)?);
        if operations != (0, 0)
            || [a, b, c].iter().any(|it| it.format != Format::Csr)
            || !factors.1.is_known_zero()
        {
            let cause = "SpGEMM takes CSR matrices that are not transposed, and a `beta` of zero on the host";
            return Err(Failure::Unsupported(cause.into()));
        }
        require_sizes(a.columns == b.rows && (a.rows, b.columns) == (c.rows, c.columns))?;
        let operands = (Checked::new(&mut session.call, a)?, Checked::new(&mut session.call, b)?);
        let (entries, native, bytes) = Default::default();
        let computed = multiply(session, Product { factors, operands, compute, entries, native, bytes }, c)?;
        SPARSE.update(matrices[2].address(), |matrix| matrix.count = computed.matrix.count)?;
        PLANS.update(plan.address(), |plan| *plan = Some(Arc::new(computed)))
    })
}

/// `cusparseSpGEMM_copy`.
pub fn cusparse_spgemm_copy(handle: Handle, c: PtrMut<SparseMatrix>, plan: PtrMut<Plan>) -> u32 {
    session(handle, |mut session| {
        let computed =
            PLANS.get(plan.address())?.ok_or(Failure::Invalid("nothing has been computed".into()))?;
        let (c, layout) =
            (SPARSE.get(c.address())?, |it: Sparse| (it.format, it.rows, it.count, it.index_type, it.ty));
        require_sizes(layout(c) == layout(computed.matrix))?;
        Checked::to_fill(&mut session.call, c)?;
        let lengths = [(c.rows + 1) * c.index_size(), c.count * c.index_size(), c.count * c.ty.size()];
        for ((target, source), bytes) in
            [c.outer, c.inner, c.values].into_iter().zip(&computed.arrays).zip(lengths)
        {
            if bytes > 0 {
                raw::copy_async(target.to_raw(), source.ptr().to_raw(), bytes, session.call.stream())?;
            }
        }
        Ok(())
    })
}
