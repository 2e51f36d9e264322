//! Philox4x32-10, of Salmon and others: each block of four words is a hash of a counter.

use cuport::prelude::*;

use crate::generator::{Generator, Spare};

/// `curandStatePhilox4_32_10_t`. Any position in it is reached at once.
#[derive(Clone, Copy, Debug, Device)]
#[repr(C, align(16))]
pub struct Philox {
    /// The low and the high half of the counter.
    block: u64,
    subsequence: u64,
    words: Uint4,
    key: [u32; 2],
    /// How many of `words` have been used.
    used: u32,
    // The fields of a `Spare`, which would not fit as one.
    single_kind: u32,
    double_kind: u32,
    single: f32,
    double: f64,
}

impl cuport_clib::Object for Philox {}

#[device]
impl Philox {
    /// The next four words, at the cost of one.
    #[inline]
    pub fn next_uint4(&mut self) -> Uint4 {
        let old = self.words;
        self.advance(1);
        let new = self.words;
        match self.used {
            0 => old,
            1 => Uint4::new(old.y, old.z, old.w, new.x),
            2 => Uint4::new(old.z, old.w, new.x, new.y),
            _ => Uint4::new(old.w, new.x, new.y, new.z),
        }
    }

    #[inline]
    fn advance(&mut self, blocks: u64) {
        self.block += blocks;
        self.subsequence += (self.block < blocks) as u64;
        let (low, high) = (self.block, self.subsequence);
        let mut words = Uint4::new(low as u32, (low >> 32) as u32, high as u32, (high >> 32) as u32);
        #[unroll]
        for round in 0..10u32 {
            let (first, second) = (words.x as u64 * 0xd251_1f53, words.z as u64 * 0xcd9e_8d57);
            words = Uint4::new(
                (second >> 32) as u32 ^ words.y ^ (self.key[0] + round * 0x9e37_79b9),
                second as u32,
                (first >> 32) as u32 ^ words.w ^ (self.key[1] + round * 0xbb67_ae85),
                first as u32,
            );
        }
        self.words = words;
    }
}

#[device]
impl Generator for Philox {
    fn new(seed: u64, subsequence: u64, offset: u64) -> Self {
        let mut generator: Philox = zeroed();
        generator.key = [seed as u32, (seed >> 32) as u32];
        generator.subsequence = subsequence;
        generator.skip(offset);
        generator
    }

    #[inline]
    fn next_u32(&mut self) -> u32 {
        let word = match self.used {
            0 => self.words.x,
            1 => self.words.y,
            2 => self.words.z,
            _ => self.words.w,
        };
        self.used = (self.used + 1) % 4;
        if self.used == 0 {
            self.advance(1);
        }
        word
    }

    fn skip(&mut self, count: u64) {
        let used = self.used + count as u32 % 4;
        self.used = used % 4;
        self.advance(count / 4 + used as u64 / 4);
    }

    fn skip_subsequences(&mut self, count: u64) {
        self.subsequence += count;
        self.advance(0);
    }

    /// As in cuRAND, it has only 32 random bits.
    fn uniform_f64(&mut self) -> f64 {
        (self.next_u32() as f64 + 1.0) / 4_294_967_296.0
    }

    fn swap_spare(&mut self, spare: Spare) -> Spare {
        let old = Spare {
            single_kind: self.single_kind,
            double_kind: self.double_kind,
            single: self.single,
            double: self.double,
        };
        self.single_kind = spare.single_kind;
        self.double_kind = spare.double_kind;
        self.single = spare.single;
        self.double = spare.double;
        old
    }
}
