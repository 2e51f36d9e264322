//! The C library, as glibc behaves on x86-64 Linux.

pub(crate) mod channel;
pub(crate) mod numeral;

pub mod calendar;
pub mod convert;
pub mod ctype;
pub mod descriptor;
pub mod directory;
pub mod environment;
pub mod errno;
pub mod getopt;
pub mod heap;
pub mod long_double;
pub mod mapping;
pub mod memory;
pub mod openmp;
pub mod print;
pub mod process;
pub mod pthread;
pub mod random;
pub mod scan;
pub mod signal;
pub mod sort;
pub mod stdio;
pub mod string;
pub mod system_name;
pub mod temporary;
pub mod time;
pub mod unaligned;
