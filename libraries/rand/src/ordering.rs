//! The order in which cuRAND's host calls take words from subsequences, for the CPU.

use cuport::prelude::*;

use crate::generator::{normal_pair, unit, wide_normal_pair, wide_unit};
use crate::{Generator, Philox, Xorwow};

/// Each value, or each pair of normal values, comes from the next of these.
const XORWOW_SUBSEQUENCES: u64 = 4096;
/// Four values in a row come from each of these.
const PHILOX_SUBSEQUENCES: u64 = 65_536;

/// What a call fills memory with.
#[derive(Clone, Copy)]
pub struct Distribution {
    pub shape: Shape,
    pub is_double: bool,
    pub mean: f64,
    pub deviation: f64,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Shape {
    Bits,
    Uniform,
    Normal,
    LogNormal,
}

impl Distribution {
    pub fn is_paired(self) -> bool {
        matches!(self.shape, Shape::Normal | Shape::LogNormal)
    }

    /// One value, or a pair.
    fn draw(self, mut word: impl FnMut() -> u32) -> [f64; 2] {
        let pair = match (self.shape, self.is_double) {
            (Shape::Bits, _) => return [word().into(); 2],
            (Shape::Uniform, false) => return [unit(word()).into(); 2],
            (Shape::Uniform, true) => return [wide_unit(word(), word()); 2],
            (_, false) => {
                let Float2 { x, y } = normal_pair(word(), word());
                [x, y].map(|value| f64::from(value.mul_add(self.deviation as f32, self.mean as f32)))
            }
            (_, true) => {
                let Double2 { x, y } = wide_normal_pair(wide_unit(word(), word()), wide_unit(word(), word()));
                [x, y].map(|value| value.mul_add(self.deviation, self.mean))
            }
        };
        if self.shape == Shape::LogNormal { pair.map(f64::exp) } else { pair }
    }
}

/// Where a generator of the host calls has got to.
pub struct Sequence {
    is_philox: bool,
    seed: u64,
    offset: u64,
    /// The offset, and the draws since.
    position: u64,
    xorwows: Vec<Xorwow>,
    /// The words that each subsequence of Philox has given in whole fours of values.
    depths: Vec<u64>,
}

impl Sequence {
    pub fn new(is_philox: bool, seed: u64, offset: u64) -> Self {
        Sequence { is_philox, seed, offset, position: offset, xorwows: Vec::new(), depths: Vec::new() }
    }

    /// Gives `count` values to `put`, with their indexes.
    pub fn generate(&mut self, distribution: Distribution, count: usize, put: impl Fn(usize, f64)) {
        match self.is_philox {
            true => self.generate_philox(distribution, count, put),
            false => self.generate_xorwow(distribution, count, put),
        }
    }

    fn generate_xorwow(&mut self, distribution: Distribution, count: usize, put: impl Fn(usize, f64)) {
        if self.xorwows.is_empty() {
            let mut next = Xorwow::new(self.seed, 0, self.offset / XORWOW_SUBSEQUENCES);
            for subsequence in 0..XORWOW_SUBSEQUENCES {
                let mut generator = next;
                if subsequence < self.offset % XORWOW_SUBSEQUENCES {
                    generator.next_u32();
                }
                self.xorwows.push(generator);
                next.skip_subsequences(1);
            }
        }
        let width = 1 + usize::from(distribution.is_paired());
        for first in (0..count).step_by(width) {
            let generator = &mut self.xorwows[(self.position % XORWOW_SUBSEQUENCES) as usize];
            let values = distribution.draw(|| generator.next_u32());
            (0..width).for_each(|index| put(first + index, values[index]));
            self.position = self.position.wrapping_add(1);
        }
    }

    fn generate_philox(&mut self, distribution: Distribution, count: usize, put: impl Fn(usize, f64)) {
        if self.depths.is_empty() {
            let (rounds, ahead) =
                (self.offset / 4 / PHILOX_SUBSEQUENCES, self.offset / 4 % PHILOX_SUBSEQUENCES);
            self.depths =
                (0..PHILOX_SUBSEQUENCES).map(|index| 4 * (rounds + u64::from(index < ahead))).collect();
        }
        let width = 1 + usize::from(distribution.is_paired());
        let mut done = 0;
        while done < count {
            let subsequence = self.position / 4 % PHILOX_SUBSEQUENCES;
            let depth = &mut self.depths[subsequence as usize];
            let (mut generator, mut values) = (Philox::new(self.seed, subsequence, *depth), [0.0; 4]);
            for part in values.chunks_mut(width) {
                part.copy_from_slice(&distribution.draw(|| generator.next_u32())[..width]);
            }
            for &value in values[self.position as usize % 4..].iter().take(count - done) {
                put(done, value);
                (done, self.position) = (done + 1, self.position.wrapping_add(1));
            }
            if self.position.is_multiple_of(4) {
                *depth += if distribution.is_double { 8 } else { 4 };
            }
        }
    }
}
