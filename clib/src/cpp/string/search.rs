//! `find` and its kin.

use cuport::memory::{Access, MemoryCell};

use super::{Characters, CppStringCell};

const NOT_FOUND: u64 = u64::MAX;

impl<A: Access> CppStringCell<A> {
    fn stands_at(&self, wanted: &[u8], start: u64) -> bool {
        let here = self.c_str() + start;
        wanted.len() as u64 <= self.len() - start
            && wanted.iter().zip(0..).all(|(&byte, at)| here[at].get() == byte as i8)
    }

    /// `find(wanted, from)`.
    pub fn find(&self, wanted: impl Characters, from: u64) -> u64 {
        let wanted = wanted.characters();
        (from..=self.len()).find(|&start| self.stands_at(&wanted, start)).unwrap_or(NOT_FOUND)
    }

    /// `rfind(wanted, from)`.
    pub fn rfind(&self, wanted: impl Characters, from: u64) -> u64 {
        let wanted = wanted.characters();
        (0..=from.min(self.len())).rfind(|&start| self.stands_at(&wanted, start)).unwrap_or(NOT_FOUND)
    }

    fn first_where(&self, mut places: impl Iterator<Item = u64>, set: &[u8], is_member: bool) -> u64 {
        places.find(|&at| set.contains(&(self[at as usize].get() as u8)) == is_member).unwrap_or(NOT_FOUND)
    }

    fn backwards(&self, from: u64) -> impl Iterator<Item = u64> {
        (0..from.saturating_add(1).min(self.len())).rev()
    }

    /// `find_first_of(set, from)`.
    pub fn find_first_of(&self, set: impl Characters, from: u64) -> u64 {
        self.first_where(from..self.len(), &set.characters(), true)
    }

    /// `find_first_not_of(set, from)`.
    pub fn find_first_not_of(&self, set: impl Characters, from: u64) -> u64 {
        self.first_where(from..self.len(), &set.characters(), false)
    }

    /// `find_last_of(set, from)`.
    pub fn find_last_of(&self, set: impl Characters, from: u64) -> u64 {
        self.first_where(self.backwards(from), &set.characters(), true)
    }

    /// `find_last_not_of(set, from)`.
    pub fn find_last_not_of(&self, set: impl Characters, from: u64) -> u64 {
        self.first_where(self.backwards(from), &set.characters(), false)
    }
}
