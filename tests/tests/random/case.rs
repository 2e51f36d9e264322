//! One launch of a random kernel.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::LazyLock;

use cuport::prelude::*;

use crate::kernels::{Arguments, Kernel};
use crate::random::Random;

/// The buffers `a`, `b`, `c`, `marks` and `sums`, which have one access each.
pub const BUFFERS: usize = 5;
/// Bytes that nearly all indexes stay within.
pub const LONG: usize = 1 << 16;

static NOISE: LazyLock<Buffer<u8>> = LazyLock::new(|| {
    let mut random = Random(1);
    Buffer::from_slice(&Vec::from_iter((0..2 * LONG).map(|_| random.bits() as u8))).unwrap()
});

#[derive(Clone, Copy)]
pub struct Case {
    kernel: &'static Kernel,
    n: i32,
    m: i32,
    wide: i64,
    grid: u32,
    block: (u32, u32),
    shared_bytes: usize,
    /// Where in their allocations the pointers start.
    offsets: [usize; BUFFERS],
    /// The bytes from there on.
    pub lengths: [usize; BUFFERS],
    is_twin_own: bool,
}

impl Case {
    /// Launches with neighbouring numbers have one block shape, so that they may share their code.
    pub fn new(kernel: &'static Kernel, number: u64) -> Case {
        let block =
            Random(kernel.seed << 8 | (number / 3)).pick(&[(32, 1), (64, 1), (128, 1), (16, 4), (8, 12)]);
        let mut random = Random(!kernel.seed << 8 | number);
        Case {
            kernel,
            n: random.pick(&[0, 1, 31, 64, 100, 129, 256, 300]),
            m: 1 + random.below(8) as i32,
            wide: random.bits() as i64 >> random.pick(&[0, 31, 56]),
            grid: 1 + random.below(3) as u32,
            block,
            shared_bytes: 4 * (block.0 * block.1) as usize - random.pick(&[0, 0, 0, 0, 0, 0, 0, 1]),
            offsets: [(); BUFFERS]
                .map(|()| if random.below(64) == 0 { 2 } else { random.pick(&[0, 0, 0, 8, 64]) }),
            lengths: [LONG; BUFFERS],
            is_twin_own: random.below(3) == 0,
        }
    }

    /// The launch, the buffers that it writes, and the others.
    fn launch(&self) -> (Launch, [Buffer<u8>; BUFFERS], [Buffer<u64>; 2]) {
        let buffers: [Buffer<u8>; BUFFERS] =
            std::array::from_fn(|n| Buffer::zeroed(self.offsets[n] + self.lengths[n]).unwrap());
        let [a, b, c, marks, sums] = std::array::from_fn(|n| buffers[n].ptr_mut() + self.offsets[n]);
        let slots =
            [(); 2].map(|()| Buffer::zeroed((self.grid * self.block.0 * self.block.1) as usize).unwrap());
        let (own, twin) = (slots[0].ptr_mut(), slots[usize::from(!self.is_twin_own)].ptr_mut());
        let ([a, b, c], Case { n, m, wide, .. }) = ([a, b, c].map(PtrMut::cast_const), *self);
        let arguments = Arguments { n, m, wide, keys: NOISE.ptr(), a, b, c, marks, sums, own, twin };
        ((self.kernel.call)(&arguments).shared_bytes(self.shared_bytes), buffers, slots)
    }

    /// How many checks a GPU would still make.
    pub fn checks(&self) -> usize {
        let (launch, _buffers, _slots) = self.launch();
        launch.gpu_program(self.grid, self.block).unwrap().checks
    }

    pub fn with_length(&self, buffer: usize, bytes: usize) -> Case {
        let mut case = *self;
        case.lengths[buffer] = bytes;
        case
    }

    /// The fewest bytes with which the access to a buffer is proved to be valid, if it is reached and proved.
    pub fn proved_length(&self, buffer: usize) -> Option<usize> {
        let (fewest, mut short, mut enough) = (self.checks(), 0, LONG);
        let is_proved = |bytes| self.with_length(buffer, bytes).checks() == fewest;
        if is_proved(short) {
            return None;
        }
        while enough - short > 1 {
            let middle = usize::midpoint(short, enough);
            *(if is_proved(middle) { &mut enough } else { &mut short }) = middle;
        }
        Some(enough)
    }

    /// A hash of all that the launch wrote; none if it faulted.
    pub fn run(&self) -> Option<u64> {
        let (launch, buffers, slots) = self.launch();
        for (n, buffer) in buffers[..3].iter().enumerate() {
            buffer.copy_from(&NOISE.slice(n..n + buffer.len()).unwrap()).unwrap();
        }
        launch.launch(self.grid, self.block).unwrap();
        if let Some(fault) = DeviceHandle::current().unwrap().recover().unwrap() {
            assert!(fault.message().contains(&format!("`random_{}`", self.kernel.seed)), "{fault}");
            return None;
        }
        let mut hasher = DefaultHasher::new();
        slots.iter().for_each(|buffer| buffer.to_vec().unwrap().hash(&mut hasher));
        buffers[3..].iter().for_each(|buffer| buffer.to_vec().unwrap().hash(&mut hasher));
        Some(hasher.finish())
    }
}
