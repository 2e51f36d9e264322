//! The random number engines of `<random>`.

use std::hash::{BuildHasher, RandomState};

use cuport::memory::{MemoryCell, PtrMut};
use cuport::prelude::{Device, Storable};

use super::vector::Vector;
use crate::Object;

/// A source of evenly spread integers.
pub trait Engine: Storable {
    /// The least that it gives.
    const MIN: u64;
    /// The greatest that it gives.
    const MAX: u64;

    /// The next integer.
    fn draw(this: PtrMut<Self>) -> u64;
}

/// Implements what every seeded engine has, given `new` and `next`.
macro_rules! engine {
    ($name:ident, $cell:ident, $min:expr, $max:expr, $default_seed:expr) => {
        impl Object for $name {
            fn construct() -> Self {
                Self::new($default_seed)
            }
        }

        impl Engine for $name {
            const MIN: u64 = $min;
            const MAX: u64 = $max;

            #[inline]
            fn draw(this: PtrMut<Self>) -> u64 {
                this.next()
            }
        }

        impl $cell {
            /// Starts again from a seed.
            pub fn seed(&self, seed: u64) {
                self.set($name::new(seed));
            }

            /// Skips this many integers.
            pub fn discard(&self, count: u64) {
                (0..count).for_each(|_| _ = self.next());
            }
        }
    };
}

/// `seed_seq::generate`, as the C++ standard defines it, for at least two words.
fn spread(seeds: Vector<u32>, count: usize) -> Vec<u32> {
    let (mut words, given) = (vec![0x8b8b_8b8b_u32; count], seeds.len as usize);
    let gap = [(623, 11), (68, 7), (39, 5), (7, 3)].iter().find(|step| count >= step.0);
    let gap = gap.map_or((count - 1) / 2, |step| step.1);
    let (rounds, mix) = (count.max(given + 1), |word: u32| word ^ word >> 27);
    for step in 0..rounds + count {
        let near = (count - gap) / 2;
        let [here, near, far, last] = [0, near, near + gap, count - 1].map(|ahead| (step + ahead) % count);
        if step < rounds {
            let first = mix(words[here] ^ words[near] ^ words[last]).wrapping_mul(1_664_525);
            let second = first.wrapping_add(match step {
                0 => given as u32,
                _ if step <= given => (seeds.data + (step - 1)).read().wrapping_add(here as u32),
                _ => here as u32,
            });
            words[near] = words[near].wrapping_add(first);
            words[far] = words[far].wrapping_add(second);
            words[here] = second;
        } else {
            let first = mix(words[here].wrapping_add(words[near]).wrapping_add(words[last]))
                .wrapping_mul(1_566_083_941);
            words[near] ^= first;
            words[far] ^= first.wrapping_sub(here as u32);
            words[here] = first.wrapping_sub(here as u32);
        }
    }
    words
}

/// The parameters of a Mersenne twister, under the letters of the C++ standard.
struct Twister {
    w: u32,
    m: usize,
    a: u64,
    u: (u32, u64),
    s: (u32, u64),
    t: (u32, u64),
    l: u32,
    f: u64,
}

impl Twister {
    fn seeded<const N: usize>(&self, seed: u64) -> [u64; N] {
        let mut word = seed;
        std::array::from_fn(|index| {
            if index > 0 {
                word = (word ^ word >> (self.w - 2)).wrapping_mul(self.f).wrapping_add(index as u64);
            }
            word &= u64::MAX >> (64 - self.w);
            word
        })
    }

    /// Twists one word at a time, which gives the same sequence as twisting them all at once.
    #[inline(always)]
    fn next(&self, words: &[cuport::memory::Cell<u64>], position: &cuport::memory::Cell<u64>) -> u64 {
        const LOW_BITS: u64 = (1 << 31) - 1;
        let at = position.get() as usize % words.len();
        let word = |ahead: usize| words[(at + ahead) % words.len()].get();
        let joined = word(0) & !LOW_BITS | word(1) & LOW_BITS;
        let mut value = word(self.m) ^ joined >> 1 ^ ((joined & 1) * self.a);
        words[at].set(value);
        position.set(at as u64 + 1);
        value ^= value >> self.u.0 & self.u.1;
        value ^= value << self.s.0 & self.s.1;
        value ^= value << self.t.0 & self.t.1;
        value ^ value >> self.l
    }
}

