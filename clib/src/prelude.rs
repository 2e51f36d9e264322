//! Every name that the mappings in the translator's headers use. A port's own names shadow these.

pub use std::ffi::CStr;
pub use std::time::Instant;

pub use cuport::prelude::*;
pub use cuport::{set_device, use_per_thread_default_stream};
pub use cuport_macros::entry;

pub use crate::c::calendar::*;
pub use crate::c::convert::*;
pub use crate::c::ctype::*;
pub use crate::c::descriptor::*;
pub use crate::c::directory::*;
pub use crate::c::environment::*;
pub use crate::c::errno::*;
pub use crate::c::getopt::*;
pub use crate::c::heap::*;
pub use crate::c::long_double::LongDouble;
pub use crate::c::mapping::*;
pub use crate::c::memory::*;
pub use crate::c::openmp::*;
pub use crate::c::print::{vasprintf, vfprintf, vsnprintf};
pub use crate::c::process::*;
pub use crate::c::pthread::*;
pub use crate::c::random::*;
pub use crate::c::signal::*;
pub use crate::c::sort::*;
pub use crate::c::stdio::*;
pub use crate::c::string::*;
pub use crate::c::system_name::*;
pub use crate::c::temporary::*;
pub use crate::c::time::*;
pub use crate::c::unaligned::*;
pub use crate::constants::*;
pub use crate::cpp::chrono::{Microseconds, Milliseconds, Nanoseconds, Ratio, Seconds};
pub use crate::cpp::chrono::{duration_cast, sleep_for, steady_clock_now, system_clock_now};
pub use crate::cpp::distribution::{Bernoulli, Exponential, LogNormal, Normal, UniformInt, UniformReal};
pub use crate::cpp::distribution::{generate_canonical, random_up_to};
pub use crate::cpp::engine::{MinstdRand, MinstdRand0, Mt19937, Mt19937_64, RandomDevice};
pub use crate::cpp::errors::*;
pub use crate::cpp::hash::hash_bytes;
pub use crate::cpp::linked::{Cursor, Custom, List, Map, Natural, Set, UnorderedMap, UnorderedSet, hash_key};
pub use crate::cpp::linked::{Keyed as _, Linked as _, Lookup as _};
pub use crate::cpp::nodes::*;
pub use crate::cpp::range::UpTo as _;
pub use crate::cpp::stream::ios::{self, Manipulator};
pub use crate::cpp::stream::{IoStream, StreamInput as _, StreamOutput as _, cerr, cin, clog, cout};
pub use crate::cpp::string::{CppString, StringEdit as _};
pub use crate::cpp::string::{characters, compare_text, parse_number, range_message, to_string};
pub use crate::cpp::sync::{CppAtomic, CppCondition, CppMutex, add_to_count, thread_fence_on_host};
pub use crate::cpp::thread::CppThread;
pub use crate::cpp::thread_variables::*;
pub use crate::cpp::utility::*;
pub use crate::cpp::vector::Vector;
pub use crate::cuda::*;
pub use crate::idiom::use_fast_math;
pub use crate::idiom::{Handle as _, Malloc as _, Result, Status as _};
pub use crate::idiom::{
    copy_elements, create_each, device_read, device_write, fill_elements, transfer, transfer_async,
};
pub use crate::{Fixed, General, Scientific};
pub use crate::{Object, Scoped, VariableArray, char_array, rethrow, throw, try_block};
pub use crate::{asprintf, cpp_string, fprintf, fscanf, open, scanf, snprintf, sprintf, sscanf};
