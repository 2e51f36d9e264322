//! The arguments of library calls.
