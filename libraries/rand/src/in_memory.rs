//! The functions of `curand_kernel.h`, on a generator that lies in memory.

use cuport::prelude::*;

use crate::generator::{normal_pair, unit, wide_unit};
use crate::{Generator, Philox};

/// `curand_init`.
#[device]
pub fn curand_init<G: Generator>(seed: u64, subsequence: u64, offset: u64, state: PtrMut<G>) {
    state.write(G::new(seed, subsequence, offset));
}

macro_rules! draws {
    ($($name:ident $method:ident($($parameter:ident: $ty:ident),*) -> $result:ty;)*) => {$(
        #[doc = concat!("[`Generator::", stringify!($method), "`], on a generator in memory.")]
        #[device]
        #[inline]
        pub fn $name<G: Generator>(state: PtrMut<G>, $($parameter: $ty),*) -> $result {
            let mut generator: G = state.read();
            let result: $result = generator.$method($($parameter),*);
            state.write(generator);
            result
        }
    )*};
}

draws! {
    curand next_u32() -> u32;
    curand_skip skip(count: u64) -> ();
    curand_skip_subsequences skip_subsequences(count: u64) -> ();
    curand_uniform uniform() -> f32;
    curand_uniform_double uniform_f64() -> f64;
    curand_normal normal() -> f32;
    curand_normal2 normal2() -> Float2;
    curand_normal_double normal_f64() -> f64;
    curand_normal2_double normal2_f64() -> Double2;
    curand_log_normal log_normal(mean: f32, deviation: f32) -> f32;
    curand_log_normal_double log_normal_f64(mean: f64, deviation: f64) -> f64;
}

/// `curand4`.
#[device]
#[inline]
pub fn curand4(state: PtrMut<Philox>) -> Uint4 {
    let mut generator: Philox = state.read();
    let words = generator.next_uint4();
    state.write(generator);
    words
}

/// `curand_uniform4`.
#[device]
pub fn curand_uniform4(state: PtrMut<Philox>) -> Float4 {
    let words = curand4(state);
    Float4::new(unit(words.x), unit(words.y), unit(words.z), unit(words.w))
}

/// `curand_uniform2_double`.
#[device]
pub fn curand_uniform2_double(state: PtrMut<Philox>) -> Double2 {
    let words = curand4(state);
    Double2::new(wide_unit(words.x, words.y), wide_unit(words.z, words.w))
}

/// `curand_normal4`.
#[device]
pub fn curand_normal4(state: PtrMut<Philox>) -> Float4 {
    let words = curand4(state);
    let (first, second) = (normal_pair(words.x, words.y), normal_pair(words.z, words.w));
    Float4::new(first.x, first.y, second.x, second.y)
}
