//! The containers whose elements never move: `list`, and the maps and sets, which are a list and an index.

mod cursor;
mod hashed;
mod keyed;
mod keys;
mod list;
mod sorted;
mod tree;

pub use cursor::Cursor;
pub use hashed::{UnorderedMap, UnorderedSet};
pub use keyed::{Keyed, Lookup};
pub use keys::{Custom, Natural, hash_key};
pub use list::{Linked, List};
pub use sorted::{Map, Set};

#[cfg(test)]
mod tests;
