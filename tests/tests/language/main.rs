//! The kernel language: each feature, with known results, on the device that `CUPORT_DEVICE` picks.
//!
//! Every kernel is also described, and compiled with NVRTC where that is installed.

// What the macros write must not count as the user's `unsafe`.
#![forbid(unsafe_code)]

mod arithmetic;
mod closures;
mod compile_errors;
mod control;
mod faults;
mod functions;
mod harness;
mod host;
mod memory;
mod snapshots;
mod tiers;
mod types;
