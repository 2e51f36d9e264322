//! How a block hands on its value.
