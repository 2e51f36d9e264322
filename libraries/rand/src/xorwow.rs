//! Marsaglia's XORWOW: 160 bits of shifts and exclusive ors, plus a counter.
//!
//! A step is linear over GF(2). So `n` steps are the polynomial `x^n` in the step, modulo the step's
//! characteristic polynomial, and any jump is a sum of some of the next 160 states.

use cuport::prelude::*;

use crate::generator::{Generator, Spare, wide_unit};

type Bits = [u32; 5];

/// The characteristic polynomial, lowest power first, without its `x^160`.
const MODULUS: Bits = [0x0006_0001, 0x0861_0030, 0x0006_2121, 0x0f3c_0035, 0x0000_0f0e];
/// A subsequence has 2^67 words.
const SUBSEQUENCE_BITS: u32 = 67;
const COUNTER_STEP: u32 = 362_437;

/// `x^(2^i)`, for each bit `i` of a position in the whole sequence.
static JUMPS: [Bits; SUBSEQUENCE_BITS as usize + 64] = {
    let mut jumps = [[2, 0, 0, 0, 0]; _];
    let mut bit = 1;
    while bit < SUBSEQUENCE_BITS as usize + 64 {
        jumps[bit] = squared(jumps[bit - 1]);
        bit += 1;
    }
    jumps
};

const fn squared(factor: Bits) -> Bits {
    let mut product = [0; 5];
    let mut power = 160;
    while power > 0 {
        power -= 1;
        let (overflow, is_set) = (product[4] >> 31, factor[power / 32] >> (power % 32) & 1);
        let mut word = 5;
        while word > 0 {
            word -= 1;
            let carry = if word > 0 { product[word - 1] >> 31 } else { 0 };
            product[word] =
                (product[word] << 1 | carry) ^ (MODULUS[word] * overflow) ^ (factor[word] * is_set);
        }
    }
    product
}

/// cuRAND's default generator: `curandState`.
#[derive(Clone, Copy, Debug, Device)]
pub struct Xorwow {
    counter: u32,
    bits: Bits,
    spare: Spare,
}

impl cuport_clib::Object for Xorwow {}

#[device]
fn stepped(bits: Bits) -> Bits {
    let oldest = bits[0] ^ bits[0] >> 2;
    [bits[1], bits[2], bits[3], bits[4], bits[4] ^ bits[4] << 4 ^ oldest ^ oldest << 1]
}

/// The state after `count << shift` steps.
#[device]
fn jumped(start: Bits, count: u64, shift: u32) -> Bits {
    let mut result = start;
    let mut remaining = count;
    while remaining != 0 {
        let mut state = result;
        result = [0; 5];
        for word in 0..5 {
            let powers = JUMPS[shift + remaining.trailing_zeros()][word];
            for power in 0..32 {
                let mask = 0 - (powers >> power & 1);
                #[unroll]
                for i in 0..5 {
                    result[i] ^= state[i] & mask;
                }
                state = stepped(state);
            }
        }
        remaining &= remaining - 1;
    }
    result
}

#[device]
impl Generator for Xorwow {
    fn new(seed: u64, subsequence: u64, offset: u64) -> Self {
        let low = (seed as u32 ^ 0xaad2_6b49) * 1_099_087_573;
        let high = ((seed >> 32) as u32 ^ 0xf7dc_efdd) * 2_591_861_531;
        let bits =
            [123_456_789 + low, 362_436_069 ^ low, 521_288_629 + high, 88_675_123 ^ high, 5_783_321 + low];
        let mut generator = Xorwow { counter: 6_615_241 + low + high, bits, spare: zeroed() };
        generator.skip_subsequences(subsequence);
        generator.skip(offset);
        generator
    }

    #[inline]
    fn next_u32(&mut self) -> u32 {
        self.bits = stepped(self.bits);
        self.counter += COUNTER_STEP;
        self.bits[4] + self.counter
    }

    fn skip(&mut self, count: u64) {
        self.bits = jumped(self.bits, count, 0);
        self.counter += COUNTER_STEP * count as u32;
    }

    fn skip_subsequences(&mut self, count: u64) {
        self.bits = jumped(self.bits, count, SUBSEQUENCE_BITS);
    }

    fn uniform_f64(&mut self) -> f64 {
        let first = self.next_u32();
        wide_unit(first, self.next_u32())
    }

    fn swap_spare(&mut self, spare: Spare) -> Spare {
        let old = self.spare;
        self.spare = spare;
        old
    }
}
