//! Clocks and sleep.

use std::time::Duration;

use cuport::Storable;
use cuport::memory::{AnyPtr, Out, Ptr};

use super::errno::errno;
use crate::Object;

const NANOSECONDS: i64 = 1_000_000_000;

/// C's `struct timespec`.
#[derive(Clone, Copy, Debug, Storable)]
pub struct TimeSpec {
    /// Seconds.
    pub tv_sec: i64,
    /// Nanoseconds.
    pub tv_nsec: i64,
}

/// POSIX's `struct timeval`.
#[derive(Clone, Copy, Debug, Storable)]
pub struct TimeVal {
    /// Seconds.
    pub tv_sec: i64,
    /// Microseconds.
    pub tv_usec: i64,
}

/// The part of POSIX's `struct rusage` that programs use.
#[derive(Clone, Copy, Debug, Storable)]
pub struct ResourceUsage {
    /// Processor time in the program.
    pub ru_utime: TimeVal,
    /// Processor time in the system.
    pub ru_stime: TimeVal,
    /// The peak of resident memory, in KiB.
    pub ru_maxrss: i64,
}

impl Object for TimeSpec {}
impl Object for TimeVal {}
impl Object for ResourceUsage {}

fn invalid() -> i32 {
    errno().write(libc::EINVAL);
    -1
}

/// POSIX's `clock_gettime`.
pub fn clock_gettime(clock: i32, mut result: impl Out<TimeSpec>) -> i32 {
    let mut now = libc::timespec { tv_sec: 0, tv_nsec: 0 };
    // SAFETY: the call writes one `timespec`.
    if unsafe { libc::clock_gettime(clock, &mut now) } != 0 {
        return invalid();
    }
    result.put(TimeSpec { tv_sec: now.tv_sec, tv_nsec: now.tv_nsec });
    0
}

/// The reading of a clock that always exists.
pub(crate) fn nanoseconds(clock: i32) -> i64 {
    let mut now = TimeSpec { tv_sec: 0, tv_nsec: 0 };
    clock_gettime(clock, &mut now);
    now.tv_sec * NANOSECONDS + now.tv_nsec
}

/// POSIX's `gettimeofday`. The zone is obsolete, and left alone.
pub fn gettimeofday(mut result: impl Out<TimeVal>, _zone: impl AnyPtr) -> i32 {
    let now = nanoseconds(libc::CLOCK_REALTIME);
    result.put(TimeVal { tv_sec: now / NANOSECONDS, tv_usec: now % NANOSECONDS / 1000 });
    0
}

/// C's `time`.
pub fn unix_time(mut result: impl Out<i64>) -> i64 {
    let seconds = nanoseconds(libc::CLOCK_REALTIME) / NANOSECONDS;
    result.put(seconds);
    seconds
}

/// C's `clock`: the microseconds of processor time that the process has used.
pub fn processor_clock() -> i64 {
    nanoseconds(libc::CLOCK_PROCESS_CPUTIME_ID) / 1000
}

/// C's `difftime`.
pub fn difftime(later: i64, earlier: i64) -> f64 {
    (i128::from(later) - i128::from(earlier)) as f64
}

/// OpenMP's `omp_get_wtime`.
pub fn omp_get_wtime() -> f64 {
    nanoseconds(libc::CLOCK_MONOTONIC) as f64 / NANOSECONDS as f64
}

/// POSIX's `getrusage`.
pub fn getrusage(who: i32, mut result: impl Out<ResourceUsage>) -> i32 {
    // SAFETY: `rusage` consists of integers, and the call writes one.
    let (status, usage) = unsafe {
        let mut usage: libc::rusage = std::mem::zeroed();
        (libc::getrusage(who, &mut usage), usage)
    };
    if status != 0 {
        return invalid();
    }
    let [ru_utime, ru_stime] =
        [usage.ru_utime, usage.ru_stime].map(|time| TimeVal { tv_sec: time.tv_sec, tv_usec: time.tv_usec });
    result.put(ResourceUsage { ru_utime, ru_stime, ru_maxrss: usage.ru_maxrss });
    0
}

/// POSIX's `sleep`.
pub fn sleep(seconds: u32) -> u32 {
    std::thread::sleep(Duration::from_secs(seconds.into()));
    0
}

/// POSIX's `usleep`.
pub fn usleep(microseconds: u32) -> i32 {
    std::thread::sleep(Duration::from_micros(microseconds.into()));
    0
}

/// POSIX's `nanosleep`. It is never interrupted, so no time remains.
pub fn nanosleep(duration: Ptr<TimeSpec>, _remaining: impl Out<TimeSpec>) -> i32 {
    let TimeSpec { tv_sec: seconds @ 0.., tv_nsec: rest @ 0..NANOSECONDS } = duration.read() else {
        return invalid();
    };
    std::thread::sleep(Duration::new(seconds as u64, rest as u32));
    0
}

/// x86's `rdtsc`. Other processors count nanoseconds.
pub fn cycle_count() -> u64 {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 processor has the instruction, and it touches no memory.
    return unsafe { std::arch::x86_64::_rdtsc() };
    #[cfg(not(target_arch = "x86_64"))]
    return crate::cpp::chrono::steady_clock_now() as u64;
}
