//! A stable radix sort, from the lowest digit of 8 bits up.
//!
//! Each pass counts the digits of each chunk, scans the counts, and moves each chunk's keys to their places.

use std::ops::Range;

use cuport::prelude::*;
use cuport::{Code, Error};

use crate::plan::Chunks;
use crate::radix_passes::{
    COUNTED_TOGETHER, DIGIT_BITS, DIGITS, Digit, count_digits, move_by_tiles, move_in_order,
};
use crate::scan::scan_counts;
use crate::span::Scratch;
use crate::{RadixKey, Span};

/// Sorts numbers upwards.
#[track_caller]
pub fn radix_sort<K: RadixKey>(keys: impl Into<Span<K>>) -> Result<()> {
    let keys = keys.into();
    RadixSort::default().keys(keys, keys)
}

/// Sorts numbers upwards, and moves a value with each. Equal keys keep their order.
#[track_caller]
pub fn radix_sort_pairs<K: RadixKey, V: Device>(
    keys: impl Into<Span<K>>,
    values: impl Into<Span<V>>,
) -> Result<()> {
    let (keys, values) = (keys.into(), values.into());
    RadixSort::default().pairs(keys, keys, values, values)
}

/// A radix sort with options. Its targets are as long as its sources, and may be the same.
#[derive(Clone, Debug, Default)]
pub struct RadixSort {
    /// Whether the greatest key comes first.
    pub descending: bool,
    /// The bits that tell keys apart, if not all do. Fewer take fewer passes.
    pub bits: Option<Range<u32>>,
}

impl RadixSort {
    /// Sorts `keys` into `sorted`.
    #[track_caller]
    pub fn keys<K: RadixKey>(&self, keys: impl Into<Span<K>>, sorted: impl Into<Span<K>>) -> Result<()> {
        let _line = cuport::CallSite::enter();
        self.run::<K, u8, false>((keys.into(), Span::none()), (sorted.into(), Span::none()))
    }

    /// The same, and moves a value with each key.
    #[track_caller]
    pub fn pairs<K: RadixKey, V: Device>(
        &self,
        keys: impl Into<Span<K>>,
        sorted_keys: impl Into<Span<K>>,
        values: impl Into<Span<V>>,
        sorted_values: impl Into<Span<V>>,
    ) -> Result<()> {
        let _line = cuport::CallSite::enter();
        let keys = keys.into();
        let values = values.into().expect("values", keys.len)?;
        let sorted = (sorted_keys.into(), sorted_values.into().expect("sorted values", keys.len)?);
        self.run::<K, V, true>((keys, values), sorted)
    }

    fn run<K: RadixKey, V: Device, const PAIRS: bool>(
        &self,
        source: (Span<K>, Span<V>),
        target: (Span<K>, Span<V>),
    ) -> Result<()> {
        let len = target.0.expect("sorted keys", source.0.len)?.count()?;
        let width = 8 * sizeof::<K>() as u32;
        let bits = self.bits.clone().unwrap_or(0..width);
        if bits.start > bits.end || bits.end > width {
            return Err(Error::new(
                Code::INVALID_VALUE,
                format!("a key of {width} bits has no bits {bits:?}"),
            ));
        }
        if len == 0 {
            return Ok(());
        }
        let chunks = Chunks::for_scattering(len)?;
        let counts = Scratch::<u32>::new(DIGITS * chunks.count as usize)?;
        let scratch = (Scratch::<K>::new(source.0.len)?, Scratch::<V>::new(source.1.len)?);
        let spare = (scratch.0.span, scratch.1.span);

        // The last pass writes the target, unless the first would then overwrite its own source.
        let is_in_place = source.0.start == target.0.start || PAIRS && source.1.start == target.1.start;
        let is_odd = (bits.end - bits.start).div_ceil(DIGIT_BITS) % 2 == 1;
        let (mut to, mut other) = if is_odd && !is_in_place { (target, spare) } else { (spare, target) };
        let mut from = source;
        for shift in bits.clone().step_by(DIGIT_BITS as usize) {
            let mask = u8::MAX >> DIGIT_BITS.saturating_sub(bits.end - shift);
            let digit = Digit { shift, mask, flip: if self.descending { u8::MAX } else { 0 } };
            let offsets = counts.span.start;
            count_digits(from.0.start, len, chunks.len, chunks.count, digit, offsets)
                .launch(chunks.count.div_ceil(COUNTED_TOGETHER), chunks.threads)?;
            scan_counts(counts.span, Some(0))?;
            let (keys, values, each) = (from.0.start, from.1.start, chunks.len);
            chunks.launch(if chunks.threads == 1 {
                move_in_order::<K, V, PAIRS>(keys, values, to.0.start, to.1.start, len, each, digit, offsets)
            } else {
                let padding = if self.descending { K::FIRST } else { K::LAST };
                move_by_tiles::<K, V, PAIRS>(
                    keys, values, to.0.start, to.1.start, len, digit, offsets, padding,
                )
            })?;
            (from, to, other) = (to, other, to);
        }
        target.0.copy_from(from.0).and_then(|()| target.1.copy_from(from.1))
    }
}
