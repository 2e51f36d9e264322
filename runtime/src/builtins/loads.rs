//! Volatile accesses, and accesses with a hint for the GPU's caches.

use std::panic::Location;

use cuport_macros::intrinsic;

use super::Word;
use crate::check;
use crate::cpu::thread;
use crate::memory::{Access, Pointer, PtrMut};

/// Reads memory anew each time, as C++'s `volatile` does.
///
/// The CPU keeps a warp's lanes in step at volatile accesses, as older GPU code expects.
#[intrinsic("(*(volatile {R}*){0})", yields)]
#[inline]
#[track_caller]
pub fn read_volatile<T: Word, A: Access>(source: Pointer<T, A>) -> T {
    thread::converge(Location::caller(), true);
    check::read_volatile(source.cell())
}

/// Writes memory at once, as C++'s `volatile` does.
#[intrinsic(
    "store_volatile({0}, {1})",
    yields,
    helper = "template <class T, class V> __device__ inline void store_volatile(T* p, V v) { *(volatile T*)p = v; }"
)]
#[inline]
#[track_caller]
pub fn write_volatile<T: Word>(target: PtrMut<T>, value: T) {
    thread::converge(Location::caller(), false);
    thread::note_progress();
    check::write_volatile(target.cell(), value);
}

/// The CUDA for a hinted load. Hints are only valid in global memory; other memory gets a plain access.
macro_rules! load_template {
    ($name:ident) => {
        concat!("(__isGlobal({0}) ? __", stringify!($name), "({0}) : *{0})")
    };
}

macro_rules! hinted_loads {
    ($($(#[$doc:meta])* $name:ident $($yields:ident)?;)*) => {$(
        $(#[$doc])*
        #[intrinsic(load_template!($name), means = Load $(, $yields)?)]
        #[inline]
        #[track_caller]
        pub fn $name<T: Word, A: Access>(source: Pointer<T, A>) -> T {
            load!(source $(, $yields)?)
        }
    )*};
}

/// A load that sees other blocks' writes can be part of a spin.
macro_rules! load {
    ($source:ident) => {
        $source.read()
    };
    ($source:ident, yields) => {{
        thread::after_atomic(false);
        check::read_volatile($source.cell())
    }};
}

hinted_loads! {
    /// Reads memory that no thread of the kernel writes.
    ldg;
    /// Reads, caching at all levels.
    ldca;
    /// Reads, caching only where all blocks see it.
    ldcg yields;
    /// Reads what is likely to be read once.
    ldcs;
    /// Reads past the caches.
    ldcv yields;
    /// Reads what will not be used again.
    ldlu;
}

macro_rules! hinted_stores {
    ($($(#[$doc:meta])* $name:ident;)*) => {$(
        $(#[$doc])*
        #[intrinsic(concat!("(__isGlobal({0}) ? __", stringify!($name), "({0}, {1}) : (void)(*{0} = {1}))"))]
        #[inline]
        #[track_caller]
        pub fn $name<T: Word>(target: PtrMut<T>, value: T) {
            target.write(value);
        }
    )*};
}

hinted_stores! {
    /// Writes, caching at all levels.
    stwb;
    /// Writes, caching only where all blocks see it.
    stcg;
    /// Writes what is unlikely to be read soon.
    stcs;
    /// Writes through to system memory.
    stwt;
}
