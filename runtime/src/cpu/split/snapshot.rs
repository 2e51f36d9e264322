//! Copies of rows that a loop only reads. LLVM never vectorises atomic loads, but it does loads from a copy.

use std::mem::MaybeUninit;

use super::Rows;

/// How many threads one snapshot serves.
pub(super) const WIDTH: usize = 16;

/// Sixteen bytes of cells.
#[cfg(target_arch = "x86_64")]
type Vector = std::arch::x86_64::__m128;
#[cfg(not(target_arch = "x86_64"))]
type Vector = [u32; 4];

/// # Safety
///
/// The bytes must be cell memory.
#[cfg(target_arch = "x86_64")]
#[inline(always)]
unsafe fn load(source: *const u8) -> Vector {
    let vector;
    // SAFETY: the caller's promise. To other threads this is a relaxed load of each byte.
    unsafe {
        std::arch::asm!(
            "movups {vector}, [{source}]",
            vector = lateout(xmm_reg) vector,
            source = in(reg) source,
            options(pure, readonly, nostack, preserves_flags),
        );
    }
    vector
}

#[cfg(not(target_arch = "x86_64"))]
unsafe fn load(_: *const u8) -> Vector {
    unreachable!("no rows can be copied here")
}

/// [`WIDTH`] elements of each row.
pub(super) struct Snapshot<const N: usize> {
    vectors: [[MaybeUninit<Vector>; WIDTH / 2]; N],
    strides: [usize; N],
}

impl<const N: usize> Snapshot<N> {
    /// Whether all the rows have elements of four or eight bytes. It folds to a constant.
    #[inline(always)]
    pub fn suits(rows: &[(*const u8, usize); N]) -> bool {
        let (mut suits, mut row) = (cfg!(target_arch = "x86_64"), 0);
        while row < N {
            suits &= matches!(rows[row].1, 4 | 8);
            row += 1;
        }
        suits
    }

    /// # Safety
    ///
    /// The rows must suit, and have been checked for [`WIDTH`] steps from this one.
    #[inline(always)]
    pub unsafe fn take(rows: &[(*const u8, usize); N], step: usize) -> Self {
        let (mut snapshot, mut row) =
            (Snapshot { vectors: [[MaybeUninit::uninit(); WIDTH / 2]; N], strides: [0; N] }, 0);
        while row < N {
            let ((start, stride), mut vector) = (rows[row], 0);
            snapshot.strides[row] = stride;
            while vector < WIDTH * stride / size_of::<Vector>() {
                let source = start.wrapping_add(step * stride + vector * size_of::<Vector>());
                // SAFETY: the caller's promise.
                snapshot.vectors[row][vector].write(unsafe { load(source) });
                vector += 1;
            }
            row += 1;
        }
        snapshot
    }

    /// Calls `code` with rows that lead to one thread's own copies, which LLVM then keeps in registers.
    #[inline(always)]
    pub fn with_rows(&self, lane: usize, code: impl FnOnce(Rows<N>)) {
        assert!(lane < WIDTH);
        // Narrow copies lie here too. LLVM may try a wide load on each place that a row can lead to, and
        // for an atomic one that is not aligned it calls a library that is not linked.
        let mut copies = [0u64; N];
        let copies = copies.as_mut_ptr();
        let (mut rows, mut row) = ([(std::ptr::null(), 0); N], 0);
        while row < N {
            let elements = self.vectors[row].as_ptr();
            // SAFETY: `take` has filled `WIDTH` elements of the stride's size, and there is a copy for each row.
            rows[row].0 = unsafe {
                let copy = copies.add(row);
                if self.strides[row] == 4 {
                    copy.cast::<u32>().write(elements.cast::<u32>().add(lane).read());
                } else {
                    copy.write(elements.cast::<u64>().add(lane).read());
                }
                copy.cast_const().cast()
            };
            row += 1;
        }
        code(Rows(Some(rows)));
    }
}
