//! `std::sort` of plain values. Equal elements end where libstdc++ leaves them.

use cuport::memory::{MemoryCell, Storable};

use crate::idiom::{CopyTarget, Side};
use crate::support::checked;

/// A part this short is sorted by insertion.
const SHORT: usize = 16;

#[track_caller]
fn with_values<T: Storable>(
    mut target: impl CopyTarget<Element = T>,
    count: usize,
    change: impl FnOnce(&mut [T]),
) {
    match target.side() {
        _ if count == 0 => {}
        Side::Values(values) => change(&mut values[..count]),
        Side::Memory(first) => {
            let mut values: Vec<T> = checked(first.cells(count)).iter().map(MemoryCell::get).collect();
            change(&mut values);
            checked(first.write_from(&values));
        }
    }
}

/// Sorts the first `count` of some integers.
#[track_caller]
pub fn sort_first<T: Storable + Ord>(count: usize, target: impl CopyTarget<Element = T>) {
    with_values(target, count, <[T]>::sort_unstable);
}

/// Sorts the first `count` elements; `less` says whether one belongs before another.
#[track_caller]
pub fn sort_first_by<T: Storable>(
    count: usize,
    target: impl CopyTarget<Element = T>,
    mut less: impl FnMut(&T, &T) -> bool,
) {
    with_values(target, count, |values| {
        introsort(values, 2 * values.len().ilog2(), &mut |a, b| less(&a, &b))
    });
}

fn introsort<T: Copy>(values: &mut [T], splits_left: u32, less: &mut impl FnMut(T, T) -> bool) {
    if values.len() <= SHORT {
        for sorted in 1..values.len() {
            let mut at = sorted;
            while at > 0 && less(values[at], values[at - 1]) {
                values.swap(at, at - 1);
                at -= 1;
            }
        }
    } else if splits_left == 0 {
        (0..values.len() / 2).rev().for_each(|top| sift_down(values, top, less));
        for last in (1..values.len()).rev() {
            values.swap(0, last);
            sift_down(&mut values[..last], 0, less);
        }
    } else {
        let cut = split_at_median(values, less);
        introsort(&mut values[cut..], splits_left - 1, less);
        introsort(&mut values[..cut], splits_left - 1, less);
    }
}

/// Splits around the median of the second, middle and last elements, and gives where the rest starts.
fn split_at_median<T: Copy>(values: &mut [T], less: &mut impl FnMut(T, T) -> bool) -> usize {
    let (mut low, middle, mut high) = (1, values.len() / 2, values.len() - 1);
    let mut before = |a: usize, b: usize| less(values[a], values[b]);
    let median = match before(low, middle) {
        true if before(middle, high) => middle,
        true if before(low, high) => high,
        true => low,
        false if before(low, high) => low,
        false if before(middle, high) => high,
        false => middle,
    };
    values.swap(0, median);
    loop {
        while less(values[low], values[0]) {
            low += 1;
        }
        while less(values[0], values[high]) {
            high -= 1;
        }
        if low >= high {
            return low;
        }
        values.swap(low, high);
        (low, high) = (low + 1, high - 1);
    }
}

/// Sinks an element of a heap to a leaf along the greater children, then lets it rise.
fn sift_down<T: Copy>(heap: &mut [T], top: usize, less: &mut impl FnMut(T, T) -> bool) {
    let mut at = top;
    while 2 * at + 1 < heap.len() {
        let mut child = 2 * at + 1;
        if child + 1 < heap.len() && !less(heap[child + 1], heap[child]) {
            child += 1;
        }
        heap.swap(at, child);
        at = child;
    }
    while at > top && less(heap[(at - 1) / 2], heap[at]) {
        heap.swap((at - 1) / 2, at);
        at = (at - 1) / 2;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_heap_that_takes_over_sorts_too() {
        let mut values: Vec<i32> = (0..100).map(|index| index * 37 % 23).collect();
        let mut expected = values.clone();
        expected.sort_unstable();
        introsort(&mut values, 1, &mut |a, b| a < b);
        assert_eq!(values, expected);
    }
}