macro_rules! twister {
    ($(#[$doc:meta])* $name:ident, $cell:ident, $words:literal, $parameters:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Device)]
        #[storable(cell = $cell)]
        pub struct $name {
            words: [u64; $words],
            position: u64,
        }

        impl $name {
            /// An engine with this seed.
            pub fn new(seed: u64) -> Self {
                $name { words: $parameters.seeded(seed), position: 0 }
            }

            /// An engine seeded by a `seed_seq` of these numbers.
            pub fn from_seeds(seeds: Vector<u32>) -> Self {
                let width = $parameters.w as usize / 32;
                let halves = spread(seeds, $words * width);
                let word = |at: usize| halves[at * width..][..width].iter().rfold(0, |high, &low| high << 32 | u64::from(low));
                $name { words: std::array::from_fn(word), position: 0 }
            }
        }

        impl $cell {
            /// The next integer.
            pub fn next(&self) -> u64 {
                $parameters.next(self.words.cells(), &self.position)
            }
        }

        engine!($name, $cell, 0, u64::MAX >> (64 - $parameters.w), 5489);
    };
}

const NARROW: Twister = Twister {
    w: 32,
    m: 397,
    a: 0x9908_b0df,
    u: (11, 0xffff_ffff),
    s: (7, 0x9d2c_5680),
    t: (15, 0xefc6_0000),
    l: 18,
    f: 1_812_433_253,
};

const WIDE: Twister = Twister {
    w: 64,
    m: 156,
    a: 0xb502_6f5a_a966_19e9,
    u: (29, 0x5555_5555_5555_5555),
    s: (17, 0x71d6_7fff_eda6_0000),
    t: (37, 0xfff7_eee0_0000_0000),
    l: 43,
    f: 6_364_136_223_846_793_005,
};

twister! {
    /// `std::mt19937`.
    Mt19937, Mt19937Cell, 624, NARROW
}

twister! {
    /// `std::mt19937_64`.
    Mt19937_64, WideMt19937Cell, 312, WIDE
}

const MINSTD_MODULUS: u64 = (1 << 31) - 1;

macro_rules! minstd {
    ($(#[$doc:meta])* $name:ident, $cell:ident, $factor:literal) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Device)]
        #[storable(cell = $cell)]
        pub struct $name {
            state: u64,
        }

        impl $name {
            /// An engine with this seed.
            pub fn new(seed: u64) -> Self {
                $name { state: (seed % MINSTD_MODULUS).max(1) }
            }

            /// An engine seeded by a `seed_seq` of these numbers.
            pub fn from_seeds(seeds: Vector<u32>) -> Self {
                Self::new(spread(seeds, 4)[3].into())
            }
        }

        impl $cell {
            /// The next integer.
            pub fn next(&self) -> u64 {
                self.state.set(self.state.get().wrapping_mul($factor) % MINSTD_MODULUS);
                self.state.get()
            }
        }

        engine!($name, $cell, 1, MINSTD_MODULUS - 1, 1);
    };
}

minstd! {
    /// `std::minstd_rand0`, which is `std::default_random_engine`.
    MinstdRand0, MinstdRand0Cell, 16807
}

minstd! {
    /// `std::minstd_rand`.
    MinstdRand, MinstdRandCell, 48271
}

/// `std::random_device`: different on every run, but not fit for secrets.
#[derive(Clone, Copy, Debug, Device)]
#[storable(cell = RandomDeviceCell)]
pub struct RandomDevice {}

impl Object for RandomDevice {}

impl RandomDeviceCell {
    /// The next integer.
    pub fn next(&self) -> u64 {
        RandomState::new().hash_one(()) >> 32
    }
}

impl Engine for RandomDevice {
    const MIN: u64 = 0;
    const MAX: u64 = u32::MAX as u64;

    fn draw(this: PtrMut<Self>) -> u64 {
        this.next()
    }
}
