//! Ready-made cuport kernels, and device functions to build others from.
//!
//! They run on either device, in the order of the [current](cuport::Stream::current) stream. Only those that
//! return a value wait. Each takes a `&Buffer` or a [`Span`], and functions written with `closure!`.
//!
//! ```
//! use cuport::prelude::*;
//!
//! let values = Buffer::from_slice(&[3, -1, 2])?;
//! cuport_kernels::radix_sort(&values)?;
//! cuport_kernels::inclusive_scan(&values, &values, closure!(|a: i32, b: i32| a + b))?;
//! assert_eq!(values.to_vec()?, [-1, 1, 4]);
//! # Ok::<(), cuport::Error>(())
//! ```

mod block;
mod elementwise;
mod histogram;
mod merge_sort;
mod plan;
mod radix_key;
mod radix_passes;
mod radix_sort;
mod reduction;
mod scan;
mod scan_chunks;
mod segmented_sort;
mod select;
mod span;
mod warp;

pub use block::{
    Scanned, block_load, block_reduce, block_scan, block_sort, block_store, block_sum, thread_rank,
};
pub use elementwise::{fill, gather, scatter, tabulate, transform};
pub use histogram::histogram;
pub use merge_sort::{sort_by, sort_pairs_by};
#[doc(hidden)]
pub use plan::with_gpu_algorithms;
pub use radix_key::RadixKey;
pub use radix_sort::{RadixSort, radix_sort, radix_sort_pairs};
pub use reduction::{max, min, reduce, reduce_into, segmented_reduce, sum, transform_reduce_into};
pub use scan::{exclusive_scan, inclusive_scan, segmented_exclusive_scan, segmented_inclusive_scan};
pub use segmented_sort::{
    segmented_radix_sort, segmented_radix_sort_pairs, segmented_sort_by, segmented_sort_pairs_by,
};
pub use select::{select, select_flagged, unique};
pub use span::Span;
pub use warp::{shuffle, shuffle_among, warp_reduce, warp_scan, warp_sort, warp_sum};
