//! Sets of bytes of one allocation, a bit for each.

use std::alloc::{Layout, alloc_zeroed};
use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// `len` values of zeroed atomics, whose pages take memory only once they are touched.
pub(super) fn zeroed<const N: usize>(len: usize) -> Option<Box<[[AtomicU64; N]]>> {
    let len = len.max(1);
    let layout = Layout::array::<[AtomicU64; N]>(len).ok().filter(|layout| layout.size() > 0)?;
    // SAFETY: the size is not zero.
    let start = unsafe { alloc_zeroed(layout) }.cast::<[AtomicU64; N]>();
    // SAFETY: the memory has the slice's layout, and zeros are valid atomics.
    (!start.is_null()).then(|| unsafe { Box::from_raw(std::ptr::slice_from_raw_parts_mut(start, len)) })
}

/// The words of 64 bytes that a range touches, with the bytes in each.
fn masks(range: Range<usize>) -> impl Iterator<Item = (usize, u64)> {
    let words = if range.is_empty() { 0..0 } else { range.start / 64..range.end.div_ceil(64) };
    words.map(move |word| (word, mask_in(word, &range)))
}

fn mask_in(word: usize, range: &Range<usize>) -> u64 {
    let (start, end) = (range.start.saturating_sub(word * 64), (range.end - word * 64).min(64));
    (u64::MAX << start) & (u64::MAX >> (64 - end))
}

/// A set that bytes are added to one access at a time.
pub(super) struct Bitmap {
    words: Box<[[AtomicU64; 1]]>,
    /// A bit for each word that may have any, so that a sparse set is read quickly.
    summary: Box<[[AtomicU64; 1]]>,
}

impl Bitmap {
    pub fn new(bytes: usize) -> Option<Bitmap> {
        Some(Bitmap { words: zeroed(bytes.div_ceil(64))?, summary: zeroed(bytes.div_ceil(64 * 64))? })
    }

    /// Adds an aligned piece of at most 8 bytes to a set that no other thread changes.
    #[inline(always)]
    pub fn add_piece(&self, offset: usize, len: usize) {
        let Some([word]) = self.words.get(offset / 64) else { return };
        let (old, bytes) = (word.load(Relaxed), ((1 << len) - 1) << (offset % 64));
        if old & bytes == bytes {
            return;
        }
        word.store(old | bytes, Relaxed);
        if old == 0
            && let Some([summary]) = self.summary.get(offset / (64 * 64))
        {
            summary.store(summary.load(Relaxed) | 1 << (offset / 64 % 64), Relaxed);
        }
    }

    /// Adds bytes, and gives whether any was new.
    #[inline]
    pub fn add(&self, range: Range<usize>) -> bool {
        let mut is_new = false;
        for (index, mask) in masks(range) {
            let Some([word]) = self.words.get(index) else { break };
            if word.load(Relaxed) & mask != mask {
                is_new = true;
                if word.fetch_or(mask, Relaxed) == 0 {
                    self.summary[index / 64][0].fetch_or(1 << (index % 64), Relaxed);
                }
            }
        }
        is_new
    }

    pub fn has_any(&self, range: Range<usize>) -> bool {
        masks(range)
            .any(|(index, mask)| self.words.get(index).is_some_and(|[word]| word.load(Relaxed) & mask != 0))
    }

    /// Empties the set.
    pub fn take(&self) -> Footprint {
        let mut footprint = Footprint::default();
        for (group, [summary]) in self.summary.iter().enumerate().filter(|(_, [it])| it.load(Relaxed) != 0) {
            let mut used = summary.swap(0, Relaxed);
            while used != 0 {
                let word = group * 64 + used.trailing_zeros() as usize;
                footprint.push(word..word + 1, self.words[word][0].swap(0, Relaxed));
                used &= used - 1;
            }
        }
        footprint
    }
}

/// A finished set: rising runs of words that have the same bytes. Ranges and even strides take little room.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Footprint(Vec<(Range<usize>, u64)>);

