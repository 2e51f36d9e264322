//! The changes to a string.

use cuport::memory::{Access, MemoryCell, Pointer, PtrMut};

use super::{Characters, CppString, CppStringCell};
use crate::cpp::PointsTo;
use crate::cpp::vector::Vector;
use crate::support::{checked, store_bytes};

impl CppStringCell {
    #[inline]
    #[track_caller]
    fn extend(&self, added: &[u8]) {
        let (len, count) = (self.len(), added.len() as u64);
        if self.bytes.capacity() == 0 {
            return self.bytes.set(Vector::of_text(added));
        }
        if len + count >= self.bytes.capacity() {
            self.bytes.reserve(len + 1 + count.max(len + 1));
        }
        let cells = checked((self.bytes.data() + len).cast::<u8>().cells(added.len() + 1));
        cells.iter().zip(added.iter().chain(&[0])).for_each(|(cell, &byte)| cell.set(byte));
        self.bytes.set_len(len + count + 1);
    }

    /// Every change comes down to this.
    #[track_caller]
    fn splice(&self, start: u64, count: u64, replacement: &[u8]) {
        let count = self.available(start, count, "replace");
        if start == self.len() {
            return self.extend(replacement);
        }
        self.bytes.erase_range(self.c_str() + start, self.c_str() + start + count);
        store_bytes(self.bytes.open_gap(start, replacement.len() as u64), replacement);
    }

    /// `clear()`.
    pub fn clear(&self) {
        self.splice(0, u64::MAX, &[]);
    }

    /// `reserve(capacity)`.
    pub fn reserve(&self, capacity: u64) {
        self.bytes.reserve(capacity.saturating_add(1));
        // `data()` must point to the new room from now on.
        self.extend(&[]);
    }

    /// `resize(len, filler)`.
    pub fn resize(&self, len: u64, filler: i8) {
        self.bytes.truncate(self.len());
        self.bytes.resize_with(len.saturating_add(1), filler);
        self.bytes.back().write(0);
    }

    /// `push_back(character)`.
    pub fn push_back(&self, character: i8) {
        self.extend(&[character as u8]);
    }

    /// `pop_back()`.
    #[track_caller]
    pub fn pop_back(&self) {
        self.splice(self.len().wrapping_sub(1), 1, &[]);
    }

    /// `erase(first, last)`.
    #[track_caller]
    pub fn erase_range<B: Access>(&self, first: Pointer<i8, B>, last: Pointer<i8, B>) -> PtrMut<i8> {
        let start = (first - self.begin()) as u64;
        self.splice(start, (last - first) as u64, &[]);
        self.begin() + start
    }
}

/// The changes to a string that give a reference to it.
pub trait StringEdit: PointsTo<CppString> {
    /// `replace(start, count, text)`, which also inserts and erases.
    #[track_caller]
    fn replace(self, start: u64, count: u64, text: impl Characters) -> PtrMut<CppString> {
        let this = self.target();
        this.splice(start, count, &text.characters());
        this
    }

    /// `erase(start, count)`.
    #[track_caller]
    fn erase_at(self, start: u64, count: u64) -> PtrMut<CppString> {
        let this = self.target();
        this.replace(start, this.available(start, count, "erase"), "")
    }

    /// `append(text)` and `+=`.
    #[inline]
    fn append(self, text: impl Characters) -> PtrMut<CppString> {
        let this = self.target();
        this.extend(&text.characters());
        this
    }

    /// `assign(text)` and `=`.
    fn assign(self, text: impl Characters) -> PtrMut<CppString> {
        self.replace(0, u64::MAX, text)
    }
}

impl<P: PointsTo<CppString>> StringEdit for P {}
