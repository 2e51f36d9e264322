//! The indexes of a sparse matrix: checking them, and walking them on the CPU.

use cuport::prelude::*;
use cuport_native::{Call, DataType, Failure, Operand, Outcome};

use crate::descriptors::{Format, INDEX_32, Sparse};

const BLOCK: usize = 256;

/// A sparse matrix whose arrays are in bounds, and whose indexes are within its sizes.
#[derive(Clone, Copy)]
pub struct Checked {
    pub matrix: Sparse,
    pub outer: Operand,
    pub inner: Operand,
    pub values: Operand,
}

#[device]
fn index_at(array: Ptr<Void>, is_wide: bool, place: usize) -> i64 {
    if is_wide { (array.cast::<i64>() + place).read() } else { (array.cast::<i32>() + place).read() as i64 }
}

/// What an array of indexes must satisfy.
#[derive(Clone, Copy, Device)]
struct Rule {
    len: usize,
    is_wide: bool,
    least: i64,
    greatest: i64,
    rises: bool,
    /// Whether the first is `least` and the last `greatest`.
    spans: bool,
}

#[kernel]
fn find_bad_indexes(array: Ptr<Void>, rule: Rule, found: PtrMut<u32>) {
    let i = block_idx().x as usize * BLOCK + thread_idx().x as usize;
    if i < rule.len {
        let index = index_at(array, rule.is_wide, i);
        let falls = rule.rises && i > 0 && index < index_at(array, rule.is_wide, i - 1);
        let is_short =
            rule.spans && (i == 0 && index != rule.least || i + 1 == rule.len && index != rule.greatest);
        if index < rule.least || index > rule.greatest || falls || is_short {
            found[0] = 1;
        }
    }
}

impl Checked {
    pub fn new(call: &mut Call, matrix: Sparse) -> Outcome<Self> {
        let Sparse { format, rows, columns, count, base, .. } = matrix;
        let (is_wide, least) = (matrix.index_type != INDEX_32, i64::from(base));
        let (lines, width) = if format == Format::Csc { (columns, rows) } else { (rows, columns) };
        let below = |limit: usize| Rule {
            len: count,
            is_wide,
            least,
            greatest: limit as i64 - 1 + least,
            rises: false,
            spans: false,
        };
        let outer_rule = match format {
            Format::Coo => below(rows),
            _ => Rule {
                len: lines + 1,
                greatest: (count as i64).saturating_add(least),
                rises: true,
                spans: true,
                ..below(0)
            },
        };
        let values = call.operand("values", matrix.values, matrix.ty, count)?;
        let found = Buffer::<u32>::zeroed_on(call.stream(), 1)?;
        let mut check = |name, array: PtrMut<Void>, rule: Rule| -> Outcome<Operand> {
            let operand =
                call.operand(name, array, if is_wide { DataType::F64 } else { DataType::I32 }, rule.len)?;
            find_bad_indexes(array, rule, &found)
                .on(call.stream())
                .launch(rule.len.div_ceil(BLOCK).max(1), BLOCK)?;
            Ok(operand)
        };
        let (outer, inner) =
            (check("offsets", matrix.outer, outer_rule)?, check("indexes", matrix.inner, below(width))?);
        match found.read()?[0] {
            0 => Ok(Checked { matrix, outer, inner, values }),
            _ => Err(Failure::Memory(
                "the offsets or indexes of a sparse matrix are not within its sizes".into(),
            )),
        }
    }

    /// Gives the row, the column and the place of each value to `visit`, on the CPU back end.
    pub fn for_each(&self, mut visit: impl FnMut(usize, usize, usize)) {
        let Sparse { format, rows, columns, count, base, index_type, .. } = self.matrix;
        let index = |array: Operand, place| {
            (index_at(Ptr::from_raw(array.start), index_type != INDEX_32, place) - i64::from(base)) as usize
        };
        let line = |number: usize| index(self.outer, number)..index(self.outer, number + 1);
        match format {
            Format::Coo => {
                (0..count).for_each(|place| visit(index(self.outer, place), index(self.inner, place), place))
            }
            Format::Csr => (0..rows)
                .for_each(|row| line(row).for_each(|place| visit(row, index(self.inner, place), place))),
            Format::Csc => (0..columns).for_each(|column| {
                line(column).for_each(|place| visit(index(self.inner, place), column, place))
            }),
        }
    }
}
