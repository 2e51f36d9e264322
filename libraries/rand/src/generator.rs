//! What generators have in common, and how their bits become numbers.

use cuport::prelude::*;

const WORD_STEP: f32 = 1.0 / 4_294_967_296.0;
const DOUBLE_STEP: f64 = 1.0 / (1u64 << 53) as f64;

/// Normal numbers come in pairs, and this holds the second until it is asked for.
#[derive(Clone, Copy, Debug, Default, Device)]
pub struct Spare {
    /// What each of the two values is: nothing, normal or log-normal.
    pub(crate) single_kind: u32,
    pub(crate) double_kind: u32,
    pub(crate) single: f32,
    pub(crate) double: f64,
}

const NOTHING: u32 = 0;
const NORMAL: u32 = 1;
const LOG_NORMAL: u32 = 2;

/// A sequence of random words, cut into subsequences that threads use apart.
#[device]
pub trait Generator: Device {
    /// The generator at `offset` in a subsequence: `curand_init`.
    fn new(seed: u64, subsequence: u64, offset: u64) -> Self;

    /// The next word.
    fn next_u32(&mut self) -> u32;

    /// Passes over words.
    fn skip(&mut self, count: u64);

    /// Moves to the same offset in a later subsequence.
    fn skip_subsequences(&mut self, count: u64);

    /// A number above 0 and up to 1.
    fn uniform_f64(&mut self) -> f64;

    /// Replaces the spare normal numbers, and gives the old ones.
    fn swap_spare(&mut self, spare: Spare) -> Spare;

    /// A number above 0 and up to 1.
    fn uniform(&mut self) -> f32 {
        unit(self.next_u32())
    }

    /// Two numbers with mean 0 and deviation 1.
    fn normal2(&mut self) -> Float2 {
        let first = self.next_u32();
        normal_pair(first, self.next_u32())
    }

    /// Two numbers with mean 0 and deviation 1.
    fn normal2_f64(&mut self) -> Double2 {
        let first = self.next_u32();
        let radius = wide_unit(first, self.next_u32());
        let third = self.next_u32();
        wide_normal_pair(radius, wide_unit(third, self.next_u32()))
    }

    /// A number with mean 0 and deviation 1.
    fn normal(&mut self) -> f32 {
        one_of_a_pair(self, NORMAL, |value: f32| value)
    }

    /// A number whose logarithm has this mean and deviation.
    fn log_normal(&mut self, mean: f32, deviation: f32) -> f32 {
        one_of_a_pair(self, LOG_NORMAL, |value: f32| (mean + deviation * value).exp())
    }

    /// A number with mean 0 and deviation 1.
    fn normal_f64(&mut self) -> f64 {
        one_of_a_wide_pair(self, NORMAL, |value: f64| value)
    }

    /// A number whose logarithm has this mean and deviation.
    fn log_normal_f64(&mut self, mean: f64, deviation: f64) -> f64 {
        one_of_a_wide_pair(self, LOG_NORMAL, |value: f64| (mean + deviation * value).exp())
    }
}

macro_rules! one_of_a_pair {
    ($name:ident, $ty:ident, $kind:ident, $value:ident, $pair:ident) => {
        #[device]
        fn $name<G: Generator>(generator: &mut G, kind: u32, shape: impl Fn($ty) -> $ty) -> $ty {
            let mut spare = generator.swap_spare(zeroed());
            let mut result = spare.$value;
            if spare.$kind == kind {
                spare.$kind = NOTHING;
            } else {
                let pair = generator.$pair();
                result = shape(pair.x);
                spare.$value = shape(pair.y);
                spare.$kind = kind;
            }
            generator.swap_spare(spare);
            result
        }
    };
}

one_of_a_pair!(one_of_a_pair, f32, single_kind, single, normal2);
one_of_a_pair!(one_of_a_wide_pair, f64, double_kind, double, normal2_f64);

#[device]
pub(crate) fn unit(word: u32) -> f32 {
    word as f32 * WORD_STEP + WORD_STEP / 2.0
}

#[device]
pub(crate) fn wide_unit(first: u32, second: u32) -> f64 {
    (first as u64 ^ (second as u64) << 21) as f64 * DOUBLE_STEP + DOUBLE_STEP / 2.0
}

/// The Box-Muller transform.
#[device]
pub(crate) fn normal_pair(first: u32, second: u32) -> Float2 {
    let turn = std::f32::consts::TAU * WORD_STEP;
    let (radius, angle) = ((-2.0 * unit(first).ln()).sqrt(), second as f32 * turn + turn / 2.0);
    Float2::new(fast_sin(angle) * radius, fast_cos(angle) * radius)
}

#[device]
pub(crate) fn wide_normal_pair(first: f64, second: f64) -> Double2 {
    let radius = (-2.0 * first.ln()).sqrt();
    Double2::new(sinpi(2.0 * second) * radius, cospi(2.0 * second) * radius)
}
