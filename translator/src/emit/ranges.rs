//! The ranges that loops count through.