impl Footprint {
    /// The ranges must rise and not overlap.
    pub fn of(ranges: impl IntoIterator<Item = Range<usize>>) -> Footprint {
        let mut footprint = Footprint::default();
        for range in ranges.into_iter().filter(|range| !range.is_empty()) {
            let (first, last) = (range.start / 64, (range.end - 1) / 64);
            let shared = footprint.take_word(first);
            footprint.push(first..first + 1, shared | mask_in(first, &range));
            if last > first {
                footprint.push(first + 1..last, u64::MAX);
                footprint.push(last..last + 1, mask_in(last, &range));
            }
        }
        footprint
    }

    /// Removes the last word if it is this one, and gives its bytes.
    fn take_word(&mut self, word: usize) -> u64 {
        let Some((words, mask)) = self.0.pop_if(|(words, _)| words.end == word + 1) else { return 0 };
        self.push(words.start..word, mask);
        mask
    }

    fn push(&mut self, words: Range<usize>, mask: u64) {
        match self.0.last_mut() {
            _ if words.is_empty() || mask == 0 => {}
            Some((last, same)) if last.end == words.start && *same == mask => last.end = words.end,
            _ => self.0.push((words, mask)),
        }
    }

    pub fn runs(&self) -> usize {
        self.0.len()
    }

    /// The number of bytes.
    pub fn len(&self) -> usize {
        self.0.iter().map(|(words, mask)| words.len() * mask.count_ones() as usize).sum()
    }

    /// From its first byte to its last; none if it is empty.
    pub fn extent(&self) -> Option<Range<usize>> {
        let ((first, low), (last, high)) = (self.0.first()?, self.0.last()?);
        Some(first.start * 64 + low.trailing_zeros() as usize..last.end * 64 - high.leading_zeros() as usize)
    }

    pub fn intersection(&self, other: &Footprint) -> Footprint {
        self.merge(other, |a, b| a & b)
    }

    pub fn union(&self, other: &Footprint) -> Footprint {
        self.merge(other, |a, b| a | b)
    }

    fn merge(&self, other: &Footprint, combine: impl Fn(u64, u64) -> u64) -> Footprint {
        /// The bytes of the word `at`, and the first word that may have others.
        fn look(runs: &mut &[(Range<usize>, u64)], at: usize) -> (u64, usize) {
            while runs.first().is_some_and(|(words, _)| words.end <= at) {
                *runs = &runs[1..];
            }
            match runs.first() {
                Some((words, mask)) if words.start <= at => (*mask, words.end),
                Some((words, _)) => (0, words.start),
                None => (0, usize::MAX),
            }
        }
        let (mut merged, mut at, mut left, mut right) = (Footprint::default(), 0, &self.0[..], &other.0[..]);
        while at < usize::MAX {
            let ((a, a_end), (b, b_end)) = (look(&mut left, at), look(&mut right, at));
            merged.push(at..a_end.min(b_end), combine(a, b));
            at = a_end.min(b_end);
        }
        merged
    }
}

#[test]
fn sets_agree_with_plain_arrays() {
    const LEN: usize = 9000;
    let mut state = 1_usize;
    let mut below = |limit: usize| {
        state = state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (state >> 33) % limit
    };
    for round in 0..200 {
        let [(a, plain_a), (b, plain_b)] = [(); 2].map(|()| {
            let (bitmap, mut plain, mut ranges) = (Bitmap::new(LEN).unwrap(), vec![false; LEN], Vec::new());
            let mut at = below(LEN);
            while at < LEN {
                let range = at..LEN.min(at + 1 + below(2 + round));
                plain[range.clone()].fill(true);
                bitmap.add(range.clone());
                at = range.end + below(2 + 3 * round);
                ranges.push(range);
            }
            assert_eq!(bitmap.take(), Footprint::of(ranges.clone()));
            assert_eq!(bitmap.take().extent(), None);
            (Footprint::of(ranges), plain)
        });
        let bytes =
            |test: &dyn Fn(usize) -> bool| Footprint::of((0..LEN).filter(|&i| test(i)).map(|i| i..i + 1));
        assert_eq!(a.intersection(&b), bytes(&|i| plain_a[i] && plain_b[i]));
        assert_eq!(a.union(&b), bytes(&|i| plain_a[i] || plain_b[i]));
        assert_eq!(a.len(), plain_a.iter().filter(|&&it| it).count());
        assert_eq!(a.extent().map(|it| it.end - 1), plain_a.iter().rposition(|&it| it));
    }
}
