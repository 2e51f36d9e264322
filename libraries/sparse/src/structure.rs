//! The indexes of a sparse matrix: checking them, and reading and writing them on the CPU.

use cuport::prelude::*;
use cuport_native::{Call, DataType, Failure, Operand, Outcome, Value};

use crate::descriptors::{Format, INDEX_32, Sparse};
use crate::session::applied;

pub const BLOCK: usize = 256;

/// A row, a column and the value there.
pub type Entry = (usize, usize, Value);

/// A sparse matrix whose arrays are in bounds, and whose indexes are within its sizes once it has been filled.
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

    /// The arrays of a result, whose indexes are not read.
    pub fn to_fill(call: &mut Call, matrix: Sparse) -> Outcome<Self> {
        let index = if matrix.index_type == INDEX_32 { DataType::I32 } else { DataType::F64 };
        let outer = if matrix.format == Format::Coo { matrix.count } else { matrix.lines() + 1 };
        Ok(Checked {
            matrix,
            outer: call.operand("the result's offsets", matrix.outer, index, outer)?,
            inner: call.operand("the result's indexes", matrix.inner, index, matrix.count)?,
            values: call.operand("the result's values", matrix.values, matrix.ty, matrix.count)?,
        })
    }

    fn set_index(&self, array: Operand, place: usize, index: usize) {
        let index = index as i64 + i64::from(self.matrix.base);
        match self.matrix.index_type {
            INDEX_32 => (PtrMut::<i32>::from_raw(array.start) + place).write(index as i32),
            _ => (PtrMut::<i64>::from_raw(array.start) + place).write(index),
        }
    }

    /// The line of an entry, and its index within that.
    fn stored(&self, &(row, column, _): &Entry) -> (usize, usize) {
        applied(u32::from(self.matrix.format == Format::Csc), (row, column))
    }

    /// Sets the offsets, if the format has any, for entries in the order of storage. For the CPU back end.
    pub fn fill_offsets(&self, entries: &[Entry]) {
        if self.matrix.format != Format::Coo {
            for line in 0..=self.matrix.lines() {
                self.set_index(
                    self.outer,
                    line,
                    entries.partition_point(|entry| self.stored(entry).0 < line),
                );
            }
        }
    }

    /// Sets the indexes and values likewise.
    pub fn fill(&self, entries: &[Entry]) {
        for (place, entry) in entries.iter().enumerate() {
            if self.matrix.format == Format::Coo {
                self.set_index(self.outer, place, entry.0);
            }
            self.set_index(self.inner, place, self.stored(entry).1);
            self.values.set(place, entry.2);
        }
    }

    /// Gives each entry of the matrix after an operation to `visit`, on the CPU back end.
    pub fn for_each_applied(&self, operation: u32, mut visit: impl FnMut(usize, usize, Value)) {
        self.for_each(|row, column, place| {
            let (row, column) = applied(operation, (row, column));
            visit(row, column, self.values.get(place).conjugate_if(operation == 2));
        });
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
